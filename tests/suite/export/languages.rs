//! GLSL, HLSL, MSL and SPIR-V, checked with the Khronos tools.

use super::spirv::{Canvas, Draw, Resource, Spirv};
use super::{Shipped, awkward, export, manifest, run, text_of};
use crate::support::{builtin, program, project};
use fogwire::codegen::wgsl;
use fogwire::export::{Files, Options, Target, files};
use glam::{Mat4, Vec3, Vec4};
use image::Rgba32FImage;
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

/// Each parameter follows one that HLSL, left to itself, would pack it closer to.
const PACKED: &str = r#"(version: 1, material: (fog: false), params: {
    "a": (value: Float(0.5)), "b": (value: Vec2(0.25, 0.125)), "c": (value: Float(2)), "d": (value: Vec3(1, 2, 3)),
    "e": (value: Gradient(stops: [(0, (0, 0, 0, 1)), (0.25, (1, 1, 1, 1)), (1, (4, 4, 4, 1))])), "f": (value: Float(8)),
}, nodes: {
    "place": (op: "position"), "ramp": (op: "gradient_sample", inputs: {"gradient": Param("e"), "t": Param("a")}),
    "sum": (op: "expression", text: "vec3f(b.x + c + f, b.y + d.z + e.x, p.x)", inputs: {
        "b": Param("b"), "c": Param("c"), "d": Param("d"), "e": Wire("ramp"), "f": Param("f"), "p": Wire("place")}),
    "out": (op: "output", inputs: {"color": Wire("sum")}),
})"#;

#[test]
fn glsl_and_hlsl_read_uniforms_laid_out_as_wgsl_does() {
    let project = project(PACKED);
    let program = program(&project);
    let params = wgsl(&program).params.bytes(|slot| &program.slots[slot].value);
    // The object moves 3 along X, and the camera follows it.
    let moved = |x: f32| bytemuck::bytes_of(&Mat4::from_translation(Vec3::X * x)).to_vec();
    let padded = |bytes: Vec<u8>| Resource::Uniform([bytes, vec![0; 256]].concat());
    let uniforms = || [padded(moved(-3.0)), padded(moved(3.0)), padded(params.clone())];

    let glsl = export(&project, Target::Glsl, Path::new("out"));
    let hlsl = export(&project, Target::Hlsl, Path::new("out.hlsl"));
    let from_glsl = |stage| Spirv::compile(text_of(&glsl, &format!(".{stage}")), &["-S", stage]);
    let from_hlsl = |(stage, entry)| {
        Spirv::compile(text_of(&hlsl, ".hlsl"), &["-S", stage, "-D", "-e", "main", "--source-entrypoint", entry])
    };
    for ([vertex, fragment], groups) in [
        (["vert", "frag"].map(from_glsl), vec![uniforms().into()]),
        ([("vert", "vs_main"), ("frag", "fs_main")].map(from_hlsl), uniforms().map(|uniform| vec![uniform]).into()),
    ] {
        let empty = Rgba32FImage::new(32, 1);
        let canvas = Canvas::new(&empty, &empty);
        canvas.draw(&Draw::covering(&vertex, &fragment, groups));
        let drawn = Vec4::from(canvas.picture()[(24, 0)].0);
        assert!(drawn.abs_diff_eq(Vec4::new(10.25, 5.125, 3.0 + 8.5 / 16.0, 1.0), 0.01), "{drawn}");
    }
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
