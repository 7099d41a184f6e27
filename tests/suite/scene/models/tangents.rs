//! Tangents, against the direction in which `u` grows.

use super::{Gltf, TRIANGLE};
use crate::support::assert_close;
use fogwire::base::Location;
use fogwire::scene::Mesh;
use glam::{Vec3, Vec4};

#[test]
fn a_vertex_on_the_seam_of_mirrored_uvs_is_split() {
    let mut file = Gltf::new(&[&TRIANGLE[..], &[-1.0, 0.0, 0.0]].concat());
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(4));
    file.attribute("TEXCOORD_0", "VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
    file.primitive()["indices"] = file.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]).into();
    let model = file.load().unwrap();
    let tangents: Vec<_> =
        model.geometry.indices.iter().map(|index| model.geometry.vertices[*index as usize].tangent).collect();
    assert_eq!(tangents, [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]].concat());
}

#[test]
fn a_files_own_tangents_are_kept_and_turn_with_a_mirror() {
    let mut file = Gltf::new(&TRIANGLE);
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(3));
    file.attribute("TANGENT", "VEC4", &[0.6, 0.8, 0.0, 1.0].repeat(3));
    file.0["nodes"][0]["scale"] = serde_json::json!([-1, 1, 1]);
    assert_close(&file.load().unwrap().geometry.vertices[0].tangent, &[-0.6, 0.8, 0.0, -1.0], 1e-6);
}

/// It is large enough to be worked on in slabs. Along a cut, a vertex that lacked triangles would lean and be split.
#[test]
fn a_torus_has_the_tangents_of_its_formula_built_in_and_from_a_file() {
    let torus = Mesh::Torus.build(&Location::new("scene.ron")).unwrap();
    let copies = 4;
    let placed = |copy: usize| {
        torus
            .vertices
            .iter()
            .flat_map(move |vertex| (Vec3::from(vertex.position) + Vec3::Y * copy as f32 / 16.0).to_array())
    };
    let mut file = Gltf::new(&(0..copies).flat_map(placed).collect::<Vec<_>>());
    file.attribute(
        "NORMAL",
        "VEC3",
        &torus.vertices.iter().flat_map(|vertex| vertex.normal).collect::<Vec<_>>().repeat(copies),
    );
    file.attribute(
        "TEXCOORD_0",
        "VEC2",
        &torus.vertices.iter().flat_map(|vertex| vertex.uv).collect::<Vec<_>>().repeat(copies),
    );
    let count = torus.vertices.len() as u32;
    let indices: Vec<u32> =
        (0..copies as u32).flat_map(|copy| torus.indices.iter().map(move |index| index + copy * count)).collect();
    file.primitive()["indices"] = file.accessor("SCALAR", 5125, indices.len(), bytemuck::cast_slice(&indices)).into();
    let model = file.load().unwrap();
    assert_eq!(model.geometry.vertices.len(), copies * torus.vertices.len());
    for vertex in torus.vertices.iter().chain(&model.geometry.vertices).filter(|vertex| vertex.uv[0].fract() != 0.0) {
        let around = Vec3::Y.cross(vertex.position.into()).normalize();
        assert!(Vec4::from(vertex.tangent).abs_diff_eq(around.extend(1.0), 0.01), "{vertex:?}");
    }
}
