//! Repeat zones, branches, `at` and `raymarch`.

use super::{body, problem_at};
use crate::support::{PLANE, assert_close, assert_valid_wgsl, nodes, probe_centre, program, project, stage};
use fogwire::codegen::wgsl;
use fogwire::document::Wire;
use fogwire::render::Evaluator;

/// The value of a node on the plane, which the compiled shader and the interpreter must both give.
#[track_caller]
fn assert_gives(entries: &str, wire: &str, expected: &[f32]) {
    let mut stage = stage(nodes(entries), PLANE);
    assert_close(&probe_centre(&mut stage, wire), expected, 1e-5);
    let values = stage.values(&stage.view([3, 3], 0.0), Some(&Wire::parse(wire)), Evaluator::Interpreted).unwrap();
    assert_close(&values[(1, 1)].0[..expected.len()], expected, 1e-5);
}

pub fn sum_of_indices(count: &str, stop: &str) -> String {
    format!(
        r#""loop": (op: "repeat", inputs: {{"count": {count}, "sum": Float(100)}}),
        "next": (op: "add", inputs: {{"a": Wire("loop.sum"), "b": Wire("loop.index")}}),
        "enough": (op: "step", inputs: {{"edge": Float(105), "x": Wire("next")}}),
        "end": (op: "repeat_end", inputs: {{"zone": Wire("loop.zone"), "sum": Wire("next"), {stop}}}),
        "now": (op: "time"), "huge": (op: "add", inputs: {{"a": Wire("now"), "b": Float(1e9)}}),"#
    )
}

#[test]
fn a_loop_carries_values_and_can_stop_early() {
    assert_gives(&sum_of_indices("Float(10)", ""), "end", &[145.0]);
    assert_gives(&sum_of_indices("Float(3.9)", ""), "end", &[103.0]);
    assert_gives(&sum_of_indices("Float(-2)", ""), "end", &[100.0]);
    assert_gives(&sum_of_indices("Float(10)", r#""stop": Wire("enough")"#), "end", &[106.0]);
}

#[test]
fn a_count_that_only_the_shader_knows_is_held_to_the_limit() {
    assert_gives(&sum_of_indices(r#"Wire("huge")"#, ""), "end", &[100.0 + 1023.0 * 512.0]);
}

#[test]
fn a_node_in_a_loop_is_probed_in_the_first_iteration() {
    assert_gives(&sum_of_indices("Float(10)", ""), "next", &[100.0]);
}

#[test]
fn a_muted_loop_gives_what_it_was_given() {
    let graph = sum_of_indices("Float(5000)", "");
    for ends in [&["repeat"][..], &["repeat_end"], &["repeat", "repeat_end"]] {
        let mute = |graph: String, op: &&str| graph.replace(&format!("\"{op}\","), &format!("\"{op}\", muted: true,"));
        assert_gives(&ends.iter().fold(graph.clone(), mute), "end", &[100.0]);
    }
}

#[test]
fn carried_values_change_all_at_once() {
    let fibonacci = r#""loop": (op: "repeat", inputs: {"count": Float(10), "b": Float(1), "a": Float(0)}),
        "sum": (op: "add", inputs: {"a": Wire("loop.a"), "b": Wire("loop.b")}),
        "end": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "a": Wire("loop.b"), "b": Wire("sum")})"#;
    assert_gives(fibonacci, "end.a", &[55.0]);
}

#[test]
fn a_carried_float_widens_to_what_the_body_gives() {
    let graph = r#""loop": (op: "repeat", inputs: {"count": Float(3), "sum": Float(1)}),
        "next": (op: "add", inputs: {"a": Wire("loop.sum"), "b": Vec2(1, 10)}),
        "end": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "sum": Wire("next")})"#;
    assert_gives(graph, "end", &[4.0, 31.0]);
}

