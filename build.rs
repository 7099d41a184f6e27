//! `include_dir!` does not tell Cargo what it read, so a new or changed shipped file would not rebuild the binary.

fn main() {
    for folder in ["assets", "graphs", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
