//! Blending, order, depth, textures, the vertex stage and screen graphs.

use super::{centre, from_above, surface};
use crate::compile::files;
use crate::support::{PLANE, assert_close, gpu, nodes, probe_centre, project, stage};
use fogwire::base::Location;
use fogwire::document::Wire;
use fogwire::render::{Evaluator, SceneRenderer};

const OVER_A_FLOOR: &str =
    "(mesh: Plane, material: This), (mesh: Plane, at: (0, -1, 0), scale: (9, 1, 9), material: Flat(0.2, 0.4, 0.8))";

#[test]
fn transparent_objects_draw_back_to_front_unless_ordered() {
    let tinted = |order: i32| {
        format!(
            r#"(version: 1, scene: "scene.ron", material: (blend: Alpha, order: {order}), params: {{"tint": (value: Vec3(0, 0, 1))}},
            nodes: {{"out": (op: "output", inputs: {{"color": Param("tint"), "alpha": Float(0.5)}})}})"#
        )
    };
    let scene = from_above(
        "",
        r#"(mesh: Plane, at: (0, 1, 0), material: This, set: {"tint": Vec3(1, 0, 0)}), (mesh: Plane, material: Graph("low.ron"))"#,
    );
    for (order, expected) in [(0, [0.5, 0.0, 0.25]), (1, [0.25, 0.0, 0.5])] {
        let (project, _folder) = files(&[("main.ron", &tinted(0)), ("low.ron", &tinted(order)), ("scene.ron", &scene)]);
        assert_close(&centre(&mut SceneRenderer::load(gpu(), project, None).unwrap().0), &expected, 1e-3);
    }
}

#[test]
fn culling_survives_a_mirror() {
    for (cull, placing, is_seen) in [
        ("Back", "", true),
        ("Front", "", false),
        ("Back", "rotate: (180, 0, 0),", false),
        ("Off", "rotate: (180, 0, 0),", true),
        ("Back", "scale: (-1, 1, 1),", true),
    ] {
        let mut stage = stage(
            surface(&format!("cull: {cull}"), "", ""),
            &from_above("", &format!("(mesh: Plane, {placing} material: This)")),
        );
        assert_eq!(centre(&mut stage)[0] == 1.0, is_seen, "{cull} {placing}");
    }
}

#[test]
fn depth_is_in_world_units_under_each_lens() {
    let graph = r#""diff": (op: "depth_diff"), "eye": (op: "eye_depth"), "behind": (op: "scene_position"), "color": (op: "scene_color"),
        "p": (op: "position"), "out": (op: "output", inputs: {"color": Wire("diff")})"#;
    for lens in ["Orthographic(2)", "Perspective(30)"] {
        let scene = |objects| from_above("", objects).replace("Orthographic(2)", lens);
        let mut floored = stage(nodes(graph), &scene(OVER_A_FLOOR));
        let view = floored.view([40, 30], 0.0);
        let mut at = |wire: &str| floored.probe(&view, [24, 11], &Wire::parse(wire)).unwrap();
        let (position, spread) = (at("p"), if lens.starts_with('P') { 1.25 } else { 1.0 });
        assert_close(&[at("diff"), at("eye"), at("color")].concat(), &[1.0, 4.0, 0.2, 0.4, 0.8], 1e-3);
        assert_close(&at("behind"), &[position[0] * spread, -1.0, position[2] * spread], 1e-3);
        // An opaque graph that reads depth is drawn after the rest.
        assert_close(&centre(&mut floored), &[1.0; 3], 2e-3);
        let sky = probe_centre(&mut stage(nodes(graph), &scene("(mesh: Plane, material: This)")), "diff")[0];
        assert!(sky > 1e4 && sky.is_finite());
    }
}

