//! What a bundle holds.

use super::{export, manifest};
use crate::support::{builtin, project, scene};
use fogwire::base::Location;
use fogwire::export::{Options, Target, files};
use fogwire::scene::{Image, Mesh};
use serde_json::json;
use std::path::Path;

fn names(files: &fogwire::export::Files) -> Vec<String> {
    files.files.iter().map(|(path, _)| path.to_string_lossy().into_owned()).collect()
}

#[test]
fn the_files_are_named_after_the_shader() {
    let options = Options { effect_only: true, ..Options::default() };
    let alone = names(&files(&builtin("lighthouse_beam"), &options, Path::new("a/beam.wgsl")).unwrap());
    assert_eq!(
        alone,
        ["a/beam.wgsl", "a/beam.json", "a/beam.mesh.glb", "a/beam.beam_length.ktx2", "a/beam.beam_length.png"]
    );
    let whole = names(&export(&builtin("lighthouse_beam"), Target::Wgsl, Path::new("a/beam.wgsl")));
    assert!(whole.iter().all(|name| alone.contains(name) || name.starts_with("a/beam.scene/")), "{whole:?}");
}

#[test]
fn offsets_follow_wgsls_layout_rules_and_no_parameters_make_no_struct() {
    let graph = project(
        r#"(version: 1, nodes: {"out": (op: "output")}, params: {
            "a": (value: Vec3(1, 2, 3)), "b": (value: Vec3(4, 5, 6)), "c": (value: Vec2(7, 8)), "d": (value: Float(0.1))})"#,
    );
    let effect = &manifest(&export(&graph, Target::Wgsl, Path::new("out.wgsl")))["effect"];
    let params = effect["params"].as_array().unwrap().iter().map(|param| json!([param["offset"], param["default"]]));
    assert_eq!(
        json!(params.collect::<Vec<_>>()),
        json!([[0, [1., 2., 3.]], [16, [4., 5., 6.]], [32, [7., 8.]], [40, 0.1]])
    );
    let plain = manifest(&export(&crate::support::nodes(""), Target::Wgsl, Path::new("out.wgsl")));
    assert!(plain["effect"]["bindings"].as_array().unwrap().iter().all(|binding| binding["group"] != 2));
}

#[test]
fn meshes_and_images_read_back_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let bright = image::Rgba32FImage::from_fn(6, 3, |x, y| [x as f32 * 8.0, y as f32, 0.5, 1.0].into());
    bright.save(at("strip.exr")).unwrap();
    let graph = format!(
        r#"(version: 1, scene: "builtin:plain/torus", nodes: {{"out": (op: "output", inputs: {{"color": Wire("light")}}),
            "light": (op: "volume_sample", inputs: {{"volume": Volume(path: {:?}, slices: 2)}})}})"#,
        at("strip.exr")
    );
    export(&project(&graph), Target::Wgsl, &at("out.wgsl")).write().unwrap();
    let volume = |name| Image::load_volume(&Location::new(at(name)), 2).unwrap();
    assert_eq!(volume("out.strip.exr"), volume("strip.exr"));
    let [read, built] =
        [Mesh::Model("out.mesh.glb".into()), Mesh::Torus].map(|mesh| mesh.build(&Location::new(at("s.ron"))).unwrap());
    assert_eq!(read.indices, built.indices);
    assert!(
        read.vertices
            .iter()
            .zip(&built.vertices)
            .all(|(a, b)| (a.position, a.uv, a.color) == (b.position, b.uv, b.color))
    );
}

