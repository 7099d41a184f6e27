//! How large a node is and where its ports are. The canvas and the layout both obey this.

use crate::document::{Input, Node};
use crate::library::{Body, Port, Primitive, SURFACE_PORTS, Signature, Type};
use crate::project::Source;
use glam::{Vec2, vec2};
use smallvec::SmallVec;
use std::sync::Arc;

pub const WIDTH: f32 = 176.0;
/// Has room for a node's name and its kind, one above the other.
pub const TITLE: f32 = 36.0;
pub const ROW: f32 = 24.0;
/// Around a node's rows.
pub const PADDING: f32 = 5.0;
pub const THUMBNAIL: f32 = 76.0;
pub const REROUTE: f32 = 28.0;
/// From a port to the middle of the ring that its portal's stub ends in.
pub const PORTAL_STUB: f32 = 15.0;
/// Between a frame's edge and its nodes.
pub const FRAME_MARGIN: f32 = 22.0;
pub const FRAME_TITLE: f32 = 42.0;
/// Between a loop's edge and its nodes.
pub const ZONE_MARGIN: f32 = 11.0;
/// Between the edge of a note and its words.
pub const NOTE_MARGIN: f32 = 10.0;
/// The height of a line in a note or an expression.
pub const LINE: f32 = 17.0;

/// Lower than a row, so that a colour and its channels are little taller than the thumbnail.
const CHANNEL_ROW: f32 = 18.0;
const CODE_WIDTH: f32 = 260.0;
const CODE_COLUMNS: usize = 31;
const NOTE_WIDTH: f32 = 320.0;
const NOTE_COLUMNS: usize = 46;
const MOST_CODE_LINES: usize = 12;
const MOST_NOTE_LINES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeStyle {
    /// A title, a row for each input, and the outputs beside a thumbnail.
    Full,
    Reroute,
    Note,
}

#[derive(Clone, Debug)]
pub struct NodeMetrics {
    /// With a port for every input that the file gives, so that a broken node can be seen and mended.
    pub signature: Arc<Signature>,
    pub style: NodeStyle,
    /// The indices of the inputs that have a row.
    pub rows: SmallVec<[u32; 4]>,
    /// The height of the typed code, or 0.
    pub code_height: f32,
    pub size: Vec2,
}

impl NodeMetrics {
    pub fn of(source: Source, node: &Node) -> NodeMetrics {
        let signature = signature(source, node);
        let primitive = signature.primitive();
        let is_unlit_output = primitive == Some(Primitive::Output) && !source.graph.settings.material.lit;
        let is_shown = |port: &Port| {
            !(is_unlit_output && SURFACE_PORTS.contains(&port.name.as_str())) || node.inputs.get(&port.name).is_some()
        };
        let rows = (0..).zip(&signature.inputs).filter(|(_, port)| is_shown(port)).map(|(index, _)| index).collect();
        let mut metrics =
            NodeMetrics { signature, style: NodeStyle::Full, rows, code_height: 0.0, size: vec2(WIDTH, 0.0) };
        match primitive {
            Some(Primitive::Note) => {
                let lines = wrapped_lines(&node.text, NOTE_COLUMNS).min(MOST_NOTE_LINES);
                let size = vec2(NOTE_WIDTH, lines as f32 * LINE + 2.0 * NOTE_MARGIN);
                return NodeMetrics { style: NodeStyle::Note, size, ..metrics };
            }
            Some(Primitive::Pass) if node.op == "reroute" => {
                // One that reads a portal shows its name.
                let width = if node.inputs.is_portal("x") { WIDTH } else { REROUTE };
                return NodeMetrics { style: NodeStyle::Reroute, size: vec2(width, REROUTE), ..metrics };
            }
            Some(Primitive::Expression | Primitive::Unsupported) => {
                let lines = wrapped_lines(&node.text, CODE_COLUMNS).clamp(2, MOST_CODE_LINES);
                metrics.code_height = lines as f32 * LINE + 2.0 * PADDING;
                metrics.size.x = CODE_WIDTH;
            }
            _ => {}
        }
        let outputs = metrics.signature.outputs.len() as f32 * metrics.output_height();
        metrics.size.y = metrics.outputs_top() + outputs + metrics.code_height + PADDING;
        metrics
    }

