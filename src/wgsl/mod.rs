//! WGSL as text: splitting it into declarations, and joining the ones that a shader uses.
//!
//! naga's syntax tree has no comments and no formatting, and both belong in an export.

mod item;
mod linker;
mod names;
mod template;
mod tokens;
mod validate;

pub use item::{Header, Item, Module};
pub use linker::{Binding, Linker, Variant, split_width};
pub use names::{Namer, float_literal, is_reserved, snake_case};
pub use template::expand;
pub use tokens::{Token, TokenKind, tokens};
pub use validate::{Invalid, validate};

/// The type of a number with 1 to 4 lanes.
pub fn number_type(width: u8) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][usize::from(width) - 1]
}

/// Users' text made safe for a `//` comment. WGSL ends a line at more characters than Rust does.
pub fn comment_text(text: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}');
    text.replace(breaks, " ").trim().to_owned()
}
