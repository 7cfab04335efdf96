//! How a record lists its fields, once, for text, JSON, diff and YAML.
//!
//! # A part that is only decoded
//!
//! Its file has a typed `decode`, lists each record's fields in a [`Map`](crate::value::Map), and
//! exposes `describe`. The table in [`crate::parts`] points at both functions. Keys are CamelCase,
//! as in LLVM's YAML.
//!
//! ```
//! use dxobjcopy::value::{Map, Names, Value};
//! use dxobjcopy::{FourCc, Part, Result};
//!
//! const KINDS: &Names = &[(0, "CBuffer"), (2, "Texture")];
//!
//! pub struct Binding<'data> {
//!     pub kind: u32,
//!     pub name: &'data [u8],
//! }
//!
//! impl<'data> Binding<'data> {
//!     fn fields(&self) -> Map<'data> {
//!         Map::new()
//!             .with("Name", Value::text(self.name))
//!             .with("Kind", Value::named(self.kind, KINDS))
//!     }
//! }
//!
//! pub fn decode(part: Part<'_>) -> Result<Vec<Binding<'_>>> {
//!     let mut reader = part.reader();
//!     Ok(vec![Binding { kind: reader.u32()?, name: reader.c_string()? }])
//! }
//!
//! pub fn describe(part: Part<'_>) -> Result<Value<'_>> {
//!     let bindings = Value::list(decode(part)?.iter().map(Binding::fields));
//!     Ok(Map::new().with("Bindings", bindings).into())
//! }
//!
//! let part = Part::detached(FourCc(*b"DEMO"), b"\x02\0\0\0albedo\0");
//! assert!(describe(part)?.get("Bindings").is_some());
//! # Ok::<(), dxobjcopy::Error>(())
//! ```
