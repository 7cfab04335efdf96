//! `ILDN`: the name of the shader's PDB.

use std::borrow::Cow;

use crate::container::{Container, Part};
use crate::error::{Error, ErrorKind, Result};
use crate::fourcc::FourCc;

/// The name in the container's `ILDN` part, if it has one that decodes.
pub fn name_in<'data>(container: &Container<'data>) -> Option<Cow<'data, str>> {
    decode(container.part(FourCc::ILDN)?).ok().map(String::from_utf8_lossy)
}

/// Reads the name.
pub fn decode<'data>(part: Part<'data>) -> Result<&'data [u8]> {
    let mut reader = part.reader();
    let (_flags, length) = (reader.u16()?, reader.u16()?);
    reader.bytes(length.into())
}

/// The part's data, padded as DXC requires.
pub fn encode(name: &str) -> Result<Vec<u8>> {
    let length = u16::try_from(name.len())
        .map_err(|_| Error::new(ErrorKind::Limit, "a debug name has at most 65,535 bytes"))?;
    let mut data = [&[0, 0], &length.to_le_bytes(), name.as_bytes(), &[0]].concat();
    data.resize(data.len().next_multiple_of(4), 0);
    Ok(data)
}
