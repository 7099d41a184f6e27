//! What `check` accepts exports, passes Tint and draws. `FOGWIRE_SEEDS=50` tries 50 times as many seeds.

use super::files;
use super::hostile::{self, NAMES, Type};
use crate::support::{PLANE, assert_valid_wgsl, fogwire, program, stage, tint_faults};
use fastrand::Rng;
use fogwire::base::{Location, Value};
use fogwire::codegen::wgsl;
use fogwire::compile::{Options, compile};
use fogwire::document::{Graph, Input, Node, Param};
use fogwire::export::{self, Target};
use fogwire::library::{Body, Library};
use fogwire::project::Project;
use fogwire::render::Evaluator;

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FOGWIRE_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Tint's warnings, such as of unreachable code, are the user's own business.
fn assert_accepted(shaders: Vec<(String, String)>) {
    let mut faults = Vec::new();
    for (name, text) in &shaders {
        let checked = fogwire::wgsl::validate(text).map(drop).map_err(|invalid| invalid.message).and_then(|()| {
            newest_naga::front::wgsl::parse_str(text).map(drop).map_err(|error| error.emit_to_string(text))
        });
        faults.extend(checked.err().map(|fault| (name.clone(), fault)));
    }
    for batch in shaders.chunks(2000) {
        faults.extend(tint_faults(batch.to_vec()).into_iter().filter(|(_, fault)| fault.contains("error:")));
    }
    let listed: Vec<_> = faults.iter().take(40).map(|(name, fault)| format!("{name}\n    {fault}")).collect();
    assert!(faults.is_empty(), "{} faults in {} shaders:\n{}", faults.len(), shaders.len(), listed.join("\n"));
}

/// A node with the inputs `a`, `b` and `c`, which vary or are constants, computed per pixel or per vertex.
fn around(node: Node, random: &mut Rng) -> Graph {
    let mut graph = Graph::default();
    graph.nodes.extend(["position", "eye_depth"].map(|op| (op.into(), Node::new(op))));
    let mut input = |source: &str, width| match random.bool() {
        true => Input::wire(source),
        false => hostile::extreme(random, width).into(),
    };
    let node = node.with("a", input("eye_depth", 1)).with("b", input("position", 3)).with("c", input("eye_depth", 1));
    graph.nodes.insert("it".into(), node);
    let port = if random.u32(..4) == 0 { "offset" } else { "color" };
    graph.nodes.insert("out".into(), Node::new("output").with(port, Input::wire("it")));
    graph
}

/// The shader of a graph that has no error. One that has must have it on the node `it`.
fn shader_if_accepted(project: &Project) -> Option<String> {
    let program = compile(project.source(), &Options::default());
    let is_marked = program.problems.0.iter().any(|problem| problem.node().is_some_and(|node| node == "it"));
    assert_eq!(program.problems.has_errors(), is_marked, "{:?}", program.problems.0);
    (!is_marked).then(|| wgsl(&program).text)
}

#[test]
fn an_expression_is_refused_on_its_node_or_is_valid() {
    let accepted = seeds(800).filter_map(|seed| {
        let mut random = Rng::with_seed(seed);
        let ty = [Type::Float, Type::Float, Type::Vector, Type::Int, Type::Uint, Type::Bool][random.usize(..6)];
        let text = hostile::expression(&mut random, ty, 1 + seed as u32 % 3);
        let graph = around(Node { text: text.clone(), ..Node::new("expression") }, &mut random);
        Some((format!("{seed}: {text}"), shader_if_accepted(&Project::new(graph, Location::new("a.ron")))?))
    });
    let accepted: Vec<_> = accepted.collect();
    assert!(accepted.len() > seeds(800).count() / 3, "only {} were accepted", accepted.len());
    assert_accepted(accepted);
}

#[test]
fn a_file_of_nodes_is_refused_on_its_node_or_is_valid() {
    let accepted = seeds(200).filter_map(|seed| {
        let mut random = Rng::with_seed(seed);
        let text = hostile::node_file(&mut random);
        let graph = around(Node::new("a.nodes.wgsl#it"), &mut random).to_ron();
        let (project, _folder) = files(&[("main.ron", &graph), ("a.nodes.wgsl", &text)]);
        Some((format!("{seed}: {text}"), shader_if_accepted(&project)?))
    });
    let accepted: Vec<_> = accepted.collect();
    assert!(accepted.len() > seeds(200).count() / 5, "only {} were accepted", accepted.len());
    assert_accepted(accepted);
}

