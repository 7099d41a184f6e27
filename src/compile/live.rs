//! What a live program knows of its graphs, so that showing another wire or changing a value needs no compile.

use super::instruction::Id;
use crate::base::{Location, Name};
use crate::document::{Material, ValueKey};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A node's outputs in order, with the instructions of those that are numbers.
type Outputs = SmallVec<[(Name, Option<Id>); 1]>;

/// Empty unless the program is live.
#[derive(Clone, Debug, Default)]
pub(super) struct LiveIndex {
    /// By node.
    pub outputs: FxHashMap<Name, Outputs>,
    pub graphs: FxHashMap<Location, GraphValues>,
    /// By each loop's number.
    pub loops: FxHashMap<u32, LoopSource>,
    /// `None` for a graph with no output node.
    pub drawn: Option<DrawnOutputs>,
}

#[derive(Clone, Debug)]
pub(super) struct LoopSource {
    /// See `PickedLoop::path`.
    pub path: Vec<Name>,
    pub march: Option<March>,
}

/// How a loop moves the position of an `at`.
#[derive(Clone, Copy, Debug)]
pub(super) enum March {
    /// By its index alone.
    Even,
    /// By what it carries, so its steps may differ, and it may end long before its count.
    Uneven,
}

/// What the graph itself draws, even if the program shows one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct DrawnOutputs {
    pub material: Material,
    pub color: Id,
    pub emission: Option<Id>,
    pub alpha: Option<Id>,
    pub alpha_clip: Option<Id>,
}

impl DrawnOutputs {
    pub fn new(outputs: &super::program::Outputs, material: Material) -> DrawnOutputs {
        let emission = outputs.surface.iter().find(|(port, _)| port == "emission").map(|(_, id)| *id);
        DrawnOutputs { material, color: outputs.color, emission, alpha: outputs.alpha, alpha_clip: outputs.alpha_clip }
    }

    pub fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        [&mut self.color].into_iter().chain(&mut self.emission).chain(&mut self.alpha).chain(&mut self.alpha_clip)
    }
}

#[derive(Clone, Debug)]
pub(super) enum GraphValues {
    /// Those of a built-in subgraph.
    InCode,
    /// The slots that hold each value. A subgraph's parameter has one for each node that leaves it unset.
    InSlots(FxHashMap<ValueKey, SmallVec<[u32; 1]>>),
}
