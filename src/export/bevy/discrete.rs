//! Toggles, whole numbers and choices as `bool`, `i32` and enums.

use crate::base::{Discrete, Name, unique_name};
use crate::compile::Slot;
use crate::wgsl::snake_case;
use heck::ToUpperCamelCase;

/// The Rust type of a field that the shader reads as a float.
pub(super) enum RustType {
    Bool,
    Int,
    Enum { name: String, variants: Vec<(String, Name)> },
}

impl RustType {
    /// `enums` has the names of those made so far.
    pub fn of(slot: &Slot, enums: &mut Vec<String>) -> Option<RustType> {
        Some(match slot.discrete? {
            Discrete::Bool => RustType::Bool,
            Discrete::Int => RustType::Int,
            Discrete::Choice => {
                // Nothing in the module or in Bevy's prelude has this ending.
                let name = unused(format!("{}Choice", camel_case(&slot.name)), enums);
                let mut taken = vec!["Self".to_owned()];
                let variants =
                    slot.choices.iter().map(|choice| (unused(camel_case(choice), &mut taken), choice.clone()));
                RustType::Enum { name, variants: variants.collect() }
            }
        })
    }

    pub fn name(&self) -> &str {
        match self {
            RustType::Bool => "bool",
            RustType::Int => "i32",
            RustType::Enum { name, .. } => name,
        }
    }

    /// The value that the shader reads as `number`.
    pub fn literal(&self, number: f32) -> String {
        match self {
            RustType::Bool => (number != 0.0).to_string(),
            RustType::Int => (number as i32).to_string(),
            RustType::Enum { name, variants } => format!("{name}::{}", variants[number as usize].0),
        }
    }

    /// The float for a value of this type.
    pub fn as_float(&self, value: &str) -> String {
        match self {
            RustType::Bool => format!("f32::from({value})"),
            RustType::Int => format!("{value} as f32"),
            RustType::Enum { .. } => format!("f32::from({value} as u8)"),
        }
    }

    /// An enum's declaration, after a blank line. `doc_text` makes a user's words safe in a comment.
    pub fn declaration(&self, field: &str, doc_text: impl Fn(&str) -> String) -> String {
        let RustType::Enum { name, variants } = self else { return String::new() };
        let listed =
            variants.iter().map(|(variant, choice)| format!("    /// \"{}\"\n    {variant},\n", doc_text(choice)));
        format!(
            "\n/// What `{field}` can be.\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\npub enum {name} {{\n{}}}\n",
            listed.collect::<String>()
        )
    }
}

fn camel_case(text: &str) -> String {
    snake_case(text).to_upper_camel_case()
}

/// Adds it to `taken`, with a number after it if it is there already.
fn unused(stem: String, taken: &mut Vec<String>) -> String {
    let name = unique_name(&stem, "", |name| taken.iter().any(|other| other == name));
    taken.push(name.clone());
    name
}
