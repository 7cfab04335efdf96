//! `PDBI`: sources and arguments in `RDAT` encoding.
