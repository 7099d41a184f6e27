//! The call for build scripts.

use super::{Shipped, awkward, root, run, text_of};
use crate::support::{assert_valid_wgsl, builtin};
use fogwire::export::{Shader, ShaderOptions, Target};
use std::path::Path;
use std::process::Command;

#[test]
fn the_library_call_gives_the_bundles_shader() {
    for shipped in Shipped::all() {
        let shipped = Shipped { project: builtin(shipped.name), ..shipped };
        let shader = Shader::from_file(format!("builtin:{}", shipped.name), &ShaderOptions::default()).unwrap();
        assert_eq!(shader.text, text_of(&shipped.export(Target::Wgsl, Path::new("out.wgsl")), "out.wgsl"));
    }
}

#[test]
fn multisampled_shaders_are_valid() {
    let projects = Shipped::all().map(|shipped| (shipped.name, shipped.project)).chain([("awkward", awkward())]);
    let options = ShaderOptions { multisampled: true, ..Default::default() };
    assert_valid_wgsl(projects.map(|(name, project)| (name.to_owned(), Shader::new(&project, &options).unwrap().text)));
}

#[test]
fn cargo_is_told_of_subgraphs() {
    let folder = tempfile::tempdir().unwrap();
    let [graph, part] = ["graph.ron", "part.ron"].map(|name| folder.path().join(name));
    std::fs::write(&part, r#"(version: 1, nodes: {"r": (op: "result", inputs: {"x": Float(1)})})"#).unwrap();
    let text = r#"(version: 1, nodes: {"p": (op: "part.ron"), "o": (op: "output", inputs: {"color": Wire("p")})})"#;
    std::fs::write(&graph, text).unwrap();
    let expected = [&graph, &part].map(|path| format!("cargo::rerun-if-changed={}\n", path.display())).concat();
    assert_eq!(Shader::from_file(&graph, &ShaderOptions::default()).unwrap().cargo_instructions(), expected);
}

#[test]
fn a_build_script_needs_no_window_or_gpu_crates() {
    let cargo = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO"));
        command
            .current_dir(root().join("hosts/build-script"))
            .env("CARGO_TARGET_DIR", root().join("target/hosts-build"));
        run(command.args(arguments))
    };
    assert!(cargo(&["run", "--quiet"]).contains("@location(4) corner"), "the slices do not face the camera");
    let crates = cargo(&["tree", "--prefix", "none"]);
    assert!(!["wgpu", "winit", "egui", "image "].iter().any(|name| crates.contains(name)), "{crates}");
}
