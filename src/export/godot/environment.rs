//! The demo's camera, lights and environment.

use super::material::image;
use super::resource::{Properties, ResourceFile, color, color_and_energy, float, number, transform};
use super::stages::constant;
use crate::compile::Program;
use crate::export::bundle::Bundle;
use crate::scene::{Camera, Lens, Light, NEAR, Scene, ToneMap, box_corners};
use glam::{Mat4, Vec3};

pub const SKY_SHADER: &str = include_str!("../../../shaders/godot/sky.gdshader");

pub fn camera(bundle: &Bundle) -> Properties {
    let camera = bundle.scene.camera;
    let far = reach(bundle, |_| true) * 2.0;
    let properties = Properties::default().with("transform", transform(camera.world_from_view())).with("current", true);
    match camera.lens {
        // Godot culls by planes that it finds in 32-bit floats, which limits the ratio of far to near.
        Lens::Perspective(angle) => {
            properties.with("fov", float(angle.max(1.0))).with("near", float(NEAR.max(far * 1e-6)))
        }
        Lens::Orthographic(height) => properties.with("projection", 1).with("size", float(height)).with("near", 0.001),
    }
    .with("far", float(far))
}

/// From the eye to the farthest corner of the objects whose index in the bundle passes a test, and at least 10.
fn reach(bundle: &Bundle, is_wanted: impl Fn(usize) -> bool) -> f32 {
    let objects = bundle.objects.iter().enumerate().filter(|(index, _)| is_wanted(*index));
    let corners = objects.flat_map(|(_, object)| {
        let mesh = bundle.assets.mesh(object.mesh);
        let world_from_local = bundle.scene.objects[object.index].world_from_local(0.0);
        box_corners(mesh.min, mesh.max).map(|corner| world_from_local.transform_point3(corner))
    });
    corners.map(|corner| corner.distance(bundle.scene.camera.eye)).fold(10.0, f32::max)
}

/// Each light's node type and properties, the main one first.
pub fn lights(bundle: &Bundle) -> Vec<(&'static str, Properties)> {
    let scene = &bundle.scene;
    let lights = scene.shader_lights().into_iter().take(scene.lights.len());
    let node = |(index, light): (usize, Light)| {
        let facing = Camera { eye: Vec3::ZERO, target: light.direction(), ..Camera::default() }.world_from_view();
        let place = Mat4::from_translation(light.position().unwrap_or_default());
        let (color, energy) = color_and_energy(light.color());
        let properties = Properties::default()
            .with("transform", transform(place * facing))
            .with("light_color", color)
            .with("light_energy", energy)
            .with("light_specular", 1.0);
        match light {
            Light::Sun { .. } if index == 0 && scene.shadows => ("DirectionalLight3D", shadows(bundle, properties)),
            Light::Sun { .. } => ("DirectionalLight3D", properties),
            Light::Point { range, .. } => {
                ("OmniLight3D", properties.with("omni_range", float(range)).with("omni_attenuation", 2.0))
            }
            Light::Spot { range, angle, shadow, .. } => {
                let mut properties = properties.with("spot_range", float(range)).with("spot_attenuation", 2.0);
                if shadow {
                    properties.set("shadow_enabled", true);
                }
                if light.spin() != 0.0 {
                    properties.set("metadata/spin", float(light.spin()));
                }
                let softness = spot_softness(light.cone());
                ("SpotLight3D", properties.with("spot_angle", float(angle)).with("spot_angle_attenuation", softness))
            }
        }
    };
    lights.enumerate().map(node).collect()
}

fn shadows(bundle: &Bundle, sun: Properties) -> Properties {
    let camera = bundle.scene.camera;
    let farthest = camera.eye.distance(camera.target) + 3.0 * camera.view_height();
    let distance = farthest.min(1.5 * reach(bundle, |index| bundle.objects[index].casts_shadow));
    sun.with("shadow_enabled", true)
        .with("shadow_bias", 0.03)
        .with("shadow_normal_bias", 1.0)
        .with("shadow_blur", 0.5)
        .with("directional_shadow_mode", 0)
        .with("directional_shadow_fade_start", 1.0)
        .with("directional_shadow_max_distance", float(distance))
}

