//! What a fresh layout works on: nodes as blocks, and the wires that are drawn between them.

use super::bounds::Bounds;

/// A wire that is drawn as a line.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// How far below the top of each block its port is.
    pub output_y: f32,
    pub input_y: f32,
}

#[derive(Default)]
pub struct Diagram {
    /// The graph's output is first.
    pub blocks: Vec<Bounds>,
    pub is_note: Vec<bool>,
    pub links: Vec<Link>,
    /// The blocks of each frame. No block is in two.
    pub frames: Vec<Vec<usize>>,
    /// The blocks of each loop.
    pub zones: Vec<Vec<usize>>,
}
