//! An FBX file, whole and cut short.

use super::{TRIANGLE, folder_with, load, positions};
use crate::support::assert_close;
use fogwire::scene::AlphaMode;
use glam::Vec4;

pub const LIMB: &str = include_str!("limb.fbx");

#[test]
fn it_is_in_metres_with_y_up_and_its_take_plays_from_its_start() {
    let model = load(&folder_with(&[("a.FBX", LIMB.as_bytes())]).path().join("a.FBX")).unwrap();
    assert_close(&positions(&model.geometry.vertices), &TRIANGLE, 1e-5);
    assert_close(&model.geometry.vertices[0].normal, &[0.0, 0.0, 1.0], 1e-5);
    let clip = model.clip("Reach").unwrap();
    assert_eq!(clip.duration, 2.0);
    assert_close(&positions(&model.posed(clip, 0.5)), &[0.0, 0.0, 0.0, 1.25, 0.0, 0.0, 0.0, 1.25, 0.0], 1e-5);
    let material = &model.slots[0].material;
    assert_eq!((model.slots[0].name.as_str(), material.color), ("Skin", Vec4::new(0.5, 0.25, 0.0, 1.0)));
    assert_eq!((material.roughness, material.metallic, material.alpha_mode), (0.5, 0.0, AlphaMode::Opaque));
}

#[test]
fn a_blend_shape_with_no_normals_turns_them_with_the_surface() {
    let tilted = LIMB.replace("a: 100,0,0 }", "a: 0,100,0 }").replace("DeformPercent: 0", "DeformPercent: 100");
    let model = load(&folder_with(&[("a.fbx", tilted.as_bytes())]).path().join("a.fbx")).unwrap();
    assert_close(&model.geometry.vertices[1].position, &[1.0, 0.0, -1.0], 1e-5);
    for vertex in &model.geometry.vertices {
        assert_close(&vertex.normal, &[0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()], 1e-5);
    }
}

#[test]
fn one_that_is_cut_short_is_refused() {
    let folder = folder_with(&[("a.fbx", &LIMB.as_bytes()[..LIMB.len() / 2])]);
    let problem = load(&folder.path().join("a.fbx")).unwrap_err();
    assert!(problem.message.starts_with("cannot read the FBX file: it is"), "{}", problem.message);
}
