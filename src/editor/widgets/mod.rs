//! Editors for values, shared by the nodes and the parameter panel. They take their size from the `Ui`'s style.

mod arithmetic;
mod color;
mod color_picker;
mod curve;
mod discrete;
mod eyedropper;
mod field;
pub mod fuzzy;
mod gradient;
mod hints;
mod image;
mod image_list;
mod name_field;
mod number;
mod swatches;
mod thumbnails;
mod tile;
mod typing;
mod value;

pub use color::{display_color, type_color};
pub use eyedropper::ToneMappedArea;
pub use field::{Field, fit_text, select_all};
pub use hints::Hints;
pub use image_list::ImageContext;
pub use name_field::NameField;
pub use number::short_number;
pub use swatches::{MOST_SWATCHES, Swatches};
pub use thumbnails::ImageThumbnails;
pub use tile::{CAPTION, folder_tile, image_tile};
pub use value::{Edited, value_editor, value_editor_in};
