//! Link options for the `roll` binary.

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_dynamic_linux =
        target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static");
    // At a fixed address, the loader need not patch the libraries' tables on every start.
    if is_dynamic_linux {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
