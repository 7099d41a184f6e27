//! A scene's panorama: its light, its reflections and the background.

use super::{assert_centre, from_above, surface};
use crate::support::{assert_close, fogwire, probe_centre, project, scene, stage};
use fogwire::base::Location;
use fogwire::document::Wire;
use fogwire::render::Evaluator;
use fogwire::scene::bake;
use glam::{DVec3, UVec3, dvec3};
use image::{Rgb, Rgb32FImage};
use std::f64::consts::{PI, TAU};
use tempfile::TempDir;

const FLOOR: &str = "(mesh: Plane, scale: (4, 1, 4), material: This)";
const ROUGHNESSES: [f64; 6] = [0.0, 0.2, 0.35, 0.5, 0.8, 1.0];
/// The pixels across one ball.
const BALL: u32 = 64;

/// A panorama on disk.
struct Panorama {
    texels: Rgb32FImage,
    folder: TempDir,
}

impl Panorama {
    fn new(width: u32, light_from: impl Fn(DVec3) -> DVec3) -> Panorama {
        let texels =
            Rgb32FImage::from_fn(width, width / 2, |x, y| Rgb(light_from(direction(width, x, y)).as_vec3().into()));
        let folder = TempDir::new().unwrap();
        texels.save(folder.path().join("sky.exr")).unwrap();
        Panorama { texels, folder }
    }

    /// The scene's field, with more of its own.
    fn field(&self, more: &str) -> String {
        format!("environment: (image: {:?}, {more}),", self.folder.path().join("sky.exr"))
    }

    /// Each texel's direction, solid angle and light.
    fn lights(&self) -> Vec<(DVec3, f64, DVec3)> {
        let width = self.texels.width();
        let light = |(x, y, texel): (u32, u32, &Rgb<f32>)| {
            let toward = direction(width, x, y);
            let area = (TAU / f64::from(width)).powi(2) * toward.with_y(0.0).length();
            (toward, area, glam::Vec3::from(texel.0).as_dvec3())
        };
        self.texels.enumerate_pixels().map(light).collect()
    }
}

/// The middle of the image is toward +X, and +Z is a quarter to the right of it.
fn direction(width: u32, x: u32, y: u32) -> DVec3 {
    let [around, down] = [x, y].map(|at| (f64::from(at) + 0.5) / f64::from(width) * TAU);
    dvec3(-around.cos() * down.sin(), down.cos(), -around.sin() * down.sin())
}

/// A point on a white ball that is seen from +Z.
struct Sample {
    metallic: f64,
    roughness: f64,
    normal: DVec3,
    light: DVec3,
}

/// Draws a ball for each metallic and each of [`ROUGHNESSES`], and gives every pixel of them that is on a lattice.
fn balls(panorama: &Panorama, metallics: &[f64], spacing: u32) -> Vec<Sample> {
    let graph = project(
        r#"(version: 1, material: (lit: true), params: {"m": (value: Float(0)), "r": (value: Float(0))}, nodes: {
        "normal": (op: "normal"), "out": (op: "output", inputs: {"metallic": Param("m"), "roughness": Param("r")})})"#,
    );
    let mut objects = String::new();
    for (row, metallic) in metallics.iter().enumerate() {
        for (column, roughness) in ROUGHNESSES.iter().enumerate() {
            let set = format!(r#"{{"m": Float({metallic}), "r": Float({roughness})}}"#);
            objects += &format!("(mesh: Sphere, at: ({column}, -{row}, 0), material: This, set: {set}),");
        }
    }
    let rows = metallics.len() as u32;
    let middle = format!("2.5, {}", 0.5 - f64::from(rows) / 2.0);
    let camera = format!("(eye: ({middle}, 4), target: ({middle}, 0), lens: Orthographic({rows}))");
    let mut stage =
        stage(graph, &format!("(version: 1, camera: {camera}, {} objects: [{objects}])", panorama.field("")));
    let view = stage.view([6 * BALL, rows * BALL], 0.0);
    let picture = stage.linear_picture(&view, Evaluator::Compiled).unwrap();
    let normals = stage.values(&view, Some(&Wire::parse("normal")), Evaluator::Compiled).unwrap();
    let vector = |pixel: &image::Rgba<f32>| glam::Vec3::from_slice(&pixel.0).as_dvec3();
    let on_lattice = |at: u32| at % BALL % spacing == spacing / 2;
    let pixels =
        normals.enumerate_pixels().filter(|(x, y, normal)| normal[2] > 0.0 && on_lattice(*x) && on_lattice(*y));
    let sample = |(x, y, normal)| Sample {
        metallic: metallics[(y / BALL) as usize],
        roughness: ROUGHNESSES[(x / BALL) as usize],
        normal: vector(normal),
        light: vector(&picture[(x, y)]),
    };
    pixels.map(sample).collect()
}

