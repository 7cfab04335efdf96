//! Streams, links, permissions, dates and response files.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use super::{assert_says, part, with_input};
use crate::support::{Scratch, fixture};

/// Gives a file a date long past, and returns it.
pub fn backdate(dir: &Scratch, name: &str) -> SystemTime {
    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    File::options().write(true).open(dir.path(name)).unwrap().set_modified(date).unwrap();
    date
}

pub fn modified(dir: &Scratch, name: &str) -> SystemTime {
    fs::metadata(dir.path(name)).unwrap().modified().unwrap()
}

#[test]
fn a_dash_is_stdin_or_stdout() {
    let dir = with_input("shader.dxil");
    dir.run("--add-priv blob in out", 0);
    let (input, stamped) = (dir.read("in"), dir.read("out"));
    dir.command(["--add-priv", "blob", "-"])
        .write_stdin(input)
        .assert()
        .success()
        .stdout(stamped.clone());
    dir.command(["--add-priv", "-", "in", "-"])
        .write_stdin("stamp")
        .assert()
        .success()
        .stdout(stamped.clone());
    dir.command(["--dump-section=PRIV=-", "-"])
        .write_stdin(stamped)
        .assert()
        .success()
        .stdout("stamp");
    assert_eq!(dir.run("--dump-section=HASH=- --dump-section=NONE=x in", 1).stdout, "");
}

#[test]
fn a_file_is_rewritten_only_when_it_changes() {
    let dir = with_input("shader.dxil");
    dir.run("--add-priv blob in", 0);
    let date = backdate(&dir, "in");
    for options in ["", "-g", "--add-priv blob", "--dump-section=PRIV=x", "--hash=retail"] {
        dir.run(&format!("{options} in"), 0);
        assert_eq!(modified(&dir, "in"), date, "{options}");
    }
    dir.run("-S in same", 0);
    dir.run("-p -S in same", 0);
    assert_eq!(modified(&dir, "same"), date);
    dir.run("-p -S in out", 0);
    assert_eq!(modified(&dir, "out"), date);
    dir.run("-S --no-sync in ./in", 0);
    assert_ne!(modified(&dir, "in"), date);
    assert_eq!(dir.read("in"), dir.read("out"));
}

#[test]
fn a_read_only_file_is_read_but_not_replaced() {
    let dir = with_input("shader.dxil");
    let writable = fs::metadata(dir.path("in")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(dir.path("in"), read_only).unwrap();
    assert_says(&dir.run("--add-priv blob in", 1).stderr, "in: it is read-only");
    assert_eq!(dir.read("in"), fixture("shader.dxil"));
    dir.run("-g in", 0);
    dir.run("--add-priv blob in out", 0);
    assert!(!fs::metadata(dir.path("out")).unwrap().permissions().readonly());
    fs::set_permissions(dir.path("in"), writable).unwrap();
}

#[test]
fn the_null_device_is_written_to() {
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let dir = with_input("shader.dxil");
    dir.run(&format!("-S --dump-section=HASH={null} --dump-section=SFI0=flags in {null}"), 0);
    assert_eq!(dir.read("flags"), [0; 8]);
    assert_eq!(crate::support::files_in(dir.path("")).len(), 3);
}

#[cfg(unix)]
#[test]
fn in_place_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let dir = with_input("shader.dxil");
    fs::set_permissions(dir.path("in"), fs::Permissions::from_mode(0o751)).unwrap();
    symlink("in", dir.path("link")).unwrap();
    dir.run("--add-priv blob link", 0);
    assert!(dir.path("link").is_symlink());
    assert_eq!(part(&dir.read("in"), "PRIV"), b"stamp");
    assert_eq!(fs::metadata(dir.path("in")).unwrap().permissions().mode() & 0o777, 0o751);
    assert_says(&dir.run("--dump-section=PRIV=link in", 2).stderr, "overwrite the input");
}

#[cfg(unix)]
#[test]
fn names_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let dir = with_input("dxc/ps_flat.priv13.dxil");
    let [option, side, out] =
        [&b"--dump-section=PRIV=s\xff"[..], b"s\xff", b"o\xff"].map(OsStr::from_bytes);
    dir.command([option, "in".as_ref(), out]).assert().success();
    assert_eq!(dir.read(side), part(&dir.read(out), "PRIV"));
}

#[test]
fn response_files_are_read_as_editors_and_shells_save_them() {
    let dir = with_input("shader.dxil");
    dir.write("the blob é", "stamp");
    dir.write("inner", "in\tout");
    let text = "--add-priv \"the blob é\"\r\n\r\n  @inner\r\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
    };
    let forms: [Vec<u8>; 4] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        dir.write("args", form);
        dir.run("@args", 0);
        assert_eq!(part(&dir.read("out"), "PRIV"), b"stamp");
        fs::remove_file(dir.path("out")).unwrap();
    }
    for (bytes, status, expected) in [
        (&b"@args"[..], 2, "includes itself"),
        (b"\xe9", 2, "UTF-8"),
        (b"in @gone", 1, "@gone: "),
        (b"", 2, "no input file"),
    ] {
        dir.write("args", bytes);
        assert_says(&dir.run("@args", status).stderr, expected);
    }
}
