//! The text file that says what Fogwire wrote in each file of an export.
//!
//! It holds only names and hashes of contents, so it stays true in a clone or a moved folder. It is a line a file, so
//! what is left of it after damage or a merge is still of use.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_128;

const HEADER: &str = "# Fogwire wrote these files, and replaces or removes each only while it is unchanged.";
/// Far more than the record of the largest scene.
const MAX_BYTES: u64 = 16 << 20;

/// A hash of a file's contents. It ignores the line endings of text, which git may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Digest(u128);

impl Digest {
    pub fn of(bytes: &[u8]) -> Digest {
        // git, too, takes a file with a zero byte for binary.
        let normalized = match std::str::from_utf8(bytes) {
            Ok(text) if text.contains('\r') && !text.contains('\0') => text.replace("\r\n", "\n").into_bytes().into(),
            _ => Cow::Borrowed(bytes),
        };
        Digest(xxh3_128(&normalized))
    }

    /// `None` for what is not a readable file.
    pub fn of_file(path: &Path) -> Option<Digest> {
        // Reading a pipe would wait for ever.
        let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
        Some(Digest::of(&bytes))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    /// The path from the record's folder, with `/` between its parts.
    pub name: String,
    pub digest: Digest,
}

impl Entry {
    fn parse(line: &str) -> Option<Entry> {
        let (digest, name) = line.split_once(' ')?;
        let digest = Digest(u128::from_str_radix(digest, 16).ok()?);
        Some(Entry { name: serde_json::from_str(name).ok()?, digest })
    }
}

/// A name has two entries while its file is being replaced, and after a merge.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Record {
    pub entries: BTreeSet<Entry>,
}

impl Record {
    /// `None` if there is no such file, or if it is a link or holds nothing of a record.
    ///
    /// Anyone may have written it, so the caller must check each name before it makes a path of it.
    pub fn read(path: &Path) -> Option<Record> {
        path.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_BYTES)?;
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let entries: BTreeSet<Entry> = text.lines().filter_map(Entry::parse).collect();
        let is_record = !entries.is_empty() || text.contains(HEADER) || HEADER.starts_with(text.trim());
        is_record.then_some(Record { entries })
    }

    pub fn has(&self, name: &str, digest: Digest) -> bool {
        self.entries.contains(&Entry { name: name.to_owned(), digest })
    }

    pub fn lists(&self, name: &str) -> bool {
        let first = Entry { name: name.to_owned(), digest: Digest(0) };
        self.entries.range(first..).next().is_some_and(|entry| entry.name == name)
    }

    pub fn union(&self, other: &Record) -> Record {
        Record { entries: &self.entries | &other.entries }
    }

    /// The same files, each with the contents that `newer` gives it, if it lists it.
    pub fn updated_by(&self, newer: &Record) -> Record {
        let kept = self.entries.iter().filter(|entry| !newer.lists(&entry.name));
        let replaced = newer.entries.iter().filter(|entry| self.lists(&entry.name));
        Record { entries: kept.chain(replaced).cloned().collect() }
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADER}\n");
        for Entry { name, digest } in &self.entries {
            text += &format!("{:032x} {}\n", digest.0, serde_json::Value::from(name.as_str()));
        }
        text
    }
}
