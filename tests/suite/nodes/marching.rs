//! Raymarch and its parts, against integrals that have a closed form.

use crate::support::{PLANE, assert_close, nodes, probe_centre, stage};
use fogwire::render::Evaluator;
use image::Rgba32FImage;

const SIDE: u32 = 32;
/// Looks down through a box from 1 to -1.
const BOX: &str = "(version: 1, camera: (eye: (0, 3, 0), target: (0, 0, 0), lens: Orthographic(2)),
    objects: [(mesh: Cube, scale: (2, 2, 2), material: This)])";

fn picture(entries: &str) -> Rgba32FImage {
    picture_of_side(SIDE, entries)
}

fn picture_of_side(side: u32, entries: &str) -> Rgba32FImage {
    let mut stage = stage(nodes(entries), BOX);
    stage.linear_picture(&stage.view([side; 2], 0.0), Evaluator::Compiled).unwrap()
}

/// Red is the alpha of a march, and green the light that it adds. Both texts are expressions of the position `p`.
fn march(density: &str, color: &str, steps: u32) -> Rgba32FImage {
    // Neighbours share their samples, so a ball must be more than a few pixels wide.
    picture_of_side(
        96,
        &format!(
            r#""p": (op: "position"),
        "density": (op: "expression", text: "{density}", inputs: {{"p": Wire("p")}}),
        "color": (op: "expression", text: "{color}", inputs: {{"p": Wire("p")}}),
        "march": (op: "raymarch", inputs: {{"density": Wire("density"), "color": Wire("color"), "steps": Float({steps})}}),
        "both": (op: "expression", text: "vec3f(a, c.x * a, 0.0)", inputs: {{"a": Wire("march.alpha"), "c": Wire("march.color")}}),
        "out": (op: "output", inputs: {{"color": Wire("both")}})"#
        ),
    )
}

/// `expected` takes the square of a ray's distance from the middle.
fn rms_error(picture: &Rgba32FImage, channel: usize, expected: impl Fn(f32) -> f32) -> f32 {
    let squared = |at: u32| ((at as f32 + 0.5) / picture.width() as f32 * 2.0 - 1.0).powi(2);
    let errors = picture.enumerate_pixels().map(|(x, y, pixel)| pixel[channel] - expected(squared(x) + squared(y)));
    (errors.map(|error| error * error).sum::<f32>() / picture.pixels().len() as f32).sqrt()
}

#[test]
fn a_density_that_changes_evenly_is_exact_with_any_steps() {
    for steps in [1, 2, 3, 48, 1024] {
        let error = rms_error(&march("0.5 + 0.4 * p.y", "1.0", steps), 0, |_| 1.0 - (-1f32).exp());
        assert!(error < 1e-3, "{steps} steps: {error}");
    }
}

#[test]
fn colour_is_weighted_by_the_light_that_gets_out() {
    // The integral of 2 s exp(-2 s), for a depth s from 0 to 2.
    let error = rms_error(&march("2.0", "1.0 - p.y", 12), 1, |_| 0.5 - 2.5 * (-4f32).exp());
    assert!(error < 5e-3, "{error}");
}

#[test]
fn leaps_over_empty_space_miss_no_density() {
    // The second ball's surroundings are flat, and so tell nothing of where it is.
    let balls = ["4.0 * max(1.0 - dot(p, p) / 0.16, 0.0)", "4.0 * saturate(max(1.2 - dot(p, p) / 0.16, 0.0) - 0.2)"];
    for density in balls {
        let depth = |squared: f32| 4.0 * 4.0 / 3.0 * (0.16 - squared).max(0.0).powf(1.5) / 0.16;
        let error = rms_error(&march(density, "1.0", 48), 0, |squared| 1.0 - (-depth(squared)).exp());
        assert!(error < 2e-3, "{density}: {error}");
    }
    let sheet = march("40.0 * saturate(1.0 - abs(p.y + 0.3) / 0.05)", "1.0", 96);
    let error = rms_error(&sheet, 0, |_| 1.0 - (-2f32).exp());
    assert!(error < 0.02, "{error}");
}

#[test]
fn each_part_of_a_march_is_called_in_one_place() {
    let graph = nodes(
        r#""noise": (op: "noise"), "march": (op: "raymarch", inputs: {"density": Wire("noise"), "color": Wire("noise")}),
        "out": (op: "output", inputs: {"color": Wire("march.color"), "alpha": Wire("march.alpha")})"#,
    );
    let text = fogwire::codegen::wgsl(&crate::support::program(&graph)).text;
    let calls = ["stride", "step", "stretch"].map(|part| text.matches(&format!("= node_march_{part}(")).count());
    assert_eq!(calls, [1; 3], "{text}");
}

