//! Turns the built nodes that are read into a graph, where Unity had them, with its groups and notes.

use super::builder::Built;
use super::converter::Converter;
use super::file::{components, label, text};
use super::term::Term;
use crate::base::Name;
use crate::document::{Frame, Input, Node, Wire};
use crate::edit::metrics::{REROUTE, WIDTH};
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// The least room for a wire between two nodes.
const GAP: f32 = 48.0;
/// Beyond this a position is a mistake, and 32-bit floats grow too coarse for a layout.
const FARTHEST: f32 = 1e6;

fn corner(rectangle: &Json) -> Vec2 {
    Vec2::from_slice(&components(rectangle)).clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)).round()
}

/// The indices of the nodes that are wired into a node.
fn sources(node: &Built) -> impl Iterator<Item = usize> {
    node.inputs.iter().filter_map(|(_, term)| term.node())
}

impl Converter<'_> {
    /// `end` is the output or result node. Overlaps are left for the layout to remove.
    pub fn place(&mut self, end: usize) {
        let kept = self.kept(end);
        let corners = self.corners(&kept);
        let built = &self.builder.nodes;
        let mut ids = vec![Name::default(); built.len()];
        let mut members: FxHashMap<&str, Vec<Name>> = FxHashMap::default();
        for (number, &index) in kept.iter().enumerate() {
            let op = &built[index].op;
            let stem = op.strip_suffix(".ron").unwrap_or(op).replace('.', "_");
            ids[index] = match op.as_str() {
                "output" => "out".into(),
                "result" => "result".into(),
                _ => format!("{stem}~{number}").into(),
            };
            let mut node = Node { text: built[index].text.clone(), ..Node::new(op.clone()) };
            for (port, term) in &built[index].inputs {
                let input = match term {
                    Term::Value(value) => Input::Value(value.clone()),
                    Term::Param(name, _) => Input::Param(name.clone()),
                    Term::Output { node, port, .. } => {
                        Input::Wire(Wire { node: ids[*node].clone(), port: port.clone() })
                    }
                    Term::Default | Term::Matrix(_) | Term::Sampler(..) => continue,
                };
                node.inputs.set(port, input);
            }
            self.graph.nodes.insert(ids[index].clone(), node);
            self.graph.layout.insert(ids[index].clone(), corners[index].into());
            members
                .entry(self.file.nodes[built[index].owner].object.reference("Group"))
                .or_default()
                .push(ids[index].clone());
        }
        for (number, note) in self.file.notes.iter().enumerate() {
            let id = Name::from(format!("note~n{number}"));
            let words = format!("{}\n{}", text(&note.json["m_Title"]), text(&note.json["m_Content"])).replace('\r', "");
            self.graph.nodes.insert(id.clone(), Node { text: words.trim().into(), ..Node::new("note") });
            self.graph.layout.insert(id.clone(), corner(&note.json["m_Position"]).into());
            members.entry(note.reference("Group")).or_default().push(id);
        }
        members.remove("");
        for (number, group) in self.file.groups.iter().enumerate() {
            if let Some(nodes) = members.remove(group.id.as_str()) {
                let frame = Frame { title: label(&group.json["m_Title"]), color: None, nodes };
                self.graph.frames.insert(format!("group~g{number}").into(), frame);
            }
        }
    }

    /// The indices of the built nodes that `end` and the roots read, in order.
    fn kept(&self, end: usize) -> Vec<usize> {
        let built = &self.builder.nodes;
        let mut is_kept = vec![false; built.len()];
        for &root in self.roots.iter().chain([&end]) {
            is_kept[root] = true;
        }
        for index in (0..built.len()).rev() {
            if is_kept[index] {
                for source in sources(&built[index]) {
                    is_kept[source] = true;
                }
            }
        }
        (0..built.len()).filter(|&index| is_kept[index]).collect()
    }

    /// The top-left corner of each kept node, by its index among the built ones.
    fn corners(&self, kept: &[usize]) -> Vec<Vec2> {
        let built = &self.builder.nodes;
        // One Unity node can become several, which pushes what reads them to the right.
        let stack = &self.file.graph["m_FragmentContext"]["m_Position"];
        let mut corners = vec![Vec2::ZERO; built.len()];
        let step = |index: usize| GAP + if built[index].op == "reroute" { REROUTE } else { WIDTH };
        for &index in kept {
            let owner = &self.file.nodes[built[index].owner];
            let saved =
                corner(if owner.kind() == "Block" { stack } else { &owner.object.json["m_DrawState"]["m_Position"] });
            let x = sources(&built[index]).map(|source| corners[source].x + step(source)).fold(saved.x, f32::max);
            corners[index] = vec2(x, saved.y);
        }
        // Of those several, one with no wires into it stands just before the first that reads it.
        let mut latest = vec![f32::INFINITY; built.len()];
        for &index in kept.iter().rev() {
            if latest[index].is_finite() && sources(&built[index]).next().is_none() {
                corners[index].x = latest[index];
            }
            for source in sources(&built[index]).filter(|&source| built[source].owner == built[index].owner) {
                latest[source] = latest[source].min(corners[index].x - step(source));
            }
        }

        corners
    }
}
