//! Modal dialogs: the session's questions and file choosers, Export, Record, Bake, and the command palette.

pub mod bake;
pub mod command_palette;
pub mod export;
pub mod file_chooser;
mod fixed;
pub mod image_chooser;
pub mod modal;
pub mod question;
pub mod record;
mod refusals;
pub mod stack;
pub mod system_chooser;
mod window_chooser;