#[test]
fn a_step_leaps_only_toward_a_clamp_that_it_can_see() {
    let next = |unclamped: f32, before: f32| {
        let step = format!(
            r#""step": (op: "march_step", inputs: {{"place": Float(0.2), "unclamped": Float({unclamped}),
            "last": Vec4(0.18, 0, {before}, 0), "stride": Float(0.01)}})"#
        );
        probe_centre(&mut stage(nodes(&step), PLANE), "step.next")[0]
    };
    // Far off, twice the last stretch; near, a share of the distance; with no slope, one stride.
    assert_close(&[next(-1.0, -1.02), next(-0.05, -0.07), next(-1.0, -1.0)], &[0.24, 0.23, 0.21], 1e-4);
}

#[test]
fn a_ray_that_is_cut_short_gets_fewer_samples() {
    let stride = |span: f32| {
        let node = format!(
            r#""stride": (op: "march_stride", inputs: {{"span": Float({span}), "direction": Vec3(0, 0.6, 0.8),
            "box_min": Float(0), "box_max": Vec3(1, 12, 8), "steps": Float(100)}})"#
        );
        probe_centre(&mut stage(nodes(&node), PLANE), "stride.stride")[0]
    };
    // The longest way through is 10. Samples go from 30 for none of that to 100 for all of it.
    assert_close(&[stride(10.0), stride(5.0), stride(1.0)], &[1.0 / 99.0, 1.0 / 64.0, 1.0 / 36.0], 1e-5);
}

