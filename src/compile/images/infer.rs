//! Gives each texture of a program its [`ImageUse`].

use super::flow::Flow;
use super::split::split_colors_from_data;
use super::uses::Uses;
use crate::base::{Name, Value};
use crate::compile::instruction::{Id, Op};
use crate::compile::program::Program;
use crate::compile::slot::{Clip, ImageUse};
use crate::document::Blend;

/// What the graph gives its output node. A probe or a preview must read images as the graph itself does.
pub struct OutputPorts {
    pub blend: Blend,
    pub given: Vec<(Name, Id)>,
}

impl OutputPorts {
    fn get(&self, name: &str) -> Option<Id> {
        self.given.iter().find(|(port, _)| port == name).map(|(_, id)| *id)
    }

    fn uses(&self, port: &str) -> Uses {
        let clips = self.get("alpha_clip").is_some();
        let alpha_hides = match self.blend {
            Blend::Opaque | Blend::Premultiplied => clips,
            Blend::Alpha | Blend::Additive | Blend::Multiply => true,
        };
        match port {
            "color" | "emission" if alpha_hides => Uses::COLOR | Uses::SHOWN_BY_OPACITY,
            "color" | "emission" => Uses::COLOR | Uses::SHOWN_ALWAYS,
            "alpha" if clips && self.blend == Blend::Opaque => Uses::MASK | Uses::OPACITY | Uses::CLIPPED,
            "alpha" => Uses::MASK | Uses::OPACITY,
            "alpha_clip" => Uses::MASK,
            _ => Uses::DATA,
        }
    }
}

/// Call before scheduling: a texture that is used as both colour and data adds instructions.
pub fn infer_image_uses(program: &mut Program, ports: &OutputPorts) {
    // The program's own surface may add to what is given, as when it turns a back face's normal.
    let roots = ports.given.iter().chain(&program.outputs.surface);
    let flow = Flow::new(program, roots.map(|(port, id)| (*id, ports.uses(port))));
    let threshold = ports.get("alpha_clip").and_then(|clip| program.slot_of(clip));
    let mut found = vec![ImageUse::default(); program.slots.len()];
    let mut used_both_ways = Vec::new();
    for (id, instruction) in (0..).map(Id).zip(&program.instructions) {
        if let Op::Slot(slot) = instruction.op
            && let Value::Texture(texture) = &program.slots[slot as usize].value
        {
            let uses = flow.uses[id.index()][0];
            let image_use = &mut found[slot as usize];
            let may_be_data = uses.has(Uses::DATA) && !(texture.srgb && texture.always_srgb);
            image_use.is_data = may_be_data && !(texture.srgb && uses.has(Uses::COLOR));
            image_use.alpha_is_coverage = !image_use.is_data && uses.has(Uses::SHOWN) && !uses.has(Uses::SHOWN_ALWAYS);
            if may_be_data && !image_use.is_data {
                used_both_ways.push(id);
            }
        } else if let Some(threshold) = threshold
            && flow.reads_texels(id)
            && let Some(channel) = clipped_channel(&flow, id)
            && let Some(slot) = instruction.args.iter().find_map(|arg| texture_slot(program, *arg))
        {
            found[slot].clip = Some(Clip { channel, threshold });
        }
    }
    let split = (!used_both_ways.is_empty()).then(|| split_colors_from_data(program, &flow, &used_both_ways));
    for (slot, image_use) in program.slots.iter_mut().zip(found) {
        slot.image_use = image_use;
    }
    if let Some(split) = split {
        split.apply(program);
    }
}

fn texture_slot(program: &Program, id: Id) -> Option<usize> {
    program.slot_of(id).filter(|slot| matches!(program.slots[*slot].value, Value::Texture(_)))
}

/// The channel of a read that is clipped, unless something else needs its plain average.
fn clipped_channel(flow: &Flow, read: Id) -> Option<usize> {
    flow.uses[read.index()].iter().rposition(|uses| uses.has(Uses::CLIPPED) && !uses.has(Uses::COLOR | Uses::DATA))
}
