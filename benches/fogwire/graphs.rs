//! Seeded graphs of vector maths, in which every node reaches the output.

use fogwire::base::{Location, Value};
use fogwire::document::{Graph, Input, Node, Param};
use fogwire::project::Project;

const OPS: [(&str, &[&str]); 11] = [
    ("add", &["a", "b"]),
    ("subtract", &["a", "b"]),
    ("multiply", &["a", "b"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("dot", &["a", "b"]),
    ("abs", &["x"]),
    ("sin", &["x"]),
    ("fract", &["x"]),
    ("normalize", &["x"]),
    ("mix", &["a", "b", "t"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Three long strands that read each other's recent results.
    Deep,
    /// Many short strands, each result used once.
    Wide,
}

/// The nodes are `n0`, `n1` and so on, and `n0` reads `start`, which all of a deep graph depends on.
pub fn maths(count: usize, seed: u64, shape: Shape) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut graph = Graph::default();
    graph.nodes.extend(["position", "normal"].map(|op| (op.into(), Node::new(op))));
    graph.nodes.insert("start".into(), Node::new("sin").with("x", Input::wire("position")));
    let vector = |random: &mut fastrand::Rng| Value::Vec3([(); 3].map(|()| 0.1 + 0.8 * random.f32()));
    graph.params.insert("tint".into(), Param::new(vector(&mut random)));
    let width = if shape == Shape::Deep { 3 } else { count.isqrt() };
    let mut strands = std::collections::VecDeque::from(vec![Input::wire("start"); width]);
    for index in 0..count {
        // The last nodes join the strands into one.
        let joins = count - index < strands.len();
        let (op, ports) = OPS[random.usize(0..if joins { 5 } else { OPS.len() })];
        let mut node = Node::new(op);
        for (position, port) in ports.iter().enumerate() {
            let input = match random.u32(0..8) {
                _ if position <= usize::from(joins) => strands.pop_front().expect("a strand is left"),
                0 => Input::Param("tint".into()),
                1 => vector(&mut random).into(),
                2.. if shape == Shape::Deep && index > 0 => {
                    Input::wire(&format!("n{}", index - 1 - random.usize(0..index.min(6))))
                }
                choice => Input::wire(["position", "normal"][choice as usize % 2]),
            };
            node = node.with(port, input);
        }
        graph.nodes.insert(format!("n{index}").into(), node);
        strands.push_back(Input::wire(&format!("n{index}")));
    }
    graph.nodes.insert("out".into(), Node::new("output").with("color", Input::wire(&format!("n{}", count - 1))));
    graph
}

pub fn project(graph: Graph) -> Project {
    Project::new(graph, Location::new("bench.ron"))
}
