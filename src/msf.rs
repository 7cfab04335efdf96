//! MSF, the file format of PDBs.

/// The first bytes of every PDB.
pub const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
