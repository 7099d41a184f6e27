//! Slow things that the user asked for, done off the window's thread.

use super::Editor;
use super::task::Task;
use crate::base::Problems;

/// What is left to do on the window's thread.
type Ending = Box<dyn FnOnce(&mut Editor) + Send>;

pub struct Job {
    /// Such as "Exporting".
    pub doing: &'static str,
    task: Option<Task<Ending>>,
}

impl Editor {
    /// Runs `work` on another thread, and then `done` here. A failure is reported instead.
    pub(super) fn in_background<T: Send + 'static, E: Into<Problems>>(
        &mut self,
        doing: &'static str,
        work: impl FnOnce() -> Result<T, E> + Send + 'static,
        done: impl FnOnce(&mut Editor, T) + Send + 'static,
    ) {
        let task = Task::spawn(&self.ctx, move || -> Ending {
            match work().map_err(Into::into) {
                Ok(result) => Box::new(move |editor| done(editor, result)),
                Err(problems) => Box::new(move |editor| editor.report(&format!("{doing} failed"), problems)),
            }
        });
        self.jobs.push(Job { doing, task: Some(task) });
    }

    pub(super) fn finish_jobs(&mut self) {
        self.code.collect();
        let finished: Vec<_> = self.jobs.iter_mut().filter_map(|job| Task::finish(&mut job.task)).collect();
        self.jobs.retain(|job| job.task.is_some());
        finished.into_iter().for_each(|done| done(self));
    }

    /// Lets files that are being written get written before the process ends.
    pub(super) fn wait_for_jobs(&mut self) {
        self.jobs.drain(..).filter_map(|job| job.task).for_each(Task::wait);
    }

    /// Whether work on another thread is still to show.
    pub fn is_working(&self) -> bool {
        !self.jobs.is_empty()
            || self.code.is_working()
            || self.fonts.is_searching()
            || self.stage().is_some_and(|stage| stage.baker.progress().is_some())
            || self.preview.as_ref().is_some_and(|preview| preview.is_working())
    }
}
