//! How they are read, saved, checked and drawn.

use super::{DEFAULT_COLOR, OWN_COLOR, SIDE_BY_SIDE, STYLED, styled};
use crate::compile::files;
use crate::support::{PLANE, assert_close, assert_valid_wgsl, fogwire, nodes, probe_centre, program, project, stage};
use fogwire::base::{Location, Value};
use fogwire::compile::{Options, compile};
use fogwire::document::{Graph, Wire};
use fogwire::library::NodeFile;
use fogwire::render::Evaluator;

fn problems(text: &str) -> String {
    let problems = compile(project(text).source(), &Options::default()).problems;
    problems
        .0
        .iter()
        .map(|problem| format!("{} / {}\n", problem.message, problem.help.as_deref().unwrap_or_default()))
        .collect()
}

#[test]
fn they_are_saved_with_their_groups_and_presets() {
    let presets = r#"presets: {"night": {"style": Choice("soft"), "glow": Bool(true)}, "day": {}}, nodes: {"#;
    let graph = project(&STYLED.replacen("nodes: {", presets, 1)).graph;
    let saved = graph.to_ron();
    assert!(saved.contains(r#""glow": (value: Bool(false), group: "Flat look"),"#), "{saved}");
    let read = Graph::from_ron(&saved, &Location::new("test.ron")).unwrap();
    assert_eq!((&read, read.to_ron()), (&*graph, saved));
    assert_eq!(Vec::from_iter(read.presets.keys()), ["night", "day"]);
}

#[test]
fn an_index_still_reads_and_is_saved_by_name() {
    let blend = |mode: &str| {
        nodes(&format!(r#""it": (op: "blend", inputs: {{"base": Float(0.5), "layer": Float(0.25), "mode": {mode}}})"#))
    };
    let old = blend("Float(6.0)");
    assert_eq!(old.graph.to_ron(), blend(r#"Choice("screen")"#).graph.to_ron());
    assert_close(&probe_centre(&mut stage(old, PLANE), "it"), &[0.5 + 0.25 - 0.5 * 0.25], 1e-6);
    // What names no choice is kept, and draws as it did.
    let between = blend("Float(2.5)");
    assert!(between.graph.to_ron().contains("Float(2.5)"));
    assert_close(&probe_centre(&mut stage(between, PLANE), "it"), &[0.125], 1e-6);
}

#[test]
fn objects_give_their_own() {
    let mut stage = stage(styled(), SIDE_BY_SIDE);
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        let picture = stage.values(&stage.view([4, 2], 0.0), None, evaluator).unwrap();
        assert_close(&picture[(0, 0)].0[..3], &DEFAULT_COLOR, 1e-3);
        assert_close(&picture[(3, 0)].0[..3], &OWN_COLOR, 1e-3);
    }
}

#[test]
fn a_choice_means_the_same_in_any_order_of_its_list() {
    let part = r#"(version: 1, params: {"how": (value: Choice("multiply"), choices: ["subtract", "multiply", "add"])}, nodes: {
        "it": (op: "blend", inputs: {"base": Float(0.5), "layer": Float(0.25), "mode": Param("how")}),
        "result": (op: "result", inputs: {"value": Wire("it")})})"#;
    let main = r#"(version: 1, params: {"mode": (value: Choice("add"), choices: ["add", "subtract"])}, nodes: {
        "bend": (op: "reroute", inputs: {"x": Param("mode")}),
        "direct": (op: "blend", inputs: {"base": Float(0.5), "layer": Float(0.25), "mode": Wire("bend")}),
        "passed": (op: "part.ron", inputs: {"how": Param("mode")}),
        "typed": (op: "part.ron", inputs: {"how": Choice("Subtract")}),
        "unset": (op: "part.ron"),
        "number": (op: "add", inputs: {"a": Param("mode"), "b": Bool(true)}),
        "out": (op: "output")})"#;
    let (project, _folder) = files(&[("main.ron", main), ("part.ron", part)]);
    assert_eq!(program(&project).problems.0, []);
    let mut stage = stage(project, PLANE);
    let values = ["direct", "passed", "typed", "unset", "number"].map(|id| probe_centre(&mut stage, id)[0]);
    assert_close(&values, &[0.75, 0.75, 0.25, 0.125, 1.0], 1e-6);
}

#[test]
fn a_switch_gives_each_of_its_inputs() {
    let cases = ["p", "q", "r", "s", "t"];
    let inputs: String = (1..).zip(cases).map(|(number, name)| format!("{name:?}: Vec2({number}, 0),")).collect();
    let switches =
        cases.map(|name| format!(r#"{name:?}: (op: "switch", inputs: {{"choice": Choice({name:?}), {inputs}}}),"#));
    let mut stage = stage(nodes(&switches.concat()), PLANE);
    assert_eq!(cases.map(|id| probe_centre(&mut stage, id)[0]), [1.0, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn a_wrong_name_or_list_is_an_error_that_helps() {
    let rows = [
        (
            r#"Choice("hard"), choices"#,
            r#"Choice("hrad"), choices"#,
            "there is no choice `hrad` / did you mean `hard`?",
        ),
        (r#""soft": Float(0.2)"#, r#""sofft": Float(0.2)"#, "has no input `sofft` / did you mean `soft`?"),
        (r#"["soft", "hard","#, r#"["soft", "hard", "Soft","#, "the choice `Soft` is given twice"),
        (
            r#"Choice("hard"), choices"#,
            "Float(9), choices",
            "has one of them as its value / such as `Choice(\"soft\")`",
        ),
        (r#""b": Float(0.1)"#, r#""b": Choice("soft")"#, "there are none to choose from here"),
        ("Int(3)", "Int(16777217)", "a whole number can be from -16777216 to 16777216"),
        (
            r#"(op: "combine", inputs: {"#,
            r#"(op: "blend", inputs: {"mode": Choice("overly"), "#,
            "did you mean `overlay`?",
        ),
    ];
    for (right, wrong, expected) in rows {
        let found = problems(&STYLED.replace(right, wrong));
        assert!(found.contains(expected), "{wrong}: {found}");
    }
}

#[test]
fn a_scene_is_told_what_a_parameter_takes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.ron"), STYLED.replace("params:", "scene: \"s.ron\", params:")).unwrap();
    let check = |from: &str, to: &str| {
        std::fs::write(folder.path().join("s.ron"), SIDE_BY_SIDE.replace(from, to)).unwrap();
        let output = fogwire(folder.path(), &["check", "g.ron"]);
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(check("Bool(true)", "Float(1)").0, Some(0));
    for (from, to, expected) in [
        ("\"soft\"", "\"sotf\"", "did you mean `soft`?"),
        ("Int(7)", "Float(2.5)", "takes a whole number, and is given 2.5"),
        ("Choice(\"soft\")", "Int(4)", "takes a choice"),
    ] {
        let (status, said) = check(from, to);
        assert!(status == Some(1) && said.contains(expected), "{said}");
    }
}

pub const TYPED_NODES: &str = "
/// Adds up.
/// @param times = 3 in 0..8
/// @param negate = true
/// @param unit = tens of ones|tens
fn node_tally(x: f32, times: i32, negate: bool, unit: u32) -> f32 {
    var sum = 0.0;
    for (var i = 0; i < times; i++) { sum += x; }
    if unit == 1u { sum *= 10.0; }
    return select(sum, -sum, negate);
}

/// Counts.
/// @param count = Int(2)
fn node_plain(count: f32, shift: i32) -> f32 { return count + f32(shift); }
";

#[test]
fn a_users_node_takes_bools_and_integers() {
    let file = NodeFile::parse(TYPED_NODES, &Location::new("my.wgsl")).unwrap();
    let defaults = |op: &str| Vec::from_iter(file.signatures[op].inputs.iter().map(|port| port.default.clone()));
    assert_eq!(defaults("tally")[1..], [Value::Int(3), Value::Bool(true), Value::Choice("tens".into())]);
    assert_eq!(defaults("plain"), [Value::Int(2), Value::Int(0)]);
    for (right, wrong) in [("= 3 in", "= 2.5 in"), ("= true", "= 2"), ("= tens of", "= tenz of")] {
        assert!(NodeFile::parse(&TYPED_NODES.replace(right, wrong), &Location::new("my.wgsl")).is_err(), "{wrong}");
    }

    let main = r#"(version: 1, params: {"times": (value: Int(4)), "negate": (value: Bool(false))}, nodes: {
        "unset": (op: "my.nodes.wgsl#tally", inputs: {"x": Float(0.5)}),
        "given": (op: "my.nodes.wgsl#tally", inputs: {"x": Wire("unset"), "times": Param("times"), "negate": Param("negate"), "unit": Wire("unset")}),
        "last": (op: "my.nodes.wgsl#plain", inputs: {"count": Wire("given"), "shift": Float(-3e38)}),
        "out": (op: "output", inputs: {"color": Wire("last")})})"#;
    let (project, _folder) = files(&[("main.ron", main), ("my.nodes.wgsl", TYPED_NODES)]);
    let text = fogwire::codegen::wgsl(&program(&project)).text;
    assert!(text.contains("tally(0.5, 3, true, 1u)"), "{text}");
    assert_valid_wgsl([("typed".into(), text)]);
    let mut stage = stage(project, PLANE);
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        let picture = stage.values(&stage.view([1, 1], 0.0), Some(&Wire::parse("given")), evaluator).unwrap();
        assert_eq!(picture[(0, 0)][0], -15.0 * 4.0);
    }
}

#[test]
fn the_list_of_nodes_gives_each_ports_kind() {
    let listed: serde_json::Value =
        serde_json::from_slice(&fogwire(".".as_ref(), &["nodes", "--json"]).stdout).unwrap();
    let port = |op: &str, name: &str| {
        let node = listed.as_array().unwrap().iter().find(|node| node["op"] == op).unwrap();
        let port = node["inputs"].as_array().unwrap().iter().find(|port| port["name"] == name).unwrap();
        ["type", "kind", "default"].map(|field| port[field].as_str().unwrap_or_default().to_owned())
    };
    assert_eq!(port("branch", "condition"), ["float", "bool", "Bool(false)"]);
    assert_eq!(port("star", "points"), ["float", "int", "Int(5)"]);
    assert_eq!(port("blend", "mode"), ["float", "choice", "Choice(\"overlay\")"]);
}
