//! Reads graph files.

use super::animation::Animation;
use super::file_order::{FileLines, FileOrder, Line};
use super::graph::{Frame, Graph, Node, Param, is_generated};
use super::input::Inputs;
use crate::base::comments::Comments;
use crate::base::ron_text::{self, given_twice, unique_keys};
use crate::base::{Kind, Location, Name, OrderedMap, Problem, Value};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;

/// The version of the graph format.
pub const VERSION: u32 = 1;
/// The most nodes in one graph file.
pub const MAX_NODES: usize = 250_000;
/// The top-level fields, in their usual order.
pub(super) const FIELDS: [&str; 10] =
    ["version", "name", "doc", "scene", "material", "params", "presets", "nodes", "frames", "layout"];
/// The blank lines among a new graph's nodes. Any other number of them is taken for spacing, and not kept.
const SPARE_LINES: usize = 30;

impl Graph {
    /// An output and nothing else.
    pub fn blank() -> Graph {
        let spare = "\n".repeat(SPARE_LINES);
        let text = format!(
            r#"(
    version: {VERSION},
    // The blank lines give git room to merge two people's new nodes.
    nodes: {{
        "out": (op: "output", layout: (0, 0)),
{spare}    }},
)"#
        );
        Graph::parse_exact(&text, &Location::new("builtin:blank")).expect("the text is a graph")
    }

    /// Reads a graph with every name as typed. [`Graph::from_ron`] also forgives letter case.
    pub(crate) fn parse_exact(text: &str, file: &Location) -> Result<Graph, Problem> {
        let GraphFile { mut graph, mut lines, .. } =
            ron_text::parse_file(text, (file, Kind::Graph), VERSION, |read: &GraphFile| read.version)?;
        if graph.nodes.len() > MAX_NODES {
            let message = format!("the graph has {} nodes, and the limit is {MAX_NODES}", graph.nodes.len());
            return Err(Problem::error(message).in_file(file).at(["nodes"]));
        }
        if let Some((id, _)) = graph.layout.iter().find(|(_, position)| !position.iter().all(|x| x.is_finite())) {
            let is_on_node = lines.nodes.contains(&Line::Kept(id.clone()));
            let path = if is_on_node { vec!["nodes", id, "layout"] } else { vec!["layout", id] };
            return Err(Problem::error("the position is not a finite number").in_file(file).at(path));
        }
        if let Some(with_spare) = with_spare_lines(text, &lines.nodes) {
            lines.nodes = with_spare;
        }
        graph.comments = Comments::collect(text);
        graph.file_order = FileOrder::new(lines);
        Ok(graph)
    }
}

/// The nodes' lines and the blank ones between them, if the file has spare lines as the editor writes them.
fn with_spare_lines(text: &str, nodes: &[Line]) -> Option<Vec<Line>> {
    if !text.contains("\n\n") {
        return None;
    }
    let mut nodes = nodes.iter();
    let mut lines = Vec::new();
    let from_nodes = text.lines().skip_while(|line| !line.starts_with("    nodes: {"));
    for line in from_nodes.take_while(|line| !line.starts_with("    }")) {
        if line.is_empty() {
            lines.push(Line::Blank);
        } else if line.starts_with("        \"") {
            lines.push(nodes.next()?.clone());
        }
    }
    let blank = lines.iter().filter(|line| **line == Line::Blank).count();
    (blank == SPARE_LINES && nodes.next().is_none()).then_some(lines)
}

#[derive(Default)]
struct GraphFile {
    version: u32,
    graph: Graph,
    lines: FileLines,
}

/// In the order of [`FIELDS`].
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Name,
    Doc,
    Scene,
    Material,
    Params,
    Presets,
    Nodes,
    Frames,
    Layout,
}

#[derive(Deserialize)]
#[serde(rename = "Param", deny_unknown_fields)]
struct ParamEntry {
    value: Value,
    #[serde(default)]
    range: Option<(f32, f32)>,
    #[serde(default)]
    choices: Vec<Name>,
    #[serde(default)]
    group: String,
    #[serde(default)]
    unwired: Option<Name>,
    #[serde(default)]
    doc: String,
    #[serde(default)]
    animation: Animation,
    /// Lists it after the parameters that have none, wherever its line is.
    #[serde(default)]
    order: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
struct NodeEntry {
    op: Name,
    #[serde(default)]
    inputs: Inputs,
    #[serde(default)]
    text: String,
    #[serde(default)]
    muted: bool,
    #[serde(default, deserialize_with = "unique_keys")]
    portals: OrderedMap<Name, Name>,
    /// An added node says where it stands and which frame it is in, so that adding it changes no other line.
    #[serde(default)]
    layout: Option<[f32; 2]>,
    #[serde(default)]
    frame: Option<Name>,
}

#[derive(Deserialize)]
#[serde(transparent, bound = "V: Deserialize<'de>")]
struct UniqueKeys<V>(#[serde(deserialize_with = "unique_keys")] OrderedMap<Name, V>);

fn append<V, E: de::Error>(all: &mut OrderedMap<Name, V>, UniqueKeys(more): UniqueKeys<V>) -> Result<(), E> {
    if let Some(key) = more.keys().find(|key| all.contains_key(*key)) {
        return Err(given_twice(key));
    }
    all.extend(more);
    Ok(())
}

/// By hand, since `params`, `presets` and `frames` come twice in a merge where each side added the first.
impl<'de> Deserialize<'de> for GraphFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Graph", &FIELDS, GraphFile::default())
    }
}

