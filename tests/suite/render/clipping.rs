//! `alpha_clip`, and `discard` in users' nodes.

use super::{assert_centre, from_above, surface};
use crate::compile::files;
use crate::support::{PLANE, assert_valid_wgsl, probe_centre, program, stage};
use fogwire::project::Project;
use fogwire::render::Evaluator;

#[test]
fn a_dither_clipped_at_0_covers_its_share() {
    for (share, covered) in [(0.0, 0), (0.5, 128), (1.0, 256)] {
        let dither = format!(r#""d": (op: "dither", inputs: {{"x": Float({share})}})"#);
        let mut stage = stage(surface("", r#""alpha": Wire("d"), "alpha_clip": Float(0)"#, &dither), PLANE);
        for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
            let picture = stage.linear_picture(&stage.view([16, 16], 0.0), evaluator).unwrap();
            assert_eq!(picture.pixels().filter(|pixel| pixel[0] == 1.0).count(), covered, "{share} {evaluator:?}");
        }
    }
}

#[test]
fn a_negative_alpha_is_not_clipped_without_a_threshold() {
    let graph = surface("blend: Premultiplied", r#""alpha": Float(-1)"#, "");
    assert_centre(&mut stage(graph, &from_above("", "(mesh: Plane, material: This)")), [1.0; 3], "premultiplied");
}

const NODES: &str = "
    fn below_zero(x: T) { if node_dot(x, T(1.0)) < 0.0 { discard; } }
    fn node_clip(x: T) -> T { below_zero(x); return abs(x); }
    struct Cut { color: Rgb, x: f32 }
    fn node_cutout(image: Texture, image_sampler: sampler, uv: vec2f, x: f32) -> Cut {
        let color = textureSample(image, image_sampler, uv).rgb;
        if x < 0.0 { discard; }
        return Cut(color, x);
    }";

/// A white graph that needs the value `used`. `x` and `y` are the pixel's column and row, and `cut` discards in the
/// first three rows.
fn using(nodes: &str) -> (Project, tempfile::TempDir) {
    let graph = format!(
        r#"(version: 1, nodes: {{"pixel": (op: "pixel_position"), "whole": (op: "floor", inputs: {{"x": Wire("pixel")}}),
        "at": (op: "split", inputs: {{"x": Wire("whole")}}),
        "odd": (op: "modulo", inputs: {{"a": Wire("at.x"), "b": Float(2)}}),
        "row": (op: "subtract", inputs: {{"a": Wire("at.y"), "b": Float(3)}}),
        "cut": (op: "a.wgsl#clip", inputs: {{"x": Wire("row")}}), {nodes},
        "white": (op: "max", inputs: {{"a": Wire("used"), "b": Float(1)}}),
        "out": (op: "output", inputs: {{"color": Wire("white")}})}})"#
    );
    files(&[("main.ron", &graph), ("a.wgsl", NODES)])
}

#[test]
fn a_discard_counts_only_where_its_value_is_used() {
    let when_odd = |id: &str, wire: &str| {
        format!(r#""{id}": (op: "branch", inputs: {{"condition": Wire("odd"), "if_true": Wire("{wire}")}})"#)
    };
    let deep: Vec<String> = (0..15)
        .map(|level| {
            format!(
                r#""b{}": (op: "branch", inputs: {{"condition": Wire("pixel"), "if_true": Wire("b{level}")}})"#,
                level + 1
            )
        })
        .collect();
    type IsDiscarded = fn(u32, u32) -> bool;
    let odd_and_high: IsDiscarded = |x, y| x % 2 == 1 && y < 3;
    let cases: [(&str, String, IsDiscarded); 8] = [
        ("no branch", r#""used": (op: "abs", inputs: {"x": Wire("cut")})"#.into(), |_, y| y < 3),
        ("one side", when_odd("used", "cut"), odd_and_high),
        ("the condition", r#""used": (op: "branch", inputs: {"condition": Wire("cut")})"#.into(), |_, y| y < 3),
        (
            "a node that samples",
            r#""c": (op: "a.wgsl#cutout", inputs: {"x": Wire("row")}),"#.to_owned() + &when_odd("used", "c.color"),
            odd_and_high,
        ),
        (
            "before a sample",
            r#""t": (op: "texture_sample", inputs: {"uv": Wire("cut")}),"#.to_owned() + &when_odd("used", "t"),
            odd_and_high,
        ),
        (
            "two branches",
            when_odd("a", "cut")
                + r#", "b": (op: "branch", inputs: {"condition": Wire("at.x"), "if_false": Wire("cut")}),
                "used": (op: "add", inputs: {"a": Wire("a"), "b": Wire("b")})"#,
            |x, y| (x % 2 == 1 || x == 0) && y < 3,
        ),
        (
            "deep branches",
            format!(
                r#"{}, {}, "used": (op: "abs", inputs: {{"x": Wire("b15")}})"#,
                when_odd("b0", "cut"),
                deep.join(",")
            ),
            odd_and_high,
        ),
        (
            "a loop of x iterations, which discards once its index is past y",
            r#""loop": (op: "repeat", inputs: {"count": Wire("at.x"), "n": Float(0)}),
            "left": (op: "subtract", inputs: {"a": Wire("at.y"), "b": Wire("loop.index")}),
            "step": (op: "a.wgsl#clip", inputs: {"x": Wire("left")}),
            "used": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "n": Wire("step")})"#
                .into(),
            |x, y| x > y + 1,
        ),
    ];
    let mut shaders = Vec::new();
    for (case, nodes, is_discarded) in cases {
        let (graph, _folder) = using(&nodes);
        assert!(program(&graph).discards(), "{case}");
        shaders.push((case.to_owned(), fogwire::codegen::wgsl(&program(&graph)).text));
        let mut stage = stage(graph, PLANE);
        for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
            for (x, y, pixel) in stage.linear_picture(&stage.view([6, 6], 0.0), evaluator).unwrap().enumerate_pixels() {
                assert_eq!(pixel[0] == 0.0, is_discarded(x, y), "{case}, {evaluator:?}, at {x},{y}");
            }
        }
    }
    assert_valid_wgsl(shaders);
}

#[test]
fn a_probe_reads_a_node_that_discards() {
    let (graph, _folder) = using(r#""used": (op: "a.wgsl#clip", inputs: {"x": Float(-2)})"#);
    assert_eq!(probe_centre(&mut stage(graph, PLANE), "used"), [2.0]);
}
