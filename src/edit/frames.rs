//! Frames: titled boxes around nodes. A node is in one frame at most.

use super::editing::Ids;
use crate::base::Name;
use crate::document::{Document, Edit, Frame};

pub fn add_frame(document: &mut Document, title: &str, members: &Ids) -> Name {
    let id = document.graph().fresh_id("frame");
    document.apply(Edit::Frame(id.clone(), Some(Frame { title: title.into(), ..Frame::default() })));
    join_frame(document, &id, members);
    id
}

pub fn join_frame(document: &mut Document, id: &str, members: &Ids) {
    let Some(mut frame) = document.graph().frames.get(id).cloned() else { return };
    leave_frames(document, members);
    // The others keep their order, and so their text in the file.
    let present: Ids = frame.nodes.iter().cloned().collect();
    let mut joining: Vec<_> = members.difference(&present).cloned().collect();
    joining.sort_unstable();
    frame.nodes.extend(joining);
    document.apply(Edit::Frame(id.into(), Some(frame)));
}

/// A frame goes when its last node leaves.
pub fn leave_frames(document: &mut Document, members: &Ids) {
    let frames = document.graph().frames.iter().filter(|(_, frame)| frame.nodes.iter().any(|id| members.contains(id)));
    let frames: Vec<_> = frames.map(|(id, frame)| (id.clone(), frame.clone())).collect();
    for (id, mut frame) in frames {
        frame.nodes.retain(|id| !members.contains(id));
        document.apply(Edit::Frame(id, (!frame.nodes.is_empty()).then_some(frame)));
    }
}

pub fn update_frame(document: &mut Document, id: &str, change: impl FnOnce(&mut Frame)) {
    if let Some(mut frame) = document.graph().frames.get(id).cloned() {
        change(&mut frame);
        document.apply(Edit::Frame(id.into(), Some(frame)));
    }
}
