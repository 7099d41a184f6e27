//! GLSL, HLSL, MSL and SPIR-V, checked with the Khronos tools.

use super::{Shipped, awkward, export, manifest, run, text_of};
use crate::support::builtin;
use fogwire::export::{Files, Options, Target, files};
use std::path::Path;
use std::process::Command;

fn assert_valid(export: impl Fn(Target, &Path) -> Files) {
    let folder = tempfile::tempdir().unwrap();
    let tool = |name: &str, arguments: &[&str]| run(Command::new(name).args(arguments).current_dir(&folder));
    for (target, name) in [(Target::Glsl, "out"), (Target::Spirv, "out.spv"), (Target::Hlsl, "out.hlsl")] {
        export(target, &folder.path().join(name)).write().unwrap();
    }
    tool("glslangValidator", &["-l", "out.vert", "out.frag"]);
    tool("spirv-val", &["--target-env", "vulkan1.0", "out.spv"]);
    for (stage, entry) in [("vert", "vs_main"), ("frag", "fs_main")] {
        tool("glslangValidator", &["-D", "-V", "-S", stage, "-e", entry, "out.hlsl", "-o", "hlsl.spv"]);
    }
    // Nothing on Linux compiles Metal.
    let metal = export(Target::Msl, Path::new("out.metal"));
    assert!(["vs_main(", "fs_main("].iter().all(|entry| text_of(&metal, ".metal").contains(entry)));
    assert!(!text_of(&metal, ".metal").contains("fake"), "a binding has no slot");
}

#[test]
fn every_shipped_graph_is_valid() {
    Shipped::all().for_each(|shipped| assert_valid(|target, path| shipped.export(target, path)));
}

#[test]
fn a_graph_in_an_environment_is_valid() {
    assert_valid(|target, path| Shipped::in_environment().export(target, path));
}

#[test]
fn every_library_node_and_users_code_is_valid() {
    let folder = tempfile::tempdir().unwrap();
    for case in crate::proof::write(folder.path(), &[]) {
        assert_valid(|target, path| export(&case.project(), target, path));
    }
}

#[test]
fn awkward_names_and_multisampled_depth_are_valid() {
    assert_valid(|target, path| export(&awkward(), target, path));
    let options = |target| Options { target, multisampled: true, ..Options::default() };
    assert_valid(|target, path| files(&builtin("vertical_fog"), &options(target), path).unwrap());
}

#[test]
fn the_manifest_gives_the_slots_that_the_code_uses() {
    for (target, name) in [(Target::Glsl, "out.frag"), (Target::Msl, "out.metal")] {
        let files = export(&builtin("layered_fog"), target, Path::new(name));
        let manifest = manifest(&files);
        assert_eq!(manifest["effect"]["fragment"]["file"], name);
        let bindings = manifest["effect"]["bindings"].as_array().unwrap();
        let params = bindings.iter().find(|binding| binding["name"] == "params").unwrap();
        let declared = match target {
            Target::Glsl => format!("binding = {}) uniform Params", params["slot"]),
            _ => format!("params [[buffer({})]]", params["slot"]),
        };
        assert!(text_of(&files, name).contains(&declared), "{declared}");
    }
}
