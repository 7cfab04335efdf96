//! The registers that a shader's resources are bound to.

use std::borrow::Cow;

use super::linked::{Links, words};
use crate::bytes::Reader;
use crate::error::Result;

/// A resource and its registers.
#[derive(Clone, Debug)]
pub struct Binding<'data> {
    /// Its name in the source.
    pub name: Cow<'data, str>,
    /// What it is.
    pub kind: BindingKind,
    /// The register space: 0 before shader model 5.1.
    pub space: u32,
    /// The first register.
    pub register: u32,
    /// The number of registers, or `None` for an unbounded array.
    pub count: Option<u32>,
    return_type: u32,
    dimension: u32,
    samples_or_stride: u32,
    flags: u32,
    range_id: Option<u32>,
}

/// `D3D_SHADER_INPUT_TYPE`. Values from newer compilers are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingKind(pub u32);

/// The four sets of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    /// `t`: shader resource views.
    Srv,
    /// `u`: unordered access views.
    Uav,
    /// `b`: constant buffers.
    Cbv,
    /// `s`: samplers.
    Sampler,
}

impl BindingKind {
    /// A texture or typed buffer.
    pub const TEXTURE: Self = Self(2);
    /// A writable texture or typed buffer.
    pub const TYPED_UAV: Self = Self(4);

    /// The registers that it takes.
    pub fn class(self) -> RegisterClass {
        match self.0 {
            0 => RegisterClass::Cbv,
            3 => RegisterClass::Sampler,
            1 | 2 | 5 | 7 | 12 => RegisterClass::Srv,
            _ => RegisterClass::Uav,
        }
    }

    /// Whether it is a texture or typed buffer, writable or not.
    pub fn is_typed(self) -> bool {
        matches!(self, Self::TEXTURE | Self::TYPED_UAV)
    }

    /// Whether it is an append, consume or counted structured buffer.
    pub fn has_counter(self) -> bool {
        matches!(self.0, 9..=11)
    }
}

impl<'data> Binding<'data> {
    pub(super) fn read(mut record: Reader<'data>, links: &Links<'data>) -> Result<Self> {
        let [name, kind, return_type, dimension, samples_or_stride, register, count, flags] =
            words(&mut record)?;
        let range = words(&mut record).ok();
        Ok(Self {
            name: links.string(name)?,
            kind: BindingKind(kind),
            space: range.map_or(0, |[space, _]| space),
            register,
            count: Some(count).filter(|count| !matches!(*count, 0 | u32::MAX)),
            return_type,
            dimension,
            samples_or_stride,
            flags,
            range_id: range.map(|[_, id]| id),
        })
    }
}
