//! Two programs that are not ours read what we write.

use std::process::Command;

use dxobjcopy::{Container, FourCc};

use super::damaged;
use crate::support::{Scratch, containers_in, shared};

fn accepts(dir: &Scratch, line: &str) -> bool {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(dir.path("")).output();
    output.unwrap_or_else(|cause| panic!("{line}: {cause}")).status.success()
}

#[test]
#[ignore = "needs ../shared and vkd3d-compiler"]
fn vkd3d_loads_edited_shaders_and_refuses_damaged_ones() {
    let dir = Scratch::new();
    let loads = |name| accepts(&dir, &format!("vkd3d-compiler -x dxbc-tpf -o out.spv {name}"));
    dir.write("blob", "stamp");
    let mut count = 0;
    for (path, bytes) in containers_in(shared("corpus")) {
        dir.write("in", &bytes);
        let is_fxc = Container::parse(&bytes)
            .unwrap()
            .parts()
            .any(|part| matches!(part.name, FourCc::SHDR | FourCc::SHEX));
        if is_fxc && loads("in") {
            dir.run("--strip-all --strip-priv --add-priv blob in out", 0);
            dir.write("bad", damaged(dir.read("out")));
            assert!(loads("out") && !loads("bad"), "{path:?}");
            count += 1;
        }
    }
    println!("vkd3d-compiler agrees on {count} shaders");
    assert!(count >= 140);
}

#[test]
#[ignore = "needs ../shared and llvm-objcopy-22"]
fn llvm_objcopy_agrees_but_for_the_hash() {
    let dir = Scratch::new();
    let llvm = |line: &str| accepts(&dir, &format!("llvm-objcopy-22 {line}"));
    dir.write("blob", "stamp");
    let (mut opened, mut refused) = (0, 0);
    for (path, bytes) in containers_in(shared("corpus")) {
        dir.write("in", &bytes);
        if !llvm("in theirs") {
            refused += 1;
            continue;
        }
        opened += 1;
        let has_priv = Container::parse(&bytes).unwrap().part(FourCc::PRIV).is_some();
        dir.run(if has_priv { "in stamped" } else { "--add-priv blob in stamped" }, 0);
        dir.run("--dump-section=PRIV=ours stamped", 0);
        assert!(
            llvm("--dump-section=PRIV=theirs stamped copy")
                && dir.read("ours") == dir.read("theirs"),
            "{path:?}"
        );
        for options in ["-R STAT -R [HL]* -R !LIBH", "-j DXIL -j SH* -j ?SG[N1] -j FX10"] {
            dir.run(&format!("{options} in ours"), 0);
            assert!(
                llvm(&format!("{options} in theirs"))
                    && dir.read("ours")[20..] == dir.read("theirs")[20..],
                "{path:?}"
            );
        }
    }
    println!("llvm-objcopy-22 agrees on {opened} containers, and cannot open {refused}");
    assert!(refused <= 10);
}
