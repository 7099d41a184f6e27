//! Tests of the library and the command line.
mod cli;
mod compile;
mod derivatives;
mod edit;
mod effects;
mod export;
mod format;
mod fuzz;
mod history;
mod import;
mod locations;
mod nodes;
mod random_graph;
mod render;
mod safety;
mod scene;
mod support;
