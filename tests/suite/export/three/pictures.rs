//! three's pictures against Fogwire's: the shipped graphs, and every node's value.

use super::app::{App, RENDERERS, Setting};
use crate::export::Shipped;
use crate::nodes::rig;
use crate::proof;
use fogwire::base::Location;
use fogwire::scene::{Material, Mesh, Scene, ToneMap};
use image::Rgba32FImage;
use serde_json::json;

/// Without what three does in its own way: distance fog, environments, tone mapping and smoothing.
fn shipped() -> impl Iterator<Item = (&'static str, Setting)> {
    Shipped::all().map(|Shipped { name, project, scene: (scene, file) }| {
        let mut scene = Scene::clone(&scene);
        scene.fog = None;
        scene.environment = None;
        scene.tone_map = ToneMap::None;
        scene.exposure = 1.0;
        scene.antialias = false;
        // Two drivers disagree about a few pixels on edges, which in a small picture of white foam outweigh the rest.
        let size = if name == "water_intersection" { [384, 216] } else { [160, 90] };
        (name, Setting { project, scene, file, size, time: 1.5 })
    })
}

/// A canvas holds no light above 1, which bloom needs.
fn fields_for(name: &str) -> serde_json::Value {
    if name == "bloom_dirt" { json!({"target": {}}) } else { json!({}) }
}

#[test]
fn every_shipped_graph_is_drawn_as_fogwire_draws_it() {
    let mut app = App::new();
    for (name, mut setting) in shipped() {
        // The scenery's own shaders would take longer to compile than all the rest.
        setting.scene.objects.retain(|object| object.material == Material::This || object.mesh != Mesh::Billboard);
        for (index, object) in setting.scene.objects.iter_mut().enumerate() {
            if !matches!(object.material, Material::This | Material::Flat(..))
                && !matches!(object.mesh, Mesh::Cone { .. })
            {
                object.material =
                    Material::Flat(0.02 + 0.02 * (index % 5) as f32, 0.03, 0.01 + 0.03 * (index % 3) as f32);
                object.set.clear();
            }
        }
        setting.scene.post.retain(|graph| *graph == Material::This);
        app.expect_same(name, &setting, fields_for(name));
    }
    app.draw();
}

#[test]
#[ignore = "takes minutes"]
fn whole_shipped_scenes_are_drawn_as_fogwire_draws_them() {
    let mut app = App::new();
    for (name, setting) in shipped() {
        app.expect_same(name, &setting, json!({"target": {}}));
    }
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
