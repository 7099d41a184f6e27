//! The shipped graphs and scenes, as the menus and the start page list them.

use crate::base::{Kind, Location};
use crate::document::{Graph, Settings};
use heck::ToTitleCase;
use std::sync::LazyLock;

/// The graph that the editor opens when it is given none.
pub const FIRST: &str = "builtin:lighthouse_beam";

pub struct Example {
    pub file: Location,
    pub name: String,
    pub doc: String,
}

/// Examples are listed by the first of these that their name contains.
const FAMILIES: [&str; 10] =
    ["lighthouse", "flare", "bloom", "fog", "water", "cloud", "sliced", "particles", "smoke", "fire"];

pub fn all() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
        let mut stems: Vec<_> = Kind::Graph.builtins("").map(|(stem, _)| stem).collect();
        stems.sort_by_key(|stem| (FAMILIES.iter().take_while(|family| !stem.contains(**family)).count(), *stem));
        let example = |stem: &str| {
            let file = Location::Builtin(stem.to_owned());
            let Settings { name, doc, .. } = Graph::load(&file).ok()?.settings;
            Some(Example { file, name: if name.is_empty() { stem.to_title_case() } else { name }, doc })
        };
        stems.into_iter().filter_map(example).collect()
    });
    &EXAMPLES
}
