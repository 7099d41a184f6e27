//! The WGSL that is written.

use super::body;
use crate::random_graph::Generator;
use crate::support::{PLANE, assert_valid_wgsl, builtin, nodes, probe_centre, program, project, stage};
use fogwire::base::{Location, Value};
use fogwire::codegen::{wgsl, wgsl_for};
use fogwire::compile::{Options, compile};
use fogwire::document::{Graph, Input, Node, Param};
use fogwire::project::Project;

#[test]
fn an_export_reads_as_written_by_hand() {
    let rim = project(
        r#"(version: 1, name: "Soft rim", material: (blend: Alpha, cull: Off),
        params: {"tint": (value: Color(1.0, 0.8, 0.5, 1.0)), "strength": (value: Float(1.0), range: (0.0, 4.0), doc: "How solid it is.")},
        nodes: {
            "facing": (op: "dot", inputs: {"a": Wire("view"), "b": Wire("normal~x7k2")}),
            "normal~x7k2": (op: "normal"),
            "out": (op: "output", inputs: {"color": Param("tint"), "alpha": Wire("scaled")}),
            "scaled": (op: "multiply", inputs: {"a": Wire("facing"), "b": Param("strength")}),
            "unused": (op: "noise"),
            "view": (op: "view_dir"),
        })"#,
    );
    let shader = wgsl(&program(&rim));
    insta::assert_snapshot!(shader.text);
    let (line, _) = shader.node_lines.iter().find(|(_, node)| *node == "scaled").unwrap();
    assert_eq!(shader.text.lines().nth(line).unwrap().trim(), "let scaled = facing * params.strength;");
}

#[test]
fn shipped_graphs_are_valid_everywhere() {
    assert_valid_wgsl(crate::support::shipped_graphs().flat_map(|(name, _)| {
        let program = program(&builtin(&name));
        assert!(program.problems.0.is_empty(), "{name}: {:?}", program.problems.0);
        [false, true].map(|faces_camera| (format!("{name}_{faces_camera}"), wgsl_for(&program, faces_camera).text))
    }));
}

#[test]
fn random_graphs_are_valid_everywhere() {
    assert_valid_wgsl((0..120).map(|seed| {
        let mut graph = Generator::graph(seed, 25, &[]);
        // Some run in the vertex stage too, and some are lit.
        graph.settings.material.lit = seed % 3 == 0;
        if seed % 4 == 0 {
            let color = graph.nodes["out"].inputs.get("color").unwrap().clone();
            graph.nodes["out"].inputs.set("offset", color);
        }
        (format!("seed_{seed}"), wgsl(&program(&Project::new(graph, Location::new("a.ron")))).text)
    }));
}

#[test]
fn any_name_becomes_an_identifier_of_its_own() {
    let names = [
        "target",
        "mix",
        "2x",
        "a b",
        "a_b",
        "a_b_2",
        "größe",
        "line\nbreak",
        "a */ b",
        "",
        "_",
        "雲",
        "in",
        "params",
        "x\u{2028}y",
        "node_divide_f32",
    ];
    let mut graph = Graph::default();
    graph.settings.name = "evil\n@compute fn".into();
    let mut sum = Input::from(Value::Float(0.0));
    for (index, name) in names.into_iter().enumerate() {
        graph.params.insert(name.into(), Param { doc: name.into(), ..Param::new(Value::Float((1 << index) as f32)) });
        let half = Node::new("divide").with("a", Input::Param(name.into())).with("b", Value::Float(2.0));
        graph.nodes.insert(format!("{name}~half").into(), half);
        graph
            .nodes
            .insert(name.into(), Node::new("add").with("a", sum).with("b", Input::wire(&format!("{name}~half"))));
        sum = Input::wire(name);
    }
    graph.nodes.insert("out".into(), Node::new("output").with("color", sum));
    let project = Project::new(graph, Location::new("a.ron"));
    assert_valid_wgsl([("names".into(), wgsl(&program(&project)).text)]);
    assert_eq!(probe_centre(&mut stage(project, PLANE), names[15]), [65535.0 / 2.0]);
}

#[test]
fn constants_reach_the_gpu_bit_for_bit() {
    let numbers = [1e-7, 1.0 / 7.0, 273_758.56, -1.0, f32::MAX, f32::MIN, 7.038_531e-26, f32::MIN_POSITIVE];
    let mut shaders = Vec::new();
    for lanes in numbers.chunks(4) {
        let value = fogwire::base::ron_text::inline(&Value::from_components(lanes).unwrap());
        let graph = nodes(&format!(
            r#""c": (op: "vec4", inputs: {{"value": {value}}}), "out": (op: "output", inputs: {{"color": Wire("c")}})"#
        ));
        shaders.push((format!("constants_{}", shaders.len()), wgsl(&program(&graph)).text));
        assert_eq!(probe_centre(&mut stage(graph, PLANE), "c"), lanes);
    }
    assert_valid_wgsl(shaders);
}

