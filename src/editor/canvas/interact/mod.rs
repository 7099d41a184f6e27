//! Turns input into edits. `show` runs one frame, and calls the rest.

mod adding;
mod commands;
mod controls;
mod gestures;
mod keys;
mod menu;
mod minimap;
mod navigate;
mod palette;
mod portals;
mod show;
mod subgraph;
mod typing;
