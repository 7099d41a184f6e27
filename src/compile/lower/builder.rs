//! Appends instructions, and hands back the earlier one where an equal one exists.

use crate::base::{Location, Name, Value};
use crate::compile::instruction::{Callee, Id, Instruction, Op};
use crate::compile::program::Program;
use crate::compile::slot::Slot;
use crate::library::{Function, Library, Type};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::{SmallVec, smallvec};
use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub type Args = SmallVec<[Id; 4]>;

/// What makes two constants one.
#[derive(PartialEq, Eq, Hash)]
pub enum ConstantKey {
    Number([u32; 4], usize),
    /// The bits of a toggle or a choice that is written in the code.
    Fixed(u32),
    /// The text of a gradient, a curve or an image's settings, and that image.
    Text(String, Option<Location>),
    /// The graph, node and input that hold it: a value that can be dragged never merges with another.
    Port(u32, u32, u32),
    /// The same for the default of an input that was given a value of the wrong kind, which has the key `Port`.
    Replacement(u32, u32, u32),
}

impl std::ops::Index<Id> for Builder {
    type Output = Instruction;

    fn index(&self, id: Id) -> &Instruction {
        &self.instructions[id.index()]
    }
}

#[derive(Default)]
pub struct Builder {
    pub instructions: Vec<Instruction>,
    pub slots: Vec<Slot>,
    pub callees: Vec<Callee>,
    /// The node that new instructions come from.
    pub origin: u32,
    /// By the hash of its op and arguments, or the next free number after that. A copy of them costs more.
    known: FxHashMap<u32, Id>,
    /// Until a loop changes something, no instruction needs to be asked for its loops.
    has_loops: bool,
    constants: FxHashMap<ConstantKey, Id>,
    callee_indices: FxHashMap<(Name, u8), u32>,
    /// The same by the functions that `callees` holds, which is quicker than by name.
    callee_addresses: FxHashMap<(*const Function, u8), u32>,
}

impl Builder {
    pub fn with_capacity(nodes: usize) -> Builder {
        let mut builder = Builder::default();
        builder.instructions.reserve(nodes + nodes / 4);
        builder.known.reserve(nodes + nodes / 4);
        builder
    }

    /// Goes on from a finished program, whose instructions it holds until [`Builder::give_back`]. New instructions
    /// merge only with each other.
    pub fn take_from(program: &mut Program) -> Builder {
        let indices = (0..).zip(&program.callees);
        Builder {
            callee_indices: indices.map(|(index, it)| ((it.function.name.clone(), it.width), index)).collect(),
            has_loops: true,
            instructions: std::mem::take(&mut program.instructions),
            slots: std::mem::take(&mut program.slots),
            callees: std::mem::take(&mut program.callees),
            ..Builder::default()
        }
    }

    pub fn give_back(self, program: &mut Program) {
        program.instructions = self.instructions;
        program.slots = self.slots;
        program.callees = self.callees;
    }

    #[inline]
    pub fn ty(&self, id: Id) -> Type {
        self.instructions[id.index()].ty
    }

    #[inline]
    pub fn width(&self, id: Id) -> u8 {
        self.instructions[id.index()].width()
    }

    #[inline]
    pub fn emit(&mut self, op: Op, args: Args, ty: Type, label: impl FnOnce() -> Name) -> Id {
        let ty = ty.width().map_or(ty, Type::with_width);
        if let Some(equal) = self.find_or_expect(op, &args, ty) {
            return equal;
        }
        let loops = if self.has_loops { self.loops_of(op, &args) } else { SmallVec::new() };
        let label = label();
        self.instructions.push(Instruction {
            op,
            args,
            ty,
            origin: self.origin,
            is_named: !label.is_empty(),
            label,
            loops,
        });
        Id(self.instructions.len() as u32 - 1)
    }

    /// An equal instruction. If there is none, the next one must be this.
    fn find_or_expect(&mut self, op: Op, args: &[Id], ty: Type) -> Option<Id> {
        self.has_loops |= matches!(op, Op::Index(_) | Op::Carried { .. });
        let mut hasher = FxHasher::default();
        op.hash(&mut hasher);
        args.iter().for_each(|arg| arg.hash(&mut hasher));
        let mut key = hasher.finish() as u32;
        loop {
            match self.known.entry(key) {
                Entry::Vacant(entry) => {
                    entry.insert(Id(self.instructions.len() as u32));
                    return None;
                }
                Entry::Occupied(known) => {
                    let other = &self.instructions[known.get().index()];
                    if other.op == op && other.ty == ty && other.args[..] == *args {
                        return Some(*known.get());
                    }
                    key = key.wrapping_add(1);
                }
            }
        }
    }

