//! Containers that are mapped and streamed must give what small ones do.

use dxobjcopy::edit::Strip;
use dxobjcopy::{ContainerFile, FourCc};

use super::files::{backdate, modified};
use super::{assert_says, damaged, part, state};
use crate::support::{Scratch, signed};

const CODE: FourCc = FourCc(*b"CODE");

/// Bytes that do not repeat with any block size.
pub fn noise(length: usize) -> Vec<u8> {
    let pattern: Vec<u8> = (0..=250).collect();
    let mut bytes = pattern.repeat(length / pattern.len() + 1);
    bytes.truncate(length);
    bytes
}

#[test]
fn a_streamed_edit_equals_one_in_memory() {
    let dir = Scratch::new();
    let (big, debug) = (noise((4 << 20) + 3), noise(300_001));
    dir.write("blob", "stamp");
    let expected = [&signed(&[(CODE, &big[..]), (FourCc::PRIV, b"stamp")]), &b"after"[..]].concat();
    for parts in [
        [(FourCc::SDBG, &debug[..]), (CODE, &big), (FourCc::PRIV, b"old")],
        [(FourCc::PRIV, b"stamp"), (CODE, &big), (FourCc::SDBG, &debug)],
    ] {
        dir.write("in", [&signed(&parts), &b"after"[..]].concat());
        let options = if parts[0].0 == FourCc::PRIV { "-g" } else { "-g --add-priv blob" };
        let piped = dir.command(options.split(' ').chain(["in", "-"])).output().unwrap();
        assert!(piped.stdout == expected);
        dir.run(&format!("{options} in"), 0);
        assert!(dir.read("in") == expected);
    }
    let date = backdate(&dir, "in");
    dir.run("--add-priv blob in", 0);
    assert_eq!(modified(&dir, "in"), date);
}

#[test]
fn a_streamed_file_with_a_wrong_hash_gives_no_output() {
    let dir = Scratch::new();
    dir.write("in", damaged(signed(&[(CODE, noise(5 << 20))])));
    dir.write("blob", "stamp");
    for line in [
        "--add-priv blob in out",
        "--add-priv blob in -",
        "-g in out",
        "--extract-section CODE=out in",
    ] {
        let printed = dir.run(line, 1);
        assert_says(&printed.stderr, "hash is wrong");
        assert_eq!((printed.stdout.len(), crate::support::files_in(dir.path("")).len()), (0, 2));
    }
    dir.run("--ignore-hash in", 0);
    assert_eq!(state(&dir.read("in")), "retail");
}

#[test]
fn an_extraction_has_that_part_alone_whatever_the_size() {
    let dir = Scratch::new();
    for size in [10, 5 << 20] {
        let alone = signed(&[(CODE, noise(size))]);
        for input in
            [&alone, &signed(&[(FourCc::RDEF, noise(7)), (CODE, noise(size)), (CODE, noise(1))])]
        {
            dir.write("in", [input, &b"after"[..]].concat());
            dir.run("--extract-section CODE=one --dump-section CODE=bytes in", 0);
            assert!(dir.read("one") == alone && dir.read("bytes") == noise(size));
        }
    }
}

#[test]
fn a_large_blob_goes_in_and_comes_out() {
    let dir = super::with_input("shader.dxil");
    dir.write("blob", noise((8 << 20) + 1));
    dir.run("--add-priv blob in", 0);
    dir.run("--dump-section PRIV=back in", 0);
    assert!(dir.read("back") == dir.read("blob"));
    assert_eq!(state(&dir.read("in")), "retail");
}

#[test]
fn the_library_saves_over_the_file_that_it_has_mapped() {
    let dir = Scratch::new();
    dir.write("in", signed(&[(CODE, noise(100_000)), (FourCc::RDEF, noise(9))]));
    let mut file = ContainerFile::open(dir.path("in")).unwrap();
    file.remove(&Strip::ALL.into()).unwrap();
    file.set_priv("stamp").unwrap();
    let saved = file.save(dir.path("in")).unwrap();
    assert!(saved.changed && saved.hash.0 == dir.read("in")[4..20]);
    assert!(dir.read("in") == signed(&[(CODE, noise(100_000)), (FourCc::PRIV, b"stamp".into())]));
}

/// Windows lets nobody write to or replace a file that is mapped.
#[cfg(unix)]
#[test]
fn an_input_that_changes_after_opening_gets_no_fresh_hash() {
    use std::os::unix::fs::FileExt;
    let dir = Scratch::new();
    let changes: [fn(&std::fs::File); 2] =
        [|file| file.write_all_at(b"x", 50_000).unwrap(), |file| file.set_len(50_000).unwrap()];
    for change in changes {
        dir.write("in", signed(&[(CODE, noise(100_000))]));
        let mut file = ContainerFile::open(dir.path("in")).unwrap();
        file.set_priv("stamp").unwrap();
        change(&std::fs::File::options().write(true).open(dir.path("in")).unwrap());
        let error = file.save(dir.path("out")).unwrap_err();
        assert_eq!(error.path(), Some(dir.path("in").as_path()));
        assert_eq!(crate::support::files_in(dir.path("")), [dir.path("in")]);
    }
}

#[test]
fn a_file_rebuilt_during_an_in_place_edit_is_not_lost() {
    let dir = super::with_input("dxc/ps_flat.priv13.dxil");
    let mut file = ContainerFile::open(dir.path("in")).unwrap();
    file.set_priv("stamp").unwrap();
    dir.write("in", signed(&[(FourCc::PRIV, "newer")]));
    assert_says(file.save(dir.path("in")).unwrap_err().message(), "changed while");
    assert_eq!(part(&dir.read("in"), "PRIV"), b"newer");
}
