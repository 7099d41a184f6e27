//! What every other module builds on: files, values, problems and RON text.

mod color;
pub mod comments;
mod file_path;
pub mod location;
pub(crate) mod outline;
pub mod problem;
pub mod ron_text;
mod stack;
mod stamp;
pub mod value;
mod write;

pub use color::{dithered_srgb, linear_from_srgb, srgb_from_linear};
pub use location::{Kind, Location};
pub use problem::{Place, Problem, Problems, Severity, closest};
pub use stack::on_large_stack;
pub use stamp::Stamp;
pub use value::{Curve, Filter, Gradient, GradientBlend, Sampling, Texture, Value, Volume, Wrap};
pub use write::{follow_links, holds, is_stream, refuse_inputs, write_all, write_atomic};

/// A node id, op, port or parameter name. Short ones need no allocation.
pub type Name = smol_str::SmolStr;

/// A map that keeps the order of insertion.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// For serde's `skip_serializing_if`: files leave defaults out.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For serde's `default`.
pub fn yes() -> bool {
    true
}

/// For serde's `skip_serializing_if`, on a flag that defaults to true.
pub fn is_yes(flag: &bool) -> bool {
    *flag
}
