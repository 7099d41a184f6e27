//! Describes Fogwire's scenes to the app in `hosts/three`, and has it draw many of them in one browser.

use crate::export::{decibels, root, run};
use crate::support::{builtin, gpu};
use fogwire::base::{Location, Value as ParamValue};
use fogwire::document::{Blend, Domain};
use fogwire::export::{Options, Target, files};
use fogwire::project::Project;
use fogwire::render::SceneRenderer;
use fogwire::scene::{Lens, Material, Mesh, Object, Scene};
use image::{Rgba32FImage, RgbaImage};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

/// WebGPURenderer on its two back ends, and WebGLRenderer.
pub const RENDERERS: [&str; 3] = ["webgpu", "webgl2", "webgl"];

/// A graph in a scene, where every other object is `Flat` or has a graph.
#[derive(Clone)]
pub struct Setting {
    pub project: Project,
    pub scene: Scene,
    pub file: Location,
    pub size: [u32; 2],
    pub time: f32,
}

impl Setting {
    pub fn new(project: Project, scene: &str) -> Setting {
        let scene = Scene::clone(&crate::support::scene(scene));
        Setting { project, scene, file: Location::new("scene.ron"), size: [128, 72], time: 0.0 }
    }

    /// What `fogwire render` draws.
    pub fn picture(&self) -> RgbaImage {
        let mut renderer =
            SceneRenderer::new(gpu(), self.project.clone(), Arc::new(self.scene.clone()), self.file.clone());
        renderer.finish_loading().unwrap();
        renderer.picture(&renderer.view(self.size, self.time)).unwrap()
    }
}

/// Scenes that wait to be drawn. `FOGWIRE_THREE=FOLDER` keeps their files and pictures, for a look at a failure.
pub struct App {
    pub folder: PathBuf,
    _temporary: TempDir,
    scenes: Vec<Value>,
    /// The picture that each scene should give, if it has one.
    expected: Vec<Option<RgbaImage>>,
    modules: usize,
}

impl App {
    pub fn new() -> App {
        let temporary = tempfile::tempdir().unwrap();
        let test = std::thread::current().name().unwrap_or_default().rsplit(':').next().unwrap_or_default().to_owned();
        let folder =
            std::env::var_os("FOGWIRE_THREE").map_or(temporary.path().into(), |kept| PathBuf::from(kept).join(test));
        std::fs::create_dir_all(&folder).unwrap();
        App { folder, _temporary: temporary, scenes: Vec::new(), expected: Vec::new(), modules: 0 }
    }

    /// Adds a scene for each renderer, which must look like Fogwire's picture of the same setting.
    pub fn expect_same(&mut self, name: &str, setting: &Setting, fields: Value) {
        self.add(name, setting, fields, Some(setting.picture()));
    }

    /// Adds a scene for each renderer. `fields` are those of `Scene` in `hosts/three/page.js`, and `only` lists renderers.
    pub fn add(&mut self, name: &str, setting: &Setting, fields: Value, expected: Option<RgbaImage>) {
        let Setting { scene, size, time, .. } = setting;
        let [nodes, webgl] = [Target::Three, Target::ThreeWebGl].map(|target| self.objects(name, setting, target));
        let camera = match scene.camera.lens {
            Lens::Perspective(angle) => json!({"matrix": scene.camera.world_from_view(), "angle": angle}),
            Lens::Orthographic(height) => json!({"matrix": scene.camera.world_from_view(), "height": height}),
        };
        let lights = scene.lights.iter().map(|light| light.at_time(*time)).map(|light| {
            json!({
                "shadow": matches!(light, fogwire::scene::Light::Spot { shadow: true, .. }),
                "color": light.color(), "direction": light.direction(), "position": light.position(),
                "range": light.range(), "cone": light.cone(),
            })
        });
        let mut description = json!({
            "size": size, "time": time, "camera": camera, "background": scene.background, "ambient": scene.ambient,
            "lights": Vec::from_iter(lights), "shadows": scene.shadows,
        });
        description.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        for renderer in RENDERERS {
            if fields["only"].as_array().is_none_or(|only| only.contains(&renderer.into())) {
                description["name"] = format!("{name}.{renderer}").into();
                description["renderer"] = renderer.into();
                description["objects"] = if renderer == "webgl" { webgl.clone() } else { nodes.clone() }.into();
                self.scenes.push(description.clone());
                self.expected.push(expected.clone());
            }
        }
    }

