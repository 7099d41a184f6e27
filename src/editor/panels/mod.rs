//! What each panel shows. A panel is given what it needs, and asks for the rest through `Commands`.

pub mod code;
mod comparison;
pub mod environment_fields;
pub mod gizmo;
pub mod graph;
pub mod iterations;
pub mod keys;
mod layers;
pub mod material;
mod material_menu;
mod mesh_fields;
mod object_fields;
mod outline;
pub mod parameters;
mod presets;
pub mod problems;
pub mod scene;
pub mod scene_fields;
mod shown_value;
mod solo;
pub mod start_page;
pub mod text;
pub mod time_axis;
pub mod timeline;
pub mod viewport;
pub mod volume_cost;
