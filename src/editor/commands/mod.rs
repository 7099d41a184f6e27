//! The actions that have a name, and how the window's parts ask for them.

pub mod command;
pub mod panel;
pub mod queue;
