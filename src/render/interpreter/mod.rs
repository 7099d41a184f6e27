//! Draws any graph with a shader that is already compiled, so that an edit waits for no driver.
//!
//! The program becomes a tape of steps in a buffer. The shader is a loop over the tape around a `switch`, whose
//! cases are generated from the node library.

mod code;
mod dispatch;
mod draft;
mod features;
mod opcode;
mod opcode_set;
mod pipelines;
mod plan;
mod registers;
mod routine;
mod shader;
#[cfg(feature = "internals")]
mod sources;
mod statements;
mod step;
pub mod tape;
mod timeline;
mod tuning;
mod unrolled;
mod work;

pub use draft::Draft;
pub use pipelines::Interpreter;
pub use plan::Plan;
pub use routine::{Routine, Store};
#[cfg(feature = "internals")]
pub use sources::InterpreterSources;
pub use tuning::Tuning;
pub use unrolled::Unrolled;