    /// The output that the thumbnail shows.
    pub fn previewed(&self) -> Option<usize> {
        let outputs = &self.signature.outputs;
        // What a loop carries says more than its index.
        let carried = (self.signature.primitive() == Some(Primitive::Repeat) && outputs.len() > 2).then_some(2);
        carried
            .or_else(|| outputs.iter().position(|port| port.ty.is_number()))
            .filter(|_| self.style == NodeStyle::Full)
    }

    /// The top of a row. A node with open inputs has one more row than inputs, for adding one.
    pub fn row_top(&self, row: usize) -> f32 {
        TITLE + PADDING + row as f32 * ROW
    }

    pub fn outputs_top(&self) -> f32 {
        self.row_top(self.rows.len() + usize::from(self.signature.has_open_inputs()))
    }

    /// The outputs share the thumbnail's height.
    pub fn output_height(&self) -> f32 {
        let beside = if self.previewed().is_some() { THUMBNAIL + PADDING } else { 0.0 };
        let least = if self.signature.has_channels() { CHANNEL_ROW } else { ROW };
        least.max(beside / self.signature.outputs.len().max(1) as f32)
    }

    /// The centre of a row's port, from the node's top-left corner.
    pub fn input_port(&self, row: usize) -> Vec2 {
        match self.style {
            NodeStyle::Full => vec2(0.0, self.row_top(row) + ROW / 2.0),
            _ => vec2(0.0, self.size.y / 2.0),
        }
    }

    pub fn output_port(&self, output: usize) -> Vec2 {
        match self.style {
            NodeStyle::Full => vec2(self.size.x, self.outputs_top() + (output as f32 + 0.5) * self.output_height()),
            _ => vec2(self.size.x, self.size.y / 2.0),
        }
    }

    /// The input in a row.
    pub fn port(&self, row: usize) -> &Port {
        &self.signature.inputs[self.rows[row] as usize]
    }

    pub fn row_of(&self, port: &str) -> Option<usize> {
        let index = self.signature.input(port)?;
        self.rows.iter().position(|&row| row as usize == index)
    }
}

/// The node's signature, or a stand-in if its op is unknown, with a port for each input that it lacks.
pub fn signature(source: Source, node: &Node) -> Arc<Signature> {
    let mut signature = source.signature(node).unwrap_or_else(|_| Arc::new(placeholder(node)));
    for (name, input) in node.inputs.iter() {
        if signature.input(name).is_none() {
            let ty = if let Input::Value(value) = input { Type::of(value) } else { Type::Any };
            Arc::make_mut(&mut signature).inputs.push(Port { unwired: None, ..Port::new(name, ty) });
        }
    }
    signature
}

fn placeholder(node: &Node) -> Signature {
    Signature {
        op: node.op.clone(),
        title: node.op.to_string(),
        category: "Unknown".into(),
        doc: String::new(),
        aliases: Vec::new(),
        inputs: Vec::new(),
        outputs: vec![Port::new("out", Type::Any)],
        screen_only: false,
        two_sided_input: None,
        body: Body::Primitive(Primitive::Pass),
    }
}

/// How many lines `text` takes when it is broken between words.
fn wrapped_lines(text: &str, columns: usize) -> usize {
    let mut lines = 0;
    for paragraph in text.split('\n') {
        lines += 1;
        let mut used = 0;
        for word in paragraph.split(' ') {
            // Scripts past Greek and Cyrillic are mostly twice as wide.
            let length: usize = word.chars().map(|c| if c > '\u{10ff}' { 2 } else { 1 }).sum();
            if used > 0 && used + length > columns {
                lines += 1;
                used = 0;
            }
            lines += length.saturating_sub(1) / columns;
            used += length.saturating_sub(1) % columns + 2;
        }
    }
    lines
}
