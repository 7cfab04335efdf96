//! The modes, and the one table of which options each takes.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use dxobjcopy::Result;

use super::usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Copy,
    List,
    Show,
    Summary,
    Check,
    VerifyRootSignature,
    Diff,
    Scan,
    Generate,
}

/// The option that chooses each mode, and those that it takes besides [`COMMON`]. Copying takes
/// every option that is not [`NEVER_IN_COPY`].
const MODES: &[(Mode, &str, &[&str])] = &[
    (Mode::List, "list", &[]),
    (Mode::Show, "show", &["only_section", "regex", "wildcard"]),
    (Mode::Summary, "summary", &[]),
    (Mode::Check, "check", &["shipping"]),
    (Mode::VerifyRootSignature, "verify_root_signature", &[]),
    (Mode::Diff, "diff", &["ignore_section", "regex", "wildcard"]),
    (Mode::Scan, "scan", &["out_dir", "dry_run"]),
    (Mode::Generate, "generate", &[]),
];
const COMMON: &[&str] = &["operands", "json", "jobs", "docnum"];
const NEVER_IN_COPY: &[(&str, &str)] = &[("shipping", "--check"), ("ignore_section", "--diff")];

impl Mode {
    /// The mode that the options choose. One that it would ignore is refused.
    pub fn chosen(command: &Command, matches: &ArgMatches) -> Result<Self> {
        let ids = command
            .get_arguments()
            .map(|arg| arg.get_id().as_str())
            .filter(|id| !matches!(*id, "help" | "version"));
        let given: Vec<_> =
            ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine)).collect();
        let long = |id: &str| format!("--{}", id.replace('_', "-"));
        let (mode, refusal) = match MODES.iter().find(|(_, id, _)| given.contains(id)) {
            Some((mode, own, takes)) => {
                let other = given
                    .iter()
                    .find(|&id| id != own && !takes.contains(id) && !COMMON.contains(id));
                (*mode, other.map(|id| format!("{} cannot be used with {}", long(id), long(own))))
            }
            None => {
                let other = NEVER_IN_COPY.iter().find(|(id, _)| given.contains(id));
                (Self::Copy, other.map(|(id, needs)| format!("{} needs {needs}", long(id))))
            }
        };
        match refusal {
            Some(refusal) => Err(usage(refusal)),
            None if mode != Self::Generate && !given.contains(&"operands") => {
                Err(usage("no input file was given"))
            }
            None => Ok(mode),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_table_names_real_options() {
        let command = crate::cli::Args::command();
        let in_modes = MODES.iter().flat_map(|(_, own, takes)| takes.iter().chain([own]));
        for id in in_modes.chain(COMMON).chain(NEVER_IN_COPY.iter().map(|(id, _)| id)) {
            assert!(command.get_arguments().any(|arg| arg.get_id() == id), "{id}");
        }
    }
}
