//! Tests of the library and the command line.
mod scene;
#[allow(dead_code)]
mod support;
