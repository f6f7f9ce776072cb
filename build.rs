//! Picks the vector kernel for the target and, with the `header` feature, writes the C header.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    choose_vectors();
    #[cfg(feature = "header")]
    write_header();
}

fn choose_vectors() {
    println!(r#"cargo::rustc-check-cfg=cfg(vectors, values(none(), "avx2", "neon"))"#);
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // Kernels and bootloaders build without vector registers, and must stay so.
    let has = |feature| target("FEATURE").split(',').any(|enabled| enabled == feature);
    let kernel = match target("ARCH").as_str() {
        "x86_64" if has("sse2") => "avx2",
        "aarch64" if has("neon") && target("ENDIAN") == "little" => "neon",
        _ => return,
    };
    if cfg!(feature = "simd") {
        println!("cargo::rustc-cfg=vectors\ncargo::rustc-cfg=vectors=\"{kernel}\"");
    }
}

/// Writes only to `OUT_DIR`; a test compares the result with `include/nerlet.h`.
#[cfg(feature = "header")]
fn write_header() {
    println!("cargo::rerun-if-changed=cbindgen.toml\ncargo::rerun-if-changed=src/ffi");
    let config = cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid");
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs");
    let header = format!("{}/nerlet.h", env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    bindings.generate().expect("src/ffi can be expressed in C").write_to_file(header);
}
