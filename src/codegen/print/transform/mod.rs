//! Rewrites of the tree. `printer.rs` has their order.

mod aggregates;
mod bind_textures;
mod components;
mod effects;
mod flip;
mod functions;
mod inline;
mod local_constants;
mod lower;
mod matrices;
mod operators;
mod padding;
mod pass_variables;
mod rename;
mod simplify;
mod switches;
mod textures;

pub use bind_textures::bind_textures;
pub use flip::flip;
pub use inline::inline;
pub use local_constants::make_constants_local;
pub use lower::lower;
pub use padding::pad_uniforms;
pub use pass_variables::pass_variables;
pub use rename::rename;
