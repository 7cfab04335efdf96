//! `SHDR` and `SHEX`: shader model 4 and 5 code.
