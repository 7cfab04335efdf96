//! Constant buffers, their variables, and the variables' types.

use std::borrow::Cow;

use super::Strides;
use super::linked::{Links, halves, words};
use crate::bytes::Reader;
use crate::error::{Error, ErrorKind, Result};

/// How deep structures may nest. It also ends a type that contains itself.
pub const MAX_TYPE_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Buffer<'data> {
    name: Cow<'data, str>,
    kind: u32,
    size: u32,
    variables: Vec<Variable<'data>>,
}

#[derive(Clone, Debug)]
struct Variable<'data> {
    member: Member<'data>,
    size: u32,
    flags: u32,
    default: Option<&'data [u8]>,
    /// First texture, texture count, first sampler, sampler count.
    resources: [u32; 4],
}

#[derive(Clone, Debug)]
struct Member<'data> {
    name: Cow<'data, str>,
    offset: u32,
    ty: Type<'data>,
}

#[derive(Clone, Debug)]
struct Type<'data> {
    name: Option<Cow<'data, str>>,
    class: u16,
    base: u16,
    rows: u16,
    columns: u16,
    array_length: u16,
    members: Vec<Member<'data>>,
}

impl<'data> Buffer<'data> {
    pub fn read(mut record: Reader<'data>, links: &Links<'data>, strides: Strides) -> Result<Self> {
        let [name, count, variables_at, size, _flags, kind] = words(&mut record)?;
        let variables = links.list(count, variables_at, strides.variable, |record| {
            Variable::read(record, links, strides)
        })?;
        Ok(Self { name: links.string(name)?, kind, size, variables })
    }
}

impl<'data> Variable<'data> {
    fn read(mut record: Reader<'data>, links: &Links<'data>, strides: Strides) -> Result<Self> {
        let [name, offset, size, flags, type_at, default_at] = words(&mut record)?;
        let ty = Type::read(type_at, links, strides, 0)?;
        Ok(Self {
            member: Member { name: links.string(name)?, offset, ty },
            size,
            flags,
            default: (default_at != 0)
                .then(|| links.bytes(default_at, size as usize))
                .transpose()?,
            resources: words(&mut record).unwrap_or_default(),
        })
    }
}

impl<'data> Type<'data> {
    fn read(offset: u32, links: &Links<'data>, strides: Strides, depth: usize) -> Result<Self> {
        let mut record = links.at(offset)?.take(strides.ty as usize)?;
        if depth > MAX_TYPE_DEPTH {
            let message = format!("structures nest more than {MAX_TYPE_DEPTH} deep");
            return Err(Error::new(ErrorKind::Limit, message).at(record.offset()));
        }
        let [class, base, rows, columns, array_length, member_count] = halves(&mut record)?;
        let members_at = record.u32()?;
        let name = match words::<5>(&mut record) {
            Ok([.., name]) if name != 0 => Some(links.string(name)?),
            _ => None,
        };
        let members =
            links.list(member_count.into(), members_at, strides.member, |mut record| {
                let [name, type_at, offset] = words(&mut record)?;
                let ty = Self::read(type_at, links, strides, depth + 1)?;
                Ok(Member { name: links.string(name)?, offset, ty })
            })?;
        Ok(Self { name, class, base, rows, columns, array_length, members })
    }
}
