//! From the tree to text.

mod declarations;
mod expressions;
mod lines;
mod statements;
mod writer;

pub use writer::Writer;
