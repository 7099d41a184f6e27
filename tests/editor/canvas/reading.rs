//! Graphs read at a glance. These look at what the canvas paints.

use crate::harness::{CTRL, Harness, NONE};
use crate::random_graph::Generator;
use egui::{Color32, Key, Pos2, Rect, Shape, vec2};
use fogwire::base::{Kind, Name};
use fogwire::document::{Graph, Input, Node};
use fogwire::edit::metrics::ZONE_MARGIN;
use fogwire::edit::{self, Ids};

/// At this zoom a node's words are 9 points high.
const READABLE: f32 = 8.5 / 13.0;

impl Harness {
    fn canvas_shapes(&self) -> impl Iterator<Item = &Shape> {
        let is_on_canvas = |clip: Rect| self.canvas_rect().expand(1.0).contains_rect(clip);
        self.shapes.iter().filter(move |clipped| is_on_canvas(clipped.clip_rect)).map(|clipped| &clipped.shape)
    }

    pub(super) fn drawn_wires(&self) -> Vec<&[Pos2]> {
        let lines = self.canvas_shapes().filter_map(|shape| match shape {
            Shape::Path(path) if !path.closed => Some(&path.points[..]),
            _ => None,
        });
        // A curve's value is a line too, inside its node.
        let rects = self.node_rects();
        lines.filter(|line| !rects.iter().any(|(_, rect)| rect.contains_rect(Rect::from_points(line)))).collect()
    }

    /// The boxes of loops, which alone have these corners.
    fn drawn_zones(&self) -> Vec<Rect> {
        let boxes = self.canvas_shapes().filter_map(|shape| match shape {
            Shape::Rect(drawn) if drawn.rounding.nw == 14.0 * self.canvas().zoom() => Some(drawn.rect),
            _ => None,
        });
        boxes.collect()
    }

    fn node_rects(&self) -> Vec<(&Name, Rect)> {
        self.graph().nodes.keys().map(|id| (id, self.node_rect(id))).collect()
    }

    fn text_color(&self, node: &str, text: &str) -> Color32 {
        let mut colors = self.canvas_shapes().filter_map(|shape| match shape {
            Shape::Text(drawn) if drawn.galley.text() == text && self.node_rect(node).contains(drawn.pos) => {
                Some(drawn.fallback_color)
            }
            _ => None,
        });
        colors.next().unwrap_or_else(|| panic!("`{node}` does not show `{text}`"))
    }
}

fn shipped(folder: &'static str) -> impl Iterator<Item = String> {
    Kind::Graph.builtins(folder.trim_end_matches('/')).map(move |(name, _)| format!("builtin:{folder}{name}"))
}

/// Points along a line, a point apart.
fn along(line: &[Pos2]) -> impl Iterator<Item = Pos2> {
    line.windows(2).flat_map(|piece| {
        let steps = piece[0].distance(piece[1]).ceil().max(1.0);
        (0..=steps as u32).map(move |step| piece[0].lerp(piece[1], step as f32 / steps))
    })
}

/// The nodes whose values change as a loop runs, and its end.
fn loop_nodes(graph: &Graph, start: &Name, end: &Name) -> Ids {
    let mut cut = graph.clone();
    cut.nodes[end].inputs = Default::default();
    let mut members = edit::downstream(&cut, [start.clone()]);
    let inner_starts: Vec<_> = members.iter().filter_map(|id| graph.nodes[id].zone_start()).cloned().collect();
    members.extend(edit::downstream(&cut, inner_starts));
    members.insert(end.clone());
    members
}

