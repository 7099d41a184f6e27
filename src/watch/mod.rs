//! Tells when files have changed on disk, for the editor and for `export --watch`.

mod files;
mod watcher;

pub use files::{StampedFiles, WatchedFiles};
