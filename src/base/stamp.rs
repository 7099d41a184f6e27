//! Tells, without reading a file, whether it has changed.

use super::Location;
use std::path::PathBuf;
use std::time::SystemTime;

/// What the file system says of a file. Take it before reading, so that a change in between shows as one later.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Where the links on the way lead. `None` for a missing or a built-in file.
    real_path: Option<PathBuf>,
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(file: &Location) -> Stamp {
        let Some(path) = file.path() else { return Stamp::default() };
        let Ok(metadata) = path.metadata() else { return Stamp::default() };
        Stamp { real_path: path.canonicalize().ok(), length: metadata.len(), modified: metadata.modified().ok() }
    }
}
