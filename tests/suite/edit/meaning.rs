//! Edits that promise to keep the picture do keep it.

use super::{Desk, ids};
use crate::random_graph::{Generator, SMOOTH};
use crate::support::{PLANE, assert_close, probe_centre, shipped_graphs, stage};
use fastrand::Rng;
use fogwire::base::{Location, Name, Problem, Value, ron_text};
use fogwire::compile::{Id, Op, Options, Program, compile};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::edit::{self, Ids};
use fogwire::project::Project;
use glam::Vec2;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

const HOSTILE: [&str; 10] = ["result", "Result", "uv", "position", "GAIN", "gain", "a b", "\"", "value", "größe"];

/// A hash of the expression behind each output, with no names, and each parameter as its value.
fn meaning(program: &Program) -> Vec<Option<u64>> {
    let mut hashes: Vec<u64> = Vec::new();
    for instruction in &program.instructions {
        let op = match instruction.op {
            Op::Slot(slot) => {
                let slot = &program.slots[slot as usize];
                match &slot.value {
                    Value::Texture(texture) => format!("{:?}", (&slot.image, texture.srgb, slot.value.sampling())),
                    Value::Volume(volume) => format!("{:?}", (&slot.image, volume.slices)),
                    value @ (Value::Gradient(_) | Value::Curve(_)) => ron_text::inline(value),
                    number => format!("{:?}", number.components()),
                }
            }
            Op::Call { callee, output } => {
                let function = &program.callees[callee as usize].function;
                // An expression's function is named after its code, and so after its inputs.
                format!("{} {output}", if function.is_typed { "expression" } else { &function.name })
            }
            Op::Loop(_) => "loop".into(),
            Op::Index(_) => "index".into(),
            Op::Carried { index, .. } => format!("carried {index}"),
            op => format!("{op:?}"),
        };
        let args: Vec<u64> = instruction.args.iter().map(|arg| hashes[arg.index()]).collect();
        let parts = (op, instruction.ty, instruction.loops.len(), args);
        hashes.push(BuildHasherDefault::<DefaultHasher>::new().hash_one(parts));
    }
    let outputs = &program.outputs;
    let roots = [Some(outputs.color), outputs.alpha, outputs.alpha_clip].into_iter();
    let roots = roots.chain(outputs.surface.iter().map(|(_, id)| Some(*id))).chain([outputs.offset]);
    roots.map(|root: Option<Id>| root.map(|id| hashes[id.index()])).collect()
}

impl Desk {
    /// The graph as a command would find it after a save.
    fn reopened(&self) -> Project {
        Project::new(Graph::from_ron(&self.graph().to_ron(), &self.file).unwrap(), self.file.clone())
    }

    fn meaning(&self) -> (Vec<Option<u64>>, bool) {
        let program = compile(self.reopened().source(), &Options::default());
        (meaning(&program), program.problems.has_errors())
    }

    /// Groups the nodes, and checks that the picture is kept or that nothing happened.
    #[track_caller]
    fn group(&mut self, selection: &Ids, path: &Path) -> Result<Name, Problem> {
        let (before, text) = (self.meaning(), self.graph().to_ron());
        let made = self.edit().make_subgraph(selection, &Location::new(path), |_| Some(Vec2::ZERO));
        let made = made.and_then(|(id, subgraph)| subgraph.save(path).map(|()| id));
        assert_eq!(self.meaning(), before, "grouping {selection:?} in {text}");
        assert_eq!(self.graph().to_ron() != text, made.is_ok());
        made
    }
}

/// A random graph with muted nodes, awkward names, inputs left out, and wires of every kind.
fn awkward_graph(seed: u64, ops: &[&str], folder: &Path) -> Desk {
    let mut random = Rng::with_seed(seed);
    let mut desk = Desk::new(Generator::graph(seed, 14, ops), Location::new(folder.join("main.ron")));
    let mut editing = desk.edit();
    for id in editing.graph().nodes.keys().cloned().collect::<Vec<_>>() {
        let signature = editing.signature(&id).unwrap();
        for port in signature.inputs.iter().filter(|port| port.name != "zone") {
            if !port.ty.is_number() {
                let holder = editing.add(Node::new("reroute").with("x", port.default.clone()), Vec2::ZERO);
                editing.set_input(&id, &port.name, Input::wire(&holder[0]));
            } else if random.u8(..10) == 0 && id != "out" {
                editing.disconnect(&id, &port.name);
            }
        }
        if random.u8(..5) == 0 && !signature.op.starts_with("repeat") {
            edit::set_muted(editing.document, &ids(&[&id]), true);
        }
        if random.u8(..3) == 0 {
            edit::rename_node(editing.document, &id, random.choice(HOSTILE).unwrap()).unwrap();
        }
    }
    desk
}

