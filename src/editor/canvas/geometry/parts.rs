//! The geometry of one node, wire, frame or zone.

use super::wire_path::WirePath;
use crate::base::Name;
use crate::edit::layout::Bounds;
use crate::edit::metrics::{NodeMetrics, NodeStyle, ROW, WIDTH};
use crate::library::Type;
use egui::{Align2, Pos2, Rect, Vec2, vec2};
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
    /// The index of the portal that starts or ends here.
    pub portal: Option<u32>,
    /// Why it has no effect, if it has none.
    pub why_unused: Option<&'static str>,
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

    /// Where the name of an output's portal may stand: before the port, or over a reroute.
    pub fn portal_room(&self, output: usize) -> Rect {
        let size = vec2(WIDTH - 20.0, self.metrics.output_height().min(ROW - 4.0));
        let offset = if self.metrics.style == NodeStyle::Reroute { vec2(0.0, -ROW) } else { vec2(-10.0, 0.0) };
        Align2::RIGHT_CENTER.anchor_size(self.output_port(output) + offset, size)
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
    /// Whether `path` has been fitted around the other nodes.
    pub is_routed: bool,
    /// Whether it is drawn as a name at each end, and not as a line.
    pub is_portal: bool,
}

/// An output whose wires may be portals.
pub struct PortalGeometry {
    pub name: Name,
    pub node: usize,
    pub output: usize,
    /// The indices of those that are.
    pub wires: Vec<usize>,
}

/// A frame or a repeat zone.
pub struct Region {
    pub id: Name,
    pub members: Vec<usize>,
    pub rect: Rect,
}
