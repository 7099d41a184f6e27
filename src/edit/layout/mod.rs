//! Places nodes automatically: left to right, with no overlaps, and each frame's nodes together.

mod bounds;
mod group;
mod layered;
mod overlap;
mod place;

pub use bounds::Bounds;
pub use place::{Positions, REACH, complete, place_missing, remove_overlaps, tidy, tidy_only};
