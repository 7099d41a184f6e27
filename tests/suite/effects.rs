//! The shipped effects against their formulas.

use crate::support::{assert_close, builtin, fogwire, gpu, stage};
use fogwire::base::{Kind, Location};
use fogwire::document::Wire;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::{Image, Scene, bake};
use glam::{Vec2, Vec3, Vec4};
use image::Rgba32FImage;

const SIDE: u32 = 48;
/// Blending goes through 16-bit floats.
const HALF_FLOAT: f32 = 2e-3;

/// A graph in a scene whose camera looks at the origin from `eye`.
fn shown(graph: &str, eye: &str, lens: &str, fields: &str) -> SceneRenderer {
    stage(builtin(graph), &format!("(version: 1, camera: (eye: {eye}, target: (0, 0, 0), lens: {lens}), {fields})"))
}

fn picture(stage: &mut SceneRenderer, time: f32) -> Rgba32FImage {
    stage.linear_picture(&stage.view([SIDE; 2], time), Evaluator::Compiled).unwrap()
}

/// Each pixel's centre, from 0 to 1, and its value.
fn pixels(image: &Rgba32FImage) -> impl Iterator<Item = (Vec2, Vec4)> {
    image.enumerate_pixels().map(|(x, y, pixel)| ((Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32, pixel.0.into()))
}

#[test]
fn every_example_explains_itself_and_draws_a_finite_picture() {
    for (name, _) in Kind::Graph.builtins("") {
        let project = builtin(name);
        let graph = &project.graph;
        assert!(!graph.settings.doc.is_empty() && graph.params.values().all(|param| !param.doc.is_empty()), "{name}");
        let (mut stage, warnings) = SceneRenderer::load(gpu(), project, None).unwrap();
        assert!(warnings.0.is_empty(), "{name}: {warnings}");
        let picture = picture(&mut stage, 1.0);
        assert!(picture.iter().all(|lane| lane.is_finite()), "{name}");
        assert!(picture.pixels().any(|pixel| pixel != picture.get_pixel(0, 0)), "{name} is one colour");
    }
}

#[test]
fn the_beam_fades_toward_its_outline() {
    // A tube of radius 1 across the view: `y` from its axis, its normal is at an angle of asin(y) to the eye.
    let tube = |graph, set| {
        let objects = format!(
            r#"objects: [(mesh: Cone(start: 1, end: 1, length: 8), at: (-1.5, 0, 0), rotate: (0, 0, -90),
            material: This, set: {{"color": Float(1), {set}}})]"#
        );
        picture(&mut shown(graph, "(0, 0, 5)", "Orthographic(2)", &objects), 0.0)
    };
    let plain = tube("lighthouse_beam_plain", "");
    let soft = tube(
        "lighthouse_beam",
        r#""brightness": Float(1), "mist": Float(0), "flare": Float(0), "edge": Gradient(stops: [(0, (0, 0, 0, 1)), (1, (1, 1, 1, 1))])"#,
    );
    for ((uv, soft), (_, plain)) in pixels(&soft).zip(pixels(&plain)) {
        let y = 1.0 - 2.0 * uv.y;
        assert!(plain.x > 0.3, "both walls of the plain beam reach its outline");
        assert_close(&[soft.x / plain.x], &[(1.0 - y * y).sqrt()], 0.015);
    }
}

#[test]
fn the_flare_keeps_its_size_and_hides_behind_a_wall() {
    let total = |eye, wall| {
        let objects = format!("objects: [(mesh: Billboard, material: This), {wall}]");
        let picture = picture(&mut shown("lens_flare", eye, "Perspective(50)", &objects), 0.0);
        pixels(&picture).map(|(_, color)| color.x).sum::<f32>()
    };
    let near = total("(0, 0, 20)", "");
    assert!(near > 1.0);
    assert_close(&[total("(0, 0, 200)", "") / near], &[1.0], 0.01);
    assert_eq!(total("(0, 0, 20)", "(mesh: Cube, at: (0, 0, 10), scale: (3, 3, 1), material: Flat(0, 0, 0))"), 0.0);
}

