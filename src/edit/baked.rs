//! Puts a baked image in the place of the nodes that it was baked from.

use super::editing::{Editing, Ids};
use super::graph::write_input;
use super::query::{output_index, upstream, wires_where};
use super::{arrange, frames};
use crate::base::{Location, Name, Value};
use crate::document::{Edit, Input, Node, Wire};
use glam::Vec3;

#[derive(Clone, Debug)]
pub struct BakedImage {
    pub file: Location,
    /// A texture or a volume, whose path is not filled in.
    pub value: Value,
    /// The components that it stands for.
    pub width: u8,
    /// A volume's box, in world space.
    pub bounds: Option<[Vec3; 2]>,
}

impl Editing<'_> {
    /// What read `wire` reads the image instead, and the nodes that fed nothing else go. Gives the Sample node's id.
    pub fn replace_with_image(&mut self, wire: &Wire, image: &BakedImage) -> Name {
        let signature = self.signature(&wire.node);
        let output = |wire: &Wire| signature.as_ref().and_then(|signature| output_index(signature, wire));
        let readers = wires_where(self.graph(), |_, read| read.node == wire.node && output(read) == output(wire));
        let before: Ids = self.graph().nodes.keys().cloned().collect();
        let (sample, source) = self.add_reader(image);
        for reader in readers {
            write_input(self.document, &reader.node, &reader.port, Input::Wire(source.clone()));
            self.carry_portal_name(&reader, &source);
        }

        let graph = self.graph();
        let mut unused = upstream(graph, [wire.node.clone()]);
        let kept = upstream(graph, graph.nodes.keys().filter(|id| !unused.contains(*id)).cloned());
        unused.retain(|id| !kept.contains(id));
        if unused.contains(&wire.node) {
            let added: Ids = graph.nodes.keys().filter(|id| !before.contains(*id)).cloned().collect();
            let frame =
                graph.frames.iter().find(|(_, frame)| frame.nodes.contains(&wire.node)).map(|(id, _)| id.clone());
            let position = graph.layout.get(&wire.node).map(|at| (source.node.clone(), (*at).into()));
            arrange::place(self.document, position);
            if let Some(frame) = frame {
                frames::join_frame(self.document, &frame, &added);
            }
        }
        self.remove(&unused);
        sample
    }

    /// Gives the Sample node, and a wire with the image's components.
    fn add_reader(&mut self, image: &BakedImage) -> (Name, Wire) {
        let mut value = image.value.clone();
        if let Some(path) = value.path_mut() {
            *path = self.file.refer_to(&image.file);
        }
        let mut add = |node: Node| {
            let id = self.graph().fresh_id(node.id_stem());
            self.document.apply(Edit::Node(id.clone(), Some(node)));
            Wire { node: id, port: None }
        };
        let sample = match image.bounds {
            None => add(Node::new("texture_sample").with("texture", value)),
            Some([low, high]) => {
                let here = Input::Wire(add(Node::new("position")));
                let corners =
                    Node::new("inverse_mix").with("a", Value::Vec3(low.into())).with("b", Value::Vec3(high.into()));
                let uvw = Input::Wire(add(corners.with("x", here)));
                add(Node::new("volume_sample").with("volume", value).with("uvw", uvw))
            }
        };
        let source = match image.width {
            4 => sample.clone(),
            1 if image.bounds.is_none() => Wire { port: Some("r".into()), ..sample.clone() },
            width => {
                let narrower = ["float", "vec2", "vec3"][usize::from(width) - 1];
                add(Node::new(narrower).with("value", Input::Wire(sample.clone())))
            }
        };
        (sample.node, source)
    }
}
