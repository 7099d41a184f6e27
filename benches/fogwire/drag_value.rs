//! The window's thread in one frame of dragging a node's value, with the renderer attached: 10,000 nodes beside 100.

use crate::graphs::{Shape, maths};
use crate::measure::{gpu, report, side_by_side, wanted};
use crate::window::OpenEditor;
use egui::{Pos2, vec2};
use fogwire::base::Value;
use fogwire::document::{Input, Node};

/// Scales the colour, just before the output.
const DRAGGED: &str = "dragged";

pub fn run() {
    if wanted("drag_value_10k") {
        let (mut large, mut small) = (Drag::begin(10_000), Drag::begin(100));
        let times = side_by_side(61, || large.frame(), || small.frame());
        large.end();
        small.end();
        report("drag_value_10k", times, "the same drag among 100 nodes", Some(gpu()));
    }
}

struct Drag {
    open: OpenEditor,
    pointer: Pos2,
    /// When the button went down.
    compiles: usize,
    version: u64,
}

impl Drag {
    fn begin(nodes: usize) -> Drag {
        let mut graph = maths(nodes, 1, Shape::Wide);
        let color = graph.nodes["out"].inputs[0].1.clone();
        graph.nodes.insert(DRAGGED.into(), Node::new("multiply").with("a", color).with("b", Value::Float(0.5)));
        graph.nodes["out"].inputs.set("color", Input::wire(DRAGGED));
        let mut open = OpenEditor::new(&mut graph, DRAGGED);
        let OpenEditor { window, editor, .. } = &mut open;
        let canvas = editor.canvas().unwrap();
        let node = canvas.node_rect(DRAGGED).unwrap();
        let pointer = canvas.input_position(DRAGGED, "b").unwrap() + vec2(node.width() * 0.7, 0.0);
        window.press(pointer, |_| editor.show());
        let (compiles, version) = (editor.session.compiler.compiles(), editor.viewport().unwrap().version());
        Drag { open, pointer, compiles, version }
    }

    fn frame(&mut self) -> f64 {
        self.pointer.x += 1.0;
        self.open.move_pointer(self.pointer)
    }

    fn end(self) {
        let editor = &self.open.editor;
        assert!(editor.viewport().unwrap().version() > self.version + 40, "the value did not reach the renderer");
        assert_eq!(editor.session.compiler.compiles(), self.compiles, "the drag compiled");
    }
}
