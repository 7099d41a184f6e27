//! Tells Cargo of the files that `include_dir!` embeds, and gives the Windows program its icon and manifest.

fn main() {
    for folder in ["assets", "graphs", "packaging/windows", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    #[cfg(feature = "editor")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        add_windows_resources();
        set_windows_linking();
    }
}

#[cfg(feature = "editor")]
fn add_windows_resources() {
    winresource::WindowsResource::new()
        .set("ProductName", "Fogwire")
        .set("FileDescription", "Fogwire")
        .set_icon("packaging/windows/fogwire.ico")
        .set_manifest_file("packaging/windows/fogwire.manifest")
        .compile_for("fogwire")
        .expect("the icon needs a resource compiler: rc from the Windows SDK, or MinGW's windres");
}

/// The main thread gets the stack that it has on Linux and macOS, and the program needs no C++ runtime beside it.
#[cfg(feature = "editor")]
fn set_windows_linking() {
    const STACK_BYTES: u32 = 8 << 20;
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        // `.cargo/config.toml` has the runtime.
        return println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    }
    println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    // meshopt asks for MinGW's runtime as a DLL. This linker script is found first, and names the static library.
    let folder = std::env::var("OUT_DIR").expect("Cargo sets it");
    std::fs::write(format!("{folder}/libstdc++.dll.a"), "INPUT(-l:libstdc++.a)").expect("OUT_DIR can be written");
    println!("cargo::rustc-link-search=native={folder}");
}
