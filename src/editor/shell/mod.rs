//! The window around the panels: menus, tabs, the dock, the status bar, and the order of a frame.

pub mod actions;
pub mod app;
pub mod desktop;
pub mod dock;
pub mod fonts;
mod graphics;
mod input;
mod launch;
pub mod menu;
mod placement;
pub mod preferences;
mod saved_layout;
pub mod status;
pub mod tab_bar;
mod widget_data;
pub mod window;
mod workspace;
