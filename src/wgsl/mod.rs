//! WGSL as text: splitting it into declarations, and joining the ones that a shader uses.
//!
//! naga's syntax tree has no comments and no formatting, and both belong in an export.

mod conventions;
mod item;
mod linker;
mod names;
mod template;
mod tokens;
mod validate;

pub use conventions::{input_function, split_width};
pub use item::{Header, Item, Module};
pub use linker::{BoundParam, Linker, Variant};
pub use names::{Namer, comment_text, float_literal, is_reserved, number_type, snake_case};
pub use template::expand;
pub use tokens::{Token, TokenKind, tokens};
pub use validate::{Invalid, validate};
