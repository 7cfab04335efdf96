//! What each option does to the list of parts.

use dxobjcopy::hash::Digest;

use super::{assert_says, names, part, state, with_input};
use crate::support::fixture;

const FULL: &str = "dxc/ps_lit.rs-debug-priv13.dxil";

#[test]
fn removals_follow_llvm_objcopy() {
    let dir = with_input(FULL);
    for (options, expected) in [
        ("", "SFI0 ISG1 OSG1 PSV0 RTS0 ILDB STAT ILDN HASH DXIL PRIV"),
        ("-g", "SFI0 ISG1 OSG1 PSV0 RTS0 STAT ILDN HASH DXIL PRIV"),
        ("--strip-reflect", "SFI0 ISG1 OSG1 PSV0 RTS0 ILDB ILDN HASH DXIL PRIV"),
        ("-S -S", "SFI0 ISG1 OSG1 PSV0 RTS0 ILDN HASH DXIL PRIV"),
        ("--strip-priv --strip-root-signature", "SFI0 ISG1 OSG1 PSV0 ILDB STAT ILDN HASH DXIL"),
        (
            "-RIL* -R !ILDN --remove-section=NONE",
            "SFI0 ISG1 OSG1 PSV0 RTS0 STAT ILDN HASH DXIL PRIV",
        ),
        ("-w -j ?SG1 -R ISG1", "ISG1 OSG1"),
        ("-j IL.. -j DXIL|HASH --regex", "ILDB ILDN HASH DXIL"),
        ("-j IL* -g", "ILDN"),
        ("-j DXIL -S --keep-section ILDB", "ILDB DXIL"),
        ("-j NONE", ""),
        ("-j IL* --rename-section ILDB=ILDN --rename-section ILDN=NAME", "ILDN NAME"),
        ("--rename-section=NEW0=NEW1 --add-section NEW0=blob -j DXIL -j PRIV", "DXIL NEW1 PRIV"),
        ("--add-section=HASH=blob -R HASH -R ???[01BTN]", "DXIL HASH PRIV"),
    ] {
        dir.run(&format!("{options} in out"), 0);
        let out = dir.read("out");
        assert_eq!((names(&out).as_str(), state(&out)), (expected, "retail"), "{options}");
    }
}

#[test]
fn a_pdb_in_priv_is_debug_data() {
    let dir = with_input("dxc/ps_lit.pdb-in-priv.dxil");
    dir.run("-g in", 0);
    assert!(!names(&dir.read("in")).contains("PRIV"));
}

#[test]
fn dumps_come_from_the_input_and_programs_as_bitcode() {
    let dir = with_input(FULL);
    let input = dir.read("in");
    for name in ["DXIL", "ILDB", "STAT"] {
        dir.run(&format!("-R {name} --dump-section={name}=bc in out"), 0);
        dir.run(&format!("--raw --dump-section={name}=raw in"), 0);
        assert_eq!(dir.read("raw"), part(&input, name));
        assert_eq!(dir.read("bc"), part(&input, name)[24..]);
        dir.run(&format!("--update-section={name}=bc in out"), 0);
        assert_eq!(dir.read("out"), input);
        assert_says(
            &dir.run(&format!("-R {name} --add-section={name}=bc in out"), 1).stderr,
            "--raw",
        );
    }
    dir.write("fxc", fixture("vkd3d/vs_basic.vs_4_0.dxbc"));
    dir.run("--dump-section=STAT=stat fxc", 0);
    assert_eq!(dir.read("stat"), part(&dir.read("fxc"), "STAT"));
    assert_says(&dir.run("--dump-section=NONE=x in", 1).stderr, "in: part 'NONE' not found");
}

#[test]
fn an_extracted_part_has_a_hash_of_its_own() {
    let dir = with_input(FULL);
    dir.run("--extract-section=RTS0=rs in", 0);
    assert_eq!(dir.read("rs"), fixture("dxc/rs_draw.1_1.rootsig"));
    dir.write("in", super::damaged(dir.read("in")));
    assert_says(&dir.run("--extract-section=RTS0=other in", 1).stderr, "--ignore-hash");
    dir.run("--ignore-hash --extract-section=RTS0=other in", 0);
    assert_eq!((dir.read("other"), state(&dir.read("in"))), (dir.read("rs"), "mismatch"));
}

