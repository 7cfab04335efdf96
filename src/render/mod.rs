//! From a value tree to text or JSON.
