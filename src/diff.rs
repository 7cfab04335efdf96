//! The differences between two containers.
