//! Makes shared vertices from the corners of triangles.

use crate::scene::geometry::{Geometry, Vertex};
use crate::scene::model::Shape;
use glam::Vec3;

const NONE: u32 = u32::MAX;
/// How many of a point's vertices a corner is compared with, so that the tip of a fine cone takes no longer than others.
const SEARCHED: usize = 16;

/// Corners that are equal, and move with the same point, get one vertex.
#[derive(Default)]
pub(super) struct Welder {
    geometry: Geometry,
    points: Vec<u32>,
    /// For each point, its newest vertex.
    newest: Vec<u32>,
    /// For each vertex, its point's one before.
    earlier: Vec<u32>,
}

impl Welder {
    pub fn add_corner(&mut self, point: u32, vertex: Vertex) {
        if self.newest.len() <= point as usize {
            self.newest.resize(point as usize + 1, NONE);
        }
        let newest = self.newest[point as usize];
        let known = |index: u32| (index != NONE).then_some(index);
        let candidates = std::iter::successors(known(newest), |index| known(self.earlier[*index as usize]));
        let same = candidates.take(SEARCHED).find(|index| self.geometry.vertices[*index as usize] == vertex);
        self.geometry.indices.push(same.unwrap_or(self.points.len() as u32));
        if same.is_none() {
            self.newest[point as usize] = self.points.len() as u32;
            self.earlier.push(newest);
            self.points.push(point);
            self.geometry.vertices.push(vertex);
        }
    }

    pub fn replace_vertices_of(self, shape: &mut Shape) {
        shape.geometry = self.geometry;
        shape.points = self.points;
    }
}

impl Shape {
    /// Gives each triangle its own normal, and drops those with no area.
    pub(super) fn add_flat_normals(&mut self) {
        let mut welder = Welder::default();
        for triangle in self.geometry.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| Vec3::from(self.geometry.vertices[index as usize].position));
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for index in triangle.map(|index| index as usize) {
                welder
                    .add_corner(self.points[index], Vertex { normal: normal.into(), ..self.geometry.vertices[index] });
            }
        }
        welder.replace_vertices_of(self);
    }
}
