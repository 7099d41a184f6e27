//! An effect with all that it takes to draw it elsewhere: a JSON manifest, and the files that the manifest names.

mod assets;
mod material;
mod reflect;
mod setting;

pub(super) use assets::Asset;
pub(super) use reflect::resources;

use super::formats::{glb, json_text, picture};
use super::output::Files;
use super::shader::{Compiled, ShaderOptions};
use super::{Options, Target};
use crate::base::{Location, Name, OrderedMap, Problem, Problems, Value};
use crate::codegen::ShaderRequirements;
use crate::document::Blend;
use crate::project::Project;
use crate::scene::validate::{LoadedPart, Part, validate};
use crate::scene::{Image, Mesh, Object, Scene, bake, box_corners, scene_of, transformed_box};
use assets::{Assets, Owner, PlacedMesh};
use serde_json::{Value as Json, json};
use std::sync::Arc;

/// The version of the manifest's format.
const VERSION: u32 = 1;

pub(super) struct Bundle {
    /// What its files are named after.
    pub stem: String,
    pub effect: Compiled,
    pub manifest: Json,
    /// By the path from the manifest. The effect's own shader is not among them.
    pub assets: OrderedMap<String, Asset>,
    pub warnings: Problems,
}

/// An object or a screen pass of the scene.
struct Role<'a> {
    part: Part<'a>,
    object: Option<(&'a Object, PlacedMesh)>,
    /// `None` for the effect.
    graph: Option<Location>,
    set: OrderedMap<Name, Value>,
}

impl Role<'_> {
    fn owner(&self) -> Owner {
        if self.graph.is_none() { Owner::Effect } else { Owner::Scenery }
    }
}

impl Bundle {
    pub fn new(project: &Project, options: &Options, stem: &str) -> Result<Bundle, Problems> {
        let (scene, scene_file) = match options.scene.clone() {
            Some(given) => given,
            None => {
                let file = scene_of(&project.graph, &project.file);
                let missing = |problem: Problem| problem.seen_from(&project.file).at(["scene"]);
                file.check(crate::base::Kind::Scene).map_err(missing)?;
                (Arc::new(Scene::load(&file)?), file)
            }
        };
        let with_scenery = options.target == Target::Html || options.target == Target::Wgsl && !options.effect_only;
        let mut assets = Assets::new(stem);
        let roles = cast(project, (&scene, &scene_file), with_scenery, &mut assets)?;
        let multisampled = options.multisampled && !options.target.is_self_contained();

        // The effect comes first, so that an image that it shares with the scenery lies beside it.
        let mut graphs: OrderedMap<Option<Location>, (Compiled, Json)> = OrderedMap::default();
        for role in [None].into_iter().chain(roles.iter().map(Some)) {
            let graph = role.and_then(|role| role.graph.clone());
            if graphs.contains_key(&graph) {
                continue;
            }
            let load = |role: &Role, file| Project::load(file).map_err(|problem| role.part.blame(&problem, "material"));
            let other = role.zip(graph.as_ref()).map(|(role, file)| load(role, file)).transpose()?;
            let wearers = roles.iter().filter(|role| role.graph == graph);
            let faces_camera = Some(wearers.flat_map(|role| &role.object).any(|(_, mesh)| mesh.faces_camera));
            let source = other.as_ref().unwrap_or(project);
            let compiled = Compiled::new(source, &ShaderOptions { function: false, multisampled, faces_camera })?;
            let owner = role.map_or(Owner::Effect, Role::owner);
            let shader = match owner {
                Owner::Effect => format!("{stem}.wgsl"),
                _ => assets.add(owner, &source.file.stem(), "wgsl", Asset::Shader(compiled.shader.text.clone())),
            };
            let described = material::describe(&compiled, &shader, &source.file, owner, &mut assets)?;
            graphs.insert(graph, (compiled, described));
        }

        let needs = graphs.values().fold(ShaderRequirements::default(), |needs, (compiled, _)| {
            needs | ShaderRequirements::of(&compiled.program)
        });
        let (mut objects, mut post, mut casters) = (Vec::new(), Vec::new(), Vec::new());
        for role in &roles {
            let (index, _, (compiled, _)) = graphs.get_full(&role.graph).expect("every graph has been compiled");
            let material = index.checked_sub(1).map_or("effect".into(), Json::from);
            let Some((object, mesh)) = &role.object else {
                post.push(json!({"material": material, "values": {}}));
                continue;
            };
            let values = material::own_values(compiled, &role.set, &scene_file, role.owner(), &mut assets)
                .map_err(|problem| role.part.blame(&problem, "set"))?;
            let casts_shadow = object.shadow && compiled.program.material.blend == Blend::Opaque;
            if casts_shadow && needs.shadow {
                let [low, high] = transformed_box(object.world_from_local(0.0), mesh.bounds.0, mesh.bounds.1);
                casters.extend(box_corners(low, high));
            }
            objects.push(json!({
                "name": object.name, "material": material, "mesh": mesh.described,
                "world_from_local": object.world_from_local(0.0), "spin": object.spin,
                "casts_shadow": casts_shadow, "values": values,
                "particles": if let Mesh::Particles(emitter) = object.mesh { json!(emitter) } else { Json::Null },
            }));
        }
        // Bevy has no binding for it, and says so at the node.
        let reads_bake = needs.light_volume && !matches!(options.target, Target::Bevy | Target::BevyWesl);
        let parts = roles.iter().map(|role| LoadedPart {
            part: role.part,
            set: &role.set,
            uses_this: role.graph.is_none(),
            program: Ok(&graphs[&role.graph].0.program),
            mesh_problem: None,
        });
        let problems = validate(&scene, &scene_file, parts, ShaderRequirements { light_volume: reads_bake, ..needs });
        let problems = Problems([graphs[0].0.warnings.0.clone(), problems].concat()).into_result()?;

        let mut described = setting::describe(&scene, casters);
        if reads_bake {
            let volume = bake(&scene, &scene_file, |_| true)?.to_image();
            described["light_volume"] = assets.add_image(Owner::Effect, "light_volume", volume, true);
        }
        let mut graphs = graphs.into_values();
        let (effect, effect_described) = graphs.next().expect("the effect is the first");
        (described["objects"], described["post"]) = (objects.into(), post.into());
        described["materials"] = graphs.map(|(_, described)| described).collect();
        if with_scenery {
            described["finish"] = setting::finish(&scene, &mut assets);
        }
        let manifest = json!({
            "generator": "Fogwire",
            "version": VERSION,
            "conventions": {
                "color_space": "linear, with sRGB primaries", "world": "right-handed, Y up", "front_face": "ccw",
                "matrices": "column-major", "uv_origin": "top left", "clip_depth": "0 to 1, standard or reversed",
            },
            "effect": effect_described,
            "scene": described,
        });
        Ok(Bundle { stem: stem.to_owned(), effect, manifest, assets: assets.files, warnings: problems })
    }

