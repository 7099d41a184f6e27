//! Places nodes automatically: left to right, with a clear way for each wire, and each frame's or loop's nodes together.

mod bounds;
mod clusters;
mod columns;
mod diagram;
mod layered;
mod overlap;
mod place;
mod skyline;
mod stacking;
mod zones;

pub use bounds::Bounds;
#[cfg(feature = "internals")]
pub use place::tidy;
pub use place::{Positions, REACH, complete, place_missing, remove_overlaps, tidy_only};
pub use zones::zone_members;
