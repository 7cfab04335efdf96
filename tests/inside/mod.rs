//! `--show` and `--diff`.