    fn objects(&mut self, name: &str, setting: &Setting, target: Target) -> Vec<Value> {
        let Setting { project, scene, file, time, .. } = setting;
        let is_screen = project.graph.settings.material.domain == Domain::Screen;
        let mut exported = HashMap::new();
        let mut export = |material: &Material, own_mesh: Option<usize>| {
            let (own, mut scene) = match material {
                Material::Graph(path) => (Project::load(&file.join(path)).unwrap(), scene.clone()),
                Material::Matte(..) => (builtin("parts/matte"), scene.clone()),
                _ => (project.clone(), scene.clone()),
            };
            let is_opaque = own.graph.settings.material.blend == Blend::Opaque;
            let module = exported.entry((own.file.clone(), own_mesh)).or_insert_with(|| {
                // A module brings the mesh of the first object with its graph.
                let first = own_mesh.map(|index| Object { material: Material::This, ..scene.objects.remove(index) });
                if *material != Material::This {
                    scene.objects.clear();
                    scene.post.clear();
                }
                scene.objects.splice(..0, first);
                self.modules += 1;
                let module = format!("{name}-{}.js", self.modules);
                let options = Options { target, scene: Some((Arc::new(scene), file.clone())), ..Options::default() };
                let files = files(&own, &options, &self.folder.join(&module));
                files.unwrap_or_else(|problems| panic!("{name}: {problems}")).write().unwrap();
                module
            });
            (module.clone(), is_opaque)
        };
        let mut items = Vec::new();
        for (index, object) in scene.objects.iter().enumerate() {
            let mut item = json!({"matrix": object.world_from_local(*time), "mesh": write_mesh(object, file, &self.folder), "shadow": object.shadow});
            item["values"] =
                object.set.iter().filter_map(|(name, value)| Some((name.as_str(), given(value)?))).collect();
            if let Material::Matte(r, g, b) = object.material {
                item["values"]["color"] = json!([r, g, b]);
            }
            if let Material::Flat(r, g, b) = object.material {
                item["color"] = json!([r, g, b]);
            } else {
                let (module, is_opaque) = export(&object.material, item["mesh"].is_null().then_some(index));
                item["module"] = module.into();
                item["shadow"] = (object.shadow && is_opaque).into();
            }
            items.push(item);
        }
        let unlisted = (is_screen && !scene.post.contains(&Material::This)).then_some(&Material::This);
        for graph in scene.post.iter().chain(unlisted) {
            items.push(json!({"module": export(graph, None).0, "matrix": glam::Mat4::IDENTITY, "shadow": false}));
        }
        items
    }

    /// Fails if the page logs an error or a warning, or if a picture is not within 35 dB of what was expected.
    /// Gives each scene's name, and what its script returned.
    pub fn draw(&self) -> Vec<(String, Value)> {
        std::fs::write(self.folder.join("scenes.json"), json!(self.scenes).to_string()).unwrap();
        let printed = run(Command::new(root().join("scripts/three-draw")).arg(&self.folder));
        let reports: Vec<Value> = serde_json::from_str(&printed).unwrap();
        assert_eq!(reports.len(), self.scenes.len());
        let mut faults = Vec::new();
        for (report, expected) in reports.iter().zip(&self.expected) {
            let name = report["name"].as_str().unwrap();
            if let Some(error) = report["errors"][0].as_str() {
                faults.push(format!("{name}: {}", String::from_iter(error.chars().take(1500))));
            } else if let Some(expected) = expected {
                let actual = self.picture(name, expected.dimensions().into());
                let decibels = decibels(expected, &actual);
                println!("{name}: {decibels:.1} dB, {} ms", report["ms"]);
                faults.extend((decibels < 35.0).then(|| format!("{name}: {decibels:.1} dB")));
                expected.save(self.folder.join(format!("{name}.expected.png"))).unwrap();
                actual.save(self.folder.join(format!("{name}.png"))).unwrap();
            }
        }
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
        reports.iter().map(|report| (report["name"].as_str().unwrap().to_owned(), report["result"].clone())).collect()
    }

    /// In sRGB, from a canvas or from a target.
    pub fn picture(&self, name: &str, [width, height]: [u32; 2]) -> RgbaImage {
        let bytes = std::fs::read(self.folder.join(format!("{name}.rgba"))).unwrap();
        if bytes.len() == (4 * width * height) as usize {
            return RgbaImage::from_raw(width, height, bytes).unwrap();
        }
        let encode = |x: f32| if x <= 0.003_130_8 { x * 12.92 } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 };
        let floats = self.floats(name, [width, height]);
        RgbaImage::from_fn(width, height, |x, y| {
            let [r, g, b, _] = floats[(x, y)].0.map(|light| (255.0 * encode(light)).round() as u8);
            [r, g, b, 255].into()
        })
    }

    pub fn floats(&self, name: &str, [width, height]: [u32; 2]) -> Rgba32FImage {
        let bytes = std::fs::read(self.folder.join(format!("{name}.rgba"))).unwrap();
        Rgba32FImage::from_raw(width, height, bytemuck::pod_collect_to_vec(&bytes)).unwrap()
    }
}

/// Writes an object's triangles, and gives the file's name. `None` for a mesh that the module should bring.
fn write_mesh(object: &Object, scene_file: &Location, folder: &Path) -> Option<String> {
    let is_own = matches!(object.mesh, Mesh::Particles(_) | Mesh::Slices { .. } | Mesh::Billboard | Mesh::Cone { .. });
    if is_own && !matches!(object.material, Material::Flat(..)) {
        return None;
    }
    let name = format!("{:x}.f32", BuildHasherDefault::<DefaultHasher>::new().hash_one(format!("{:?}", object.mesh)));
    if !folder.join(&name).exists() {
        let geometry = object.mesh.build(scene_file).unwrap();
        let corners = geometry.indices.iter().map(|&index| &geometry.vertices[index as usize]);
        let floats = Vec::from_iter(corners.flat_map(|v| [&v.position[..], &v.normal, &v.uv, &v.color].concat()));
        std::fs::write(folder.join(&name), bytemuck::cast_slice(&floats)).unwrap();
    }
    Some(name)
}

/// As an app would give it. Images are left out.
fn given(value: &ParamValue) -> Option<Value> {
    Some(match value {
        ParamValue::Float(number) => json!(number),
        ParamValue::Bool(is_on) => json!(is_on),
        ParamValue::Int(number) => json!(number),
        ParamValue::Choice(name) => json!(name),
        ParamValue::Gradient(gradient) => json!(gradient.stops),
        ParamValue::Curve(curve) => json!(curve.points),
        ParamValue::Texture(_) | ParamValue::Volume(_) => return None,
        vector => json!(vector.components()),
    })
}