#[test]
fn vertical_fog_follows_its_formula_under_both_lenses() {
    let objects = r#"objects: [
        (mesh: Plane, at: (0, -1, 0), scale: (90, 1, 90), material: Flat(0.2, 0.2, 0.2)),
        (mesh: Plane, scale: (90, 1, 90), material: This, set: {"threshold": Float(0.4), "color": Color(1, 0.5, 0, 0.8)}),
    ]"#;
    for lens in ["Perspective(50)", "Orthographic(4)"] {
        let mut stage = shown("vertical_fog", "(0, 4, 3)", lens, objects);
        let camera = stage.scene().camera;
        for (uv, color) in pixels(&picture(&mut stage, 0.0)) {
            let ray = camera.ray(uv, 1.0).direction;
            let d = (0.4 * ray.dot(Vec3::new(0.0, -0.8, -0.6)) / -ray.y).min(1.0);
            let alpha = 0.8 * d.powi(3) * (6.0 * d * d - 15.0 * d + 10.0);
            let expected = Vec3::splat(0.2).lerp(Vec3::new(1.0, 0.5, 0.0), alpha);
            assert_close(&color.to_array()[..3], &expected.to_array(), HALF_FLOAT);
        }
    }
}

#[test]
fn height_fog_is_the_integral_of_its_density_from_above_and_from_inside() {
    // The fog ends at 1.5 and thickens by 0.045 a unit. With the floor at -2, it reaches 3.5 units deep.
    for (eye, expected) in [(5.0, 0.045 * 3.5 * 3.5 / 2.0), (0.5, 0.045 * (3.5 * 3.5 - 1.0) / 2.0_f32)] {
        let mut project = builtin("height_fog");
        for name in ["swell", "color", "sunlit"] {
            std::sync::Arc::make_mut(&mut project.graph).params[name].value.components_mut().fill(0.0);
        }
        let scene = format!(
            "(version: 1, camera: (eye: (0, {eye}, 0), target: (0, 0, 0)), post: [This],
            objects: [(mesh: Plane, at: (0, -2, 0), scale: (90, 1, 90), material: Flat(1, 1, 1))])"
        );
        let mut stage = stage(project, &scene);
        let camera = stage.scene().camera;
        for (uv, color) in pixels(&picture(&mut stage, 0.0)) {
            assert_close(&[color.x], &[(expected / camera.ray(uv, 1.0).direction.y).exp()], HALF_FLOAT);
        }
    }
}

#[test]
fn the_sliced_spheres_outline_is_its_circle_from_any_side() {
    let fields = r#"ambient: (1, 1, 1), objects: [(mesh: Slices(), material: This, set: {"size": Float(0.4)})]"#;
    for eye in ["(0, 0, 3)", "(2, 1, -2)", "(0, 3, 0)"] {
        for (uv, color) in pixels(&picture(&mut shown("sliced_sphere", eye, "Orthographic(1)", fields), 0.0)) {
            assert_close(&[color.x], &[f32::from(uv.distance(Vec2::splat(0.5)) < 0.4)], HALF_FLOAT);
        }
    }
}

/// A repeating texture's red channel, filtered between its four nearest texels.
fn bilinear(image: &Image, uv: Vec2) -> f32 {
    let side = image.size[0] as f32;
    let point = uv * side - 0.5;
    let tap = |step: Vec2| {
        let texel = point.floor() + step;
        let [x, y] = texel.rem_euclid(Vec2::splat(side)).as_uvec2().to_array();
        image.texel(0, [x, y, 0]).x * (1.0 - (point - texel).abs()).element_product()
    };
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(tap).iter().sum()
}

#[test]
fn a_cloud_slice_follows_its_formula() {
    let (size, seed, time, centre) = (2.0, 0.7, 3.0, Vec3::new(0.2, -0.1, 0.4));
    let objects = r#"ambient: (1, 1, 1), objects: [(mesh: Slices(count: 1, size: 9), at: (0.2, -0.1, 0.4), material: This,
        set: {"size": Float(2), "seed": Float(0.7)})]"#;
    let mut stage = shown("sliced_clouds", "(0, 0, 5)", "Orthographic(4)", objects);
    // Large enough that a pixel covers less than a texel, so no mip level is read.
    let picture = stage.linear_picture(&stage.view([600; 2], time), Evaluator::Compiled).unwrap();
    let noise = Image::load_texture(&Location::new("builtin:billows"), false).unwrap();
    let n = |u: f32, v: f32| bilinear(&noise, 0.7 * Vec2::new(u, v));
    for (x, y, color) in picture.enumerate_pixels().step_by(97) {
        let point = Vec3::new((x as f32 + 0.5) / 150.0 - 2.0, 2.0 - (y as f32 + 0.5) / 150.0, centre.z);
        let slid = point / size + (seed + 0.04 * time) * Vec3::new(1.0, -0.6, 0.3);
        let mean = (n(-slid.z, -slid.y) + n(slid.x, slid.z) + n(slid.x, -slid.y)) / 3.0;
        let edge = (1.0 + size) * ((mean - 0.3) / 0.48).clamp(0.0, 1.0);
        let f = (1.0 - point.distance(centre) / edge).max(0.0);
        assert_close(&[color[0]], &[f * f / 2.0], 5e-3);
    }
}

