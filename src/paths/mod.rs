//! From operands to inputs, and from inputs to the paths of their outputs.

pub(crate) mod claims;
pub(crate) mod place;
mod template;
mod walk;

pub use template::Template;
pub(crate) use walk::{Aliases, Walk};
pub use walk::{Input, Inputs, Operand};
