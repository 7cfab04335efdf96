//! `RDEF`: FXC's reflection.
