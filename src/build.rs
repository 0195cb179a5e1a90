//! Link options for the `roll` binary.

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_dynamic_linux =
        target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static");
    if is_dynamic_linux {
        // At a fixed address, the loader need not patch the libraries' tables on every start.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder built in, there is one shared library fewer to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
