//! Where an export goes, and the paths of its files and its record.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// Follows the main file's name to make its record's.
const RECORD_ENDING: &str = ".fogwire";
/// The record of an export that is a folder.
const FOLDER_RECORD: &str = "fogwire.record";

/// What the user named.
#[derive(Debug)]
pub(super) enum Destination {
    /// The main file, which the others go beside.
    File(PathBuf),
    Folder(PathBuf),
}

impl Destination {
    pub fn main_file(&self) -> Option<&Path> {
        match self {
            Destination::File(path) => Some(path),
            Destination::Folder(_) => None,
        }
    }

    pub fn folder(&self) -> &Path {
        match self {
            Destination::File(path) => path.parent().unwrap_or(path),
            Destination::Folder(path) => path,
        }
    }

    /// Empty for a folder.
    pub fn file_name(&self) -> String {
        self.main_file().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn stem(&self) -> String {
        stem(&self.file_name()).to_owned()
    }

    pub fn record_path(&self) -> PathBuf {
        match self {
            Destination::File(_) => self.folder().join(self.file_name() + RECORD_ENDING),
            Destination::Folder(folder) => folder.join(FOLDER_RECORD),
        }
    }

    /// The records of the other exports that can share files with this one, because their names have the same stem.
    pub fn sibling_records(&self) -> Vec<PathBuf> {
        let Destination::File(_) = self else { return Vec::new() };
        let own_name = self.file_name();
        let is_sibling = |record: &OsString| {
            // On a disk that ignores letter case, the export's own record may be listed in another spelling.
            let name = record.to_str().and_then(|record| record.strip_suffix(RECORD_ENDING));
            name.is_some_and(|name| stem(name) == stem(&own_name) && !name.eq_ignore_ascii_case(&own_name))
        };
        let entries = fs::read_dir(Path::new(".").join(self.folder())).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name()).filter(is_sibling).map(|record| self.folder().join(record)).collect()
    }

    /// A file's path, from its name in the export or in a record.
    pub fn path_of(&self, name: &str) -> PathBuf {
        match self {
            // Its name may not be text.
            Destination::File(path) if name == self.file_name() => path.clone(),
            _ => self.folder().join(name.replace('/', std::path::MAIN_SEPARATOR_STR)),
        }
    }

    /// The inverse of [`Destination::path_of`].
    pub fn name_of(&self, path: &Path) -> String {
        let parts = path.strip_prefix(self.folder()).unwrap_or(path).iter();
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// Whether the file is a link, or lies in a subfolder of the export that is one.
    pub fn is_linked(&self, path: &Path) -> bool {
        path.ancestors().take_while(|part| *part != self.folder()).any(Path::is_symlink)
    }
}

fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
