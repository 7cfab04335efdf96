//! `LIBH` and `LFS0`: the header and parameters of an FXC library.