#[test]
fn a_sliced_cloud_has_no_streaks_from_any_side() {
    let fields = "ambient: (1, 1, 1), objects: [(mesh: Slices(count: 20, gap: 0.35, size: 8), material: This)]";
    for eye in ["(9, 0, 0)", "(0, 0, 9)", "(6, 2, 6)", "(0, 9, 1)"] {
        let picture = picture(&mut shown("sliced_clouds", eye, "Orthographic(6)", fields), 0.0);
        // Streaks change quickly across their length, and slowly along it.
        let bends = |[across, down]: [u32; 2]| -> f32 {
            let at = |x: u32, y: u32, step: u32| picture[(x + step * across, y + step * down)][0];
            let places = (0..SIDE - 2).flat_map(|x| (0..SIDE - 2).map(move |y| (x, y)));
            places.map(|(x, y)| (at(x, y, 0) - 2.0 * at(x, y, 1) + at(x, y, 2)).abs()).sum()
        };
        let ratio = bends([1, 0]) / bends([0, 1]);
        assert!((0.7..1.4).contains(&ratio), "{ratio} from {eye}");
    }
}

#[test]
fn a_particle_of_fire_first_glows_and_later_only_hides() {
    let fields = r#"background: (0, 0, 1), objects: [(material: This, set: {"licks": Float(0), "wind": Float(0), "smoke_color": Float(0)},
        mesh: Particles(count: 1, life: 1, area: (0, 0, 0), velocity: (0, 0, 0), spread: (0, 0, 0), size: (1, 1)))]"#;
    let mut stage = shown("fire", "(0, 0, 3)", "Orthographic(1)", fields);
    let [young, old] = [0.1, 0.6].map(|age| picture(&mut stage, age)[(SIDE / 2, SIDE / 2)]);
    assert!(young[0] > 0.4 && young[2] >= 1.0, "{young:?}");
    assert!(old[0] == 0.0 && old[2] < 0.9, "{old:?}");
}

#[test]
fn toon_light_comes_in_three_flat_tones() {
    let fields = r#"shadows: false, lights: [Sun(direction: (-1, 0, 0), color: (1, 1, 1))], objects: [(mesh: Sphere,
        material: This, set: {"mesh_color": Color(0.5, 1, 1, 1), "rim": Float(0), "highlight": Float(0)})]"#;
    let picture = picture(&mut shown("toon", "(0, 0, 3)", "Orthographic(1)", fields), 0.0);
    // The normal's share toward the sun is twice the distance from the middle.
    let tones = [12, 23, 26, 30, 34, 45].map(|x| picture[(x, SIDE / 2)][0]);
    assert_close(&tones, &[0.0, 0.0, 0.275, 0.275, 0.5, 0.5], HALF_FLOAT);
}

#[test]
fn the_outline_is_as_wide_at_any_distance_and_leaves_the_model_clear() {
    for (eye, lens) in [(4, "Perspective(30)"), (12, "Perspective(30)"), (4, "Orthographic(2)")] {
        for mesh in ["Sphere", "Cube, rotate: (0, 40, 0)"] {
            let fields = format!(
                r#"background: (1, 0, 0), objects: [(mesh: {mesh}, material: Flat(0, 1, 0), overlay: This,
                set: {{"outline_width": Float(2), "ink": Color(0, 0, 1.25, 1)}})]"#
            );
            let mut stage = shown("outline", &format!("(0, 0, {eye})"), lens, &fields);
            let picture = stage.linear_picture(&stage.view([200; 2], 0.0), Evaluator::Compiled).unwrap();
            let channels: Vec<_> = (0..200).map(|x| picture[(x, 100)].0.iter().position(|lane| *lane > 0.5)).collect();
            let runs: Vec<_> = channels.chunk_by(|a, b| a == b).collect();
            assert_eq!(Vec::from_iter(runs.iter().flat_map(|run| run[0])), [0, 2, 1, 2, 0], "{mesh} {lens}");
            assert!([runs[1], runs[3]].iter().all(|ink| ink.len().abs_diff(4) <= 1), "{mesh} from {eye}");
        }
    }
}

