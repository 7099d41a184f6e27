//! Graph files used as nodes.

use super::{files, problem_at};
use crate::support::{PLANE, probe_centre, stage};

const DOUBLE: &str = r#"(version: 1, params: {"x": (value: Float(0.125))}, nodes: {
    "n": (op: "multiply", inputs: {"a": Param("x"), "b": Float(2)}),
    "result": (op: "result", inputs: {"twice": Wire("n"), "Same": Param("x")})})"#;

/// A subgraph that adds two uses of another.
fn twice(inner: &str) -> String {
    format!(
        r#"(version: 1, params: {{"x": (value: Float(0))}}, nodes: {{"a": (op: "{inner}", inputs: {{"x": Param("x")}}),
        "b": (op: "{inner}", inputs: {{"x": Wire("a")}}), "result": (op: "result", inputs: {{"y": Wire("b")}})}})"#
    )
}

fn user_of(op: &str) -> String {
    format!(r#"(version: 1, nodes: {{"use": (op: "{op}"), "out": (op: "output", inputs: {{"color": Wire("use")}})}})"#)
}

#[test]
fn each_use_has_its_own_values() {
    let main = r#"(version: 1, nodes: {"out": (op: "output"), "low": (op: "double.ron", inputs: {"x": Float(0.2)}),
        "high": (op: "./double.ron", inputs: {"X": Vec2(0.8, 9)}), "plain": (op: "double.ron"), "deep": (op: "twice.ron", inputs: {"x": Float(1)})})"#;
    let (project, _folder) = files(&[("main.ron", main), ("double.ron", DOUBLE), ("twice.ron", &twice("double.ron"))]);
    let mut stage = stage(project, PLANE);
    assert_eq!(
        ["low.same", "high.Same", "low", "plain", "deep"].map(|wire| probe_centre(&mut stage, wire)[0]),
        [0.2, 0.8, 0.4, 0.25, 4.0]
    );
}

#[test]
fn a_cycle_through_files_is_named() {
    let (project, _folder) =
        files(&[("main.ron", &user_of("a.ron")), ("a.ron", &twice("b.ron")), ("b.ron", &twice("a.ron"))]);
    assert!(problem_at(&project, "use", "cycle").message.contains("b.ron uses"));
    let (project, _folder) = files(&[("main.ron", &user_of("main.ron"))]);
    problem_at(&project, "use", "cycle");
}

#[test]
fn a_fault_inside_marks_the_node_that_uses_it() {
    let cases = [
        (DOUBLE.replace("multiply", "mulitply"), "unknown op"),
        (DOUBLE.replace("nodes", "nods"), "nods"),
        (user_of("time"), "no `result`"),
    ];
    for (inner, cause) in cases {
        problem_at(&files(&[("main.ron", &user_of("inner.ron")), ("inner.ron", &inner)]).0, "use", cause);
    }
}

#[test]
fn growth_past_the_limits_is_refused() {
    let tower = |levels: usize, level: &dyn Fn(&str) -> String| {
        let mut all = vec![("main.ron".to_owned(), user_of(&format!("{levels}.ron"))), ("0.ron".into(), DOUBLE.into())];
        all.extend((1..=levels).map(|n| (format!("{n}.ron"), level(&format!("{}.ron", n - 1)))));
        files(&all.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    };
    problem_at(&tower(30, &twice).0, "use", "limit of 1000000 nodes");
    let once = |inner: &str| {
        format!(
            r#"(version: 1, nodes: {{"a": (op: "{inner}"), "result": (op: "result", inputs: {{"y": Wire("a")}})}})"#
        )
    };
    problem_at(&tower(40, &once).0, "use", "limit of 32");
}

#[test]
fn growth_through_at_is_refused() {
    let level = |n: usize| {
        let use_at = |side: &str, op: &str| {
            format!(
                r#""{side}p{n}": (op: "{op}", inputs: {{"x": Wire("s0")}}), "{side}{n}": (op: "at", inputs: {{"value": Wire("s{}"), "position": Wire("{side}p{n}")}}),"#,
                n - 1
            )
        };
        format!(
            r#"{}{} "s{n}": (op: "add", inputs: {{"a": Wire("l{n}"), "b": Wire("r{n}")}}),"#,
            use_at("l", "sin"),
            use_at("r", "cos")
        )
    };
    let graph = (1..=40).map(level).collect::<String>()
        + r#""s0": (op: "position"), "out": (op: "output", inputs: {"color": Wire("s40")})"#;
    problem_at(&crate::support::nodes(&graph), "", "limit of 1000000 nodes");
}

#[test]
fn variables_take_the_name_of_a_subgraphs_node_only_if_it_has_several() {
    let wave = r#"(version: 1, params: {"x": (value: Float(0))}, nodes: {
        "swell": (op: "sin", inputs: {"x": Param("x")}), "result": (op: "result", inputs: {"y": Wire("swell")})})"#;
    let code = |color: &str, second: &str| {
        let main = format!(
            r#"(version: 1, nodes: {{"t": (op: "time"), "near": (op: "wave.ron", inputs: {{"x": Wire("t")}}), {second}
            "out": (op: "output", inputs: {{"color": Wire("{color}")}})}})"#
        );
        let (project, _folder) = files(&[("main.ron", &main), ("wave.ron", wave)]);
        fogwire::codegen::wgsl(&crate::support::program(&project)).text
    };
    assert!(code("near", "").contains("let swell = "));
    let twice = code("far", r#""far": (op: "wave.ron", inputs: {"x": Wire("near")}),"#);
    assert!(twice.contains("let near_swell = ") && twice.contains("let far_swell = "), "{twice}");
}