pub fn nested(outer: &str, inner: &str) -> String {
    format!(
        r#""rows": (op: "repeat", inputs: {{"count": {outer}, "n": Float(0)}}),
        "cells": (op: "repeat", inputs: {{"count": {inner}, "n": Wire("rows.n")}}),
        "more": (op: "add", inputs: {{"a": Wire("cells.n"), "b": Float(1)}}),
        "row": (op: "repeat_end", inputs: {{"zone": Wire("cells.zone"), "n": Wire("more")}}),
        "all": (op: "repeat_end", inputs: {{"zone": Wire("rows.zone"), "n": Wire("row")}}),
        "out": (op: "output", inputs: {{"color": Wire("all")}})"#
    )
}

#[test]
fn loops_nest() {
    assert_gives(&nested("Float(5)", r#"Wire("rows.index")"#), "all", &[10.0]);
}

#[test]
fn loops_past_a_limit_are_refused() {
    problem_at(&nodes(&sum_of_indices("Float(5000)", "")), "loop", "limit is 1024");
    problem_at(&nodes(&nested("Float(1000)", "Float(1000)")), "row", "limit is 65536");
    problem_at(&nodes(r#""march": (op: "raymarch", inputs: {"steps": Float(1e9)})"#), "march", "limit is 1024");
}

#[test]
fn a_wire_that_leaves_a_loop_sideways_is_marked() {
    let leak =
        r#""leak": (op: "sin", inputs: {"x": Wire("next")}), "out": (op: "output", inputs: {"color": Wire("leak")})"#;
    let problem =
        problem_at(&nodes(&(sum_of_indices("Float(3)", "") + leak)), "leak", "leaves the loop `loop` sideways");
    assert_eq!(problem.port().unwrap(), "x");
}

#[test]
fn a_chain_of_loops_expands_once_each() {
    let link = |n: usize| {
        format!(
            r#""l{n}": (op: "repeat", inputs: {{"v": Wire("e{0}")}}), "a{n}": (op: "add", inputs: {{"a": Wire("l{n}.v"), "b": Wire("e{0}")}}),
            "e{n}": (op: "repeat_end", inputs: {{"zone": Wire("l{n}.zone"), "v": Wire("a{n}")}}),"#,
            n - 1
        )
    };
    let chain = (1..=40).map(link).collect::<String>()
        + r#""e0": (op: "time"), "out": (op: "output", inputs: {"color": Wire("e40")})"#;
    assert_eq!(body(&nodes(&chain)).concat().matches("for (").count(), 40);
}

#[test]
fn work_leaves_the_loop_and_colour_waits_for_density() {
    let graph = nodes(
        r#""t": (op: "time"), "pulse": (op: "sin", inputs: {"x": Wire("t")}), "cloud": (op: "noise"),
        "thick": (op: "multiply", inputs: {"a": Wire("cloud"), "b": Wire("pulse")}),
        "p": (op: "position"), "paint": (op: "texture_sample", inputs: {"uv": Wire("p")}),
        "march": (op: "raymarch", inputs: {"density": Wire("thick"), "color": Wire("paint")}),
        "out": (op: "output", inputs: {"color": Wire("march")})"#,
    );
    let lines = body(&graph);
    let depth = |name: &str| {
        lines.iter().find(|line| line.contains(&format!("let {name} ="))).map(|line| line.find("let").unwrap() / 4)
    };
    assert_eq!(["pulse", "cloud", "paint"].map(depth), [Some(1), Some(3), Some(3)]);
    let paint = lines.iter().position(|line| line.contains("let paint =")).unwrap();
    let opening = lines[..paint].iter().rfind(|line| line.ends_with('{')).unwrap();
    assert!(opening.starts_with("        if "), "{opening}");
    assert_valid_wgsl([("texture_in_a_loop".into(), wgsl(&program(&graph)).text)]);
}

#[test]
fn a_branch_gives_the_chosen_side_only() {
    let graph = |condition: &str| {
        format!(
            r#""huge": (op: "exp", inputs: {{"x": Float(1000)}}), "three": (op: "sqrt", inputs: {{"x": Float(9)}}),
            "pick": (op: "branch", inputs: {{"condition": Float({condition}), "if_true": Wire("three"), "if_false": Wire("huge")}})"#
        )
    };
    assert_gives(&graph("-0.5"), "pick", &[3.0]);
    assert_eq!(probe_centre(&mut stage(nodes(&graph("0")), PLANE), "pick"), [f32::INFINITY]);
}

#[test]
fn at_moves_position_nodes_and_unwired_position_inputs() {
    let graph = r#""p": (op: "position"), "far": (op: "length", inputs: {"x": Wire("p")}),
        "shifted": (op: "add", inputs: {"a": Wire("p"), "b": Vec3(0, 0, 4)}),
        "inner": (op: "at", inputs: {"value": Wire("far"), "position": Wire("shifted")}),
        "outer": (op: "at", inputs: {"value": Wire("inner"), "position": Vec3(3, 0, 0)}),
        "here": (op: "noise"), "moved": (op: "at", inputs: {"value": Wire("here"), "position": Vec3(0.3, 1.7, 2.2)}),
        "there": (op: "noise", inputs: {"position": Vec3(0.3, 1.7, 2.2)}),
        "gap": (op: "subtract", inputs: {"a": Wire("moved"), "b": Wire("there")})"#;
    assert_gives(graph, "inner", &[4.0]);
    assert_gives(graph, "outer", &[5.0]);
    assert_gives(graph, "gap", &[0.0]);
}

#[test]
fn a_uniform_medium_follows_beers_law() {
    let graph = |density: f32| {
        project(&format!(
            r#"(version: 1, material: (blend: Alpha, cull: Front, depth_test: false), nodes: {{
            "march": (op: "raymarch", inputs: {{"density": Float({density}), "color": Vec3(0.2, 0.4, 0.8), "steps": Float(7.5)}}),
            "out": (op: "output", inputs: {{"color": Wire("march"), "alpha": Wire("march.alpha")}})}})"#
        ))
    };
    let scene = |eye: f32, lens: &str, floor: f32| {
        format!(
            "(version: 1, camera: (eye: (0, {eye}, 0), target: (0, -9, 0), lens: {lens}), objects: [(mesh: Cube, scale: (2, 2, 2), material: This),
            (mesh: Plane, at: (0, {floor}, 0), scale: (9, 1, 9), material: Flat(0, 0, 0))])"
        )
    };
    // The box reaches from 1 down to -1, and a perspective ray starts 0.01 from the eye.
    let cases = [
        (5.0, "Perspective(40)", -3.0, 2.0),
        (5.0, "Orthographic(3)", -3.0, 2.0),
        (5.0, "Perspective(40)", 0.25, 0.75),
        (0.5, "Perspective(40)", -3.0, 1.49),
    ];
    for (eye, lens, floor, length) in cases {
        let mut stage = stage(graph(0.8), &scene(eye, lens, floor));
        assert_close(&probe_centre(&mut stage, "march.alpha"), &[1.0 - (-0.8_f32 * length).exp()], 1e-3);
        assert_close(&probe_centre(&mut stage, "march.color"), &[0.2, 0.4, 0.8], 1e-4);
    }
    assert_eq!(probe_centre(&mut stage(graph(-1.0), &scene(5.0, "Perspective(40)", -3.0)), "march.alpha"), [0.0]);
}

#[test]
fn a_driver_that_would_cut_the_loops_short_is_named() {
    let graph = nodes(
        r#""a": (op: "repeat", inputs: {"count": Float(256), "n": Float(0)}),
        "b": (op: "repeat", inputs: {"count": Float(256), "n": Wire("a.n")}), "up": (op: "add", inputs: {"a": Wire("b.n"), "b": Float(1)}),
        "b_end": (op: "repeat_end", inputs: {"zone": Wire("b.zone"), "n": Wire("up")}),
        "a_end": (op: "repeat_end", inputs: {"zone": Wire("a.zone"), "n": Wire("b_end")}),
        "out": (op: "output", inputs: {"color": Wire("a_end")})"#,
    );
    let mut stage = stage(graph, PLANE);
    let is_warned = stage.problems().iter().any(|problem| problem.message.contains("stops them after 65535"));
    assert!(is_warned || probe_centre(&mut stage, "a_end") == [65536.0]);
}