/// A node, with some of what it reads and now and then a stray one.
fn random_selection(graph: &Graph, random: &mut Rng) -> Ids {
    let mut all: Vec<_> = graph.nodes.keys().cloned().collect();
    all.sort();
    let mut chosen = vec![random.choice(&all).unwrap().clone()];
    for _ in 0..random.usize(..8) {
        let reader = &graph.nodes[random.choice(&chosen).unwrap()];
        let sources: Vec<_> = reader.inputs.wires().map(|(_, wire)| wire.node.clone()).collect();
        chosen.extend(if random.u8(..12) == 0 { random.choice(&all).cloned() } else { random.choice(sources) });
    }
    chosen.into_iter().collect()
}

/// Groups three times over, each time into a deeper folder, and gives how often it was not refused.
fn group_at_random(desk: &mut Desk, folder: &Path, random: &mut Rng) -> usize {
    std::fs::create_dir_all(folder.join("a/b")).unwrap();
    let mut made = 0;
    for path in ["one.ron", "a/two.ron", "a/b/three.ron"] {
        let selection = random_selection(desk.graph(), random);
        match desk.group(&selection, &folder.join(path)) {
            Ok(_) => made += 1,
            Err(refusal) => {
                let causes = ["comes back", "select the nodes", "partly inside a loop", "changes its width"];
                assert!(causes.iter().any(|cause| refusal.message.contains(cause)), "{refusal}");
            }
        }
    }
    made
}

#[test]
fn grouping_keeps_random_graphs() {
    fastrand::seed(1);
    let mut made = 0;
    for seed in 0..120 {
        let folder = tempfile::tempdir().unwrap();
        let mut desk = awkward_graph(seed, if seed % 2 == 0 { &[] } else { &SMOOTH }, folder.path());
        made += group_at_random(&mut desk, folder.path(), &mut Rng::with_seed(seed));
    }
    assert!(made > 240, "only {made} of 360 selections were grouped");
}

#[test]
fn grouping_keeps_shipped_graphs() {
    let (mut made, mut tried) = (0, 0);
    for (index, (name, _)) in shipped_graphs().enumerate() {
        for round in 0..2 {
            let (folder, file) = (tempfile::tempdir().unwrap(), Location::new(format!("builtin:{name}")));
            let mut desk = Desk::new(Graph::load(&file).unwrap(), file);
            made += group_at_random(&mut desk, folder.path(), &mut Rng::with_seed(2 * index as u64 + round));
            tried += 3;
        }
    }
    assert!(made > tried / 2, "only {made} of {tried} selections were grouped");
}

#[test]
fn grouped_graphs_draw_the_same_colour() {
    fastrand::seed(2);
    for seed in 0..4 {
        let folder = tempfile::tempdir().unwrap();
        let mut desk = awkward_graph(seed, &SMOOTH, folder.path());
        let (output, _) = desk.graph().nodes.iter().find(|(_, node)| node.op == "output").unwrap();
        let output = output.clone();
        let before = probe_centre(&mut stage(desk.reopened(), PLANE), &output);
        assert!(group_at_random(&mut desk, folder.path(), &mut Rng::with_seed(seed)) > 0);
        assert_close(&probe_centre(&mut stage(desk.reopened(), PLANE), &output), &before, 1e-5);
    }
}

/// Groups these nodes of a graph with these entries.
fn grouped(nodes: &str, selection: &[&str]) -> Result<Graph, Problem> {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::at(folder.path().join("main.ron"), &format!("nodes: {{{nodes}}}"));
    let path = folder.path().join("part.ron");
    let made = desk.group(&ids(selection), &path);
    made.map(|_| Graph::load(&Location::new(path)).unwrap())
}

#[test]
fn a_muted_node_passes_on_the_same_input_in_a_subgraph() {
    let nodes = r#""uv": (op: "uv"), "m": (op: "multiply", muted: true, inputs: {"a": Float(0.25), "b": Wire("uv")}),
        "out": (op: "output", inputs: {"color": Wire("m")})"#;
    assert!(grouped(nodes, &["m"]).unwrap().nodes["m"].muted);
}

