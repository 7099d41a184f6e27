//! The one mesh that an export for Bevy or three gives its user.

use super::text_of;
use crate::support::{nodes, scene};
use fogwire::base::Location;
use fogwire::export::{Files, Options, Target, files};
use std::io::Read;

/// Three triangles side by side, each with a material of its own.
const MODEL: &str = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 0 1 0
usemtl Left\nf 1 2 5\nusemtl Middle\nf 2 3 5\nusemtl Right\nf 3 4 5\n";

fn exported(target: Target, materials: &str) -> Files {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fan.obj"), MODEL).unwrap();
    let scene = scene(&format!(
        r#"(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), objects: [(mesh: Model("fan.obj"), {materials})])"#
    ));
    let project = nodes(r#""box": (op: "object_bounds"), "out": (op: "output", inputs: {"color": Wire("box.max")})"#);
    let options =
        Options { target, scene: Some((scene, Location::new(folder.path().join("scene.ron")))), ..Options::default() };
    files(&project, &options, &folder.path().join("fan.js")).unwrap()
}

fn triangle_count(target: Target, materials: &str) -> usize {
    let files = exported(target, materials);
    let (_, stored) = files.files.iter().find(|(path, _)| path.to_string_lossy().ends_with("mesh.bin")).unwrap();
    let mut bytes = stored.clone();
    if target == Target::Three {
        bytes.clear();
        flate2::read::ZlibDecoder::new(&stored[..]).read_to_end(&mut bytes).unwrap();
    }
    let vertices = u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    (bytes.len() - 4 - vertices * size_of::<fogwire::scene::Vertex>()) / size_of::<[u32; 3]>()
}

#[test]
fn it_has_each_slot_that_has_the_effect_once() {
    for target in [Target::Bevy, Target::Three] {
        assert_eq!(triangle_count(target, "material: This"), 3);
        assert_eq!(triangle_count(target, "material: This, overlay: This"), 3);
        assert_eq!(triangle_count(target, r#"material: This, slots: {"Middle": Own}"#), 2);
    }
}

#[test]
fn bevys_bounds_are_those_of_the_whole_model() {
    let files = exported(Target::Bevy, r#"material: Own, slots: {"Left": This}"#);
    assert!(text_of(&files, "mod.rs").contains("bounds_max: Vec3::new(3.0, 1.0, 0.0)"));
}
