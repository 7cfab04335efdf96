//! How a record lists its fields, to and from a value tree.
