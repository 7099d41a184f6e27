//! Models' own materials: `mesh_material`, `Own`, slots and overlays, against glTF's formulas.

use super::{assert_centre, centre, from_above, surface};
use crate::nodes::rig::decode_srgb;
use crate::support::{assert_close, fogwire, gpu, nodes, probe_centre, scene, stage};
use base64::Engine;
use fogwire::base::Location;
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::bake;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use std::path::Path;
use tempfile::TempDir;

/// The texels of the model's one image, 2 by 2.
const TEXELS: [[u8; 4]; 4] = [[200, 100, 220, 255], [40, 180, 230, 64], [90, 30, 250, 160], [10, 250, 140, 0]];
const TOP_LEFT: Vec2 = Vec2::splat(0.25);

fn data_uri(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

/// A folder with `model.gltf`: a square of side 2 that faces +Y with the slot `Top`, and one a unit under it with the
/// red, unlit slot `Under`. The second UVs are the first, mirrored in U. The tangents run along -Z, across the UVs.
fn model(mut top: Value) -> TempDir {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0f32]];
    let vertex = |[u, v]: [f32; 2]| {
        [u * 2.0 - 1.0, 0.0, v * 2.0 - 1.0, 0.0, 1.0, 0.0, u, v, 1.0 - u, v, 0.0, 0.0, -1.0, 1.0, 1.0, 0.5, 1.0, 1.0]
    };
    let vertices = corners.map(vertex);
    let bytes: &[u8] = bytemuck::cast_slice(vertices.as_flattened());
    let mut png = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(2, 2, TEXELS.concat()).unwrap();
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let accessor = |(offset, kind): (u32, &str)| json!({"bufferView": 0, "byteOffset": offset * 4, "componentType": 5126, "count": 6, "type": kind});
    let mut accessors = [(0, "VEC3"), (3, "VEC3"), (6, "VEC2"), (8, "VEC2"), (10, "VEC4"), (14, "VEC4")].map(accessor);
    accessors[0]["min"] = json!([-1, 0, -1]);
    accessors[0]["max"] = json!([1, 0, 1]);
    let attributes = json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 3, "TANGENT": 4, "COLOR_0": 5});
    top["name"] = json!("Top");
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit", "KHR_texture_transform"],
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"mesh": 1, "translation": [0, -1, 0]}],
        "meshes": [
            {"primitives": [{"attributes": attributes, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]},
        ],
        "materials": [top, unlit(json!({"name": "Under", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}))],
        "textures": [{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}],
        "samplers": [
            {"magFilter": 9728, "minFilter": 9728},
            {"magFilter": 9728, "minFilter": 9728, "wrapS": 10497, "wrapT": 33071},
        ],
        "images": [{"uri": data_uri("image/png", png.get_ref())}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len(), "byteStride": 72}],
        "buffers": [{"byteLength": bytes.len(), "uri": data_uri("application/octet-stream", bytes)}],
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.gltf"), document.to_string()).unwrap();
    folder
}

fn unlit(mut material: Value) -> Value {
    material["extensions"] = json!({"KHR_materials_unlit": {}});
    material
}

/// One that has every texture, and a factor for each.
fn textured() -> Value {
    json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 1, 0.25, 0.75], "baseColorTexture": {"index": 0},
            "metallicFactor": 0.5, "roughnessFactor": 0.8, "metallicRoughnessTexture": {"index": 0},
        },
        "normalTexture": {"index": 0, "scale": 1.5},
        "emissiveFactor": [0.1, 0.2, 0.3],
        "emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": 0.4, "scale": [2, 1]}}},
        "occlusionTexture": {"index": 0, "texCoord": 1, "strength": 0.5},
    })
}

/// The model, moved so that the middle of the picture shows this UV.
fn object(folder: &TempDir, uv: Vec2, fields: &str) -> String {
    let at = 1.0 - 2.0 * uv;
    format!("(mesh: Model({:?}), at: ({}, 0, {}), {fields})", folder.path().join("model.gltf"), at.x, at.y)
}

