//! Works out how a blend shape turns the normals, which FBX files seldom say.

use crate::scene::model::{Offset, Shape};
use glam::Vec3;

/// A shape's points at rest.
pub struct Surface {
    positions: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
    /// Of each point: the sum of its triangles' normals, each as long as its triangle is large.
    normals: Vec<Vec3>,
}

impl Surface {
    pub fn of(shape: &Shape) -> Surface {
        let mut positions = vec![Vec3::ZERO; shape.point_count];
        for (vertex, point) in shape.geometry.vertices.iter().zip(&shape.points) {
            positions[*point as usize] = vertex.position.into();
        }
        let points_of = |triangle: &[u32; 3]| triangle.map(|index| shape.points[index as usize] as usize);
        let triangles: Vec<_> = shape.geometry.indices.as_chunks().0.iter().map(points_of).collect();
        Surface { normals: normals(&positions, &triangles), positions, triangles }
    }

    /// The same offsets of position, with those of the normals of the moved points and their neighbours.
    pub fn with_normals(&self, offsets: &[Offset]) -> Vec<Offset> {
        let mut moved = self.positions.clone();
        for offset in offsets {
            moved[offset.point as usize] += offset.position;
        }
        let turned = normals(&moved, &self.triangles);
        let changed = (0..moved.len()).filter(|&at| moved[at] != self.positions[at] || turned[at] != self.normals[at]);
        let offset = |at: usize| Offset {
            point: at as u32,
            position: moved[at] - self.positions[at],
            normal: turned[at].normalize_or_zero() - self.normals[at].normalize_or_zero(),
        };
        changed.map(offset).collect()
    }
}

fn normals(positions: &[Vec3], triangles: &[[usize; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|point| positions[point]);
        let normal = (b - a).cross(c - a);
        for point in triangle {
            sums[*point] += normal;
        }
    }
    sums
}
