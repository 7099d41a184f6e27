//! The window around the panels: menus, tabs, the dock, the status bar, and the order of a frame.

pub mod actions;
pub mod app;
pub mod dock;
pub mod fonts;
pub mod menu;
pub mod preferences;
pub mod status;
pub mod tab_bar;
pub mod window;
