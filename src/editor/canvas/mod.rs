//! The node canvas. The document is the truth: the canvas keeps only its view, its selection and a cache of geometry.
//!
//! Each part imports only from those before it: `geometry` (where things are), `tools` (what the user is in the middle
//! of), `state` (the [`Canvas`]), `paint`, and `interact` (input, and the frame that ties them together).

mod api;
mod colors;
mod command;
mod geometry;
mod interact;
mod paint;
mod state;
mod title;
mod tools;
mod viewpoint;

pub use api::{CanvasInput, CanvasRequest, NodePreviews, ParamDrag};
pub use command::{CanvasCommand, CanvasMenu};
pub(super) use paint::cost::cost_text;
pub(super) use paint::thumbnail::range_text;
pub use state::Canvas;
pub(super) use title::title;
pub use viewpoint::Viewpoint;