#[test]
fn adding_needs_absence_and_updating_needs_presence() {
    let dir = with_input(FULL);
    assert_says(&dir.run("--add-section=PRIV=blob in out", 1).stderr, "already exists");
    assert_says(&dir.run("--update-section=NONE=blob in out", 1).stderr, "not found");
    assert_says(&dir.run("-R HASH --update-section=HASH=blob in out", 1).stderr, "not found");
    assert!(!dir.path("out").exists());
    dir.write("same", part(&dir.read("in"), "RTS0"));
    dir.run("--add-section=RTS0=same in out", 0);
    assert_eq!(dir.read("out"), dir.read("in"));
    dir.run("--update-section=ILDN=blob in out", 0);
    assert_eq!(
        (names(&dir.read("out")), part(&dir.read("out"), "ILDN")),
        (names(&dir.read("in")), b"stamp".into())
    );
}

#[test]
fn new_bitcode_gets_a_header_a_shader_hash_and_one_warning() {
    let dir = with_input("dxc/ps_lit.dxil");
    let other = fixture("dxc/ps_flat.dxil");
    dir.write("bc", &part(&other, "DXIL")[24..]);
    let stderr = dir.run("--update-section=DXIL=bc in out", 0).stderr;
    assert_eq!(stderr.lines().count(), 1);
    assert_says(&stderr, "old code: SFI0, ISG1, OSG1, PSV0, STAT");
    for name in ["DXIL", "HASH"] {
        assert_eq!(part(&dir.read("out"), name), part(&other, name));
    }
    assert_eq!(part(&other, "HASH")[4..], Digest::md5(&dir.read("bc")).0);
    dir.run("--update-section=DXIL=bc --update-section=HASH=blob in out", 0);
    assert_eq!(part(&dir.read("out"), "HASH"), b"stamp");
}

#[test]
fn somebodys_symbols_in_priv_are_not_overwritten_by_accident() {
    let dir = with_input("dxc/ps_lit.pdb-in-priv.dxil");
    dir.write("pdb", fixture("dxc/ps_lit.slim.pdb"));
    dir.run("--strip-priv --set-renderdoc-path a.pdb in renderdoc", 0);
    dir.run("--strip-priv --add-priv in in nested", 0);
    for input in ["in", "renderdoc", "nested"] {
        for option in ["--add-priv blob", "--update-section PRIV=blob"] {
            assert_says(&dir.run(&format!("{option} {input} out"), 1).stderr, "--strip-priv");
        }
        dir.run(&format!("--strip-priv --add-priv blob {input} out"), 0);
    }
    dir.run("--add-priv pdb in out", 0);
    dir.run("--set-renderdoc-path a.pdb in out", 1);
}

#[test]
fn a_part_list_that_newly_fails_validation_gets_one_warning() {
    let dir = with_input(FULL);
    let stderr = dir.run("-R PSV0 --add-section=MINE=blob in", 0).stderr;
    assert_eq!(stderr.lines().count(), 1);
    assert!(["warning", "PSV0", "MINE"].iter().all(|word| stderr.contains(word)), "{stderr}");
    assert_eq!(dir.run("-S --add-priv blob in", 0).stderr, "");
    assert_eq!(
        with_input("vkd3d/vs_basic.vs_4_0.dxbc").run("--add-section=MINE=blob in", 0).stderr,
        ""
    );
}

#[test]
fn wrong_usage_is_status_2_and_names_the_option() {
    let dir = with_input(FULL);
    for (line, expected) in [
        ("--strip-unneeded in", "--strip-unneeded"),
        ("-x in", "-x"),
        ("-O binary in out", "binary"),
        ("--dump-section=PRIV in", "NAME=FILE"),
        ("--dump-section=.text=x in", "four bytes"),
        ("--regex -w in", "--wildcard"),
        ("-R [ in", "invalid glob"),
        ("-p in -", "--preserve-dates"),
        ("--add-priv blob --add-priv in in", "two options set PRIV"),
        ("--add-priv blob --set-renderdoc-path x in", "two options set PRIV"),
        ("--add-priv blob --add-section PRIV=blob in", "two options set PRIV"),
        ("--rename-section HASH=AAAA --rename-section HASH=BBBB in", "renamed twice"),
        ("--list -g in", "--strip-debug cannot be used with --list"),
        ("--shipping in", "--check"),
        ("--raw in", "--dump-section"),
        ("-g", "no input"),
        ("-g in a b", "--out-dir"),
        ("--dump-section=PRIV=in in", "overwrite the input"),
        ("--dump-section=PRIV=./out in out", "one file"),
        ("--dump-section=PRIV=blob --add-priv blob in", "an option reads"),
        ("--dump-section=PRIV=- in -", "stdout"),
        ("--json -g in -", "stdout"),
    ] {
        assert_says(&dir.run(line, 2).stderr, expected);
    }
    assert_eq!((dir.read("in"), dir.read("blob")), (fixture(FULL), b"stamp".into()));
    assert!(!dir.path("out").exists());
}
