//! The scene that shows the effect as `fogwire render` does.

use super::environment::{SKY_SHADER, camera, environment, lights};
use super::material::material;
use super::mesh::array_mesh;
use super::resource::{Properties, ResourceFile, float, number, transform};
use super::shader::Shader;
use super::{paths, presets, screen};
use crate::base::{OrderedMap, UniqueNames};
use crate::export::bundle::{Bundle, BundledObject, BundledPreset, Owner};
use crate::export::exporter::OutputFile;
use crate::scene::{Emitter, Mesh, ToneMap};

/// The most that Godot allows. It keeps a mesh from being culled while the shader draws it elsewhere.
const WIDEST_CULL_MARGIN: f32 = 16384.0;

pub struct Demo<'a> {
    bundle: &'a Bundle,
    /// One for each of the bundle's materials.
    shaders: &'a [Shader<'a>],
    pub scene: ResourceFile,
    /// What the scene loads, other than graphs' shaders, images and scripts.
    pub files: OrderedMap<String, OutputFile>,
    node_names: UniqueNames,
}

impl<'a> Demo<'a> {
    pub fn new(bundle: &'a Bundle, shaders: &'a [Shader<'a>]) -> Demo<'a> {
        let (scene, files, node_names) = Default::default();
        let mut demo = Demo { bundle, shaders, scene, files, node_names };
        let script = demo.scene.external("Script", paths::DEMO_SCRIPT.path);
        let root = Properties::default()
            .with("script", script)
            .with("supersamples", bundle.scene.antialias)
            .with("needs_hdr", needs_hdr(bundle))
            .with("exposure", float(bundle.scene.exposure));
        demo.add_node("Demo", "Node3D", root);
        demo.add_node("Camera", "Camera3D", camera(bundle));
        demo.add_environment();
        // The script looks for this name, so no object may have it.
        demo.node_names.name("Screen");
        if shaders[0].program().is_screen() {
            demo.add_screen_quad();
        }
        for (ty, properties) in lights(bundle) {
            demo.add_node(ty, ty, properties);
        }
        for object in &bundle.objects {
            demo.add_object(object);
        }
        demo
    }

    fn add_node(&mut self, name: &str, ty: &str, properties: Properties) {
        let stem = name.replace(|c: char| c.is_control() || ".:@/\"%".contains(c), "_");
        self.scene.node(&self.node_names.name(&stem), ty, properties);
    }

    fn add_file(&mut self, ty: &'static str, path: &str, text: impl FnOnce() -> String) -> String {
        self.files.entry(path.to_owned()).or_insert_with(|| OutputFile::new(path, text()));
        self.scene.external(ty, path)
    }

    /// The value that refers to a material.
    fn material(&mut self, index: usize, object: Option<&BundledObject>) -> String {
        let has_own_values =
            object.is_some_and(|it| !it.overrides.params.is_empty() || !it.overrides.images.is_empty());
        if index == 0 && !has_own_values {
            return self.scene.external("Material", paths::MATERIAL);
        }
        let overrides = object.map(|object| &object.overrides);
        let is_its_own = |preset: &&BundledPreset| {
            object.is_some_and(|object| {
                object.preset.as_ref() == Some(&preset.name) && object.overrides == preset.overrides
            })
        };
        if let Some(preset) = self.bundle.materials[index].presets.iter().find(is_its_own) {
            return self.scene.external("Material", &presets::path(preset));
        }
        let properties = material(self.bundle, &self.shaders[index], overrides, &mut self.scene);
        self.scene.sub_resource("ShaderMaterial", properties)
    }

    fn add_environment(&mut self) {
        let bundle = self.bundle;
        let mut materials: Vec<String> = bundle.screen_graphs.iter().map(|index| self.material(*index, None)).collect();
        if bundle.scene.tone_map != ToneMap::None {
            let path = paths::in_demo("tone_map.scene.gdshader");
            let shader = self.add_file("Shader", &path, || screen::tone_map_shader(bundle));
            materials.push(self.scene.sub_resource("ShaderMaterial", Properties::default().with("shader", shader)));
        }
        let mut effects = Vec::new();
        for material in materials {
            let effect = screen::effect(&material, &mut self.scene);
            effects.push(self.scene.sub_resource("CompositorEffect", effect));
        }
        let sky = self.add_file("Shader", &paths::in_demo("sky.scene.gdshader"), || SKY_SHADER.into());
        let mut properties = Properties::default().with("environment", environment(bundle, &sky, &mut self.scene));
        if !effects.is_empty() {
            let effects = format!("Array[CompositorEffect]([{}])", effects.join(", "));
            let compositor = Properties::default().with("compositor_effects", effects);
            properties.set("compositor", self.scene.sub_resource("Compositor", compositor));
        }
        self.add_node("Environment", "WorldEnvironment", properties);
    }

    fn add_screen_quad(&mut self) {
        let properties = Properties::default()
            .with("visible", false)
            .with("material_override", self.material(0, None))
            .with("extra_cull_margin", float(WIDEST_CULL_MARGIN))
            .with("mesh", self.scene.sub_resource("QuadMesh", Properties::default()));
        self.scene.node("Screen", "MeshInstance3D", properties);
    }

    fn add_object(&mut self, bundled: &BundledObject) {
        let object = &self.bundle.scene.objects[bundled.index];
        let program = self.shaders[bundled.material].program();
        let mut properties = Properties::default()
            .with("transform", transform(object.world_from_local(0.0)))
            .with("material_override", self.material(bundled.material, Some(bundled)))
            .with("mesh", self.mesh(bundled));
        if !bundled.casts_shadow {
            properties.set("cast_shadow", 0);
        }
        if program.outputs.offset.is_some() {
            properties.set("extra_cull_margin", float(self.bundle.scene.camera.view_height().min(WIDEST_CULL_MARGIN)));
        }
        if let Mesh::Particles(emitter) = &object.mesh {
            properties.set("script", self.scene.external("Script", paths::PARTICLES.path));
            properties = with_emitter(properties, emitter);
        }
        if object.spin != 0.0 {
            properties.set("metadata/spin", float(object.spin));
        }
        let name = match object.name.trim() {
            "" if bundled.material == 0 => "Effect",
            "" => "Object",
            name => name,
        };
        self.add_node(name, "MeshInstance3D", properties);
    }

    fn mesh(&mut self, object: &BundledObject) -> String {
        let mesh = self.bundle.assets.mesh(object.mesh);
        let path = match (object.mesh.owner, object.mesh.index) {
            (Owner::Effect, 0) => paths::MESH.to_owned(),
            (Owner::Effect, index) => paths::in_demo(&format!("effect_{index}.mesh.tres")),
            (Owner::Scenery, index) => paths::in_demo(&format!("scenery_{index}.mesh.tres")),
        };
        let is_mirrored = self.bundle.scene.objects[object.index].is_mirrored();
        self.add_file("ArrayMesh", &path, || array_mesh(&mesh.geometry, is_mirrored))
    }
}

/// Whether the scene has light far above 1, or brightens dim light.
fn needs_hdr(bundle: &Bundle) -> bool {
    let blooms = bundle.materials.iter().any(|material| material.requirements.bloom);
    blooms || bundle.scene.exposure > 2.0 || bundle.environment.is_some()
}

fn with_emitter(properties: Properties, emitter: &Emitter) -> Properties {
    let Emitter { count, seed, life, area, velocity, spread, size, turn, color } = *emitter;
    properties
        .with("count", count)
        .with("random_seed", seed)
        .with("life", float(life))
        .with("area", number(area.as_ref()))
        .with("velocity", number(velocity.as_ref()))
        .with("spread", number(spread.as_ref()))
        .with("size", number(size.as_ref()))
        .with("turn", float(turn))
        .with("color", number(&color))
}
