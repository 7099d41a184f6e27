//! What the user can be in the middle of: a drag, a text field, a menu or the palette.

pub mod catalog;
pub mod gesture;
pub mod menu;
pub mod palette;
pub mod pending_edit;
pub mod typing;
pub mod wire_drag;
