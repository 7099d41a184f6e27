//! Leaves out what a fixed toggle or choice does not choose.
//!
//! An instruction is only ever replaced by one of its own arguments, so no number is worked out here that the shader
//! then uses. Scheduling drops what is no longer read, with its textures.

use super::counts::convert;
use super::instruction::{Id, Op};
use super::program::Program;
use crate::wgsl::{Estimate, Interval};
use rustc_hash::FxHashMap;

/// The components of a number that is the same for every pixel and every object.
type Known = Vec<f32>;

impl Program {
    /// Call after images have been given their uses, so that fixing a value changes how none is read.
    pub(super) fn fold_fixed(&mut self) {
        if !self.slots.iter().any(|slot| slot.is_fixed) {
            return;
        }
        let mut replacements: Vec<Id> = (0..self.instructions.len() as u32).map(Id).collect();
        // Only what follows from a fixed value: a plain 0 or 1 that a user has typed is left as it is.
        let mut fixed: FxHashMap<Id, Known> = FxHashMap::default();
        for id in (0..self.instructions.len() as u32).map(Id) {
            let written = self[id].args.clone();
            for arg in &mut self.instructions[id.index()].args {
                *arg = replacements[arg.index()];
            }
            if let Op::Slot(slot) = self[id].op
                && self.slots[slot as usize].is_fixed
            {
                fixed.insert(id, self.slots[slot as usize].value.components().to_vec());
            }
            if !written.iter().any(|arg| fixed.contains_key(arg)) {
                continue;
            }
            let known = |arg: &Id| fixed.get(arg).cloned().or_else(|| self.known_constant(replacements[arg.index()]));
            let mut args: Vec<Option<Known>> = written.iter().map(known).collect();
            let value = match self.surviving_argument(id, &args) {
                Some(index) => {
                    replacements[id.index()] = self[id].args[index];
                    args.swap_remove(index)
                }
                None => self.evaluate(id, &args),
            };
            fixed.extend(value.map(|value| (id, value)));
        }
        let outputs = &mut self.outputs;
        let optional = [&mut outputs.alpha, &mut outputs.alpha_clip, &mut outputs.offset].into_iter();
        let surface = outputs.surface.iter_mut().map(|(_, id)| id);
        for id in optional.chain(&mut self.watched).flatten().chain(surface).chain([&mut outputs.color]) {
            *id = replacements[id.index()];
        }
    }

    fn known_constant(&self, id: Id) -> Option<Known> {
        Some(self.constant(id)?[..self[id].width().into()].to_vec())
    }

    /// The argument that an instruction gives, whatever its unknown ones are.
    fn surviving_argument(&self, id: Id, args: &[Option<Known>]) -> Option<usize> {
        let is = |index: usize, number: f32| args[index].as_ref().is_some_and(|all| all.iter().all(|x| *x == number));
        if self[id].op == Op::Branch {
            return args[0].as_ref().map(|condition| if condition[0] != 0.0 { 1 } else { 2 });
        }
        let function = self.function_of(id).filter(|function| function.module.is_none())?;
        // An argument, a value of it, and the argument that then survives.
        let rules: &[(usize, f32, usize)] = match function.name.strip_prefix("node_")? {
            "choose" => return args[0].as_ref().map(|index| 1 + index[0].clamp(0.0, 3.0) as usize),
            "mix" => &[(2, 0.0, 0), (2, 1.0, 1)],
            "blend" => &[(2, 0.0, 0)],
            "multiply" => &[(0, 0.0, 0), (1, 0.0, 1), (0, 1.0, 1), (1, 1.0, 0)],
            "multiply_add" => &[(0, 0.0, 2), (1, 0.0, 2)],
            "add" => &[(0, 0.0, 1), (1, 0.0, 0)],
            "subtract" => &[(1, 0.0, 0)],
            "and" => &[(0, 0.0, 0), (1, 0.0, 1)],
            "or" => &[(0, 1.0, 0), (1, 1.0, 1)],
            _ => &[],
        };
        rules.iter().find(|(index, number, _)| is(*index, *number)).map(|(.., survivor)| *survivor)
    }

    /// Runs a node's own WGSL, if all of its arguments are known.
    fn evaluate(&self, id: Id, args: &[Option<Known>]) -> Option<Known> {
        let estimate = |known: &Known| {
            Estimate::from_components(&known.iter().map(|x| Interval::from(f64::from(*x))).collect::<Vec<_>>())
        };
        let args: Vec<Estimate> = args.iter().map(|arg| arg.as_ref().map(estimate)).collect::<Option<_>>()?;
        let instruction = &self[id];
        let value = match instruction.op {
            Op::Convert => convert(&args[0], self[instruction.args[0]].width(), instruction.width()),
            Op::PerVertex => args[0].clone(),
            Op::Call { callee, output } => {
                let callee = &self.callees[callee as usize];
                callee.function.estimate(callee.width, &args, output as usize)
            }
            _ => return None,
        };
        (0..instruction.width().into()).map(|at| Some(value.part(at).first().exact()? as f32)).collect()
    }
}