fn data(texel: usize) -> [f32; 4] {
    TEXELS[texel].map(|byte| f32::from(byte) / 255.0)
}

fn color(texel: usize) -> Vec3 {
    Vec3::from_slice(&data(texel)).map(decode_srgb)
}

/// For exports: a graph that tints one slot, and a scene that also has the model with its own materials, and particles.
pub fn every_input() -> (Project, String, TempDir) {
    let folder = model(textured());
    let mut project = surface(
        "lit: true",
        r#""color": Wire("aged"), "normal": Wire("own.normal"), "emission": Wire("own.emission")"#,
        r#""own": (op: "mesh_material"), "life": (op: "particle"),
        "tint": (op: "combine", inputs: {"x": Wire("life.age"), "y": Wire("life.random"), "z": Float(0.3)}),
        "aged": (op: "mix", inputs: {"a": Wire("own.color"), "b": Wire("tint.vec3"), "t": Float(0.5)})"#,
    );
    let objects = [
        object(&folder, Vec2::new(1.0, 0.5), "scale: (0.7, 0.7, 0.7), material: Own"),
        object(&folder, Vec2::new(0.0, 0.5), r#"scale: (-0.7, 0.7, 0.7), material: Own, slots: {"Top": This}"#),
        "(mesh: Particles(count: 5, spread: (0.2, 0, 0.2), size: (0.3, 0.4)), at: (0, 0.5, 0), material: This)".into(),
    ];
    let light = "ambient: (0.2, 0.2, 0.2), shadows: false, lights: [Sun(direction: (1, -2, 1), color: (1, 1, 1))],";
    let scene_text = from_above(light, &objects.join(", "));
    let scene_file = folder.path().join("scene.ron");
    std::fs::write(&scene_file, &scene_text).unwrap();
    std::sync::Arc::make_mut(&mut project.graph).settings.scene = Some(scene_file.display().to_string());
    (project, scene_text, folder)
}

/// The model's vertex colour.
const PAINT: Vec3 = Vec3::new(1.0, 0.5, 1.0);

#[test]
fn mesh_material_gives_each_factor_times_its_texel() {
    let folder = model(textured());
    let graph = nodes(r#""own": (op: "mesh_material"), "along": (op: "tangent"), "second": (op: "uv2")"#);
    let mut stage = stage(graph, &from_above("", &object(&folder, TOP_LEFT, "material: This")));
    let [r, g, b, _] = data(0);
    let bump = Vec3::new((r * 2.0 - 1.0) * 1.5, (g * 2.0 - 1.0) * 1.5, b * 2.0 - 1.0);
    let normal = (Vec3::NEG_Z * bump.x + Vec3::NEG_X * bump.y + Vec3::Y * bump.z).normalize();
    let expected: [(&str, &[f32]); 10] = [
        ("own.color", &(color(0) * Vec3::new(0.5, 1.0, 0.25) * PAINT).to_array()),
        ("own.alpha", &[1.0]),
        ("own.normal", &normal.to_array()),
        ("own.metallic", &[0.5 * b]),
        ("own.roughness", &[0.8 * g]),
        // The transform takes (0.25, 0.25) to (0.56, 0.04).
        ("own.emission", &(color(1) * Vec3::new(0.1, 0.2, 0.3)).to_array()),
        ("own.occlusion", &[0.5 + 0.5 * data(1)[0]]),
        ("along", &[0.0, 0.0, -1.0]),
        ("along.bitangent", &[-1.0, 0.0, 0.0]),
        ("second", &[0.75, 0.25]),
    ];
    for (wire, expected) in expected {
        for evaluator in [Evaluator::Compiled, Evaluator::Interpreted] {
            let values = stage.values(&stage.view([33, 33], 0.0), Some(&Wire::parse(wire)), evaluator).unwrap();
            assert_close(&values[(16, 16)].0[..expected.len()], expected, 3e-3);
        }
    }
}

#[test]
fn a_texture_can_repeat_along_u_and_be_clamped_along_v() {
    let texture = json!({"index": 1, "extensions": {"KHR_texture_transform": {"offset": [1, 1]}}});
    let folder = model(unlit(json!({"pbrMetallicRoughness": {"baseColorTexture": texture}})));
    let mut stage = stage(nodes(""), &from_above("", &object(&folder, TOP_LEFT, "material: Own")));
    assert_close(&centre(&mut stage), &(color(2) * PAINT).to_array(), 3e-3);
}

#[test]
fn a_mirrored_object_mirrors_its_tangents() {
    let folder = model(json!({}));
    let object = object(&folder, TOP_LEFT, "scale: (-1, 1, 1), material: This");
    let mut stage = stage(nodes(r#""along": (op: "tangent")"#), &from_above("", &object));
    assert_close(&probe_centre(&mut stage, "along.bitangent"), &[1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn own_follows_the_alpha_mode() {
    let shown = color(2) * PAINT;
    let alpha = data(2)[3];
    let cases = [
        ("OPAQUE", 0.9, shown),
        ("MASK", alpha - 0.05, shown),
        ("MASK", alpha + 0.05, Vec3::X),
        ("BLEND", 0.9, Vec3::X.lerp(shown, alpha)),
    ];
    for (mode, cutoff, expected) in cases {
        let colors = json!({"baseColorTexture": {"index": 0}});
        let folder = model(unlit(json!({"pbrMetallicRoughness": colors, "alphaMode": mode, "alphaCutoff": cutoff})));
        let object = object(&folder, Vec2::new(0.25, 0.75), "material: Own");
        assert_close(&centre(&mut stage(nodes(""), &from_above("", &object))), &expected.to_array(), 3e-3);
    }
}

#[test]
fn own_shows_and_lights_a_back_only_if_it_is_double_sided() {
    for (is_double_sided, expected) in [(false, Vec3::ZERO), (true, PAINT)] {
        let matte = json!({"metallicFactor": 0, "roughnessFactor": 1});
        let folder = model(json!({"pbrMetallicRoughness": matte, "doubleSided": is_double_sided}));
        let object = object(&folder, TOP_LEFT, "rotate: (180, 0, 0), material: Own, shadow: false");
        let mut stage =
            stage(nodes(""), &from_above("lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))],", &object));
        assert_close(&centre(&mut stage), &expected.to_array(), 0.05);
    }
}

#[test]
fn slots_and_an_overlay_have_their_own_graphs_and_share_the_objects_values() {
    let folder = model(unlit(json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}})));
    let half =
        || surface("blend: Alpha", r#""color": Wire("own"), "alpha": Float(0.5)"#, r#""own": (op: "mesh_material")"#);
    let cases = [
        (r#"material: Own, slots: {"Top": This}"#, [0.5, 0.25, 0.0]),
        (r#"material: This, slots: {"Under": Flat(0, 0, 1)}"#, [0.0, 0.25, 0.5]),
        (r#"material: Flat(0, 0, 1), overlay: This"#, [0.0, 0.25, 0.5]),
        (r#"material: Own, slots: {"Top": This}, set: {"mesh_color": Color(1, 1, 1, 1)}"#, [1.0, 0.75, 1.0]),
    ];
    for (fields, expected) in cases {
        assert_centre(&mut stage(half(), &from_above("", &object(&folder, TOP_LEFT, fields))), expected, fields);
    }
}

#[test]
fn a_cut_out_casts_its_own_shadow_and_a_blended_slot_none() {
    let colors = json!({"baseColorTexture": {"index": 0}});
    let shadow = |mode: &str, uv: Vec2| {
        let folder = model(json!({"pbrMetallicRoughness": colors, "alphaMode": mode}));
        let roof = object(&folder, uv, r#"material: Own, slots: {"Under": Graph("builtin:hologram")}"#);
        let floor = "(mesh: Plane, at: (0, -2, 0), material: This)";
        let sun = "lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))],
            light_volume: (min: (-0.1, -1.9, -0.1), max: (0.1, -1.7, 0.1), resolution: 2, slices: 1),";
        let text = from_above(sun, &format!("{roof}, {floor}"));
        let baked = bake(&scene(&text), &Location::new("scene.ron"), |_| true).unwrap().voxel(glam::UVec3::ZERO).x;
        [probe_centre(&mut stage(nodes(r#""sun": (op: "main_light_shadow")"#), &text), "sun")[0], baked]
    };
    assert_eq!(shadow("MASK", TOP_LEFT), [0.0, 0.0]);
    assert_eq!(shadow("MASK", Vec2::splat(0.75))[0], 1.0);
    assert_eq!(shadow("BLEND", TOP_LEFT), [1.0, 1.0]);
}

fn errors(folder: &Path, arguments: &[&str]) -> String {
    let output = fogwire(folder, arguments);
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_misspelt_slot_and_a_taken_name_are_errors() {
    let folder = model(json!({}));
    let object = object(&folder, TOP_LEFT, r#"material: Own, slots: {"Topp": This}"#);
    std::fs::write(folder.path().join("scene.ron"), from_above("", &object)).unwrap();
    let message = errors(folder.path(), &["check", "scene.ron"]);
    assert!(message.contains("no slot `Topp`") && message.contains("`Top`"), "{message}");

    let graph = r#"(version: 1, params: {"mesh_color": (value: Float(1))},
        nodes: {"own": (op: "mesh_material"), "out": (op: "output", inputs: {"color": Wire("own")})})"#;
    std::fs::write(folder.path().join("graph.ron"), graph).unwrap();
    assert!(errors(folder.path(), &["check", "graph.ron"]).contains("`mesh_color`"));
}

#[test]
fn a_graph_made_from_a_slot_draws_as_the_slot_does() {
    for mode in ["OPAQUE", "MASK", "BLEND"] {
        let mut material = textured();
        material["alphaMode"] = json!(mode);
        material["alphaCutoff"] = json!(0.3);
        let folder = model(material);
        let message = errors(folder.path(), &["import", "model.gltf", "-o", "made/top.ron"]);
        assert!(message.contains("`Top`, `Under`"), "{message}");
        for arguments in
            [&["import", "model.gltf", "--slot", "Top", "-o", "made/top.ron"][..], &["check", "made/top.ron"]]
        {
            let output = fogwire(folder.path(), arguments);
            assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        let made = Project::load(&Location::new(folder.path().join("made/top.ron"))).unwrap();
        assert!(SceneRenderer::load(gpu(), made.clone(), None).is_ok());
        let [own, graph] = ["material: Own", r#"material: Own, slots: {"Top": This}"#].map(|fields| {
            let light = "ambient: (0.3, 0.3, 0.3), lights: [Sun(direction: (1, -2, 1), color: (1, 1, 1))],";
            let mut stage = stage(made.clone(), &from_above(light, &object(&folder, Vec2::splat(0.5), fields)));
            stage.linear_picture(&stage.view([16, 16], 0.0), Evaluator::Compiled).unwrap()
        });
        assert_close(&graph, &own, 2e-3);
    }
}

#[test]
fn particles_age_evenly_and_keep_their_random_numbers() {
    let emitter =
        "(mesh: Particles(count: 1, life: 4, area: (0, 0, 0), velocity: (0, 0, 0), spread: (0, 0, 0)), material: This)";
    let mut stage = stage(nodes(r#""life": (op: "particle")"#), &from_above("", emitter));
    let mut at = |time, port| stage.probe(&stage.view([33, 33], time), [16, 16], &Wire::parse(port)).unwrap()[0];
    assert_close(&[1.0, 3.0, 6.0].map(|time| at(time, "life.age")), &[0.25, 0.75, 0.5], 1e-5);
    assert_close(&[at(1.0, "life.random")], &[at(3.0, "life.random")], 1e-5);
    let lives: Vec<f32> = (0..24).map(|life| at(1.0 + 4.0 * life as f32, "life.random")).collect();
    assert!(lives.iter().all(|random| (0.0..=1.0).contains(random)));
    assert!(lives.iter().any(|random| *random < 0.25) && lives.iter().any(|random| *random > 0.75), "{lives:?}");
}
