//! Tests of the library and the command line.
mod cli;
mod compile;
mod effects;
mod format;
mod import;
mod nodes;
mod random_graph;
mod render;
mod scene;
#[allow(dead_code)]
mod support;
