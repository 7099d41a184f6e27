//! A program as shader text, with what that shader needs of whoever draws it.

mod blame;
mod requirements;
mod wgsl;

pub use blame::{at_user_of, user_of};
pub use requirements::ShaderRequirements;
pub use wgsl::*;