const LOOP: &str = r#""uv": (op: "uv"),
    "start": (op: "repeat", inputs: {"p": Float(0)}),
    "wave": (op: "sin", inputs: {"x": Wire("start.p")}),
    "more": (op: "add", inputs: {"a": Wire("wave"), "b": Wire("fixed")}),
    "fixed": (op: "cos", inputs: {"x": Wire("uv")}),
    "unread": (op: "split", inputs: {"x": Wire("start.p")}),
    "end": (op: "repeat_end", inputs: {"zone": Wire("start.zone"), "p": Wire("more")}),
    "out": (op: "output", inputs: {"color": Wire("end"), "emission": Wire("fixed")})"#;

#[test]
fn loops_are_grouped_whole_or_from_inside() {
    assert_eq!(grouped(LOOP, &["wave"]).unwrap().params[0].value, Value::Vec2([0.0; 2]), "the loop widens it");
    assert!(grouped(LOOP, &["start", "wave", "more", "unread"]).unwrap().nodes.contains_key("end"));
    assert!(grouped(LOOP, &["start", "wave"]).unwrap_err().message.contains("comes back"));
    assert!(grouped(LOOP, &["wave", "fixed"]).unwrap_err().message.contains("partly inside a loop"));
}

#[test]
fn at_raymarch_and_per_vertex_reach_through_a_subgraph() {
    let nodes = r#""p": (op: "position"), "n": (op: "noise"), "far": (op: "length", inputs: {"x": Wire("p")}),
        "sum": (op: "add", inputs: {"a": Wire("n"), "b": Wire("far")}),
        "there": (op: "at", inputs: {"value": Wire("sum"), "position": Vec3(1, 2, 3)}),
        "coarse": (op: "per_vertex", inputs: {"x": Wire("there")}),
        "cloud": (op: "raymarch", inputs: {"density": Wire("sum"), "color": Wire("coarse")}),
        "out": (op: "output", inputs: {"color": Wire("cloud"), "offset": Wire("sum")})"#;
    for id in ["p", "n", "far", "sum", "there", "coarse", "cloud"] {
        grouped(nodes, &[id]).unwrap();
    }
}

#[test]
fn broken_graphs_are_grouped_as_they_are_or_not_at_all() {
    let nodes = r#""lost": (op: "add", inputs: {"a": Wire("result"), "b": Float(2)}), "odd": (op: "nonesuch"),
        "far": (op: "mix", inputs: {"a": Wire("lost"), "b": Wire("odd"), "t": Wire("lost.none")}),
        "out": (op: "output", inputs: {"color": Wire("far")})"#;
    assert!(!grouped(nodes, &["lost", "far"]).unwrap().nodes.contains_key("result"));
    for id in ["lost", "far"] {
        assert!(grouped(nodes, &[id]).unwrap_err().message.contains("mend the error"));
    }
    assert_eq!(
        grouped(r#""t": (op: "time"), "s": (op: "sin", inputs: {"x": Wire("t")})"#, &["s"]).unwrap().params.len(),
        1
    );
}

#[test]
fn a_grouped_subgraph_gives_its_users_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let inner = r#"params: {"uv": (value: Vec2(0, 0)), "UV": (value: Float(1), unwired: "time"), "k": (value: Vec3(1, 2, 3))},
        nodes: {"a": (op: "add", inputs: {"a": Param("k"), "b": Param("UV")}),
            "b": (op: "multiply", inputs: {"a": Wire("a"), "b": Param("uv")}),
            "r": (op: "result", inputs: {"first": Wire("b"), "second": Wire("a")})}"#;
    let user = r#"nodes: {"s": (op: "inner.ron", inputs: {"k": Float(4)}),
        "out": (op: "output", inputs: {"color": Wire("s"), "offset": Wire("s.second")})}"#;
    let (path, user) = (folder.path().join("inner.ron"), Desk::at(folder.path().join("user.ron"), user));
    let mut inner = Desk::at(&path, inner);
    inner.graph().save(&path).unwrap();
    let before = user.meaning();
    for id in ["b", "a"] {
        inner.group(&ids(&[id]), &folder.path().join(format!("{id}.ron"))).unwrap();
        inner.graph().save(&path).unwrap();
        assert_eq!((user.meaning(), before.1), (before.clone(), false));
    }
}

