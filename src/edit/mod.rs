//! Everything that a user can do to a graph, each as a series of [`Edit`]s, and where its nodes stand.
//!
//! No function here ends the undo step: the caller knows where a gesture ends.

mod arrange;
mod clipboard;
mod frames;
pub mod layout;
pub mod metrics;
mod nodes;
mod params;
mod ports;
mod subgraph;
mod wires;

pub use arrange::{Alignment, align, place};
pub use frames::{add_frame, join_frame, leave_frames, update_frame};
pub use nodes::{id_stem, rename_node, set_muted, set_text};
pub use params::{add_param, move_param, param_uses, remove_param, rename_param, set_param};
pub use ports::drop_dead_ports;
pub use wires::{best_input, best_output, downstream, upstream, would_cycle};

use crate::base::{Location, Name};
use crate::document::{Document, Edit, Graph, Input, Material, Node, Settings};
use crate::library::{Library, Type};
use crate::project::{Imports, Source};
use rustc_hash::FxHashSet;

/// Node ids.
pub type Ids = FxHashSet<Name>;

/// A document in its place, for the edits that need to know a node's ports.
pub struct Editing<'a> {
    pub document: &'a mut Document,
    pub file: &'a Location,
    pub imports: &'a mut Imports,
}

impl Editing<'_> {
    pub fn graph(&self) -> &Graph {
        self.document.graph()
    }

    pub fn source(&self) -> Source<'_> {
        Source { graph: self.document.graph(), file: self.file, imports: self.imports }
    }

    fn load_imports(&mut self) {
        self.imports.load_for(self.document.graph(), self.file);
    }
}

pub fn set_material(document: &mut Document, material: Material) {
    let settings = Settings { material, ..document.graph().settings.clone() };
    document.apply(Edit::Settings(settings));
}

/// Points a texture or volume input at another file, and keeps how it is sampled.
pub fn set_image(document: &mut Document, file: &Location, node: &str, port: &str, image: &Location) {
    let default_of = |node: &Node| {
        let signature = Library::builtin().signature(&node.op)?;
        Some(signature.inputs[signature.input(port)?].default.clone())
    };
    update_node(document, node, |node| {
        let mut value = match node.inputs.get(port) {
            Some(Input::Value(value)) if value.path().is_some() => value.clone(),
            _ => default_of(node).unwrap_or_else(|| Type::Texture.zero()),
        };
        value.path_mut().into_iter().for_each(|path| *path = file.refer_to(image));
        node.inputs.set(port, value.into());
    });
}

/// Turns the document into `graph` in a way that can be undone.
pub fn replace_graph(document: &mut Document, graph: Graph) {
    let old = document.graph();
    let nodes = old.nodes.keys().filter(|id| !graph.nodes.contains_key(*id));
    let frames = old.frames.keys().filter(|id| !graph.frames.contains_key(*id));
    let positions = old.layout.keys().filter(|id| !graph.layout.contains_key(*id));
    let removals: Vec<_> = (nodes.map(|id| Edit::Node(id.clone(), None)))
        .chain(frames.map(|id| Edit::Frame(id.clone(), None)))
        .chain(positions.map(|id| Edit::Position(id.clone(), None)))
        .collect();
    let Graph { settings, params, nodes, frames, layout, comments } = graph;
    (removals.into_iter())
        .chain(nodes.into_iter().map(|(id, node)| Edit::Node(id, Some(node))))
        .chain(frames.into_iter().map(|(id, frame)| Edit::Frame(id, Some(frame))))
        .chain(layout.into_iter().map(|(id, position)| Edit::Position(id, Some(position))))
        .chain([Edit::Settings(settings), Edit::Params(params), Edit::Comments(comments)])
        .for_each(|edit| document.apply(edit));
}

fn update_node(document: &mut Document, id: &str, change: impl FnOnce(&mut Node)) {
    if let Some(mut node) = document.graph().nodes.get(id).cloned() {
        change(&mut node);
        document.apply(Edit::Node(id.into(), Some(node)));
    }
}

/// Keeps the comments that were typed beside a key of these fields with that key.
fn rename_comments(document: &mut Document, fields: &[&str], from: &str, to: &str) {
    let mut comments = document.graph().comments.clone();
    fields.iter().for_each(|field| comments.rename(field, from, to));
    document.apply(Edit::Comments(comments));
}

/// The node and port of each input that `matches`.
fn inputs_where(graph: &Graph, mut matches: impl FnMut(&Name, &Input) -> bool) -> Vec<(Name, Name, Input)> {
    let mut found = Vec::new();
    for (id, node) in &graph.nodes {
        let matching = node.inputs.iter().filter(|(_, input)| matches(id, input));
        found.extend(matching.map(|(port, input)| (id.clone(), port.clone(), input.clone())));
    }
    found
}

/// `stem`, or the first of `stem_2`, `stem_3` and so on that is free.
fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut name = Name::from(stem);
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}_{number}").into();
    }
    name
}
