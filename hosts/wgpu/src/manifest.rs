//! The parts of a manifest that this program reads.

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Deserialize)]
pub struct Manifest {
    pub effect: Material,
    pub scene: Scene,
}

impl Manifest {
    /// An object's `material` is `"effect"`, or an index into the scene's other materials.
    pub fn material(&self, object: &Object) -> &Material {
        object.material.as_u64().map_or(&self.effect, |index| &self.scene.materials[index as usize])
    }

    /// Puts a preset under the own values of everything that uses the effect and names no preset itself.
    pub fn apply_preset(&mut self, name: &str) -> Result<(), String> {
        let preset = self.effect.presets.iter().find(|preset| preset.name == name);
        let preset = preset.ok_or_else(|| format!("the effect has no preset `{name}`"))?;
        let users = self.scene.objects.iter_mut().chain(&mut self.scene.post);
        for object in users.filter(|object| object.material == "effect" && object.preset.is_none()) {
            for (binding, own) in std::mem::replace(&mut object.values, preset.values.clone()) {
                match (object.values.get_mut(&binding), own) {
                    (Some(Value::Object(fields)), Value::Object(own)) if binding == "params" => fields.extend(own),
                    (_, own) => _ = object.values.insert(binding, own),
                }
            }
        }
        Ok(())
    }
}

#[derive(Deserialize)]
pub struct Material {
    pub vertex: Stage,
    pub pass: String,
    pub blend: Option<wgpu::BlendState>,
    pub cull: Option<wgpu::Face>,
    pub depth: Depth,
    pub discards: bool,
    pub attributes: Vec<Attribute>,
    pub params: Vec<Value>,
    #[serde(default)]
    presets: Vec<Preset>,
    pub bindings: Vec<Binding>,
}

#[derive(Deserialize)]
struct Preset {
    name: String,
    values: Map<String, Value>,
}

#[derive(Deserialize)]
pub struct Stage {
    pub file: String,
}

#[derive(Deserialize)]
pub struct Depth {
    pub test: bool,
    pub write: bool,
}

#[derive(Deserialize)]
pub struct Attribute {
    pub location: u32,
    pub format: wgpu::VertexFormat,
    pub gltf: String,
}

/// It has one of `uniform`, `texture` and `sampler`.
#[derive(Deserialize)]
pub struct Binding {
    pub name: String,
    pub group: u32,
    pub binding: u32,
    pub stages: Vec<String>,
    pub uniform: Option<Layout>,
    pub texture: Option<Texture>,
    pub sampler: Option<wgpu::SamplerBindingType>,
    pub value: Option<Value>,
}

#[derive(Deserialize)]
pub struct Texture {
    pub sample_type: String,
    pub dimension: wgpu::TextureViewDimension,
    pub multisampled: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layout {
    name: String,
    offset: usize,
    r#type: String,
    pub size: usize,
    fields: Vec<Layout>,
    element: Option<Box<Layout>>,
    stride: Option<usize>,
}

impl Layout {
    /// Writes a value that has the shape of this type. Whatever it leaves out stays 0.
    pub fn pack(&self, value: &Value, bytes: &mut [u8]) {
        match value {
            Value::Number(number) => {
                let number = number.as_f64().unwrap_or_default();
                let is_whole = self.r#type == "u32" || self.r#type.ends_with('u');
                let word = if is_whole { number as u32 } else { (number as f32).to_bits() };
                bytes[..4].copy_from_slice(&word.to_le_bytes());
            }
            Value::Array(items) => {
                for (item, bytes) in items.iter().zip(bytes.chunks_mut(self.stride.unwrap_or(4))) {
                    self.element.as_deref().unwrap_or(self).pack(item, bytes);
                }
            }
            _ => {
                for field in &self.fields {
                    field.pack(&value[&field.name], &mut bytes[field.offset..]);
                }
            }
        }
    }
}

#[derive(Deserialize)]
pub struct Scene {
    pub camera: Camera,
    pub background: [f64; 3],
    pub fog_color: [f32; 3],
    pub fog_density: f32,
    pub antialias: bool,
    pub lights: Value,
    pub shadow: Option<Shadow>,
    #[serde(default)]
    pub light_volume: Value,
    pub objects: Vec<Object>,
    pub post: Vec<Object>,
    pub materials: Vec<Material>,
    pub background_material: Option<Material>,
    pub finish: Option<Finish>,
    pub enlarger: Option<Enlarger>,
    pub passes: Vec<Pass>,
}

/// One step of the picture. Its numbers are indices into the scene's `objects`, or for a screen graph its `post`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Pass {
    ShadowMap {
        objects: Vec<usize>,
    },
    Objects {
        clear: bool,
        sort: DistanceSort,
        groups: Vec<Vec<usize>>,
        #[serde(default)]
        back_faces_first: Vec<usize>,
        #[serde(default)]
        background: bool,
        #[serde(default)]
        reduced: Vec<Reduction>,
    },
    CopyDepth,
    CopyColor,
    Bloom {
        coarsest_height: u32,
    },
    ScreenGraph {
        index: usize,
        reduced: Option<Reduction>,
    },
    ToneMap,
}

/// How some objects, or a screen graph, are shaded at a share of the picture's size.
#[derive(Deserialize, PartialEq)]
pub struct Reduction {
    #[serde(default)]
    pub objects: Vec<usize>,
    pub resolution: f32,
    pub depth_test: bool,
    pub clear: [f64; 4],
    pub blend: wgpu::BlendState,
}

#[derive(Deserialize)]
pub struct Enlarger {
    pub file: String,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DistanceSort {
    FrontToBack,
    BackToFront,
}

/// It has a `height` if it is orthographic, and else an angle and a near plane.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Camera {
    pub eye: [f32; 3],
    pub target: [f32; 3],
    pub vertical_angle: f32,
    pub near: f32,
    pub height: Option<f32>,
}

#[derive(Deserialize)]
pub struct Shadow {
    pub width: u32,
    pub side: u32,
    pub views: Vec<ShadowView>,
}

/// What one light sees, and its tile in the shadow map.
#[derive(Deserialize)]
pub struct ShadowView {
    pub light: usize,
    pub clip_from_world: [f32; 16],
    pub corner: [f32; 2],
    pub side: f32,
}

/// What it takes to turn a light.
#[derive(Deserialize)]
pub struct SpinningLight {
    pub position: [f32; 3],
    pub direction: [f32; 3],
    pub spin: f32,
}

/// An object, or with no mesh a screen graph.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    material: Value,
    preset: Option<String>,
    pub values: Map<String, Value>,
    pub mesh: Option<Mesh>,
    pub world_from_local: Option<[f32; 16]>,
    pub spin: f32,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub file: String,
    pub index: usize,
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[derive(Deserialize)]
pub struct Finish {
    pub file: String,
    pub settings: Value,
    pub bindings: Vec<Binding>,
}
