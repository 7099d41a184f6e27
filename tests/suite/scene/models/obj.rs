//! OBJ files and their material libraries.

use super::{folder_with, load, png, texels, warnings};
use crate::support::assert_close;
use fogwire::base::{Location, Wrap};
use fogwire::scene::{AlphaMode, Mesh};
use glam::Vec2;

pub const SQUARE: &str = "mtllib my materials.mtl
v 0 0 0 1 0.5 0
v 2 0 0 1 0.5 0
v 2 2 0 1 0.5 0
v 0 2 0 1 0.5 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl Glass
f 1/1 2/2 3/3 4/4
usemtl Leaf
f -4/1 -3/2 -2/3
";

const LIBRARY: &str = r"newmtl Glass
Kd 0.1 0.2 0.3
Ke 2 1 0
Ns 250
d 0.4
bump height.png
newmtl Leaf
Kd 0.5 0.5 0.5
map_Kd -s 2 4 1 -clamp on C:\Users\someone\LEAF.png
map_d mask.png
map_Pr rough.png
map_Bump -bm 0.5 normal.png
";

#[test]
fn faces_and_phong_materials_are_converted() {
    let folder = folder_with(&[
        ("a.obj", SQUARE.as_bytes()),
        ("my materials.mtl", LIBRARY.as_bytes()),
        ("textures/leaf.png", &png(&[[1, 2, 3, 255]])),
        ("mask.png", &png(&[[0, 0, 0, 255], [255; 4]])),
        ("rough.png", &png(&[[70, 70, 70, 255]])),
        ("height.png", &png(&[[70, 70, 70, 255]])),
        ("normal.png", &png(&[[128, 128, 255, 255]])),
    ]);
    let files = Mesh::Model("a.obj".into()).files(&Location::new(folder.path().join("scene.ron")));
    assert_eq!(files.len(), 7, "{files:?}");
    let model = load(&folder.path().join("a.obj")).unwrap();
    let [glass, leaf] = &model.slots[..] else { panic!("{:?}", model.slots) };
    assert_eq!((glass.name.as_str(), &glass.indices, &leaf.indices), ("Glass", &(0..6), &(6..9)));
    for vertex in &model.geometry.vertices {
        assert_eq!(vertex.uv, [vertex.position[0] / 2.0, 1.0 - vertex.position[1] / 2.0]);
        assert_eq!((vertex.normal, vertex.tangent), ([0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]));
        assert_close(&vertex.color, &[1.0, 0.214, 0.0, 1.0], 1e-3);
    }
    let (glass, leaf) = (&glass.material, &leaf.material);
    assert_close(&glass.color.to_array(), &[0.1, 0.2, 0.3, 0.4], 1e-6);
    assert_eq!((glass.roughness, glass.emission.x, glass.alpha_mode), (0.5, 2.0, AlphaMode::Blend));
    assert!(glass.normal_texture.is_none() && warnings(&model).contains("height map"));
    assert_eq!((leaf.color.x, leaf.alpha_mode, leaf.normal_scale), (1.0, AlphaMode::Mask(0.5), 0.5));
    assert_eq!(texels(&leaf.color_texture), [[1, 2, 3, 0], [1, 2, 3, 255]]);
    assert_eq!((texels(&leaf.metallic_roughness_texture)[0][1], leaf.roughness, leaf.metallic), (70, 1.0, 0.0));
    let texture = leaf.color_texture.as_ref().unwrap();
    assert_eq!(
        (texture.wrap, texture.transform.transform_point2(Vec2::new(0.5, 0.75))),
        ([Wrap::Clamp; 2], Vec2::new(1.0, 0.0))
    );
}

#[test]
fn missing_normals_follow_the_smoothing_groups() {
    let normal_on_the_fold = |smoothing: &str| {
        let text = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns {smoothing}\nf 1 2 3\nf 1 3 4\n");
        load(&folder_with(&[("a.obj", text.as_bytes())]).path().join("a.obj")).unwrap().geometry.vertices[0].normal
    };
    assert_close(&normal_on_the_fold("off"), &[0.0, 0.0, 1.0], 1e-6);
    assert_close(&normal_on_the_fold("1"), &[0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()], 1e-6);
}

#[test]
fn a_missing_library_is_a_warning_and_a_missing_vertex_an_error() {
    let folder = folder_with(&[("a.obj", SQUARE.as_bytes()), ("b.obj", SQUARE.replace("4/4", "9/4").as_bytes())]);
    let model = load(&folder.path().join("a.obj")).unwrap();
    assert!(warnings(&model).contains("my materials.mtl"));
    assert_eq!(model.slots[0].material.color.x, 0.8);
    let message = load(&folder.path().join("b.obj")).unwrap_err().message;
    assert_eq!(message, "cannot read the OBJ file: a face names a vertex that is not there");
}
