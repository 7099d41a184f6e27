//! The shipped graphs and scenes, as the menus and the start page list them.

use crate::base::location::BUILTIN;
use crate::base::{Kind, Location};
use crate::document::Graph;
use heck::ToTitleCase;
use std::sync::LazyLock;

/// The graph that the editor opens when it is given none.
pub const FIRST: &str = "builtin:lighthouse_beam";

pub struct Example {
    pub file: Location,
    pub name: String,
    pub doc: String,
}

/// Examples that share a scene stand together, starting with the lighthouse.
pub fn all() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
        let files = Kind::Graph.builtins("").map(|(name, _)| Location::new(format!("{BUILTIN}{name}")));
        let mut graphs: Vec<_> = files.filter_map(|file| Some((Graph::load(&file).ok()?.settings, file))).collect();
        let first = Location::new(FIRST);
        let first_scene = graphs.iter().find(|(_, file)| *file == first).map(|(settings, _)| settings.scene.clone());
        graphs.sort_by_cached_key(|(settings, file)| {
            (*file != first, Some(&settings.scene) != first_scene.as_ref(), settings.scene.clone(), file.clone())
        });
        let example = |(settings, file): (crate::document::Settings, Location)| {
            let name = if settings.name.is_empty() { file.stem().to_title_case() } else { settings.name };
            Example { file, name, doc: settings.doc }
        };
        graphs.into_iter().map(example).collect()
    });
    &EXAMPLES
}
