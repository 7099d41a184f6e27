//! A program as shader text, with what that shader needs of whoever draws it.
//!
//! What does not depend on the language is typed data here: [`ShaderRequirements`], [`Binding`], [`ParamLayout`] and
//! [`VertexAttribute`]. The renderer and every export read those, never the text. `wgsl` writes the text,
//! and `print` gives it in other languages.

mod bindings;
mod blame;
mod blend;
mod environment;
mod function;
mod link;
mod params;
mod print;
mod reduced;
mod requirements;
mod vertex;
mod wgsl;

pub use crate::library::{BindingType, HostBinding, TextureType};
pub use bindings::{Binding, Image, MATERIAL_GROUP, MaterialBinding, Resource, Space, Table, UNIFORM_BYTES};
pub use blame::{at_user_of, user_of};
pub use blend::{BlendComponent, BlendFactor, BlendState};
pub use environment::{background_shader, environment_items};
pub use function::Function;
pub use link::{link_callees, linker, linker_for};
pub use params::{ParamField, ParamLayout, gradient_bytes, stops};
pub use print::{Language, PrintOptions, Printed, PrintedRoot, Unsupported, print, print_glsl, print_hlsl};
pub use reduced::{enlarging_shader, reduced_items};
pub use requirements::{ShaderRequirements, inputs_read};
pub use vertex::VertexAttribute;
pub use wgsl::calls::indexed_gradient;
pub use wgsl::core::Core;
pub use wgsl::declare::{Group, declare_bindings};
pub use wgsl::entry::{Entry, EntryOptions};
pub use wgsl::gradients::{GRADIENT_ROW_WIDTH, GradientLookup, GradientParams, gradient_row};
pub use wgsl::interface::{Interface, Varying};
pub use wgsl::shader::{Wgsl, WgslOptions, wgsl, wgsl_for, wgsl_with};
