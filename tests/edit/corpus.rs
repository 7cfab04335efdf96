//! Real compilers' files, and DXC's own edits of them.

use dxobjcopy::edit::{Form, Strip};
use dxobjcopy::{ContainerFile, FourCc};

use super::state;
use crate::support::{Scratch, containers_in, read, shared, table};

#[test]
#[ignore = "needs ../shared"]
fn edits_match_dxc_byte_for_byte() {
    let dir = Scratch::new();
    let mut rows = table(shared("golden/cases.tsv"));
    rows.retain(|row| row[1] == "add-priv" || row[1].starts_with("strip-"));
    assert!(rows.len() > 40);
    for row in rows {
        dir.write("in", read(shared(&row[0])));
        let mut options = format!("--{}", row[1]);
        if row[1] == "add-priv" {
            dir.write("blob", read(shared(&row[2])));
            options +=
                if row[0].ends_with("Dissolve.bin") { " blob --strip-priv" } else { " blob" };
        }
        dir.run(&format!("{options} in out"), 0);
        assert!(dir.read("out") == read(shared(&row[3])), "{row:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_container_survives_a_copy_and_a_stamp() {
    for (path, bytes) in containers_in(shared("corpus")) {
        let open = || ContainerFile::open(&path).unwrap();
        assert!(open().into_bytes().unwrap() == bytes, "{path:?}");
        let had_priv = open().part(FourCc::PRIV).is_some();
        for length in 0..=9 {
            let (mut file, blob) = (open(), &b"\0\xff3456789"[..length]);
            file.remove(&[Strip::Private].into()).unwrap();
            file.set_priv(blob).unwrap();
            let stamped = file.into_bytes().unwrap();
            assert_eq!(state(&stamped), state(&bytes), "{path:?}");
            let mut file = ContainerFile::from_bytes(stamped).unwrap();
            assert_eq!(file.dump(FourCc::PRIV, Form::Bitcode).unwrap(), blob, "{path:?}");
            file.remove(&[Strip::Private].into()).unwrap();
            assert!(had_priv || file.into_bytes().unwrap() == bytes, "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn llvms_priv_sample_dumps_its_five_bytes() {
    let dir = Scratch::new();
    dir.write("in.yaml", read(shared("llvm-yaml/PRIVPart.yaml")));
    dir.run("in.yaml out", 0);
    let listing = &dir.run("--list --json out", 0).json()[0];
    assert_eq!(
        [&listing["size"], &listing["parts"][0]["offset"], &listing["parts"][1]["offset"]],
        [85, 40, 72]
    );
    dir.run("--dump-section=PRIV=priv out", 0);
    assert_eq!(dir.read("priv"), [0xde, 0xad, 0xbe, 0xef, 0x42]);
}
