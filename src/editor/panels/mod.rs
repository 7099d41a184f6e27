//! What each panel shows. A panel is given what it needs, and asks for the rest through `Commands`.

pub mod code;
pub mod environment_fields;
pub mod gizmo;
pub mod graph;
pub mod material;
mod material_menu;
mod mesh_fields;
mod object_fields;
mod outline;
pub mod parameters;
pub mod problems;
pub mod scene;
pub mod scene_fields;
pub mod start_page;
pub mod text;
pub mod timeline;
pub mod viewport;
