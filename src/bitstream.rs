//! LLVM's bitstream: blocks and records.
