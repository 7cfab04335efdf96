//! `--check` on a tree.

use crate::support::{Scratch, fixture};

#[test]
fn errors_fail_the_run_and_warnings_do_not() {
    let dir = Scratch::new();
    dir.write("ship/preview.cso", fixture("dxc/ps_flat.sm610.dxil"));
    dir.write("ship/symbols.pdb", fixture("dxc/ps_lit.slim.pdb"));
    dir.run("--check ship", 0);

    let lines = dir.run("--check --shipping --json ship", 1).json();
    let last_rule = |line: &serde_json::Value| {
        line["diagnostics"].as_array().unwrap().last().unwrap()["rule"].clone()
    };
    assert_eq!(lines.iter().map(last_rule).collect::<Vec<_>>(), ["shipping"; 2]);

    dir.write("ship/faulty.cso", fixture("faulty/else-twice.dxbc"));
    dir.run("--check=hash,structure ship", 0);
    let printed = dir.run("--check ship", 1);
    assert!((printed.stdout + &printed.stderr).contains("faulty.cso: error: C2: "));
}
