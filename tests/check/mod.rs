//! `--check` and root signatures.
