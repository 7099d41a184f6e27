//! What every format's decoder takes and gives.

use crate::base::Problem;
use image::DynamicImage;

pub struct Decoded {
    pub pixels: DynamicImage,
    /// Whether the file says that its colours are multiplied by their alpha.
    pub is_premultiplied: bool,
}

/// Refuses a width and height, before any memory is taken for them.
pub type CheckSize<'a> = &'a dyn Fn([u32; 2]) -> Result<(), Problem>;

pub fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::error(format!("cannot decode the image: {cause}"))
}
