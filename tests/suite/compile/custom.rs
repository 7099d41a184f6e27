//! Expressions and WGSL files of nodes.

use super::{files, problem_at};
use crate::support::{PLANE, assert_close, assert_valid_wgsl, nodes, probe_centre, program, stage};
use fogwire::base::{Location, Place, Value};
use fogwire::document::Wire;
use fogwire::library::{NodeFile, expression_function};
use fogwire::render::Evaluator;

pub const FILE: &str = "
// Hides the library's function of this name.
fn unit_ramp(x: T) -> T { return x * 10.0; }

struct Pair { low: f32, high: f32 }

/// Scales and offsets.
/// @param offset = 0.5 in 0..2  Added last.
fn node_boost(x: T, offset: f32) -> T {
    return node_divide(unit_ramp(x), T(2.0)) + offset;
}

/// Sorts two lanes.
fn node_sorted(in: Inputs, lanes: vec2f) -> Pair {
    let both = unit_ramp_vec2(lanes) + in.time;
    return Pair(min(both.x, both.y), max(both.x, both.y));
}
";

#[test]
fn a_file_of_functions_adds_nodes() {
    let main = r#"(version: 1, nodes: {"a": (op: "my.nodes.wgsl#boost", inputs: {"x": Vec2(2, 1)}),
        "b": (op: "my.nodes.wgsl#sorted", inputs: {"lanes": Wire("a")}), "s": (op: "smoothstep", inputs: {"x": Wire("b")}),
        "out": (op: "output", inputs: {"color": Wire("s")})})"#;
    let (project, _folder) = files(&[("main.ron", main), ("my.nodes.wgsl", FILE)]);
    assert_valid_wgsl([("custom".into(), fogwire::codegen::wgsl(&program(&project)).text)]);
    let mut stage = stage(project, PLANE);
    assert_eq!(
        ["a", "b.high", "s"].map(|wire| probe_centre(&mut stage, wire)),
        [vec![10.5, 5.5], vec![105.0], vec![1.0]]
    );
    assert_eq!(
        stage.values(&stage.view([1, 1], 0.0), Some(&Wire::parse("b")), Evaluator::Interpreted).unwrap()[(0, 0)][0],
        55.0
    );
}

#[test]
fn annotations_give_the_ports_their_words() {
    let boost = NodeFile::parse(FILE, &Location::new("my.wgsl")).unwrap().signatures["boost"].clone();
    let offset = &boost.inputs[1];
    assert_eq!((boost.doc.as_str(), offset.doc.as_str()), ("Scales and offsets.", "Added last."));
    assert_eq!((&offset.default, offset.range), (&Value::Float(0.5), Some((0.0, 2.0))));
}

#[test]
fn a_fault_in_a_file_is_placed_on_its_line() {
    let cases = [
        ("+ offset", "+ ofset", "ofset"),
        ("@param offset", "@param ofset", "did you mean `offset`"),
        ("@param", "@parm", "did you mean `@param`"),
        ("= 0.5", "= 1e99", "not a default"),
        ("    let both", "    loop {} let both", "may loop only"),
        ("struct Pair", "@group(0) @binding(0) var<uniform> u: f32; struct Pair", "only functions"),
    ];
    for (right, wrong, cause) in cases {
        let text = FILE.replacen(right, wrong, 1);
        let problem = NodeFile::parse(&text, &Location::new("my.wgsl")).expect_err(cause);
        let Place::Span(span) = &problem.place else { panic!("{problem} has no place") };
        assert!(problem.to_string().contains(cause), "{problem}");
        assert_eq!(
            text[..span.start].matches('\n').count(),
            text[..text.find(wrong).unwrap()].matches('\n').count(),
            "{problem}"
        );
    }
    let main = r#"(version: 1, nodes: {"a": (op: "my.wgsl#bost"), "out": (op: "output")})"#;
    problem_at(&files(&[("main.ron", main), ("my.wgsl", FILE)]).0, "a", "did you mean `boost`");
}

