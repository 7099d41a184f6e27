//! Finds, without a GPU, what would keep a scene or a graph from being drawn.

use crate::base::{Location, Name, OrderedMap, Problem, Value, closest};
use crate::codegen::ShaderRequirements;
use crate::compile::{Options, Program, compile};
use crate::library::Type;
use crate::project::Project;
use crate::scene::{Material, Mesh, Meshes, Reading, Scene};
use rustc_hash::FxHashMap;

/// An object or a screen pass of a scene file.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub scene_file: &'a Location,
    pub is_object: bool,
    pub index: usize,
}

impl Part<'_> {
    pub fn place(&self, problem: Problem, field: &[&str]) -> Problem {
        let list = if self.is_object { "objects" } else { "post" };
        problem.in_file(self.scene_file).at([&[list, &self.index.to_string()], field].concat())
    }

    /// Restates a problem with a file that one of its fields names.
    pub fn blame(&self, problem: &Problem, field: &str) -> Problem {
        self.place(problem.clone().seen_from(self.scene_file), &[field])
    }

    /// What is wrong with its wearing a graph, given its own values for the parameters.
    pub fn wearing(&self, program: &Program, set: &OrderedMap<Name, Value>, is_this: bool) -> Vec<Problem> {
        if program.is_screen() == self.is_object {
            let message = if self.is_object {
                "a screen graph goes in `post`, not on an object"
            } else {
                "`post` takes only graphs whose domain is Screen"
            };
            return Vec::from_iter((!is_this).then(|| self.place(Problem::error(message), &["material"])));
        }
        let fault = |name: &Name, value: &Value| {
            let Some(param) = program.params().iter().find(|param| param.name == *name) else {
                // A scene may serve several graphs, so a name that the one being shown lacks is only a warning.
                let message = format!("the graph has no parameter `{name}`");
                let problem = if is_this { Problem::warning(message) } else { Problem::error(message) };
                return Some(problem.suggest(closest(name, program.params().iter().map(|param| param.name.as_str()))));
            };
            let kind = Type::of(&param.value).name();
            param
                .value
                .replaced_by(value)
                .is_none()
                .then(|| Problem::error(format!("the parameter `{name}` is a {kind}")))
        };
        set.iter().filter_map(|(name, value)| Some(self.place(fault(name, value)?, &["set", name]))).collect()
    }
}

pub(crate) fn missing_volume(needs: ShaderRequirements, scene: &Scene, scene_file: &Location) -> Option<Problem> {
    let message = "a graph reads `baked_light`, and this scene has no `light_volume` to bake";
    (needs.light_volume && scene.light_volume.is_none()).then(|| Problem::error(message).in_file(scene_file))
}

/// The compiler's problems, and the images that cannot be decoded.
pub fn audit_graph(program: &Program, file: &Location) -> Vec<Problem> {
    let faults = program.slots.iter().enumerate().filter_map(|(index, slot)| {
        Some(program.at_slot(Reading::of(&slot.value).load(slot.image.as_ref()?).err()?.seen_from(file), index))
    });
    program.problems.0.iter().cloned().chain(faults).collect()
}

/// The problems of a scene's meshes and graphs. `this` is the graph being shown, whose own problems are left out.
pub fn audit_scene(scene: &Scene, scene_file: &Location, this: Option<(&Program, &Location)>) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut needs = this.map(|(program, _)| ShaderRequirements::of(program)).unwrap_or_default();
    let mut programs: FxHashMap<Location, Result<Program, Problem>> = FxHashMap::default();
    let mut meshes = Meshes::default();
    let objects = scene.objects.iter().enumerate().map(|(index, object)| (index, &object.material, Some(object)));
    for (index, material, object) in
        objects.chain(scene.post.iter().enumerate().map(|(index, material)| (index, material, None)))
    {
        let part = Part { scene_file, is_object: object.is_some(), index };
        if let Some(mesh @ Mesh::Gltf(_)) = object.map(|object| &object.mesh) {
            problems.extend(meshes.get(mesh, scene_file).err().map(|problem| part.blame(problem, "mesh")));
        }
        let set = object.map(|object| object.set.clone()).unwrap_or_default();
        for (name, value) in &set {
            let fault = value.path().and_then(|path| Reading::of(value).load(&scene_file.join(path)).err());
            problems.extend(fault.map(|problem| part.place(problem.seen_from(scene_file), &["set", name])));
        }
        let other = if let Material::Graph(path) = material { Some(scene_file.join(path)) } else { None };
        match other.filter(|file| this.is_none_or(|(_, own)| own != file)) {
            Some(file) => {
                let program = programs.entry(file.clone()).or_insert_with(|| {
                    let program = compile(Project::load(&file)?.source(), &Options::default());
                    problems.extend(audit_graph(&program, &file).into_iter().filter(Problem::is_error));
                    needs = needs | ShaderRequirements::of(&program);
                    Ok(program)
                });
                problems.extend(program.as_ref().map_or_else(
                    |problem| vec![part.blame(problem, "material")],
                    |program| part.wearing(program, &set, false),
                ));
            }
            None if matches!(material, Material::Flat(..) | Material::Matte(..)) => {}
            None => problems.extend(this.iter().flat_map(|(program, _)| part.wearing(program, &set, true))),
        }
    }
    problems.extend(missing_volume(needs, scene, scene_file));
    problems
}
