//! YAML, `--show` and `--diff`.
