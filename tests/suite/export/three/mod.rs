//! Modules for three.js, drawn in Chromium by each of its renderers.

mod app;
mod materials;
mod modules;
mod pictures;
mod presets;
mod timing;
