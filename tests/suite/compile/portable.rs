//! Users' code that the renderer's naga would take and a browser would not.

use super::{files, problem_at};
use crate::support::{PLANE, assert_valid_wgsl, nodes, probe_centre, program, stage, tint_faults};
use fogwire::codegen::wgsl;
use fogwire::project::Project;

/// Each with what its error says. `a` is a float and `b` has three components.
const REFUSED: [(&str, &str); 22] = [
    ("smoothstep(0.5, 0.5, a)", "edges"),
    ("smoothstep(vec3f(0.0, 1.0, 0.0), vec3f(1.0), b)", "edges"),
    ("smoothstep(mix(0f, 1f, 0.5f), 0.5, a)", "edges"),
    ("clamp(a, 1.0, 0.0)", "low limit"),
    ("a + 1.0 / 0.0", ""),
    ("a + 1.0 / smoothstep(0f, 1f, -1f)", "finite"),
    ("i32(a) / 0", "zero"),
    ("vec3i(b) % vec3i(1, 0, 1)", "zero"),
    ("a * pow(-2.0, 2.0)", "pow"),
    ("a * pow(0.0, 0.0)", "pow"),
    ("a * sqrt(-1.0)", ""),
    ("a * log(0.0)", ""),
    ("normalize(vec3f(0.0)) + b", ""),
    ("a * mix(3e38f, -3e38f, 2.0f)", "finite"),
    ("bitcast<f32>(0x7f800000u)", "finite"),
    ("u32(a) << 32u", ""),
    ("ldexp(a, 129)", "128"),
    ("extractBits(u32(a), 30u, 3u)", "32"),
    ("b[3]", ""),
    ("a > 0.0 && a < 1.0 || a > 2.0", ""),
    ("u32(a) & 1u + 2u", ""),
    ("a > 0.0 && dpdx(a) > 0.0", "differ between pixels"),
];

fn expression(code: &str, a: &str) -> Project {
    nodes(&format!(
        r#""p": (op: "position"), "l": (op: "length", inputs: {{"x": Wire("p")}}), "out": (op: "output", inputs: {{"color": Wire("e")}}),
        "e": (op: "expression", text: "{code}", inputs: {{"a": {a}, "b": Wire("p")}})"#
    ))
}

fn node_file(text: &str, inputs: &str) -> Project {
    let main = format!(
        r#"(version: 1, nodes: {{"p": (op: "position"), "e": (op: "a.wgsl#it", inputs: {{"a": Wire("p")}}), "out": (op: "output", inputs: {{{inputs}}})}})"#
    );
    files(&[("main.ron", &main), ("a.wgsl", text)]).0
}

const AS_COLOR: &str = r#""color": Wire("e")"#;

