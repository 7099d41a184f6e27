//! What each target would say of a graph, for the Export dialog to show before anything is written.

use crate::base::{Problem, Problems};
use crate::compile::{self, compile};
use crate::export::{Shader, ShaderOptions, Target};
use crate::project::Project;

/// Errors and warnings, without the graph's own.
pub struct Refusals {
    /// In the order of [`Target::ALL`].
    by_target: Vec<Problems>,
    of_function: Problems,
}

impl Refusals {
    /// `None` if the graph has an error, which stops every target.
    pub fn find(project: &Project) -> Result<Option<Refusals>, Problem> {
        let program = compile(project.source(), &compile::Options::default());
        if program.problems.has_errors() {
            return Ok(None);
        }
        let function = Shader::new(project, &ShaderOptions { function: true, ..ShaderOptions::default() });
        let mut of_function = function.map_or_else(|problems| problems, |shader| shader.warnings);
        of_function.0.retain(|problem| !program.problems.0.contains(problem));
        let by_target = Target::ALL.into_iter().map(|target| target.refusals(&program, project)).collect();
        Ok(Some(Refusals { by_target, of_function }))
    }

    /// Errors first. `function` counts only for a target that takes it.
    pub fn of(&self, target: Target, function: bool) -> Vec<&Problem> {
        let of_function = self.of_function.0.iter().filter(|_| function && target.takes_function());
        let mut problems: Vec<_> = self.by_target[target as usize].0.iter().chain(of_function).collect();
        problems.sort_by_key(|problem| !problem.is_error());
        problems
    }
}
