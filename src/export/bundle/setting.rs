//! The manifest's account of what surrounds the objects: the camera, the lights, and the passes that finish a picture.

use super::assets::{Asset, Assets, Owner};
use super::reflect;
use crate::scene::{Lens, NEAR, SHADOW_SIDE, Scene, SunView};
use crate::wgsl::{Linker, Module, Variant, validate};
use glam::{Mat4, Vec3};
use serde_json::{Value as Json, json};

const POST: &str = include_str!("../../../shaders/render/post.wgsl");
const FINISH_HEADER: &str = "\
// Bloom and tone mapping, as Fogwire's viewport does them. Each fragment entry point is one full-screen pass.

";
const FINISH_ENTRIES: [&str; 6] = ["cover", "bright", "shrink", "grow", "display_exact", "display_supersampled"];

/// `casters` are points around the objects that cast shadows, if any graph reads them.
pub fn describe(scene: &Scene, casters: Vec<Vec3>) -> Json {
    let mut camera = json!({"eye": scene.camera.eye, "target": scene.camera.target});
    match scene.camera.lens {
        Lens::Perspective(angle) => (camera["vertical_angle"], camera["near"]) = (angle.into(), NEAR.into()),
        Lens::Orthographic(height) => camera["height"] = height.into(),
    }
    let (lights, sun) = (scene.shader_lights(), scene.sun_view(casters.into_iter(), &scene.camera));
    let list = lights.iter().map(|light| {
        json!({
            "position": light.position().unwrap_or_default(), "local": f32::from(light.position().is_some()),
            "direction": light.direction(), "range": light.range(), "color": light.color(), "cone": light.cone(),
        })
    });
    let (volume_min, volume_max) = scene.light_box();
    json!({
        "camera": camera,
        "background": scene.background,
        "fog_color": scene.fog.map_or(Vec3::ZERO, |fog| fog.color),
        "fog_density": scene.fog.map_or(0.0, |fog| fog.density),
        "antialias": scene.antialias,
        "lights": {
            "ambient": scene.ambient,
            "count": scene.lights.len(),
            "shadow_from_world": sun.as_ref().map_or(Mat4::IDENTITY, SunView::shadow_from_world),
            "shadow_texel": sun.as_ref().map_or(0.0, |sun| sun.texel),
            "volume_min": volume_min,
            "volume_max": volume_max,
            "list": list.collect::<Json>(),
        },
        "shadow": sun.map(|sun| json!({"side": SHADOW_SIDE, "clip_from_world": sun.clip_from_world()})),
    })
}

/// Adds the shader for bloom and tone mapping.
pub fn finish(scene: &Scene, assets: &mut Assets) -> Json {
    let post = Module::parse(POST);
    let mut linker = Linker::new(&post, []);
    FINISH_ENTRIES.iter().for_each(|entry| drop(linker.require(entry, Variant::PLAIN)));
    let text = format!("{FINISH_HEADER}{}\n", linker.take_text().trim_end());
    let (module, info) = validate(&text).expect("the viewport draws with these passes");
    json!({
        "file": assets.add(Owner::Scenery, "finish", "wgsl", Asset::Shader(text)),
        "settings": {"mode": scene.tone_map as u32, "exposure": scene.exposure, "bloom_threshold": scene.bloom_threshold},
        "bindings": reflect::bindings(&module, &info),
    })
}
