//! Writes graph files.

use super::file_order::{FileLines, Line, Section, seed_of};
use super::graph::{Frame, Graph, Preset, Settings, is_generated};
use super::input::Input;
use super::read::{FIELDS, VERSION};
use crate::base::ron_text::inline;
use crate::base::{Name, Problem, is_default, write_atomic};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

impl Graph {
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        write_atomic(path, self.to_ron().as_bytes())
    }

    /// The file's text, with one input a line, so that a small edit makes a small diff.
    pub fn to_ron(&self) -> String {
        let writer = Writer::new(self);
        let mut text = String::from("(\n");
        for field in writer.lines.fields.iter().filter_map(Line::key) {
            writer.write_field(&mut text, field);
        }
        self.comments.weave(text + ")\n")
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    lines: FileLines,
    /// The nodes whose position and frame are written on them.
    kept_nodes: FxHashSet<Name>,
    /// The frame of each of those that is in one.
    frame_of: FxHashMap<&'a Name, &'a Name>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph) -> Self {
        let lines = match &graph.file_order.lines {
            Some(read) => arranged_as_read(graph, read),
            None => all_sorted(graph),
        };
        let kept_nodes: FxHashSet<Name> = lines.nodes.iter().filter_map(Line::kept_key).cloned().collect();
        let mut frame_of = FxHashMap::default();
        for id in lines.frames.iter().filter_map(Line::key) {
            let (id, frame) = graph.frames.get_key_value(id).expect("a line is of an entry that exists");
            for member in frame.nodes.iter().filter(|member| kept_nodes.contains(*member)) {
                frame_of.entry(member).or_insert(id);
            }
        }
        Writer { graph, lines, kept_nodes, frame_of }
    }

    fn write_field(&self, text: &mut String, field: &str) {
        let Settings { name, doc, scene, material } = &self.graph.settings;
        let value = match field {
            "version" => VERSION.to_string(),
            "name" => inline(name),
            "doc" => inline(doc),
            "scene" => inline(scene),
            "material" => inline(material),
            "params" => return write_map(text, field, &self.lines.params, |name| self.param(name)),
            "presets" => {
                let lines: Vec<_> = self.graph.presets.keys().cloned().map(Line::Sorted).collect();
                return write_map(text, field, &lines, |name| preset_text(&self.graph.presets[name]));
            }
            "nodes" if self.lines.nodes.is_empty() => "{}".into(),
            "nodes" => return write_map(text, field, &self.lines.nodes, |id| self.node(id)),
            "frames" => return write_map(text, field, &self.lines.frames, |id| self.frame(id)),
            _ => {
                let lines = sorted_lines(self.graph.layout.keys().filter(|id| !self.kept_nodes.contains(*id)));
                return write_map(text, field, &lines, |id| position_text(self.graph.layout[id]));
            }
        };
        text.extend(["    ", field, ": ", &value, ",\n"]);
    }

    fn param(&self, name: &Name) -> String {
        let (index, _, param) = self.graph.params.get_full(name).expect("a line is of an entry that exists");
        let text = inline(param);
        match text.strip_suffix(')') {
            Some(open) if self.lines.params.contains(&Line::Kept(name.clone())) => format!("{open}, order: {index})"),
            _ => text,
        }
    }

    fn node(&self, id: &Name) -> String {
        let node = &self.graph.nodes[id];
        let mut text = format!("(op: {}", inline(&node.op));
        if self.kept_nodes.contains(id) {
            text.extend([", layout: ", &position_text(self.graph.layout[id])]);
        }
        if let Some(frame) = self.frame_of.get(id) {
            text.extend([", frame: ", &inline(frame)]);
        }
        if node.muted {
            text += ", muted: true";
        }
        if !node.portals.is_empty() {
            text.extend([", portals: ", &inline(&node.portals)]);
        }
        if !node.text.is_empty() {
            text.extend([", text: ", &inline(&node.text)]);
        }
        if !node.inputs.is_empty() {
            text += ", inputs: {\n";
            for (port, input) in node.inputs.iter() {
                let input = match input {
                    Input::Wire(wire) if node.inputs.is_portal(port) => {
                        format!("Portal({})", inline(&wire.to_string()))
                    }
                    _ => inline(input),
                };
                text.extend(["            ", &inline(port), ": ", &input, ",\n"]);
            }
            text += "        }";
        }
        text + ")"
    }

    fn frame(&self, id: &Name) -> String {
        let frame = &self.graph.frames[id];
        let listed = frame.nodes.iter().filter(|member| self.frame_of.get(member) != Some(&id));
        inline(&Frame { title: frame.title.clone(), color: frame.color, nodes: listed.cloned().collect() })
    }
}

fn preset_text(preset: &Preset) -> String {
    if preset.is_empty() {
        return "{}".into();
    }
    let mut text = String::from("{\n");
    for (param, value) in preset {
        text.extend(["            ", &inline(param), ": ", &inline(value), ",\n"]);
    }
    text + "        }"
}

