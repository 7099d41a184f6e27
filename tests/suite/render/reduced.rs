//! Graphs that are shaded at a share of the picture's size, and enlarged.

use super::{assert_centre, from_above, surface};
use crate::support::{assert_close, fogwire, stage};
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use glam::Vec3;
use image::Rgba32FImage;

const WIDE_PLANE: &str = "(mesh: Plane, scale: (9, 1, 9), material: This)";

fn picture(stage: &mut SceneRenderer, size: [u32; 2]) -> Rgba32FImage {
    stage.linear_picture(&stage.view(size, 0.0), Evaluator::Compiled).unwrap()
}

/// The largest difference in any colour, and its pixel.
fn worst(a: &Rgba32FImage, b: &Rgba32FImage) -> (f32, [u32; 2]) {
    let differences = a.enumerate_pixels().zip(b.pixels());
    let differences = differences.flat_map(|((x, y, a), b)| (0..3).map(move |at| ((a[at] - b[at]).abs(), [x, y])));
    differences.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// White fog of one density in its object's box. Any number of steps gives its formula, so it has no grain.
pub fn even_fog(resolution: f32) -> Project {
    surface(
        &format!("blend: Alpha, cull: Front, depth_test: false, resolution: {resolution}"),
        r#""color": Wire("march.color"), "alpha": Wire("march.alpha")"#,
        r#""march": (op: "raymarch", inputs: {"density": Float(0.15), "steps": Float(4)})"#,
    )
}

/// Black poles about a pixel wide, and a slit as wide in a wall, on a floor. The camera is inside the graph's box.
pub fn among_poles(settings: &str, lens: &str) -> String {
    let pole = |index: usize| {
        let [x, z, lean] = [-3.0 + 0.55 * index as f32, 3.0 - (index % 4) as f32, 7.0 * (index % 3) as f32];
        format!(
            "(mesh: Cube, at: ({x}, 0, {z}), rotate: (0, 0, {lean}), scale: (0.05, 30, 0.05), material: Flat(0, 0, 0)),"
        )
    };
    format!(
        "(version: 1, camera: (eye: (0, 1.5, 7), target: (0, 0.5, 0), lens: {lens}), {settings} objects: [{}
        (mesh: Plane, at: (0, -3, 0), rotate: (25, 0, 0), scale: (60, 1, 60), material: Flat(0, 0, 0)),
        (mesh: Cube, at: (1.5, 1, 5), scale: (0.5, 1, 0.01), material: Flat(0, 0, 0)),
        (mesh: Cube, at: (2.02, 1, 5), scale: (0.5, 1, 0.01), material: Flat(0, 0, 0)),
        (mesh: Cube, at: (0, 0, 0), scale: (60, 60, 18), material: This)])",
        String::from_iter((0..12).map(pole))
    )
}

