//! The kinds of part: one table of names, and one file for each kind's contents.

pub mod debug_name;
pub mod interfaces;
pub mod level9;
pub mod library;
pub mod pdb_info;
pub mod private;
pub mod program;
pub mod reflection;
pub mod runtime_data;
pub mod sdbg;
pub mod shader_hash;
pub mod statistics;
pub mod tokens;

use crate::container::{Container, Part};
use crate::error::Result;
use crate::fourcc::FourCc;
use crate::value::{Map, Value};
use program::{Stage, Target};

/// What a part is for, as far as stripping and identifying a shader care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Instructions, or containers of them.
    Code,
    /// Inputs and outputs.
    Signature,
    /// Debug information or source text.
    Debug,
    /// Data that only reflection reads.
    Reflection,
    /// Anything else, unknown parts included.
    Other,
}

/// What the table knows of a part name.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// A few words on what the part is.
    pub title: &'static str,
    /// What it is for.
    pub class: Class,
}

/// Looks a name up. An unknown part is no error.
pub fn kind(name: FourCc) -> Option<Kind> {
    let (title, class) = match name {
        FourCc::DXIL => ("DXIL program", Class::Code),
        FourCc::SHDR => ("shader code", Class::Code),
        FourCc::SHEX => ("shader code", Class::Code),
        FourCc::AON9 => ("level 9 code", Class::Code),
        FourCc::XNAS => ("XNA shader", Class::Code),
        FourCc::XNAP => ("XNA prepass shader", Class::Code),
        FourCc::FXLC => ("expression code", Class::Code),
        FourCc::CLI4 => ("expression literals", Class::Code),
        FourCc::LIBF => ("library function", Class::Code),
        FourCc::FX10 => ("effect", Class::Code),
        FourCc::ISGN => ("input signature", Class::Signature),
        FourCc::ISG1 => ("input signature", Class::Signature),
        FourCc::OSGN => ("output signature", Class::Signature),
        FourCc::OSG5 => ("output signature", Class::Signature),
        FourCc::OSG1 => ("output signature", Class::Signature),
        FourCc::PCSG => ("patch constant signature", Class::Signature),
        FourCc::PSG1 => ("patch constant or primitive signature", Class::Signature),
        FourCc::LFS0 => ("function parameters", Class::Signature),
        FourCc::ILDB => ("DXIL program with debug information", Class::Debug),
        FourCc::SRCI => ("sources and arguments", Class::Debug),
        FourCc::PDBI => ("sources and arguments", Class::Debug),
        FourCc::SDBG => ("debug information", Class::Debug),
        FourCc::SPDB => ("debug information (PDB)", Class::Debug),
        FourCc::RDEF => ("reflection", Class::Reflection),
        FourCc::STAT => ("statistics", Class::Reflection),
        FourCc::ILDN => ("debug name", Class::Other),
        FourCc::HASH => ("shader hash", Class::Other),
        FourCc::SFI0 => ("required features", Class::Other),
        FourCc::PSV0 => ("pipeline state validation", Class::Other),
        FourCc::RDAT => ("library runtime data", Class::Other),
        FourCc::VERS => ("compiler version", Class::Other),
        FourCc::RTS0 => ("root signature", Class::Other),
        FourCc::IFCE => ("interfaces and classes", Class::Other),
        FourCc::LIBH => ("library header", Class::Other),
        FourCc::CTAB => ("expression constants", Class::Other),
        FourCc::PRIV => ("private data", Class::Other),
        _ => return None,
    };
    Some(Kind { title, class })
}

/// The class of a part of that name.
pub fn class(name: FourCc) -> Class {
    kind(name).map_or(Class::Other, |kind| kind.class)
}

/// What decoding a part needs to know of its container. Make it once for all the parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// The stage of the container's code, which the oldest `PSV0` does not repeat.
    pub stage: Option<Stage>,
}

impl Context {
    /// The context of every part of `container`.
    pub fn of(container: &Container<'_>) -> Self {
        Self { stage: Target::of(container).map(|target| target.stage) }
    }
}

/// How a part reads best as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextForm {
    /// Its fields, one below the other.
    Fields,
    /// A table with a row for each signature element.
    Signature,
    /// HLSL's root signature syntax.
    RootSignature,
}

/// The fields of a part, or why it does not decode. `None` if its layout is unknown.
pub fn describe<'data>(part: Part<'data>, context: Context) -> Option<Result<Value<'data>>> {
    Some((codec(part)?.describe)(part, context).map_err(|error| error.in_part(part.name)))
}

/// As [`describe`], but only tells whether the part decodes, which is cheaper.
pub fn verify(part: Part<'_>, context: Context) -> Option<Result<()>> {
    Some((codec(part)?.verify)(part, context).map_err(|error| error.in_part(part.name)))
}

/// How `part` reads best as text.
pub fn text_form(part: Part<'_>) -> TextForm {
    codec(part).map_or(TextForm::Fields, |codec| codec.text_form)
}

struct Codec {
    verify: fn(Part<'_>, Context) -> Result<()>,
    describe: fn(Part<'_>, Context) -> Result<Value<'_>>,
    text_form: TextForm,
}

fn codec(part: Part<'_>) -> Option<Codec> {
    Some(match part.name {
        FourCc::ILDN => Codec {
            verify: |part, _| debug_name::decode(part).map(drop),
            describe: |part, _| {
                Ok(Map::new().with("DebugName", Value::text(debug_name::decode(part)?)).into())
            },
            text_form: TextForm::Fields,
        },
        _ => return None,
    })
}
