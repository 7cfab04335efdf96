//! The ordered tree that text, JSON, YAML and diff all see.
