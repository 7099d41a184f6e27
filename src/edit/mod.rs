//! Everything that a user can do to a graph, each as a series of edits, and where its nodes stand.
//!
//! No function here ends the undo step: the caller knows where a gesture ends.

mod arrange;
mod baked;
mod choices;
mod clipboard;
mod cutout;
mod editing;
mod equivalence;
mod frames;
mod graph;
mod groups;
mod keys;
pub mod layout;
pub mod metrics;
mod nodes;
mod params;
mod port_names;
mod portals;
mod ports;
mod presets;
mod quality;
mod query;
mod subgraph;
mod wire_types;
mod wires;

pub use arrange::{Alignment, align, place};
pub use baked::BakedImage;
pub use choices::{add_choice, move_choice, remove_choice, rename_choice};
pub use clipboard::clipboard;
pub use cutout::Cutout;
pub use editing::{Editing, Ids};
pub use frames::{add_frame, join_frame, leave_frames, update_frame};
pub use graph::{replace_graph, set_material};
pub use groups::{move_group, move_param_to, remove_group, rename_group, set_group};
pub use keys::{key_time, move_key, remove_key, set_key, update_animation};
pub use nodes::{rename_node, set_muted, set_text};
pub use params::{add_param, move_param, param_uses, remove_param, rename_param, set_number_type, set_param};
pub use portals::portal_name;
pub use presets::{add_preset, copy_values, remove_preset, rename_preset, revert_value, set_value};
pub use quality::{Quality, StepCounts};
pub use query::{downstream, is_sink, unused_name, upstream};
pub use wires::{best_input, best_output, default_value, set_image, would_cycle};