#[test]
fn library_nodes_are_valid_with_any_constants() {
    let shaders = seeds(12).map(|seed| {
        let mut random = Rng::with_seed(seed);
        let mut graph = Graph::default();
        let mut sum = Input::from(Value::Float(0.0));
        let is_plain = |signature: &&std::sync::Arc<fogwire::library::Signature>| {
            matches!(signature.body, Body::Function(_)) && !signature.screen_only
        };
        for signature in Library::builtin().signatures().filter(is_plain) {
            let mut node = Node::new(signature.op.clone());
            for port in signature.inputs.iter().filter(|port| port.ty.is_number()) {
                let width = 1 + seed as usize % 4;
                node = node.with(&port.name, hostile::extreme(&mut random, width));
            }
            graph.nodes.insert(signature.op.clone(), node);
            for output in &signature.outputs {
                let id = format!("with {} {}", signature.op, output.name);
                let value = Input::wire(&format!("{}.{}", signature.op, output.name));
                graph.nodes.insert(id.as_str().into(), Node::new("add").with("a", sum).with("b", value));
                sum = Input::wire(&id);
            }
        }
        graph.nodes.insert("out".into(), Node::new("output").with(if seed % 3 == 0 { "offset" } else { "color" }, sum));
        (seed.to_string(), wgsl(&program(&Project::new(graph, Location::new("a.ron")))).text)
    });
    assert_valid_wgsl(shaders);
}

#[test]
fn any_name_serves_for_a_graph_a_node_a_parameter_a_varying_and_an_image() {
    let graph = |name: &str, role: usize| {
        let id = |own: usize| if own == role { name.to_owned() } else { format!("other {own}") };
        let mut graph = Graph::default();
        graph.settings.name = name.into();
        graph.settings.material.lit = true;
        graph.params.insert(name.into(), Param { doc: name.into(), ..Param::new(Value::Float(0.5)) });
        let nodes = [
            Node::new("divide").with("a", Input::Param(name.into())).with("b", Input::wire("the depth")),
            Node::new("per_vertex").with("x", Input::wire(&id(0))),
            Node::new("texture_sample").with("uv", Input::wire(&id(1))),
            Node::new("gradient_sample").with("t", Input::wire(&id(2))),
        ];
        graph.nodes.extend(nodes.into_iter().enumerate().map(|(own, node)| (id(own).into(), node)));
        graph.nodes.insert("the depth".into(), Node::new("depth_diff"));
        let output = Node::new("output").with("color", Input::wire(&id(3))).with("metallic", Input::wire(&id(0)));
        graph.nodes.insert("the end".into(), output);
        Project::new(graph, Location::new("a.ron"))
    };
    let shaders = NAMES.iter().flat_map(|name| (0..4).map(move |role| (name, role)));
    assert_accepted(
        shaders.map(|(name, role)| (format!("{name:?} as {role}"), wgsl(&program(&graph(name, role))).text)).collect(),
    );
    // The software driver's shaders are rewritten once more.
    for name in ["unknown_zero", "var<uniform> x: f32", "view"] {
        stage(graph(name, 0), PLANE);
    }
}

#[test]
fn check_agrees_with_export_tint_and_the_renderer() {
    let mut shaders = Vec::new();
    for seed in seeds(24) {
        let (text, nodes) = (hostile::graph(seed).to_ron(), hostile::node_file(&mut Rng::with_seed(seed)));
        let (project, folder) = files(&[("main.ron", &text), ("a.nodes.wgsl", &nodes)]);
        let context = format!("seed {seed}:\n{text}\n{nodes}");
        let checked = fogwire(folder.path(), &["check", "main.ron"]);
        let export = |target, function| {
            let options = export::Options { target, function, effect_only: true, ..export::Options::default() };
            export::files(&project, &options, &folder.path().join("out"))
        };
        if !checked.status.success() {
            assert_eq!(checked.status.code(), Some(1), "{context}");
            let problems = export(Target::Wgsl, false).err().unwrap_or_else(|| panic!("only check refuses {context}"));
            assert!(
                problems.0.iter().any(|problem| problem.is_error() && problem.node().is_some()),
                "{problems}{context}"
            );
            continue;
        }
        for target in Target::ALL {
            if let Err(problems) = export(target, false) {
                let is_bevys =
                    |problem: &fogwire::base::Problem| problem.message.contains("Bevy") && problem.node().is_some();
                assert!(problems.0.iter().all(is_bevys), "{target:?}: {problems}{context}");
            }
        }
        for function in [false, true] {
            let shader = export::Shader::new(&project, &export::ShaderOptions { function, ..Default::default() });
            shaders.push((context.clone(), shader.unwrap_or_else(|problems| panic!("{problems}{context}")).text));
        }
        if seed % 4 == 0 {
            let mut renderer = stage(project, PLANE);
            for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
                let drawn = renderer.linear_picture(&renderer.view([4, 4], 0.0), evaluator);
                drawn.unwrap_or_else(|problem| panic!("{problem}\n{context}"));
            }
        }
    }
    assert!(shaders.len() >= seeds(24).count() / 2, "only {} graphs were accepted", shaders.len() / 2);
    assert_accepted(shaders);
}
