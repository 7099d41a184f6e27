//! Ctrl+G, by the keyboard.

use crate::harness::{CTRL, Harness, NONE};
use egui::Key;

const WATER: &str = r#"(version: 1, material: (lit: true), nodes: {
    "time~a1b2": (op: "time"),
    "scroll~a1b2": (op: "scroll"),
    "speed": (op: "cos", inputs: {"x": Wire("time~a1b2")}),
    "sin~a1b2": (op: "sin", inputs: {"x": Wire("time~a1b2")}),
    "noise_2d~a1b2": (op: "noise_2d", inputs: {"uv": Wire("scroll~a1b2")}),
    "mix~a1b2": (op: "mix", inputs: {"a": Wire("noise_2d~a1b2"), "b": Wire("speed"), "t": Wire("sin~a1b2")}),
    "abs~a1b2": (op: "abs", inputs: {"x": Wire("noise_2d~a1b2")}),
    "out": (op: "output", inputs: {"color": Wire("abs~a1b2"), "roughness": Wire("mix~a1b2")}),
}, frames: {"f": (title: "Small waves", nodes: ["noise_2d~a1b2", "mix~a1b2"])})"#;

impl Harness {
    fn group(&mut self, nodes: &[&str]) {
        self.editor.canvas_mut().unwrap().reveal(nodes.iter().map(fogwire::base::Name::new));
        self.hover(self.canvas_rect().left_top() + egui::vec2(4.0, 4.0));
        self.one_step(|h| h.key(CTRL, Key::G));
    }
}

#[test]
fn ports_are_named_after_what_they_feed_and_the_subgraph_after_its_frame() {
    let mut h = Harness::with_graph(WATER);
    h.group(&["noise_2d~a1b2", "mix~a1b2"]);
    assert!(!h.editor.is_asking() && h.shows("Small Waves") && h.editor.problems().is_empty());
    h.key(CTRL, Key::S);
    assert!(h.shows("small_waves.ron"));
    h.key(NONE, Key::Enter);
    let subgraph = h.saved("small_waves.ron");
    assert_eq!(subgraph.params.keys().collect::<Vec<_>>(), ["uv", "speed", "mix_t"]);
    assert_eq!(
        subgraph.nodes["result"].inputs.iter().map(|(port, _)| port).collect::<Vec<_>>(),
        ["abs_x", "roughness"]
    );
    assert_eq!(h.title, "graph.ron - Fogwire");
}

#[test]
fn a_group_is_cut_and_pasted_into_another_editor_and_takes_its_files_name() {
    let mut h = Harness::with_graph(WATER);
    h.group(&["time~a1b2", "speed"]);
    h.key(CTRL, Key::A);
    h.key(CTRL, Key::X);
    let mut other = Harness::new();
    other.command("New Empty Graph");
    other.clipboard = h.clipboard.clone();
    other.key(CTRL, Key::V);
    other.key(NONE, Key::A);
    assert!(other.editor.problems().is_empty() && other.shows("Subgraph"));
    other.key(CTRL, Key::S);
    other.enter("main");
    other.enter("tide");
    assert!(other.saved("tide.ron").nodes.contains_key("speed") && other.shows("Tide"));
}