#[test]
fn an_expression_takes_its_width_from_its_value() {
    let graph = nodes(
        r#""e": (op: "expression", text: "vec3f(a.yx, b) * 2.0 // doubled", inputs: {"a": Vec2(1, 2), "b": Float(3)}),
        "test": (op: "expression", text: "v > vec3f(3.0)", inputs: {"v": Wire("e")}), "one": (op: "expression", text: "1"),
        "out": (op: "output", inputs: {"color": Wire("test")})"#,
    );
    assert_valid_wgsl([("expression".into(), fogwire::codegen::wgsl(&program(&graph)).text)]);
    let mut stage = stage(graph, PLANE);
    assert_eq!(
        ["e", "test", "one"].map(|wire| probe_centre(&mut stage, wire)),
        [vec![4.0, 2.0, 6.0], vec![1.0, 0.0, 1.0], vec![1.0]]
    );
}

#[test]
fn an_expression_stays_one_expression() {
    let problem = expression_function("a + sni(a)", &[("a", 1)]).unwrap_err();
    assert_eq!(problem.place, Place::Span(4..7));
    for code in [
        "1.0); } fn evil() { let x = (1.0",
        "",
        "a +",
        "mat2x2f()",
        &"(".repeat(100_000),
        &"-".repeat(100_000),
        &"a+".repeat(100_000),
    ] {
        assert!(expression_function(code, &[("a", 1)]).is_err(), "{}", &code[..code.len().min(40)]);
    }
    problem_at(&nodes(r#""e": (op: "expression", text: "b")"#), "e", "b");
}

#[test]
fn a_loop_in_a_file_cannot_run_for_ever() {
    let file =
        "fn node_count(limit: f32) -> f32 { var n = 0.0; for (; n < limit || limit < 0.0; ) { n += 1.0; } return n; }";
    let main = r#"(version: 1, nodes: {"few": (op: "a.wgsl#count", inputs: {"limit": Float(5)}),
        "endless": (op: "a.wgsl#count", inputs: {"limit": Float(-1)}), "out": (op: "output", inputs: {"color": Wire("endless")})})"#;
    let (project, _folder) = files(&[("main.ron", main), ("a.wgsl", file)]);
    let shader = fogwire::codegen::wgsl(&program(&project)).text;
    assert!(shader.contains("keep_looping(("));
    assert_valid_wgsl([("bounded".into(), shader)]);
    let mut stage = stage(project, PLANE);
    assert_eq!(probe_centre(&mut stage, "few"), [5.0]);
    assert!((65535.0..=65536.0).contains(&probe_centre(&mut stage, "endless")[0]));
}

#[test]
fn inputs_are_found_however_a_file_reads_them() {
    let file = "fn node_spaced(in: Inputs) -> f32 { let t = in /* now */ . time; return t; }
        fn node_renamed(in: Inputs) -> vec2f { let surface = in; return surface.uv; }
        fn node_unread(in: Inputs) -> f32 { let one = 1.0; return one; }
        fn node_vector(in: vec2f) -> f32 { return in.x; }";
    assert_valid_wgsl(["spaced", "renamed", "unread", "vector"].map(|op| {
        let main = format!(r#"(version: 1, nodes: {{"n": (op: "a.wgsl#{op}"), "out": (op: "output", inputs: {{"color": Wire("n")}})}})"#);
        (op.into(), fogwire::codegen::wgsl(&program(&files(&[("main.ron", &main), ("a.wgsl", file)]).0)).text)
    }));
}

#[test]
fn an_expression_is_written_where_it_is_used() {
    let graph = nodes(
        r#""p": (op: "position"), "out": (op: "output", inputs: {"color": Wire("wave")}),
        "wave": (op: "expression", text: "p-low + // why\n top / (low + 1.0)",
            inputs: {"p": Wire("p"), "low": Float(-1), "top": Float(2), "unread": Float(7)})"#,
    );
    // As literals, the constants would make `--`, and a division by zero that WGSL refuses.
    let expected = [
        "let wave_low = -1.0;",
        "let wave_top = 2.0;",
        "let wave = in.position-wave_low + wave_top / (wave_low + 1.0);",
    ];
    assert_eq!(super::body(&graph)[..3].iter().map(|line| line.trim()).collect::<Vec<_>>(), expected);
    assert_valid_wgsl([("in_place".into(), fogwire::codegen::wgsl(&program(&graph)).text)]);
}

#[test]
fn ten_thousand_expressions_each_keep_their_own_code() {
    let link =
        |n| format!(r#""n{n}": (op: "expression", text: "a * 0.5 + {n}.0", inputs: {{"a": Wire("n{}")}}),"#, n - 1);
    let ends = r#""n0": (op: "time"), "out": (op: "output", inputs: {"color": Wire("n10000")})"#;
    let body = super::body(&nodes(&((1..=10_000).map(link).collect::<String>() + ends)));
    for (n, line) in (2..).zip(&body[1..10_000]) {
        assert_eq!(line.trim(), format!("let n{n} = n{} * 0.5 + {n}.0;", n - 1));
    }
}

#[test]
fn a_float_in_a_vector_port_stays_a_vector_beside_a_float() {
    let file = "fn node_scale(tint: vec3f, by: f32) -> vec3f { return tint * by; }";
    let main = r#"(version: 1, params: {"two": (value: Float(2))}, nodes: {"out": (op: "output", inputs: {"color": Wire("n")}),
        "n": (op: "a.wgsl#scale", inputs: {"tint": Param("two"), "by": Param("two")})})"#;
    let (project, _folder) = files(&[("main.ron", main), ("a.wgsl", file)]);
    assert_eq!(probe_centre(&mut stage(project, PLANE), "n"), [4.0; 3]);
}

