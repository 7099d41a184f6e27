//! A value as it is a little way off, found by computing it again from shifted inputs.

use super::builder::Args;
use super::lowering::{Loop, Lowering};
use crate::base::Name;
use crate::compile::instruction::{Id, Instruction, Op};
use crate::compile::program::LoopSite;
use crate::library::input_reader;
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shift {
    /// Across the screen, by this many pixels. What is smooth goes along its hardware derivatives.
    Pixels(Id),
    /// With an offset added to one field of `Inputs`.
    Input { field: &'static str, offset: Id },
}

/// A loop's carried value, which it carries once more under a shift.
#[derive(Clone, Copy, PartialEq)]
pub struct ShiftedCarried {
    pub index: usize,
    pub shift: Shift,
}

/// The number of the copy of each loop that is being copied.
type Copies = FxHashMap<u32, u32>;

impl Lowering<'_> {
    pub(super) fn shift(&mut self, value: Id, shift: Shift) -> Id {
        let mut copies = Copies::default();
        let mut stack = vec![value];
        while let Some(&id) = stack.last() {
            if self.shifted_at_once(id, shift, &copies).is_some() {
                stack.pop();
                continue;
            }
            if let Op::Loop(number) = self.builder[id].op {
                copies.entry(number).or_insert_with(|| self.reserve_copy(number));
            }
            let depth = stack.len();
            let mut args = Args::new();
            for arg in self.builder[id].args.clone() {
                match self.shifted_at_once(arg, shift, &copies) {
                    Some(shifted) => args.push(shifted),
                    None => stack.push(arg),
                }
            }
            if stack.len() == depth {
                let copy = self.copy(id, args, shift, &copies);
                self.shifted.insert((id, shift), copy);
            }
        }
        self.shifted_at_once(value, shift, &copies).expect("it was copied")
    }

    /// Adds to a loop that is being finished the shifted values that its body has asked for.
    pub(super) fn carry_shifted(&mut self, number: u32, first: &mut Args, next: &mut Args) {
        let own = first.len();
        // Shifting one can ask for more.
        while let Some(&ShiftedCarried { index, shift }) = self.loops[number as usize].shifted.get(first.len() - own) {
            first.push(self.shift(first[index], shift));
            next.push(self.shift(next[index], shift));
        }
        // From now on a shift copies the whole loop.
        self.forget_body(number);
    }

    /// Forgets the shifted values of a loop's body, which hold only within the loop that they were made for.
    fn forget_body(&mut self, number: u32) {
        self.shifted.retain(|(id, _), _| !self.builder[*id].loops.contains(&number));
    }

    /// `None` if its arguments must be shifted first.
    fn shifted_at_once(&mut self, id: Id, shift: Shift, copies: &Copies) -> Option<Id> {
        if let Some(&known) = self.shifted.get(&(id, shift)) {
            return Some(known);
        }
        if self.builder[id].loops.iter().any(|number| copies.contains_key(number)) {
            return None;
        }
        let variation = self.variation(id);
        let instruction = &self.builder[id];
        let is_number = instruction.ty.is_number();
        match shift {
            _ if !variation.varies() => Some(id),
            Shift::Input { field, .. } if !variation.inputs.contains(field) => Some(id),
            Shift::Pixels(pixels) if is_number && !variation.jumps && instruction.loops.is_empty() => {
                Some(self.extrapolate(id, pixels))
            }
            _ => None,
        }
    }

    fn extrapolate(&mut self, id: Id, pixels: Id) -> Id {
        let label = self.shifted_label(id);
        self.builder.helper("pixel_extrapolate", &[id, pixels], &label)
    }

    fn shifted_label(&self, id: Id) -> Name {
        match self.builder[id].label.as_str() {
            "" => "shifted".into(),
            label => format_smolstr!("{label}_shifted"),
        }
    }

    fn reserve_copy(&mut self, number: u32) -> u32 {
        let Loop { body, types, .. } = &self.loops[number as usize];
        self.loops.push(Loop { body: *body, types: types.clone(), first: Vec::new(), shifted: Vec::new() });
        self.loops.len() as u32 - 1
    }

    /// The instruction with `args`, which are its own under the shift.
    fn copy(&mut self, id: Id, args: Args, shift: Shift, copies: &Copies) -> Id {
        let Instruction { op, ty, .. } = self.builder[id];
        let op = match op {
            Op::Call { callee, output } => return self.copy_call(id, callee, output, args, shift, copies),
            Op::Loop(number) => {
                self.forget_body(number);
                return self.copy_loop(id, copies[&number], args);
            }
            // Only the vertex stage shifts an input.
            Op::PerVertex => return args[0],
            Op::Index(number) => Op::Index(copies[&number]),
            Op::Carried { of_loop, index } => match copies.get(&of_loop) {
                Some(&of_loop) => Op::Carried { of_loop, index },
                None => {
                    Op::Carried { of_loop, index: self.carry(of_loop, ShiftedCarried { index: index as usize, shift }) }
                }
            },
            Op::Slot(_) | Op::Convert | Op::LoopResult(_) | Op::Branch => op,
            Op::Part { .. } | Op::Parameter(_) => unreachable!("only exports are outlined"),
        };
        let label = self.shifted_label(id);
        self.builder.emit(op, args, ty, || label)
    }

    /// Has an unfinished loop carry one more value, and gives its index.
    fn carry(&mut self, number: u32, value: ShiftedCarried) -> u32 {
        let Loop { types, shifted, .. } = &mut self.loops[number as usize];
        shifted.push(value);
        (types.len() + shifted.len() - 1) as u32
    }

    fn copy_loop(&mut self, id: Id, number: u32, args: Args) -> Id {
        let label = self.shifted_label(id);
        let copy = self.builder.emit(Op::Loop(number), args, self.builder.ty(id), || label);
        // A loop's results follow it directly.
        for result in (id.0 + 1..).map(Id).take(self.builder[id].loop_parts().first.len()) {
            let label = self.shifted_label(result);
            self.builder.emit(self.builder[result].op, [copy].as_slice().into(), self.builder.ty(result), || label);
        }
        let original = self.loop_sites.iter().find(|site| site.id == id).expect("the loop is finished");
        self.loop_sites.push(LoopSite { id: copy, places: original.places.clone() });
        copy
    }

    fn copy_call(&mut self, id: Id, callee: u32, output: u32, mut args: Args, shift: Shift, copies: &Copies) -> Id {
        let label = self.shifted_label(id);
        if let (Some(uv), Shift::Pixels(_)) = (self.gradient_source(id), shift)
            && let Some(input) = self.builder[id].args.iter().position(|arg| *arg == uv)
            // The value itself is not there in the copy of a loop.
            && self.builder[id].loops.iter().all(|number| !copies.contains_key(number))
        {
            return self.builder.helper("moved_alike", &[id, uv, args[input]], &label);
        }
        let callee = self.builder.callees[callee as usize].clone();
        let mut function = &callee.function;
        if let Some(field) = function.input_given() {
            return self.shifted_input(field, shift);
        }
        let reads_shifted = match shift {
            Shift::Pixels(_) => !function.varying_inputs.is_empty(),
            Shift::Input { field, .. } => function.varying_inputs.contains(field),
        };
        if reads_shifted {
            for field in function.varying_inputs.fields() {
                args.push(self.shifted_input(field, shift));
            }
            function = function.with_explicit_inputs();
        }
        self.builder.call(function, callee.width, output, args, || label)
    }

    fn shifted_input(&mut self, field: &str, shift: Shift) -> Id {
        let value = self.read_input(field);
        match shift {
            Shift::Pixels(pixels) => self.extrapolate(value, pixels),
            Shift::Input { field: shifted, offset } if shifted == field => {
                self.builder.helper("node_add", &[value, offset], &format!("{field}_shifted"))
            }
            Shift::Input { .. } => value,
        }
    }

    /// A field of `Inputs`.
    pub(super) fn read_input(&mut self, field: &str) -> Id {
        self.builder.call(&input_reader(field), 1, 0, Args::new(), Name::default)
    }
}