/// The rendering equation over every texel: GGX with Smith's masking, scaled to lose nothing as a metal, and over a
/// Lambertian base that gets the rest as a non-metal.
fn integral(lights: &[(DVec3, f64, DVec3)], sample: &Sample) -> DVec3 {
    let Sample { metallic, roughness, normal, .. } = *sample;
    let squared = roughness.powi(4);
    let head_on = if metallic == 1.0 { 1.0 } else { 0.04 };
    let lambda = |cos: f64| ((1.0 + squared * (1.0 / (cos * cos) - 1.0)).sqrt() - 1.0) / 2.0;
    let [mut glossy, mut diffuse] = [DVec3::ZERO; 2];
    let mut albedo = 0.0;
    for &(toward, area, light) in lights {
        let slant = toward.dot(normal);
        if slant > 0.0 {
            let half = (toward + DVec3::Z).normalize();
            let facets = squared / (PI * (half.dot(normal).powi(2) * (squared - 1.0) + 1.0).powi(2));
            let fresnel = head_on + (1.0 - head_on) * (1.0 - half.z).powi(5);
            let weight = area * facets * fresnel / (1.0 + lambda(slant) + lambda(normal.z)) / (4.0 * normal.z);
            albedo += weight;
            glossy += light * weight;
            diffuse += light * area * slant / PI;
        }
    }
    if metallic == 1.0 { glossy / albedo } else { glossy + (1.0 - albedo) * diffuse }
}

/// For each ball but the mirrors, the mean error as a share of the mean light, and the ratio of the sums.
fn errors(panorama: &Panorama, roughnesses: &[f64]) -> Vec<(String, f64, f64)> {
    let lights = panorama.lights();
    let samples = balls(panorama, &[1.0, 0.0], 13);
    let mut errors = Vec::new();
    for (metallic, &roughness) in [1.0, 0.0].into_iter().flat_map(|m| roughnesses.iter().map(move |r| (m, r))) {
        let [mut error, mut actual, mut expected] = [0.0; 3];
        for sample in samples.iter().filter(|sample| (sample.metallic, sample.roughness) == (metallic, roughness)) {
            let light = integral(&lights, sample);
            error += (sample.light - light).abs().element_sum();
            actual += sample.light.element_sum();
            expected += light.element_sum();
        }
        errors.push((format!("metallic {metallic}, roughness {roughness}"), error / expected, actual / expected));
    }
    println!("{errors:.3?}");
    errors
}

#[test]
fn a_white_ball_vanishes_in_a_white_furnace() {
    let samples = balls(&Panorama::new(2, |_| DVec3::ONE), &[0.0, 0.5, 1.0], 1);
    assert!(samples.len() > 18 * 3000);
    for Sample { metallic, roughness, normal, light } in samples {
        assert!(light.abs_diff_eq(DVec3::ONE, 3e-3), "metallic {metallic}, roughness {roughness}, {normal}: {light}");
    }
}

#[test]
fn metals_and_plastics_agree_with_the_rendering_equation() {
    let panorama = Panorama::new(128, |toward| {
        let lamp = (8.0 * (toward.dot(dvec3(-0.6, 0.64, 0.48)) - 1.0)).exp();
        dvec3(0.5 + 0.4 * toward.x, 0.5 + 0.4 * toward.y, 0.3) + dvec3(4.0, 3.0, 2.0) * lamp
    });
    for (ball, error, _) in errors(&panorama, &[0.35, 0.5, 0.8, 1.0]) {
        assert!(error < if ball.starts_with("metallic 1") { 0.04 } else { 0.005 }, "{ball}: {error}");
    }
}

#[test]
fn a_sun_of_one_texel_past_the_range_of_half_floats_keeps_its_light() {
    for sun in [direction(128, 81, 20), direction(128, 100, 4)] {
        let panorama = Panorama::new(128, |toward| DVec3::splat(if toward == sun { 3e5 } else { 0.5 }));
        for (ball, error, ratio) in errors(&panorama, &[0.5, 1.0]) {
            let [most_error, most_gain] = if ball.starts_with("metallic 1") { [0.2, 0.15] } else { [0.03, 0.02] };
            assert!(error < most_error && (ratio - 1.0).abs() < most_gain, "{sun}, {ball}: {error}, {ratio}");
        }
    }
}

/// Each channel is linear in one axis, so its average is 1, and a matte surface gets two thirds of its swing.
fn sloping() -> Panorama {
    Panorama::new(128, |toward| 1.0 + 0.6 * toward)
}

