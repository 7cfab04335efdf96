//! Containers inside parts and PDBs.
