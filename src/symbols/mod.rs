//! Debug data: finding, stripping and keeping it.
