//! Reads a texture twice where it is used both as colour and as data.
//!
//! A GPU decodes sRGB before it filters, so neither reading can be computed from the other. The texture gets a second
//! slot, and whatever leads from it to both kinds of use gets a second instruction.

use super::flow::Flow;
use super::uses::{ComponentUses, Uses};
use crate::compile::instruction::{Id, Instruction, Op};
use crate::compile::live::DrawnOutputs;
use crate::compile::program::Program;

/// The new ids of an old instruction. They are the same unless it has been doubled.
#[derive(Clone, Copy)]
struct Versions {
    color: Id,
    data: Id,
}

pub struct Split {
    instructions: Vec<Instruction>,
    versions: Vec<Versions>,
    /// The slots to copy, in the order of the copies.
    slots: Vec<usize>,
}

/// `textures` are the instructions of the slots that are used both ways.
pub fn split_colors_from_data(program: &Program, flow: &Flow, textures: &[Id]) -> Split {
    let mut split = Split { instructions: Vec::new(), versions: Vec::new(), slots: Vec::new() };
    for (id, instruction) in (0..).map(Id).zip(&program.instructions) {
        let used_as = |uses: ComponentUses| {
            let args = instruction.args.iter().enumerate().map(|(index, arg)| {
                let Versions { color, data } = split.versions[arg.index()];
                let is_data = Uses::of_all(&flow.of_argument(id, index, uses)).is_data_alone();
                if is_data { data } else { color }
            });
            Instruction { args: args.collect(), ..instruction.clone() }
        };
        let own = flow.uses[id.index()];
        let all = Uses::of_all(&own);
        let is_both = all.has(Uses::COLOR) && all.has(Uses::DATA);
        let color = used_as(if is_both { own.map(|uses| uses.without(Uses::DATA)) } else { own });
        let mut data = is_both.then(|| used_as(own.map(|uses| uses.only(Uses::DATA))));
        if let (Op::Slot(slot), Some(data)) = (instruction.op, &mut data)
            && textures.contains(&id)
        {
            data.op = Op::Slot((program.slots.len() + split.slots.len()) as u32);
            split.slots.push(slot as usize);
        }
        let data = data.filter(|data| (data.op, &data.args) != (color.op, &color.args));
        let color = split.push(color);
        let data = data.map_or(color, |data| split.push(data));
        split.versions.push(Versions { color, data });
    }
    split
}

impl Split {
    fn push(&mut self, instruction: Instruction) -> Id {
        self.instructions.push(instruction);
        Id(self.instructions.len() as u32 - 1)
    }

    pub fn apply(self, program: &mut Program) {
        program.instructions = self.instructions;
        for slot in self.slots {
            program.slots.push(program.slots[slot].copy_as_data());
        }
        let as_color = |id: &mut Id| *id = self.versions[id.index()].color;
        let as_data = |id: &mut Id| *id = self.versions[id.index()].data;
        let outputs = &mut program.outputs;
        let plain = [&mut outputs.color].into_iter().chain(&mut outputs.alpha).chain(&mut outputs.alpha_clip);
        let shown = program.live.outputs.values_mut().flatten().filter_map(|(_, id)| id.as_mut());
        let shown = shown.chain(program.live.drawn.iter_mut().flat_map(DrawnOutputs::ids_mut));
        let loops = program.loops.iter_mut().map(|site| &mut site.id);
        plain.chain(shown).chain(loops).chain(program.watched.iter_mut().flatten()).for_each(as_color);
        outputs.offset.iter_mut().for_each(as_data);
        for (port, id) in &mut outputs.surface {
            if port == "emission" { as_color(id) } else { as_data(id) }
        }
    }
}
