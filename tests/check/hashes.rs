//! The rules `hash` and `shader-hash`, and what all rules share.

use dxobjcopy::check::{Known, Rule, Rules, check};
use dxobjcopy::hash::{Digest, HashKind, HashState};
use dxobjcopy::{FourCc, seal};
use serde_json::json;

use super::{expect, findings, patched, standard_findings, with_part};
use crate::support::{fixture, signed};

const SHADER: &str = "dxc/ps_flat.dxil";

fn stale() -> Vec<u8> {
    let mut file = fixture(SHADER);
    file[4] ^= 1;
    file
}

#[test]
fn tells_the_kinds_of_hash_apart() {
    let kinds: [(_, &[&str]); 5] = [
        (HashKind::Retail, &[]),
        (HashKind::Debug, &[]),
        (HashKind::Zero, &["error: the container is unsigned"]),
        (HashKind::Bypass, &["warning: the container has the bypass hash"]),
        (HashKind::PreviewBypass, &["warning: the container has the preview bypass hash"]),
    ];
    for (kind, expected) in kinds {
        let mut file = fixture(SHADER);
        seal::sign(&mut file, kind).unwrap();
        expect(&findings(&file, Rule::Hash), expected);
    }
    expect(&findings(&stale(), Rule::Hash), &["error: the container hash is wrong"]);
    expect(&findings(&stale(), Rule::Structure), &[]);
}

#[test]
fn nested_containers_are_checked_but_a_pdbs_needs_no_hash() {
    for name in [FourCc::LIBF, FourCc::FX10, FourCc::PRIV] {
        let found = findings(&signed(&[(name, stale())]), Rule::Hash);
        expect(&found, &[&format!("note: in a container nested in part {name} (offset 36)")]);
        assert_eq!((found[0].part, found[0].offset), (Some(name), Some(48)));
    }
    let faulty = signed(&[(FourCc::LIBF, fixture("faulty/else-twice.dxbc"))]);
    expect(&standard_findings(&with_part(SHADER, FourCc::PRIV, &faulty)), &["C2"]);
    expect(&standard_findings(&fixture("dxc/ps_lit.pdb-in-priv.dxil")), &[]);
    expect(&standard_findings(&fixture("dxc/ps_lit.full.pdb")), &[]);
}

#[test]
fn nesting_has_a_limit() {
    let deep = (0..50).fold(fixture(SHADER), |inner, _| signed(&[(FourCc::LIBF, inner)]));
    expect(&standard_findings(&deep), &["error: containers are nested more than"]);
}

#[test]
fn a_file_that_does_not_open_fails_any_rule() {
    for rule in Rule::ALL {
        expect(&findings(&fixture(SHADER)[..100], rule), &["cut short"]);
        expect(&findings(b"", rule), &["error: not a DirectX container"]);
        let found = findings(&fixture("dxc/ps_lit.full.pdb")[..600], rule);
        assert!(found.iter().any(|found| found.is_error() && found.rule == Rule::Structure));
    }
}

#[test]
fn the_shader_hash_must_match_unless_it_cannot_be_told() {
    let wrong = |data: &mut Vec<u8>| data[19] ^= 1;
    let found = standard_findings(&patched(SHADER, FourCc::HASH, wrong));
    expect(&found, &["error: the shader hash does not match the bitcode (part HASH"]);
    expect(&standard_findings(&patched("dxc/vs_basic.debug-Zss.dxil", FourCc::HASH, wrong)), &[]);
}

#[test]
fn known_digests_stand_for_the_outermost_container_only() {
    let known = Known { hash: Some(HashState::Mismatch), bitcode_md5: Some(Digest([7; 16])) };
    let file = with_part(SHADER, FourCc::PRIV, &fixture(SHADER));
    expect(&check(&file, Rules::standard(), known), &["[hash]", "[shader-hash]"]);
}

#[test]
fn one_rules_finding_does_not_stop_another() {
    let mut file = fixture("faulty/dxil-branch-out-of-range.dxbc");
    file[4] ^= 1;
    let mut rules: Vec<_> = standard_findings(&file).iter().map(|found| found.rule).collect();
    rules.dedup();
    assert_eq!(rules, [Rule::Hash, Rule::Structure, Rule::ControlFlow]);
}

#[test]
fn json_has_every_key() {
    let found = &findings(&stale(), Rule::Hash)[0];
    let expected = json!({
        "severity": "error", "rule": "hash", "part": null, "offset": 4,
        "message": found.message, "notes": [],
    });
    assert_eq!(json!(found), expected);
}

#[test]
fn an_unknown_rule_lists_the_known_ones() {
    assert!("hashes".parse::<Rule>().unwrap_err().message().contains("shader-hash, control-flow"));
}
