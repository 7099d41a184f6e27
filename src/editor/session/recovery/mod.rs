//! Unsaved work outlives an editor that dies.

mod prompt;
pub mod store;
