//! One HTML file that shows an effect: the viewer of `shaders/web`, a manifest, and every file that it names.

mod embed;
mod page;

pub(super) use page::Page;