fn position_text([x, y]: [f32; 2]) -> String {
    format!("({x}, {y})")
}

fn write_map(text: &mut String, field: &str, lines: &[Line], value_text: impl Fn(&Name) -> String) {
    if lines.is_empty() {
        return;
    }
    text.extend(["    ", field, ": {\n"]);
    for line in lines {
        if let Some(key) = line.key() {
            text.extend(["        ", &inline(key), ": ", &value_text(key), ","]);
        }
        text.push('\n');
    }
    *text += "    },\n";
}

/// Files leave defaults out.
fn has_field(graph: &Graph, field: &str) -> bool {
    let Settings { name, doc, scene, material } = &graph.settings;
    match field {
        "name" => !is_default(name),
        "doc" => !is_default(doc),
        "scene" => !is_default(scene),
        "material" => !is_default(material),
        "params" => !graph.params.is_empty(),
        "presets" => !graph.presets.is_empty(),
        "frames" => !graph.frames.is_empty(),
        _ => true,
    }
}

fn field_rank(field: &Name) -> Option<usize> {
    FIELDS.iter().position(|known| known == field)
}

fn sorted_lines<'a>(keys: impl Iterator<Item = &'a Name>) -> Vec<Line> {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable();
    keys.into_iter().cloned().map(Line::Sorted).collect()
}

fn listed_params(graph: &Graph) -> Vec<Line> {
    graph.params.keys().cloned().map(Line::Sorted).collect()
}

fn all_sorted(graph: &Graph) -> FileLines {
    let fields = FIELDS.into_iter().filter(|field| has_field(graph, field));
    FileLines {
        fields: fields.map(|field| Line::Sorted(field.into())).collect(),
        params: listed_params(graph),
        nodes: sorted_lines(graph.nodes.keys()),
        frames: sorted_lines(graph.frames.keys()),
    }
}

fn arranged_as_read(graph: &Graph, read: &FileLines) -> FileLines {
    let seed = graph.file_order.seed;
    let mut nodes = Section::new(&read.nodes);
    nodes.add(graph.nodes.keys(), 0, seed);
    let nodes = nodes.finish(|id| graph.nodes.contains_key(id), |id| graph.layout.contains_key(id), Name::clone);

    let mut frames = Section::new(&read.frames);
    frames.add(graph.frames.keys(), 0, seed);
    let frames = frames.finish(|id| graph.frames.contains_key(id), |id| is_generated(id), Name::clone);

    let params = arranged_params(graph, &read.params);
    let mut lines = FileLines { fields: Vec::new(), params, nodes, frames };
    lines.fields = arranged_fields(graph, read, &lines);
    // No parameter needs an `order` if the file would be the same without.
    let is_as_listed = lines.params.iter().filter_map(Line::key).eq(graph.params.keys());
    if is_as_listed && lines.fields.iter().filter_map(Line::key).map(field_rank).is_sorted() {
        lines.params = listed_params(graph);
    }
    lines
}

fn new_param_seed(graph: &Graph, read: &[Line]) -> u64 {
    let known: FxHashSet<&Name> = read.iter().filter_map(Line::key).collect();
    graph.params.keys().find(|name| !known.contains(name)).map_or(0, seed_of)
}

/// Parameters are listed as written, and then by `order`. Only those at the end of the list can go on any line.
fn arranged_params(graph: &Graph, read: &[Line]) -> Vec<Line> {
    let sorted = read.iter().filter(|line| matches!(line, Line::Sorted(_))).filter_map(Line::key);
    let indices = sorted.filter_map(|name| graph.params.get_index_of(name));
    if indices.enumerate().any(|(written, listed)| written != listed) {
        return listed_params(graph);
    }
    let mut params = Section::new(read);
    params.add(graph.params.keys(), 0, new_param_seed(graph, read));
    params.finish(|name| graph.params.contains_key(name), |_| true, |_| ())
}

/// The first parameter or frame brings a whole field, which needs a gap of its own.
fn arranged_fields(graph: &Graph, read: &FileLines, lines: &FileLines) -> Vec<Line> {
    const AFTER_VERSION: usize = 1;
    let mut fields = Section::new(&read.fields);
    for (field, seed) in [("params", new_param_seed(graph, &read.params)), ("frames", graph.file_order.seed)] {
        if has_field(graph, field) {
            fields.add([&Name::new(field)].into_iter(), AFTER_VERSION, seed);
        }
    }
    fields.add(FIELDS.map(Name::new).iter(), AFTER_VERSION, 0);
    let are_kept = |entries: &[Line]| entries.iter().all(|line| matches!(line, Line::Kept(_)));
    let can_keep = |field: &Name| match field.as_str() {
        "params" => are_kept(&lines.params),
        "frames" => are_kept(&lines.frames),
        _ => false,
    };
    let on_nodes = lines.nodes.iter().filter_map(Line::kept_key).count();
    let exists = |field: &Name| if field == "layout" { graph.layout.len() > on_nodes } else { has_field(graph, field) };
    fields.finish(exists, can_keep, field_rank)
}
