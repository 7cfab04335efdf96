//! From a container to a value tree.