/// A sun straight down, and a roof over the half of the hall's volume where X is negative.
const HALF_ROOFED: &str = "ambient: (0.1, 0.1, 0.1), lights: [Sun(direction: (0, -1, 0), color: (0.8, 0.8, 0.8))],
    light_volume: (min: (-25, 0, -25), max: (25, 18, 25), resolution: 16, slices: 4),
    objects: [(mesh: Plane, at: (-15, 20, 0), scale: (30, 1, 60), material: Matte(1, 1, 1)),";

#[test]
fn smoke_is_darker_in_a_baked_shadow() {
    let folder = tempfile::tempdir().unwrap();
    let level = format!("(version: 1, camera: (eye: (0, 0, 9), target: (0, 0, 0)), {HALF_ROOFED}])");
    std::fs::write(folder.path().join("level.ron"), level).unwrap();
    assert!(fogwire(folder.path(), &["bake", "level.ron", "-o", "light.exr"]).status.success());
    let strip = format!(r#""volume": Volume(path: {:?}, slices: 4)"#, folder.path().join("light.exr"));

    for (graph, volume) in
        [("lit_particles", &*strip), ("lit_particles_per_vertex", &strip), ("lit_particles_live", "")]
    {
        let set =
            format!(r#"set: {{"tint": Color(1, 0.5, 1, 0.5), "sprite": Texture(path: "builtin:white"), {volume}}}"#);
        let puff = |x| format!("(mesh: Billboard, at: ({x}, 5, 0), scale: (8, 8, 8), material: This, {set}),");
        let fields = format!("{HALF_ROOFED} {} {}]", puff(-12), puff(12));
        let picture = picture(&mut shown(graph, "(0, 0, 30)", "Orthographic(48)", &fields), 0.0);
        for (x, light) in [(12, 0.1), (36, 0.9)] {
            assert_close(&picture.get_pixel(x, 19).0[..3], &[light / 2.0, light / 4.0, light / 2.0], HALF_FLOAT);
        }
    }
}

#[test]
fn a_blend_of_0_or_1_is_that_bake_alone() {
    let light = |graph, set: &str| {
        let objects = format!("objects: [(mesh: Billboard, scale: (40, 40, 40), material: This, set: {{{set}}})]");
        let mut stage = shown(graph, "(0, 0, 30)", "Orthographic(40)", &objects);
        stage.values(&stage.view([SIDE; 2], 0.0), Some(&Wire::parse("light")), Evaluator::Compiled).unwrap()
    };
    let [first, second] = [(0, "hall_daylight"), (1, "hall_light")].map(|(blend, strip)| {
        let alone = light("lit_particles", &format!(r#""volume": Volume(path: "builtin:{strip}")"#));
        assert_close(&light("lit_particles_blend", &format!(r#""blend": Float({blend})"#)), &alone, 1e-6);
        alone
    });
    assert_ne!(first, second);
}

#[test]
fn the_shipped_strip_is_a_bake_of_the_shipped_hall() {
    let file = Location::new("builtin:hall");
    let baked = bake(&Scene::load(&file).unwrap(), &file, |_| true).unwrap().to_srgb_strip();
    let shipped = Location::new("builtin:hall_light").read(Kind::Texture).unwrap().into_owned();
    let shipped = image::load_from_memory(&shipped).unwrap().into_rgb8();
    assert_eq!(shipped.dimensions(), (4096, 256));
    // A ray that grazes an edge may fall the other way on another processor.
    let differing = baked.iter().zip(shipped.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
    assert!(differing < 300, "{differing} bytes differ: run `cargo run --example make_assets`");
}

#[test]
fn the_bake_command_warns_of_clipping_and_leaves_files_alone_on_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let run = |scene, strip| {
        let output = fogwire(folder.path(), &["bake", scene, "-o", strip]);
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let level = format!("(version: 1, camera: (eye: (0, 0, 9), target: (0, 0, 0)), {HALF_ROOFED}])");
    std::fs::write(folder.path().join("bright.ron"), level.replace("0.8", "3")).unwrap();
    assert!(matches!(run("bright.ron", "a.png"), (Some(0), message) if message.contains("clips")));
    let written = std::fs::read(folder.path().join("a.png")).unwrap();
    assert!(matches!(run("builtin:stage", "a.png"), (Some(1), message) if message.contains("light_volume")));
    assert!(matches!(run("bright.ron", "a.txt"), (Some(1), message) if message.contains(".exr")));
    assert_eq!(std::fs::read(folder.path().join("a.png")).unwrap(), written);
}
