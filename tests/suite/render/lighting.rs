//! Lit materials, lights and shadows.

use super::{centre, from_above, surface};
use crate::support::{assert_close, probe_centre, stage};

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
