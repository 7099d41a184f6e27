//! The passes that make a picture, as plain data with no GPU in it.
//!
//! [`Drawables::passes`] is the one place that decides what is drawn when. The renderer runs its list, and an export's
//! manifest carries it to the page and to users' engines.

mod drawable;
mod pass;
mod plan;
mod reduction;

pub use drawable::{Drawable, Queue};
pub use pass::{COARSEST_BLOOM_HEIGHT, DistanceSort, Pass};
pub use plan::Drawables;
pub use reduction::{ReducedObjects, Reduction};
