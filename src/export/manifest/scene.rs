//! Where the effect was shown: the camera, the lights, the objects, and the passes that draw them.

use super::binding::Binding;
use super::enlarger::Enlarger;
use super::material::Material;
use super::value::{BindingValue, Values};
use super::webgpu::{BindGroupLayout, Sampler};
use crate::base::{Name, Sampling};
use crate::export::bundle::{Bundle, BundledObject, PassShader};
use crate::frame::Pass;
use crate::scene::{self, Emitter, Lens, Mesh, NEAR, ParticleRandom, SHADOW_SIDE, ShadowMap};
use glam::{Mat4, UVec2, Vec2, Vec3};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Scene {
    camera: Camera,
    background: Vec3,
    fog_color: Vec3,
    fog_density: f32,
    antialias: bool,
    lights: Lights,
    shadow: Option<Shadow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    light_volume: Option<BindingValue>,
    objects: Vec<Object>,
    post: Vec<ScreenGraph>,
    materials: Vec<Material>,
    #[serde(skip_serializing_if = "Option::is_none")]
    background_material: Option<Material>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<Finish>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enlarger: Option<Enlarger>,
    passes: Vec<Pass>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Camera {
    Perspective { eye: Vec3, target: Vec3, vertical_angle: f32, near: f32 },
    Orthographic { eye: Vec3, target: Vec3, height: f32 },
}

/// The value of the uniform `lights`.
#[derive(Serialize)]
struct Lights {
    ambient: Vec3,
    count: usize,
    shadow_from_world: Mat4,
    shadow_texel: f32,
    volume_min: Vec3,
    volume_max: Vec3,
    list: Vec<Light>,
}

#[derive(Serialize)]
struct Light {
    position: Vec3,
    /// 1 if it has a position, and 0 for a sun.
    local: f32,
    direction: Vec3,
    range: f32,
    color: Vec3,
    shadow_side: f32,
    cone: [f32; 2],
    shadow_corner: Vec2,
    /// No part of the uniform.
    spin: f32,
}

#[derive(Serialize)]
struct Shadow {
    /// The map's height.
    side: u32,
    width: u32,
    /// That of the first view.
    clip_from_world: Mat4,
    views: Vec<ShadowView>,
}

#[derive(Serialize)]
struct ShadowView {
    light: usize,
    clip_from_world: Mat4,
    corner: UVec2,
    side: u32,
}

#[derive(Serialize)]
struct Object {
    name: String,
    material: MaterialIndex,
    mesh: MeshInFile,
    world_from_local: Mat4,
    spin: f32,
    casts_shadow: bool,
    /// Its `values` hold this preset's already.
    #[serde(skip_serializing_if = "Option::is_none")]
    preset: Option<Name>,
    values: Values,
    particles: Option<Particles>,
}

#[derive(Serialize)]
struct ScreenGraph {
    material: MaterialIndex,
    values: Values,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum MaterialIndex {
    Effect,
    /// Among the scene's `materials`.
    #[serde(untagged)]
    Other(usize),
}

#[derive(Serialize)]
struct MeshInFile {
    file: String,
    index: usize,
    min: Vec3,
    max: Vec3,
}

#[derive(Serialize)]
struct Particles {
    #[serde(flatten)]
    emitter: Emitter,
    random: RandomConstants,
}

/// As hexadecimal text, since JSON's numbers do not hold 64 bits.
#[derive(Serialize)]
struct RandomConstants {
    increment: String,
    mask: String,
}

/// The shader for bloom and tone mapping.
#[derive(Serialize)]
struct Finish {
    file: String,
    settings: FinishSettings,
    bindings: Vec<Binding>,
    webgpu: FinishDescriptors,
}

#[derive(Serialize)]
struct FinishDescriptors {
    bind_group_layouts: Vec<BindGroupLayout>,
    source_sampler: Sampler,
}

#[derive(Serialize)]
struct FinishSettings {
    mode: u32,
    exposure: f32,
    bloom_threshold: f32,
}

impl Scene {
    pub fn new(bundle: &Bundle, stem: &str) -> Scene {
        let scene = &bundle.scene;
        let scene::Camera { eye, target, lens } = scene.camera;
        let screen_graph = |&material: &usize| ScreenGraph { material: material.into(), values: Values::default() };
        let materials = bundle.materials.iter().filter_map(|material| {
            let shader_file = material.shader_name.as_ref()?.path(stem);
            Some(Material::new(material, &shader_file, bundle, stem))
        });
        Scene {
            camera: match lens {
                Lens::Perspective(vertical_angle) => Camera::Perspective { eye, target, vertical_angle, near: NEAR },
                Lens::Orthographic(height) => Camera::Orthographic { eye, target, height },
            },
            background: scene.background,
            fog_color: scene.fog.map_or(Vec3::ZERO, |fog| fog.color),
            fog_density: scene.fog.map_or(0.0, |fog| fog.density),
            antialias: scene.antialias,
            lights: Lights::new(scene, bundle.shadow_map.as_ref()),
            shadow: bundle.shadow_map.as_ref().map(Shadow::new),
            light_volume: bundle.light_volume.map(|id| BindingValue::image(id, bundle, stem)),
            objects: bundle.objects.iter().map(|object| Object::new(object, bundle, stem)).collect(),
            post: bundle.screen_graphs.iter().map(screen_graph).collect(),
            materials: materials.collect(),
            background_material: bundle.background_shader().map(|shader| Material::background(shader, bundle, stem)),
            finish: bundle.post_shader.as_ref().map(|shader| Finish::new(shader, scene, stem)),
            enlarger: bundle.enlarger.as_ref().map(|shader| Enlarger::new(shader, stem)),
            passes: bundle.passes.clone(),
        }
    }
}

impl Shadow {
    fn new(map: &ShadowMap) -> Shadow {
        let views = map.views.iter().map(|view| ShadowView {
            light: view.light,
            clip_from_world: view.clip_from_world,
            corner: view.corner,
            side: view.side,
        });
        Shadow {
            side: SHADOW_SIDE,
            width: SHADOW_SIDE * map.squares(),
            clip_from_world: map.views[0].clip_from_world,
            views: views.collect(),
        }
    }
}

impl Lights {
    fn new(scene: &scene::Scene, map: Option<&ShadowMap>) -> Lights {
        let list = scene.shader_lights().into_iter().enumerate().map(|(index, light)| {
            let (shadow_corner, shadow_side) = map.and_then(|map| map.tile(index)).unwrap_or_default();
            Light {
                position: light.position().unwrap_or_default(),
                local: f32::from(light.position().is_some()),
                direction: light.direction(),
                range: light.range(),
                color: light.color(),
                shadow_side,
                cone: light.cone(),
                shadow_corner,
                spin: light.spin(),
            }
        });
        let (volume_min, volume_max) = scene.light_box();
        Lights {
            ambient: scene.ambient,
            count: scene.lights.len(),
            shadow_from_world: map.map_or(Mat4::IDENTITY, ShadowMap::shadow_from_world),
            shadow_texel: map.map_or(0.0, |map| map.sun_texel),
            volume_min,
            volume_max,
            list: list.collect(),
        }
    }
}

impl Object {
    fn new(bundled: &BundledObject, bundle: &Bundle, stem: &str) -> Object {
        let object = &bundle.scene.objects[bundled.index];
        let mesh = bundle.assets.mesh(bundled.mesh);
        Object {
            name: object.name.clone(),
            material: bundled.material.into(),
            mesh: MeshInFile {
                file: bundled.mesh.owner.mesh_path(stem),
                index: bundled.mesh.index,
                min: mesh.min,
                max: mesh.max,
            },
            world_from_local: object.world_from_local(0.0),
            spin: object.spin,
            casts_shadow: bundled.casts_shadow,
            preset: bundled.preset.clone(),
            values: Values::new(&bundled.overrides, &bundle.materials[bundled.material], bundle, stem),
            particles: if let Mesh::Particles(emitter) = object.mesh { Some(emitter.into()) } else { None },
        }
    }
}

/// From an index among a bundle's materials, where the effect is the first.
impl From<usize> for MaterialIndex {
    fn from(index: usize) -> MaterialIndex {
        index.checked_sub(1).map_or(MaterialIndex::Effect, MaterialIndex::Other)
    }
}

impl From<Emitter> for Particles {
    fn from(emitter: Emitter) -> Particles {
        let increment = format!("{:#x}", ParticleRandom::INCREMENT);
        let mask = format!("{:#x}", ParticleRandom::MASK);
        Particles { emitter, random: RandomConstants { increment, mask } }
    }
}

impl Finish {
    fn new(shader: &PassShader, scene: &scene::Scene, stem: &str) -> Finish {
        let bindings = Binding::all(&shader.module, &shader.info);
        Finish {
            file: shader.name.path(stem),
            settings: FinishSettings {
                mode: scene.tone_map as u32,
                exposure: scene.exposure,
                bloom_threshold: scene.bloom_threshold,
            },
            webgpu: FinishDescriptors {
                bind_group_layouts: Binding::layouts(&bindings),
                source_sampler: Sampling::CLAMPED.into(),
            },
            bindings,
        }
    }
}
