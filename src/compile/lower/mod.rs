//! Evaluates nodes on demand into instructions.
//!
//! A node's value depends on its context, so one node can give several instructions. Evaluation uses an explicit
//! stack: a step that lacks an input pushes it, gives `None`, and runs again once that input is known.

mod back_faces;
mod builder;
mod choices;
mod discards;
mod displacement;
mod flipbook;
mod gradients;
mod images;
mod inputs;
mod live;
mod loops;
mod lowering;
mod mesh_material;
mod nodes;
mod outputs;
mod scope;
mod shift;
mod shown;
mod tangent_space;
mod unclamp;
mod variation;

pub use builder::{Args, Builder};
pub use lowering::lower;