    /// The pixels for one of the effect's bindings.
    pub fn image(&self, binding: &str) -> Option<&Image> {
        let described =
            self.manifest["effect"]["bindings"].as_array()?.iter().find(|found| found["name"] == binding)?;
        match self.assets.get(described["value"]["file"].as_str()?)? {
            Asset::Texture(image) | Asset::Volume(image) => Some(image),
            _ => None,
        }
    }

    /// Adds the manifest and the files that it names.
    pub fn add_companions(&self, files: &mut Files) -> Result<(), Problem> {
        files.add(&format!("{}.json", self.stem), json_text(&self.manifest));
        for (path, asset) in &self.assets {
            match asset {
                Asset::Shader(text) => files.add(path, text.as_str()),
                Asset::Meshes(meshes) => files.add(path, glb(meshes)),
                Asset::Texture(image) | Asset::Volume(image) => files.add(path, picture(image)?),
            }
        }
        Ok(())
    }
}

/// Decides what each object and screen pass wears, as the viewport does, and builds the meshes.
fn cast<'a>(
    project: &Project,
    (scene, scene_file): (&'a Scene, &'a Location),
    with_scenery: bool,
    assets: &mut Assets,
) -> Result<Vec<Role<'a>>, Problem> {
    let mut roles = Vec::new();
    for casting in scene.assign_materials(scene_file, project.graph.settings.material.domain, &project.file) {
        if !with_scenery && casting.graph.is_some() {
            continue;
        }
        let part = Part { scene_file, is_object: casting.object.is_some(), index: casting.index };
        let mut role = Role { part, object: None, graph: casting.graph, set: casting.set };
        if let Some(object) = casting.object {
            let mesh = assets.mesh(role.owner(), object, scene_file, scene.camera.eye);
            role.object = Some((object, mesh.map_err(|problem| part.blame(&problem, "mesh"))?));
        }
        roles.push(role);
    }
    Ok(roles)
}
