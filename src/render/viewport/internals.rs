//! What only tests and benchmarks ask of the viewport.

use super::state::Viewport;
use crate::render::interpreter::Interpreter;

impl Viewport {
    /// Whether the picture or a thumbnail changes with time.
    pub fn is_animated(&self) -> bool {
        self.picture_moves() || self.previews.painter.reads_time()
    }

    /// Whether an interpreter is still being built, for thumbnails or for later edits.
    pub fn is_preparing(&self) -> bool {
        self.unprepared_since.is_some() || self.renderer.interpreter.is_busy()
    }

    /// How many times a G-buffer or a shadow map has been drawn.
    pub fn reusable_passes_drawn(&self) -> usize {
        self.renderer.reusable_passes_drawn()
    }

    /// Acts from now on as if no graph's own pipeline were ever ready.
    pub fn interpret_only(&mut self) {
        self.renderer.interprets_only = true;
    }

    /// Has the driver refuse every interpreter from now on.
    pub fn break_interpreter(&mut self) {
        self.renderer.interpreter = Interpreter::invalid();
    }

    /// How many pipelines have been started so far.
    pub fn pipelines_built(&self) -> usize {
        self.renderer.context.pipelines.built
    }

    /// Acts as if the driver were still compiling what has been drawn, until the result is dropped.
    pub fn stall(&mut self) -> impl Sized + use<> {
        self.submitter.stall()
    }
}
