//! What the order of passes depends on, for one object or screen graph.

use crate::codegen::ShaderRequirements;
use crate::compile::Program;
use crate::document::{Blend, Material};
use serde::Serialize;

/// When a graph is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Queue {
    Opaque,
    /// After the opaque objects, since it blends with them or reads them.
    Late,
    /// Over the finished linear picture.
    Screen,
}

impl Queue {
    pub fn of(program: &Program, requirements: ShaderRequirements) -> Queue {
        if program.is_screen() {
            Queue::Screen
        } else if program.material.blend != Blend::Opaque || requirements.scene() || program.is_preview {
            Queue::Late
        } else {
            Queue::Opaque
        }
    }
}

/// An object or a screen graph.
#[derive(Clone, Copy, Debug)]
pub struct Drawable {
    pub material: Material,
    pub requirements: ShaderRequirements,
    pub queue: Queue,
    /// It uses the graph being shown.
    pub uses_this: bool,
    /// The object's `shadow`.
    pub may_cast_shadow: bool,
}

impl Drawable {
    /// What its shader reads, and what the passes that enlarge it do.
    pub fn reads(&self) -> ShaderRequirements {
        self.requirements.reduced_if(self.material.is_reduced())
    }

    pub fn casts_shadow(&self) -> bool {
        self.may_cast_shadow && self.material.blend == Blend::Opaque
    }
}