    /// See [`Instruction::loops`].
    fn loops_of(&self, op: Op, args: &[Id]) -> SmallVec<[u32; 2]> {
        let mut loops: SmallVec<[u32; 2]> = args.iter().flat_map(|arg| self[*arg].loops.iter().copied()).collect();
        match op {
            Op::Index(of_loop) | Op::Carried { of_loop, .. } => loops.push(of_loop),
            Op::Loop(own) => loops.retain(|open| *open != own),
            _ => {}
        }
        loops.sort_unstable();
        loops.dedup();
        loops
    }

    #[inline]
    pub fn call(
        &mut self,
        function: &Arc<Function>,
        width: u8,
        output: u32,
        args: Args,
        label: impl FnOnce() -> Name,
    ) -> Id {
        let callee = self.callee(function, width);
        let ty = function.outputs[output as usize];
        self.emit(Op::Call { callee, output }, args, if ty == Type::Any { Type::with_width(width) } else { ty }, label)
    }

    fn callee(&mut self, function: &Arc<Function>, width: u8) -> u32 {
        if let Some(&known) = self.callee_addresses.get(&(Arc::as_ptr(function), width)) {
            return known;
        }
        *self.callee_indices.entry((function.name.clone(), width)).or_insert_with(|| {
            self.callee_addresses.insert((Arc::as_ptr(function), width), self.callees.len() as u32);
            self.callees.push(Callee { function: function.clone(), width });
            self.callees.len() as u32 - 1
        })
    }

    /// Calls a function of the library by its name in WGSL. `T` has the width of the first argument.
    pub fn helper(&mut self, name: &str, args: &[Id], label: &str) -> Id {
        let (function, _) = Library::builtin().helper(name).expect("the library has the compiler's functions");
        let width = if function.inputs.contains(&Type::Any) { self.width(args[0]) } else { 1 };
        self.call(function, width, 0, args.into(), || label.into())
    }

    /// The function that an instruction calls, if it is a call.
    pub fn function_of(&self, id: Id) -> Option<&Arc<Function>> {
        let Op::Call { callee, .. } = self.instructions[id.index()].op else { return None };
        Some(&self.callees[callee as usize].function)
    }

    /// Changes a number's width. Anything else, and `Any` as the type, leaves the value as it is.
    #[inline(always)]
    pub fn convert(&mut self, id: Id, ty: Type) -> Id {
        match ty.width() {
            Some(width) if width != self.width(id) => self.resize(id, width),
            _ => id,
        }
    }

    fn resize(&mut self, id: Id, width: u8) -> Id {
        let ty = Type::with_width(width);
        match (self[id].op, &self[id].args[..]) {
            // Widening loses nothing, so cutting that again can start from what was widened.
            (Op::Convert, &[from]) if self.width(from) <= width && width < self.width(id) => self.convert(from, ty),
            _ => self.emit(Op::Convert, smallvec![id], ty, Name::default),
        }
    }

    pub fn slot(&mut self, slot: Slot) -> Id {
        let ty = Type::of(&slot.value);
        self.slots.push(slot);
        self.emit(Op::Slot(self.slots.len() as u32 - 1), Args::new(), ty, Name::default)
    }

    /// The constant with this key, made on first use.
    pub fn constant(&mut self, key: ConstantKey, make: impl FnOnce() -> Slot) -> Id {
        if let Some(&known) = self.constants.get(&key) {
            return known;
        }
        let id = self.slot(make());
        self.constants.insert(key, id);
        id
    }

    pub fn constants(&self) -> &FxHashMap<ConstantKey, Id> {
        &self.constants
    }

    /// A number that is written in the code.
    pub fn number(&mut self, value: &Value) -> Id {
        let components = value.components();
        let bits = std::array::from_fn(|at| components.get(at).map_or(0, |x| x.to_bits()));
        self.constant(ConstantKey::Number(bits, components.len()), || Slot::constant(value.clone()))
    }

    pub fn zero(&mut self) -> Id {
        self.number(&Value::Float(0.0))
    }
}
