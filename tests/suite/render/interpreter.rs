//! The interpreter and the compiled shader give the same values.

use crate::random_graph::{Generator, SMOOTH};
use crate::support::{PLANE, builtin, gpu, stage};
use fogwire::base::{Kind, Location, Value};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::library::{Body, Library, Signature, Type};
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use image::Rgba32FImage;

/// The share of pixels at which the two differ by more than `tolerance`, relative to large values.
pub fn share_differing([a, b]: &[Rgba32FImage; 2], tolerance: f32) -> f32 {
    let agree = |(a, b): (&f32, &f32)| a == b || (a - b).abs() <= tolerance * a.abs().max(1.0);
    a.pixels().zip(b.pixels()).filter(|(a, b)| !a.0.iter().zip(&b.0).all(agree)).count() as f32
        / a.pixels().len() as f32
}

pub fn both(stage: &mut SceneRenderer, size: [u32; 2], wire: Option<&Wire>) -> [Rgba32FImage; 2] {
    [Evaluator::Compiled, Evaluator::Interpreted]
        .map(|evaluator| stage.values(&stage.view(size, 1.5), wire, evaluator).unwrap())
}

/// Adds a node with varied inputs at each width, and gives a wire from each output.
fn add_cases(graph: &mut Graph, signature: &Signature, random: &mut fastrand::Rng) -> Vec<String> {
    let is_generic = signature.inputs.iter().any(|port| port.ty == Type::Any);
    let mut wires = Vec::new();
    for width in 1..=if is_generic { 4 } else { 1 } {
        let (id, mut node) = (format!("{}_{width}", signature.op), Node::new(signature.op.clone()));
        for port in signature.inputs.iter().filter(|port| port.ty.is_number() && port.unwired.is_none()) {
            let lanes: Vec<f32> = (0..port.ty.width().unwrap_or(width)).map(|_| 0.1 + random.f32() * 0.8).collect();
            let choice = (!port.choices.is_empty()).then(|| Value::Float(random.usize(0..port.choices.len()) as f32));
            node = node.with(&port.name, choice.or(Value::from_components(&lanes)).unwrap());
        }
        wires.extend(signature.outputs.iter().map(|port| format!("{id}.{}", port.name)));
        graph.nodes.insert(id.into(), node);
    }
    wires
}

#[test]
fn every_node_agrees() {
    // Two planes, so that the scene nodes have something behind them; a screen graph, so that all nodes are allowed.
    let scene = "(version: 1, camera: (eye: (0.3, 2, 0.7), target: (0, 0, 0), lens: Perspective(20)), ambient: (0.1, 0.2, 0.3),
        lights: [Sun(direction: (1, -2, 1), color: (1, 2, 3))], light_volume: (min: (-2, -2, -2), max: (2, 2, 2), resolution: 4, slices: 2),
        objects: [(mesh: Plane, scale: (9, 1, 7), material: This), (mesh: Plane, at: (0, -1, 0), scale: (20, 1, 20), material: Flat(3, 2, 1))])";
    let is_tested = |signature: &&Signature| !matches!(signature.body, Body::Primitive(_));
    let (screen, surface): (Vec<&Signature>, Vec<&Signature>) = Library::builtin()
        .signatures()
        .map(|signature| &**signature)
        .filter(is_tested)
        .partition(|signature| signature.screen_only);
    let mut random = fastrand::Rng::with_seed(1);
    for batch in surface.chunks(16).chain([&screen[..]]) {
        let mut graph = Graph::blank();
        if batch[0].screen_only {
            graph.settings.material.domain = fogwire::document::Domain::Screen;
        }
        let wires: Vec<String> =
            batch.iter().flat_map(|signature| add_cases(&mut graph, signature, &mut random)).collect();
        // Each pair of columns shows another wire, so that one pipeline tests them all.
        graph.nodes.insert("screen".into(), Node::new("screen_uv"));
        let mut shown = Input::from(Value::Vec4([0.0; 4]));
        for (index, wire) in wires.iter().enumerate() {
            let edge = Value::Float(index as f32 / wires.len() as f32);
            let steps = [
                ("reached", Node::new("step").with("edge", edge).with("x", Input::wire("screen"))),
                ("wide", Node::new("vec4").with("value", Input::wire(wire))),
                (
                    "shown",
                    Node::new("branch")
                        .with("condition", Input::wire(&format!("reached{index}")))
                        .with("if_true", Input::wire(&format!("wide{index}")))
                        .with("if_false", shown),
                ),
            ];
            graph.nodes.extend(steps.map(|(stem, node)| (format!("{stem}{index}").into(), node)));
            shown = Input::wire(&format!("shown{index}"));
        }
        let last = Wire::parse(&format!("shown{}", wires.len() - 1));
        let pictures = both(
            &mut stage(Project::new(graph, Location::new("a.ron")), scene),
            [2 * wires.len() as u32, 4],
            Some(&last),
        );
        for (column, wire) in (0..).step_by(2).zip(&wires) {
            let own = pictures.each_ref().map(|picture| image::imageops::crop_imm(picture, column, 0, 2, 4).to_image());
            assert_eq!(
                share_differing(&own, 1e-3),
                0.0,
                "{wire}: compiled {:?}, interpreted {:?}",
                own[0][(0, 0)],
                own[1][(0, 0)]
            );
        }
    }
}

