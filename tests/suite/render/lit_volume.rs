//! `lit_volume` against the integral of single scattering, and against a path tracer.

use super::path_tracer::{Medium, henyey_greenstein, span_in_box};
use super::surface;
use crate::support::{assert_close, stage};
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::{Camera, Light, NEAR};
use glam::{Vec2, Vec3, vec3};
use image::Rgba32FImage;
use rayon::prelude::*;
use std::f32::consts::PI;

/// The node, and those that it is made of.
pub const OPS: [&str; 7] = [
    "lit_volume",
    "next_light",
    "shadow_step",
    "volume_probes",
    "volume_surroundings",
    "scattered_light",
    "scattered_ambient",
];

const SIDE: u32 = 16;
const HALF_SIZE: Vec3 = vec3(1.0, 0.75, 1.0);
const OUTSIDE: Vec3 = vec3(1.0, 1.2, 4.0);

fn tuple(Vec3 { x, y, z }: Vec3) -> String {
    format!("({x:?}, {y:?}, {z:?})")
}

/// The box at a scale, with these inputs of the node and fields of the scene.
fn shown(inputs: &str, nodes: &str, eye: Vec3, scale: f32, fields: &str, objects: &str) -> SceneRenderer {
    let graph = surface(
        "blend: Alpha, cull: Front, depth_test: false",
        r#""color": Wire("fog.color"), "alpha": Wire("fog.alpha")"#,
        &format!(r#""fog": (op: "lit_volume", inputs: {{{inputs}}}), {nodes}"#),
    );
    let [eye, size] = [eye, 2.0 * HALF_SIZE].map(|vector| tuple(vector * scale));
    let scene = format!(
        "(version: 1, camera: (eye: {eye}, target: (0, 0, 0), lens: Perspective(36)), {fields}
        objects: [(mesh: Cube, scale: {size}, material: This), {objects}])"
    );
    stage(graph, &scene)
}

fn picture(stage: &mut SceneRenderer, side: u32) -> Rgba32FImage {
    stage.linear_picture(&stage.view([side; 2], 0.0), Evaluator::Compiled).unwrap()
}

/// Where a pixel's ray leaves the near plane, and its direction.
fn ray(camera: &Camera, pixel: Vec2, side: u32) -> (Vec3, Vec3) {
    let direction = camera.ray(pixel / side as f32, 1.0).direction;
    (camera.eye + direction * NEAR / direction.dot(-camera.axes()[2]), direction)
}

fn colors(picture: &Rgba32FImage) -> Vec<Vec3> {
    picture.pixels().map(|pixel| Vec3::from_slice(&pixel.0)).collect()
}

/// The RMS difference, as a share of the RMS of what is expected.
fn error(actual: &[Vec3], expected: &[Vec3]) -> f32 {
    let squared: f32 = actual.iter().zip(expected).map(|(a, b)| a.distance_squared(*b)).sum();
    (squared / expected.iter().map(|color| color.length_squared()).sum::<f32>()).sqrt()
}

/// Each pixel's single scattering in an even box of albedo 1. `is_open` says whether no object hides a light from a point.
fn integral(stage: &SceneRenderer, scale: f32, density: f32, g: f32, is_open: fn(Vec3, &Light) -> bool) -> Vec<Vec3> {
    const STEPS: usize = 600;
    let scene = stage.scene().clone();
    let lights = Vec::from_iter(scene.lights.iter().map(|light| (light, light.incoming())));
    let pixel = |index: u32| {
        let (origin, direction) =
            ray(&scene.camera, Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5, SIDE);
        let (enter, exit) = span_in_box(origin, direction, HALF_SIZE * scale);
        let stride = (exit - enter) / STEPS as f32;
        let mut sum = Vec3::ZERO;
        for inside in (0..STEPS).filter(|_| exit > enter).map(|step| (step as f32 + 0.5) * stride) {
            let point = origin + direction * (enter + inside);
            for (_, incoming) in lights.iter().filter(|(light, _)| is_open(point, light)) {
                let light = incoming(point);
                let way = span_in_box(point, light.direction, HALF_SIZE * scale).1.min(light.distance);
                let phase = henyey_greenstein(direction.dot(light.direction), g);
                sum += PI * light.color * phase * density * (-density * (inside + way)).exp() * stride;
            }
        }
        sum
    };
    (0..SIDE * SIDE).into_par_iter().map(pixel).collect()
}

