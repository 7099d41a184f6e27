//! A model's nodes, the shapes on them, and how a clip poses them.

use super::clip::{Clip, Property, rotation};
use super::shape::{Shape, ShapePose};
use crate::scene::geometry::Vertex;
use glam::{Affine3A, Quat, Vec3};

#[derive(Debug, Default)]
pub(in crate::scene) struct Rig {
    pub nodes: Vec<Node>,
    /// The nodes that are in use, each after its parent.
    pub order: Vec<usize>,
    /// Of the morph targets, with no clip playing.
    pub weights: Vec<f32>,
    pub skins: Vec<Vec<Joint>>,
    pub shapes: Vec<Shape>,
    /// In the order of the model's vertices.
    pub parts: Vec<Part>,
    pub clips: Vec<Clip>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Node {
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Applied before the others, and never animated. It may shear.
    pub fixed: Affine3A,
}

impl Default for Node {
    fn default() -> Node {
        Node {
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            fixed: Affine3A::IDENTITY,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Joint {
    pub node: usize,
    pub node_from_bind: Affine3A,
}

/// A shape on a node.
#[derive(Clone, Copy, Debug)]
pub(in crate::scene) struct Part {
    pub shape: usize,
    pub node: usize,
    pub skin: Option<usize>,
    /// Where its node's weights start among the rig's.
    pub first_weight: usize,
    /// Among the file's materials.
    pub material: Option<usize>,
}

pub(in crate::scene) struct Pose {
    model_from_node: Vec<Affine3A>,
    weights: Vec<f32>,
}

impl Rig {
    pub fn pose(&self, clip: Option<&Clip>, time: f32) -> Pose {
        let mut nodes = self.nodes.clone();
        let mut weights = self.weights.clone();
        for track in clip.iter().flat_map(|clip| &clip.tracks) {
            let value = track.value_at(time);
            match track.property {
                Property::Translation(node) => nodes[node].translation = value.truncate(),
                Property::Rotation(node) => nodes[node].rotation = rotation(value),
                Property::Scale(node) => nodes[node].scale = value.truncate(),
                Property::Weight(index) => weights[index] = value.x,
            }
        }
        let mut model_from_node = vec![Affine3A::IDENTITY; nodes.len()];
        for &index in &self.order {
            let Node { parent, translation, rotation, scale, fixed } = nodes[index];
            let parent_from_node = Affine3A::from_scale_rotation_translation(scale, rotation, translation) * fixed;
            model_from_node[index] =
                parent.map_or(parent_from_node, |parent| model_from_node[parent] * parent_from_node);
        }
        Pose { model_from_node, weights }
    }

    pub fn pose_of<'a>(&self, part: &Part, pose: &'a Pose) -> ShapePose<'a> {
        let joints = part.skin.iter().flat_map(|skin| &self.skins[*skin]);
        ShapePose {
            model_from_node: pose.model_from_node[part.node],
            model_from_bind: joints.map(|joint| pose.model_from_node[joint.node] * joint.node_from_bind).collect(),
            weights: &pose.weights[part.first_weight..],
        }
    }

    pub fn vertices(&self, pose: &Pose) -> Vec<Vertex> {
        let count = self.parts.iter().map(|part| self.shapes[part.shape].points.len()).sum();
        let mut vertices = Vec::with_capacity(count);
        for part in &self.parts {
            self.shapes[part.shape].append_posed(&self.pose_of(part, pose), &mut vertices);
        }
        vertices
    }
}
