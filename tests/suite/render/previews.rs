//! Previews where surfaces overlap, inside loops, and of values outside 0 to 1.

use super::viewport::{Window, compiled_with};
use super::{from_above, surface};
use crate::support::{assert_close, builtin, gpu, project, scene};
use fogwire::base::srgb_from_linear;
use fogwire::codegen::wgsl_for;
use fogwire::compile::{Goal, IterationChoices, Options, compile};
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{Caption, Readings, ValueRange};

/// Fills the view. `position` runs from -1 to 1 across it.
const PLANE: &str = "(mesh: Plane, scale: (2, 1, 2), material: This)";

fn open(graph: Project, objects: &str, options: Options) -> Window {
    let scene = scene(&from_above("", objects));
    Window::showing(gpu(), compiled_with(graph, options, &scene))
}

fn alone(wire: &str) -> Options {
    Options { goal: Goal::Show(Wire::parse(wire)), ..Options::default() }
}

#[track_caller]
fn assert_color(actual: [u8; 4], linear: [f32; 3]) {
    let expected = linear.map(|light| srgb_from_linear(light) * 255.0);
    assert_close(&[0, 1, 2].map(|channel| f32::from(actual[channel])), &expected, 1.6);
}

impl Window {
    fn read(&mut self, x: u32, wires: &[&str]) -> Readings {
        let wires: Vec<_> = wires.iter().copied().map(Wire::parse).collect();
        self.until(|viewport| viewport.inspect([x, 16], &wires).cloned().filter(|_| viewport.readings_are_current()))
    }

    fn numbers(&mut self, x: u32, wires: &[&str]) -> Vec<f32> {
        let readings = self.read(x, wires);
        wires.iter().flat_map(|wire| readings.values[&Wire::parse(wire)].clone()).collect()
    }

    /// Each wire's final thumbnail of 16 by 16, and its caption.
    fn thumbnails<const N: usize>(&mut self, wires: [&str; N]) -> [(image::RgbaImage, Caption); N] {
        let wires = wires.map(Wire::parse);
        let (atlas, tiles, captions) = self.until(|viewport| {
            let current = viewport.thumbnails(&wires, [16, 16]).filter(|it| it.is_current && it.size == [16, 16])?;
            let found = (current.atlas.clone(), current.tiles.clone(), current.captions.clone());
            viewport.thumbnails_are_settled().then_some(found)
        });
        self.viewport.finish();
        let atlas = atlas.read(gpu());
        wires.map(|wire| {
            let [left, top] = [tiles[&wire][0] * atlas.width() as f32, tiles[&wire][1] * atlas.height() as f32];
            (image::imageops::crop_imm(&atlas, left as u32, top as u32, 16, 16).to_image(), captions[&wire].clone())
        })
    }

    fn pick(&mut self, iterations: &[(&[&str], u32)]) {
        let path = |ids: &[&str]| ids.iter().map(|id| (*id).into()).collect();
        let choices: IterationChoices = iterations.iter().map(|(ids, iteration)| (path(ids), *iteration)).collect();
        self.viewport.pick_iterations(&choices);
    }

    /// The final picture of a node that is shown alone.
    fn picture(&mut self) -> image::RgbaImage {
        self.until(|viewport| {
            viewport.thumbnails(&[], [16, 16]);
            (viewport.thumbnails_are_settled() && viewport.is_settled()).then_some(())
        });
        self.viewport.read_picture().unwrap()
    }
}

/// Planes at heights of 0.8, 0.6, 0.4 and 0.2 with alphas of 0, 0.2, 0.5 and 0.8, and an opaque one under a black floor.
/// The colour is the height.
fn stack(material: &str, more_inputs: &str, options: Options) -> Window {
    let graph = project(&format!(
        r#"(version: 1, material: ({material}), params: {{"alpha": (value: Float(1))}}, nodes: {{
            "p": (op: "position"), "s": (op: "split", inputs: {{"x": Wire("p")}}),
            "out": (op: "output", inputs: {{"color": Wire("s.y"), "alpha": Param("alpha"), {more_inputs}}})}})"#
    ));
    let planes = [(0.4, 0.5), (0.8, 0.0), (-1.0, 1.0), (0.2, 0.8), (0.6, 0.2)].map(|(height, alpha)| {
        format!(r#"(mesh: Plane, at: (0, {height}, 0), scale: (2, 1, 2), material: This, set: {{"alpha": Float({alpha})}}),"#)
    });
    open(graph, &(planes.concat() + "(mesh: Plane, scale: (9, 1, 9), material: Flat(0, 0, 0))"), options)
}

