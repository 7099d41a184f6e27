//! A scene, and how its file is read and written.

use super::camera::Camera;
use super::environment::Environment;
use super::light::{Light, MAX_LIGHTS};
use super::light_volume::LightVolume;
use super::mesh::Mesh;
use super::object::{Material, Object};
use super::ranges::{each, inside, not_negative, one, require, vector};
use crate::base::comments::Comments;
use crate::base::ron_text::{self, inline};
use crate::base::{Kind, Location, Problem, is_default, yes};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The version of the scene format.
pub const VERSION: u32 = 1;
/// The most objects in one scene.
pub const MAX_OBJECTS: usize = 10_000;
/// The most triangles that a scene's grids, lathes, crags, slices and particles have together.
const MAX_MADE_TRIANGLES: u64 = 10_000_000;

/// A scene file, with the fields that `docs/scene-format.md` describes. Right-handed, Y up, in linear light.
#[allow(missing_docs)]
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    version: u32,
    pub camera: Camera,
    #[serde(default)]
    pub background: Vec3,
    #[serde(default)]
    pub ambient: Vec3,
    #[serde(default)]
    pub environment: Option<Environment>,
    #[serde(default)]
    pub fog: Option<Fog>,
    #[serde(default)]
    pub tone_map: ToneMap,
    /// Multiplies the picture before tone mapping.
    #[serde(default = "one")]
    pub exposure: f32,
    #[serde(default)]
    pub antialias: bool,
    /// Whether the first sun casts shadows.
    #[serde(default = "yes")]
    pub shadows: bool,
    /// The brightness above which light reaches the blurred bright pass.
    #[serde(default = "one")]
    pub bloom_threshold: f32,
    #[serde(default)]
    pub lights: Vec<Light>,
    pub objects: Vec<Object>,
    /// Screen graphs, in the order they run.
    #[serde(default)]
    pub post: Vec<Material>,
    #[serde(default)]
    pub light_volume: Option<LightVolume>,
    #[serde(skip)]
    pub(crate) comments: Comments,
}

/// Distance fog, which lets `exp(-density * distance)` of a surface's light through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fog {
    pub color: Vec3,
    pub density: f32,
}

/// In the order that `shaders/render/post.wgsl` numbers them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ToneMap {
    #[default]
    None,
    Reinhard,
    Aces,
    Neutral,
}

impl Scene {
    /// A scene with every other field as a file leaves it.
    #[doc(hidden)]
    pub fn new(camera: Camera, objects: Vec<Object>) -> Scene {
        let bare = format!("(version: {VERSION}, camera: {}, objects: [])", inline(&Camera::default()));
        Scene { camera, objects, ..ron_text::parse(&bare).expect("these are the required fields") }
    }

    /// Reads and checks a scene file.
    pub fn load(file: &Location) -> Result<Scene, Problem> {
        Scene::from_ron(&file.read_text(Kind::Scene)?, file)
    }

    #[doc(hidden)]
    pub fn from_ron(text: &str, file: &Location) -> Result<Scene, Problem> {
        let scene: Scene = ron_text::parse_file(text, (file, Kind::Scene), VERSION, |scene: &Scene| scene.version)?;
        scene.check().map_err(|problem| problem.in_file(file))?;
        Ok(Scene { comments: Comments::collect(text), ..scene })
    }

    /// The first value that is out of range, with its place in the file.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        inside("camera", self.camera.check())?;
        vector("background", self.background)?;
        vector("ambient", self.ambient)?;
        inside("environment", self.environment.as_ref().map_or(Ok(()), Environment::check))?;
        if let Some(fog) = self.fog {
            inside("fog", vector("color", fog.color).and_then(|()| not_negative("density", &[fog.density])))?;
        }
        not_negative("exposure", &[self.exposure])?;
        not_negative("bloom_threshold", &[self.bloom_threshold])?;
        each("lights", &self.lights, MAX_LIGHTS, |light| light.check())?;
        each("objects", &self.objects, MAX_OBJECTS, |object| object.check())?;
        let triangles: u64 = self.objects.iter().map(|object| object.mesh.asked_triangles()).sum();
        let excess = format_args!("would make about {triangles} triangles, and the limit is {MAX_MADE_TRIANGLES}");
        require(triangles <= MAX_MADE_TRIANGLES, "objects", excess)?;
        each("post", &self.post, 64, |_| Ok(()))?;
        let all_graphs = self.post.iter().all(|pass| matches!(pass, Material::This | Material::Graph(_)));
        require(all_graphs, "post", "takes only screen graphs: `This` or `Graph(\"path\")`")?;
        inside("light_volume", self.light_volume.map_or(Ok(()), |volume| volume.check()))
    }

    /// The file's text: one light or object a line, without defaults.
    #[doc(hidden)]
    pub fn to_ron(&self) -> String {
        let fields = [
            ("version", false, inline(&self.version)),
            ("camera", false, inline(&self.camera)),
            ("background", is_default(&self.background), inline(&self.background)),
            ("ambient", is_default(&self.ambient), inline(&self.ambient)),
            ("environment", self.environment.is_none(), inline(&self.environment)),
            ("fog", self.fog.is_none(), inline(&self.fog)),
            ("tone_map", is_default(&self.tone_map), inline(&self.tone_map)),
            ("exposure", self.exposure == 1.0, inline(&self.exposure)),
            ("antialias", !self.antialias, inline(&self.antialias)),
            ("shadows", self.shadows, inline(&self.shadows)),
            ("bloom_threshold", self.bloom_threshold == 1.0, inline(&self.bloom_threshold)),
            ("lights", self.lights.is_empty(), lines(&self.lights)),
            ("objects", false, lines(&self.objects)),
            ("post", self.post.is_empty(), inline(&self.post)),
            ("light_volume", self.light_volume.is_none(), inline(&self.light_volume)),
        ];
        let written = fields.iter().filter(|(_, is_default, _)| !is_default);
        let body: String = written.map(|(field, _, value)| format!("    {field}: {value},\n")).collect();
        self.comments.weave(format!("(\n{body})\n"))
    }

    /// Rewrites every path so that the scene, moved from one file to another, still finds what it uses.
    #[doc(hidden)]
    pub fn relocate(&mut self, from: &Location, to: &Location) {
        let mut materials: Vec<_> = self.post.iter_mut().collect();
        let mut paths = Vec::from_iter(self.environment.as_mut().map(|environment| &mut environment.image));
        for Object { mesh, material, slots, overlay, set, .. } in &mut self.objects {
            materials.extend([material].into_iter().chain(slots.values_mut()).chain(overlay));
            paths.extend(set.values_mut().filter_map(|value| value.path_mut()));
            if let Mesh::Model(path) = mesh {
                paths.push(path);
            }
        }
        for material in materials {
            if let Material::Graph(path) = material {
                paths.push(path);
            }
        }
        for path in paths {
            *path = to.refer_to(&from.join(path));
        }
    }

    /// The low and high corners of the light volume, as shaders are given them even if there is none.
    pub(crate) fn light_box(&self) -> (Vec3, Vec3) {
        self.light_volume.map_or((Vec3::ZERO, Vec3::ONE), |volume| (volume.min, volume.max))
    }

    /// Whether the picture changes with time even if no graph reads it.
    pub(crate) fn moves(&self) -> bool {
        self.objects.iter().any(Object::moves) || self.lights.iter().any(|light| light.spin() != 0.0)
    }
}

fn lines<T: Serialize>(items: &[T]) -> String {
    let body: String = items.iter().map(|item| format!("        {},\n", inline(item))).collect();
    if items.is_empty() { "[]".into() } else { format!("[\n{body}    ]") }
}
