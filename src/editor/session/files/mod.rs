//! The files that the editor uses, and how it knows that one has changed.

pub mod disk_state;
pub mod file_type;
pub mod store;
