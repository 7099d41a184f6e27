//! A path on disk that is compared by the file it leads to.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct FilePath {
    given: Arc<Path>,
    real: Arc<Path>,
}

impl FilePath {
    pub fn new(path: &Path) -> FilePath {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let absolute = dunce::simplified(&absolute);
        // Only the file system knows where `..` leads when a folder is a link.
        let through_last_parent = absolute.ancestors().find(|part| part.ends_with(Component::ParentDir));
        let given = match through_last_parent {
            Some(start) => with_real_start(absolute, start),
            None => absolute.to_owned(),
        };
        FilePath { real: real_path(&given).into(), given: given.into() }
    }

    /// Absolute and without `..`, but with the links that the user went through.
    pub fn given(&self) -> &Path {
        &self.given
    }

    /// With no link in it.
    pub fn real(&self) -> &Path {
        &self.real
    }

    /// The way here from a real folder that climbs least. So a link inside a project is kept, since it travels
    /// with the project, and one that leads to the project is not.
    pub fn relative_to(&self, folder: &Path) -> PathBuf {
        let spellings = self.given.ancestors().map(|start| with_real_start(&self.given, start));
        let ways = spellings.filter_map(|path| pathdiff::diff_paths(path, folder));
        let climbs = |way: &PathBuf| way.components().filter(|part| !matches!(part, Component::Normal(_))).count();
        // Of equal ways the last has the most links.
        ways.max_by_key(|way| std::cmp::Reverse(climbs(way))).unwrap_or_else(|| self.given.to_path_buf())
    }
}

/// `path` with the links resolved in `start`, which is one of its ancestors.
fn with_real_start(path: &Path, start: &Path) -> PathBuf {
    let mut resolved = real_path(start);
    resolved.extend(path.components().skip(start.components().count()));
    resolved
}

/// Resolves links as far as the path exists.
fn real_path(path: &Path) -> PathBuf {
    let existing = path.ancestors().find_map(|start| Some((start, dunce::canonicalize(start).ok()?)));
    let Some((start, mut real)) = existing else { return path.to_owned() };
    for part in path.components().skip(start.components().count()) {
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
    }
    real
}

impl PartialEq for FilePath {
    fn eq(&self, other: &FilePath) -> bool {
        self.real == other.real
    }
}

impl Eq for FilePath {}

impl Hash for FilePath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.real.hash(state);
    }
}

impl PartialOrd for FilePath {
    fn partial_cmp(&self, other: &FilePath) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for FilePath {
    fn cmp(&self, other: &FilePath) -> Ordering {
        self.real.cmp(&other.real)
    }
}
