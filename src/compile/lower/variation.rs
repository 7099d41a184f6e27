//! How a value changes from one pixel to the next.

use super::lowering::Lowering;
use crate::compile::instruction::{Id, Op};
use crate::library::Function;
use crate::wgsl::VaryingInputs;

#[derive(Clone, Copy, Default)]
pub struct Variation {
    /// What it is computed from.
    pub inputs: VaryingInputs,
    /// Whether it is computed from a carried value of an unfinished loop, of which little is known yet.
    pub is_carried: bool,
    /// Whether the difference between two neighbouring pixels can be far from its slope.
    pub jumps: bool,
    /// Whether it takes a loop, a derivative or a varying, and so could not be computed again cheaply under a branch.
    pub is_costly: bool,
}

impl Variation {
    pub fn varies(self) -> bool {
        self.is_carried || !self.inputs.is_empty()
    }

    /// Whether it is found by going along the view ray.
    pub fn follows_ray(self) -> bool {
        self.inputs.contains("view_dir") || self.inputs.contains("ray_origin")
    }
}

impl Lowering<'_> {
    pub(super) fn variation(&mut self, id: Id) -> Variation {
        while self.variations.len() <= id.index() {
            self.variations.push(self.next_variation());
        }
        self.variations[id.index()]
    }

    /// The UVs that a node was given, if `id` is UVs that it gives and whose own slope says nothing of a texture's
    /// size or axes: that of parallax wobbles with every bump, and that of Pixelate is 0.
    pub(super) fn gradient_source(&self, id: Id) -> Option<Id> {
        let Op::Call { output: 0, .. } = self.builder[id].op else { return None };
        match self.builder.function_of(id)?.name.as_str() {
            "node_parallax" | "parallax_grad" | "node_pixelate" => Some(self.builder[id].args[0]),
            "node_parallax_occlusion" | "parallax_occlusion_grad" => Some(self.builder[id].args[1]),
            _ => None,
        }
    }

    fn next_variation(&self) -> Variation {
        let id = Id(self.variations.len() as u32);
        let instruction = &self.builder[id];
        let of = |id: Id| self.variations[id.index()];
        if let Some(uv) = self.gradient_source(id) {
            return Variation { jumps: true, ..of(uv) };
        }
        let mut all = Variation::default();
        for &arg in &instruction.args {
            all.inputs |= of(arg).inputs;
            all.is_carried |= of(arg).is_carried;
            all.jumps |= of(arg).jumps;
            all.is_costly |= of(arg).is_costly;
        }
        all.is_costly |= matches!(instruction.op, Op::Loop(_) | Op::PerVertex);
        match instruction.op {
            Op::Call { callee, .. } => {
                let function = &self.builder.callees[callee as usize].function;
                if serves_gradients(function) {
                    return Variation::default();
                }
                all.inputs |= function.varying_inputs;
                all.is_costly |= function.derivatives || function.discards || function.has_open_loops;
                all.jumps |= function.jumps;
                // Called again a little way off, it would discard more.
                all.jumps &= !function.discards;
            }
            Op::Branch => all.jumps |= of(instruction.args[0]).varies(),
            Op::PerVertex => all.jumps = false,
            Op::Carried { of_loop, index } => {
                if let Some(&first) = self.loops[of_loop as usize].first.get(index as usize) {
                    all = Variation { is_carried: true, ..of(first) };
                }
            }
            Op::Loop(_) => {
                let parts = instruction.loop_parts();
                all.is_carried &= !instruction.loops.is_empty();
                all.jumps |= of(parts.count).varies() || of(parts.stop).varies();
                // A march is too costly to make four more times.
                all.jumps &= !all.follows_ray();
            }
            Op::Slot(_) | Op::Convert | Op::Index(_) | Op::LoopResult(_) => {}
            Op::Part { .. } | Op::Parameter(_) => unreachable!("only exports are outlined"),
        }
        Variation { jumps: all.jumps && all.varies(), ..all }
    }
}

/// What these give is taken to be the same all over a pixel, so that no gradient is taken of a gradient.
fn serves_gradients(function: &Function) -> bool {
    function.module.is_none() && function.name.starts_with("pixel_")
}