#[test]
fn the_inspector_gives_each_layers_share_and_reads_the_strongest() {
    let cases = [
        ("blend: Alpha", "", [0.0, 0.2 * 0.6, 0.5 * 0.4 * 0.8, 0.8 * 0.2 * 0.4, 0.0], 0.4),
        // Light that is added counts even with no alpha.
        ("blend: Premultiplied", "", [0.8, 0.6, 0.4 * 0.8, 0.2 * 0.4, 0.0], 0.8),
        ("blend: Additive", "", [0.0, 0.2 * 0.6, 0.5 * 0.4, 0.8 * 0.2, 0.0], 0.4),
        ("blend: Multiply", "", [0.0, 0.2 * 0.4, 0.5 * 0.6, 0.8 * 0.8, 0.0], 0.2),
        ("blend: Opaque", r#""alpha_clip": Float(0.3)"#, [0.0, 0.0, 1.0, 0.0, 0.0], 0.4),
    ];
    for (material, inputs, parts, height) in cases {
        let mut window = stack(material, inputs, Options::default());
        let layers = window.read(16, &["s.y"]).layers.list;
        let total: f32 = parts.iter().sum();
        let shares: Vec<f32> = layers.iter().map(|layer| layer.share).collect();
        assert_close(&shares, &parts.map(|part| part / total), 1e-5);
        let objects: Vec<_> = layers.iter().map(|layer| (layer.object, layer.is_hidden)).collect();
        assert_eq!(objects, [(1, false), (4, false), (0, false), (3, false), (2, true)], "{material}");
        assert_close(&window.numbers(16, &["s.y"]), &[height], 1e-5);
        window.viewport.pick_layer(Some(1));
        assert_close(&window.numbers(16, &["s.y"]), &[0.6], 1e-5);
    }
}

#[test]
fn the_shares_of_overlapping_slices_follow_the_order_of_drawing() {
    // The higher stack is drawn last, so all of it lies over the other, though their slices alternate in depth.
    let objects = "(mesh: Slices(count: 3, gap: 0.2, size: 4), at: (0, 0.6, 0), material: This),
        (mesh: Slices(count: 3, gap: 0.2, size: 4), at: (0, 0.5, 0), material: This)";
    let nodes = r#""p": (op: "position"), "s": (op: "split", inputs: {"x": Wire("p")})"#;
    let graph = surface("blend: Alpha", r#""color": Wire("s.y"), "alpha": Float(0.25)"#, nodes);
    let mut window = open(graph, objects, Options::default());
    let layers = window.read(9, &["s.y"]).layers.list;
    let heights: Vec<f32> = layers.iter().map(|layer| layer.color.unwrap()[0]).collect();
    assert_close(&heights, &[0.8, 0.6, 0.4, 0.7, 0.5, 0.3], 1e-4);
    let light: Vec<f32> = (0..).zip(&heights).map(|(over, height)| height * 0.25 * 0.75_f32.powi(over)).collect();
    let total: f32 = light.iter().sum();
    assert_close(&layers.iter().map(|layer| layer.share * total).collect::<Vec<_>>(), &light, 1e-5);
    assert_color(window.picture()[(9, 16)].0, [total; 3]);
}

#[test]
fn black_layers_share_a_pixel_by_how_much_they_hide() {
    let graph = surface("blend: Alpha", r#""color": Float(0), "alpha": Float(0.5)"#, "");
    let mut window = open(graph, "(mesh: Slices(count: 2, gap: 0.2, size: 4), material: This)", Options::default());
    let shares: Vec<f32> = window.read(9, &[]).layers.list.iter().map(|layer| layer.share).collect();
    assert_close(&shares, &[2.0 / 3.0, 1.0 / 3.0], 1e-5);
}

#[test]
fn thumbnails_and_a_lone_node_follow_the_graphs_coverage() {
    let mut window = stack("blend: Alpha", "", Options { follow_coverage: true, ..alone("s.y") });
    assert_color(window.picture()[(16, 16)].0, [0.2 * 0.6 + 0.4 * 0.4 + 0.32 * 0.2; 3]);
    assert_color(window.thumbnails(["s.y"])[0].0[(8, 8)].0, [0.4; 3]);

    let mut window =
        stack("blend: Opaque", r#""alpha_clip": Float(0.6)"#, Options { follow_coverage: true, ..alone("s.y") });
    assert_color(window.picture()[(16, 16)].0, [0.2; 3]);
    assert_color(window.thumbnails(["s.y"])[0].0[(8, 8)].0, [0.2; 3]);

    let mut window = stack("blend: Alpha", "", alone("s.y"));
    assert_color(window.picture()[(16, 16)].0, [0.8; 3]);
    assert_color(window.thumbnails(["s.y"])[0].0[(8, 8)].0, [0.8; 3]);
}

/// In iteration `i` of 6 the inner loop adds `i * j` for each `j` up to `i`, and `field` is evaluated at a height of `i`.
/// On the right half, the outer loop stops in iteration 2. `loose` and `tenth` feed nothing.
const LOOPS: &str = r#""p": (op: "position"), "s": (op: "split", inputs: {"x": Wire("p")}),
    "outer": (op: "repeat", inputs: {"count": Float(6), "sum": Float(0)}),
    "count": (op: "add", inputs: {"a": Wire("outer.index"), "b": Float(1)}),
    "inner": (op: "repeat", inputs: {"count": Wire("count"), "sum": Wire("outer.sum")}),
    "more": (op: "multiply_add", inputs: {"a": Wire("outer.index"), "b": Wire("inner.index"), "c": Wire("inner.sum")}),
    "inner_end": (op: "repeat_end", inputs: {"zone": Wire("inner.zone"), "sum": Wire("more")}),
    "here": (op: "position"), "field": (op: "dot", inputs: {"a": Wire("here"), "b": Vec3(0, 100, 0)}),
    "point": (op: "combine", inputs: {"y": Wire("outer.index")}),
    "sample": (op: "at", inputs: {"value": Wire("field"), "position": Wire("point.vec3")}),
    "next": (op: "add", inputs: {"a": Wire("inner_end"), "b": Wire("sample")}),
    "limit": (op: "step", inputs: {"edge": Float(2), "x": Wire("outer.index")}),
    "right": (op: "step", inputs: {"edge": Float(0), "x": Wire("s.x")}),
    "stop": (op: "multiply", inputs: {"a": Wire("limit"), "b": Wire("right")}),
    "outer_end": (op: "repeat_end", inputs: {"zone": Wire("outer.zone"), "stop": Wire("stop"), "sum": Wire("next")}),
    "loose": (op: "add", inputs: {"a": Wire("field"), "b": Float(7)}),
    "tenth": (op: "multiply", inputs: {"a": Wire("outer.index"), "b": Float(0.1)}),"#;

/// What the outer loop carries into an iteration.
fn sum_before(iteration: u32) -> f32 {
    (0..iteration).map(|i| i * i * (i + 1) / 2 + 100 * i).sum::<u32>() as f32
}

#[test]
fn the_inspector_reads_the_picked_iterations_of_nested_loops() {
    let mut window = open(surface("", r#""color": Wire("outer_end")"#, LOOPS), PLANE, Options::default());
    let wires = ["outer.index", "inner.index", "outer.sum", "more", "field", "loose", "outer_end"];
    let expected = |i: u32, j: u32, iterations: u32| {
        let more = sum_before(i) + (i * j * (j + 1) / 2) as f32;
        let field = 100.0 * i as f32;
        [i as f32, j as f32, sum_before(i), more, field, field + 7.0, sum_before(iterations)]
    };
    window.read(4, &wires);
    window.settle();
    let built = window.viewport.pipelines_built();
    for (i, j) in [(0, 0), (4, 2), (5, 5)] {
        window.pick(&[(&["outer"], i), (&["inner"], j)]);
        assert_close(&window.numbers(4, &wires), &expected(i, j, 6), 1e-3);
        assert!(window.read(4, &wires).ended.is_empty());
    }

    // A loop that ends sooner shows its last iteration.
    window.pick(&[(&["outer"], 1), (&["inner"], 3)]);
    assert_close(&window.numbers(4, &wires), &expected(1, 1, 6), 1e-3);
    assert_eq!(window.read(4, &wires).ended, ["inner.index", "more"].map(Wire::parse).into_iter().collect());
    window.pick(&[(&["outer"], 4), (&["inner"], 1)]);
    assert_close(&window.numbers(28, &wires), &expected(2, 1, 3), 1e-3);
    let readings = window.read(28, &wires);
    assert_eq!(readings.ended, wires[..6].iter().copied().map(Wire::parse).collect());
    assert_eq!([readings.iterations_made[&0], readings.iterations_made[&1]], [3, 2]);
    assert_eq!(window.viewport.pipelines_built(), built);
}

#[test]
fn thumbnails_and_a_lone_node_show_the_picked_iteration_and_stripe_where_it_is_not_reached() {
    let mut window = open(surface("", r#""color": Wire("outer_end")"#, LOOPS), PLANE, alone("tenth"));
    window.picture();
    window.settle();
    let built = window.viewport.pipelines_built();
    window.pick(&[(&["outer"], 4)]);
    let picture = window.picture();
    let [(thumbnail, caption)] = window.thumbnails(["tenth"]);
    assert_eq!(caption.iterations[..], [4]);
    for image in [picture, thumbnail] {
        let half = image.width() / 2;
        let (striped, plain): (Vec<_>, Vec<_>) =
            image.enumerate_pixels().partition(|(_, _, pixel)| pixel[2] > pixel[0].saturating_add(20));
        assert!(!striped.is_empty() && striped.iter().all(|(x, ..)| *x >= half));
        assert!(plain.iter().any(|(x, ..)| *x >= half));
        for (x, _, pixel) in plain {
            assert_color(pixel.0, [if x < half { 0.4 } else { 0.2 }; 3]);
        }
    }
    assert_eq!(window.viewport.pipelines_built(), built);
}

#[test]
fn the_nodes_that_feed_a_march_are_read_at_its_steps() {
    let nodes = r#""p": (op: "position"), "s": (op: "split", inputs: {"x": Wire("p")}),
        "thin": (op: "multiply_add", inputs: {"a": Wire("s.y"), "b": Float(0.1), "c": Float(0.2)}),
        "q": (op: "position"), "tint": (op: "abs", inputs: {"x": Wire("q")}),
        "fog": (op: "raymarch", inputs: {"density": Wire("thin"), "color": Wire("tint"), "steps": Float(8)})"#;
    let graph = surface("blend: Alpha", r#""color": Wire("fog.color"), "alpha": Wire("fog.alpha")"#, nodes);
    let program = compile(graph.source(), &Options { live: true, ..Options::default() });
    let path: Vec<&str> = program.previews.loops[0].path.iter().map(|id| id.as_str()).collect();
    assert_eq!(path[0], "fog");
    let mut window = open(graph, "(mesh: Cube, scale: (2, 2, 2), material: This)", Options::default());
    let mut above = [1.001; 2];
    for step in [0, 1, 3] {
        window.pick(&[(&path, step)]);
        let read = window.numbers(7, &["p", "thin", "q", "tint"]);
        // The density and the colour need not be taken at the same height.
        let [x, y, color_y, z] = [7.5 / 16.0 - 1.0, read[1], read[5], 0.5 / 16.0];
        assert!(y < above[0] && color_y < above[1] && y.min(color_y) > -1.001, "step {step} is at {y} and {color_y}");
        assert_close(&read, &[x, y, z, 0.1 * y + 0.2, x, color_y, z, -x, color_y.abs(), z], 1e-4);
        above = [y, color_y];
    }
}

#[test]
fn a_field_that_is_read_at_several_points_is_shown_at_the_one_that_the_others_follow_from() {
    // An inner loop reads it at a height of 10 i + j. Then it is read 1000 above the last result, and outside both loops.
    let nodes = r#""here": (op: "position"), "field": (op: "dot", inputs: {"a": Wire("here"), "b": Vec3(0, 1, 0)}),
        "outer": (op: "repeat", inputs: {"count": Float(4), "sum": Wire("field")}),
        "inner": (op: "repeat", inputs: {"count": Float(3), "found": Float(0)}),
        "height": (op: "multiply_add", inputs: {"a": Wire("outer.index"), "b": Float(10), "c": Wire("inner.index")}),
        "near": (op: "at", inputs: {"value": Wire("field"), "position": Wire("height")}),
        "inner_end": (op: "repeat_end", inputs: {"zone": Wire("inner.zone"), "found": Wire("near")}),
        "above": (op: "add", inputs: {"a": Wire("inner_end"), "b": Float(1000)}),
        "far": (op: "at", inputs: {"value": Wire("field"), "position": Wire("above")}),
        "outer_end": (op: "repeat_end", inputs: {"zone": Wire("outer.zone"), "sum": Wire("far")})"#;
    let mut window = open(surface("", r#""color": Wire("outer_end")"#, nodes), PLANE, Options::default());
    window.pick(&[(&["outer"], 2), (&["inner"], 1)]);
    assert_close(&window.numbers(4, &["field", "near", "far", "outer_end"]), &[21.0, 21.0, 1022.0, 1032.0], 1e-3);
}

#[test]
fn every_node_of_the_clouds_gives_a_valid_shader_alone() {
    for name in ["cloud_bank", "raymarched_clouds"] {
        let graph = builtin(name);
        let live = Options { live: true, follow_coverage: true, ..Options::default() };
        let whole = compile(graph.source(), &live);
        let wires = graph.graph.nodes.keys().map(|id| Wire { node: id.clone(), port: None });
        let is_in_loop = |wire: &Wire| whole.value_of(wire).is_some_and(|id| whole.previews.iterated.contains_key(&id));
        let wires: Vec<Wire> = wires.filter(is_in_loop).collect();
        assert!(!wires.is_empty(), "{name}");
        for wire in wires {
            let program = compile(graph.source(), &Options { goal: Goal::Show(wire.clone()), ..live.clone() });
            assert!(program.previews.shown.is_some(), "{name}: {wire}");
            let text = wgsl_for(&program, true).text;
            fogwire::wgsl::validate(&text).unwrap_or_else(|invalid| panic!("{wire}: {invalid:?}\n{text}"));
        }
    }
}

#[test]
fn the_cloud_bank_is_short_enough_for_the_inspector() {
    let around_the_camera = "(mesh: Cube, scale: (22, 20, 13), material: This)";
    let mut window = open(builtin("cloud_bank"), around_the_camera, Options::default());
    let [alpha] = window.numbers(16, &["march.alpha"])[..] else { panic!("not one number") };
    assert!(alpha > 0.0 && alpha <= 1.0, "{alpha}");
}

const RANGES: &str = r#""p": (op: "position"), "s": (op: "split", inputs: {"x": Wire("p")}), "t": (op: "time"),
    "signed": (op: "multiply_add", inputs: {"a": Wire("s.x"), "b": Float(3), "c": Float(1)}),
    "distant": (op: "multiply_add", inputs: {"a": Wire("s.x"), "b": Float(2), "c": Float(100)}),
    "bright": (op: "add", inputs: {"a": Vec3(4, 2, 0)}), "plain": (op: "add", inputs: {"a": Vec3(0.5, 0.2, 0)}),
    "huge": (op: "multiply", inputs: {"a": Wire("s.x"), "b": Float(2000)}), "blown": (op: "exp", inputs: {"x": Wire("huge")}),
    "fading": (op: "subtract", inputs: {"a": Float(7), "b": Wire("t")}), "gap": (op: "depth_diff"),"#;

fn range(low: f32, high: f32) -> ValueRange {
    ValueRange { low, high, ..ValueRange::UNIT }
}

#[test]
fn values_outside_0_to_1_are_shown_over_their_range() {
    // The floor is 2.5 below, and leaves the sky behind the right quarter.
    let objects = format!("{PLANE}, (mesh: Plane, at: (-0.5, -2.5, 0), scale: (2, 1, 4), material: Flat(0, 0, 0))");
    let mut window = open(surface("", "", RANGES), &objects, alone("signed"));
    let [signed, distant, direction, bright, plain, blown, gap] =
        window.thumbnails(["signed", "distant", "p", "bright", "plain", "blown", "gap"]);
    let x = |column: u32| (column as f32 + 0.5) / 8.0 - 1.0;
    let orange = |share: f32| [1.0, 0.2, 0.02].map(|channel| channel * (0.04 + 0.96 * share));
    assert_eq!(signed.1.range, range(-2.0, 4.0));
    assert_color(signed.0[(12, 8)].0, [(3.0 * x(12) + 1.0) / 4.0; 3]);
    assert_color(signed.0[(2, 8)].0, orange((3.0 * x(2) + 1.0) / -2.0));
    assert_eq!(distant.1.range, range(98.0, 102.0));
    assert_color(distant.0[(4, 8)].0, [(2.0 * x(4) + 2.0) / 4.0; 3]);
    assert_eq!(direction.1.range, range(-1.0, 1.0));
    assert_color(direction.0[(3, 13)].0, [x(3), 0.0, x(13)].map(|value| (value / 2.0 + 0.5).powi(2)));
    assert_eq!([bright.1.range, plain.1.range], [range(0.0, 4.0), ValueRange::UNIT]);
    assert_color(bright.0[(8, 8)].0, [1.0, 0.5, 0.0]);
    assert_color(plain.0[(8, 8)].0, [0.5, 0.2, 0.0]);
    assert_eq!([blown.1.has_non_finite, signed.1.has_non_finite], [true, false]);
    assert_color(blown.0[(15, 8)].0, [1.0, 0.0, 1.0]);
    assert_eq!(gap.1.range, ValueRange { is_exceeded: [false, true], ..range(0.0, 3.0) });
    assert_color(gap.0[(2, 8)].0, [2.5 / 3.0; 3]);

    let picture = window.picture();
    assert_color(picture[(24, 16)].0, [(3.0 * (24.5 / 16.0 - 1.0) + 1.0) / 4.0; 3]);
    assert_color(picture[(4, 16)].0, orange((3.0 * (4.5 / 16.0 - 1.0) + 1.0) / -2.0));
}

#[test]
fn a_range_only_grows_while_time_plays_and_fits_again_once_it_stops() {
    let mut window = open(surface("", "", RANGES), PLANE, Options::default());
    let [(_, caption)] = window.thumbnails(["fading"]);
    assert_eq!((caption.range, caption.constant), (range(0.0, 8.0), Some(7.0)));
    window.view.time = 4.5;
    let wires = [Wire::parse("fading")];
    let moved = window.until(|viewport| {
        let caption = &viewport.thumbnails(&wires, [16, 16])?.captions[&wires[0]];
        (caption.constant == Some(2.5)).then_some(caption.range)
    });
    assert_eq!(moved, range(0.0, 8.0));
    assert_eq!(window.thumbnails(["fading"])[0].1.range, range(0.0, 3.0));
}

#[test]
fn where_the_driver_refuses_the_interpreter_previews_are_compiled() {
    // A branch, a loop that pixels leave at different times, and a derivative after it.
    let nodes = r#""uv": (op: "uv"), "parts": (op: "split", inputs: {"x": Wire("uv")}),
        "count": (op: "multiply", inputs: {"a": Wire("parts.x"), "b": Float(64.1)}),
        "loop": (op: "repeat", inputs: {"count": Wire("count"), "n": Float(0)}),
        "more": (op: "add", inputs: {"a": Wire("loop.n"), "b": Float(3)}),
        "end": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "n": Wire("more")}),
        "slope": (op: "ddx", inputs: {"x": Wire("end")}),
        "right": (op: "step", inputs: {"edge": Float(0.5), "x": Wire("parts.x")}),
        "less": (op: "negate", inputs: {"x": Wire("end")}),
        "either": (op: "branch", inputs: {"condition": Wire("right"), "if_true": Wire("less"), "if_false": Wire("end")})"#;
    let mut window = open(surface("", r#""color": Wire("uv")"#, nodes), PLANE, Options::default());
    window.viewport.break_interpreter();
    // Column x makes 2x + 1 iterations.
    assert_close(&window.numbers(4, &["either", "slope"]), &[27.0, 6.0], 1e-4);
    assert_close(&window.numbers(20, &["either"]), &[-123.0], 1e-4);
    let [(picture, _)] = window.thumbnails(["uv"]);
    assert_color(picture[(3, 11)].0, [3.5 / 16.0, 11.5 / 16.0, 0.0]);

    window.settle();
    assert_color(window.viewport.read_picture().unwrap()[(7, 24)].0, [7.5 / 32.0, 24.5 / 32.0, 0.0]);
    let problems = window.viewport.problems();
    assert!(problems.len() == 1 && problems[0].message.contains("wait for the driver"), "{problems:?}");
}
