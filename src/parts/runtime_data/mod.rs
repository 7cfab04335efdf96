//! `RDAT`: the resources, functions and subobjects of a DXIL library.

pub(crate) mod blocks;
