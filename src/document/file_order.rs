//! Which line each entry of a graph file goes on, so that two people's additions merge.
//!
//! Git merges two insertions unless they fall between the same two lines. So what is new since the file was read goes
//! into one gap, chosen at random, and stays there. Everything else is sorted.

use crate::base::Name;
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Line {
    /// An entry that goes where its key sorts.
    Sorted(Name),
    /// An entry that stays after the line before it.
    Kept(Name),
    /// Only there to make another gap.
    Blank,
}

impl Line {
    pub fn new(key: Name, is_kept: bool) -> Line {
        if is_kept { Line::Kept(key) } else { Line::Sorted(key) }
    }

    pub fn key(&self) -> Option<&Name> {
        match self {
            Line::Sorted(key) | Line::Kept(key) => Some(key),
            Line::Blank => None,
        }
    }

    pub fn kept_key(&self) -> Option<&Name> {
        if let Line::Kept(key) = self { Some(key) } else { None }
    }
}

/// The lines of a file as it was read.
#[derive(Debug, Default, PartialEq)]
pub(super) struct FileLines {
    /// The top-level fields.
    pub fields: Vec<Line>,
    pub params: Vec<Line>,
    pub nodes: Vec<Line>,
    pub frames: Vec<Line>,
}

/// How a graph's file was arranged. The default is for a graph that no file holds, which is written all sorted.
#[derive(Clone, Debug, Default)]
pub struct FileOrder {
    pub(super) lines: Option<Arc<FileLines>>,
    /// Chooses the gap for new nodes and frames.
    pub(super) seed: u64,
}

/// The order of a file is no part of what a graph means. See [`FileOrder::is_identical`].
impl PartialEq for FileOrder {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl FileOrder {
    pub(super) fn new(lines: FileLines) -> FileOrder {
        FileOrder { lines: Some(Arc::new(lines)), seed: fastrand::u64(..) }
    }

    pub(super) fn is_identical(&self, other: &FileOrder) -> bool {
        self.seed == other.seed && self.lines == other.lines
    }

    /// For a file that was read again, as after a change of git branch: new entries go in the next gap along.
    pub fn following(self, earlier: &FileOrder) -> FileOrder {
        FileOrder { seed: earlier.seed.wrapping_add(1), ..self }
    }

    /// Tells the nodes that were added in the editor, now or earlier, from those that the file started with.
    pub fn is_added_node(&self) -> impl Fn(&Name) -> bool {
        let sorted: Option<FxHashSet<&Name>> = self.lines.as_ref().map(|lines| {
            let sorted = lines.nodes.iter().filter(|line| matches!(line, Line::Sorted(_)));
            sorted.filter_map(Line::key).collect()
        });
        move |id| sorted.as_ref().is_some_and(|sorted| !sorted.contains(id))
    }
}

/// A seed that two people share only if they chose the same name, so that git reports the clash.
pub(super) fn seed_of(name: &Name) -> u64 {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    hasher.finish()
}

/// The entries of one map, or the top-level fields, on their way to being written.
pub(super) struct Section {
    lines: Vec<Line>,
}

impl Section {
    pub fn new(read: &[Line]) -> Section {
        Section { lines: read.to_vec() }
    }

    /// Adds the keys that the file lacked, together, in the gap that `seed` chooses among those from `first_gap` on.
    pub fn add<'a>(&mut self, keys: impl Iterator<Item = &'a Name>, first_gap: usize, seed: u64) {
        let known: FxHashSet<&Name> = self.lines.iter().filter_map(Line::key).collect();
        let mut new: Vec<Name> = keys.filter(|key| !known.contains(key)).cloned().collect();
        new.sort_unstable();
        let gaps = self.lines.len() + 1 - first_gap;
        let gap = first_gap + (seed % gaps as u64) as usize;
        self.lines.splice(gap..gap, new.into_iter().map(Line::Kept));
    }

    /// The lines to write. A kept entry is sorted after all unless `can_keep` says that the file can mark it as kept.
    pub fn finish<Rank: Ord + Clone>(
        self,
        exists: impl Fn(&Name) -> bool,
        can_keep: impl Fn(&Name) -> bool,
        rank_of: impl Fn(&Name) -> Rank,
    ) -> Vec<Line> {
        let mut ranked = Vec::with_capacity(self.lines.len());
        let mut rank_before = None;
        for line in self.lines {
            match line {
                Line::Sorted(key) => {
                    rank_before = Some(rank_of(&key));
                    ranked.push((rank_before.clone(), Line::Sorted(key)));
                }
                Line::Kept(key) if !can_keep(&key) => ranked.push((Some(rank_of(&key)), Line::Sorted(key))),
                line => ranked.push((rank_before.clone(), line)),
            }
        }
        ranked.retain(|(_, line)| line.key().is_none_or(&exists));
        // Stable, so that a kept line stays after the one whose rank it took.
        ranked.sort_by(|(a, _), (b, _)| a.cmp(b));
        ranked.into_iter().map(|(_, line)| line).collect()
    }
}
