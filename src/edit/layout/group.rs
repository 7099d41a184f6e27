//! What the layout algorithms work on.

use super::bounds::Bounds;

/// A wire between two blocks.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// How far below the top of `to` the top of `from` would best be.
    pub drop: f32,
    /// How far `from` may reach past the left edge of `to`, with the wire still running left to right.
    pub slack: f32,
}

/// Blocks to arrange among themselves: each is a node, or a whole frame.
#[derive(Default)]
pub struct Group {
    pub blocks: Vec<Bounds>,
    pub is_note: Vec<bool>,
    pub links: Vec<Link>,
    pub is_frame: bool,
}
