//! An open text field: the name of a node, an input, a parameter or a frame, or the words of a note.

use crate::base::{Name, Problem};
use crate::document::{Document, Wire};
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE, ROW, TITLE, WIDTH};
use crate::edit::{self, Editing};
use crate::editor::canvas::geometry::graph::CanvasGeometry;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::widgets::NameField;
use egui::{Pos2, Rect, vec2};

/// What a name is being typed for. Its [`NameField`] knows which one.
pub enum RenameTarget {
    Node,
    /// An input of this node.
    Port(Name),
    /// A parameter, at one input that uses it.
    Param(InputId),
    /// The portal from this output, at one of its ports.
    Portal {
        from: Wire,
        port: Pos2,
    },
}

/// Text that nothing else refers to.
pub enum TextTarget {
    Note(Name),
    FrameTitle(Name),
}

pub enum Typing {
    Name { target: RenameTarget, field: NameField },
    Text { target: TextTarget, text: String, original: String, is_new: bool },
}

impl Typing {
    pub fn rect(&self, geometry: &CanvasGeometry) -> Option<Rect> {
        let row = |id: &Name, port: &Name| {
            let node = geometry.nodes.get(id)?;
            let corner = node.rect.min + vec2(8.0, node.metrics.row_top(node.metrics.row_of(port)?));
            Some(Rect::from_min_size(corner, vec2(WIDTH - 16.0, ROW)))
        };
        match self {
            Typing::Name { target: RenameTarget::Node, field } => {
                Some(Rect::from_min_size(geometry.nodes.get(field.key())?.rect.min, vec2(WIDTH, TITLE)))
            }
            Typing::Name { target: RenameTarget::Port(node), field } => row(node, field.key()),
            Typing::Name { target: RenameTarget::Param(InputId { node, port }), .. } => row(node, port),
            Typing::Name { target: RenameTarget::Portal { from, port }, .. } => {
                geometry.output_of(from).map(|_| Rect::from_center_size(*port, vec2(WIDTH, ROW)))
            }
            Typing::Text { target: TextTarget::Note(id), .. } => Some(geometry.nodes.get(id)?.rect),
            Typing::Text { target: TextTarget::FrameTitle(id), .. } => {
                let corner = geometry.frames.iter().find(|frame| frame.id == *id)?.rect.min;
                Some(Rect::from_min_size(corner + vec2(FRAME_MARGIN - 4.0, 6.0), vec2(WIDTH, FRAME_TITLE - 6.0)))
            }
        }
    }
}

impl RenameTarget {
    pub fn rename(&self, editing: &mut Editing, from: &Name, text: &str) -> Result<Name, Problem> {
        let text = text.trim();
        match self {
            RenameTarget::Node => return edit::rename_node(editing.document, from, text),
            RenameTarget::Portal { from: output, .. } => return editing.rename_portal(output, text),
            RenameTarget::Port(node) => editing.rename_port(node, from, text)?,
            RenameTarget::Param(_) => edit::rename_param(editing.document, from, text)?,
        }
        Ok(text.into())
    }
}

impl TextTarget {
    pub fn write(&self, document: &mut Document, text: &str) {
        match self {
            TextTarget::Note(id) => edit::set_text(document, id, text),
            TextTarget::FrameTitle(id) => edit::update_frame(document, id, |frame| frame.title = text.into()),
        }
    }
}