#[test]
fn single_scattering_in_an_even_box_is_its_integral() {
    let sun = "Sun(direction: (-0.6, -0.7, 0.4), color: (1, 0.5, 2))".to_owned();
    let lamp = |at: Vec3, scale: f32| {
        let color = tuple(vec3(1.0, 0.5, 0.25) * scale * scale);
        format!("Point(position: {}, color: {color}, range: {})", tuple(at * scale), 5.0 * scale)
    };
    let beam = |direction: &str, angle: f32| {
        format!("Spot(position: (-0.8, 0.1, 0), direction: {direction}, color: (4, 4, 4), angle: {angle})")
    };
    let within = vec3(0.2, 0.1, -0.3);
    let inside = vec3(0.3, 0.2, 0.8);
    let four = [sun.clone(), lamp(within, 1.0), lamp(vec3(-2.0, 0.0, 0.0), 1.0), beam("(1, 0, 0)", 20.0)].join(", ");
    let unreached = "Point(position: (9, 0, 0), color: (9, 9, 9), range: 2), ".repeat(8);
    // The lights, the eye, the scale, the density at scale 1, and the anisotropy.
    let cases = [
        (sun.clone(), OUTSIDE, 1.0, 1.0, 0.0),
        (sun.clone(), OUTSIDE, 1.0, 3.0, 0.7),
        (sun.clone(), OUTSIDE, 0.05, 0.1, -0.4),
        (sun.clone(), inside, 1000.0, 1.0, 0.3),
        (lamp(vec3(0.5, 2.0, 0.0), 1.0), OUTSIDE, 1.0, 1.0, 0.5),
        (lamp(within, 1.0), OUTSIDE, 1.0, 1.0, 0.0),
        (lamp(within, 1.0), inside, 1.0, 0.5, 0.6),
        (lamp(within, 500.0), OUTSIDE, 500.0, 1.0, 0.3),
        (beam("(1, 0, 0.2)", 6.0), OUTSIDE, 1.0, 0.5, 0.0),
        (beam("(1.8, 1.1, 4)", 25.0), OUTSIDE, 1.0, 0.5, 0.4),
        (beam("(-1.8, -1.1, -4)", 25.0), OUTSIDE, 1.0, 0.5, 0.0),
        (beam("(1, 0, 0)", 130.0), OUTSIDE, 1.0, 0.5, 0.0),
        (unreached + &four, OUTSIDE, 1.0, 1.0, 0.2),
        // Those past the third share one shadow, so this is thin.
        (format!("{four}, {four}"), OUTSIDE, 1.0, 0.03, 0.2),
    ];
    let mut faults = Vec::new();
    for (lights, eye, scale, density, g) in cases {
        let density = density / scale;
        let inputs = r#""density": Param("density"), "anisotropy": Param("g"), "multiple_scattering": Float(0)"#;
        // Values in the buffer let every case share one shader.
        let params = format!(r#"}}, params: {{"density": (value: Float({density})), "g": (value: Float({g}))"#);
        let mut stage = shown(inputs, &params, eye, scale, &format!("lights: [{lights}],"), "");
        let error = error(&colors(&picture(&mut stage, SIDE)), &integral(&stage, scale, density, g, |_, _| true));
        println!("{error:.4}: {lights:.80}");
        // A rasteriser may round the box's corners to a sixteenth of a pixel, which moves the rays of so small a picture.
        faults.extend((error.is_nan() || error > 0.04).then(|| format!("{error}: {lights}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn objects_cast_the_shadows_of_the_sun_and_of_a_spot_into_it() {
    // Above the box and out of sight, and over half of it.
    let roof = "(mesh: Plane, at: (2.1, 3, 0), scale: (4, 1, 4), material: Flat(0, 0, 0))";
    let is_open = |point: Vec3, light: &Light| {
        let toward = light.incoming()(point).direction;
        point.x + toward.x * (3.0 - point.y) / toward.y < 0.1
    };
    let lights = [
        "Sun(direction: (0.1, -1, 0), color: (1, 1, 1))",
        "Spot(position: (0, 5, 0), direction: (0, -1, 0), color: (25, 25, 25), shadow: true)",
    ];
    for light in lights {
        let inputs = r#""multiple_scattering": Float(0)"#;
        let mut stage = shown(inputs, "", OUTSIDE, 1.0, &format!("lights: [{light}],"), roof);
        let actual = colors(&picture(&mut stage, SIDE));
        let errors =
            [is_open, |_, _: &Light| true].map(|is_open| error(&actual, &integral(&stage, 1.0, 1.0, 0.0, is_open)));
        assert!(errors[0] < 0.03 && errors[1] > 0.4, "{light}: {errors:?}");
    }
}

#[test]
fn emission_and_even_light_follow_beers_law() {
    let seen = |inputs: &str, fields: &str| {
        let mut stage = shown(inputs, "", Vec3::Z * 4.0, 1.0, fields, "");
        picture(&mut stage, 9)[(4, 4)].0[..3].to_vec()
    };
    let opacity = |density: f32| 1.0 - (-2.0 * density).exp();
    let glowing = seen(r#""density": Float(0.5), "emission": Color(2, 1, 0, 1)"#, "");
    assert_close(&glowing, &[2.0 * opacity(0.5), opacity(0.5), 0.0], 3e-3);
    // A white medium neither adds to even light nor takes from it.
    let furnace = "ambient: (0.5, 0.5, 0.5), background: (0.5, 0.5, 0.5),";
    assert_close(&seen(r#""density": Float(6), "anisotropy": Float(0.6)"#, furnace), &[0.5; 3], 3e-3);
    let thin = r#""density": Float(0.005), "albedo": Color(1, 0.5, 0, 1), "multiple_scattering": Float(0)"#;
    assert_close(
        &seen(thin, "ambient: (100, 100, 100),"),
        &[1.0, 0.5, 0.0].map(|it| 100.0 * it * opacity(0.005)),
        0.01,
    );
}

#[test]
fn thin_mist_scatters_a_panorama_as_it_does_the_same_ambient_light() {
    let inputs = r#""density": Float(0.02)"#;
    let mut lit =
        shown(inputs, r#""all": (op: "ambient_light")"#, OUTSIDE, 1.0, r#"environment: (image: "builtin:day"),"#, "");
    let average = crate::support::probe_centre(&mut lit, "all");
    assert!(average[2] > 0.1);
    assert_close(&crate::support::probe_centre(&mut lit, "fog.color"), &average, 0.03 * average[2]);
}

const CLOUD: &str = "14.0 * saturate(6.0 * (0.72 - length(p * vec3f(1.0, 1.4, 1.0)) \
    + 0.2 * sin(5.0 * p.x + 1.0) * sin(6.0 * p.y + 2.0) * sin(5.0 * p.z + 0.5)))";

fn cloud(p: Vec3) -> f32 {
    let lumps = (5.0 * p.x + 1.0).sin() * (6.0 * p.y + 2.0).sin() * (5.0 * p.z + 0.5).sin();
    14.0 * (6.0 * (0.72 - (p * vec3(1.0, 1.4, 1.0)).length() + 0.2 * lumps)).clamp(0.0, 1.0)
}

/// `docs/volumes.md` gives what this prints with `FOGWIRE_PATHS=3000`. The constants were not fitted to this cloud.
#[test]
fn a_cloud_resembles_a_path_tracers() {
    const SIDE: u32 = 12;
    const FINER: u32 = 8;
    let paths: u32 = std::env::var("FOGWIRE_PATHS").map_or(600, |count| count.parse().unwrap());
    let albedo = vec3(1.0, 0.95, 0.8);
    let medium = Medium { density: cloud, densest: 14.0, half_size: HALF_SIZE, albedo, anisotropy: 0.6 };
    let nodes =
        format!(r#""p": (op: "position"), "cloud": (op: "expression", text: "{CLOUD}", inputs: {{"p": Wire("p")}})"#);
    let mut faults = Vec::new();
    for (name, to_sun) in
        [("front", vec3(0.5, 0.6, 1.0)), ("side", vec3(1.0, 0.5, -0.3)), ("behind", vec3(0.1, 0.2, -1.0))]
    {
        let lights = format!("lights: [Sun(direction: {}, color: (1, 1, 1))],", tuple(-to_sun));
        let mut camera = Camera::default();
        let [single, multiple] = [0, 1].map(|amount| {
            let inputs = format!(
                r#""density": Wire("cloud"), "albedo": Vec3{}, "anisotropy": Float(0.6), "multiple_scattering": Float({amount})"#,
                tuple(albedo)
            );
            let mut stage = shown(&inputs, &nodes, OUTSIDE * 0.65, 1.0, &lights, "");
            camera = stage.scene().camera;
            let mut means = vec![Vec3::ZERO; (SIDE * SIDE) as usize];
            for (x, y, pixel) in picture(&mut stage, SIDE * FINER).enumerate_pixels() {
                means[(y / FINER * SIDE + x / FINER) as usize] += Vec3::from_slice(&pixel.0) / (FINER * FINER) as f32;
            }
            means
        });
        let traced = (0..SIDE * SIDE).into_par_iter().map(|index| {
            let mut random = fastrand::Rng::with_seed(index.into());
            let mut sums = (Vec3::ZERO, Vec3::ZERO);
            for _ in 0..paths {
                let pixel = Vec2::new((index % SIDE) as f32 + random.f32(), (index / SIDE) as f32 + random.f32());
                let (origin, direction) = ray(&camera, pixel, SIDE);
                let [once, all] = medium.trace(origin, direction, to_sun.normalize(), &mut random);
                sums = (sums.0 + once / paths as f32, sums.1 + all / paths as f32);
            }
            sums
        });
        let (once, all): (Vec<Vec3>, Vec<Vec3>) = traced.unzip();
        let errors = [error(&single, &once), error(&multiple, &all), error(&single, &all)];
        let brightness = multiple.iter().sum::<Vec3>().element_sum() / all.iter().sum::<Vec3>().element_sum();
        println!("{name}: single scattering, all, and all without multiple: {errors:.3?}; brightness {brightness:.2}");
        let is_near = errors[0] < 0.2 && errors[1] < 0.3 && errors[1] < 0.5 * errors[2];
        faults.extend((!is_near).then_some(name));
    }
    assert!(faults.is_empty(), "{faults:?}");
}
