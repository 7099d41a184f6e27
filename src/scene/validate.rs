//! The one judge of whether a scene and its graphs can be drawn together.
//!
//! `validate` is given what has been loaded, so the renderer and the exports ask it about their own copies.
//! [`load_and_validate`] loads everything itself, without a GPU. The scene's numbers are checked when it is read.

use super::assets::blockers::shadow_casters;
use super::assets::environment::panorama::Panorama;
use super::assets::reading::Reading;
use super::file::Scene;
use super::materials::MaterialField;
use super::mesh::{Mesh, Meshes};
use super::model::Model;
use super::object::Material;
use crate::base::{Kind, Location, Name, OrderedMap, Problem, Value, closest};
use crate::codegen::ShaderRequirements;
use crate::compile::{Options, Program, Slot, compile};
use crate::document::Domain;
use crate::library::{MeshInput, Type};
use crate::project::Project;
use rustc_hash::{FxHashMap, FxHashSet};

/// An object or a screen pass of a scene file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Part<'a> {
    pub scene_file: &'a Location,
    pub is_object: bool,
    pub index: usize,
}

impl Part<'_> {
    fn place(&self, problem: Problem, field: &[&str]) -> Problem {
        let list = if self.is_object { "objects" } else { "post" };
        problem.in_file(self.scene_file).at([&[list, &self.index.to_string()], field].concat())
    }

    /// Restates a problem with a file that one of its fields names.
    pub fn blame(&self, problem: &Problem, field: &str) -> Problem {
        self.place(problem.clone().seen_from(self.scene_file), &[field])
    }

    /// Places a problem, or restates one with a graph, at the field that names a material.
    pub fn blame_material(&self, problem: &Problem, field: &MaterialField) -> Problem {
        let path: &[&str] = match field {
            MaterialField::Material => &["material"],
            MaterialField::Slot(name) => &["slots", name],
            MaterialField::Overlay => &["overlay"],
        };
        self.place(problem.clone().seen_from(self.scene_file), path)
    }
}

/// Restates a problem with the scene's panorama.
pub(crate) fn blame_environment(problem: &Problem, scene_file: &Location) -> Problem {
    problem.clone().seen_from(scene_file).in_file(scene_file).at(["environment", "image"])
}

/// An object's slot or a screen pass, with what came of loading its mesh and its graph.
pub(crate) struct LoadedPart<'a> {
    pub part: Part<'a>,
    pub field: &'a MaterialField,
    /// Its own values for the graph's parameters.
    pub set: &'a OrderedMap<Name, Value>,
    /// Whether it uses the graph being shown, whose own problems the compiler has reported.
    pub uses_this: bool,
    pub program: Result<&'a Program, &'a Problem>,
    /// `None` if there is no mesh, or it has not been loaded.
    pub model: Option<Result<&'a Model, &'a Problem>>,
}

/// What is wrong with a scene's parts. `requirements` are those of all their graphs together.
pub(crate) fn validate<'a>(
    scene: &Scene,
    scene_file: &Location,
    parts: impl IntoIterator<Item = LoadedPart<'a>>,
    requirements: ShaderRequirements,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let parts = Vec::from_iter(parts);
    for siblings in parts.chunk_by(|a, b| a.part == b.part) {
        problems.extend(mesh_problems(scene, siblings[0].part, siblings[0].model));
        problems.extend(preset_problem(scene, siblings));
        for loaded in siblings {
            loaded.validate(siblings, &mut problems);
        }
    }
    problems.extend(missing_volume(requirements, scene, scene_file));
    if !parts.iter().any(|loaded| loaded.uses_this) {
        let problem =
            Problem::warning("nothing in the scene uses the graph").with_help("give an object `material: This`");
        problems.push(problem.in_file(scene_file).at(["objects"]));
    }
    problems
}

pub(crate) fn missing_volume(
    requirements: ShaderRequirements,
    scene: &Scene,
    scene_file: &Location,
) -> Option<Problem> {
    let message = "a graph reads `baked_light`, and this scene has no `light_volume` to bake";
    (requirements.light_volume && scene.light_volume.is_none()).then(|| Problem::error(message).in_file(scene_file))
}

/// Why an object's model could not be read, or else what was left out of it, and what the object names and it lacks.
fn mesh_problems(scene: &Scene, part: Part, model: Option<Result<&Model, &Problem>>) -> Vec<Problem> {
    let model = match model {
        Some(Ok(model)) => model,
        Some(Err(problem)) => return vec![part.blame(problem, "mesh")],
        None => return Vec::new(),
    };
    let names = || model.slots.iter().map(|slot| slot.name.as_str());
    let missing = scene.objects[part.index].slots.keys().filter(|name| !names().any(|own| own == *name));
    let problem = |name: &Name| Problem::error(format!("the mesh has no slot `{name}`")).offer(name, names());
    let mut problems: Vec<_> = missing.map(|name| part.place(problem(name), &["slots", name])).collect();
    let clip = scene.objects[part.index].animation.as_deref().map(|name| model.clip(name));
    problems.extend(clip.and_then(Result::err).map(|problem| part.place(problem, &["animation"])));
    problems.extend(model.warnings.iter().map(|warning| part.blame(warning, "mesh")));
    problems
}

