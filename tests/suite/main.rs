//! Tests of the library and the command line.
mod scene;
#[allow(dead_code)]
mod support;
mod cli;
mod compile;
mod format;
mod random_graph;
mod render;
