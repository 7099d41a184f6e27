//! A module's presets.

use super::app::{App, Setting};
use crate::export::presets::{ICE, Varied};
use fogwire::scene::Scene;
use serde_json::json;

#[test]
fn presets_load_follow_one_another_and_are_drawn_as_in_fogwire() {
    let varied = Varied::new();
    let (scene, file) = varied.case.scene.clone();
    let setting =
        Setting { project: varied.case.project.clone(), scene: Scene::clone(&scene), file, size: [160, 90], time: 0.0 };
    let script = "const [lava, ice] = module.presetNames;
        meshes[1].material = await module.default(await module.loadPreset(lava));
        Object.assign(meshes[2].material.parameters, await module.loadPreset(lava));
        meshes[3].material = await module.default({...await module.loadPreset(lava), gain: 0});
        await frame();
        Object.assign(meshes[2].material.parameters, await module.loadPreset(ice));
        meshes[1].material = meshes[1].material.clone();
        return {ice, refusal: await module.loadPreset('Larva').catch((error) => error.message)};";
    let mut app = App::new();
    app.expect_same("presets", &setting, json!({"script": script}));
    for (name, result) in app.draw() {
        assert_eq!(result["ice"], ICE, "{name}");
        assert!(result["refusal"].as_str().unwrap().contains("has no preset \"Larva\". It has: Lava, "), "{name}");
    }
}
