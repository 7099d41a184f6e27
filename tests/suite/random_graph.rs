//! Seeded random graphs.

use fogwire::base::{Name, Value};
use fogwire::document::{Blend, Graph, Input, Node, Param};
use fogwire::library::{Body, Library, Signature};

/// Ops that are continuous and of modest slope, so two right evaluations of a deep graph stay close.
pub const SMOOTH: [&str; 17] = [
    "add",
    "subtract",
    "min",
    "max",
    "abs",
    "sin",
    "cos",
    "saturate",
    "one_minus",
    "length",
    "distance",
    "split",
    "combine",
    "position",
    "uv",
    "gradient_sample",
    "reroute",
];

pub struct Generator {
    random: fastrand::Rng,
    graph: Graph,
    ops: Vec<&'static Signature>,
}

impl Generator {
    /// A valid graph of about `size` nodes, with loops, branches and `at`. With no `ops`, it uses the whole library.
    pub fn graph(seed: u64, size: usize, ops: &[&str]) -> Graph {
        Generator::graph_and_wires(seed, size, ops).0
    }

    /// Also gives each value that is outside the loops.
    pub fn graph_and_wires(seed: u64, size: usize, ops: &[&str]) -> (Graph, Vec<String>) {
        let is_usable = |signature: &&Signature| match ops {
            [] => {
                matches!(signature.body, Body::Function(_)) && !signature.screen_only && signature.op != "baked_light"
            }
            ops => ops.contains(&signature.op.as_str()),
        };
        let ops = Library::builtin().signatures().map(|signature| &**signature).filter(is_usable).collect();
        let mut generator = Generator { random: fastrand::Rng::with_seed(seed), graph: Graph::default(), ops };
        for name in ["gain", "a b", "größe"] {
            let value = generator.value();
            generator.graph.params.insert(name.into(), Param::new(value));
        }
        let mut wires = vec![generator.add(Node::new("position")), generator.add(Node::new("uv"))];
        generator.grow(&mut wires, size, 0);
        let (color, alpha) = (Input::wire(wires.last().unwrap()), generator.input(&wires));
        generator.graph.nodes.insert("out".into(), Node::new("output").with("color", color).with("alpha", alpha));
        generator.graph.settings.material.blend = Blend::Alpha;
        (generator.graph, wires)
    }

    fn add(&mut self, node: Node) -> String {
        let id = format!("{}{}", node.op, self.graph.nodes.len());
        self.graph.nodes.insert(Name::new(&id), node);
        id
    }

    fn value(&mut self) -> Value {
        let lanes: Vec<f32> = (0..self.random.usize(1..=4)).map(|_| self.random.f32() * 2.0 - 1.0).collect();
        Value::from_components(&lanes).unwrap()
    }

    fn input(&mut self, wires: &[String]) -> Input {
        match self.random.u32(0..10) {
            0 => self.value().into(),
            1 => Input::Param(self.graph.params.get_index(self.random.usize(0..3)).unwrap().0.clone()),
            2..=4 => Input::wire(&wires[self.random.usize(0..wires.len())]),
            _ => Input::wire(&wires[wires.len() - 1 - self.random.usize(0..wires.len().min(3))]),
        }
    }

    fn grow(&mut self, wires: &mut Vec<String>, count: usize, depth: usize) {
        for _ in 0..count {
            let wire = match self.random.u32(0..16) {
                0 if depth < 2 => self.repeat(wires, depth),
                1 => {
                    // Depends on the pixel, with its edge between two columns of pixels.
                    let left =
                        self.add(Node::new("step").with("edge", Value::Float(0.5)).with("x", Input::wire("uv1")));
                    let node = Node::new("branch").with("condition", Input::wire(&left));
                    let node = node.with("if_true", self.input(wires)).with("if_false", self.input(wires));
                    self.add(node)
                }
                2 if depth == 0 => {
                    let node = Node::new("at").with("value", self.input(wires)).with("position", Input::wire("uv1"));
                    self.add(node)
                }
                _ => {
                    let signature = self.ops[self.random.usize(0..self.ops.len())];
                    let mut node = Node::new(signature.op.clone());
                    for port in signature.inputs.iter().filter(|port| port.ty.is_number()) {
                        node = node.with(&port.name, self.input(wires));
                    }
                    let port = &signature.outputs[self.random.usize(0..signature.outputs.len())].name;
                    format!("{}.{port}", self.add(node))
                }
            };
            wires.push(wire);
        }
    }

    fn repeat(&mut self, wires: &[String], depth: usize) -> String {
        let count = Value::Float(self.random.u32(0..4) as f32);
        let start = Node::new("repeat").with("count", count).with("p", self.input(wires)).with("q", self.input(wires));
        let start = self.add(start);
        let mut inside = wires.to_vec();
        inside.extend(["index", "p", "q"].map(|port| format!("{start}.{port}")));
        self.grow(&mut inside, 3, depth + 1);
        let mut end = Node::new("repeat_end").with("zone", Input::wire(&format!("{start}.zone")));
        end = end.with("p", self.input(&inside)).with("q", self.input(&inside));
        if self.random.bool() {
            let right = self.add(Node::new("step").with("edge", Input::wire("uv1")).with("x", Value::Float(0.25)));
            end = end.with("stop", Input::wire(&right));
        }
        format!("{}.{}", self.add(end), if self.random.bool() { "p" } else { "q" })
    }
}
