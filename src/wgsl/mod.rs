//! WGSL: splitting it into declarations, joining the ones that a shader uses, checking it, and running it on the CPU.
//!
//! Declarations are handled as text, since naga's syntax tree has no formatting, and that belongs in an export.

mod builtins;
mod conventions;
mod evaluate;
mod interval;
mod item;
mod jumps;
mod linker;
mod names;
mod portable;
mod scope;
mod sections;
mod template;
mod tokens;
mod validate;

pub use builtins::Estimate;
pub use conventions::{KEEP_LOOPING, RESTART_LOOPS, VaryingInputs, input_function, split_width};
pub use evaluate::Evaluator;
pub use interval::Interval;
pub use item::{Header, Item, Module};
pub use jumps::CONTINUOUS;
pub use linker::{BoundParam, Linker, Variant};
pub use names::{Namer, comment_text, float_literal, is_reserved, number_type, snake_case};
pub use portable::{NumberType, Portable, Uniformity};
pub use scope::without_shadowing;
pub use sections::Sections;
pub use template::expand;
pub use tokens::{
    Token, TokenKind, call_arguments, closing_bracket, code_tokens, split_outside_brackets, text_of, tokens,
};
pub use validate::{Invalid, validate};