/// Needs the whole graph in view.
#[track_caller]
fn assert_clear(h: &Harness, name: &str) {
    let graph = h.graph();
    let zoom = h.canvas().zoom();
    let rects = h.node_rects();
    for (index, (id, rect)) in rects.iter().enumerate() {
        assert_eq!(rects[..index].iter().find(|(_, other)| other.intersects(*rect)), None, "{name}: under {id}");
    }
    let lines =
        graph.nodes.values().flat_map(|node| node.inputs.wires().filter(|(port, _)| !node.inputs.is_portal(port)));
    let wires = h.drawn_wires();
    assert_eq!(wires.len(), lines.count(), "{name}");
    for (index, wire) in wires.iter().enumerate() {
        let ends = [wire[0], wire[wire.len() - 1]];
        assert!(ends[1].x - ends[0].x >= 40.0 * zoom, "{name}: a wire has no room to be followed");
        let span = Rect::from_points(wire);
        for (id, rect) in rects.iter().filter(|(_, rect)| rect.intersects(span)) {
            let is_own = ends.iter().any(|end| rect.expand(0.5).contains(*end));
            let near = rect.expand(if is_own { -1.0 } else { 3.0 * zoom });
            assert!(!along(wire).any(|point| near.contains(point)), "{name}: a wire runs behind {id}");
        }
        // Wires from two outputs may cross, but do not run level on top of each other.
        let level = |wire: &[Pos2]| Some(Rect::from_points(&wire[..2])).filter(|run| run.width() > 100.0 * zoom);
        for other in wires[..index].iter().filter(|other| other[0] != wire[0]) {
            let are_one =
                level(wire).zip(level(other)).is_some_and(|(a, b)| a.expand2(vec2(0.0, 8.0 * zoom)).intersects(b));
            assert!(!are_one, "{name}: two wires share a lane");
        }
    }
    let loops: Vec<_> =
        graph.nodes.iter().filter_map(|(end, node)| Some(loop_nodes(graph, node.zone_start()?, end))).collect();
    for zone in h.drawn_zones() {
        let covered = rects.iter().filter(|(id, rect)| rect.intersects(zone) && graph.nodes[*id].op != "note");
        let covered: Ids = covered.map(|(id, _)| (*id).clone()).collect();
        assert!(loops.iter().any(|members| covered.is_subset(members)), "{name}: a loop's box covers {covered:?}");
    }
}

#[test]
fn every_example_opens_whole_and_readable_in_a_small_window() {
    let mut h = Harness::new();
    let mut faults = Vec::new();
    for name in shipped("").chain(shipped("new/")) {
        h.open(&name);
        let is_whole = h.node_rects().iter().all(|(_, rect)| h.canvas_rect().contains_rect(*rect));
        if h.canvas().zoom() < READABLE || !is_whole {
            faults.push(format!("{name} opens at a zoom of {}, and whole: {is_whole}", h.canvas().zoom()));
        } else {
            assert_clear(&h, &name);
        }
        h.key(CTRL, Key::W);
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_examples_subgraphs_open_whole() {
    let mut h = Harness::new();
    let mut faults = Vec::new();
    for name in shipped("subgraphs/") {
        h.open(&name);
        assert_eq!(h.editor.problems(), [], "{name}");
        if h.node_rects().iter().all(|(_, rect)| h.canvas_rect().contains_rect(*rect)) {
            assert_clear(&h, &name);
        } else {
            faults.push(name);
        }
        h.key(CTRL, Key::W);
    }
    assert_eq!(faults, [""; 0]);
}

/// With loops, and for some seeds frames around any nodes at all, a note and portals.
fn random_graph(seed: u64) -> Graph {
    let mut graph = Generator::graph(seed, 22, &[]);
    let mut random = fastrand::Rng::with_seed(seed);
    graph.nodes.insert("note".into(), Node { text: "Some words. ".repeat(9), ..Node::new("note") });
    for (id, node) in &mut graph.nodes {
        if let frame @ 0..3 = random.u32(0..7)
            && seed % 3 == 1
        {
            graph.frames.entry(format!("frame{frame}").into()).or_default().nodes.push(id.clone());
        }
        if let Some(port) = node.inputs.first().map(|(port, _)| port.clone()) {
            node.inputs.set_portal(&port, seed % 3 == 2 && random.u32(0..4) == 0);
        }
    }
    graph
}

#[test]
fn tidy_leaves_each_wire_in_the_clear_and_each_loop_alone_in_its_box() {
    let mut h = Harness::new();
    h.size = vec2(6000.0, 4000.0);
    let random = (0..36).map(|seed| format!("seed{seed}.ron"));
    for (seed, name) in random.clone().enumerate() {
        h.write(&name, random_graph(seed as u64).to_ron());
    }
    let mut whole_boxes = 0;
    let mut loops = 0;
    for name in random.chain(["", "nodes/", "parts/"].into_iter().flat_map(shipped)) {
        h.open(&name);
        h.key(NONE, Key::L);
        assert_clear(&h, &name);
        if h.graph().frames.is_empty() {
            let widest_node = (320.0 + 3.0 * ZONE_MARGIN) * h.canvas().zoom();
            whole_boxes += h.drawn_zones().iter().filter(|zone| zone.width() > widest_node).count();
            loops += h.graph().nodes.values().filter(|node| node.op == "repeat").count();
        }
        h.key(CTRL, Key::Z);
        h.key(CTRL, Key::W);
    }
    assert!(loops > 20 && whole_boxes * 10 >= loops * 9, "{whole_boxes} of {loops} loops have one box");
}

#[test]
fn a_wire_bends_around_a_node_and_a_loops_box_parts_for_one() {
    let h = Harness::with_graph(
        r#"(version: 1, nodes: {
            "start": (op: "repeat", layout: (0, 0), inputs: {"sum": Float(0)}),
            "end": (op: "repeat_end", layout: (700, 420), inputs: {"zone": Wire("start.zone"), "sum": Wire("start.sum")}),
            "other": (op: "time", layout: (340, 260)),
            "out": (op: "output", layout: (940, 420), inputs: {"color": Wire("end.sum")}),
        })"#,
    );
    assert_clear(&h, "by hand");
    assert_eq!(h.drawn_zones().len(), 2);
}

