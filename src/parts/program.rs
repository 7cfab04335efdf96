//! `DXIL`, `ILDB` and DXC's `STAT`: a program header, then LLVM bitcode.

use std::fmt;

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::container::{Container, Part};
use crate::error::{Error, Result};
use crate::fourcc::FourCc;

/// The first four bytes of LLVM bitcode.
pub const BITCODE_MAGIC: [u8; 4] = *b"BC\xc0\xde";

/// The header's bitcode offset counts from its `DXIL` magic.
const MAGIC_OFFSET: usize = 8;

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Header {
    target: U32,
    size_in_words: U32,
    magic: [u8; 4],
    dxil_version: U32,
    bitcode_offset: U32,
    bitcode_size: U32,
}

/// A program part.
#[derive(Clone, Copy, Debug)]
pub struct Program<'data> {
    header: Header,
    /// The LLVM module.
    pub bitcode: &'data [u8],
    /// The file offset of the bitcode.
    pub bitcode_offset: usize,
}

impl<'data> Program<'data> {
    /// Whether `part` is named for a program and has a program header. FXC's `STAT` has none.
    pub fn is_in(part: Part<'_>) -> bool {
        matches!(part.name, FourCc::DXIL | FourCc::ILDB | FourCc::STAT)
            && part.data.get(MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(&FourCc::DXIL.0))
    }

    /// Reads the header and finds the bitcode.
    pub fn decode(part: Part<'data>) -> Result<Self> {
        let mut reader = part.reader();
        let header: Header = *reader.record()?;
        if header.magic != FourCc::DXIL.0 {
            return Err(Error::malformed(
                part.data_offset() + MAGIC_OFFSET,
                "the program header lacks its DXIL magic",
            ));
        }
        let mut reader =
            reader.at(MAGIC_OFFSET.saturating_add(header.bitcode_offset.get() as usize))?;
        let bitcode_offset = reader.offset();
        Ok(Self {
            header,
            bitcode: reader.bytes(header.bitcode_size.get() as usize)?,
            bitcode_offset,
        })
    }

    /// The data of a part with this header and other bitcode, padded to whole words.
    pub fn with_bitcode(&self, bitcode: &[u8]) -> Vec<u8> {
        let size = (size_of::<Header>() + bitcode.len()).next_multiple_of(4);
        let header = Header {
            size_in_words: ((size / 4) as u32).into(),
            bitcode_offset: ((size_of::<Header>() - MAGIC_OFFSET) as u32).into(),
            bitcode_size: (bitcode.len() as u32).into(),
            ..self.header
        };
        let mut data = [header.as_bytes(), bitcode].concat();
        data.resize(size, 0);
        data
    }
}

/// A shader stage, as the code parts number it. Values from newer compilers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stage(pub u16);

impl Stage {
    /// A hull shader.
    pub const HULL: Self = Self(3);
    /// A library.
    pub const LIBRARY: Self = Self(6);
    /// A mesh shader.
    pub const MESH: Self = Self(13);
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 16] = [
            "pixel",
            "vertex",
            "geometry",
            "hull",
            "domain",
            "compute",
            "library",
            "ray generation",
            "intersection",
            "any hit",
            "closest hit",
            "miss",
            "callable",
            "mesh",
            "amplification",
            "node",
        ];
        match (NAMES.get(usize::from(self.0)), self.0) {
            (Some(name), _) => f.pad(name),
            (None, 0xfff0) => f.pad("library function"),
            (None, other) => f.pad(&format!("stage {other}")),
        }
    }
}

/// A shader model, such as 6.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    /// The number before the point.
    pub major: u8,
    /// The number after the point.
    pub minor: u8,
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// What a shader was compiled for: the first word of its code part, in DXIL and DXBC alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The stage.
    pub stage: Stage,
    /// The shader model.
    pub model: ShaderModel,
}

impl Target {
    /// Splits a version word.
    pub fn from_word(word: u32) -> Self {
        let model = ShaderModel { major: (word >> 4) as u8 & 0xf, minor: word as u8 & 0xf };
        Self { stage: Stage((word >> 16) as u16), model }
    }

    /// The target of the container's code or, in a PDB, of its debug or reflection module.
    pub fn of(container: &Container<'_>) -> Option<Self> {
        let is_code =
            |part: &Part<'_>| matches!(part.name, FourCc::DXIL | FourCc::SHEX | FourCc::SHDR);
        let part = container
            .parts()
            .find(is_code)
            .or_else(|| container.parts().find(|&part| Program::is_in(part)))?;
        part.reader().u32().ok().map(Self::from_word)
    }
}
