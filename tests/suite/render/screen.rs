//! The nodes that look at other pixels of the scene.

use super::{from_above, surface};
use crate::support::{assert_close, probe_centre, stage};
use fogwire::document::Wire;
use fogwire::render::{Evaluator, SceneRenderer};
use glam::Vec3;
use image::Rgba32FImage;

const LENSES: [&str; 2] = ["Perspective(60)", "Orthographic(3)"];

fn values(stage: &mut SceneRenderer, wire: &str) -> Rgba32FImage {
    stage.values(&stage.view([80, 60], 0.0), Some(&Wire::parse(wire)), Evaluator::Compiled).unwrap()
}

#[test]
fn flat_ground_has_one_normal_and_no_edges_up_to_the_border_and_the_horizon() {
    let nodes = r#""normal": (op: "scene_normal"), "edges": (op: "scene_edges"), "depth": (op: "scene_depth"),
        "wide": (op: "scene_edges", inputs: {"width": Float(2.5), "threshold": Float(0.01)})"#;
    for (lens, x) in LENSES.into_iter().flat_map(|lens| [(lens, 0), (lens, 10_000)]) {
        let scene = format!(
            "(version: 1, camera: (eye: ({x}, 1.7, 0), target: ({x}, 1, -10), lens: {lens}), post: [This],
            objects: [(mesh: Plane, at: ({x}, 0, 0), scale: (2000, 1, 2000), material: Flat(0.5, 0.5, 0.5))])"
        );
        let mut stage = stage(surface("domain: Screen", "", nodes), &scene);
        let [normals, edges, wide, depth] = ["normal", "edges", "wide", "depth"].map(|wire| values(&mut stage, wire));
        let horizon = (0..60).find(|&y| depth[(40, y)][0] < 900.0).unwrap();
        assert!(horizon < 30);
        for (x, y, normal) in normals.enumerate_pixels().filter(|(_, y, _)| *y > horizon) {
            assert_close(&normal.0[..3], &[0.0, 1.0, 0.0], 2e-3);
            assert_eq!(edges[(x, y)][0], 0.0, "{lens} at {x},{y}");
            assert!(y < horizon + 3 || wide[(x, y)][0] == 0.0, "{lens} at {x},{y}");
        }
    }
}

#[test]
fn a_step_is_an_edge_and_does_not_tilt_the_normals_beside_it() {
    let nodes = r#""normal": (op: "scene_normal"), "edges": (op: "scene_edges")"#;
    // A slope covers the left half of a floor.
    let objects = "(mesh: Plane, scale: (20, 1, 20), material: Flat(1, 1, 1)),
        (mesh: Plane, at: (-5, 2, 0), rotate: (20, 0, 0), scale: (10, 1, 5), material: Flat(1, 1, 1))";
    let slope = Vec3::Y.rotate_x(20_f32.to_radians());
    for lens in LENSES {
        let scene = from_above("", objects).replace("Orthographic(2)", lens);
        let mut stage = stage(surface("domain: Screen", "", nodes), &scene);
        let [normals, edges] = ["normal", "edges"].map(|wire| values(&mut stage, wire));
        for x in 0..80 {
            assert_eq!(edges[(x, 30)][0], f32::from(x == 39 || x == 40), "{lens} at {x}");
            assert_close(&normals[(x, 30)].0[..3], &if x < 40 { slope } else { Vec3::Y }.to_array(), 2e-3);
        }
    }
}

#[test]
fn refraction_never_shows_what_is_in_front() {
    // Water over a blue floor, seen at a slant. One red box floats over it, and one stands on it farther away.
    let objects = "(mesh: Plane, scale: (40, 1, 40), material: This),
        (mesh: Plane, at: (0, -2, 0), scale: (90, 1, 90), material: Flat(0, 0, 1)),
        (mesh: Cube, at: (0, 2, 2), scale: (0.4, 0.4, 0.4), material: Flat(1, 0, 0)),
        (mesh: Cube, at: (1, 0.51, -1), material: Flat(1, 0, 0))";
    for lens in LENSES {
        for offset in ["0.2537, 0", "-0.013, -0.2", "0, 0"] {
            let scene = format!(
                "(version: 1, camera: (eye: (0, 4, 4), target: (0, 0, 0), lens: {lens}), objects: [{objects}])"
            );
            let nodes = format!(
                r#""r": (op: "refraction", inputs: {{"offset": Vec2({offset})}}), "plain": (op: "scene_color")"#
            );
            let mut stage = stage(surface("", "", &nodes), &scene);
            let [bent, plain] = ["r.color", "plain"].map(|wire| values(&mut stage, wire));
            assert!(plain.pixels().filter(|pixel| pixel[0] == 1.0).count() > 100);
            for ((x, y, bent), _) in bent.enumerate_pixels().zip(plain.pixels()).filter(|(_, plain)| plain[0] < 1e-3) {
                assert!(bent[0] < 1e-3 && bent[2] > 0.99, "{lens}, offset {offset}: {bent:?} at {x},{y}");
            }
        }
    }
}

#[test]
fn refraction_bends_by_snells_law_from_either_side() {
    let nodes =
        r#""r": (op: "refraction", inputs: {"ior": Float(1.5), "thickness": Float(1), "offset": Vec2(0.1, 0)})"#;
    // The ray arrives 45 degrees from the normal.
    let turn = 45_f32.to_radians() - (0.5_f32.sqrt() / 1.5).asin();
    let spans = [2.0 * 30_f32.to_radians().tan() * (32_f32.sqrt() + turn.cos()), 3.0];
    for (lens, span) in LENSES.into_iter().zip(spans) {
        for rotation in [0, 180] {
            let scene = format!(
                "(version: 1, camera: (eye: (0, 4, 4), target: (0, 0, 0), lens: {lens}),
                objects: [(mesh: Plane, rotate: ({rotation}, 0, 0), material: This)])"
            );
            let looked_at = probe_centre(&mut stage(surface("cull: Off", "", nodes), &scene), "r.screen_uv");
            assert_close(&looked_at, &[0.6, 0.5 + turn.sin() / span], 1e-3);
        }
    }
}