#[test]
fn the_stretches_that_take_a_colour_cover_the_ray_once() {
    // In a thin volume a stretch adds its colour times its length, so a colour of 1 over the length counts stretches.
    let counted = |color: &str| {
        let entries = format!(
            r#""extent": (op: "stretch_extent"),
            "color": (op: "expression", text: "{color}", inputs: {{"e": Wire("extent")}}),
            "march": (op: "raymarch", inputs: {{"density": Float(0.002), "color": Wire("color"), "steps": Float(11)}}),
            "out": (op: "output", inputs: {{"color": Wire("march.color")}})"#
        );
        2.0 * picture(&entries)[(9, 9)][0]
    };
    // Eleven samples from a jittered start cut the ray into eleven stretches, which reach as far back as onward.
    assert_close(&[counted("1.0 / (e.x + e.y)"), counted("e.x / e.y")], &[11.0, 2.0], 0.02);
    assert_eq!(probe_centre(&mut stage(nodes(r#""extent": (op: "stretch_extent")"#), PLANE), "extent")[..2], [0.0; 2]);
}

#[test]
fn unclamp_leaves_out_what_holds_a_value_at_zero() {
    let cases = [
        (r#"op: "saturate", inputs: {"x": Wire("x")}"#, -2.0),
        (r#"op: "max", inputs: {"a": Float(0), "b": Wire("x")}"#, -2.0),
        (r#"op: "smoothstep", inputs: {"low": Float(1), "high": Float(3), "x": Wire("x")}"#, -1.5),
        (r#"op: "step", inputs: {"edge": Float(1), "x": Wire("x")}"#, -3.0),
        (r#"op: "multiply", inputs: {"a": Float(5), "b": Wire("held")}"#, -2.0),
        (r#"op: "subtract", inputs: {"a": Wire("held"), "b": Float(0.5)}"#, -2.5),
        (r#"op: "one_minus", inputs: {"x": Wire("full")}"#, -1.0),
        (
            r#"op: "sphere_mask", inputs: {"position": Wire("x"), "center": Float(0), "radius": Float(1), "softness": Float(0.5)}"#,
            -1.0,
        ),
        (
            r#"op: "expression", text: "3.0 * max(0.0, x - 1.0) * (h) / 2.0", inputs: {"x": Wire("x"), "h": Wire("held")}"#,
            -3.0,
        ),
        (
            r#"op: "expression", text: "pow(h, 2.0) * smoothstep(-3.0, 0.0, x)", inputs: {"x": Wire("x"), "h": Wire("held")}"#,
            -2.0,
        ),
        (r#"op: "expression", text: "saturate(x) + 7.0", inputs: {"x": Wire("x")}"#, 7.0),
    ];
    let mut entries = String::from(
        r#""uv": (op: "uv"), "x": (op: "expression", text: "uv.x - 2.5", inputs: {"uv": Wire("uv")}),
        "held": (op: "saturate", inputs: {"x": Wire("x")}),
        "full": (op: "linear_step", inputs: {"low": Float(0), "high": Float(-1), "x": Wire("x")}),"#,
    );
    for (index, (node, _)) in cases.iter().enumerate() {
        entries += &format!(r#""v{index}": ({node}), "u{index}": (op: "unclamp", inputs: {{"x": Wire("v{index}")}}),"#);
    }
    let mut stage = stage(nodes(&entries), PLANE);
    let values = Vec::from_iter((0..cases.len()).map(|index| probe_centre(&mut stage, &format!("u{index}"))[0]));
    assert_close(&values, &cases.map(|(_, expected)| expected), 1e-3);
}

#[test]
fn jitter_has_no_stripes_and_no_blotches() {
    let jitter = picture(r#""j": (op: "pixel_jitter"), "out": (op: "output", inputs: {"color": Wire("j")})"#);
    let power = |[u, v]: [i32; 2]| {
        let waves = jitter.enumerate_pixels().map(|(x, y, pixel)| {
            let angle = std::f32::consts::TAU * (u * x as i32 + v * y as i32) as f32 / SIDE as f32;
            glam::Vec2::from_angle(angle) * (pixel[0] - 0.5)
        });
        // White noise gives 1 on average.
        waves.sum::<glam::Vec2>().length_squared() * 12.0 / (SIDE * SIDE) as f32
    };
    let within = |reach: i32| (-reach..=reach).flat_map(move |u| (0..=reach).map(move |v| [u, v]));
    let strongest = within(16).map(power).fold(0.0, f32::max);
    let lowest = within(3).map(power).sum::<f32>() / within(3).count() as f32;
    // A hatch puts about 600 into one wave.
    assert!(strongest < 40.0 && lowest < 0.3, "{strongest}, {lowest}");
}

#[test]
fn neighbours_are_half_a_stride_apart() {
    let jitter = picture(r#""j": (op: "march_jitter"), "out": (op: "output", inputs: {"color": Wire("j")})"#);
    for (x, y, pixel) in jitter.enumerate_pixels() {
        let distances = [(x ^ 1, y), (x, y ^ 1), (x ^ 1, y ^ 1)].map(|other| (jitter[other][0] - pixel[0]).abs());
        assert_close(&distances, &[0.5, 0.5, 0.0], 1e-3);
    }
}

#[test]
fn resolving_removes_what_alternates_except_at_an_edge_or_in_even_density() {
    let resolved = picture(
        r#""uv": (op: "screen_uv"),
        "light": (op: "expression", text: "1.0 + uv.x + 0.5 * uv.y + 0.1 * sign(sin(uv.x * 100.531) * sin(uv.y * 100.531))",
            inputs: {"uv": Wire("uv")}),
        "span": (op: "expression", text: "1.0 + step(17.0 / 32.0, uv.x)", inputs: {"uv": Wire("uv")}),
        "sum": (op: "expression", text: "vec4f(vec3f(light), step(0.5, uv.y))", inputs: {"light": Wire("light"), "uv": Wire("uv")}),
        "total": (op: "march_resolve", inputs: {"sum": Wire("sum"), "clear": Float(0.5), "span": Wire("span")}),
        "out": (op: "output", inputs: {"color": Wire("total.light")})"#,
    );
    for (x, y, pixel) in resolved.enumerate_pixels() {
        let even = 1.0 + (x as f32 + 0.5 + 0.5 * (y as f32 + 0.5)) / SIDE as f32;
        let is_kept = x / 2 == 8 || y < SIDE / 2;
        assert_close(&[(pixel[0] - even).abs()], &[if is_kept { 0.1 } else { 0.0 }], 4e-3);
    }
}

#[test]
fn one_bright_pixel_leaves_no_dark_speck_in_its_quad() {
    let resolved = picture(
        r#""uv": (op: "screen_uv"),
        "sum": (op: "expression", text: "vec4f(vec3f(1.0 + 2.0 * step(0.0, min(sin(uv.x * 100.531), sin(uv.y * 100.531)))), 1.0)",
            inputs: {"uv": Wire("uv")}),
        "total": (op: "march_resolve", inputs: {"sum": Wire("sum"), "clear": Float(0.5)}),
        "out": (op: "output", inputs: {"color": Wire("total.light")})"#,
    );
    let mut quad = [(2, 2), (3, 2), (2, 3), (3, 3)].map(|pixel| resolved[pixel][0]);
    quad.sort_by(f32::total_cmp);
    // In 3, 1, 1 and 1, a half alternates. Taking all of it out would leave 0.5 across from the 3.
    assert_close(&quad, &[0.85, 1.5, 1.5, 2.5], 4e-3);
}
