//! Triangles as a file stores them, with the joints and morph targets that move them.

use crate::scene::geometry::{Geometry, Vertex};
use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

/// Fewer vertices than this are not worth another thread.
const BATCH: usize = 4096;

#[derive(Debug, Default)]
pub(in crate::scene) struct Shape {
    pub geometry: Geometry,
    /// For each vertex, the point that it moves with. Vertices along a seam or a sharp edge share one.
    pub points: Vec<u32>,
    pub point_count: usize,
    /// Those of each point in turn, and where each point's end. Both are empty without a skin.
    pub influences: Vec<Influence>,
    pub influence_ends: Vec<u32>,
    pub morphs: Vec<Morph>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Influence {
    pub joint: u32,
    pub weight: f32,
}

#[derive(Debug)]
pub(in crate::scene) struct Morph {
    /// Among the weights of the shape's node.
    pub weight: usize,
    /// The weights at which it starts, is in full, and has given way to the next in-between shape.
    pub start: f32,
    pub peak: f32,
    pub end: Option<f32>,
    pub offsets: Vec<Offset>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Offset {
    pub point: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

impl Morph {
    fn share_at(&self, weight: f32) -> f32 {
        let rising = (weight - self.start) / (self.peak - self.start);
        match self.end {
            Some(end) if weight > self.peak => ((end - weight) / (end - self.peak)).max(0.0),
            _ if self.start != 0.0 => rising.max(0.0),
            _ => rising,
        }
    }
}

/// Where a shape is, and how it is bent.
pub(in crate::scene) struct ShapePose<'a> {
    /// For the points that no joint moves.
    pub model_from_node: Affine3A,
    /// For each joint of its skin.
    pub model_from_bind: Vec<Affine3A>,
    pub weights: &'a [f32],
}

/// What a transform does to a vertex.
#[derive(Clone, Copy)]
struct Motion {
    transform: Affine3A,
    for_normals: Mat3A,
    handedness: f32,
}

impl Motion {
    fn new(transform: Affine3A) -> Motion {
        let Mat3A { x_axis, y_axis, z_axis } = transform.matrix3;
        // The cofactors are the inverse transpose but for its scale, and are there for a flattened shape too.
        let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        let handedness = if x_axis.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
        Motion { transform, for_normals: cofactors * handedness, handedness }
    }

    fn moved(&self, vertex: &Vertex, [position, normal]: [Vec3; 2]) -> Vertex {
        let normal = self.for_normals * Vec3A::from(Vec3::from(vertex.normal) + normal);
        let tangent = Vec4::from(vertex.tangent);
        let along_u = self.transform.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
        Vertex {
            position: self.transform.transform_point3(Vec3::from(vertex.position) + position).into(),
            normal: normal.normalize_or(Vec3A::Y).into(),
            tangent: along_u.extend(tangent.w * self.handedness).into(),
            ..*vertex
        }
    }
}

impl Shape {
    /// Ends the influences of one point.
    pub fn add_influences(&mut self, influences: impl Iterator<Item = Influence>) {
        self.influences.extend(influences.filter(|influence| influence.weight > 0.0));
        self.influence_ends.push(self.influences.len() as u32);
    }

    /// Whether the pose turns its front faces into back faces.
    pub fn is_mirrored_by(&self, pose: &ShapePose) -> bool {
        let first = self.points.first().and_then(|point| self.skinning(*point as usize, pose));
        first.unwrap_or(pose.model_from_node).matrix3.determinant() < 0.0
    }

    pub fn append_posed(&self, pose: &ShapePose, vertices: &mut Vec<Vertex>) {
        let offsets = self.morph_offsets(pose.weights);
        let rigid = Motion::new(pose.model_from_node);
        let stored = self.geometry.vertices.par_iter().zip(&self.points).with_min_len(BATCH);
        vertices.par_extend(stored.map(|(vertex, &point)| {
            let offset = offsets.get(point as usize).copied().unwrap_or_default();
            self.skinning(point as usize, pose).map_or(rigid, Motion::new).moved(vertex, offset)
        }));
    }

    /// Of each point's position and normal. Empty if no morph target is in use.
    fn morph_offsets(&self, weights: &[f32]) -> Vec<[Vec3; 2]> {
        let mut sums = Vec::new();
        for morph in &self.morphs {
            let share = weights.get(morph.weight).map_or(0.0, |weight| morph.share_at(*weight));
            if share == 0.0 || !share.is_finite() {
                continue;
            }
            sums.resize(self.point_count, [Vec3::ZERO; 2]);
            for offset in &morph.offsets {
                let [position, normal] = &mut sums[offset.point as usize];
                *position += offset.position * share;
                *normal += offset.normal * share;
            }
        }
        sums
    }

    /// The mean of a point's joints, by their weights.
    fn skinning(&self, point: usize, pose: &ShapePose) -> Option<Affine3A> {
        let end = *self.influence_ends.get(point)? as usize;
        let start = point.checked_sub(1).map_or(0, |before| self.influence_ends[before] as usize);
        let mut sum = Affine3A::ZERO;
        let mut total = 0.0;
        for &Influence { joint, weight } in &self.influences[start..end] {
            let joint = pose.model_from_bind.get(joint as usize)?;
            sum.matrix3 += joint.matrix3 * weight;
            sum.translation += joint.translation * weight;
            total += weight;
        }
        (total > 0.0).then(|| Affine3A { matrix3: sum.matrix3 / total, translation: sum.translation / total })
    }
}
