//! `IFCE`: interfaces and classes.
