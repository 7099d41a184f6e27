//! Bakes graphs to images: a node to a texture or a volume, and a marched volume to a six-way flipbook.

mod flipbook;
mod march;
mod output;
mod part;
mod pixels;
mod sprite;
mod stage;
mod texture;

pub use flipbook::{FlipbookRecipe, MAX_GRID};
pub use output::{Baked, Progress, Recipe};
pub use part::Part;
pub use stage::{MAX_SIDE, Subject};
pub use texture::{Format, MAX_VOXELS_A_SIDE, Shape, TextureRecipe};
