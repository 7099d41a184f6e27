//! What the interpreter is asked for.

use crate::compile::{Id, Program};
use crate::render::materials::pipelines::Purpose;
use std::sync::Arc;

/// What to compute of a program.
#[derive(Clone)]
pub struct Routine {
    pub program: Arc<Program>,
    pub purpose: Purpose,
    /// For [`Purpose::Results`], each value and the tile to store it in.
    pub stores: Vec<(Id, u32)>,
    /// Stored floats fill three components.
    pub as_colors: bool,
    /// The graph's offset moves the vertices.
    pub displaces: bool,
}

impl Routine {
    /// The program's own outputs, drawn in the picture.
    pub fn picture(program: &Arc<Program>) -> Routine {
        Routine {
            program: program.clone(),
            purpose: Purpose::Picture,
            stores: Vec::new(),
            as_colors: false,
            displaces: true,
        }
    }
}
