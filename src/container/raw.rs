//! The header records as they lie in a file, shared by reader and writer.

use zerocopy::little_endian::{U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

#[derive(FromBytes, IntoBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    pub magic: [u8; 4],
    pub hash: [u8; 16],
    pub major: U16,
    pub minor: U16,
    pub size: U32,
    pub part_count: U32,
}

#[derive(FromBytes, IntoBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
pub(crate) struct PartHeader {
    pub name: [u8; 4],
    pub size: U32,
}
