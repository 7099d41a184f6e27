//! The one judge of whether a scene and its graphs can be drawn together.
//!
//! `validate` is given what has been loaded, so the renderer and the exports ask it about their own copies.
//! [`load_and_validate`] loads everything itself, without a GPU. The scene's numbers are checked when it is read.

use super::assets::bake::shadow_casters;
use super::assets::reading::Reading;
use super::file::Scene;
use super::mesh::{Mesh, Meshes};
use crate::base::{Location, Name, OrderedMap, Problem, Value, closest};
use crate::codegen::ShaderRequirements;
use crate::compile::{Options, Program, compile};
use crate::document::Domain;
use crate::library::Type;
use crate::project::Project;
use rustc_hash::FxHashMap;

/// An object or a screen pass of a scene file.
#[derive(Clone, Copy)]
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
}

/// An object or a screen pass, with what came of loading its mesh and its graph.
pub(crate) struct LoadedPart<'a> {
    pub part: Part<'a>,
    /// Its own values for the graph's parameters.
    pub set: &'a OrderedMap<Name, Value>,
    /// Whether it uses the graph being shown, whose own problems the compiler has reported.
    pub uses_this: bool,
    pub program: Result<&'a Program, &'a Problem>,
    pub mesh_problem: Option<&'a Problem>,
}

/// What is wrong with a scene's parts. `requirements` are those of all their graphs together.
pub(crate) fn validate<'a>(
    scene: &Scene,
    scene_file: &Location,
    parts: impl IntoIterator<Item = LoadedPart<'a>>,
    requirements: ShaderRequirements,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut is_used = false;
    for loaded in parts {
        is_used |= loaded.uses_this;
        loaded.validate(&mut problems);
    }
    problems.extend(missing_volume(requirements, scene, scene_file));
    if !is_used {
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

impl LoadedPart<'_> {
    fn validate(&self, problems: &mut Vec<Problem>) {
        let part = self.part;
        problems.extend(self.mesh_problem.map(|problem| part.blame(problem, "mesh")));
        let program = match self.program {
            Ok(program) => program,
            Err(problem) => return problems.push(part.blame(problem, "material")),
        };
        if !self.uses_this {
            problems.extend(program.problems.0.iter().filter(|problem| problem.is_error()).cloned());
        }
        if program.is_screen() != part.is_object {
            for (name, value) in self.set {
                problems
                    .extend(self.setting_problem(program, name, value).map(|fault| part.place(fault, &["set", name])));
            }
            problems.extend(program.problem_with(self.set).map(|(name, problem)| part.place(problem, &["set", name])));
        } else if !self.uses_this {
            let message = if part.is_object {
                "a screen graph goes in `post`, not on an object"
            } else {
                "`post` takes only graphs whose domain is Screen"
            };
            problems.push(part.place(Problem::error(message), &["material"]));
        }
    }

    fn setting_problem(&self, program: &Program, name: &Name, value: &Value) -> Option<Problem> {
        let Some(param) = program.params().iter().find(|param| param.name == *name) else {
            // A scene may serve several graphs, so a name that the one being shown lacks is only a warning.
            let message = format!("the graph has no parameter `{name}`");
            let problem = if self.uses_this { Problem::warning(message) } else { Problem::error(message) };
            return Some(problem.suggest(closest(name, program.params().iter().map(|param| param.name.as_str()))));
        };
        match param.value.replaced_by(value) {
            Some(_) => None,
            None => Some(Problem::error(format!("the parameter `{name}` is a {}", Type::of(&param.value).name()))),
        }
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
    let assignments = match shown {
        Some(Shown { program, file }) => scene.assign_materials(scene_file, program.material.domain, file),
        None => scene.assign_materials(scene_file, Domain::Surface, scene_file),
    };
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
    let mut meshes = Meshes::default();
    let mut mesh_problem = |mesh: &Mesh| match mesh {
        Mesh::Model(_) => meshes.get(mesh, scene_file).err().cloned(),
        _ => None,
    };
    let mesh_problems: Vec<_> = scene.objects.iter().map(|object| mesh_problem(&object.mesh)).collect();

    let mut parts = Vec::new();
    for assignment in &assignments {
        let part = Part { scene_file, is_object: assignment.object.is_some(), index: assignment.index };
        for (name, value) in assignment.object.iter().flat_map(|object| &object.set) {
            if let Some(path) = value.path()
                && let Err(problem) = Reading::plain(value).load(&scene_file.join(path))
            {
                problems.push(part.place(problem.seen_from(scene_file), &["set", name]));
            }
        }
        let mesh_problem = assignment.object.and_then(|_| mesh_problems[assignment.index].as_ref());
        let program = match (&assignment.graph, shown) {
            (Some(file), _) => programs[file].as_ref(),
            (None, Some(shown)) => Ok(shown.program),
            (None, None) => {
                problems.extend(mesh_problem.map(|problem| part.blame(problem, "mesh")));
                continue;
            }
        };
        parts.push(LoadedPart {
            part,
            set: &assignment.set,
            uses_this: assignment.graph.is_none(),
            program,
            mesh_problem,
        });
    }
    // Every warning is about the graph being shown.
    let found = validate(scene, scene_file, parts, requirements);
    problems.extend(found.into_iter().filter(|problem| shown.is_some() || problem.is_error()));
    if requirements.light_volume && !problems.iter().any(Problem::is_error) {
        problems.extend(shadow_casters(scene, scene_file, &mut meshes).err());
    }
    problems
}
