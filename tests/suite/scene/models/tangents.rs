//! Tangents, against the direction in which `u` grows, and against another MikkTSpace.

use super::{Gltf, TRIANGLE, positions};
use crate::support::assert_close;
use fogwire::base::Location;
use fogwire::scene::{Geometry, Mesh, Model, Vertex};
use glam::{Vec2, Vec3, Vec4};
use std::sync::Arc;

/// As read from a glTF file that has no tangents.
fn with_tangents(Geometry { vertices, indices }: &Geometry) -> Arc<Model> {
    let mut file = Gltf::new(&positions(vertices));
    file.attribute("NORMAL", "VEC3", &Vec::from_iter(vertices.iter().flat_map(|vertex| vertex.normal)));
    file.attribute("TEXCOORD_0", "VEC2", &Vec::from_iter(vertices.iter().flat_map(|vertex| vertex.uv)));
    file.primitive()["indices"] = file.accessor("SCALAR", 5125, indices.len(), bytemuck::cast_slice(indices)).into();
    file.load().unwrap()
}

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

#[test]
fn a_torus_has_the_tangents_of_its_formula_built_in_and_from_a_file() {
    let torus = Mesh::Torus.build(&Location::new("scene.ron")).unwrap();
    let model = with_tangents(&torus);
    assert_eq!(model.geometry.vertices.len(), torus.vertices.len());
    for vertex in torus.vertices.iter().chain(&model.geometry.vertices).filter(|vertex| vertex.uv[0].fract() != 0.0) {
        let around = Vec3::Y.cross(vertex.position.into()).normalize();
        assert!(Vec4::from(vertex.tangent).abs_diff_eq(around.extend(1.0), 0.01), "{vertex:?}");
    }
}

/// A mesh, and the tangent that `bevy_mikktspace` gives each of its corners.
struct Reference<'a>(&'a Geometry, Vec<Option<Vec4>>);

impl Reference<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.0.vertices[self.0.indices[3 * face + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.0.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.vertex(face, corner).uv;
        [u, -v]
    }

    fn set_tangent(&mut self, tangent: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        self.1[3 * face + corner] = tangent.map(|tangent| tangent.tangent_encoded().into());
    }
}

/// A rough sheet with holes, and with UVs that fold over at random. It has triangles with no area in space, and
/// vertices that are listed twice.
fn crumpled_sheet(random: &mut fastrand::Rng) -> Geometry {
    let mut sheet = Mesh::Grid { cells: 24 }.build(&Location::new("scene.ron")).unwrap();
    for vertex in &mut sheet.vertices {
        let mut noise = || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5));
        let position = Vec3::from(vertex.position) + noise() * 0.03;
        let uv = Vec2::from(vertex.uv) + noise().truncate() * 0.1;
        *vertex = Vertex::new(position, (Vec3::Y + noise()).normalize(), uv);
    }
    let mut indices = Vec::new();
    for mut triangle in sheet.indices.as_chunks::<3>().0.iter().copied() {
        match random.u8(..10) {
            0 => continue,
            1 => triangle[1] = triangle[0],
            2 => {
                sheet.vertices.push(sheet.vertices[triangle[2] as usize]);
                triangle[2] = sheet.vertices.len() as u32 - 1;
            }
            _ => {}
        }
        indices.extend(triangle);
    }
    Geometry { indices, ..sheet }
}

#[test]
fn every_corner_has_the_tangent_that_another_mikktspace_gives_it() {
    let built = |mesh: Mesh| mesh.build(&Location::new("scene.ron")).unwrap();
    let mut meshes = Vec::from([Mesh::Sphere, Mesh::Cube, Mesh::Cylinder, Mesh::Rock { seed: 1 }].map(built));
    // Its middle has UVs with no area.
    let mut pinched = built(Mesh::Torus);
    pinched.vertices.iter_mut().for_each(|vertex| vertex.uv[0] -= vertex.uv[0].clamp(0.4, 0.6));
    meshes.push(pinched);
    meshes.extend((0..8).map(|seed| crumpled_sheet(&mut fastrand::Rng::with_seed(seed))));
    for (case, mesh) in meshes.iter().enumerate() {
        let mut reference = Reference(mesh, vec![None; mesh.indices.len()]);
        bevy_mikktspace::generate_tangents(&mut reference).unwrap();
        let Geometry { vertices, indices } = &with_tangents(mesh).geometry;
        let has_direction = |tangent: &Vec4| tangent.truncate().is_normalized();
        let mut compared = 0;
        for (corner, expected) in reference.1.iter().enumerate() {
            let Some(expected) = expected.filter(has_direction) else { continue };
            let actual = Vec4::from(vertices[indices[corner] as usize].tangent);
            assert!(actual.abs_diff_eq(expected, 1e-3), "mesh {case}, corner {corner}: {actual}, not {expected}");
            compared += 1;
        }
        assert!(compared > indices.len() * 3 / 4, "mesh {case}: only {compared} corners");
    }
}
