//! Every integration test, in one binary so that it links once.

mod check;
mod inside;
mod support;
mod symbols;
mod yaml;