/// That none of an object's graphs has the preset that it names. `siblings` are all its slots and overlays.
fn preset_problem(scene: &Scene, siblings: &[LoadedPart]) -> Option<Problem> {
    let part = siblings[0].part;
    let object = scene.objects.get(part.index).filter(|_| part.is_object)?;
    let name = object.preset.as_ref()?;
    let programs: Vec<&Program> = siblings.iter().map(|sibling| sibling.program.ok()).collect::<Option<_>>()?;
    let uses_this = siblings.iter().any(|sibling| sibling.uses_this);
    let lacks_its_graph = !uses_this && object.materials().any(|material| *material == Material::This);
    if lacks_its_graph || programs.iter().any(|program| program.presets.contains_key(name)) {
        return None;
    }
    // As with a value, the scene may serve another graph that has it.
    let message = format!("the graph has no preset `{name}`");
    let problem = if uses_this { Problem::warning(message) } else { Problem::error(message) };
    let known = programs.iter().flat_map(|program| program.presets.keys()).map(Name::as_str);
    Some(part.place(problem.offer(name, known), &["preset"]))
}

impl LoadedPart<'_> {
    /// `siblings` are all the slots and overlays of its object, which share the object's values.
    fn validate(&self, siblings: &[LoadedPart], problems: &mut Vec<Problem>) {
        let part = self.part;
        let program = match self.program {
            Ok(program) => program,
            Err(problem) => return problems.push(part.blame_material(problem, self.field)),
        };
        if !self.uses_this {
            problems.extend(program.problems.0.iter().filter(|problem| problem.is_error()).cloned());
        }
        if program.is_screen() != part.is_object {
            for (name, value) in self.set {
                let fault = setting_problem(program, name, value, siblings);
                problems.extend(fault.map(|fault| part.place(fault, &["set", name])));
            }
            problems.extend(program.problem_with(self.set).map(|(name, problem)| part.place(problem, &["set", name])));
        } else if !self.uses_this {
            let message = if part.is_object {
                "a screen graph goes in `post`, not on an object"
            } else {
                "`post` takes only graphs whose domain is Screen"
            };
            problems.push(part.blame_material(&Problem::error(message), self.field));
        }
    }
}

fn setting_problem(program: &Program, name: &Name, value: &Value, siblings: &[LoadedPart]) -> Option<Problem> {
    let named = |slot: &&Slot| slot.name == *name && (slot.is_param || slot.is_fixed && slot.discrete.is_some());
    let Some(param) = program.slots.iter().find(named) else {
        let takers = || siblings.iter().filter(|sibling| sibling.set.contains_key(name));
        let params = takers().filter_map(|sibling| sibling.program.ok()).flat_map(Program::params);
        let names: Vec<_> = params.map(|param| param.name.as_str()).collect();
        // Values for the mesh's material suit any graph, as the material itself does.
        if names.contains(&name.as_str()) || MeshInput::all().any(|input| input.name() == *name) {
            return None;
        }
        // A scene may serve several graphs, so a name that the one being shown lacks is only a warning.
        // In a built-in scene it is not the user's mistake at all.
        let uses_this = takers().any(|sibling| sibling.uses_this);
        if uses_this && siblings[0].part.scene_file.path().is_none() {
            return None;
        }
        let message = format!("the graph has no parameter `{name}`");
        let problem = if uses_this { Problem::warning(message) } else { Problem::error(message) };
        return Some(problem.suggest(closest(name, names)));
    };
    match param.fit(value) {
        Ok(own) if param.is_fixed && own != param.value => {
            Some(Problem::warning(format!("`{name}` is fixed in this export, so this value is not used")))
        }
        Ok(_) => None,
        Err(problem) if param.discrete.is_some() => {
            Some(Problem { message: format!("`{name}`: {}", problem.message), ..problem })
        }
        Err(_) => Some(Problem::error(format!("the parameter `{name}` is a {}", Type::of(&param.value).name()))),
    }
}

