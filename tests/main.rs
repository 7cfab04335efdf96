//! Every integration test, in one binary so that it links once.

mod check;
mod edit;
mod inside;
mod release;
mod support;
mod symbols;
mod tree;
mod yaml;
