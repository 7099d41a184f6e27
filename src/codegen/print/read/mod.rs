//! From WGSL text to a typed tree. A declaration is read when it is first used, so only what the roots reach is read.

mod builtins;
mod cursor;
mod expressions;
mod items;
mod numbers;
mod reader;
mod statements;
mod type_names;
mod typing;

pub use numbers::{decimal_float, scalar_of};
pub use reader::Reader;
pub use typing::{converted, swizzle};