/// The images of the graph in `file` that cannot be decoded.
pub fn image_problems(program: &Program, file: &Location) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, slot) in program.slots.iter().enumerate() {
        if let Some(image) = &slot.image
            && slot.copy_of.is_none()
            && let Err(problem) = Reading::plain(&slot.value).load(image)
        {
            problems.push(program.at_slot(problem.seen_from(file), index));
        }
    }
    let mut seen = FxHashSet::default();
    for (name, preset) in &program.presets {
        for (param, value) in preset {
            // The compiler has reported a file that is missing.
            if let Some(image) = value.path().map(|path| file.join(path))
                && image.check(Kind::Texture).is_ok()
                && seen.insert(image.clone())
                && let Err(problem) = Reading::plain(value).load(&image)
            {
                problems.push(problem.seen_from(file).at(["presets", name, param]));
            }
        }
    }
    problems
}

/// The images in objects' own values that cannot be decoded.
fn own_image_problems(scene: &Scene, scene_file: &Location) -> Vec<Problem> {
    let mut faults = FxHashMap::default();
    let mut problems = Vec::new();
    for (index, object) in scene.objects.iter().enumerate() {
        for (name, value) in &object.set {
            let Some(path) = value.path() else { continue };
            let reading = Reading::plain(value);
            let fault = faults.entry((path, reading)).or_insert_with(|| reading.load(&scene_file.join(path)).err());
            let part = Part { scene_file, is_object: true, index };
            problems.extend(fault.clone().map(|fault| part.place(fault.seen_from(scene_file), &["set", name])));
        }
    }
    problems
}

/// The graph that a scene is showing.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub program: &'a Program,
    pub file: &'a Location,
}

/// Reads a scene's models, images and other graphs, and gives what is wrong with them and with the scene.
pub fn load_and_validate(scene: &Scene, scene_file: &Location, shown: Option<Shown>) -> Vec<Problem> {
    let mut meshes = Meshes::default();
    for object in scene.objects.iter().filter(|object| {
        matches!(object.mesh, Mesh::Model(_)) || !object.slots.is_empty() || object.animation.is_some()
    }) {
        _ = meshes.get(&object.mesh, scene_file);
    }
    let models: Vec<_> = scene.objects.iter().map(|object| meshes.known(&object.mesh)).collect();
    let (domain, this_file) =
        shown.map_or((Domain::Surface, scene_file), |shown| (shown.program.material.domain, shown.file));
    let assignments = scene.assign_materials(scene_file, domain, this_file, |index| models[index]?.ok());
    let mut problems = Vec::new();
    let mut requirements = shown.map(|shown| ShaderRequirements::of(shown.program)).unwrap_or_default();
    let mut programs: FxHashMap<&Location, Result<Program, Problem>> = FxHashMap::default();
    for file in assignments.iter().filter_map(|assignment| assignment.graph.as_ref()) {
        programs.entry(file).or_insert_with(|| {
            let program = compile(Project::load(file)?.source(), &Options::default());
            problems.extend(image_problems(&program, file));
            requirements = requirements | ShaderRequirements::of(&program);
            Ok(program)
        });
    }
    if let Some(environment) = &scene.environment
        && let Err(problem) = Panorama::load(&scene_file.join(&environment.image))
    {
        problems.push(blame_environment(&problem, scene_file));
    }

    problems.extend(own_image_problems(scene, scene_file));
    let no_values = OrderedMap::default();
    let mut using_this = Vec::new();
    let mut parts = Vec::new();
    for assignment in &assignments {
        let part = Part { scene_file, is_object: assignment.object.is_some(), index: assignment.index };
        let model = assignment.object.and_then(|_| models[assignment.index]);
        let program = match (&assignment.graph, shown) {
            (Some(file), _) => programs[file].as_ref(),
            (None, Some(shown)) => Ok(shown.program),
            (None, None) => {
                using_this.push(part);
                continue;
            }
        };
        let uses_this = assignment.graph.is_none();
        parts.push(LoadedPart { part, field: &assignment.field, set: &assignment.set, uses_this, program, model });
    }
    // The graph that is not known here may be the one that an object's values are for.
    for loaded in parts.iter_mut().filter(|loaded| using_this.contains(&loaded.part)) {
        loaded.set = &no_values;
    }
    // Every warning but a model's is about the graph being shown.
    let found = validate(scene, scene_file, parts, requirements);
    problems.extend(found.into_iter().filter(|problem| shown.is_some() || problem.is_error()));
    if shown.is_none() {
        for (index, model) in models.iter().enumerate() {
            let all = mesh_problems(scene, Part { scene_file, is_object: true, index }, *model);
            problems.extend(all.into_iter().filter(|problem| !problems.contains(problem)).collect::<Vec<_>>());
        }
    }
    if requirements.light_volume && !problems.iter().any(Problem::is_error) {
        problems.extend(shadow_casters(scene, scene_file, &mut meshes).err());
    }
    problems
}
