//! Compiles what is on screen: once for each structural edit, in the background, and not at all for a value.

mod overlap;
pub mod preview_source;
pub mod request;
pub mod scheduler;
