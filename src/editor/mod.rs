//! The editor. Nothing outside this module knows of egui, and neither does [`session`] within it.
//!
//! Each part imports only from those before it: `session` (documents, files, undo), `theme` and `widgets`, `canvas`,
//! `commands`, `preview` (the renderer's pictures), `panels` and `dialogs`, and `shell` (the window around them).

pub mod canvas;
mod commands;
mod dialogs;
mod examples;
mod keys;
mod panels;
mod preview;
pub mod session;
mod shell;
mod theme;
pub mod widgets;

pub use commands::command::Command;
pub use commands::panel::Panel;
pub use preview::display::Devices;
pub use shell::app::Editor;
pub use shell::desktop;
pub use shell::window::run;
