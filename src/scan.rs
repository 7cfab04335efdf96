//! Finds containers inside any bytes.
