//! `SDBG`: older FXC's debug information.
