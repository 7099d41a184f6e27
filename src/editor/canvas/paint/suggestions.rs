//! The buttons under a node that give it the material or the wire that it needs.

use super::drawing::{ControlEdit, Drawing};
use crate::base::Value;
use crate::document::{Blend, Cull, Domain, Input, Material};
use crate::edit::Cutout;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::widgets::Edited;
use crate::library::Primitive;
use crate::project::Source;
use egui::{Align2, FontId, Rect, Sense, Stroke, Ui, vec2};

struct Suggestion {
    words: &'static str,
    tip: &'static str,
    edit: ControlEdit,
}

impl Drawing<'_> {
    /// The likeliest first.
    fn suggestions_for(&self, index: usize) -> Vec<Suggestion> {
        let material = self.graph.settings.material;
        let blend = if material.blend == Blend::Opaque { Blend::Alpha } else { material.blend };
        let is_output = self.geometry.nodes[index].metrics.signature.primitive() == Some(Primitive::Output);
        let warns_of_alpha =
            self.problems(index).iter().any(|problem| problem.port().is_some_and(|port| port == "alpha"));
        let is_drawn = material.domain == Domain::Surface && self.geometry.has_output;
        let is_raymarch = self.graph.nodes[index].op == "raymarch";
        if is_output && warns_of_alpha && blend != material.blend {
            self.uses_of_alpha(index, Material { blend, ..material })
        } else if is_output && self.takes_red_as_alpha(index) {
            vec![Suggestion {
                words: "Use the colour's alpha",
                tip: "A colour that is wired to alpha gives its red. This adds a Split, and wires its w.",
                edit: ControlEdit::TakeAlpha(InputId { node: self.geometry.id(index).clone(), port: "alpha".into() }),
            }]
        } else if is_raymarch && (material.cull != Cull::Front || material.depth_test) && is_drawn {
            let material = Material { blend, cull: Cull::Front, depth_test: false, ..material };
            vec![Suggestion {
                words: "Draw as a volume",
                tip: "Blends it, and draws the far faces so that the camera can enter it.",
                edit: ControlEdit::Material { node: self.geometry.id(index).clone(), material },
            }]
        } else {
            Vec::new()
        }
    }

    /// Whether one wire of four components goes to both an output's colour and its alpha.
    fn takes_red_as_alpha(&self, index: usize) -> bool {
        let inputs = &self.graph.nodes[index].inputs;
        let is_colour =
            matches!(inputs.get("alpha"), Some(Input::Wire(wire)) if self.geometry.type_of(wire).width() == Some(4));
        is_colour && inputs.get("alpha") == inputs.get("color")
    }

    /// For an output whose material ignores its alpha.
    fn uses_of_alpha(&self, index: usize, blended: Material) -> Vec<Suggestion> {
        let node = self.geometry.id(index).clone();
        let source = Source { graph: self.graph, file: self.file, imports: self.imports };
        let cutout = match self.graph.nodes[index].inputs.get("alpha") {
            Some(Input::Wire(wire)) => Cutout::of(source, wire),
            _ => None,
        };
        let clipping = Suggestion {
            words: "Use alpha clipping",
            tip: "Cuts holes where alpha is below alpha clip. The rest stays opaque, and needs no sorting.",
            edit: ControlEdit::Value {
                input: InputId { node: node.clone(), port: "alpha_clip".into() },
                value: Value::Float(cutout.unwrap_or(Cutout::Mask).threshold()),
                edited: Edited { changed: true, finished: true, ..Edited::default() },
            },
        };
        let blending = Suggestion {
            words: "Use Alpha blending",
            tip: "Lets what is behind show through, as glass and smoke do.",
            edit: ControlEdit::Material { node, material: blended },
        };
        if cutout.is_some() { vec![clipping, blending] } else { vec![blending, clipping] }
    }

    /// `below` is the room under the node, of which the top left corner and the width count.
    pub fn suggestions(&mut self, ui: &mut Ui, index: usize, below: Rect, font: FontId) {
        let size = vec2(below.width().max(font.size * 10.0), font.size + 10.0);
        for (rank, Suggestion { words, tip, edit }) in self.suggestions_for(index).into_iter().enumerate() {
            let rect = Rect::from_min_size(below.min + vec2(0.0, rank as f32 * (size.y + 4.0)), size);
            let button = ui.interact(rect, self.id.with((index, words)), Sense::click());
            let (strength, outline) = if rank == 0 { (0.35, self.colors.accent) } else { (0.0, self.colors.weak) };
            let strength = if button.hovered() { strength + 0.2 } else { strength };
            let fill = self.colors.node.lerp_to_gamma(self.colors.accent, strength);
            ui.painter().rect(rect, 5.0, fill, Stroke::new(1.0_f32, outline));
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, words, font.clone(), self.colors.strong);
            if button.on_hover_text(tip).clicked() {
                self.edits.push(edit);
            }
            self.mark_control(rect);
        }
    }
}
