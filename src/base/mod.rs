//! What every other module builds on: files, values, problems and RON text.

mod color;
#[cfg(feature = "internals")]
pub mod comments;
#[cfg(not(feature = "internals"))]
pub(crate) mod comments;
pub(crate) mod discrete;
mod embedded;
mod file_path;
pub(crate) mod location;
pub(crate) mod outline;
mod problem;
#[cfg(feature = "internals")]
pub mod ron_text;
#[cfg(not(feature = "internals"))]
pub(crate) mod ron_text;
mod stack;
#[cfg(windows)]
mod staged_on_windows;
mod stamp;
mod unique;
#[cfg(feature = "internals")]
pub mod value;
#[cfg(not(feature = "internals"))]
pub(crate) mod value;
mod write;

internal_use!(color::{dithered_srgb, linear_from_srgb, srgb_from_linear});
internal_use!(discrete::Discrete);
internal_use!(embedded::EmbeddedFile);
pub use location::Location;
internal_use!(location::Kind);
pub use problem::{Place, Problem, Problems, Severity};
internal_use!(problem::closest);
internal_use!(stack::on_large_stack);
internal_use!(stamp::Stamp);
#[cfg(feature = "gpu")]
pub(crate) use unique::UniqueNames;
pub(crate) use unique::unique_name;
internal_use!(value::{Curve, Filter, Gradient, GradientBlend, Sampling, Texture, Value, Volume, Wrap});
internal_use!(write::{follow_links, holds, is_stream, refuse_inputs, write_all, write_atomic});

/// A node id, op, port or parameter name. Short ones need no allocation.
#[doc(hidden)]
pub type Name = smol_str::SmolStr;

/// A map that keeps the order of insertion.
#[doc(hidden)]
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// Parameters as every panel shows them: those of no group first, and then each group where its first one is listed.
pub(crate) fn in_groups<'a, T>(
    params: impl IntoIterator<Item = T>,
    group_of: impl Fn(&T) -> &'a str,
) -> OrderedMap<&'a str, Vec<T>> {
    let mut groups = OrderedMap::<&str, Vec<T>>::default();
    for param in params {
        groups.entry(group_of(&param)).or_default().push(param);
    }
    groups.sort_by_key(|group, _| !group.is_empty());
    groups
}

/// For serde's `skip_serializing_if`: files leave defaults out.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For serde's `default`.
pub(crate) fn yes() -> bool {
    true
}

/// For serde's `skip_serializing_if`, on a flag that defaults to true.
pub(crate) fn is_yes(flag: &bool) -> bool {
    *flag
}
