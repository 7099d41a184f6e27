//! Automatic layout leaves nothing overlapping, and wires running left to right.

use super::Desk;
use crate::random_graph::Generator;
use fogwire::base::{Location, Name};
use fogwire::document::{Frame, Graph, Input, Node};
use fogwire::edit::layout::{self, Bounds, Positions};
use fogwire::edit::metrics::NodeMetrics;
use fogwire::project::{Project, Source};

fn block(source: Source, positions: &Positions, id: &Name) -> Bounds {
    Bounds { min: positions[id].into(), size: NodeMetrics::of(source, &source.graph.nodes[id]).size }
}

#[track_caller]
fn assert_apart(source: Source, positions: &Positions) {
    let graph = source.graph;
    let nodes = graph.nodes.keys().map(|id| (id, block(source, positions, id), &[][..]));
    let frames = graph.frames.iter().filter_map(|(id, frame)| {
        let inner = frame.nodes.iter().map(|id| block(source, positions, id)).reduce(Bounds::union)?;
        Some((id, inner.framed(), &frame.nodes[..]))
    });
    let all: Vec<_> = nodes.chain(frames).collect();
    for (at, (id, block, members)) in all.iter().enumerate() {
        for (other, other_block, _) in &all[..at] {
            assert!(members.contains(other) || !block.overlaps(*other_block), "{}: {id} overlaps {other}", source.file);
        }
    }
}

/// With frames around any nodes at all, so that wires go back and forth between them.
fn framed(seed: u64) -> Project {
    let (mut graph, mut random) = (Generator::graph(seed, 50, &[]), fastrand::Rng::with_seed(seed));
    graph.nodes.insert("note".into(), Node { text: "Some words. ".repeat(20), ..Node::new("note") });
    for id in graph.nodes.keys().filter(|_| !seed.is_multiple_of(4)) {
        if let frame @ 0..4 = random.u32(0..7) {
            graph.frames.entry(format!("frame{frame}").into()).or_insert_with(Frame::default).nodes.push(id.clone());
        }
    }
    Project::new(graph, Location::new(format!("seed{seed}.ron")))
}

#[test]
fn shipped_and_random_graphs_have_no_overlaps() {
    for project in
        crate::support::shipped_graphs().map(|(name, _)| crate::support::builtin(&name)).chain((0..60).map(framed))
    {
        let (source, positions) = (project.source(), layout::complete(project.source()));
        assert_apart(source, &positions);
        for (id, node) in project.graph.nodes.iter().filter(|_| project.graph.frames.is_empty()) {
            for (_, wire) in node.inputs.wires().filter(|(port, _)| !node.inputs.is_portal(port)) {
                assert!(block(source, &positions, &wire.node).max().x < positions[id][0], "{}: {wire}", project.file);
            }
        }
    }
}

#[test]
fn a_heap_of_nodes_is_pushed_apart() {
    for seed in 0..20 {
        let (project, mut random) = (framed(seed), fastrand::Rng::with_seed(seed));
        let mut graph = Graph::clone(&project.graph);
        graph.layout = graph.nodes.keys().map(|id| (id.clone(), [(); 2].map(|()| random.f32() * 900.0))).collect();
        let source = Source { graph: &graph, ..project.source() };
        assert_apart(source, &layout::remove_overlaps(source));
    }
}

#[test]
fn a_node_typed_into_a_file_stands_by_its_reader_and_moves_no_other() {
    let mut desk = Desk::with(
        r#"nodes: {"a": (op: "time"), "b": (op: "uv"), "sum": (op: "add", inputs: {"a": Wire("a"), "b": Wire("b")})},
           layout: {"a": (770, 500), "sum": (1000, 500)}"#,
    );
    let editing = desk.edit();
    let positions = layout::complete(editing.source());
    assert_apart(editing.source(), &positions);
    assert_eq!([positions["a"], positions["sum"]], [[770.0, 500.0], [1000.0, 500.0]]);
    assert!((700.0..824.0).contains(&positions["b"][0]) && (500.0..700.0).contains(&positions["b"][1]));
}

#[test]
fn a_node_typed_among_those_added_in_the_editor_stands_by_its_reader() {
    let mut desk = Desk::with(
        r#"nodes: {"t": (op: "time"), "out": (op: "output", layout: (1000, 500), inputs: {"color": Wire("t")})}"#,
    );
    let [x, y] = layout::complete(desk.edit().source())["t"];
    assert!((700.0..824.0).contains(&x) && y == 500.0);
}

#[test]
fn a_ring_of_50_000_nodes_needs_no_stack() {
    let link = |index: usize| Node::new("sin").with("x", Input::wire(&format!("n{}", (index + 1) % 50_000)));
    let graph = Graph {
        nodes: (0..50_000).map(|index| (format!("n{index}").into(), link(index))).collect(),
        ..Graph::default()
    };
    let mut lefts: Vec<f32> = layout::tidy(Project::new(graph, Location::new("ring.ron")).source())
        .values()
        .map(|corner| corner[0])
        .collect();
    lefts.sort_by(f32::total_cmp);
    assert!(lefts.windows(2).all(|pair| pair[1] - pair[0] > fogwire::edit::metrics::WIDTH));
}

#[test]
fn ten_thousand_nodes_with_long_wires_and_loops_stand_apart() {
    let project = Project::new(Generator::graph(1, 7500, &[]), Location::new("large.ron"));
    assert!(project.graph.nodes.len() >= 10_000);
    let positions = layout::tidy(project.source());
    let mut blocks: Vec<_> = positions.keys().map(|id| block(project.source(), &positions, id)).collect();
    blocks.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
    assert!(blocks.windows(2).all(|pair| !pair[0].overlaps(pair[1])));
}
