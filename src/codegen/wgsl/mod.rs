//! A program as WGSL: core functions that have no bindings, inside entry points that supply them.

mod body;
pub(super) mod calls;
pub(super) mod core;
pub(super) mod declare;
pub(super) mod entry;
mod expression;
mod file_names;
pub(super) mod gradients;
pub(super) mod header;
pub(super) mod interface;
mod modes;
mod names;
mod output;
pub(super) mod shader;
mod shortcuts;
mod stage;
mod usage;