#[test]
fn what_tint_refuses_is_an_error_on_the_node() {
    let bare = |code| format!("@fragment fn f(@location(0) a: f32, @location(1) b: vec3f) {{ let r = {code}; }}");
    let faults = tint_faults(REFUSED.iter().enumerate().map(|(index, (code, _))| (index.to_string(), bare(code))));
    for (index, (code, cause)) in REFUSED.into_iter().enumerate() {
        assert!(faults.iter().any(|(name, _)| *name == index.to_string()), "Tint accepts {code}");
        assert!(problem_at(&expression(code, r#"Wire("l")"#), "e", cause).is_error());
        let file = format!("fn node_it(a: f32, b: vec3f) -> f32 {{ let r = {code}; return a; }}");
        assert!(problem_at(&node_file(&file, AS_COLOR), "e", cause).is_error());
    }
}

#[test]
fn their_valid_neighbours_are_accepted() {
    let codes = [
        "smoothstep(1.0, 0.5, b.x)",
        "smoothstep(a, a, b.x)",
        "clamp(b.x, 0.0, a)",
        "b.x / 0.0",
        "b.x-a",
        "vec3f(-1e30) * a",
        "pow(a, 2.0) + pow(2.0, -2.0)",
        "normalize(vec3f(1, 2, 3)) * mix(1f, 2f, 0.5f)",
        "(b.x > 0.0 && b.x < 1.0) || (u32(b.y) & (1u + 2u)) == 1u << 1u",
        "a > 0.0 && dpdx(b.x) > 0.0",
        "vec3<f32>(array<f32, 2>(a, 1.0)[1]) - -b",
    ];
    let shader = |(index, code)| (format!("valid_{index}"), wgsl(&program(&expression(code, "Float(-1e30)"))).text);
    assert_valid_wgsl(codes.into_iter().enumerate().map(shader));
}

#[test]
fn a_derivative_that_only_some_pixels_reach_is_refused() {
    for body in [
        "if a > 0.0 { return dpdx(a); } return 0.0;",
        "if a > 0.0 { return 0.0; } return textureSample(t, s, vec2f(a)).x;",
        "if in.uv.x > 0.5 { return slope(a); } return 0.0;",
        "var n = 0.0; for (var i = 0; i < 4; i++) { n += slope(a); if n > 1.0 { break; } } return n;",
        "var n = 0.0; for (var i = 0.0; i < a; i += 1.0) { n += fwidth(a); } return n;",
        "var n = 0; if a > 0.0 { n = 1; } switch n { case 1: { return dpdy(a); } default: {} } return 0.0;",
    ] {
        let file = format!(
            "fn slope(x: f32) -> f32 {{ return dpdx(x); }} fn node_it(in: Inputs, a: f32, t: Texture, s: sampler) -> f32 {{ {body} }}"
        );
        assert!(problem_at(&node_file(&file, AS_COLOR), "e", "derivative").is_error(), "{body}");
    }
}

#[test]
fn functions_keep_to_the_rules_that_naga_leaves_out() {
    for (body, cause) in [
        ("if a > 0.0 { discard; } else { return a; }", "without a `return`"),
        ("var x = a; copy(&x, &x); return x;", "two pointers"),
        ("workgroupBarrier(); return a;", "compute shader"),
        ("var x: array<f32, 100000>; return x[0];", "elements at most"),
    ] {
        let copy = "fn copy(a: ptr<function, f32>, b: ptr<function, f32>) { *a = *b; }";
        problem_at(&node_file(&format!("{copy} fn node_it(a: f32) -> f32 {{ {body} }}"), AS_COLOR), "e", cause);
    }
}

#[test]
fn a_node_that_discards_cannot_run_per_vertex() {
    let file = "fn node_it(a: f32) -> f32 { if a < 0.0 { discard; } return a; }";
    problem_at(&node_file(file, r#""offset": Wire("e")"#), "e", "per vertex");
}

#[test]
fn a_file_may_hide_names_as_wgsl_allows() {
    let file = "const TWO = 2; fn twice(x: f32) -> f32 { return x * 2.0; } fn unit_ramp() -> f32 { return 1.0; }
        struct Pair { low: f32, high: f32 }
        fn node_ones() -> Pair { return Pair(1, 1); }
        fn node_it(a: f32, t: Texture, s: sampler) -> f32 {
            let twice = twice(3.0) * textureSample(t, s, vec2f(a), vec2i(1, 1),).x + dpdx(0.0 * a,);
            switch TWO { case TWO: { let a = node_smoothstep_f32(0.0, 1.0, 0.5); return twice + a + unit_ramp(); } default: { return 0.0; } }
        }";
    let ones =
        r#"(version: 1, nodes: {"n": (op: "a.wgsl#ones"), "out": (op: "output", inputs: {"color": Wire("n")})})"#;
    let graphs = [
        node_file(file, AS_COLOR),
        node_file(file, r#""offset": Wire("e")"#),
        files(&[("main.ron", ones), ("a.wgsl", file)]).0,
    ];
    assert_valid_wgsl(
        graphs.iter().enumerate().map(|(index, graph)| (format!("hiding_{index}"), wgsl(&program(graph)).text)),
    );
    assert_eq!(probe_centre(&mut stage(graphs[0].clone(), PLANE), "e"), [7.5]);
}
