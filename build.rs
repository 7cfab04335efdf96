//! Start-up is the whole cost of one small file, and loading `libgcc_s` is a fourteenth of it. This
//! links the same unwinder into the command instead, as `gcc -static-libgcc` would.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive"
        );
    }
}
