//! What a live program has for the editor's previews: each loop's values at one iteration, how much of a pixel a
//! surface makes, and the picture of one node.
//!
//! They are ordinary instructions, added once the program has been checked. The iterations and the range of values
//! that is shown are slots, so choosing others needs no compile.

mod coverage;
mod iterations;

pub use coverage::Coverage;
pub use iterations::{Iterated, IterationChoices, PickedLoop};

use super::instruction::Id;
use super::lower::Builder;
use super::options::{Goal, Options};
use super::program::{Outputs, Program};
use super::slot::Slot;
use crate::base::Value;
use crate::document::{Blend, Wire};
use crate::library::{Type, input_reader};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct Previews {
    /// The loops that change some node's value, outer ones first.
    pub loops: Vec<PickedLoop>,
    /// By [`Program::value_of`] a wire, for those that a loop changes.
    pub iterated: FxHashMap<Id, Iterated>,
    /// `None` if the graph hides all that is behind it.
    pub coverage: Option<Coverage>,
    /// Whether thumbnails and the node that is shown alone follow `coverage`.
    pub follow_coverage: bool,
    pub shown: Option<ShownNode>,
}

impl Previews {
    /// The instruction that a wire's value is a copy of, or else itself.
    pub fn original(&self, value: Id) -> Id {
        self.iterated.get(&value).map_or(value, |iterated| iterated.original)
    }
}

/// The node that a program shows alone.
#[derive(Clone, Debug)]
pub struct ShownNode {
    pub wire: Wire,
    pub width: u8,
    /// Holds the `range` of `preview_color`.
    pub range_slot: usize,
}

impl Program {
    pub(super) fn add_previews(&mut self, options: &Options) {
        let mut builder = Builder::take_from(self);
        iterations::pick(self, &mut builder);
        self.previews.coverage = self.live.drawn.as_ref().and_then(|drawn| Coverage::of(drawn, &mut builder));
        self.previews.follow_coverage = options.follow_coverage && self.previews.coverage.is_some();
        let shown = match &options.goal {
            Goal::Show(wire) => self.value_of(wire).map(|value| self.show(&mut builder, wire, value)),
            Goal::Output | Goal::Probe(_) => None,
        };
        builder.give_back(self);
        let Some((node, outputs, blend)) = shown else { return };
        let (fragment, vertex) = self.schedule(&outputs.fragment_roots());
        if !self.is_past_limit(&fragment) {
            self.previews.shown = Some(node);
            self.outputs = outputs;
            self.material.blend = blend;
            self.fragment = fragment;
            self.vertex = vertex;
        }
    }

    fn show(&self, builder: &mut Builder, wire: &Wire, value: Id) -> (ShownNode, Outputs, Blend) {
        builder.origin = builder[value].origin;
        let width = builder.width(value);
        let node = ShownNode { wire: wire.clone(), width, range_slot: builder.slots.len() };
        let range = builder.slot(variable(Value::Vec3([0.0, 1.0, width.into()])));
        let is_reached = match self.previews.iterated.get(&value) {
            Some(iterated) => iterated.is_reached,
            None => builder.number(&Value::Float(1.0)),
        };
        let screen = ["screen_uv", "screen_size"]
            .map(|field| builder.call(&input_reader(field), 1, 0, Default::default(), Default::default));
        let point = builder.helper("preview_point", &screen, "point");
        let value = builder.convert(value, Type::Vec3);
        let color = builder.helper("preview_color", &[value, range, is_reached, point], "shown");
        let outputs = Outputs { color, ..self.outputs.clone() };
        match self.previews.coverage.filter(|_| self.previews.follow_coverage) {
            None => (node, outputs, Blend::Opaque),
            Some(Coverage { material, presence, .. }) if material.blend == Blend::Opaque => {
                let half = builder.number(&Value::Float(0.5));
                (node, Outputs { alpha: Some(presence), alpha_clip: Some(half), ..outputs }, Blend::Opaque)
            }
            Some(Coverage { presence, .. }) => {
                (node, Outputs { alpha: Some(presence), alpha_clip: None, ..outputs }, Blend::Alpha)
            }
        }
    }
}

fn variable(value: Value) -> Slot {
    Slot { is_variable: true, ..Slot::constant(value) }
}
