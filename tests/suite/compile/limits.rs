//! Nothing is cut short without a word, however it comes to pass a limit.

use super::loops::{nested, sum_of_indices};
use super::{body, files, problem_at};
use crate::support::{
    PLANE, assert_close, assert_valid_wgsl, fogwire, gpu, nodes, probe_centre, program, project, scene, stage,
};
use fogwire::base::Location;
use fogwire::codegen::wgsl;
use fogwire::compile::{Options, compile};
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};

/// A graph whose loop makes as many iterations as the node `n` gives.
fn counted(params: &str, entries: &str) -> String {
    let sum = sum_of_indices(r#"Wire("n")"#, "");
    let out = r#""out": (op: "output", inputs: {"color": Wire("end")})"#;
    format!("(version: 1, params: {{{params}}}, nodes: {{{sum} {out}, {entries}}})")
}

#[test]
fn a_count_is_checked_however_it_is_computed() {
    let cases = [
        r#"(op: "float", inputs: {"value": Float(2000)})"#,
        r#"(op: "reroute", inputs: {"x": Vec2(2000, 1)})"#,
        r#"(op: "multiply", inputs: {"a": Param("p"), "b": Float(200)})"#,
        r#"(op: "divide", inputs: {"a": Float(1000), "b": Float(0.5)})"#,
        r#"(op: "remap", inputs: {"x": Float(1), "to_high": Float(2000)})"#,
        r#"(op: "length", inputs: {"x": Vec2(1200, 1600)})"#,
        r#"(op: "branch", inputs: {"condition": Param("p"), "if_true": Float(2000), "if_false": Wire("now")})"#,
        r#"(op: "expression", text: "f32(i32(a) << 1u) * 100.0", inputs: {"a": Param("p")})"#,
        r#"(op: "a.wgsl#twice", inputs: {"x": Float(1000)})"#,
        r#"(op: "part.ron", inputs: {"x": Float(2000)})"#,
    ];
    let part =
        r#"(version: 1, params: {"x": (value: Float(1))}, nodes: {"r": (op: "result", inputs: {"y": Param("x")})})"#;
    let file = "fn node_twice(x: f32) -> f32 { if x > 0.0 { return x * 2.0; } return 0.0; }";
    for node in cases {
        let main = counted(r#""p": (value: Float(10))"#, &format!(r#""n": {node}"#));
        let (project, _folder) = files(&[("main.ron", &main), ("part.ron", part), ("a.wgsl", file)]);
        let problem = problem_at(&project, "loop", "would make 2000 iterations, and the limit is 1024");
        assert!(problem.is_error() && problem.port().unwrap() == "count", "{node}");
    }
    let steps = r#""n": (op: "float", inputs: {"value": Float(2000)}), "march": (op: "raymarch", inputs: {"steps": Wire("n")})"#;
    problem_at(&nodes(steps), "march", "limit is 1024");
    let wired = nested(r#"Wire("n")"#, r#"Wire("n")"#) + r#", "n": (op: "float", inputs: {"value": Float(300)})"#;
    problem_at(&nodes(&wired), "row", "90000 iterations");
}

#[test]
fn a_count_that_only_the_shader_knows_is_warned_of_unless_it_is_bounded() {
    let open = project(&counted("", r#""n": (op: "multiply", inputs: {"a": Wire("now"), "b": Float(10)})"#));
    assert!(!problem_at(&open, "loop", "stops at 1024").is_error());
    for bounded in [
        r#""n": (op: "min", inputs: {"a": Wire("now"), "b": Float(64)})"#,
        r#""s": (op: "saturate", inputs: {"x": Wire("now")}), "n": (op: "mix", inputs: {"a": Float(8), "b": Float(1024), "t": Wire("s")})"#,
    ] {
        assert_eq!(program(&project(&counted("", bounded))).problems.0, []);
    }
    let surely = project(&counted("", r#""n": (op: "max", inputs: {"a": Wire("now"), "b": Float(2000)})"#));
    assert!(problem_at(&surely, "loop", "at least 2000").is_error());
}

#[test]
fn a_slider_cannot_reach_past_the_limit() {
    let graph = |range: &str| {
        let params = format!(r#""p": (value: Float(10), range: {range}), "q": (value: Float(1), range: (0.5, 2))"#);
        project(&counted(&params, r#""n": (op: "divide", inputs: {"a": Param("p"), "b": Param("q")})"#))
    };
    assert!(
        problem_at(&graph("(0, 600)"), "loop", "with `p` at 600 and `q` at 0.5, the loop would make 1200").is_error()
    );
    let within = program(&graph("(0, 512)"));
    assert!(within.problems.0.is_empty() && within.params().iter().all(|param| param.affects_checks));
}

#[test]
fn a_value_from_the_scene_or_the_command_line_is_checked_too() {
    let main = counted(r#""p": (value: Float(10))"#, r#""n": (op: "abs", inputs: {"x": Param("p")})"#);
    let set = PLANE.replace("material: This", r#"material: This, set: {"p": Float(-2000)}"#);
    let named = main.replacen("version: 1,", r#"version: 1, scene: "set.ron","#, 1);
    let (_, folder) = files(&[("main.ron", &main), ("named.ron", &named), ("set.ron", &set)]);
    for arguments in [
        &["check", "named.ron"][..],
        &["export", "named.ron", "-o", "out.wgsl"],
        &["probe", "named.ron", "--size", "2x2", "--at", "0,0"],
        &["probe", "main.ron", "--size", "2x2", "--at", "0,0", "--set", "p=2000"],
    ] {
        let output = fogwire(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("2000 iterations"), "{arguments:?}: {message}");
    }
}

/// Mesa stops after 65,535 iterations in all, so this reads the code rather than run it.
#[test]
fn each_nested_loop_counts_its_own_iterations() {
    let first =
        nested(r#"Param("p")"#, r#"Param("p")"#).replace("\"out\"", "\"first\"").replace("\"output\"", "\"result\"");
    let second = nested(r#"Param("p")"#, r#"Param("p")"#).replace("Float(0)", r#"Wire("ALL")"#);
    let second = ["rows", "cells", "more", "row\"", "all"]
        .iter()
        .fold(second, |text, id| text.replace(&format!("\"{id}"), &format!("\"b{id}")));
    let graph = format!(
        r#"(version: 1, params: {{"p": (value: Float(200))}}, nodes: {{{first}, {}}})"#,
        second.replace("ALL", "all")
    );
    let graph = project(&graph);
    let lines = body(&graph);
    let count = |text: &str| lines.iter().filter(|line| line.contains(text)).count();
    for guard in [" cells_left", " bcells_left"] {
        assert_eq!([" = 65536;", " > 0;", "--;"].map(|after| count(&format!("{guard}{after}"))), [1; 3], "{lines:#?}");
    }
    assert_eq!(count("_left"), 6);
    assert_valid_wgsl([("guards".into(), wgsl(&program(&graph)).text)]);
}

const SUMS: &str = "
const ROWS = 300;
fn node_up_to(count: f32) -> f32 { var n = 0.0; for (var i = 0; i < i32(count); i++) { n += 1.0; } return n; }
fn node_square(side: f32) -> f32 {
    var n = 0.0;
    for (var y = 0; y < ROWS; y++) { for (var x = 0.0; x < side; x += 1.0) { n += 1.0; } }
    return n;
}
fn node_blur(t: Texture, s: sampler, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var i = -2; i <= 2; i++) { sum += textureSample(t, s, uv + f32(i) * 0.01); }
    return sum;
}";

fn using(file: &str, entries: &str) -> Project {
    let main = format!(r#"(version: 1, nodes: {{"out": (op: "output", inputs: {{"color": Wire("n")}}), {entries}}})"#);
    files(&[("main.ron", &main), ("a.wgsl", file)]).0
}

#[test]
fn the_loops_in_a_file_are_checked_and_each_node_has_its_own_iterations() {
    problem_at(&using(SUMS, r#""n": (op: "a.wgsl#up_to", inputs: {"count": Float(70000)})"#), "n", "70000 iterations");
    problem_at(&using(SUMS, r#""n": (op: "a.wgsl#square", inputs: {"side": Float(300)})"#), "n", "90000 iterations");
    problem_at(
        &using(&SUMS.replace("x < side", "x < 300.0"), r#""n": (op: "a.wgsl#square")"#),
        "n",
        "90000 iterations",
    );

    let twice = using(
        SUMS,
        r#""m": (op: "a.wgsl#up_to", inputs: {"count": Float(900)}), "n": (op: "a.wgsl#up_to", inputs: {"count": Wire("m")})"#,
    );
    assert_eq!(body(&twice).iter().filter(|line| line.trim() == "restart_loops();").count(), 2);
    let mut renderer = stage(twice, PLANE);
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        assert_eq!(renderer.values(&renderer.view([1, 1], 0.0), None, evaluator).unwrap()[(0, 0)][0], 900.0);
    }
    let blur = using(SUMS, r#""n": (op: "a.wgsl#blur")"#);
    assert_valid_wgsl([("blur".into(), wgsl(&program(&blur)).text)]);
    assert_eq!(probe_centre(&mut stage(blur, PLANE), "n"), [5.0; 4]);
}

fn ramp(index: usize) -> String {
    format!("Gradient(stops: [(0, (0, 0, 0, 1)), (1, ({index}, 0, 0, 1))])")
}

#[test]
fn parameters_fill_a_uniform_buffer_and_no_more() {
    let graph = |count: usize, value: &dyn Fn(usize) -> String, node: &str| {
        let params: String = (0..count).map(|index| format!(r#""p{index}": (value: {}),"#, value(index))).collect();
        let node = node.replace("LAST", &format!("p{}", count - 1));
        project(&format!(
            r#"(version: 1, params: {{{params}}}, nodes: {{"n": {node}, "out": (op: "output", inputs: {{"color": Wire("n")}})}})"#
        ))
    };
    let gradients = |count| graph(count, &ramp, r#"(op: "gradient_sample", inputs: {"gradient": Param("LAST")})"#);
    let floats =
        |count| graph(count, &|index| format!("Float({index})"), r#"(op: "abs", inputs: {"x": Param("LAST")})"#);
    assert_close(&probe_centre(&mut stage(gradients(124), PLANE), "n"), &[61.5, 0.0, 0.0, 1.0], 1e-4);
    assert_eq!(probe_centre(&mut stage(floats(16_383), PLANE), "n"), [16_382.0]);
    assert_valid_wgsl(
        [("gradients", gradients(124)), ("floats", floats(16_383))]
            .map(|(name, graph)| (name.into(), wgsl(&program(&graph)).text)),
    );
    for (graph, name) in [(gradients(125), "p124"), (floats(16_384), "p16383")] {
        let problems = compile(graph.source(), &Options::default()).problems.0;
        assert!(
            problems[0].is_error() && problems[0].message.contains("64 KB") && problems[0].param().unwrap() == name
        );
    }
}

#[test]
fn values_on_nodes_are_not_limited_by_a_buffer_in_the_editor() {
    let gradients = (0..200)
        .map(|index| format!(r#""g{index}": (op: "gradient_sample", inputs: {{"gradient": {}}}),"#, ramp(index)));
    let floats = (0..5000).map(|index| format!(r#""f{index}": (op: "abs", inputs: {{"x": Float({index})}}),"#));
    let ends = r#""sum": (op: "add", inputs: {"a": Wire("g199"), "b": Wire("f4999")}), "each": (op: "per_vertex", inputs: {"x": Wire("g198")}),
        "all": (op: "add", inputs: {"a": Wire("sum"), "b": Wire("each")}), "out": (op: "output", inputs: {"color": Wire("all")})"#;
    let graph = nodes(&(gradients.chain(floats).collect::<String>() + ends));
    let mut renderer = SceneRenderer::new(gpu(), graph.clone(), scene(PLANE), Location::new("scene.ron"));
    renderer.set_graph(graph, &Options { live: true, ..Options::default() });
    renderer.finish_loading().unwrap();
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        let values = renderer.values(&renderer.view([1, 1], 0.0), Some(&Wire::parse("all")), evaluator).unwrap();
        assert_close(&values[(0, 0)].0[..1], &[99.5 + 4999.0 + 99.0], 1e-2);
    }
}