#[test]
fn a_large_graph_opens_readable_on_its_output() {
    let mut graph = Graph::default();
    graph.nodes.insert("n0".into(), Node::new("time"));
    for index in 1..40 {
        graph
            .nodes
            .insert(format!("n{index}").into(), Node::new("sin").with("x", Input::wire(&format!("n{}", index - 1))));
    }
    graph.nodes.insert("out".into(), Node::new("output").with("color", Input::wire("n39")));
    let h = Harness::with_graph(&graph.to_ron());
    assert!(h.canvas().zoom() >= READABLE);
    assert!(["out", "n39", "n37"].iter().all(|id| h.canvas_rect().contains_rect(h.node_rect(id))));
}

#[test]
fn a_named_node_shows_its_kind_at_every_zoom_with_text() {
    let mut h =
        Harness::with_graph(r#"(version: 1, nodes: {"out": (op: "output"), "a_very_long_name_for_it": (op: "mix")})"#);
    let mut with_text = 0;
    while h.canvas().zoom() > 0.11 {
        let rect = h.node_rect("a_very_long_name_for_it");
        let shown: Vec<_> = h.texts().into_iter().filter(|(_, at)| rect.contains(at.center())).collect();
        assert!(
            shown.is_empty() || shown.iter().any(|(text, at)| text == "Mix" && rect.contains_rect(*at)),
            "{shown:?}"
        );
        with_text += usize::from(!shown.is_empty());
        h.key(NONE, Key::Minus);
    }
    assert!(with_text >= 7);
}

#[test]
fn unused_ports_are_faint_and_say_why() {
    let mut h = Harness::with_graph(
        r#"(version: 1, nodes: {
            "read": (op: "texture_sample", layout: (0, 0)),
            "code": (op: "expression", layout: (240, 0), text: "a", inputs: {"a": Wire("read.g"), "b": Float(1)}),
            "out": (op: "output", layout: (560, 0), inputs: {"color": Wire("code")}),
        })"#,
    );
    assert!(h.text_color("read", "r").a() < h.text_color("read", "g").a());
    for (node, port, reason) in [("code", "b", "The code does not use it"), ("out", "alpha", "An opaque material")] {
        h.hover(h.input_port(node, port));
        h.pause();
        h.hover(h.input_port(node, port));
        h.pause();
        h.settle();
        assert!(h.shows(reason), "{:?}", h.words());
    }
    h.hover(h.input_port("code", "a"));
    h.pause();
    h.settle();
    assert!(!h.shows("does not use it"));
}

#[test]
fn an_examples_subgraph_is_entered_and_a_copy_of_the_example_is_whole() {
    let mut h = Harness::new();
    h.open("builtin:raymarched_clouds");
    h.key(CTRL, Key::S);
    h.key(NONE, Key::Enter);
    assert_eq!(h.tab().file, fogwire::base::Location::new(h.path("raymarched_clouds.ron")));
    assert_eq!(h.editor.problems(), []);
    h.double_click(h.grip("step"));
    h.double_click(h.grip("skip"));
    assert_eq!(h.graph().settings.name, "Skip clear air");
}

#[test]
fn a_titles_two_lines_stay_apart_and_a_cost_cuts_neither() {
    let mut h = Harness::with_graph(
        r#"(version: 1, nodes: {"out": (op: "output", inputs: {"color": Wire("NAME")}), "NAME": (op: "noise")})"#,
    );
    while h.canvas().zoom() > 0.3 {
        let [name, kind] = ["NAME", "Noise"].map(|text| h.find_in(h.node_rect("NAME"), text));
        assert!(name.bottom() <= kind.top() + 0.5, "at a zoom of {}", h.canvas().zoom());
        h.key(NONE, Key::Minus);
    }
    h.open("builtin:cumulus");
    h.key(NONE, Key::H);
    let mut titles = h.canvas_shapes().filter_map(|shape| match shape {
        Shape::Text(text) if text.galley.text().contains(" ops") || text.galley.text() == "Lit Volume" => Some(text),
        _ => None,
    });
    assert!(h.shows(" tex") && titles.all(|text| !text.galley.elided));
}
