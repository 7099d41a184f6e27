//! Nodes that need a scene of their own, and every node's shader before outside validators.

use crate::support::{PLANE, assert_close, assert_valid_wgsl, nodes, probe_centre, program, project, stage};
use fogwire::base::Location;
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::library::{Library, Type};
use fogwire::project::Project;
use glam::{Vec3, vec3};

/// The nodes whose values are tested here or in `marching` alone.
pub const OPS: &[&str] = &[
    "march_jitter",
    "march_resolve",
    "march_step",
    "march_stretch",
    "march_stride",
    "march_sum",
    "stretch_extent",
    "at_stretch",
    "unclamp",
    "mesh_material",
    "refraction",
    "output",
    "result",
    "raymarch",
    "bloom",
    "baked_light",
    "main_light_shadow",
];

fn from_above(objects: &str, more: &str) -> String {
    format!(
        "(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [{objects}], {more})"
    )
}

fn centre_pixel(project: Project, scene: &str) -> [f32; 4] {
    let mut stage = stage(project, scene);
    stage.probe_pixel(&stage.view([33, 33], 0.0), [16, 16]).unwrap()
}

#[test]
fn output_and_result_give_what_they_are_given() {
    let drawn = |end: &str| centre_pixel(project(&format!("(version: 1, nodes: {{\"end\": ({end})}})")), PLANE);
    assert_close(&drawn(r#"op: "output", inputs: {"color": Vec3(0.25, 2, 0)}"#), &[0.25, 2.0, 0.0, 1.0], 1e-3);
    assert_close(&drawn(r#"op: "result", inputs: {"tint": Vec3(0.5, 1, 0)}"#), &[0.5, 1.0, 0.0, 1.0], 1e-3);
}

#[test]
fn a_mesh_without_a_material_is_light_grey_plastic() {
    let mut stage = stage(nodes(r#""own": (op: "mesh_material")"#), PLANE);
    let ports = ["color", "alpha", "normal", "metallic", "roughness", "emission", "occlusion"];
    let values = ports.map(|port| probe_centre(&mut stage, &format!("own.{port}")));
    assert_close(&values.concat(), &[0.8, 0.8, 0.8, 1.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 1.0], 1e-6);
}

#[test]
fn raymarch_follows_beers_law() {
    let graph = nodes(r#""fog": (op: "raymarch", inputs: {"density": Float(2)})"#);
    let mut stage = stage(graph, &from_above("(mesh: Cube, scale: (1, 0.5, 1), material: This)", ""));
    assert_close(&probe_centre(&mut stage, "fog.alpha"), &[1.0 - (-2.0 * 0.5f32).exp()], 2e-3);
}

#[test]
fn bloom_sees_only_light_above_the_threshold() {
    let bloom = |grey: f32| {
        let graph = r#"(version: 1, material: (domain: Screen),
            nodes: {"bloom": (op: "bloom"), "out": (op: "output", inputs: {"color": Wire("bloom")})})"#;
        let scene = from_above(
            &format!("(mesh: Plane, scale: (9, 1, 9), material: Flat({grey}, {grey}, {grey}))"),
            "post: [This]",
        );
        centre_pixel(project(graph), &scene)[0]
    };
    assert_close(&[bloom(0.25), bloom(5.0)], &[0.0, 5.0 - 1.0], 0.05);
}

#[test]
fn light_is_blocked_under_a_roof() {
    let graph = nodes(
        r#""open": (op: "baked_light", inputs: {"position": Vec3(-3, 1, 0)}),
        "under": (op: "baked_light", inputs: {"position": Vec3(3, 1, 0)}),
        "sunny": (op: "main_light_shadow"), "shaded": (op: "main_light_shadow", inputs: {"position": Vec3(3, 0, 0)})"#,
    );
    let scene = from_above(
        "(mesh: Plane, scale: (10, 1, 10), material: This),
        (mesh: Cube, at: (3, 3, 0), scale: (4, 0.2, 4), material: Matte(1, 1, 1))",
        "ambient: (0.1, 0.1, 0.1), lights: [Sun(direction: (0, -1, 0), color: (1, 0.5, 0.25))],
        light_volume: (min: (-5, 0, -5), max: (5, 2, 5), resolution: 16, slices: 2)",
    );
    let mut stage = stage(graph, &scene);
    let values = ["open", "under", "sunny", "shaded"].map(|node| probe_centre(&mut stage, node));
    assert_close(&values.concat(), &[1.1, 0.6, 0.35, 0.1, 0.1, 0.1, 1.0, 0.0], 0.01);
}

#[test]
fn scene_edges_marks_a_step_in_depth() {
    let objects = "(mesh: Plane, material: This), (mesh: Plane, at: (0, -3, 0), material: Flat(1, 1, 1)),
        (mesh: Plane, at: (0.5, -1, 0), material: Flat(1, 1, 1))";
    let graph =
        nodes(r#""step": (op: "scene_edges"), "level": (op: "scene_edges", inputs: {"screen_uv": Vec2(0.75, 0.5)})"#);
    let mut stage = stage(graph, &from_above(objects, ""));
    assert_eq!(["step", "level"].map(|node| probe_centre(&mut stage, node)[0]), [1.0, 0.0]);
}

#[test]
fn fresnel_is_the_same_from_behind() {
    let seen = |turn: f32| {
        let graph = r#"(version: 1, material: (cull: Off),
            nodes: {"rim": (op: "fresnel"), "front": (op: "front_face"), "out": (op: "output")})"#;
        let mut stage =
            stage(project(graph), &from_above(&format!("(mesh: Plane, rotate: ({turn}, 0, 0), material: This)"), ""));
        ["rim", "front"].map(|node| probe_centre(&mut stage, node)[0])
    };
    assert_close(&[seen(60.0), seen(240.0)].concat(), &[0.125, 1.0, 0.125, 0.0], 1e-3);
}

#[test]
fn normals_of_a_stretched_sphere_are_the_ellipsoids() {
    let scene = "(version: 1, camera: (eye: (0.2, 1, 5), target: (0.2, 1, 0), lens: Orthographic(1)),
        objects: [(mesh: Sphere, scale: (1, 4, 1), material: This)])";
    let mut stage = stage(nodes(r#""world": (op: "normal"), "local": (op: "local_normal")"#), scene);
    let on_sphere = vec3(0.2, 0.25, (0.25f32 - 0.04 - 0.0625).sqrt()).normalize();
    assert_close(&probe_centre(&mut stage, "world"), &(on_sphere / vec3(1.0, 4.0, 1.0)).normalize().to_array(), 0.01);
    assert_close(&probe_centre(&mut stage, "local"), &on_sphere.to_array(), 0.01);
}

/// Each texel holds its own direction. Faces are seen from inside, upright, with top and bottom joined to the front.
#[test]
fn a_cube_map_gives_the_same_view_in_every_layout() {
    const FACE: u32 = 16;
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    // Where it looks, its right, and its place in a cross.
    let faces = [(x, z, [2, 1]), (-x, -z, [0, 1]), (y, x, [1, 0]), (-y, x, [1, 2]), (-z, x, [1, 1]), (z, -x, [3, 1])];
    let folder = tempfile::tempdir().unwrap();
    let directions = [
        vec3(0.9, 0.3, -0.5),
        vec3(-0.9, -0.6, 0.2),
        vec3(0.4, 0.9, 0.6),
        vec3(-0.2, -0.9, -0.7),
        vec3(0.6, 0.3, -0.9),
        vec3(-0.3, 0.7, 0.9),
    ];
    for [columns, rows] in [[4, 3], [6, 1], [1, 6]] {
        let mut image = image::RgbImage::new(columns * FACE, rows * FACE);
        for (index, (forward, right, in_cross)) in (0..).zip(faces) {
            let [column, row] = if columns == 4 { in_cross } else { [index % columns, index % rows] };
            for (u, v) in (0..FACE * FACE).map(|n| (n % FACE, n / FACE)) {
                let across = |texel: u32| (texel as f32 + 0.5) / FACE as f32 * 2.0 - 1.0;
                let direction = (forward + right * across(u) + forward.cross(right) * across(v)).normalize();
                image.put_pixel(
                    column * FACE + u,
                    row * FACE + v,
                    image::Rgb(direction.to_array().map(|lane| (lane * 127.5 + 128.0) as u8)),
                );
            }
        }
        let path = folder.path().join(format!("{columns}.png"));
        image.save(&path).unwrap();
        let read = |(index, Vec3 { x, y, z }): (usize, Vec3)| {
            format!(
                r#""{index}": (op: "cubemap_sample",
                inputs: {{"texture": Texture(path: {path:?}, srgb: false), "direction": Vec3({x}, {y}, {z})}}),"#
            )
        };
        let mut stage = stage(nodes(&directions.into_iter().enumerate().map(read).collect::<String>()), PLANE);
        for (index, direction) in directions.iter().enumerate() {
            assert_close(
                &probe_centre(&mut stage, &index.to_string())[..3],
                &(direction.normalize() * 0.5 + 0.5).to_array(),
                0.01,
            );
        }
    }
}

/// Tint evaluates whatever is constant, and refuses derivatives where pixels may take different paths.
#[test]
fn every_node_with_its_defaults_is_valid_in_every_stage() {
    let sums = |width: usize| {
        let mut graph = Graph::default();
        let mut sum = Input::from(fogwire::base::Value::Vec3([0.0; 3]));
        for signature in Library::builtin().signatures().filter(|node| node.primitive().is_none() && !node.screen_only)
        {
            let mut node = Node::new(signature.op.clone());
            for port in signature.inputs.iter().filter(|port| port.ty == Type::Any && width > 1) {
                node.inputs.set(&port.name, fogwire::base::Value::from_components(&[0.0; 4][..width]).unwrap().into());
            }
            graph.nodes.insert(signature.op.clone(), node);
            for port in &signature.outputs {
                let (id, wire) = (
                    format!("{}+{}", signature.op, port.name),
                    Input::wire(&format!("{}.{}", signature.op, port.name)),
                );
                graph.nodes.insert(id.as_str().into(), Node::new("add").with("a", sum).with("b", wire));
                sum = Input::wire(&id);
            }
        }
        graph.nodes.insert("out".into(), Node::new("output").with("color", sum.clone()).with("offset", sum));
        let shader = fogwire::codegen::wgsl(&program(&Project::new(graph, Location::new("all.ron"))));
        (format!("width_{width}"), shader.text)
    };
    assert_valid_wgsl((1..=4).map(sums));
}

#[test]
fn screen_nodes_follow_the_place_and_the_pictures_shape() {
    let graph = nodes(
        r#""right": (op: "scene_color_at", inputs: {"screen_uv": Vec2(0.9, 0.5)}),
        "square": (op: "square_screen_uv", inputs: {"screen_uv": Vec2(1, 1)})"#,
    );
    let objects = "(mesh: Plane, material: This), (mesh: Plane, at: (0.8, -1, 0), material: Flat(0, 1, 0))";
    let mut stage = stage(graph, &from_above(objects, ""));
    let [right, square] =
        ["right", "square"].map(|node| stage.probe(&stage.view([64, 32], 0.0), [32, 16], &Wire::parse(node)).unwrap());
    assert_close(&[right, square].concat(), &[0.0, 1.0, 0.0, 1.5, 1.0], 1e-3);
}

#[test]
fn bias_keeps_its_ends_at_the_extremes() {
    let graph = nodes(r#""ends": (op: "bias", inputs: {"x": Vec4(0, 1, 0, 1), "middle": Vec4(0, 0, 1, 1)})"#);
    assert_eq!(probe_centre(&mut stage(graph, PLANE), "ends"), [0.0, 1.0, 0.0, 1.0]);
}

/// The node's value at a point, as the entry `id`.
fn noise_at(id: &str, op: &str, Vec3 { x, y, z }: Vec3, inputs: &str) -> String {
    format!(r#""{id}": (op: "{op}", inputs: {{"position": Vec3({x}, {y}, {z}), {inputs}}}),"#)
}

#[test]
fn curl_noise_has_no_divergence() {
    const STEP: f32 = 1.0 / 256.0;
    let graph = nodes(&format!(
        r#""here": (op: "position"), "flow": (op: "curl_noise", inputs: {{"scale": Float(3)}}),
        "x": (op: "add", inputs: {{"a": Wire("here"), "b": Vec3({STEP}, 0, 0)}}),
        "y": (op: "add", inputs: {{"a": Wire("here"), "b": Vec3(0, {STEP}, 0)}}),
        "z": (op: "add", inputs: {{"a": Wire("here"), "b": Vec3(0, 0, {STEP})}}),
        "-x": (op: "subtract", inputs: {{"a": Wire("here"), "b": Vec3({STEP}, 0, 0)}}),
        "-y": (op: "subtract", inputs: {{"a": Wire("here"), "b": Vec3(0, {STEP}, 0)}}),
        "-z": (op: "subtract", inputs: {{"a": Wire("here"), "b": Vec3(0, 0, {STEP})}}),
        {}
        "slopes": (op: "expression", text: "vec3f(a.x - b.x, c.y - d.y, e.z - f.z) / {}", inputs: {{
            "a": Wire("at x"), "b": Wire("at -x"), "c": Wire("at y"), "d": Wire("at -y"), "e": Wire("at z"), "f": Wire("at -z")}}),
        "out": (op: "output", inputs: {{"color": Wire("slopes")}})"#,
        ["x", "y", "z", "-x", "-y", "-z"]
            .map(|id| format!(r#""at {id}": (op: "at", inputs: {{"value": Wire("flow"), "position": Wire("{id}")}}),"#))
            .concat(),
        2.0 * STEP
    ));
    let mut stage =
        stage(graph, &from_above("(mesh: Plane, rotate: (20, 0, 30), scale: (3, 1, 3), material: This)", ""));
    let picture = stage.linear_picture(&stage.view([24, 24], 0.0), fogwire::render::Evaluator::Compiled).unwrap();
    let mean = |of: fn(Vec3) -> f32| picture.pixels().map(|it| of(Vec3::from_slice(&it.0))).sum::<f32>() / 576.0;
    let (divergence, slopes) = (mean(|slopes| slopes.element_sum().abs()), mean(Vec3::length));
    assert!(slopes > 2.0 && divergence < 0.005 * slopes, "{divergence} of {slopes}");
}

#[test]
fn the_cloud_noises_repeat_only_when_they_tile() {
    let point = vec3(0.3, -0.45, 0.8);
    for op in ["perlin_worley_noise", "curl_noise"] {
        let entries = [("tiled", 1.5), ("endless", 0.0)].map(|(id, tile)| {
            let inputs = format!(r#""scale": Float(2.7), "tile": Float({tile})"#);
            noise_at(id, op, point, &inputs)
                + &noise_at(&format!("next {id}"), op, point + vec3(1.5, 3.0, -1.5), &inputs)
        });
        let mut stage = stage(nodes(&entries.concat()), PLANE);
        let [tiled, next_tiled, endless, next_endless] =
            ["tiled", "next tiled", "endless", "next endless"].map(|id| probe_centre(&mut stage, id));
        assert_close(&tiled, &next_tiled, 1e-3);
        assert!((endless[0] - next_endless[0]).abs() > 0.01, "{op}");
    }
}
