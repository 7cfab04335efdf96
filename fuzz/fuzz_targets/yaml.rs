//! Any text: what builds is a container, and survives a second trip.

#![no_main]

use std::num::NonZeroUsize;

use dxobjcopy::seal::NewHash;
use dxobjcopy::{Container, yaml};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // A short document may rightly ask for a gigabyte of zeros, which would only slow the search.
    let is_huge = |number: &[u8]| number.len() > 6 && !number.starts_with(b"429496729");
    if text.split(|byte| !byte.is_ascii_hexdigit()).any(|word| is_huge(word) && word.len() < 12) {
        return;
    }
    let Ok(bytes) = yaml::build(text, NonZeroUsize::MIN, NewHash::Auto) else { return };
    let mut dump = Vec::new();
    yaml::write(&Container::parse(&bytes).unwrap(), &mut dump).unwrap();
    assert_eq!(yaml::build(&dump, NonZeroUsize::MIN, NewHash::Auto).unwrap(), bytes);
});
