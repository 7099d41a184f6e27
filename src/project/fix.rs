//! Fixes a parameter for an export.

use super::Project;
use crate::base::Problem;
use std::sync::Arc;

impl Project {
    /// Writes a toggle, a choice or a whole number into the code that is exported from now on. It is then no parameter,
    /// and what it does not choose is left out. `value` is as `--fix` takes it; with `None` it keeps its default.
    ///
    /// ```
    /// use fogwire::base::Location;
    /// use fogwire::project::Project;
    ///
    /// let mut project = Project::load(&Location::new("builtin:vertical_fog"))?;
    /// assert!(project.fix("threshold", Some("true")).is_err(), "that is a float");
    /// # Ok::<(), fogwire::base::Problem>(())
    /// ```
    pub fn fix(&mut self, name: &str, value: Option<&str>) -> Result<(), Problem> {
        let params = &mut Arc::make_mut(&mut self.graph).params;
        let in_file = |problem: Problem| problem.in_file(&self.file);
        let Some(param) = params.get_mut(name) else {
            let fixable = params.iter().filter(|(_, param)| param.value.is_discrete());
            let problem = Problem::error(format!("the graph has no parameter `{name}` to fix"));
            return Err(in_file(problem.offer(name, fixable.map(|(name, _)| name.as_str()))));
        };
        if !param.value.is_discrete() {
            let message = format!(
                "`{name}` is {}, and only a toggle, a choice or a whole number can be fixed",
                param.value.noun()
            );
            return Err(in_file(Problem::error(message)));
        }
        if let Some(text) = value {
            let explained = |problem: Problem| Problem { message: format!("`{name}`: {}", problem.message), ..problem };
            param.value = param.parse(text).map_err(explained).map_err(in_file)?;
        }
        param.is_fixed = true;
        Ok(())
    }
}
