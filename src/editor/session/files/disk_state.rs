//! How an open graph or scene stands to its file.

use crate::base::{Kind, Location, Problem};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

/// Stands for a file's text, to tell whether another program has changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(text: &str) -> Fingerprint {
        Fingerprint(rustc_hash::FxBuildHasher.hash_one(text))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct DiskState {
    /// Of the text that was last read or written here. `None` until there has been one.
    pub fingerprint: Option<Fingerprint>,
    /// The file has gone since, which leaves the document as the only copy.
    pub is_missing: bool,
    /// Why what the file holds now is not what is shown.
    pub problem: Option<Problem>,
}

impl DiskState {
    pub fn holding(fingerprint: Fingerprint) -> DiskState {
        DiskState { fingerprint: Some(fingerprint), ..DiskState::default() }
    }
}

/// What a file holds, compared with what it is known to have held.
pub enum Found<T> {
    Unchanged,
    Missing,
    Unreadable(Problem),
    Changed(T, Fingerprint),
}

impl<T> Found<T> {
    pub fn read(
        file: &Location,
        kind: Kind,
        known: Option<Fingerprint>,
        parse: impl FnOnce(&str) -> Result<T, Problem>,
    ) -> Found<T> {
        if file.path().is_some_and(|path| !path.exists()) {
            return Found::Missing;
        }
        let found = file.read_text(kind).and_then(|text| {
            let fingerprint = Fingerprint::of(&text);
            Ok(if known == Some(fingerprint) { Found::Unchanged } else { Found::Changed(parse(&text)?, fingerprint) })
        });
        found.unwrap_or_else(Found::Unreadable)
    }
}
