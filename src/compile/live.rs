//! What a live program knows of its graphs, so that showing another wire or changing a value needs no compile.

use super::instruction::Id;
use crate::base::{Location, Name};
use crate::document::ValueKey;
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
}

#[derive(Clone, Debug)]
pub(super) enum GraphValues {
    /// Those of a built-in subgraph.
    InCode,
    /// The slots that hold each value. A subgraph's parameter has one for each node that leaves it unset.
    InSlots(FxHashMap<ValueKey, SmallVec<[u32; 1]>>),
}