impl<'de> Visitor<'de> for GraphFile {
    type Value = GraphFile;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a graph")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<GraphFile, A::Error> {
        let mut fields = Vec::new();
        let mut params = OrderedMap::<Name, ParamEntry>::default();
        let mut presets = OrderedMap::<Name, UniqueKeys<Value>>::default();
        let mut nodes = Nodes::default();
        let graph = &mut self.graph;
        while let Some(field) = access.next_key::<Field>()? {
            if !fields.contains(&field) {
                fields.push(field);
            } else if !matches!(field, Field::Params | Field::Presets | Field::Frames) {
                return Err(de::Error::duplicate_field(FIELDS[field as usize]));
            }
            match field {
                Field::Version => self.version = access.next_value()?,
                Field::Name => graph.settings.name = access.next_value()?,
                Field::Doc => graph.settings.doc = access.next_value()?,
                Field::Scene => graph.settings.scene = access.next_value()?,
                Field::Material => graph.settings.material = access.next_value()?,
                Field::Params => append(&mut params, access.next_value()?)?,
                Field::Presets => append(&mut presets, access.next_value()?)?,
                Field::Nodes => access.next_value_seed(&mut nodes)?,
                Field::Frames => append::<Frame, _>(&mut graph.frames, access.next_value()?)?,
                Field::Layout => graph.layout = access.next_value::<UniqueKeys<_>>()?.0,
            }
        }
        if let Some(missing) = [Field::Version, Field::Nodes].into_iter().find(|field| !fields.contains(field)) {
            return Err(de::Error::missing_field(FIELDS[missing as usize]));
        }
        self.take_params(params);
        self.graph.presets = presets.into_iter().map(|(name, UniqueKeys(values))| (name, values)).collect();
        self.take_nodes(nodes);
        self.lines.frames = self.graph.frames.keys().map(|id| Line::new(id.clone(), is_generated(id))).collect();
        self.lines.fields = fields.into_iter().map(|field| self.field_line(field)).collect();
        Ok(self)
    }
}

impl GraphFile {
    fn take_params(&mut self, mut params: OrderedMap<Name, ParamEntry>) {
        self.lines.params = params.iter().map(|(name, param)| Line::new(name.clone(), param.order.is_some())).collect();
        params.sort_by(|_, a, _, b| a.order.cmp(&b.order));
        for (name, ParamEntry { value, range, choices, group, unwired, doc, animation, .. }) in params {
            self.graph
                .params
                .insert(name, Param { value, range, choices, group, unwired, doc, animation, is_fixed: false });
        }
    }

    fn take_nodes(&mut self, nodes: Nodes) {
        self.graph.nodes = nodes.nodes;
        self.lines.nodes = nodes.lines;
        self.graph.layout.extend(nodes.positions);
        for (id, frame) in nodes.frames {
            // The other side of a merge may have removed the frame.
            if let Some(frame) = self.graph.frames.get_mut(&frame) {
                frame.nodes.push(id);
            }
        }
    }

    /// A map keeps its place if all its entries do.
    fn field_line(&self, field: Field) -> Line {
        let entries = match field {
            Field::Params => &self.lines.params[..],
            Field::Frames => &self.lines.frames,
            _ => &[],
        };
        let is_kept = !entries.is_empty() && entries.iter().all(|line| matches!(line, Line::Kept(_)));
        Line::new(FIELDS[field as usize].into(), is_kept)
    }
}

/// The `nodes` field, taken apart as it is read so that a large graph is hashed once.
#[derive(Default)]
struct Nodes {
    nodes: OrderedMap<Name, Node>,
    lines: Vec<Line>,
    positions: Vec<(Name, [f32; 2])>,
    /// A node, and its frame.
    frames: Vec<(Name, Name)>,
}

impl<'de> DeserializeSeed<'de> for &mut Nodes {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for &mut Nodes {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map such as {\"name\": ...}")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<(), A::Error> {
        while let Some(id) = access.next_key::<Name>()? {
            let indexmap::map::Entry::Vacant(vacant) = self.nodes.entry(id.clone()) else {
                return Err(given_twice(&id));
            };
            let NodeEntry { op, inputs, text, muted, portals, layout, frame } = access.next_value()?;
            vacant.insert(Node { op, inputs, text, muted, portals: portals.into_iter().collect() });
            if let Some(position) = layout {
                self.positions.push((id.clone(), position));
            }
            if let Some(frame) = frame {
                self.frames.push((id.clone(), frame));
            }
            self.lines.push(Line::new(id, layout.is_some()));
        }
        Ok(())
    }
}
