//! What the parts of a module must agree on: its files, its render state, and the flags that choose its code.

use super::assets::{ImageFile, MeshFile};
use super::exporter::Three;
use super::presets::PresetImages;
use super::shader::{BAKED_LIGHT, Shaders};
use crate::base::{Problem, Sampling};
use crate::compile::Program;
use crate::document::Blend;
use crate::export::bundle::Bundle;

/// Takes an opaque object that reads the scene ahead of the blended ones, whatever their `order`.
const BEFORE_BLENDED: f64 = -1e10;
/// Takes a screen graph after every object.
const AFTER_OBJECTS: f64 = 1e10;

pub(super) struct Plan<'a> {
    pub renderer: Three,
    pub program: &'a Program,
    pub shaders: Shaders,
    pub images: Vec<ImageFile>,
    pub preset_images: PresetImages,
    pub mesh: Option<MeshFile>,
    /// A sentence on the mesh that the graph expects.
    pub mesh_note: Option<String>,
    pub bloom_threshold: f32,
}

impl<'a> Plan<'a> {
    pub fn new(renderer: Three, bundle: &'a Bundle, shaders: Shaders, stem: &str) -> Result<Plan<'a>, Problem> {
        let effect = bundle.effect();
        let mut images = Vec::new();
        for bound in &effect.images {
            let slot = effect.compiled.shader.images[bound.index].slot;
            let uniform = shaders.uniform(slot).expect("every image has a uniform");
            images.push(ImageFile::new(bundle, bound.id, bound.sampling, uniform, stem)?);
        }
        if let Some(id) = bundle.light_volume {
            images.push(ImageFile::new(bundle, id, Sampling::CLAMPED, &BAKED_LIGHT.into(), stem)?);
        }
        Ok(Plan {
            renderer,
            program: &effect.compiled.program,
            preset_images: PresetImages::new(bundle, &shaders, &images, stem)?,
            shaders,
            images,
            mesh: MeshFile::new(bundle, stem),
            mesh_note: bundle.expected_mesh().map(|mesh| mesh.note),
            bloom_threshold: bundle.scene.bloom_threshold,
        })
    }

    /// Whether three must draw it after its opaque objects.
    pub fn is_late(&self) -> bool {
        let material = self.program.material;
        material.blend != Blend::Opaque || !material.depth_test || self.is_set("screen|depth|sceneColor")
    }

    pub fn render_order(&self) -> f64 {
        let material = self.program.material;
        let queue = match material.blend {
            _ if self.program.is_screen() => AFTER_OBJECTS,
            Blend::Opaque if self.is_late() => BEFORE_BLENDED,
            _ => 0.0,
        };
        queue + f64::from(material.order)
    }

    /// Whether it can leave the box around its geometry.
    pub fn is_unbounded(&self) -> bool {
        self.is_set("screen|offset")
    }

    /// Evaluates the condition of a `// #if`: flags, each perhaps after `!`, joined by `&` and then by `|`.
    pub fn is_set(&self, condition: &str) -> bool {
        let holds = |term: &str| term.strip_prefix('!').map_or_else(|| self.has(term), |flag| !self.has(flag));
        condition.split('|').any(|terms| terms.split('&').all(holds))
    }

    /// A flag in camel case is one of `shaders/three/externs.wgsl`.
    fn has(&self, flag: &str) -> bool {
        let Plan { program, shaders, .. } = self;
        let material = program.material;
        match flag {
            "opaque" => material.blend == Blend::Opaque,
            "alpha" => material.blend == Blend::Alpha,
            "additive" => material.blend == Blend::Additive,
            "premultiplied" => material.blend == Blend::Premultiplied,
            "multiply" => material.blend == Blend::Multiply,
            "lit" => material.lit,
            "screen" => program.is_screen(),
            "fog" => material.fog && !program.is_screen(),
            "discards" => program.discards(),
            "offset" => shaders.core.interface.has_offset,
            "varyings" => shaders.varyings().next().is_some(),
            "vertex_function" => !shaders.vertex.is_empty(),
            "vertex_stage" => self.is_set("vertex_function|corner"),
            "images" => !self.images.is_empty(),
            "presets" => !program.presets.is_empty(),
            "preset_images" => !self.preset_images.files.is_empty(),
            "textures" => !self.images.is_empty() || !shaders.core.gradient_lookups.is_empty(),
            "mesh" => self.is_set("mesh_file|screen"),
            "mesh_file" => self.mesh.is_some(),
            "corner" => self.mesh.as_ref().is_some_and(|mesh| mesh.faces_camera),
            "particles" => self.mesh.as_ref().is_some_and(|mesh| mesh.particles.is_some()),
            "own_shadow" => {
                self.renderer == Three::WebGl && self.is_set("!screen&offset|!screen&corner|!screen&discards")
            }
            "object_settings" => self.render_order() != 0.0 || self.is_unbounded() || self.has("own_shadow"),
            "optional_attributes" => self.is_set("surfaceColor|surfaceUv2|surfaceTangent|surfaceParticle|corner"),
            "mesh_material" => program.params().iter().any(|param| param.mesh_input.is_some()),
            "lights" => self.is_set("mainLightDirection|mainLightColor|ambientColor"),
            "lookups" => self.is_set("depth|sceneColor|sceneBloom|mainLightShadow|lightData|lightShadow"),
            "viewport" => self.is_set("screenUv|screenSize|sceneDepth|sceneColor"),
            "depth" => self.is_set("sceneDepth|sceneDepthAtPixel"),
            "world" => self.is_set("lit|offset|corner|surfacePosition|surfaceTangent|objectMatrix|objectMatrixInverse"),
            "cameraRange" => shaders.uses(flag) || self.has("depth"),
            _ => {
                debug_assert!(flag.contains(char::is_uppercase), "`{flag}` is no flag");
                shaders.uses(flag)
            }
        }
    }
}
