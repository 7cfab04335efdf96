//! The rule `duplicate-output-semantic`.

use dxobjcopy::FourCc;
use dxobjcopy::check::{Diagnostic, Rule};

use super::{expect, findings, words};
use crate::support::{fixture, signed};

const RULE: Rule = Rule::DuplicateOutputSemantic;

/// Checks a shader of `stage` whose part `name` has these streams, names and indices.
fn found(stage: Option<u32>, name: FourCc, elements: &[(u32, &str, u32)]) -> Vec<Diagnostic> {
    let fields = match name {
        FourCc::OSG5 => 0..7,
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => 0..8,
        _ => 1..7,
    };
    let (mut data, mut names) = (words(&[elements.len() as u32, 8]), Vec::new());
    for &(stream, name, index) in elements {
        let name_offset = 8 + 4 * fields.len() * elements.len() + names.len();
        data.extend(words(&[stream, name_offset as u32, index, 0, 3, 0, 1, 0][fields.clone()]));
        names.extend(name.bytes().chain([0]));
    }
    let mut parts = vec![(name, [data, names].concat())];
    parts.extend(stage.map(|stage| (FourCc::SHEX, words(&[stage << 16 | 0x50, 2]))));
    findings(&signed(&parts), RULE)
}

#[test]
fn each_repeat_is_reported_once_with_its_first_use() {
    let found = findings(&fixture("faulty/semantic-overlapping-matrices.dxbc"), RULE);
    expect(&found, &["note: First use of \"OVERLAP1\" is here. (offset", "\"OVERLAP2\""]);
    assert_eq!(found[0].message, "Output semantic \"OVERLAP1\" is used multiple times.");
}

#[test]
fn the_key_is_stream_folded_name_and_index() {
    for name in [FourCc::OSG5, FourCc::OSG1] {
        let distinct = [(0, "A1", 0), (0, "A", 10), (1, "A", 10), (0, "é", 0), (0, "É", 0)];
        expect(&found(None, name, &distinct), &[]);
        let repeated = [(2, "z", 0), (0, "a", 0), (2, "Z", 0), (0, "A", 0), (0, "a", 0)];
        expect(&found(None, name, &repeated), &["semantic \"Z0\"", "First use of \"a0\""]);
    }
}

#[test]
fn only_outputs_are_checked() {
    let count = |stage, name| found(stage, name, &[(0, "A", 0); 2]).len();
    assert_eq!([FourCc::OSGN, FourCc::ISGN, FourCc::ISG1].map(|name| count(None, name)), [1, 0, 0]);
    let (hull, domain, mesh) = (Some(3), Some(4), Some(13));
    for name in [FourCc::PCSG, FourCc::PSG1] {
        assert_eq!([hull, mesh, domain, None].map(|stage| count(stage, name)), [1, 1, 0, 0]);
    }
}

#[test]
fn handles_100_000_elements() {
    let indices = (0..100_000).rev().chain([77]);
    let elements: Vec<_> = indices.map(|index| (0, "TEXCOORD", index)).collect();
    expect(&found(None, FourCc::OSG1, &elements), &["\"TEXCOORD77\""]);
}
