//! Each problem is tied to its node and port, and the rest of the graph keeps working.

use super::{files, problem_at};
use crate::support::{PLANE, assert_close, gpu, nodes, project, scene};
use fogwire::base::Location;
use fogwire::compile::{Options, compile};
use fogwire::render::SceneRenderer;

#[test]
fn each_fault_marks_its_node_and_port() {
    let cases = [
        (r#""n": (op: "multipy")"#, None, "did you mean `multiply`"),
        (r#""n": (op: "lerp")"#, None, "did you mean `mix`"),
        (r#""n": (op: "step", inputs: {"egde": Float(1)})"#, Some("egde"), "did you mean `edge`"),
        (r#""n": (op: "sin", inputs: {"x": Wire("tiem")}), "time": (op: "time")"#, Some("x"), "did you mean `time`"),
        (r#""n": (op: "sin", inputs: {"x": Wire("s.q")}), "s": (op: "split")"#, Some("x"), "has no output `q`"),
        (r#""n": (op: "sin", inputs: {"x": Wire("out")})"#, Some("x"), "has no outputs"),
        (r#""n": (op: "sin", inputs: {"x": Param("p")})"#, Some("x"), "no parameter `p`"),
        (r#""n": (op: "sin", inputs: {"x": Float(1e99)})"#, Some("x"), "not a finite number"),
        (r#""n": (op: "sin", inputs: {"x": Vec2(0, NaN)})"#, Some("x"), "not a finite number"),
        (r#""n": (op: "sin", inputs: {"x": Float(1), "X": Float(2)})"#, Some("X"), "twice"),
        (r#""n": (op: "sin", inputs: {"x": Wire("g")}), "g": (op: "gradient")"#, Some("x"), "gradient_sample"),
        (r#""n": (op: "texture_sample", inputs: {"texture": Float(1)})"#, Some("texture"), "takes a texture"),
        (r#""n": (op: "texture_sample", inputs: {"texture": Texture(path: "no.png")})"#, Some("texture"), "no.png"),
        (
            r#""n": (op: "gradient_sample", inputs: {"gradient": Gradient(stops: [])})"#,
            Some("gradient"),
            "at least one stop",
        ),
        (r#""n": (op: "sin", inputs: {"x": Wire("n")})"#, Some("x"), "cycle: n -> n"),
        (
            r#""m": (op: "cos", inputs: {"x": Wire("n")}), "n": (op: "sin", inputs: {"x": Wire("m")})"#,
            Some("x"),
            "n -> m -> n",
        ),
        (r#""n": (op: "bloom")"#, None, "screen graph"),
        (r#""n": (op: "output")"#, None, "`out` is another"),
        (r#""n.1": (op: "time")"#, None, "dot"),
        (r#""n": (op: "repeat_end")"#, None, "`zone`"),
        (r#""n": (op: "missing.ron")"#, None, "missing.ron: cannot read the graph"),
    ];
    for (entries, port, cause) in cases {
        let problem = problem_at(&nodes(entries), "n", cause);
        assert!(problem.is_error());
        assert_eq!(problem.port().map(|port| port.as_str()), port, "{problem}");
    }
}

#[test]
fn alpha_under_opaque_warns() {
    let problem = problem_at(
        &nodes(r#""t": (op: "time"), "out": (op: "output", inputs: {"alpha": Wire("t")})"#),
        "out",
        "Opaque",
    );
    assert!(!problem.is_error());
}

#[test]
fn the_rest_of_a_broken_graph_still_draws() {
    let broken = nodes(
        r#""bad": (op: "nonsense"), "sum": (op: "add", inputs: {"a": Wire("bad.any"), "b": Vec3(0.25, 0.5, 1)}),
        "out": (op: "output", inputs: {"color": Wire("sum")})"#,
    );
    let mut stage = SceneRenderer::new(gpu(), broken, scene(PLANE), Location::new("scene.ron"));
    assert_close(&stage.probe_pixel(&stage.view([3, 3], 0.0), [1, 1]).unwrap(), &[0.25, 0.5, 1.0, 1.0], 1e-3);
}

#[test]
fn a_report_gives_file_line_column_and_the_text() {
    let text = "(\n  version: 1,\n  nodes: {\n    \"größe\": (op: \"output\", inputs: {\"colr\": Float(1)}),\n  },\n)";
    let (project, _folder) = files(&[("a.ron", text)]);
    let report = compile(project.source(), &Options::default()).problems.to_string();
    for part in ["a.ron:4:38", "\"colr\": Float(1)", "did you mean `color`?"] {
        assert!(report.contains(part), "{report} lacks {part}");
    }
}

#[test]
fn more_images_or_varyings_than_an_adapter_binds_are_refused() {
    let sum_of = |term: &dyn Fn(usize) -> String| {
        let terms = (1..=12).map(|n| {
            format!(
                r#""t{n}": {}, "s{n}": (op: "add", inputs: {{"a": Wire("s{}"), "b": Wire("t{n}")}}),"#,
                term(n),
                n - 1
            )
        });
        format!(
            r#"{} "s0": (op: "time"), "out": (op: "output", inputs: {{"color": Wire("s12")}})"#,
            terms.collect::<String>()
        )
    };
    let texture = |n: usize| {
        let (name, wrap) = (["white", "black", "noise", "checker"][n % 4], ["Repeat", "Clamp", "Mirror"][n % 3]);
        format!(r#"(op: "texture_sample", inputs: {{"texture": Texture(path: "builtin:{name}", wrap: {wrap})}})"#)
    };
    problem_at(&nodes(&sum_of(&texture)), "t", "10 different textures");
    problem_at(
        &nodes(&sum_of(&|n| format!(r#"(op: "per_vertex", inputs: {{"x": Float({n})}})"#))),
        "t",
        "8 `per_vertex`",
    );
}

#[test]
fn a_parameter_with_a_fault_is_named() {
    let graph =
        project(r#"(version: 1, params: {"p": (value: Float(inf), range: (2, 1))}, nodes: {"out": (op: "output")})"#);
    let problems = compile(graph.source(), &Options::default()).problems.0;
    assert_eq!(
        problems.iter().filter(|problem| problem.is_error() && problem.param().is_some_and(|name| name == "p")).count(),
        2
    );
}
