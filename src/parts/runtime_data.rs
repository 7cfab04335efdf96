//! `RDAT`: a DXIL library's functions, resources and subobjects.
