//! What a bundle holds.

use super::{export, manifest};
use crate::support::{builtin, project};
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
    assert_eq!(alone, ["a/beam.wgsl", "a/beam.json", "a/beam.mesh.glb", "a/beam.beam_length.png"]);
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
        [Mesh::Gltf("out.mesh.glb".into()), Mesh::Torus].map(|mesh| mesh.build(&Location::new(at("s.ron"))).unwrap());
    assert_eq!(read.indices, built.indices);
    assert!(
        read.vertices
            .iter()
            .zip(&built.vertices)
            .all(|(a, b)| (a.position, a.uv, a.color) == (b.position, b.uv, b.color))
    );
}
