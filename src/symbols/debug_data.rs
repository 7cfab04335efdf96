//! The one definition of debug data, which stripping, splitting and checking share.

use std::ops::Range;

use memchr::memmem;

use super::metadata;
use crate::container::{Container, Part};
use crate::error::{Error, ErrorKind, Result};
use crate::fourcc::FourCc;
use crate::nested::{self, Depth, Nested};
use crate::parts::private::PrivateKind;
use crate::parts::program::Program;
use crate::parts::{self, Class, level9};

const DEBUG_COMMENT: &[u8] = b"DBUG";

/// One place where a container holds debug information or source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugData {
    /// The part that holds it.
    pub part: FourCc,
    /// If that part belongs to a nested container, the outermost part around it.
    pub within: Option<FourCc>,
    /// The file offset of the part, or of the comment in it.
    pub offset: usize,
    /// What it is, as a noun phrase.
    pub description: &'static str,
}

/// All debug data in the container and in those nested in it.
///
/// It fails where damage could hide some.
pub fn debug_data(container: &Container<'_>) -> Result<Vec<DebugData>> {
    let mut found = Vec::new();
    for part in container.parts() {
        collect(part, None, Depth::TOP, &mut found)?;
    }
    Ok(found)
}

pub(super) fn collect(
    part: Part<'_>,
    within: Option<FourCc>,
    depth: Depth,
    found: &mut Vec<DebugData>,
) -> Result<()> {
    let at = |offset, description| DebugData { part: part.name, within, offset, description };
    match examine(part)? {
        Contents::Clean => {}
        Contents::Debug(description) => found.push(at(part.offset, description)),
        Contents::SourceInModule => found.push(at(part.offset, "source text in the module")),
        Contents::Comments(comments) => {
            let description = "a DBUG comment with paths and names";
            found.extend(comments.iter().map(|it| at(part.data_offset() + it.start, description)));
        }
        Contents::Containers(containers) => {
            let depth = depth.enter(part)?;
            for nested in &containers {
                for inner in open(nested, part)?.parts() {
                    collect(inner, within.or(Some(part.name)), depth, found)?;
                }
            }
        }
    }
    Ok(())
}

/// What one part holds, without a look into nested containers.
pub(super) enum Contents<'data> {
    Clean,
    /// Nothing but debug data, so described.
    Debug(&'static str),
    /// A module that is not meant for debugging, yet has sources in its metadata.
    SourceInModule,
    /// Level 9 code with `DBUG` comments in these ranges of its data.
    Comments(Vec<Range<usize>>),
    /// Containers, each in one piece.
    Containers(Vec<Nested<'data>>),
}

pub(super) fn examine(part: Part<'_>) -> Result<Contents<'_>> {
    if let Some(kind) = parts::kind(part.name).filter(|kind| kind.class == Class::Debug) {
        return Ok(Contents::Debug(kind.title));
    }
    let contents = match part.name {
        FourCc::PRIV if PrivateKind::of(part.data) == PrivateKind::Pdb => {
            Some(Contents::Debug("a PDB"))
        }
        FourCc::AON9 | FourCc::XNAS | FourCc::XNAP => {
            let comments = debug_comments(part).map_err(|cause| unreadable(&cause, part))?;
            (!comments.is_empty()).then_some(Contents::Comments(comments))
        }
        _ if Program::is_in(part) => metadata::has_sources(part)
            .map_err(|cause| unreadable(&cause, part))?
            .then_some(Contents::SourceInModule),
        _ => Some(nested::inside(part)?).filter(|it| !it.is_empty()).map(Contents::Containers),
    };
    Ok(contents.unwrap_or(Contents::Clean))
}

fn debug_comments(part: Part<'_>) -> Result<Vec<Range<usize>>> {
    // Code without these letters is clean even if it cannot be walked.
    if memmem::find(part.data, DEBUG_COMMENT).is_none() {
        return Ok(Vec::new());
    }
    let mut comments = level9::comments(part)?;
    comments.retain(|comment| part.data[comment.clone()].starts_with(DEBUG_COMMENT));
    Ok(comments)
}

/// Opens a container that lies in `part`.
pub(super) fn open<'a>(nested: &'a Nested<'_>, part: Part<'_>) -> Result<Container<'a>> {
    nested.container().map_err(|cause| unreadable(&cause, part))
}

fn unreadable(cause: &Error, part: Part<'_>) -> Error {
    let message = format!("cannot tell whether the part holds debug data: {}", cause.message());
    let kind = match cause.kind() {
        ErrorKind::Limit => ErrorKind::Limit,
        _ => ErrorKind::Malformed,
    };
    Error::new(kind, message).in_part(part.name).at(cause.offset().unwrap_or(part.offset))
}