#[test]
fn every_shipped_graph_agrees() {
    for (name, _) in Kind::Graph.builtins("") {
        let mut project = builtin(name);
        // A whole lit march is more steps than the interpreter takes.
        if project.graph.nodes.values().any(|node| node.op == "lit_volume") {
            std::sync::Arc::make_mut(&mut project.graph).params["steps"].value = fogwire::base::Value::Int(8);
        }
        let (mut stage, _) = SceneRenderer::load(gpu(), project, None).unwrap();
        let pictures = [Evaluator::Compiled, Evaluator::Interpreted]
            .map(|evaluator| stage.linear_picture(&stage.view([48, 28], 1.5), evaluator).unwrap());
        // A pixel right on a threshold may fall to either side.
        let mut most = 0.005;
        // Its edges are a pixel wide. On the mesh they agree, but a deferred picture takes derivatives across silhouettes.
        if name == "toon" {
            assert!(share_differing(&both(&mut stage, [48, 28], None), 0.01) <= most);
            most = 0.06;
        }
        assert!(share_differing(&pictures, 0.01) <= most, "{name}: {}", share_differing(&pictures, 0.01));
    }
}

#[test]
fn random_graphs_agree() {
    let mut stage = stage(crate::support::nodes(""), PLANE);
    for seed in 0..40 {
        stage.set_graph(Project::new(Generator::graph(seed, 30, &SMOOTH), Location::new("a.ron")), &Default::default());
        assert_eq!(share_differing(&both(&mut stage, [8, 8], None), 1e-3), 0.0, "seed {seed}");
    }
}

#[test]
fn derivatives_hold_after_a_loop_that_neighbours_leave_at_different_times() {
    let graph = crate::support::nodes(
        r#""uv": (op: "uv"), "passes": (op: "multiply", inputs: {"a": Wire("uv"), "b": Float(16)}),
        "loop": (op: "repeat", inputs: {"count": Wire("passes"), "n": Float(0)}), "more": (op: "add", inputs: {"a": Wire("loop.n"), "b": Float(1)}),
        "end": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "n": Wire("more")}),
        "slope": (op: "expression", text: "dpdx(n)", inputs: {"n": Wire("end")})"#,
    );
    for picture in both(&mut stage(graph, PLANE), [8, 8], Some(&Wire::parse("slope"))) {
        assert!(picture.pixels().all(|pixel| pixel[0] == 2.0));
    }
}

#[test]
fn under_each_tuning_loops_and_derivatives_follow_a_count_that_an_object_raises() {
    // Each iteration of the first loop adds 1/8, the slope of `uv`. Column x then makes x + 1 iterations of the second.
    let graph = crate::support::project(
        r#"(version: 1, params: {"count": (value: Float(2))}, nodes: {"uv": (op: "uv"),
        "even": (op: "repeat", inputs: {"count": Param("count"), "n": Float(0)}),
        "slope": (op: "expression", text: "n + dpdx(n + uv.x)", inputs: {"n": Wire("even.n"), "uv": Wire("uv")}),
        "even_end": (op: "repeat_end", inputs: {"zone": Wire("even.zone"), "n": Wire("slope")}),
        "column": (op: "expression", text: "min(uv.x * 8.0 + 1.0, count * 2.0)", inputs: {"uv": Wire("uv"), "count": Param("count")}),
        "uneven": (op: "repeat", inputs: {"count": Wire("column"), "n": Float(0)}),
        "more": (op: "add", inputs: {"a": Wire("uneven.n"), "b": Wire("even_end")}),
        "uneven_end": (op: "repeat_end", inputs: {"zone": Wire("uneven.zone"), "n": Wire("more")}),
        "out": (op: "output", inputs: {"color": Wire("both")}),
        "both": (op: "expression", text: "vec3f(n, dpdx(n), 0.0)", inputs: {"n": Wire("uneven_end")})})"#,
    );
    let scene = crate::support::scene(&super::from_above(
        "",
        r#"(mesh: Plane, scale: (2, 1, 2), material: This, set: {"count": Float(6)})"#,
    ));
    for gpu in [gpu(), &super::as_hardware()] {
        let mut stage = SceneRenderer::new(gpu, graph.clone(), scene.clone(), Location::new("scene.ron"));
        let picture = stage.linear_picture(&stage.view([8, 8], 0.0), Evaluator::Interpreted).unwrap();
        for (x, _, pixel) in picture.enumerate_pixels() {
            crate::support::assert_close(&pixel.0[..2], &[0.75 * (x + 1) as f32, 0.75], 0.01);
        }
    }
}

#[test]
fn each_side_of_a_branch_gets_its_own_output_of_one_call() {
    let graph = crate::support::nodes(
        r#""uv": (op: "uv"), "is_right": (op: "step", inputs: {"edge": Float(0.5), "x": Wire("uv")}),
        "parts": (op: "split", inputs: {"x": Wire("is_right")}), "cells": (op: "worley_noise"),
        "either": (op: "branch", inputs: {"condition": Wire("parts.x"), "if_true": Wire("cells.edge"), "if_false": Wire("cells.cell")})"#,
    );
    assert_eq!(share_differing(&both(&mut stage(graph, PLANE), [8, 8], Some(&Wire::parse("either"))), 1e-4), 0.0);
}
