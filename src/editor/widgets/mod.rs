//! Editors for values, shared by the nodes and the parameter panel. They take their size from the `Ui`'s style.

mod arithmetic;
mod color;
mod curve;
mod discrete;
mod field;
pub mod fuzzy;
mod gradient;
mod hints;
mod image;
mod name_field;
mod number;
mod typing;
mod value;

pub use color::{display_color, type_color};
pub use field::{Field, fit_text, select_all};
pub use hints::Hints;
pub use name_field::NameField;
pub use number::short_number;
pub use value::{Edited, value_editor, value_editor_in};
