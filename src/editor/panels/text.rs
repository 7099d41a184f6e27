//! Words that several panels share.

use crate::base::Location;
use crate::document::display_name;
use crate::editor::canvas;
use crate::editor::session::state::Session;
use crate::project::Source;

/// Such as "1 node" or "3 nodes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A problem's message starts in lower case, and a sentence does not.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whole from 10 up.
pub fn two_figures(number: f64) -> f32 {
    if number >= 10.0 { number.round() as f32 } else { format!("{number:.1e}").parse().unwrap_or_default() }
}

/// What the canvas calls a node of the graph in `file`.
pub fn node_title(session: &Session, file: &Location, id: &str) -> String {
    let title = || {
        let graph = session.graph_in(file)?;
        let node = graph.nodes.get(id)?;
        let signature = Source { graph, file, imports: &session.files.imports }.signature(node).ok()?;
        Some(canvas::title(id, node, &signature).to_owned())
    };
    title().unwrap_or_else(|| display_name(id).to_owned())
}