#[test]
fn a_file_can_index_a_gradient_and_hand_it_to_the_library() {
    let file = "fn node_quarter(ramp: Gradient) -> Color { return node_gradient_sample(ramp, 0.25); }
        fn node_last(ramp: Gradient) -> f32 { return ramp.stops[ramp.count - 1u].position; }";
    let ramp = |blend| {
        format!(r#"inputs: {{"ramp": Gradient(stops: [(0, (0, 0, 0, 1)), (0.5, (1, 1, 1, 1))], blend: {blend})}}"#)
    };
    let main = format!(
        r#"(version: 1, nodes: {{"even": (op: "a.wgsl#quarter", {0}), "root": (op: "a.wgsl#quarter", {1}),
        "last": (op: "a.wgsl#last", {0}), "all": (op: "combine", inputs: {{"x": Wire("even"), "y": Wire("root"), "z": Wire("last")}}),
        "out": (op: "output", inputs: {{"color": Wire("all")}})}})"#,
        ramp("Linear"),
        ramp("Oklab")
    );
    let (project, _folder) = files(&[("main.ron", &main), ("a.wgsl", file)]);
    assert_valid_wgsl([("gradient".into(), fogwire::codegen::wgsl(&program(&project)).text)]);
    let mut stage = stage(project, PLANE);
    for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
        // Oklab blends the cube roots of greys.
        let values = stage.values(&stage.view([1, 1], 0.0), None, evaluator).unwrap();
        assert_close(&values[(0, 0)].0[..3], &[0.5, 0.125, 0.5], 1e-3);
    }
}

#[test]
fn a_node_that_discards_cuts_its_shadow_too() {
    let file = "fn node_cut(x: f32) -> f32 { if x < 0.5 { discard; } return x; }";
    let main = |color| {
        format!(
            r#"(version: 1, nodes: {{"n": (op: "a.wgsl#cut"), "out": (op: "output", inputs: {{"color": {color}}})}})"#
        )
    };
    let discards = |color| program(&files(&[("main.ron", &main(color)), ("a.wgsl", file)]).0).discards();
    assert_eq!([r#"Wire("n")"#, "Float(1)"].map(discards), [true, false]);
}

#[test]
fn types_that_do_not_fit_are_explained_in_words() {
    for (code, cause) in
        [("a * b", "two sides"), ("step(0.5, b)", "argument #2"), ("dot(c, c)", "does not change a width")]
    {
        let message = expression_function(code, &[("a", 2), ("b", 3), ("c", 1)]).unwrap_err().message;
        assert!(message.contains(cause) && !message.contains(['[', '{']), "{message}");
    }
    let file = "fn node_half(a: f32) -> vec3f { return node_divide_vec3(a, 2.0); }";
    let message = NodeFile::parse(file, &Location::new("a.wgsl")).unwrap_err().message;
    assert!(message.contains("takes its width from its name"), "{message}");
}
