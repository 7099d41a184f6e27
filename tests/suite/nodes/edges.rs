//! Exact values at the inputs that formulas leave open, and the nodes that are not functions.

use super::batch::{self, Wiring};
use super::rig::{self, At, Image};
use fogwire::base::Location;
use fogwire::document::{Graph, Input, Wire};
use fogwire::render::Evaluator;
use glam::{Vec2, vec2};

/// The nodes whose values are tested here alone.
pub const OPS: [&str; 8] = ["at", "repeat", "repeat_end", "expression", "gradient", "texture", "unsupported", "note"];

/// Each row is a node in RON, its output and its value. The nodes can read `shared`.
fn assert_values(shared: &str, rows: &[(&str, &str, &[f32])], tolerance: f32) {
    let nodes: String =
        rows.iter().zip(0..).map(|((node, ..), index)| format!("\"row{index}\": ({node}),\n")).collect();
    let text = format!("(version: 1, nodes: {{{shared}\n{nodes}}})");
    let mut wiring = Wiring(Graph::from_ron(&text, &Location::new("rows.ron")).unwrap());
    let wire =
        |((_, port, _), index): (&(&str, &str, &[f32]), i32)| Input::Wire(Wire::parse(&format!("row{index}{port}")));
    let values = rows.iter().zip(0..).map(|row| wiring.at_width(wire(row), 4)).collect();
    let picture = wiring.draw(values, Evaluator::Compiled);
    for (index, (node, _, expected)) in rows.iter().enumerate() {
        let [x, y] = batch::corner(index);
        let actual = &picture.get_pixel(x, y).0[..expected.len()];
        assert!(
            actual.iter().zip(*expected).all(|(a, b)| a == b || (a - b).abs() <= tolerance),
            "{node}: {actual:?}, not {expected:?}"
        );
    }
}