#[test]
fn constants_that_wgsl_would_refuse_early_are_left_to_the_gpu() {
    let cases = [
        ("multiply", r#""a": Float(1e38), "b": Float(1e38)"#),
        ("exp", r#""x": Float(1000)"#),
        ("normalize", r#""x": Vec3(0, 0, 0)"#),
        ("smoothstep", r#""low": Float(0.5), "high": Float(0.5), "x": Wire("t")"#),
        ("clamp", r#""low": Float(1), "high": Float(0), "x": Wire("t")"#),
        ("divide", r#""a": Float(1), "b": Float(0)"#),
        ("negate", r#""x": Float(-1)"#),
    ];
    assert_valid_wgsl(cases.map(|(op, inputs)| {
        let graph = format!(r#""t": (op: "time"), "n": (op: "{op}", inputs: {{{inputs}}}), "out": (op: "output", inputs: {{"color": Wire("n")}})"#);
        (op.into(), wgsl(&program(&nodes(&graph))).text)
    }));
}

fn chain(length: usize, link: impl Fn(Input) -> Node) -> Project {
    let mut graph = Graph::default();
    graph.nodes.insert("n0".into(), Node::new("time"));
    graph.nodes.extend((0..length).map(|n| (format!("n{}", n + 1).into(), link(Input::wire(&format!("n{n}"))))));
    graph.nodes.insert("out".into(), Node::new("output").with("color", Input::wire(&format!("n{length}"))));
    Project::new(graph, Location::new("a.ron"))
}

#[test]
fn a_shared_value_is_written_once() {
    assert_eq!(body(&chain(40, |x| Node::new("add").with("a", x.clone()).with("b", x))).len(), 41);
    let twins = r#""t": (op: "time"), "a": (op: "sin", inputs: {"x": Wire("t")}), "b": (op: "sin", inputs: {"x": Wire("t")}),
        "sum": (op: "add", inputs: {"a": Wire("a"), "b": Wire("b")}), "out": (op: "output", inputs: {"color": Wire("sum")})"#;
    assert_eq!(body(&nodes(twins)).concat().matches("sin(").count(), 1);
}

#[test]
fn long_chains_need_no_stack() {
    assert_eq!(body(&chain(50_000, |x| Node::new("sin").with("x", x))).len(), 50_001);
    let branches = chain(500, |x| Node::new("branch").with("condition", Input::wire("n0")).with("if_true", x));
    assert_valid_wgsl([("branches".into(), wgsl(&program(&branches)).text)]);
}

#[test]
fn parameters_lie_where_the_layout_says() {
    let graph = project(
        r#"(version: 1, params: {"a": (value: Vec3(1, 2, 3)), "b": (value: Vec3(4, 5, 6)), "c": (value: Vec2(7, 8)), "d": (value: Float(9)),
        "e": (value: Gradient(stops: [(0, (1, 2, 3, 4))])), "f": (value: Float(10))},
        nodes: {"out": (op: "output"), "a": (op: "abs", inputs: {"x": Param("a")}), "b": (op: "abs", inputs: {"x": Param("b")}),
        "c": (op: "abs", inputs: {"x": Param("c")}), "d": (op: "abs", inputs: {"x": Param("d")}),
        "e": (op: "gradient_sample", inputs: {"gradient": Param("e")}), "f": (op: "abs", inputs: {"x": Param("f")})})"#,
    );
    let shader = wgsl(&program(&graph));
    let module = newest_naga::front::wgsl::parse_str(&shader.text).unwrap();
    let (_, params) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Params")).unwrap();
    let newest_naga::TypeInner::Struct { members, span } = &params.inner else { panic!() };
    assert!(
        members.iter().map(|member| member.offset as usize).eq(shader.params.fields.iter().map(|field| field.offset))
    );
    assert_eq!(*span as usize, shader.params.size);
    let mut stage = stage(graph, PLANE);
    let read: Vec<f32> =
        ["a", "b", "c", "d", "e", "f"].into_iter().flat_map(|node| probe_centre(&mut stage, node)).collect();
    assert_eq!(read, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 2.0, 3.0, 4.0, 10.0]);
    assert!(!wgsl(&program(&nodes(""))).text.contains("Params"));
}

#[test]
fn a_live_shader_does_not_change_with_its_values() {
    let live = |value: &str, stop: &str| {
        let graph = nodes(&format!(
            r#""a": (op: "add", inputs: {{"a": Float(1), {value}}}), "out": (op: "output", inputs: {{"color": Wire("g")}}),
            "g": (op: "gradient_sample", inputs: {{"t": Wire("a"), "gradient": Gradient(stops: [(0, (0, 0, 0, 1)), {stop}])}})"#
        ));
        wgsl(&compile(graph.source(), &Options { live: true, ..Options::default() })).text
    };
    assert_eq!(live("", ""), live(r#""b": Float(1)"#, "(0.5, (1, 0, 0, 1))"));
}

#[test]
fn the_order_of_a_files_nodes_does_not_change_the_export() {
    let graph = Generator::graph(7, 40, &[]);
    let mut reversed = graph.clone();
    reversed.nodes.reverse();
    let [a, b] = [graph, reversed].map(|graph| wgsl(&program(&Project::new(graph, Location::new("a.ron")))).text);
    assert_eq!(a, b);
}