/// One of the edits that only rearrange.
fn rearrange(desk: &mut Desk, folder: &Path, random: &mut Rng) -> Option<()> {
    let mut nodes: Vec<_> = desk.graph().nodes.keys().cloned().collect();
    nodes.sort();
    let (id, name) = (random.choice(nodes)?, random.choice(HOSTILE)?);
    let mut editing = desk.edit();
    let port = random.choice(&editing.signature(&id)?.inputs).map(|port| port.name.clone());
    let param = random.choice(editing.graph().params.keys()).cloned();
    // A given `alpha_clip` or `offset` makes a program of another shape, and the same picture.
    let is_optional = |port: &str| matches!(port, "alpha_clip" | "offset");
    match random.u8(..8) {
        0 | 1 => drop(editing.expose(&id, &port.filter(|port| !is_optional(port))?)),
        2 => edit::remove_param(editing.document, &param?),
        3 => drop(edit::rename_node(editing.document, &id, name)),
        4 => drop(editing.rename_port(&id, &port?, name)),
        // Naming a subgraph's input `uv` or `position` is how one asks for that node.
        5 if !matches!(name, "uv" | "position") => drop(edit::rename_param(editing.document, &param?, name)),
        6 => {
            let reroute = editing.add(Node::new("reroute"), Vec2::ZERO);
            editing.splice(&reroute[0], &id, &port?).ok()?;
        }
        _ => {
            let moved = Location::new(folder.join(random.choice(["main.ron", "a/main.ron", "a/b/main.ron"])?));
            desk.document.rewrite(|graph| graph.relocate(&desk.file, &moved));
            *desk = Desk::new(desk.graph().clone(), moved);
        }
    }
    Some(())
}

#[test]
fn exposing_removing_renaming_rerouting_moving_and_pasting_keep_the_picture() {
    fastrand::seed(3);
    let shipped = shipped_graphs().map(|(name, _)| Some(Location::new(format!("builtin:{name}"))));
    for (seed, file) in (0..).zip(shipped.chain(std::iter::repeat_n(None, 30))) {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let mut desk = match file {
            Some(file) => Desk::new(Graph::load(&file).unwrap(), file),
            None => awkward_graph(seed, &[], folder.path()),
        };
        group_at_random(&mut desk, folder.path(), &mut random);
        let before = desk.meaning();
        for _ in 0..16 {
            let text = desk.graph().to_ron();
            rearrange(&mut desk, folder.path(), &mut random);
            assert_eq!(desk.meaning(), before, "from {text} to {}", desk.graph().to_ron());
        }
        let all = desk.graph().nodes.keys().cloned().collect();
        let empty = Graph { settings: desk.graph().settings.clone(), ..Graph::default() };
        let mut other = Desk::new(empty, Location::new(folder.path().join("a/b/other.ron")));
        other.edit().paste(&desk.edit().copy(&all, |_| None), Vec2::ZERO).unwrap();
        assert_eq!(other.meaning(), before, "pasting {}", desk.graph().to_ron());
    }
}

#[test]
fn an_exposed_default_of_a_subgraph_names_the_same_image() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    let text = r#"(version: 1, params: {"map": (value: Texture(path: "map.png"))},
        nodes: {"r": (op: "result", inputs: {"x": Param("map")})})"#;
    std::fs::write(folder.path().join("parts/part.ron"), text).unwrap();
    let mut desk =
        Desk::at(folder.path().join("main.ron"), r#"nodes: {"p": (op: "parts/part.ron"), "n": (op: "noise")}"#);
    let name = desk.edit().expose("p", "map").unwrap();
    assert_eq!(desk.graph().params[&name].value.path(), Some("parts/map.png"));
    assert_eq!(desk.edit().expose("n", "position"), None, "it reads the position, which is no value");
}

#[test]
fn an_expressions_input_takes_no_name_that_would_change_its_code() {
    let mut desk = Desk::with(r#"nodes: {"e": (op: "expression", text: "sin(a)", inputs: {"a": Float(1)})}"#);
    for name in ["sin", "a b", "let"] {
        assert!(desk.edit().rename_port("e", "a", name).is_err(), "{name}");
    }
    let mut desk = Desk::with(&format!("nodes: {{{}}}", LOOP.replace("start.p", "start.P")));
    desk.edit().rename_port("start", "p", "sum").unwrap();
    assert_eq!(desk.input("wave", "x"), Some(Input::Wire(Wire::parse("start.sum"))));
}
