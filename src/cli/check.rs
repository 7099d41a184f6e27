//! `fogwire check`.

use super::console::report;
use crate::base::{Kind, Location, Problem, Problems, on_large_stack, ron_text};
use crate::codegen::wgsl;
use crate::compile::{Options, compile};
use crate::project::Project;
use crate::scene::validate::{Shown, image_problems, load_and_validate};
use crate::scene::{Scene, scene_of};
use crate::wgsl::validate;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Graph files; a scene file is checked too
    #[arg(required = true)]
    graphs: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let problems = arguments.graphs.iter().map(Location::new).flat_map(|file| check(&file));
    let warnings = Problems::from_iter(problems).into_result()?;
    report(&warnings);
    Ok(())
}

fn check(file: &Location) -> Vec<Problem> {
    let project = match Project::load(file) {
        Ok(project) => project,
        Err(_) if is_scene(file) => {
            return Scene::load(file)
                .map_or_else(|problem| vec![problem], |scene| load_and_validate(&scene, file, None));
        }
        Err(problem) => return vec![problem],
    };
    let program = compile(project.source(), &Options::default());
    let mut problems = program.problems.0.clone();
    problems.extend(image_problems(&program, file));
    // Each piece of users' code has been checked alone. This checks them together, as an export does.
    if !program.problems.has_errors() && program.callees.iter().any(|callee| callee.function.module.is_some()) {
        let shader = wgsl(&program);
        problems
            .extend(on_large_stack(|| validate(&shader.text).err()).map(|invalid| shader.blame(invalid).in_file(file)));
    }
    let scene_file = scene_of(&project.graph, file);
    // The compiler has reported a scene that is missing.
    if scene_file.check(Kind::Scene).is_ok() {
        match Scene::load(&scene_file) {
            Ok(scene) => {
                problems.extend(load_and_validate(&scene, &scene_file, Some(Shown { program: &program, file })))
            }
            Err(problem) => problems.push(problem),
        }
    }
    problems
}

/// Whether a file that is not a graph was meant as a scene, as when a command is given `*.ron`.
pub fn is_scene(file: &Location) -> bool {
    file.read_text(Kind::Scene).is_ok_and(|text| ron_text::meant_as(&text) == Some(Kind::Scene))
}
