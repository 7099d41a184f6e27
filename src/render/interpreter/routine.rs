//! What the interpreter is asked for.

use super::draft::Draft;
use crate::compile::{Id, Program};
use crate::render::materials::pipelines::Purpose;
use std::sync::Arc;

/// What to compute of a program.
#[derive(Clone)]
pub struct Routine {
    pub program: Arc<Program>,
    pub purpose: Purpose,
    /// For [`Purpose::Results`], what to store.
    pub stores: Vec<Store>,
    /// Stored floats fill three components.
    pub as_colors: bool,
    /// The graph's offset moves the vertices.
    pub displaces: bool,
    pub draft: Draft,
}

#[derive(Clone, Copy)]
pub struct Store {
    pub value: Id,
    /// For a value from a loop, [`Iterated::is_reached`](crate::compile::Iterated::is_reached).
    pub is_reached: Option<Id>,
    pub tile: u32,
}

impl Store {
    pub fn operands(&self) -> impl Iterator<Item = Id> + use<> {
        [self.value].into_iter().chain(self.is_reached)
    }
}

impl Routine {
    /// The program's own outputs, drawn on its meshes.
    pub fn picture(program: &Arc<Program>) -> Routine {
        Routine {
            program: program.clone(),
            purpose: Purpose::Picture,
            stores: Vec::new(),
            as_colors: false,
            displaces: true,
            draft: Draft::default(),
        }
    }
}
