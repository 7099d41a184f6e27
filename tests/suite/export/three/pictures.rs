//! three's pictures against Fogwire's: the shipped graphs, and every node's value.

use super::app::{App, RENDERERS, Setting};
use crate::export::Shipped;
use crate::nodes::rig;
use crate::proof;
use crate::support::program;
use fogwire::base::Location;
use fogwire::project::Project;
use fogwire::scene::{Lens, Material, Mesh, Scene, ToneMap};
use image::Rgba32FImage;
use serde_json::json;

/// The graph's own objects and any cones, among flat shapes: the scenery's shaders would take longer than all the rest.
/// It leaves out what three does in its own way: distance fog, environments, tone mapping and smoothing.
fn simplified(scene: &Scene, project: &Project) -> Scene {
    let program = program(project);
    let mut scene = scene.clone();
    scene.fog = None;
    scene.environment = None;
    scene.tone_map = ToneMap::None;
    scene.exposure = 1.0;
    scene.antialias = false;
    scene.post.retain(|graph| *graph == Material::This);
    for (index, mut object) in std::mem::take(&mut scene.objects).into_iter().enumerate() {
        let has_overlay = object.overlay.take() == Some(Material::This);
        object.set.retain(|name, _| program.params().iter().any(|param| param.name == *name));
        if has_overlay {
            let mut overlay = object.clone();
            overlay.material = Material::This;
            overlay.shadow = false;
            scene.objects.push(overlay);
        }
        if object.material != Material::This {
            object.set.clear();
            match (&object.mesh, &object.material) {
                (Mesh::Billboard | Mesh::Particles(_) | Mesh::Slices { .. }, _) => continue,
                (Mesh::Cone { .. }, Material::Graph(_)) | (_, Material::Flat(..)) => {}
                _ => {
                    object.material =
                        Material::Flat(0.02 + 0.02 * (index % 5) as f32, 0.03, 0.01 + 0.03 * (index % 3) as f32)
                }
            }
        }
        scene.objects.push(object);
    }
    scene
}

#[test]
fn every_shipped_graph_is_drawn_as_fogwire_draws_it() {
    let mut app = App::new();
    for Shipped { name, project, scene: (scene, file) } in Shipped::all() {
        // Two drivers disagree about a few pixels on edges, which in a small picture of stark ones outweigh the rest.
        let size = if ["water_intersection", "stylised_water", "toon", "outline"].contains(&name) {
            [384, 216]
        } else {
            [160, 90]
        };
        let mut setting = Setting { scene: simplified(&scene, &project), project, file, size, time: 1.5 };
        // Its thin, bright rims are such edges, and a closer look at the nearest is cheaper than a larger picture.
        if name == "cumulus" {
            setting.scene.camera.lens = Lens::Perspective(8.0);
            setting.scene.camera.target.y = 15.0;
        }
        // A canvas holds no light above 1, which bloom needs.
        app.expect_same(name, &setting, if name == "bloom_dirt" { json!({"target": {}}) } else { json!({}) });
    }
    let Shipped { name, project, scene: (scene, file) } = Shipped::under_lamps();
    let setting = Setting { scene: Scene::clone(&scene), project, file, size: [160, 90], time: 1.5 };
    // Under WebGLRenderer a shadow is clipped from the second frame on.
    app.expect_same(name, &setting, json!({"script": "await frame();"}));
    app.draw();
}

#[test]
fn every_node_and_random_graphs_give_fogwires_values() {
    let mut app = App::new();
    let cases = proof::write(&app.folder.join("graphs"), &[]);
    let file = Location::new(app.folder.join("graphs/rig.scene.ron"));
    let scene = Scene::load(&file).unwrap();
    let script =
        format!("scene.fog = new THREE.FogExp2(new THREE.Color(...{}), {});", rig::FLOOR_COLOR, rig::FOG_DENSITY);
    // A nearer plane leaves too few bits of depth for the scene's normals.
    let script = script + "camera.near = 2; camera.updateProjectionMatrix();";
    for case in &cases {
        let setting = Setting {
            project: case.project(),
            scene: scene.clone(),
            file: file.clone(),
            size: [rig::SIDE; 2],
            time: rig::TIME,
        };
        app.add(&case.name, &setting, json!({"target": {}, "script": script, "shadows": false}), None);
    }
    app.draw();
    let mut faults = Vec::new();
    for case in &cases {
        let [wgsl, mut glsl @ ..] = RENDERERS
            .map(|renderer| faults_of(case, &app.floats(&format!("{}.{renderer}", case.name), [rig::SIDE; 2])));
        // A random graph can blow up one driver's rounding. Its WGSL, which is not translated, then differs too.
        if case.name.starts_with("random") && wgsl.len() <= 2 {
            let node = |fault: &String| fault.split(": ").nth(1).map(String::from);
            for found in &mut glsl {
                found.retain(|fault| wgsl.iter().all(|same| node(same) != node(fault)));
            }
        } else {
            faults.extend(wgsl);
        }
        faults.extend(glsl.concat());
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Mesa filters 8-bit textures to 8 bits and Chromium's driver does not, so normals from textures get more room.
fn faults_of(case: &proof::Case, picture: &Rgba32FImage) -> Vec<String> {
    let is_filtered = |fault: &String| {
        ["normal_map.", "normal_from_texture.", "triplanar_normal."].iter().any(|op| fault.contains(op))
    };
    let mut faults = case.faults(picture);
    if faults.iter().any(is_filtered) {
        let mut nearer = picture.clone();
        for (actual, expected) in nearer.iter_mut().zip(case.expected().iter()) {
            *actual += (expected - *actual).clamp(-0.006, 0.006);
        }
        faults.retain(|fault| !is_filtered(fault));
        faults.extend(case.faults(&nearer).into_iter().filter(is_filtered));
    }
    faults
}
