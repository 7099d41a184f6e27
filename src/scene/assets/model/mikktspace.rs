//! MikkTSpace tangents, which are those that Blender, Substance and the engines bake and read normal maps with.
//!
//! A vertex's tangent depends only on the triangles that touch its position. So a large shape is cut into slabs, each
//! with every triangle that touches it, and these are worked on side by side to the same result.

use super::weld::Welder;
use crate::scene::geometry::{Geometry, Vertex};
use crate::scene::model::Shape;
use crate::scene::tangents::perpendicular;
use bevy_mikktspace::TangentSpace;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

const TRIANGLES_IN_A_SLAB: usize = 32_768;
/// How many positions are looked at to place each cut.
const SAMPLES_IN_A_SLAB: usize = 64;

struct Slab<'a> {
    geometry: &'a Geometry,
    uv_set: u8,
    triangles: &'a [u32],
    /// Three for each of `triangles`.
    tangents: Vec<[f32; 4]>,
}

impl Slab<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.geometry.vertices[self.geometry.indices[3 * self.triangles[face] as usize + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Slab<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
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

    /// MikkTSpace has `v` upward.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = uv_in(self.vertex(face, corner), self.uv_set);
        [u, 1.0 - v]
    }

    fn set_tangent(&mut self, tangent: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = tangent.map_or([0.0; 4], |tangent| tangent.tangent_encoded());
    }
}

fn uv_in(vertex: &Vertex, uv_set: u8) -> [f32; 2] {
    if uv_set == 0 { vertex.uv } else { vertex.uv2 }
}

impl Shape {
    /// Vertices are split where their triangles disagree, as along the seam of mirrored UVs. `advance` is told of each
    /// number of triangles that is done.
    pub(super) fn add_tangents(&mut self, uv_set: u8, advance: &(dyn Fn(usize) + Sync)) {
        let Geometry { vertices, indices } = &mut self.geometry;
        if vertices.iter().all(|vertex| uv_in(vertex, uv_set) == uv_in(&vertices[0], uv_set)) {
            vertices.par_iter_mut().for_each(|vertex| *vertex = with_tangent(vertex, [0.0; 4]));
            return advance(indices.len() / 3);
        }
        let tangents = corner_tangents(&self.geometry, uv_set, advance);
        let mut welder = Welder::default();
        for (&index, tangent) in self.geometry.indices.iter().zip(tangents) {
            welder
                .add_corner(self.points[index as usize], Vertex { tangent, ..self.geometry.vertices[index as usize] });
        }
        welder.replace_vertices_of(self);
        self.geometry.vertices.par_iter_mut().for_each(|vertex| *vertex = with_tangent(vertex, vertex.tangent));
    }
}

/// Where the UVs give no direction, any that lies in the surface will do.
fn with_tangent(vertex: &Vertex, tangent: [f32; 4]) -> Vertex {
    let along_u = perpendicular(Vec4::from(tangent).truncate(), Vec3::from(vertex.normal).normalize_or(Vec3::Y));
    Vertex { tangent: along_u.extend(if tangent[3] < 0.0 { -1.0 } else { 1.0 }).into(), ..*vertex }
}

/// One for each index.
fn corner_tangents(geometry: &Geometry, uv_set: u8, advance: &(dyn Fn(usize) + Sync)) -> Vec<[f32; 4]> {
    let count = (geometry.indices.len() / 3).div_ceil(TRIANGLES_IN_A_SLAB).max(1);
    let slab_of = slab_of_each_vertex(geometry, count);
    let mut members = vec![Vec::new(); count];
    for (triangle, corners) in (0_u32..).zip(geometry.indices.as_chunks::<3>().0) {
        for &index in corners {
            let slab = &mut members[slab_of[index as usize]];
            if slab.last() != Some(&triangle) {
                slab.push(triangle);
            }
        }
    }
    let solve = |triangles: &Vec<u32>| {
        let mut slab = Slab { geometry, uv_set, triangles, tangents: vec![[0.0; 4]; 3 * triangles.len()] };
        bevy_mikktspace::generate_tangents(&mut slab).expect("its error type has no values");
        advance(triangles.len());
        slab.tangents
    };
    let solved: Vec<_> = members.par_iter().map(solve).collect();
    let mut tangents = vec![[0.0; 4]; geometry.indices.len()];
    for (slab, (triangles, solved)) in members.iter().zip(solved).enumerate() {
        let corners = triangles.iter().flat_map(|&triangle| (0..3).map(move |corner| 3 * triangle as usize + corner));
        for (corner, tangent) in corners.zip(solved) {
            if slab_of[geometry.indices[corner] as usize] == slab {
                tangents[corner] = tangent;
            }
        }
    }
    tangents
}

/// Cuts across the longest side, with about as many vertices in each slab.
fn slab_of_each_vertex(geometry: &Geometry, count: usize) -> Vec<usize> {
    let (low, high) = geometry.bounds();
    let axis = (high - low).max_position();
    let step = (geometry.vertices.len() / (count * SAMPLES_IN_A_SLAB)).max(1);
    let mut samples: Vec<f32> = geometry.vertices.iter().step_by(step).map(|vertex| vertex.position[axis]).collect();
    samples.sort_by(f32::total_cmp);
    let cuts: Vec<f32> = (1..count).map(|slab| samples[slab * samples.len() / count]).collect();
    geometry.vertices.iter().map(|vertex| cuts.partition_point(|cut| *cut <= vertex.position[axis])).collect()
}
