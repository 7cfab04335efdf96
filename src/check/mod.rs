//! The rules of `--check`.
