//! objcopy for DirectX shader containers, DXBC and DXIL alike: list, dump, add, replace and strip
//! parts, and save a file that still loads.
//!
//! ```
//! use dxobjcopy::hash::{HashKind, HashState};
//! use dxobjcopy::{Container, ContainerFile, FourCc};
//!
//! let mut shader = ContainerFile::open("testdata/shader.dxil")?;
//! shader.set_priv("build 42")?;
//! let bytes = shader.into_bytes()?;
//!
//! let stamped = Container::parse(&bytes)?;
//! assert_eq!(stamped.part(FourCc::PRIV).unwrap().data, b"build 42");
//! assert_eq!(stamped.hash_state(), HashState::Is(HashKind::Retail));
//! # Ok::<(), dxobjcopy::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | edit one file | [`ContainerFile`] |
//! | look at bytes that you hold | [`Container`], and [`parts`] to decode them |
//! | edit a tree, in parallel | [`copy::CopyJob`] |
//! | list, check, compare or scan a tree | [`inspect`] |
//! | hash many messages in vector lanes | [`hash::Simd`] |
//! | check one file | [`check`] |
//! | go to YAML and back | [`yaml`] |
//! | describe or compare containers | [`describe`], [`render`], [`diff`] |
//! | keep symbols and sources | [`symbols`] |
//! | find containers in other bytes | [`scan`] |
//!
//! The library never prints, exits or panics on input. With `default-features = false` it builds
//! without the command's dependencies.

pub mod batch;
pub mod bitstream;
pub mod bytes;
pub mod check;
pub mod container;
pub mod copy;
pub mod describe;
pub mod diff;
pub mod edit;
mod error;
pub mod escape;
pub mod fields;
mod file;
mod fourcc;
pub mod hash;
mod input;
pub mod inspect;
pub mod io;
pub mod layout;
pub mod msf;
pub mod nested;
pub mod parts;
pub mod paths;
pub mod pattern;
pub mod render;
mod save;
pub mod scan;
mod scan_file;
pub mod seal;
pub mod symbols;
pub mod value;
pub mod yaml;

pub use container::{Container, Part};
pub use edit::ContainerFile;
pub use error::{Error, ErrorKind, Result};
pub use file::Saved;
pub use fourcc::FourCc;
