//! `RDEF`: FXC's reflection of bindings and constant buffers.

mod bindings;
mod buffers;
pub(crate) mod linked;

use std::borrow::Cow;

pub use bindings::{Binding, BindingKind, RegisterClass};
pub use buffers::MAX_TYPE_DEPTH;
pub use linked::{MAX_RECORDS, MAX_REPEATED_TEXT};

use self::buffers::Buffer;
use self::linked::{Links, words};
use crate::container::Part;
use crate::error::Result;

/// The tags of the longer header: shader model 5.0 and all libraries, then 5.1.
const EXTENSION_TAGS: [&[u8]; 2] = [b"RD11", b"\x13\x13\x44\x25"];

/// The `RDEF` part.
#[derive(Clone, Debug)]
pub struct Reflection<'data> {
    /// The compiler's name and version.
    pub creator: Cow<'data, str>,
    /// The resources that the shader uses.
    pub bindings: Vec<Binding<'data>>,
    header: Header,
    buffers: Vec<Buffer<'data>>,
}

#[derive(Clone, Copy, Debug)]
struct Header {
    buffer_count: u32,
    buffers_at: u32,
    binding_count: u32,
    bindings_at: u32,
    target: u32,
    compile_flags: u32,
    creator_at: u32,
    strides: Strides,
    interface_slots: u32,
}

/// The size of each kind of record.
#[derive(Clone, Copy, Debug)]
struct Strides {
    buffer: u32,
    binding: u32,
    variable: u32,
    ty: u32,
    member: u32,
}

impl Header {
    fn read(part: Part<'_>) -> Result<Self> {
        let mut reader = part.reader();
        let [buffer_count, buffers_at, binding_count, bindings_at] = words(&mut reader)?;
        let [target, compile_flags, creator_at] = words(&mut reader)?;
        let mut strides = Strides { buffer: 24, binding: 32, variable: 24, ty: 16, member: 12 };
        let mut interface_slots = 0;
        if EXTENSION_TAGS.iter().any(|tag| reader.rest().starts_with(tag)) {
            let [_tag, _header, buffer, binding, variable, ty, member] = words(&mut reader)?;
            strides = Strides { buffer, binding, variable, ty, member };
            interface_slots = reader.u32()?;
        }
        Ok(Self {
            buffer_count,
            buffers_at,
            binding_count,
            bindings_at,
            target,
            compile_flags,
            creator_at,
            strides,
            interface_slots,
        })
    }

    fn bindings<'data>(&self, links: &Links<'data>) -> Result<Vec<Binding<'data>>> {
        links.list(self.binding_count, self.bindings_at, self.strides.binding, |record| {
            Binding::read(record, links)
        })
    }
}

impl<'data> Reflection<'data> {
    /// Reads the whole part.
    pub fn decode(part: Part<'data>) -> Result<Self> {
        let (header, links) = (Header::read(part)?, Links::new(part.reader()));
        let Header { buffer_count, buffers_at, strides, .. } = header;
        Ok(Self {
            creator: links.string(header.creator_at)?,
            bindings: header.bindings(&links)?,
            buffers: links.list(buffer_count, buffers_at, strides.buffer, |record| {
                Buffer::read(record, &links, strides)
            })?,
            header,
        })
    }
}

/// Reads the bindings alone, and so none of the buffers' variables and types.
pub fn bindings(part: Part<'_>) -> Result<Vec<Binding<'_>>> {
    Header::read(part)?.bindings(&Links::new(part.reader()))
}