#[test]
fn a_probe_reads_the_nearest_wearer_whatever_hides_it() {
    let objects = "(mesh: Plane, material: This), (mesh: Plane, at: (0, 1, 0), material: This), (mesh: Plane, at: (0, 0.5, 0), material: This),
        (mesh: Plane, at: (0, 2, 0), material: Flat(1, 1, 1))";
    let mut stage =
        stage(surface("blend: Alpha", r#""alpha": Float(0)"#, r#""p": (op: "position")"#), &from_above("", objects));
    assert_close(&probe_centre(&mut stage, "p"), &[0.0, 1.0, 0.0], 1e-5);
    assert!(
        stage
            .probe(&stage.view([33, 33], 0.0), [0, 0], &Wire::parse("p"))
            .unwrap_err()
            .to_string()
            .contains("no surface")
    );
}

#[test]
fn mid_grey_is_the_same_as_a_constant_a_parameter_and_a_texel() {
    let grey = ((128.0_f32 / 255.0 + 0.055) / 1.055).powf(2.4);
    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::from_pixel(4, 4, image::Rgb([128; 3])).save(folder.path().join("grey.png")).unwrap();
    for source in [format!("Color({grey}, {grey}, {grey}, 1)"), r#"Param("grey")"#.into(), r#"Wire("texel")"#.into()] {
        let text = format!(
            r#"(version: 1, params: {{"grey": (value: Color({grey}, {grey}, {grey}, 1))}}, nodes: {{"out": (op: "output", inputs: {{"color": {source}}}),
            "texel": (op: "texture_sample", inputs: {{"texture": Texture(path: "grey.png")}})}})"#
        );
        let graph =
            fogwire::project::Project::new((*project(&text).graph).clone(), Location::new(folder.path().join("a.ron")));
        let mut stage = stage(graph, PLANE);
        assert_close(&centre(&mut stage), &[0.216; 3], 1e-3);
        assert_eq!(stage.picture(&stage.view([3, 3], 0.0)).unwrap()[(1, 1)].0, [128, 128, 128, 255]);
    }
}

