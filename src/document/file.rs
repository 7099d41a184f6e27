//! Reads and writes graph files.

use super::{Frame, Graph, Material, Node, Param, Settings};
use crate::base::comments::Comments;
use crate::base::ron_text::{self, inline, unique_keys};
use crate::base::{Kind, Location, Name, OrderedMap, Problem, is_default, write_atomic};
use serde::Deserialize;
use std::path::Path;

/// The version of the graph format.
pub const VERSION: u32 = 1;
/// The most nodes in one graph file.
pub const MAX_NODES: usize = 250_000;

#[derive(Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct GraphFile {
    version: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    doc: String,
    #[serde(default)]
    scene: Option<String>,
    #[serde(default)]
    material: Material,
    #[serde(default, deserialize_with = "unique_keys")]
    params: OrderedMap<Name, Param>,
    #[serde(deserialize_with = "unique_keys")]
    nodes: OrderedMap<Name, Node>,
    #[serde(default, deserialize_with = "unique_keys")]
    frames: OrderedMap<Name, Frame>,
    #[serde(default, deserialize_with = "unique_keys")]
    layout: OrderedMap<Name, [f32; 2]>,
}

impl Graph {
    /// Reads a graph with every name as typed. [`Graph::from_ron`] also forgives letter case.
    pub(crate) fn parse_exact(text: &str, file: &Location) -> Result<Graph, Problem> {
        let GraphFile { name, doc, scene, material, params, nodes, frames, layout, .. } =
            ron_text::parse_file(text, (file, Kind::Graph), VERSION, |graph: &GraphFile| graph.version)?;
        if nodes.len() > MAX_NODES {
            let message = format!("the graph has {} nodes, and the limit is {MAX_NODES}", nodes.len());
            return Err(Problem::error(message).in_file(file).at(["nodes"]));
        }
        if let Some((id, _)) = layout.iter().find(|(_, position)| !position.iter().all(|x| x.is_finite())) {
            return Err(Problem::error("the position is not a finite number").in_file(file).at(["layout", id]));
        }
        let settings = Settings { name, doc, scene, material };
        Ok(Graph { settings, params, nodes, frames, layout, comments: Comments::collect(text) })
    }

    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        write_atomic(path, self.to_ron().as_bytes())
    }

    /// The file's text: nodes sorted by id and one input a line, so that a small edit makes a small diff.
    pub fn to_ron(&self) -> String {
        let Settings { name, doc, scene, material } = &self.settings;
        let mut text = format!("(\n    version: {VERSION},\n");
        let fields = [
            ("name", is_default(name), inline(name)),
            ("doc", is_default(doc), inline(doc)),
            ("scene", is_default(scene), inline(scene)),
            ("material", is_default(material), inline(material)),
        ];
        for (field, _, value) in fields.iter().filter(|(_, is_default, _)| !is_default) {
            text += &format!("    {field}: {value},\n");
        }
        write_map(&mut text, "params", self.params.iter().collect(), inline);
        write_map(&mut text, "nodes", sorted(&self.nodes), node_text);
        if self.nodes.is_empty() {
            text += "    nodes: {},\n";
        }
        write_map(&mut text, "frames", sorted(&self.frames), inline);
        write_map(&mut text, "layout", sorted(&self.layout), |[x, y]| format!("({x}, {y})"));
        self.comments.weave(text + ")\n")
    }
}

fn sorted<V>(map: &OrderedMap<Name, V>) -> Vec<(&Name, &V)> {
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

fn write_map<V>(text: &mut String, field: &str, entries: Vec<(&Name, &V)>, value_text: impl Fn(&V) -> String) {
    if entries.is_empty() {
        return;
    }
    text.extend(["    ", field, ": {\n"]);
    for (key, value) in entries {
        text.extend(["        ", &inline(key), ": ", &value_text(value), ",\n"]);
    }
    *text += "    },\n";
}

fn node_text(node: &Node) -> String {
    let mut text = format!("(op: {}", inline(&node.op));
    if node.muted {
        text += ", muted: true";
    }
    if !node.text.is_empty() {
        text.extend([", text: ", &inline(&node.text)]);
    }
    if !node.inputs.is_empty() {
        text += ", inputs: {\n";
        for (port, input) in node.inputs.iter() {
            text.extend(["            ", &inline(port), ": ", &inline(input), ",\n"]);
        }
        text += "        }";
    }
    text + ")"
}
