//! The declarations of a material's bind group.

use crate::codegen::bindings::{Image, MATERIAL_GROUP, MaterialBinding, Space, Table};
use std::fmt;

/// What a material's bindings have in their `@group`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Index(u32),
    /// Code that the engine's preprocessor turns into the index.
    Expression(&'static str),
}

impl Default for Group {
    fn default() -> Group {
        Group::Index(MATERIAL_GROUP)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Group::Index(index) => write!(f, "@group({index})"),
            Group::Expression(code) => write!(f, "@group({code})"),
        }
    }
}

/// A line for each binding, and a blank one after the last.
pub fn declare_bindings(group: Group, bindings: &[MaterialBinding], images: &[Image]) -> String {
    let mut text = String::new();
    for (index, &binding) in bindings.iter().enumerate() {
        let (space, ty) = match binding {
            MaterialBinding::Params => ("<uniform>", "Params".into()),
            MaterialBinding::Table(table, Space::Uniform) => {
                ("<uniform>", format!("array<{}, {}>", element(table), table.uniform_length()))
            }
            MaterialBinding::Table(table, Space::Storage) => ("<storage, read>", format!("array<{}>", element(table))),
            MaterialBinding::Texture(image) | MaterialBinding::Volume(image) => ("", images[image].ty().wgsl().into()),
            MaterialBinding::Sampler(_) => ("", "sampler".into()),
        };
        text += &format!("{group} @binding({index}) var{space} {}: {ty};\n", binding.name(images));
    }
    if !bindings.is_empty() {
        text.push('\n');
    }
    text
}

fn element(table: Table) -> &'static str {
    match table {
        Table::Values => "vec4f",
        Table::Gradients => "Gradient",
        Table::Tape => "vec4u",
    }
}
