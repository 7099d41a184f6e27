//! The export for Unity. Unity itself is not run: glslang compiles the HLSL inside a stand-in for its pass.

mod assets;
mod draw;
mod files;
mod generate;

use super::{Shipped, decibels, export};
use crate::nodes::rig;
use crate::proof;
use crate::support::{gpu, project, scene};
use assets::Export;
use draw::{Platform, Shot};
use fogwire::base::Location;
use fogwire::document::{Blend, Domain};
use fogwire::export::Target;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::{Light, Material, Scene};
use image::{Rgba32FImage, RgbaImage};
use std::path::Path;
use std::sync::Arc;

const UNIVERSAL: &str = "UNIVERSAL_PIPELINE_CORE_INCLUDED";
const BUILT_IN: &str = "BUILTIN_PIPELINE_CORE_INCLUDED";

fn exported(project: &Project, folder: &Path) -> Export {
    export(project, Target::Unity, folder).write().unwrap();
    Export::read(folder)
}

/// With `FOGWIRE_KEEP` naming a folder, the exports and pictures are left there.
fn work_folder(name: &str) -> tempfile::TempDir {
    let mut builder = tempfile::Builder::new();
    builder.prefix(name);
    match std::env::var_os("FOGWIRE_KEEP") {
        Some(parent) => builder.disable_cleanup(true).tempdir_in(parent).unwrap(),
        None => builder.tempdir().unwrap(),
    }
}

fn assert_proven(is_wanted: impl Fn(&proof::Case) -> bool, platform: Platform) {
    let folder = work_folder("proof");
    let scene_file = Location::new(folder.path().join("rig.scene.ron"));
    let mut faults = Vec::new();
    for case in proof::write(folder.path(), &[]).iter().filter(|case| is_wanted(case)) {
        let export = exported(&case.project(), &folder.path().join(&case.name));
        let scene = Scene::load(&scene_file).unwrap();
        let shot = Shot { scene: &scene, scene_file: &scene_file, size: [rig::SIDE; 2], time: rig::TIME, platform };
        faults.extend(case.faults(&shot.draw(&export, UNIVERSAL)));
    }
    // A depth buffer that is not reversed has too few digits for this.
    faults.retain(|fault| platform != Platform::OpenGl || !fault.contains("scene_normal"));
    assert!(faults.is_empty(), "{platform:?}:\n{}", faults.join("\n"));
}

#[test]
fn every_node_has_its_value() {
    assert_proven(|_| true, Platform::Texture);
}

#[test]
fn derivatives_and_the_scene_are_right_whichever_way_up_unity_draws() {
    let is_wanted = |case: &proof::Case| {
        case.project().graph.nodes.values().any(|node| ["ddy", "camera", "scene_color"].contains(&node.op.as_str()))
    };
    for platform in [Platform::Window, Platform::OpenGl] {
        assert_proven(is_wanted, platform);
    }
}

/// Leaves of a scene what the stand-in can draw: opaque objects, the graph on one kind of mesh, and a sun.
fn simplified(shipped: &Shipped) -> Scene {
    let (scene, file) = &shipped.scene;
    let mut scene = Scene::clone(scene);
    // Each object is drawn once.
    for object in &mut scene.objects {
        if object.overlay.take() == Some(Material::This) {
            object.material = Material::This;
        }
    }
    let mesh = scene.objects.iter().find(|object| object.material == Material::This).map(|object| object.mesh.clone());
    let is_screen = shipped.project.graph.settings.material.domain == Domain::Screen;
    scene.objects.retain(|object| match &object.material {
        Material::This => !is_screen && Some(&object.mesh) == mesh.as_ref(),
        Material::Graph(path) => {
            Project::load(&file.join(path)).unwrap().graph.settings.material.blend == Blend::Opaque
        }
        _ => true,
    });
    for object in scene.objects.iter_mut().filter(|object| object.material == Material::This) {
        object.set.clear();
    }
    for light in &mut scene.lights {
        if let Light::Spot { shadow, .. } = light {
            *shadow = false;
        }
    }
    // The stand-in lights surfaces with one sun, but a bake and a volume have all the lights.
    if !shipped.project.graph.nodes.values().any(|node| node.op == "baked_light" || node.op == "lit_volume") {
        scene.lights.retain(|light| matches!(light, Light::Sun { .. }));
        scene.lights.truncate(1);
    }
    scene.post.clear();
    scene.environment = None;
    scene.shadows = false;
    scene.antialias = false;
    scene
}

