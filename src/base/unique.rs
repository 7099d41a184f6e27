//! Tells apart things that would have one name, by a number after it.

#[cfg(feature = "gpu")]
use rustc_hash::{FxHashMap, FxHashSet};

/// `stem` if it is not taken, or else with the separator and the first number from 2 that frees it.
pub(crate) fn unique_name(stem: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{separator}{number}")));
    names.find(|name| !is_taken(name)).expect("the numbers never end")
}

/// For thousands of names, since it does not count up from 2 for each. The second `Wood` becomes `Wood 2`.
#[cfg(feature = "gpu")]
#[derive(Default)]
pub(crate) struct UniqueNames {
    taken: FxHashSet<String>,
    /// For each stem, the last number put after it.
    numbers: FxHashMap<String, usize>,
}

#[cfg(feature = "gpu")]
impl UniqueNames {
    pub fn name(&mut self, stem: &str) -> String {
        let number = self.numbers.entry(stem.to_owned()).or_insert(1);
        let mut name = stem.to_owned();
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem} {number}");
        }
        name
    }
}
