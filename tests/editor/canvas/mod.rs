//! The canvas, by pointer and keys.

mod arranging;
mod colors;
mod grouping;
mod images;
mod portals;
mod reading;
mod stale;
mod typing;
mod values;
mod wiring;

use crate::harness::{CTRL, Harness};
use egui::{Key, PointerButton, Pos2, Rect, vec2};
use fogwire::base::{Name, Value};
use fogwire::document::{Input, Wire};

const PULSE: &str = r#"(version: 1,
    nodes: {
        "clock": (op: "time"),
        "wave": (op: "sin", inputs: {"x": Wire("clock")}),
        "spare": (op: "multiply"),
        "out": (op: "output", inputs: {"color": Wire("wave")}),
    },
    layout: {"clock": (0, 0), "wave": (240, 0), "spare": (0, 260), "out": (700, 0)},
)"#;

/// One node `n` beside the output.
fn single(node: &str) -> Harness {
    Harness::with_graph(&format!(
        r#"(version: 1, nodes: {{"n": ({node}), "out": (op: "output")}}, layout: {{"n": (0, 0), "out": (400, 200)}})"#
    ))
}

impl Harness {
    fn node_rect(&self, id: &str) -> Rect {
        self.canvas().node_rect(id).unwrap()
    }

    fn grip(&self, id: &str) -> Pos2 {
        self.node_rect(id).center_top() + vec2(0.0, 8.0)
    }

    fn input_port(&self, id: &str, port: &str) -> Pos2 {
        self.canvas().input_position(id, port).unwrap()
    }

    fn output_port(&self, wire: &str) -> Pos2 {
        self.canvas().output_position(&Wire::parse(wire)).unwrap()
    }

    /// A point on an input's value.
    fn field(&self, id: &str, port: &str) -> Pos2 {
        self.input_port(id, port) + vec2(self.node_rect(id).width() * 0.7, 0.0)
    }

    /// Bare canvas in [`PULSE`].
    fn bare(&self) -> Pos2 {
        self.node_rect("spare").right_center() + vec2(200.0, 0.0)
    }

    fn written(&self, id: &str, port: &str) -> Option<Input> {
        self.graph().nodes[id].inputs.get(port).cloned()
    }

    #[track_caller]
    fn value(&self, id: &str, port: &str) -> Value {
        let Some(Input::Value(value)) = self.written(id, port) else { panic!("`{port}` has no value") };
        value
    }

    #[track_caller]
    fn only(&self, op: &str) -> Name {
        let found: Vec<_> = self.graph().nodes.iter().filter(|(_, node)| node.op == op).collect();
        assert_eq!(found.len(), 1, "nodes with the op `{op}`");
        found[0].0.clone()
    }

    fn selected(&self) -> Vec<&str> {
        let mut ids: Vec<_> = self.canvas().selection().iter().map(Name::as_str).collect();
        ids.sort_unstable();
        ids
    }

    #[track_caller]
    fn choose(&mut self, at: Pos2, item: &str) {
        self.click_with(at, PointerButton::Secondary, 1);
        self.click_text(item);
    }

    /// Does something that must change the graph, and that one undo must take back.
    #[track_caller]
    fn one_step(&mut self, gesture: impl FnOnce(&mut Harness)) {
        let before = self.graph().to_ron();
        gesture(self);
        let after = self.graph().to_ron();
        assert_ne!(after, before, "nothing changed");
        self.key(CTRL, Key::Z);
        assert_eq!(self.graph().to_ron(), before, "one undo did not take it all back");
        self.key(crate::harness::CTRL_SHIFT, Key::Z);
        assert_eq!(self.graph().to_ron(), after);
    }
}
