//! Paints the canvas. The controls on the nodes edit nothing: they leave their edits in the `Drawing`.

mod annotations;
pub mod cost;
pub mod drawing;
pub mod layers;
mod node_widget;
mod nodes;
mod portals;
mod regions;
mod rows;
mod suggestions;
pub mod thumbnail;
mod title_bar;
mod wires;