#[test]
fn a_far_texture_is_averaged_in_linear_light() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checks.png");
    image::GrayImage::from_fn(256, 256, |x, y| image::Luma([((x + y) % 2 * 255) as u8])).save(&path).unwrap();
    let graph = nodes(&format!(r#""t": (op: "texture_sample", inputs: {{"texture": Texture(path: {path:?})}})"#));
    assert_close(&probe_centre(&mut stage(graph, PLANE), "t"), &[0.5, 0.5, 0.5, 1.0], 0.01);
}

#[test]
fn the_vertex_stage_moves_and_interpolates() {
    let nodes = r#""p": (op: "position"), "far": (op: "length", inputs: {"x": Wire("p")}), "coarse": (op: "per_vertex", inputs: {"x": Wire("far")}),
        "white": (op: "texture_sample"), "lift": (op: "multiply", inputs: {"a": Wire("white"), "b": Vec3(0, 0.75, 0)})"#;
    let mut stage = stage(surface("", r#""offset": Wire("lift")"#, nodes), PLANE);
    // All four corners are half a diagonal from the origin before they move.
    for (wire, expected) in [("far", 0.75), ("coarse", 0.5_f32.sqrt())] {
        for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
            assert_close(
                &[stage.values(&stage.view([3, 3], 0.0), Some(&Wire::parse(wire)), evaluator).unwrap()[(1, 1)][0]],
                &[expected],
                1e-5,
            );
        }
    }
}

#[test]
fn alpha_clip_discards() {
    for (clip, expected) in [(0.4, [1.0; 3]), (0.6, [0.2, 0.4, 0.8])] {
        let graph = surface("", &format!(r#""alpha": Float(0.5), "alpha_clip": Float({clip})"#), "");
        assert_close(&centre(&mut stage(graph, &from_above("", OVER_A_FLOOR))), &expected, 1e-3);
    }
}

#[test]
fn a_screen_graph_reads_the_picture_and_its_depth() {
    let nodes = r#""c": (op: "scene_color"), "d": (op: "scene_depth"), "both": (op: "multiply", inputs: {"a": Wire("c"), "b": Wire("d")})"#;
    let scene = from_above("", "(mesh: Plane, at: (0, 1, 0), material: Flat(0.1, 0.2, 0.3))");
    let mut stage = stage(surface("domain: Screen", r#""color": Wire("both")"#, nodes), &scene);
    assert_close(&centre(&mut stage), &[0.3, 0.6, 0.9], 2e-3);
    assert_close(&probe_centre(&mut stage, "d"), &[3.0], 1e-4);
}

#[test]
fn bloom_spreads_what_is_above_the_threshold_and_keeps_its_energy() {
    let bloom = |brightness: f32| {
        let scene =
            from_above("", &format!("(mesh: Plane, scale: (0.25, 1, 0.25), material: Flat({brightness}, 0, 0))"));
        let mut stage = stage(surface("domain: Screen", r#""color": Wire("b")"#, r#""b": (op: "bloom")"#), &scene);
        stage.linear_picture(&stage.view([128, 128], 0.0), Evaluator::Compiled).unwrap()
    };
    assert!(bloom(0.9).pixels().all(|pixel| pixel[0] == 0.0));
    let picture = bloom(5.0);
    assert_close(&[picture.pixels().map(|pixel| pixel[0]).sum::<f32>() / (16.0 * 16.0)], &[4.0], 0.1);
    assert!(
        picture[(64, 64)][0] > picture[(80, 64)][0]
            && picture[(80, 64)][0] > picture[(90, 64)][0]
            && picture[(90, 64)][0] > 0.0
    );
    assert!(bloom(1e9).iter().all(|lane| lane.is_finite()));
}

#[test]
fn tone_maps_follow_their_curves() {
    let aces = |x: f32| x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    for (tone_map, expected) in
        [("None", 1.0), ("Reinhard", 0.6), ("Aces", aces(1.5)), ("Neutral", 1.0 - 0.24 * 0.24 / 0.98)]
    {
        let scene = from_above(&format!("tone_map: {tone_map}, exposure: 3,"), "(mesh: Plane, material: This)");
        let mut stage = stage(surface("", r#""color": Float(0.5)"#, ""), &scene);
        let shown = stage.picture(&stage.view([3, 3], 0.0)).unwrap()[(1, 1)][0];
        assert_close(&[f32::from(shown) / 255.0], &[1.055 * expected.powf(1.0 / 2.4) - 0.055], 0.005);
    }
}

#[test]
fn edges_are_smoothed_only_if_the_scene_asks() {
    // The plane covers the left half of the middle pixel.
    let half = "(mesh: Plane, at: (-0.5001, 0, 0), material: This)";
    for (settings, share) in [("", 0.0), ("antialias: true,", 0.5)] {
        let mut stage = stage(surface("", "", ""), &from_above(settings, half));
        let drawn = stage.picture(&stage.view([33, 33], 0.0)).unwrap()[(16, 16)].0[0];
        assert!(
            (f32::from(drawn) - fogwire::base::srgb_from_linear(share) * 255.0).abs() <= 1.0,
            "{settings}: {drawn}"
        );
    }
}

#[test]
fn a_parameter_that_scales_uvs_leaves_no_seam_between_triangles() {
    let graph = project(
        r#"(version: 1, params: {"tiles": (value: Float(0.5))}, nodes: {"out": (op: "output"), "uv": (op: "uv"),
        "tiled": (op: "multiply", inputs: {"a": Wire("uv"), "b": Param("tiles")}),
        "slope": (op: "expression", text: "dpdx(p.x)", inputs: {"p": Wire("tiled")})})"#,
    );
    let mut stage = stage(graph, PLANE);
    let slopes = stage.values(&stage.view([16, 16], 0.0), Some(&Wire::parse("slope")), Evaluator::Compiled).unwrap();
    slopes.pixels().for_each(|pixel| assert_close(&pixel.0[..1], &[0.5 / 16.0], 1e-5));
}

#[test]
fn a_parameter_can_bound_a_loop() {
    let graph = project(
        r#"(version: 1, material: (lit: true), params: {"a": (value: Float(2)), "steps": (value: Float(9)), "b": (value: Float(0.5))},
        nodes: {"march": (op: "raymarch", inputs: {"steps": Param("steps"), "density": Param("a"), "box_min": Float(-0.25), "box_max": Param("b")}),
        "out": (op: "output", inputs: {"emission": Wire("march.alpha")})})"#,
    );
    assert_close(&centre(&mut stage(graph, PLANE)), &[1.0 - (-1.5_f32).exp(); 3], 2e-3);
}
