//! Reads the faces of an FBX or OBJ mesh that share a material as a shape.

use super::morph_normals::Surface;
use super::{vec3, vec4};
use crate::base::linear_from_srgb;
use crate::scene::assets::model::source::Budget;
use crate::scene::assets::model::weld::Welder;
use crate::scene::geometry::Vertex;
use crate::scene::model::{Influence, Morph, Offset, Shape};
use glam::{Vec2, Vec3};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The mesh's numbers for the points that a shape uses, in the shape's order.
type Points = IndexSet<u32, FxBuildHasher>;

pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels)
}

pub fn shape(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart, budget: &Budget) -> Result<Shape, String> {
    let mut points = Points::default();
    let mut welder = Welder::default();
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    for face in faces.face_indices.iter().map(|face| mesh.faces[*face as usize]).filter(|face| face.num_indices >= 3) {
        let count = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
        for corner in corners[..3 * count].iter().map(|corner| *corner as usize) {
            let (point, _) = points.insert_full(mesh.vertex_indices[corner]);
            welder.add_corner(point as u32, vertex(mesh, corner));
        }
    }
    let mut shape = Shape { point_count: points.len(), ..Shape::default() };
    welder.replace_vertices_of(&mut shape);
    if let Some(skin) = mesh.skin_deformers.first() {
        for point in &points {
            let range = skin
                .vertices
                .get(*point as usize)
                .map_or(0..0, |own| own.weight_begin as usize..(own.weight_begin + own.num_weights) as usize);
            let weights = skin.weights.get(range).unwrap_or_default().iter();
            shape.add_influences(weights.map(|own| Influence { joint: own.cluster_index, weight: own.weight as f32 }));
        }
    }
    let mut surface = None;
    for (weight, channel) in blend_channels(mesh).enumerate() {
        let peak_of = |key: usize| channel.keyframes.get(key).map(|key| key.target_weight as f32);
        for (index, key) in channel.keyframes.iter().enumerate() {
            budget.spend(7 * key.shape.num_offsets)?;
            let start = index.checked_sub(1).and_then(peak_of).unwrap_or(0.0);
            let mut offsets = offsets(&key.shape, &points);
            if !offsets.is_empty() && offsets.iter().all(|offset| offset.normal == Vec3::ZERO) {
                budget.spend(faces.num_triangles)?;
                offsets = surface.get_or_insert_with(|| Surface::of(&shape)).with_normals(&offsets);
            }
            shape.morphs.push(Morph {
                weight,
                start,
                peak: key.target_weight as f32,
                end: peak_of(index + 1),
                offsets,
            });
        }
    }
    Ok(shape)
}

fn vertex(mesh: &ufbx::Mesh, corner: usize) -> Vertex {
    // A face may lack what others of its mesh have.
    fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
        values.get(*indices.get(corner)? as usize).copied()
    }
    let vector = |of: &ufbx::VertexVec3| at(&of.values, &of.indices, corner).map_or(Vec3::ZERO, vec3);
    let uv_in =
        |of: &ufbx::VertexVec2| at(&of.values, &of.indices, corner).map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
    let uv = uv_in(&mesh.vertex_uv).unwrap_or_default();
    let mut vertex = Vertex::new(vector(&mesh.vertex_position), vector(&mesh.vertex_normal), uv);
    if let Some(uv2) = mesh.uv_sets.get(1).and_then(|set| uv_in(&set.vertex_uv)) {
        vertex.uv2 = uv2.into();
    }
    if let Some(color) = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner).map(vec4) {
        vertex.color = color.truncate().map(linear_from_srgb).extend(color.w).into();
    }
    vertex
}

fn offsets(target: &ufbx::BlendShape, points: &Points) -> Vec<Offset> {
    let offset = |(index, point): (usize, &u32)| {
        let position = vec3(*target.position_offsets.get(index)?);
        let normal = target.normal_offsets.get(index).copied().map_or(Vec3::ZERO, vec3);
        let point = points.get_index_of(point)? as u32;
        (position.is_finite() && normal.is_finite()).then_some(Offset { point, position, normal })
    };
    target.offset_vertices.iter().enumerate().filter_map(offset).collect()
}
