//! Symbols, sources and `--scan`.
