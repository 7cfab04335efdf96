//! `Aon9`, `XNAS` and `XNAP`: Direct3D 9 code.