#[test]
fn a_graph_is_shaded_at_its_share_of_the_picture() {
    let nodes = r#""uv": (op: "screen_uv"), "step": (op: "fwidth", inputs: {"x": Wire("uv")})"#;
    for (domain, objects) in [("Surface", WIDE_PLANE), ("Screen", "")] {
        for (resolution, settings) in [(0.5, ""), (0.25, ""), (0.25, "antialias: true,")] {
            let material = format!("domain: {domain}, blend: Alpha, resolution: {resolution}");
            let mut stage =
                stage(surface(&material, r#""color": Wire("step")"#, nodes), &from_above(settings, objects));
            for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
                let picture = stage.linear_picture(&stage.view([64, 32], 0.0), evaluator).unwrap();
                for pixel in picture.pixels() {
                    assert_close(&pixel.0[..2], &[1.0 / (64.0 * resolution), 1.0 / (32.0 * resolution)], 2e-4);
                }
            }
        }
    }
}

#[test]
fn the_screen_and_the_scene_keep_their_meaning() {
    let floor = "(mesh: Plane, at: (0, -1, 0), scale: (9, 1, 9), material: Flat(0.1, 0.2, 0.3))";
    let scene = from_above("", &format!("{floor}, {WIDE_PLANE}"));
    // Pixel 20,10 of 50 by 40, where the view is 2.5 by 2 units.
    for (op, expected) in [
        ("screen_uv", [20.5 / 50.0, 10.5 / 40.0, 0.0]),
        ("screen_size", [50.0, 40.0, 0.0]),
        ("scene_depth", [5.0; 3]),
        ("scene_depth_at", [5.0; 3]),
        ("depth_diff", [1.0; 3]),
        ("scene_color", [0.1, 0.2, 0.3]),
    ] {
        let graph =
            surface("blend: Alpha, resolution: 0.3", r#""color": Wire("it")"#, &format!(r#""it": (op: "{op}")"#));
        let mut stage = stage(graph, &scene);
        for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
            let picture = stage.linear_picture(&stage.view([50, 40], 0.0), evaluator).unwrap();
            assert_close(&picture[(20, 10)].0[..3], &expected, 1e-3 * expected[0].max(1.0));
        }
    }
}

#[test]
fn every_blend_follows_its_formula() {
    let (behind, color) = (Vec3::new(0.2, 0.4, 0.8), Vec3::new(2.0, 1.0, 0.0));
    let once = |blend: &str, behind: Vec3| match blend {
        "Alpha" => behind.lerp(color, 0.25),
        "Additive" => behind + color * 0.25,
        "Premultiplied" => color + behind * 0.75,
        _ => behind * Vec3::ONE.lerp(color, 0.25),
    };
    for blend in ["Alpha", "Additive", "Premultiplied", "Multiply"] {
        let graph = |domain: &str| {
            let material = format!("blend: {blend}, domain: {domain}, resolution: 0.4");
            surface(&material, r#""color": Vec3(2, 1, 0), "alpha": Float(0.25)"#, "")
        };
        let scene = |objects: &str| from_above("background: (0.2, 0.4, 0.8),", objects);
        assert_centre(&mut stage(graph("Screen"), &scene("")), once(blend, behind).into(), blend);
        let twice = once(blend, once(blend, behind));
        assert_centre(
            &mut stage(graph("Surface"), &scene(&format!("{WIDE_PLANE}, {WIDE_PLANE}"))),
            twice.into(),
            blend,
        );
    }
}

#[test]
fn thin_poles_and_slits_in_fog_have_no_halo() {
    let views = [("", "Perspective(50)"), ("antialias: true,", "Perspective(50)"), ("", "Orthographic(5)")];
    for (settings, lens) in views {
        let scene = among_poles(settings, lens);
        let mut full = stage(even_fog(1.0), &scene);
        for resolution in [0.9, 0.5, 0.33, 0.2] {
            let mut reduced = stage(even_fog(resolution), &scene);
            for size in [[160, 90], [131, 77]] {
                // A pole hides 0.3 or more of the fog, and a halo would be a good part of that.
                let (difference, pixel) = worst(&picture(&mut full, size), &picture(&mut reduced, size));
                assert!(difference < 0.03, "{settings} {lens}, {resolution} of {size:?}: {difference} at {pixel:?}");
            }
        }
    }
}

#[test]
fn a_ray_ends_on_a_floor_and_not_half_a_pixel_from_it() {
    let floor = "(mesh: Plane, rotate: (40, 0, 25), scale: (20, 1, 20), material: Flat(0, 0, 0))";
    let scene = from_above("", &format!("{floor}, {WIDE_PLANE}"));
    let nodes = r#""behind": (op: "scene_position"), "x": (op: "add", inputs: {"a": Wire("behind"), "b": Float(2)})"#;
    let [full, half, third] = [1.0, 0.5, 0.33].map(|resolution| {
        let material = format!("blend: Alpha, depth_test: false, resolution: {resolution}");
        picture(&mut stage(surface(&material, r#""color": Wire("x")"#, nodes), &scene), [40, 40])
    });
    // Half a pixel is 0.025 units.
    for reduced in [half, third] {
        let inner = |picture| image::imageops::crop_imm(picture, 6, 6, 28, 28).to_image();
        let (difference, pixel) = worst(&inner(&full), &inner(&reduced));
        assert!(difference < 0.008, "{difference} at {pixel:?}");
    }
}

#[test]
fn a_slope_goes_on_up_to_an_objects_edge_and_a_faint_edge_stays_sharp() {
    let wall = "(mesh: Cube, at: (5.06, -1, 0), scale: (10, 0.1, 9), material: Flat(0, 0, 0))";
    let scene = from_above("", &format!("{wall}, {WIDE_PLANE}"));
    let cases = [("uv.x", 0.01), ("0.2 * step(0.27, uv.y)", 1e-3)];
    for (alpha, tolerance) in cases {
        let nodes = format!(
            r#""uv": (op: "screen_uv"), "a": (op: "expression", text: "{alpha}", inputs: {{"uv": Wire("uv")}})"#
        );
        let [full, reduced] = [1.0, 0.25].map(|resolution| {
            let material = format!("blend: Alpha, resolution: {resolution}");
            let graph = surface(&material, r#""color": Vec3(1, 1, 1), "alpha": Wire("a")"#, &nodes);
            image::imageops::crop_imm(&picture(&mut stage(graph, &scene), [64, 64]), 8, 8, 48, 48).to_image()
        });
        // Without the slope, a pixel beside the wall would be 0.023 off.
        let (difference, pixel) = worst(&full, &reduced);
        assert!(difference < tolerance, "{alpha}: {difference} at {pixel:?}");
    }
}

#[test]
fn tiny_pictures_and_resolutions_draw() {
    for resolution in [0.5, 1e-9] {
        let material = format!("blend: Additive, resolution: {resolution}");
        let mut stage = stage(surface(&material, r#""color": Vec3(0.5, 0.25, 1)"#, ""), &from_above("", WIDE_PLANE));
        for size in [[1, 1], [2, 1], [1, 7], [3, 3]] {
            for pixel in picture(&mut stage, size).pixels() {
                assert_close(&pixel.0[..3], &[0.5, 0.25, 1.0], 1e-3);
            }
        }
    }
}

#[test]
fn opaque_objects_hide_tested_slices_to_the_pixel() {
    let folder = tempfile::tempdir().unwrap();
    // It reads the scene, so it is drawn after the depth has been copied.
    let late = folder.path().join("late.ron");
    let text = r#"(version: 1, nodes: {"behind": (op: "scene_color"), "out": (op: "output", inputs: {"color": Wire("behind")})})"#;
    std::fs::write(&late, text).unwrap();
    let scene = from_above(
        "background: (0, 0, 0.2),",
        &format!(
            "(mesh: Cube, at: (-0.3, 2, 0), rotate: (0, 20, 0), scale: (0.03, 0.01, 9), material: Flat(0, 1, 0)),
            (mesh: Cube, at: (0.1, -0.1, 0), rotate: (0, -9, 0), scale: (0.03, 0.01, 9), material: Flat(0, 1, 0)),
            (mesh: Cube, at: (0.6, 2, 0), scale: (0.3, 0.01, 0.9), material: Graph({late:?})),
            (mesh: Slices(count: 4, gap: 0.5, size: 9), material: This)"
        ),
    );
    let [full, reduced] = [1.0, 0.3].map(|resolution| {
        let material = format!("blend: Alpha, cull: Off, resolution: {resolution}");
        let graph = surface(&material, r#""color": Vec3(1, 0, 0), "alpha": Float(0.3)"#, "");
        picture(&mut stage(graph, &scene), [80, 64])
    });
    for slices in [0, 2, 4] {
        let red = 1.0 - 0.7_f32.powi(slices);
        assert!(full.pixels().any(|pixel| (pixel[0] - red).abs() < 0.01), "no pixel is behind {slices} slices");
    }
    let (difference, pixel) = worst(&full, &reduced);
    assert!(difference < 3e-3, "{difference} at {pixel:?}");
}

#[test]
fn a_graph_that_lies_on_a_slope_passes_the_depth_test() {
    let slope = "mesh: Plane, rotate: (50, 0, 20), scale: (20, 1, 20)";
    let scene = from_above("", &format!("({slope}, material: Flat(0, 0, 0)), ({slope}, material: This)"));
    let graph = surface("blend: Additive, resolution: 0.37", r#""color": Vec3(1, 1, 1)"#, "");
    assert!(picture(&mut stage(graph, &scene), [40, 40]).pixels().all(|pixel| pixel[0] > 0.99));
}

#[test]
fn reduced_and_full_objects_blend_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let other = |name: &str, material: &str, color: &str| {
        let file = folder.path().join(name);
        let output = format!(r#""out": (op: "output", inputs: {{"color": Vec3({color}), "alpha": Float(0.5)}})"#);
        std::fs::write(&file, format!("(version: 1, material: ({material}), nodes: {{{output}}})")).unwrap();
        format!("Graph({file:?})")
    };
    let green = other("green.ron", "blend: Alpha", "0, 1, 0");
    let tint = other("tint.ron", "blend: Multiply, resolution: 0.5", "0, 1, 1");
    let blue = other("blue.ron", "blend: Alpha, resolution: 0.25, order: 1", "0, 0, 1");
    let planes = [(3, "This"), (0, "This"), (-1, &blue), (1, &green), (2, &tint)];
    let planes =
        planes.map(|(y, material)| format!("(mesh: Plane, at: (0, {y}, 0), scale: (9, 1, 9), material: {material})"));
    let graph = surface("blend: Alpha, resolution: 0.5", r#""color": Vec3(1, 0, 0), "alpha": Float(0.5)"#, "");
    let under_tint = (Vec3::X * 0.5).lerp(Vec3::Y, 0.5);
    let expected = (under_tint * Vec3::new(0.5, 1.0, 1.0)).lerp(Vec3::X, 0.5).lerp(Vec3::Z, 0.5);
    assert_centre(&mut stage(graph, &from_above("", &planes.join(","))), expected.into(), "five planes");
}

#[test]
fn probes_give_a_nodes_exact_value_and_the_pictures_own_pixel() {
    let scene = among_poles("", "Perspective(50)");
    let [mut full, mut reduced] = [1.0, 0.2].map(|resolution| stage(even_fog(resolution), &scene));
    let view = full.view([64, 36], 0.0);
    let whole = picture(&mut reduced, view.size);
    for pixel @ [x, y] in [[0, 0], [17, 30], [41, 9]] {
        let alpha = Wire::parse("march.alpha");
        assert_eq!(reduced.probe(&view, pixel, &alpha).unwrap(), full.probe(&view, pixel, &alpha).unwrap());
        assert_eq!(reduced.probe_pixel(&view, pixel).unwrap(), whole[(x, y)].0);
    }
}

#[test]
fn a_bad_resolution_is_reported_at_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let check = |material: &str| {
        let text = format!("(\n version: 1,\n material: ({material}),\n nodes: {{\"out\": (op: \"output\")}},\n)");
        std::fs::write(folder.path().join("graph.ron"), text).unwrap();
        let output = fogwire(folder.path(), &["check", "graph.ron"]);
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for value in ["0", "-0.5", "1.5", "50", "NaN", "inf", "\"half\""] {
        let (status, report) = check(&format!("blend: Alpha, resolution: {value}"));
        assert!(status == Some(1) && report.contains("graph.ron:3:"), "{value}: {report}");
    }
    let (status, report) = check("resolution: 0.5");
    assert!(status == Some(0) && report.contains("always shaded in full"), "{report}");
    for value in ["1", "0.5", ".25"] {
        let (status, report) = check(&format!("blend: Alpha, resolution: {value}"));
        assert!(status == Some(0) && !report.contains("warning"), "{value}: {report}");
    }
}

/// A cloud with grain, against its converged picture, while the camera moves a third of a pixel in each frame.
/// Grain that is much stronger passes for an edge, and is shaded in full.
#[test]
fn enlarging_removes_grain_and_adds_no_shimmer() {
    let cloud = |resolution: f32, steps: u32| {
        let nodes = format!(
            r#""billows": (op: "noise", inputs: {{"scale": Float(2)}}),
            "puffs": (op: "smoothstep", inputs: {{"low": Float(0.5), "high": Float(0.7), "x": Wire("billows")}}),
            "march": (op: "raymarch", inputs: {{"density": Wire("puffs"), "steps": Float({steps})}})"#
        );
        let material = format!("blend: Alpha, cull: Front, depth_test: false, resolution: {resolution}");
        let objects = "(mesh: Cube, scale: (9, 6, 9), material: This),
            (mesh: Cube, rotate: (0, 15, 0), scale: (0.02, 0.02, 9), material: Flat(0, 0, 0))";
        let mut stage = stage(
            surface(&material, r#""alpha": Wire("march.alpha"), "color": Float(1)"#, &nodes),
            &from_above("", objects),
        );
        Vec::from_iter((0..4).map(|frame| {
            let mut view = stage.view([240, 240], 0.0);
            let shift = Vec3::X * (frame as f32 * 2.0 / 240.0 / 3.0);
            view.camera.eye += shift;
            view.camera.target += shift;
            Vec::from_iter(stage.linear_picture(&view, Evaluator::Compiled).unwrap().pixels().map(|pixel| pixel[0]))
        }))
    };
    let less = |a: &Vec<f32>, b: &Vec<f32>| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b));
    let rms = |values: &[f32]| (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt();
    let converged = cloud(1.0, 200);
    let [full, reduced] = [1.0, 0.33].map(|resolution| {
        let errors = Vec::from_iter(cloud(resolution, 20).iter().zip(&converged).map(|(a, b)| less(a, b)));
        let changes = Vec::from_iter(errors.windows(2).flat_map(|pair| less(&pair[0], &pair[1])));
        let to_next_pixel = Vec::from_iter(errors[0].windows(2).map(|pair| pair[0] - pair[1]));
        [rms(&errors.concat()), rms(&changes), rms(&to_next_pixel)]
    });
    println!("error, its change between frames and between pixels: {full:?} in full, {reduced:?} reduced");
    assert!(reduced[0] < full[0] && reduced[1] < 1.1 * full[1] && reduced[2] < 0.6 * full[2]);
}

#[test]
fn a_hard_edge_of_the_graphs_own_stays_sharp() {
    // The plane's sides are edges, and so is the line where it sinks into the floor.
    let objects =
        "(mesh: Plane, rotate: (30, 25, 0), material: This), (mesh: Plane, scale: (9, 1, 9), material: Flat(0, 0, 0))";
    let [full, reduced] = [1.0, 0.33].map(|resolution| {
        let graph = surface(&format!("blend: Alpha, resolution: {resolution}"), r#""color": Vec3(1, 1, 1)"#, "");
        picture(&mut stage(graph, &from_above("", objects)), [90, 90])
    });
    let blurred = reduced.pixels().filter(|pixel| (0.25..0.75).contains(&pixel[0])).count();
    let differing = full.pixels().zip(reduced.pixels()).filter(|(a, b)| (a[0] - b[0]).abs() > 0.25).count();
    // A corner may fall between texels.
    assert!(blurred == 0 && differing < 12, "{blurred} pixels are blurred, and {differing} differ");
}
