//! objcopy for DirectX shader containers.

pub mod bitstream;
pub mod bytes;
pub mod check;
pub mod container;
pub mod describe;
pub mod diff;
mod error;
pub mod escape;
pub mod fields;
mod fourcc;
pub mod hash;
pub mod layout;
pub mod msf;
pub mod nested;
pub mod parts;
pub mod pattern;
pub mod render;
pub mod scan;
pub mod seal;
pub mod symbols;
pub mod value;
pub mod yaml;

pub use container::{Container, Part};
pub use error::{Error, ErrorKind, Result};
pub use fourcc::FourCc;
