//! The direction in which `u` grows at each vertex.

use super::geometry::{Geometry, Vertex};
use glam::{Vec2, Vec3};

impl Geometry {
    /// Gives each vertex the mean tangent of its triangles. That is quick, and right where no UVs are mirrored.
    pub(super) fn with_mean_tangents(mut self) -> Geometry {
        let mut sums = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let [right, up] = uv_axes(triangle.map(|index| &self.vertices[index as usize]));
            for &index in triangle {
                sums[index as usize][0] += right;
                sums[index as usize][1] += up;
            }
        }
        for (vertex, [right, up]) in self.vertices.iter_mut().zip(sums) {
            let normal = Vec3::from(vertex.normal);
            if normal != Vec3::ZERO {
                let tangent = perpendicular(right, normal);
                vertex.tangent = tangent.extend(if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 }).into();
            }
        }
        self
    }
}

/// The unit vector nearest to `direction` that is at right angles to the unit `normal`.
pub(super) fn perpendicular(direction: Vec3, normal: Vec3) -> Vec3 {
    let flattened = |direction: Vec3| (direction - normal * normal.dot(direction)).try_normalize();
    let axis = if normal.x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
    flattened(direction).or_else(|| flattened(axis)).unwrap_or(axis)
}

/// The directions on a triangle that lead right and up in its image. Zero if it has no area.
fn uv_axes(corners: [&Vertex; 3]) -> [Vec3; 2] {
    let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
    let [at_a, at_b, at_c] = corners.map(|corner| Vec2::from(corner.uv));
    let (to_b, to_c) = (at_b - at_a, at_c - at_a);
    let sign = to_b.perp_dot(to_c).signum();
    let right = (b - a) * to_c.y - (c - a) * to_b.y;
    let up = (b - a) * to_c.x - (c - a) * to_b.x;
    [right, up].map(|axis| axis.normalize_or_zero() * sign)
}
