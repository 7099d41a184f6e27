//! Lit materials, lights and shadows.

use super::{centre, from_above, surface};
use crate::support::{assert_close, probe_centre, stage};
use fogwire::render::Evaluator;
use glam::Vec2;

const MATTE: &str = r#""color": Vec3(0.5, 0.25, 1), "specular": Float(0)"#;
const FLOOR: &str = "(mesh: Plane, scale: (4, 1, 4), material: This)";
/// 60 degrees from overhead, travelling toward +X.
const LOW_SUN: &str = "Sun(direction: (0.8660254, -0.5, 0), color: (2, 2, 2))";

#[test]
fn a_matte_surface_follows_lamberts_law() {
    let window = |distance: f32| (1.0 - (distance / 10.0).powi(4)).powi(2);
    let cases = [
        (LOW_SUN, 1.0),
        ("Point(position: (0, 2, 0), color: (8, 8, 8), range: 10)", 2.0 * window(2.0)),
        ("Spot(position: (0, 2, 0), direction: (0, -1, 0), color: (8, 8, 8), range: 10, angle: 40)", 2.0 * window(2.0)),
        ("Spot(position: (0, 2, 0), direction: (1, -1, 0), color: (8, 8, 8), range: 10, angle: 20)", 0.0),
        ("Sun(direction: (0, 1, 0), color: (1, 1, 1))", 0.0),
    ];
    for (light, arriving) in cases {
        let scene = from_above(&format!("ambient: (0.1, 0.1, 0.1), lights: [{light}],"), FLOOR);
        let expected = [0.5, 0.25, 1.0].map(|albedo| albedo * (arriving + 0.1));
        assert_close(&centre(&mut stage(surface("lit: true", MATTE, ""), &scene)), &expected, 3e-3);
        assert_close(
            &centre(&mut stage(surface("", "", ""), &scene.replace("This", "Matte(0.5, 0.25, 1)"))),
            &expected,
            3e-3,
        );
    }
}

#[test]
fn a_metals_highlight_has_the_ggx_peak() {
    // Head-on, D = 1 / (pi a^2) with a = roughness^2, the visibility is 1/4, and lights carry the factor pi.
    let graph = surface(
        "lit: true",
        r#""color": Vec3(1, 0.5, 0), "metallic": Float(1), "roughness": Float(0.5), "emission": Vec3(0, 0, 3)"#,
        "",
    );
    let scene = from_above("lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))],", FLOOR);
    assert_close(&centre(&mut stage(graph, &scene)), &[4.0, 2.0, 3.0], 0.01);
}