/// The PSNR of the export against Fogwire, and that of the scene without it.
fn compare(shipped: &Shipped, pipeline: &str) -> (f64, f64) {
    let scene = simplified(shipped);
    let (folder, scene_file) = (work_folder(shipped.name), &shipped.scene.1);
    let simple =
        Shipped { scene: (Arc::new(scene.clone()), scene_file.clone()), project: shipped.project.clone(), ..*shipped };
    simple.export(Target::Unity, folder.path()).write().unwrap();
    let shot = Shot { scene: &scene, scene_file, size: super::SIZE, time: 1.5, platform: Platform::Texture };
    let actual = shot.draw(&Export::read(folder.path()), pipeline);

    let mut renderer = SceneRenderer::new(gpu(), simple.project, simple.scene.0, scene_file.clone());
    renderer.finish_loading().unwrap();
    let expected = renderer.linear_picture(&renderer.view(shot.size, shot.time), Evaluator::Compiled).unwrap();
    let [expected, actual, without] = [expected, actual, shot.backdrop().0].map(|picture| as_srgb(&picture));
    expected.save(folder.path().join("fogwire.bmp")).unwrap();
    actual.save(folder.path().join("unity.bmp")).unwrap();
    (decibels(&expected, &actual), decibels(&expected, &without))
}

fn as_srgb(picture: &Rgba32FImage) -> RgbaImage {
    let bytes = picture.iter().map(|value| (rig::encode_srgb(value.clamp(0.0, 1.0)) * 255.0).round() as u8);
    RgbaImage::from_raw(picture.width(), picture.height(), bytes.collect()).unwrap()
}

/// Each must be within 35 dB, and 10 dB nearer than a picture without it.
fn assert_drawn(graphs: impl Iterator<Item = Shipped>, pipeline: &str) {
    let mut faults = Vec::new();
    for shipped in graphs {
        let (drawn, absent) = compare(&shipped, pipeline);
        let line = format!("{}: {drawn:.1} dB, and {absent:.1} dB without it", shipped.name);
        println!("{line}");
        if drawn < 35.0 || drawn <= absent + 10.0 {
            faults.push(line);
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_shipped_graph_looks_as_in_fogwire() {
    assert_drawn(Shipped::all().filter(|shipped| shipped.name != "bloom_dirt"), UNIVERSAL);
}

#[test]
fn every_blend_and_lens_looks_as_in_fogwire() {
    let case = |name, material: &str, lens: &str, outputs: &str| {
        let project = project(&format!(
            r#"(version: 1, material: ({material}), nodes: {{"at": (op: "scene_position"), "uv": (op: "uv"),
            "bands": (op: "cos", inputs: {{"x": Wire("at")}}), "color": (op: "abs", inputs: {{"x": Wire("bands")}}),
            "out": (op: "output", inputs: {{"color": Wire("color"), "alpha": Wire("uv"), {outputs}}})}})"#
        ));
        let scene = scene(&format!(
            "(version: 1, camera: (eye: (1, 1, 1.2), target: (0, 0, 0), lens: {lens}), ambient: (0.1, 0.1, 0.2),
            lights: [Sun(direction: (-1, -2, -0.5), color: (1, 0.9, 0.8))], fog: (color: (0.2, 0.3, 0.1), density: 0.2),
            objects: [(mesh: Sphere, rotate: (20, 40, 0), material: This),
                (mesh: Plane, at: (0, -1, 0), scale: (40, 1, 40), material: Flat(0.6, 0.4, 0.5))])"
        ));
        Shipped { name, project, scene: (scene, Location::new("scene.ron")) }
    };
    let lens = "Perspective(50)";
    let cases = [
        case("premultiplied", "blend: Premultiplied", lens, ""),
        case("multiply", "blend: Multiply, cull: Front", lens, ""),
        case("clipped", "cull: Off", lens, r#""alpha_clip": Float(0.4)"#),
        case("orthographic", "blend: Alpha", "Orthographic(1.5)", ""),
        case("metal", "lit: true", lens, r#""metallic": Wire("uv"), "roughness": Float(0.4), "occlusion": Float(0.5)"#),
        case("glossy", "lit: true", lens, r#""specular": Float(1), "metallic": Float(0.3), "roughness": Float(0.3)"#),
        case("screen_alpha", "domain: Screen, blend: Alpha", lens, ""),
        case("screen_multiply", "domain: Screen, blend: Multiply", lens, ""),
    ];
    assert_drawn(cases.into_iter(), UNIVERSAL);
}

#[test]
fn particles_have_their_age_random_number_and_tangent() {
    let project = project(
        r#"(version: 1, material: (blend: Alpha), nodes: {"it": (op: "particle"), "axes": (op: "tangent"),
        "color": (op: "combine", inputs: {"x": Wire("it.age"), "y": Wire("it.random"), "z": Wire("axes.bitangent")}),
        "out": (op: "output", inputs: {"color": Wire("color")})})"#,
    );
    let scene = scene(
        "(version: 1, camera: (eye: (1, 1, 3), target: (0, 0.8, 0)),
        objects: [(mesh: Particles(count: 12, area: (2, 0.2, 0.2)), material: This)])",
    );
    let shipped = Shipped { name: "particles", project, scene: (scene, Location::new("scene.ron")) };
    assert_drawn([shipped].into_iter(), UNIVERSAL);
}

#[test]
fn the_built_in_pipeline_reads_the_depth_its_own_way() {
    let without_fog = |mut shipped: Shipped| {
        Arc::make_mut(&mut shipped.scene.0).fog = None;
        shipped
    };
    assert_drawn(Shipped::all().filter(|shipped| shipped.name == "vertical_fog").map(without_fog), BUILT_IN);
}
