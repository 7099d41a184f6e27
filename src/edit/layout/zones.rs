//! Which nodes run in a loop.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// For each loop's start and end: those two, whatever depends on its iterations, and the whole of each loop in it.
/// Nodes are indices below `count`, and wires go from the first to the second.
pub fn zone_members(
    count: usize,
    loops: &[(usize, usize)],
    wires: impl Iterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    if loops.is_empty() {
        return Vec::new();
    }
    let mut readers = vec![SmallVec::<[usize; 2]>::new(); count];
    for (from, to) in wires {
        readers[from].push(to);
    }
    let start_of: FxHashMap<usize, usize> = loops.iter().map(|&(start, end)| (end, start)).collect();
    let members_of = |&(start, end): &(usize, usize)| {
        // The search starts after the loop's end, whose readers are outside.
        let mut members = vec![end, start];
        let mut seen: FxHashSet<_> = members.iter().copied().collect();
        let mut next = 1;
        while let Some(&member) = members.get(next) {
            members.extend(readers[member].iter().chain(start_of.get(&member)).filter(|&&other| seen.insert(other)));
            next += 1;
        }
        members
    };
    loops.iter().map(members_of).collect()
}
