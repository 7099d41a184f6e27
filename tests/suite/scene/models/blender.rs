//! The files that `scripts/blender-models.py` has Blender write, against Blender's own numbers.

use super::{load, texels, warnings};
use crate::support::assert_close;
use fogwire::scene::{AlphaMode, MODEL_EXTENSIONS, Model, Vertex};
use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Deserialize)]
struct Expected {
    poses: Vec<Pose>,
    /// Of one mesh, at rest.
    corners: Vec<Corner>,
}

#[derive(Deserialize)]
struct Pose {
    time: f32,
    points: Vec<Vec3>,
}

#[derive(Deserialize)]
struct Corner {
    position: Vec3,
    uv: Vec2,
    normal: Vec3,
    tangent: Vec4,
}

/// How far any point of one set is from the other set.
fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    let gap =
        |point: &Vec3, others: &[Vec3]| others.iter().map(|other| other.distance(*point)).fold(f32::MAX, f32::min);
    a.iter().map(|point| gap(point, b)).chain(b.iter().map(|point| gap(point, a))).fold(0.0, f32::max)
}

fn position_error(model: &Model, poses: &[Pose]) -> f32 {
    let clip = model.clip_names().next();
    let error = |pose: &Pose| {
        let points: Vec<Vec3> =
            model.geometry_at(clip, pose.time).vertices.iter().map(|vertex| vertex.position.into()).collect();
        farthest(&points, &pose.points)
    };
    poses.iter().take(if clip.is_some() { poses.len() } else { 1 }).map(error).fold(0.0, f32::max)
}

/// The share of the corners that have a vertex with their UVs, normal and tangent.
fn share_of_corners(model: &Model, corners: &[Corner]) -> f32 {
    let is_at = |vertex: &Vertex, corner: &Corner| {
        corner.position.abs_diff_eq(vertex.position.into(), 0.005)
            && corner.uv.abs_diff_eq(vertex.uv.into(), 0.005)
            && corner.normal.abs_diff_eq(vertex.normal.into(), 0.02)
            && corner.tangent.abs_diff_eq(vertex.tangent.into(), 0.02)
    };
    let found = corners.iter().filter(|corner| model.geometry.vertices.iter().any(|vertex| is_at(vertex, corner)));
    found.count() as f32 / corners.len() as f32
}

fn check_materials(model: &Model) {
    let material = |name: &str| &model.slots.iter().find(|slot| slot.name == name).unwrap().material;
    let plain = material("Plain");
    assert_close(&plain.color.to_array(), &[0.8, 0.3, 0.1, 0.5], 1e-3);
    assert_close(&[plain.metallic, plain.roughness], &[0.75, 0.25], 1e-3);
    assert_close(&plain.emission.to_array(), &[2.0, 1.0, 0.0], 1e-3);
    assert_eq!(plain.alpha_mode, AlphaMode::Blend);
    let painted = material("Painted");
    assert_eq!((painted.color, painted.metallic, painted.roughness), (Vec4::ONE, 1.0, 1.0));
    assert_eq!(texels(&painted.color_texture)[0], [51, 51, 51, 255]);
    assert_eq!(texels(&painted.metallic_roughness_texture)[0][1..3], [51, 51]);
}

#[test]
#[ignore = "needs the files that Blender writes: see docs/models.md"]
fn files_agree_with_blender() {
    let folder = PathBuf::from(std::env::var_os("FOGWIRE_BLENDER_MODELS").unwrap());
    let expected: Expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        files.filter(|file| MODEL_EXTENSIONS.iter().any(|own| file.extension() == Some(own.as_ref()))).collect();
    assert!(files.len() >= 7);
    let mut agree = true;
    for file in files {
        let model = load(&file).unwrap();
        let error = position_error(&model, &expected.poses);
        let share = share_of_corners(&model, &expected.corners);
        println!("{}: positions within {error:.6}, {:.1}% of corners alike", file.display(), share * 100.0);
        assert_eq!(warnings(&model), "");
        assert_eq!(model.clips().len(), usize::from(file.extension() != Some("obj".as_ref())));
        check_materials(&model);
        agree &= error < 0.005 && share > 0.98;
    }
    assert!(agree);
}