#[test]
fn a_shadow_lies_where_the_geometry_puts_it() {
    // A small slab at height 0.5 shades the floor 0.866 further along X.
    let cases = [
        (-0.866, "", "", 0.0),
        (-0.6, "", "", 1.0),
        (-1.1, "", "", 1.0),
        (-0.866, "shadow: false,", "", 1.0),
        (-0.866, "", "shadows: false,", 1.0),
    ];
    for (x, flag, setting, lit) in cases {
        let objects =
            format!("{FLOOR}, (mesh: Plane, at: ({x}, 0.5, 0), scale: (0.3, 1, 0.3), {flag} material: Flat(0, 0, 0))");
        let scene = from_above(
            &format!("{setting} lights: [Point(position: (0, -9, 0), color: (1, 1, 1)), {LOW_SUN}],"),
            &objects,
        );
        let mut stage = stage(
            surface("lit: true", MATTE, r#""shadow": (op: "main_light_shadow"), "sun": (op: "main_light")"#),
            &scene,
        );
        assert_close(&centre(&mut stage), &[0.5 * lit, 0.25 * lit, lit], 3e-3);
        assert_close(
            &[probe_centre(&mut stage, "shadow"), probe_centre(&mut stage, "sun")].concat(),
            &[lit, -0.866, 0.5, 0.0],
            1e-3,
        );
    }
}

#[test]
fn a_graph_casts_the_shadow_of_what_it_draws() {
    let scene = |x: f32| {
        let objects = format!(
            "(mesh: Plane, scale: (4, 1, 4), material: Matte(1, 1, 1)), (mesh: Plane, at: ({x}, 0.5, 0), scale: (0.3, 1, 0.3), material: This)"
        );
        from_above(&format!("lights: [{LOW_SUN}],"), &objects)
    };
    let clipped = r#""alpha": Float(0), "alpha_clip": Float(0.5)"#;
    for (inputs, x, lit) in [("", -0.866, 0.0), (clipped, -0.866, 1.0), (r#""offset": Vec3(-0.4, 0, 0)"#, -0.466, 0.0)]
    {
        assert_close(&centre(&mut stage(surface("", inputs, ""), &scene(x))), &[lit; 3], 3e-3);
    }
}

/// A spot 2 above the floor that shines on its middle, from `x` and `z`.
fn spot(x: f32, z: f32, more: &str) -> String {
    format!("Spot(position: ({x}, 2, {z}), direction: ({}, -2, {}), color: (8, 8, 8), {more})", -x, -z)
}

#[test]
fn a_spot_casts_a_shadow_only_if_it_asks() {
    // Halfway to the spot, a slab 0.2 across hides the floor for 0.2 either side of its middle.
    for (x, z, angle) in [(0.0, 0.0, 30.0), (1.5, 0.0, 12.0), (-1.0, 2.0, 120.0)] {
        let slab = format!(
            "(mesh: Plane, at: ({}, 1, {}), rotate: (180, 0, 0), scale: (0.2, 1, 0.2), material: Flat(0, 0, 0))",
            x / 2.0 + 0.05,
            z / 2.0
        );
        let picture = |more: &str| {
            let lights = spot(x, z, &format!("angle: {angle}, {more}"));
            let scene = from_above(&format!("lights: [{lights}],"), &format!("{FLOOR}, {slab}"));
            let mut stage = stage(surface("lit: true", MATTE, ""), &scene);
            stage.linear_picture(&stage.view([80, 80], 0.0), Evaluator::Compiled).unwrap()
        };
        let (open, shadowed) = (picture(""), picture("shadow: true"));
        for (column, row, pixel) in shadowed.enumerate_pixels() {
            let point = (Vec2::new(column as f32, row as f32) + 0.5) / 40.0 - 1.0;
            let outside = (point - Vec2::X * 0.1).abs().max_element() - 0.2;
            if outside.abs() > 0.03 + angle / 2000.0 {
                assert_close(&[pixel[2]], &[open[(column, row)][2] * f32::from(outside > 0.0)], 2e-3);
            }
        }
        assert!(open[(44, 40)][2] > 0.3);
    }
}

#[test]
fn the_sun_and_many_spots_each_have_their_own_shadow() {
    let places = [(1.0, 0.0), (0.0, 1.0), (-1.0, 1.0), (0.0, -1.0), (1.0, -1.0)];
    let spots = places.map(|(x, z)| spot(x, z, "shadow: true")).join(", ");
    let arriving = places.map(|(x, z): (f32, f32)| 16.0 / (x * x + z * z + 4.0).powf(1.5));
    let total = 1.0 + arriving.iter().sum::<f32>();
    let halfway = places.map(|(x, z)| (x / 2.0, z / 2.0)).into_iter().chain([(-1.732, 0.0)]);
    for ((x, z), hidden) in halfway.zip(arriving.into_iter().chain([1.0])) {
        let slab = format!("(mesh: Plane, at: ({x}, 1, {z}), scale: (0.2, 1, 0.2), material: Flat(0, 0, 0))");
        let scene = from_above(&format!("lights: [{spots}, {LOW_SUN}],"), &format!("{FLOOR}, {slab}"));
        assert_close(&centre(&mut stage(surface("lit: true", MATTE, ""), &scene))[2..], &[total - hidden], 0.02);
    }
}

#[test]
fn a_spinning_spot_takes_its_shadows_with_it_and_shines_through_what_is_clipped() {
    // After a second it has turned from -Z to -X, toward the middle of the floor.
    let lights =
        "lights: [Spot(position: (2, 2, 0), direction: (0, -1, -1), color: (8, 8, 8), shadow: true, spin: 90)],";
    let objects =
        "(mesh: Plane, scale: (4, 1, 4), material: Matte(1, 1, 1)), (mesh: Plane, at: (1, 1, 0), material: This)";
    for (alpha, time, lit) in [(0, 0.0, 0.0), (0, 1.0, 0.5f32.sqrt()), (1, 1.0, 0.0)] {
        let graph = surface("", &format!(r#""alpha": Float({alpha}), "alpha_clip": Float(0.5)"#), "");
        let mut stage = stage(graph, &from_above(lights, objects));
        assert_close(&stage.probe_pixel(&stage.view([33, 33], time), [16, 16]).unwrap()[..1], &[lit], 3e-3);
    }
}
