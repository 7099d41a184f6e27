//! Tells Cargo of the files that `include_dir!` embeds, and gives the Windows program its icon and manifest.

fn main() {
    for folder in ["assets", "graphs", "packaging/windows", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    #[cfg(feature = "editor")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        add_windows_resources();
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
    // The main thread gets the 8 MB of stack that it has on Linux and macOS, where Microsoft's linker gives 1 MB.
    let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc");
    println!("cargo::rustc-link-arg-bins={}{}", if is_msvc { "/STACK:" } else { "-Wl,--stack," }, 8 << 20);
}
