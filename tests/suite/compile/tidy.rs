//! What makes the WGSL short, and that it still computes what the interpreter does with the library's own functions.

use super::body;
use crate::random_graph::{Generator, SMOOTH};
use crate::render::interpreter::{both, share_differing};
use crate::support::{PLANE, assert_valid_wgsl, builtin, nodes, program, shipped_graphs, stage};
use fogwire::base::{Location, Value};
use fogwire::codegen::wgsl;
use fogwire::document::{Graph, Input, Node};
use fogwire::project::Project;
use fogwire::wgsl::Module;

/// A graph whose colour is the node `it`.
fn showing(entries: &str) -> Project {
    nodes(&format!(r#"{entries}, "out": (op: "output", inputs: {{"color": Wire("it")}})"#))
}

fn statements(project: &Project) -> Vec<String> {
    body(project).iter().map(|line| line.trim().to_owned()).collect()
}

#[test]
fn nodes_without_names_nest_and_those_with_names_do_not() {
    let graph = showing(
        r#""time~a": (op: "time"), "place": (op: "position"), "parts": (op: "split", inputs: {"x": Wire("place")}),
        "add~b": (op: "add", inputs: {"a": Wire("parts.y"), "b": Float(-2)}),
        "multiply_7": (op: "multiply", inputs: {"a": Wire("add~b"), "b": Wire("time~a")}),
        "phase": (op: "add", inputs: {"a": Wire("multiply_7"), "b": Wire("parts.x")}),
        "sin~c": (op: "sin", inputs: {"x": Wire("phase")}),
        "it": (op: "multiply_add", inputs: {"a": Wire("place"), "b": Wire("sin~c"), "c": Float(0.5)})"#,
    );
    let expected = [
        "let phase = (in.position.y - 2.0) * in.time + in.position.x;",
        "let it = in.position * sin(phase) + 0.5;",
        "return vec4f(it, 1.0);",
    ];
    assert_eq!(statements(&graph), expected);

    let shader = wgsl(&program(&graph));
    let lines_of = |id: &str| {
        let lines = shader.node_lines.iter().filter(|(_, node)| *node == id);
        Vec::from_iter(lines.map(|(line, _)| shader.text.lines().nth(line).unwrap().trim()))
    };
    assert_eq!(lines_of("add~b"), expected[..1]);
    assert_eq!(lines_of("sin~c"), expected[1..2]);
    assert_eq!(lines_of("place"), expected[..2]);
    assert_eq!(shader.node_lines.iter().next().unwrap().1, "phase");
}

#[test]
fn a_test_is_a_bool_and_a_counter_is_i() {
    let graph = showing(
        r#""time": (op: "time"), "sum": (op: "repeat", inputs: {"count": Float(8), "total": Float(0)}),
        "add": (op: "add", inputs: {"a": Wire("sum.total"), "b": Wire("sum.index")}),
        "step": (op: "step", inputs: {"edge": Wire("time"), "x": Wire("sum.index")}),
        "compare": (op: "compare", inputs: {"a": Wire("time"), "b": Float(1), "test": Float(2)}),
        "max": (op: "max", inputs: {"a": Wire("step"), "b": Wire("compare")}),
        "it": (op: "repeat_end", inputs: {"zone": Wire("sum.zone"), "stop": Wire("max"), "total": Wire("add")})"#,
    );
    let expected = [
        "let compare = in.time < 1.0;",
        "var sum_total = 0.0;",
        "for (var i = 0; i < 8; i++) {",
        "sum_total += f32(i);",
        "if f32(i) >= in.time || compare { break; }",
        "}",
        "return vec4f(vec3f(sum_total), 1.0);",
    ];
    assert_eq!(statements(&graph), expected);
}

#[test]
fn shipped_graphs_declare_before_their_functions_and_rename_nothing() {
    for (name, _) in shipped_graphs() {
        let project = builtin(&name);
        let items = Module::split(&wgsl(&program(&project)).text);
        let mut after_first_function = items.iter().skip_while(|item| !item.text.starts_with("fn "));
        assert!(after_first_function.all(|item| item.text.contains("fn ")), "{name}");
        for line in statements(&project) {
            let Some((_, value)) = line.strip_prefix("let ").and_then(|line| line.split_once(" = ")) else { continue };
            assert!(!value.starts_with(char::is_alphabetic) || value.contains([' ', '(', '[']), "{name}: {line}");
        }
    }
}

#[test]
fn a_custom_node_is_named_after_its_file_unless_that_name_is_taken() {
    let swell =
        "fn half(x: f32) -> f32 { return x * 0.5; }\nfn node_swell(x: f32) -> f32 { return half(sin(x)) + 0.5; }";
    let text_with = |id: &str| {
        let graph = format!(
            r#"(version: 1, nodes: {{"{id}": (op: "waves.nodes.wgsl#swell"), "out": (op: "output", inputs: {{"color": Wire("{id}")}})}})"#
        );
        wgsl(&program(&super::files(&[("a.ron", &graph), ("waves.nodes.wgsl", swell)]).0)).text
    };
    let [plain, clashing] = ["height", "waves_node_swell"].map(text_with);
    assert!(plain.contains("let height = waves_node_swell(") && plain.contains("fn waves_half("), "{plain}");
    assert!(!clashing.contains("fn waves_node_swell("), "{clashing}");
    assert_valid_wgsl([("plain".into(), plain), ("clashing".into(), clashing)]);
}

#[test]
fn constant_inputs_drop_guards_and_change_no_value() {
    let cases = [
        ("add", r#""a": X, "b": Float(0)"#, "x"),
        ("subtract", r#""a": Float(0), "b": X"#, "-x"),
        ("multiply", r#""a": X, "b": Float(-1)"#, "-x"),
        ("multiply_add", r#""a": X, "b": Float(3), "c": Float(0)"#, "x * 3.0"),
        ("multiply_add", r#""a": X, "b": Float(1), "c": Float(-2)"#, "x - 2.0"),
        ("divide", r#""a": X, "b": Vec3(2, -4, 8)"#, "x / vec3f(2.0, -4.0, 8.0)"),
        ("divide", r#""a": X, "b": Vec3(2, 0, 8)"#, "node_divide"),
        ("clamp", r#""x": X, "low": Float(-1), "high": Float(2)"#, "clamp(x"),
        ("clamp", r#""x": X, "low": Float(2), "high": Float(-1)"#, "min(max(x"),
        ("smoothstep", r#""x": X, "low": Float(-1), "high": Float(2)"#, "smoothstep("),
        ("smoothstep", r#""x": X, "low": Float(2), "high": Float(-1)"#, "1.0 - smoothstep("),
        ("smoothstep", r#""x": X, "low": Vec3(0, 1, 2), "high": Float(1)"#, "node_smoothstep"),
        ("smootherstep", r#""x": X, "low": Float(0), "high": Float(1)"#, "quintic_ease_vec3(saturate(x))"),
        ("smootherstep", r#""x": X, "low": Float(3), "high": Float(1)"#, "quintic_ease_vec3(linear_ramp"),
        ("linear_step", r#""x": X, "low": Float(0), "high": Float(-2)"#, "saturate(x /"),
        ("inverse_mix", r#""x": X, "a": Float(-1), "b": Float(3)"#, "(x + 1.0) / 4.0"),
        ("remap", r#""x": X, "to_low": Float(5), "to_high": Float(1)"#, "(x + 1.0) * -2.0 + 5.0"),
        ("power", r#""a": X, "b": Float(0.5)"#, "sqrt("),
        ("power", r#""a": X, "b": Float(3)"#, "x * x * x"),
        ("power", r#""a": X, "b": Float(4)"#, "pow(abs(x)"),
        ("power", r#""a": X, "b": Float(5)"#, "pow(abs(x)"),
        ("power", r#""a": X, "b": Float(2.2)"#, "pow(max(x"),
        ("compare", r#""a": X, "test": Float(1)"#, "vec3f(x != "),
        ("compare", r#""a": X, "test": Float(3)"#, "vec3f(x <= "),
        ("swizzle", r#""value": X, "x": Float(2), "y": Float(3), "z": Float(0), "w": Float(0)"#, "vec4f(x, 1.0).zwxx"),
        ("noise", r#""position": X"#, "value_noise_3d(x)"),
    ];
    let mut shaders = Vec::new();
    for (op, inputs, code) in cases {
        // From -4 to 4 across the plane, and exactly 0 in the middle component.
        let graph = showing(&format!(
            r#""position": (op: "position"), "x": (op: "multiply", inputs: {{"a": Wire("position"), "b": Float(8)}}),
            "it": (op: "{op}", inputs: {{{}}})"#,
            inputs.replace('X', r#"Wire("x")"#)
        ));
        let written = statements(&graph)[1].replace("let it = ", "").replace("return vec4f(", "");
        assert!(written.starts_with(code), "{op}: {written}");
        shaders.push((written.clone(), wgsl(&program(&graph)).text));
        assert_eq!(share_differing(&both(&mut stage(graph, PLANE), [16, 16], None), 1e-4), 0.0, "{written}");
    }
    assert_valid_wgsl(shaders);
}

#[test]
fn a_cloud_that_is_marched_and_lit_is_written_once() {
    let text = wgsl(&program(&builtin("cloud_bank"))).text;
    assert!(text.contains("fn cloud_at(in: Inputs, position: vec3f) -> f32 {"), "{text}");
    assert_eq!(text.matches("= node_fractal_noise_smooth(").count(), 1, "{text}");
    // Its first octave also decides whether the others are needed, and is not computed again for them.
    let text = wgsl(&program(&builtin("raymarched_clouds"))).text;
    assert_eq!(text.matches("= value_noise_3d(").count(), 5, "{text}");
    assert_eq!(text.matches("= rough_shape_at(").count(), 2, "{text}");
}

/// A random graph whose colour is its own at three positions, of which one comes from the graph itself.
fn evaluated_thrice(seed: u64, ops: &[&str]) -> Graph {
    let (mut graph, wires) = Generator::graph_and_wires(seed, 14, ops);
    let mut field = Input::wire("position0");
    for (index, wire) in wires.iter().rev().take(4).enumerate() {
        graph
            .nodes
            .insert(format!("field{index}").into(), Node::new("add").with("a", field).with("b", Input::wire(wire)));
        field = Input::wire(&format!("field{index}"));
    }
    let at = |position: &str| Node::new("at").with("value", field.clone()).with("position", Input::wire(position));
    let added = [
        ("aside", Node::new("add").with("a", Input::wire("position0")).with("b", Value::Vec3([0.1, 0.2, 0.3]))),
        ("there", at("aside")),
        ("warped", at("there")),
        ("some", Node::new("subtract").with("a", field.clone()).with("b", Input::wire("there"))),
        ("all", Node::new("add").with("a", Input::wire("some")).with("b", Input::wire("warped"))),
    ];
    graph.nodes.extend(added.map(|(id, node)| (id.into(), node)));
    graph.nodes["out"].inputs.set("color", Input::wire("all"));
    graph
}

#[test]
fn functions_for_at_compute_what_the_interpreter_does() {
    let mut functions = 0;
    for seed in 0..24 {
        let project = Project::new(evaluated_thrice(seed, &SMOOTH), Location::new("a.ron"));
        let text = wgsl(&program(&project)).text;
        functions += text.lines().filter(|line| line.starts_with("fn ") && line.contains("_at(")).count();
        assert_eq!(share_differing(&both(&mut stage(project, PLANE), [8, 8], None), 1e-3), 0.0, "{seed}: {text}");
    }
    assert!(functions >= 24, "only {functions} functions");
}

#[test]
fn functions_for_at_are_valid_with_any_nodes_in_either_stage() {
    assert_valid_wgsl((0..120).map(|seed| {
        let mut graph = evaluated_thrice(seed, &[]);
        if seed % 3 == 0 {
            graph.nodes["out"].inputs.set("offset", Input::wire("all"));
        }
        (format!("seed_{seed}"), wgsl(&program(&Project::new(graph, Location::new("a.ron")))).text)
    }));
}
