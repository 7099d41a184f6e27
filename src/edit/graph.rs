//! Edits to a graph as a whole, and the steps that the other edits share.

use crate::document::{Document, Edit, Graph, Input, Material, Node, Settings};

pub fn set_material(document: &mut Document, material: Material) {
    let settings = Settings { material, ..document.graph().settings.clone() };
    document.apply(Edit::Settings(settings));
}

/// Turns the document into `graph` in a way that can be undone.
pub fn replace_graph(document: &mut Document, graph: Graph) {
    let old = document.graph();
    let mut edits = Vec::new();
    let Graph { settings, params, presets, nodes, frames, layout, comments, file_order } = graph;
    let file_order = file_order.following(&old.file_order);
    edits.extend(old.nodes.keys().filter(|id| !nodes.contains_key(*id)).map(|id| Edit::Node(id.clone(), None)));
    edits.extend(old.frames.keys().filter(|id| !frames.contains_key(*id)).map(|id| Edit::Frame(id.clone(), None)));
    edits.extend(old.layout.keys().filter(|id| !layout.contains_key(*id)).map(|id| Edit::Position(id.clone(), None)));
    edits.extend(nodes.into_iter().map(|(id, node)| Edit::Node(id, Some(node))));
    edits.extend(frames.into_iter().map(|(id, frame)| Edit::Frame(id, Some(frame))));
    edits.extend(layout.into_iter().map(|(id, position)| Edit::Position(id, Some(position))));
    edits.extend([
        Edit::Settings(settings),
        Edit::Params(params),
        Edit::Presets(presets),
        Edit::Comments(comments),
        Edit::FileOrder(file_order),
    ]);
    for edit in edits {
        document.apply(edit);
    }
}

pub(super) fn update_node(document: &mut Document, id: &str, change: impl FnOnce(&mut Node)) {
    if let Some(mut node) = document.graph().nodes.get(id).cloned() {
        change(&mut node);
        document.apply(Edit::Node(id.into(), Some(node)));
    }
}

/// Sets an input under exactly this spelling of its port.
pub(super) fn write_input(document: &mut Document, id: &str, port: &str, input: Input) {
    update_node(document, id, |node| node.inputs.set(port, input));
}

/// Keeps the comments that were typed beside a key of these fields with that key.
pub(super) fn rename_comments(document: &mut Document, fields: &[&str], from: &str, to: &str) {
    let mut comments = document.graph().comments.clone();
    for field in fields {
        comments.rename(field, from, to);
    }
    document.apply(Edit::Comments(comments));
}