/// Godot's cone is `1 - rim ^ (1 / softness)`, where `rim` is 1 at its edge. This makes both half as bright at one angle.
fn spot_softness([outer, inner]: [f32; 2]) -> String {
    let half_bright = outer + (inner - outer) * std::f32::consts::FRAC_1_SQRT_2;
    let rim = ((1.0 - half_bright) / (1.0 - outer)).clamp(0.01, 0.999);
    float(rim.ln() / 0.5f32.ln())
}

/// Gives the value that refers to the `Environment`. `sky_shader` refers to [`SKY_SHADER`].
pub fn environment(bundle: &Bundle, sky_shader: &str, file: &mut ResourceFile) -> String {
    const BACKGROUND_SKY: u32 = 2;
    const NO_REFLECTIONS: u32 = 1;
    const AMBIENT_COLOR: u32 = 2;
    let Scene { ambient, fog, exposure, tone_map, .. } = bundle.scene;
    let mut properties = Properties::default()
        .with("background_mode", BACKGROUND_SKY)
        .with("sky", sky(bundle, sky_shader, file))
        .with("tonemap_exposure", float(if tone_map == ToneMap::None { exposure } else { 1.0 }));
    if bundle.environment.is_none() {
        let (color, energy) = color_and_energy(ambient);
        properties.set("ambient_light_source", AMBIENT_COLOR);
        properties.set("ambient_light_color", color);
        properties.set("ambient_light_energy", energy);
        // Godot reflects ambient light much more brightly at a grazing angle, but without that metal is black.
        if !bundle.materials.iter().any(|material| may_be_metal(&material.compiled.program)) {
            properties.set("reflected_light_source", NO_REFLECTIONS);
        }
    }
    if let Some(fog) = fog {
        let (color, energy) = color_and_energy(fog.color);
        properties.set("fog_enabled", true);
        properties.set("fog_light_color", color);
        properties.set("fog_light_energy", energy);
        properties.set("fog_density", float(fog.density));
        properties.set("fog_sky_affect", 0.0);
    }
    file.sub_resource("Environment", properties)
}

fn sky(bundle: &Bundle, shader: &str, file: &mut ResourceFile) -> String {
    const RADIANCE_32: u32 = 0;
    const RADIANCE_256: u32 = 3;
    let mut material = Properties::default()
        .with("shader", shader)
        .with("shader_parameter/background", color(bundle.scene.background.extend(1.0).to_array()))
        .with("shader_parameter/ambient", color(bundle.scene.ambient.extend(1.0).to_array()));
    if let Some(environment) = &bundle.environment {
        let uniform = environment.uniform;
        material.set("shader_parameter/atlas", image(bundle, environment.atlas, file));
        material.set("shader_parameter/sharp_tile", number(uniform.tiles[0].as_ref()));
        material.set("shader_parameter/scale", float(uniform.scale));
        material.set("shader_parameter/turns", float(uniform.turns));
        if environment.background.is_some() {
            let shown = uniform.tiles[uniform.background_level as usize];
            material.set("shader_parameter/shown_tile", number(shown.as_ref()));
        }
    }
    let sky = Properties::default()
        .with("sky_material", file.sub_resource("ShaderMaterial", material))
        .with("radiance_size", if bundle.environment.is_some() { RADIANCE_256 } else { RADIANCE_32 });
    file.sub_resource("Sky", sky)
}

fn may_be_metal(program: &Program) -> bool {
    let mut fields = program.outputs.surface.iter();
    fields.any(|(field, id)| field == "metallic" && constant(program, *id) != Some(&[0.0]))
}