#[test]
fn undefined_arithmetic_has_the_promised_results() {
    let rows: &[(&str, &str, &[f32])] = &[
        (r#"op: "divide", inputs: {"a": Vec3(1, 0, -1), "b": Float(0)}"#, "", &[0.0; 3]),
        (r#"op: "reciprocal", inputs: {"x": Float(0)}"#, "", &[0.0]),
        (r#"op: "normalize", inputs: {"x": Vec3(0, 0, 0)}"#, "", &[0.0; 3]),
        (r#"op: "normalize", inputs: {"x": Float(0)}"#, "", &[0.0]),
        (r#"op: "sqrt", inputs: {"x": Vec2(-4, 4)}"#, "", &[0.0, 2.0]),
        (r#"op: "log", inputs: {"x": Vec3(-1, 0, 1)}"#, "", &[0.0; 3]),
        (r#"op: "power", inputs: {"a": Float(-2), "b": Vec4(0.5, 2, 3, -1)}"#, "", &[0.0, 4.0, -8.0, -0.5]),
        (r#"op: "power", inputs: {"a": Float(0), "b": Vec3(0, 2.6, -1)}"#, "", &[1.0, 0.0, 0.0]),
        (r#"op: "modulo", inputs: {"a": Float(-0.25), "b": Vec3(1, -1, 0)}"#, "", &[0.75, -0.25, 0.0]),
        (r#"op: "remainder", inputs: {"a": Float(-0.25), "b": Vec2(1, 0)}"#, "", &[-0.25, 0.0]),
        (
            r#"op: "smoothstep", inputs: {"low": Float(0.5), "high": Float(0.5), "x": Vec3(0.49, 0.5, 0.51)}"#,
            "",
            &[0.0, 1.0, 1.0],
        ),
        (
            r#"op: "smootherstep", inputs: {"low": Float(0.5), "high": Float(0.5), "x": Vec2(0.49, 0.51)}"#,
            "",
            &[0.0, 1.0],
        ),
        (
            r#"op: "smoothstep", inputs: {"low": Float(1), "high": Float(0), "x": Vec3(-1, 0.25, 2)}"#,
            "",
            &[1.0, 0.84375, 0.0],
        ),
        (r#"op: "clamp", inputs: {"x": Float(0.5), "low": Float(1), "high": Float(0)}"#, "", &[0.0]),
        (r#"op: "remap", inputs: {"x": Float(3), "from_low": Float(1), "to_low": Float(5)}"#, "", &[5.0]),
        (r#"op: "atan2", inputs: {"y": Vec3(0, 2, -2), "x": Float(0)}"#, "", &[0.0, 1.570_796_4, -1.570_796_4]),
        (r#"op: "round", inputs: {"x": Vec4(0.5, 1.5, 2.5, -0.5)}"#, "", &[0.0, 2.0, 2.0, 0.0]),
        (r#"op: "step", inputs: {"edge": Float(0.5), "x": Float(0.5)}"#, "", &[1.0]),
        (r#"op: "compare", inputs: {"a": Vec3(1, 2, 3), "b": Float(2), "test": Float(3)}"#, "", &[1.0, 1.0, 0.0]),
        (r#"op: "compare", inputs: {"a": Vec3(1, 2, 3), "b": Float(2)}"#, "", &[0.0, 0.0, 1.0]),
        (r#"op: "rgb_to_hsv", inputs: {"color": Vec3(0.5, 0.5, 0.5)}"#, "", &[0.0, 0.0, 0.5]),
        (
            r#"op: "flipbook", inputs: {"uv": Vec2(0, 0), "columns": Float(3), "rows": Float(7), "frame": Float(21)}"#,
            "",
            &[0.0, 0.0],
        ),
        (r#"op: "repeat_space", inputs: {"position": Vec2(7.25, 7.25), "spacing": Vec2(1, 0)}"#, "", &[0.25, 7.25]),
        (r#"op: "classify", inputs: {"x": Wire("huge")}"#, ".infinite", &[1.0]),
        (r#"op: "classify", inputs: {"x": Wire("undefined")}"#, ".not_a_number", &[1.0]),
        (r#"op: "fresnel", inputs: {"normal": Wire("view"), "power": Float(2.6)}"#, "", &[0.0]),
    ];
    let shared = r#""view": (op: "view_dir"), "time": (op: "time"),
        "large": (op: "multiply", inputs: {"a": Wire("time"), "b": Float(1000)}),
        "huge": (op: "exp", inputs: {"x": Wire("large")}),
        "larger": (op: "cosh", inputs: {"x": Wire("large")}),
        "undefined": (op: "subtract", inputs: {"a": Wire("huge"), "b": Wire("larger")}),"#;
    assert_values(shared, rows, 1e-5);
}

#[test]
fn gradients_hold_their_ends_and_allow_hard_edges() {
    let sample = |gradient: &str, t: f32| {
        format!(r#"op: "gradient_sample", inputs: {{"gradient": Wire("{gradient}"), "t": Float({t})}}"#)
    };
    let samples = [("plain", -1.0, 0.0), ("plain", 0.0, 0.0), ("plain", 1.0, 1.0), ("plain", 2.0, 1.0)]
        .into_iter()
        .chain([("hard", 0.499, 0.25), ("hard", 0.501, 0.75), ("one", 0.0, 0.5), ("one", 1.0, 0.5)]);
    let samples: Vec<_> = samples.map(|(gradient, t, grey)| (sample(gradient, t), [grey, grey, grey, 1.0])).collect();
    let shared = r#""plain": (op: "gradient"),
        "hard": (op: "gradient", inputs: {
            "value": Gradient(stops: [(0.5, (0.25, 0.25, 0.25, 1)), (0.5, (0.75, 0.75, 0.75, 1))])}),
        "one": (op: "gradient", inputs: {"value": Gradient(stops: [(0.3, (0.5, 0.5, 0.5, 1))])}),"#;
    assert_values(
        shared,
        &samples.iter().map(|(node, color)| (node.as_str(), "", &color[..])).collect::<Vec<_>>(),
        1e-6,
    );
}

#[test]
fn nodes_that_are_not_functions_give_their_values() {
    let shared = r#""about": (op: "note", text: "It gives nothing."), "position": (op: "position"),
        "doubled": (op: "add", inputs: {"a": Wire("position"), "b": Wire("position")}),
        "image": (op: "texture", inputs: {"value": Texture(path: "image.png", srgb: false)}),
        "loop": (op: "repeat", inputs: {"count": Float(5), "sum": Float(100)}),
        "next": (op: "add", inputs: {"a": Wire("loop.sum"), "b": Wire("loop.index")}),"#;
    let texel = Image.at(vec2(0.3125, 0.6875)).to_array();
    let rows: &[(&str, &str, &[f32])] = &[
        (r#"op: "at", inputs: {"value": Wire("doubled"), "position": Vec3(1, 2, 3)}"#, "", &[2.0, 4.0, 6.0]),
        (r#"op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "sum": Wire("next")}"#, ".sum", &[110.0]),
        (r#"op: "expression", text: "a.yx * b", inputs: {"a": Vec2(1, 2), "b": Float(3)}"#, "", &[6.0, 3.0]),
        (r#"op: "texture_sample", inputs: {"texture": Wire("image"), "uv": Vec2(0.3125, 0.6875)}"#, "", &texel),
        (r#"op: "unsupported", text: "Custom", inputs: {"a": Float(7)}"#, "", &[0.0]),
    ];
    assert_values(shared, rows, 1e-3);
}

#[test]
fn an_unwired_uv_or_position_reads_the_surface() {
    let at = |tile: usize| At::new(Vec2::from(batch::corner(tile).map(|side| side as f32)) + 0.5);
    let rows: &[(&str, &str, &[f32])] = &[
        (r#"op: "tiling_offset""#, "", &at(0).uv.to_array()),
        (r#"op: "camera_distance""#, "", &[at(1).position.distance(rig::EYE)]),
    ];
    assert_values("", rows, 2e-3);
}

/// The values of a noise along lines that cross the origin, 1/32 of a cell apart, and spread over many cells.
#[test]
fn noise_has_no_seam_and_fills_its_range() {
    let ops = [
        "noise",
        "noise_2d",
        "gradient_noise",
        "gradient_noise_2d",
        "fractal_noise",
        "fractal_noise_2d",
        "worley_noise",
        "worley_noise_2d",
    ];
    let mut wiring = Wiring::default();
    let local = wiring.local();
    let centered = wiring.add("subtract", [local, batch::number(16.0)]);
    let point = wiring.add("swizzle", [centered, batch::number(0.0), batch::number(1.0), batch::number(0.0)]);
    let values = ops
        .iter()
        .flat_map(|op| [(op, 1.0 / 256.0), (op, 1.37)])
        .map(|(op, scale)| wiring.add(op, [point.clone(), batch::number(scale)]));
    let values = values.collect();
    let picture = wiring.draw(values, Evaluator::Compiled);
    for (index, op) in ops.iter().enumerate() {
        let tile = |index: usize| {
            let [left, top] = batch::corner(index);
            (0..32)
                .map(|y| (0..32).map(|x| picture.get_pixel(left + x, top + y)[0]).collect())
                .collect::<Vec<Vec<f32>>>()
        };
        let near = tile(index * 2);
        let jump =
            |(x, y): (usize, usize)| (near[y][x] - near[y][x + 1]).abs().max((near[y][x] - near[y + 1][x]).abs());
        assert!((0..31 * 31).all(|n| jump((n % 31, n / 31)) < 0.02), "`{op}` has a seam");
        let far = tile(index * 2 + 1).concat();
        let mean = far.iter().sum::<f32>() / far.len() as f32;
        let deviation = (far.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / far.len() as f32).sqrt();
        assert!(
            far.iter().all(|x| (0.0..=1.2).contains(x)) && (mean - 0.5).abs() < 0.08 && deviation > 0.09,
            "`{op}`: {mean} ± {deviation}"
        );
    }
}
