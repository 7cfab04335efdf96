//! YAML, in both directions.