#[test]
fn an_exported_exr_is_premultiplied_and_a_texture_used_both_ways_has_two_bindings() {
    let (project, _, folder) = crate::render::images::every_kind();
    let files = export(&project, Target::Wgsl, &folder.path().join("out.wgsl"));
    files.write().unwrap();
    let effect = &manifest(&files)["effect"];
    let value = |name: &serde_json::Value| {
        &effect["bindings"].as_array().unwrap().iter().find(|binding| binding["name"] == *name).unwrap()["value"]
    };
    let param = &effect["params"][0];
    assert_eq!(value(&param["binding"])["color_space"], "srgb");
    assert_eq!(value(&param["data_binding"])["color_space"], "linear");
    assert_eq!(value(&json!("paint_sampler"))["max_anisotropy"], 16);
    let deep = image::open(folder.path().join("out.deep.exr")).unwrap().into_rgba32f();
    crate::support::assert_close(&deep[(0, 0)].0, &[0.2, 0.2, 0.2, 0.2], 1e-6);
}

#[test]
fn the_passes_follow_blend_order_and_what_each_graph_reads() {
    let folder = tempfile::tempdir().unwrap();
    let graph = |material: &str, op: &str| {
        format!(
            r#"(version: 1, material: ({material}), nodes: {{"in": (op: "{op}"), "out": (op: "output", inputs: {{"color": Wire("in")}})}})"#
        )
    };
    for (name, text) in [
        ("glow", graph("blend: Additive, order: -1", "uv")),
        ("glass", graph("order: 5", "scene_color")),
        ("overlay", graph("depth_test: false", "uv")),
        ("haze", graph("domain: Screen", "bloom")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let scene = scene(
        r#"(version: 1, camera: (eye: (0, 2, 3), target: (0, 0, 0)), lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))],
        post: [Graph("haze")], objects: [
            (mesh: Cube, material: This), (mesh: Cube, material: Graph("glow")), (mesh: Cube, material: Graph("glass")),
            (mesh: Cube, material: Graph("overlay")), (mesh: Cube, material: Matte(1, 1, 1)),
            (mesh: Cube, material: Flat(1, 1, 1), shadow: false), (mesh: Cube, material: This)])"#,
    );
    let passes = |effect_only| {
        let scene = Some((scene.clone(), Location::new(folder.path().join("scene.ron"))));
        let options = Options { scene, effect_only, ..Options::default() };
        let files = files(&project(&graph("blend: Alpha", "depth_diff")), &options, Path::new("out.wgsl")).unwrap();
        manifest(&files)["scene"]["passes"].take()
    };
    let objects = |clear, sort, groups| json!({"kind": "objects", "clear": clear, "sort": sort, "groups": groups});
    let expected = json!([
        {"kind": "shadow_map", "objects": [2, 3, 4]},
        objects(true, "front_to_back", json!([[4, 5], [3]])),
        {"kind": "copy_depth"},
        {"kind": "copy_color"},
        objects(false, "back_to_front", json!([[2], [1], [0, 6]])),
        {"kind": "bloom", "coarsest_height": 8},
        {"kind": "screen_graph", "index": 0},
        {"kind": "tone_map"},
    ]);
    assert_eq!(passes(false), expected);
    let alone = json!([
        objects(true, "front_to_back", json!([])),
        {"kind": "copy_depth"},
        objects(false, "back_to_front", json!([[0, 1]])),
        {"kind": "tone_map"},
    ]);
    assert_eq!(passes(true), alone);
}

#[test]
fn the_manifest_says_what_mesh_the_effect_expects() {
    let mesh_of = |name| manifest(&export(&builtin(name), Target::Wgsl, Path::new("a.wgsl")))["effect"]["mesh"].clone();
    let beam = mesh_of("lighthouse_beam");
    assert_eq!(beam["kind"], "cone");
    assert_eq!(beam["size"][1], beam["settings"]["length"]);
    assert_eq!(beam["attributes"], json!(["position", "normal", "uv"]));
    assert!(beam["note"].as_str().unwrap().ends_with("v runs from 0 at the origin to 1 at the far end."), "{beam}");
    let fog = mesh_of("vertical_fog");
    assert_eq!((&fog["kind"], &fog["uv"]), (&json!("grid"), &json!(null)));
    assert_eq!(mesh_of("sliced_sphere")["faces_camera"], true);
    assert!(mesh_of("height_fog").is_null());
}
