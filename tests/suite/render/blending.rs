//! Blends, two-sided surfaces, and the rounding of a picture to 8 bits.

use super::{assert_centre, from_above, surface};
use crate::support::{PLANE, assert_close, fogwire, probe_centre, stage};
use fogwire::base::{linear_from_srgb, srgb_from_linear};
use fogwire::render::Evaluator;
use glam::Vec3;
use image::RgbaImage;

#[test]
fn blends_follow_their_formulas_in_fog_and_on_the_screen() {
    let behind = Vec3::new(0.2, 0.4, 0.8);
    let fog = Vec3::new(0.0, 0.3, 1.0);
    let color = Vec3::new(2.0, 1.0, 0.0);
    // The plane is 4 from the eye, over the background, which fog does not touch.
    for (domain, density, seen) in [("Surface", 0.0, 1.0), ("Surface", 0.25, (-1.0_f32).exp()), ("Screen", 0.25, 1.0)] {
        let settings = format!("background: (0.2, 0.4, 0.8), fog: (color: (0, 0.3, 1), density: {density}),");
        let scene = from_above(&settings, if domain == "Screen" { "" } else { "(mesh: Plane, material: This)" });
        let fogged = fog.lerp(color, seen);
        for (blend, expected) in [
            ("Opaque", fogged),
            ("Alpha", behind.lerp(fogged, 0.25)),
            ("Additive", behind + color * 0.25 * seen),
            ("Premultiplied", (fog * 0.25).lerp(color, seen) + behind * 0.75),
            ("Multiply", behind * Vec3::ONE.lerp(color, 0.25 * seen)),
        ] {
            let material = format!("blend: {blend}, domain: {domain}");
            let graph = surface(&material, r#""color": Vec3(2, 1, 0), "alpha": Float(0.25)"#, "");
            assert_centre(&mut stage(graph, &scene), expected.into(), &format!("{material}, fog of {density}"));
        }
    }
    let scene = from_above("fog: (color: (0, 0, 1), density: 0.25),", "(mesh: Plane, material: This)");
    let graph = surface("blend: Alpha, fog: false", r#""color": Vec3(2, 1, 0), "alpha": Float(7)"#, "");
    assert_centre(&mut stage(graph, &scene), color.into(), "no fog, and an alpha above 1");
}

#[test]
fn a_graphs_own_colour_is_not_multiplied_by_its_alpha() {
    for blend in ["Alpha", "Additive", "Premultiplied", "Multiply"] {
        let graph = surface(&format!("blend: {blend}"), r#""color": Vec3(2, 1, 0), "alpha": Float(0.25)"#, "");
        let mut stage = stage(graph, PLANE);
        let values = stage.values(&stage.view([3, 3], 0.0), None, Evaluator::Compiled).unwrap();
        assert_eq!(values[(1, 1)].0, [2.0, 1.0, 0.0, 0.25], "{blend}");
    }
}

/// Red on front faces and blue on back faces.
pub const SIDES: &str = r#""front": (op: "front_face"),
    "sides": (op: "mix", inputs: {"a": Vec3(0, 0, 1), "b": Vec3(1, 0, 0), "t": Wire("front")})"#;

#[test]
fn back_faces_are_drawn_first_from_every_side() {
    for (material, expected) in [
        ("blend: Alpha", [0.8, 0.0, 0.16]),
        ("blend: Premultiplied", [1.0, 0.0, 0.2]),
        ("depth_test: false", [1.0, 0.0, 0.0]),
        ("blend: Additive", [0.8, 0.0, 0.8]),
    ] {
        for (eye, scale) in [("2, 0.5, 2", 1), ("-2, -0.5, -2", 1), ("2, 0.5, 2", -1), ("-2, -0.5, -2", -1)] {
            let graph =
                surface(&format!("{material}, cull: Off"), r#""color": Wire("sides"), "alpha": Float(0.8)"#, SIDES);
            let scene = format!(
                "(version: 1, camera: (eye: ({eye}), target: (0, 0, 0)),
                objects: [(mesh: Sphere, scale: ({scale}, 1, 1), material: This)])"
            );
            assert_centre(&mut stage(graph, &scene), expected, &format!("{material} from {eye}, scale {scale}"));
        }
    }
}

/// A plane under a slanting sun, face up or face down, and perhaps mirrored.
fn sunlit(turn: i32, scale: i32) -> String {
    let plane = format!("(mesh: Plane, rotate: ({turn}, 0, 0), scale: ({scale}, 1, 1), material: This)");
    from_above("lights: [Sun(direction: (0.6, -0.8, 0), color: (1, 1, 1))],", &plane)
}

#[test]
fn lighting_nodes_give_a_back_face_what_they_give_a_front_face() {
    let nodes = r#""diffuse": (op: "diffuse"), "specular": (op: "specular", inputs: {"shininess": Float(2)}),
        "map": (op: "normal_map"), "mapped": (op: "diffuse", inputs: {"normal": Wire("map")}),
        "forward": (op: "face_forward"), "turned": (op: "diffuse", inputs: {"normal": Wire("forward")}),
        "toon": (op: "toon_light", inputs: {"color": Color(1, 1, 1, 1)}), "shadow": (op: "main_light_shadow"),
        "through": (op: "refract"), "normal": (op: "normal")"#;
    for (material, turn, scale) in [
        ("cull: Off", 0, 1),
        ("cull: Off", 180, -1),
        ("cull: Front", 180, 1),
        ("cull: Front, depth_test: false", 180, 1),
    ] {
        let mut stage = stage(surface(material, "", nodes), &sunlit(turn, scale));
        let mut at = |wire| probe_centre(&mut stage, wire);
        // The halfway vector's squared cosine is (1 + 0.8) / 2.
        assert_close(
            &[at("diffuse"), at("specular"), at("turned"), at("shadow")].concat(),
            &[0.8, 0.9, 0.8, 1.0],
            1e-3,
        );
        assert_close(&[at("toon"), at("through")].concat(), &[1.0, 1.0, 1.0, 0.0, -1.0, 0.0], 1e-3);
        assert_close(&at("normal"), &[0.0, if turn == 0 { 1.0 } else { -1.0 }, 0.0], 1e-3);
        if !material.contains("depth_test") {
            assert_close(&at("mapped"), &[0.8], 0.01);
        }
    }
}

#[test]
fn a_normal_inside_a_volume_is_not_turned_by_its_box() {
    let nodes = r#""lit": (op: "diffuse", inputs: {"normal": Vec3(0, -1, 0), "light_dir": Vec3(0, -1, 0)})"#;
    let graph = surface("cull: Front, depth_test: false", "", nodes);
    assert_eq!(probe_centre(&mut stage(graph, &sunlit(180, 1)), "lit"), [1.0]);
}

#[test]
fn a_lit_back_face_takes_a_normal_of_either_side() {
    for normal in [r#"Wire("normal")"#, r#"Wire("forward")"#, "Vec3(0, 1, 0)", "Vec3(0, -1, 0)"] {
        let inputs = format!(r#""normal": {normal}, "specular": Float(0)"#);
        let graph =
            surface("lit: true, cull: Off", &inputs, r#""normal": (op: "normal"), "forward": (op: "face_forward")"#);
        assert_centre(&mut stage(graph, &sunlit(180, 1)), [0.8; 3], normal);
    }
}

const RAMP: &str =
    r#""uv": (op: "uv"), "ramp": (op: "expression", text: "mix(0.01, 0.014, uv.x)", inputs: {"uv": Wire("uv")})"#;

/// Fails unless each column of a picture of [`RAMP`] averages to its own light, from the two nearest codes.
#[track_caller]
fn assert_smooth(picture: &RgbaImage) {
    for x in 0..picture.width() {
        let code = 255.0 * srgb_from_linear(0.01 + 0.004 * (x as f32 + 0.5) / picture.width() as f32);
        let column: Vec<f32> = (0..picture.height()).map(|y| f32::from(picture[(x, y)][0])).collect();
        assert_close(&[column.iter().sum::<f32>() / column.len() as f32], &[code], 0.08);
        assert!(column.iter().all(|shown| (shown - code).abs() < 1.0));
    }
}

#[test]
fn a_faint_ramp_has_no_bands() {
    for scene in [PLANE.to_owned(), PLANE.replace("objects", "antialias: true, objects")] {
        let mut stage = stage(surface("", r#""color": Wire("ramp")"#, RAMP), &scene);
        assert_smooth(&stage.picture(&stage.view([128, 128], 0.0)).unwrap());
    }
}

#[test]
fn a_baked_colour_is_dithered_and_baked_data_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let graph = format!(r#"(version: 1, nodes: {{{RAMP}, "out": (op: "output", inputs: {{"color": Wire("ramp")}})}})"#);
    std::fs::write(folder.path().join("a.ron"), graph).unwrap();
    let bake = |flags: &[&str]| {
        let arguments = [&["render", "a.ron", "-o", "a.png", "--flat", "--size", "128x128"], flags].concat();
        assert!(fogwire(folder.path(), &arguments).status.success());
        image::open(folder.path().join("a.png")).unwrap().into_rgba8()
    };
    assert_smooth(&bake(&[]));
    let data = bake(&["--data"]);
    assert!(data.enumerate_pixels().all(|(x, _, pixel)| *pixel == data[(x, 0)]));
    assert_eq!([data[(0, 0)][0], data[(127, 0)][0]], [3, 4]);
}

#[test]
fn a_colour_that_8_bits_hold_stays_exact() {
    let nodes = r#""pixel": (op: "pixel_position"), "light": (op: "expression", inputs: {"p": Wire("pixel")},
        text: "select(pow((floor(p.x) / 255.0 + 0.055) / 1.055, 2.4), floor(p.x) / 255.0 / 12.92, p.x < 11.0)")"#;
    let mut stage = stage(surface("domain: Screen", r#""color": Wire("light")"#, nodes), &from_above("", ""));
    for (x, y, pixel) in stage.picture(&stage.view([256, 128], 0.0)).unwrap().enumerate_pixels() {
        assert_eq!(pixel.0, [x as u8, x as u8, x as u8, 255]);
        assert_eq!(fogwire::base::dithered_srgb(linear_from_srgb(x as f32 / 255.0), x, y), x as u8);
    }
}