#[test]
fn the_panorama_reaches_matte_surfaces_and_nodes_as_turned_and_scaled() {
    let panorama = sloping();
    let settings = format!("ambient: (0.1, 0.1, 0.1), {}", panorama.field("intensity: 0.5, rotation: 90"));
    let nodes = r#""all": (op: "ambient_light"), "up": (op: "environment"),
        "north": (op: "environment", inputs: {"direction": Vec3(0, 0, -3), "roughness": Float(0)}),
        "east": (op: "environment", inputs: {"direction": Vec3(1, 0, 0), "roughness": Float(0)})"#;
    let matte = surface("lit: true", r#""color": Vec3(1, 0.5, 0.25), "specular": Float(0)"#, nodes);
    let scene = from_above(&settings, FLOOR);
    let mut lit = stage(matte.clone(), &scene);
    assert_centre(&mut lit, [0.6, 0.4, 0.15], "a lit graph");
    assert_centre(&mut stage(matte, &scene.replace("This", "Matte(1, 0.5, 0.25)")), [0.6, 0.4, 0.15], "Matte");
    // A quarter turn about Y takes +X to -Z, and +Z to +X.
    let cases = [("all", [0.6; 3]), ("up", [0.6, 0.8, 0.6]), ("north", [0.9, 0.6, 0.6]), ("east", [0.6, 0.6, 0.9])];
    for (node, expected) in cases {
        assert_close(&probe_centre(&mut lit, node), &expected, 4e-3);
    }
}

#[test]
fn the_background_shows_only_when_asked_and_is_still_the_sky() {
    let panorama = sloping();
    let glass = r#""color": Wire("behind")"#;
    let glass = surface("", glass, r#""behind": (op: "scene_color"), "depth": (op: "scene_depth")"#);
    for (background, expected) in [("Hidden", [0.0; 3]), ("Sharp", [1.0, 0.4, 1.0])] {
        let mut stage = stage(glass.clone(), &from_above(&panorama.field(&format!("background: {background}")), FLOOR));
        assert_centre(&mut stage, expected, background);
        assert!(probe_centre(&mut stage, "depth")[0] >= 1e5);
    }
    let scene = format!(
        "(version: 1, camera: (eye: (0, 0, 0), target: (0, 0, -1), lens: Perspective(90)), {}
        objects: [(mesh: Cube, at: (0, 0, -9), material: This)])",
        panorama.field("background: Sharp")
    );
    let mut stage = stage(surface("", r#""color": Float(0)"#, ""), &scene);
    let picture = stage.linear_picture(&stage.view([33, 33], 0.0), Evaluator::Compiled).unwrap();
    let top_right = 1.0 + 0.6 * glam::vec3(32.0, 32.0, -33.0).normalize();
    assert_close(&picture[(32, 0)].0[..3], &top_right.to_array(), 4e-3);
    assert_close(&picture[(16, 16)].0[..3], &[0.0; 3], 0.0);
}

#[test]
fn a_bake_holds_the_part_of_the_panorama_that_is_not_hidden() {
    let panorama = sloping();
    let volume = "light_volume: (min: (-1, -1, -1), max: (1, 1, 1), resolution: 2, slices: 2),";
    let settings = format!("{volume} {}", panorama.field("intensity: 2, rotation: 90"));
    let baked = |objects| bake(&scene(&from_above(&settings, objects)), &Location::new("scene.ron"), |_| true).unwrap();
    assert_close(&baked("").voxel(UVec3::ONE).to_array(), &[2.0; 3], 5e-3);
    // A half of the sphere has half of the average, and a quarter of the slope toward its pole.
    let floor = "(mesh: Plane, scale: (900, 1, 900), material: Matte(1, 1, 1))";
    assert_close(&baked(floor).voxel(UVec3::ONE).to_array(), &[1.0, 1.3, 1.0], 5e-3);
    let wall = floor.replace("scale", "rotate: (90, 0, 0), scale");
    assert_close(&baked(&wall).voxel(UVec3::ONE).to_array(), &[0.7, 1.0, 1.0], 5e-3);
}

#[test]
fn impossible_texels_give_no_impossible_light() {
    let values = [f64::NAN, f64::INFINITY, -5.0, f64::NEG_INFINITY, 3e38];
    let panorama = Panorama::new(16, |toward| DVec3::splat(values[(toward.x.abs() * 50.0) as usize % values.len()]));
    let samples = balls(&panorama, &[0.5], 3);
    assert!(samples.iter().all(|sample| sample.light.is_finite() && sample.light.min_element() >= 0.0));
}

#[test]
fn a_bad_environment_is_an_error_at_its_place() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("graph.ron"), r#"(version: 1, scene: "s.ron", nodes: {"out": (op: "output")})"#)
        .unwrap();
    std::fs::write(folder.path().join("cut.hdr"), "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 8\nabc").unwrap();
    let cases = [
        (r#"image: "gone.hdr""#, "no such file"),
        (r#"image: "cut.hdr""#, "cannot decode"),
        (r#"image: "builtin:day", intensity: -1"#, "cannot be negative"),
    ];
    for (fields, cause) in cases {
        std::fs::write(folder.path().join("s.ron"), from_above(&format!("\nenvironment: ({fields}),\n"), FLOOR))
            .unwrap();
        for command in [&["check", "graph.ron"][..], &["render", "graph.ron", "-o", "out.png"]] {
            let output = fogwire(folder.path(), command);
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && message.contains(cause) && message.contains("s.ron:2:"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_scene_without_one_has_no_code_for_it() {
    let program = crate::support::program(&surface("lit: true", "", ""));
    assert!(!fogwire::codegen::wgsl(&program).text.contains("environment"));
}
