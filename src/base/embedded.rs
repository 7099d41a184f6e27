//! A file inside another, such as an image in a model.

use super::Location;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

/// Two are equal if they have the same place and contents, so an edited model's image is another file.
#[derive(Clone)]
pub struct EmbeddedFile(Arc<Contents>);

struct Contents {
    container: Location,
    name: String,
    digest: u64,
    bytes: Vec<u8>,
}

impl EmbeddedFile {
    pub fn new(container: &Location, name: String, bytes: Vec<u8>) -> EmbeddedFile {
        let digest = rustc_hash::FxBuildHasher.hash_one(&bytes);
        EmbeddedFile(Arc::new(Contents { container: container.clone(), name, digest, bytes }))
    }

    pub fn container(&self) -> &Location {
        &self.0.container
    }

    /// As its container has it: any text, with or without an extension.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    fn identity(&self) -> (u64, &str, &Location) {
        (self.0.digest, self.name(), self.container())
    }
}

impl PartialEq for EmbeddedFile {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for EmbeddedFile {}

impl PartialOrd for EmbeddedFile {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for EmbeddedFile {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl Hash for EmbeddedFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for EmbeddedFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}#{}", self.container(), self.name())
    }
}

impl fmt::Debug for EmbeddedFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
