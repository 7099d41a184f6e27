//! The geometry of one node, wire, frame or zone.

use super::wire_path::WirePath;
use crate::base::Name;
use crate::edit::layout::Bounds;
use crate::edit::metrics::NodeMetrics;
use crate::library::Type;
use egui::{Pos2, Rect, Vec2};
use smallvec::SmallVec;

pub fn to_glam(point: impl Into<[f32; 2]>) -> glam::Vec2 {
    point.into().into()
}

pub fn to_egui(vector: glam::Vec2) -> Vec2 {
    vector.to_array().into()
}

/// An input, by names that outlast a rebuild of the geometry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InputId {
    pub node: Name,
    pub port: Name,
}

#[derive(Clone, Copy)]
pub struct PortGeometry {
    /// What flows through it, as last inferred.
    pub ty: Type,
    pub is_wired: bool,
}

pub struct NodeGeometry {
    pub metrics: NodeMetrics,
    pub rect: Rect,
    /// One for each row.
    pub inputs: SmallVec<[PortGeometry; 4]>,
    pub outputs: SmallVec<[PortGeometry; 4]>,
    /// Its index in the latest program, unless it is newer than that.
    pub compiled_index: Option<usize>,
}

impl NodeGeometry {
    pub fn input_port(&self, row: usize) -> Pos2 {
        self.rect.min + to_egui(self.metrics.input_port(row))
    }

    pub fn output_port(&self, output: usize) -> Pos2 {
        self.rect.min + to_egui(self.metrics.output_port(output))
    }

    /// The inputs, and the port that adds one.
    pub fn row_count(&self) -> usize {
        self.inputs.len() + usize::from(self.metrics.signature.has_open_inputs())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: to_glam(self.rect.min), size: self.metrics.size }
    }
}

/// A wire, by the indices of its nodes.
#[derive(Clone, Copy)]
pub struct WireGeometry {
    pub from: usize,
    pub output: usize,
    pub to: usize,
    pub row: usize,
    pub ty: Type,
    pub path: WirePath,
}

/// A frame or a repeat zone.
pub struct Region {
    pub id: Name,
    pub members: Vec<usize>,
    pub rect: Rect,
}
