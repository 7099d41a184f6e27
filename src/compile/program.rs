//! The compiled form of a graph.

use super::{Schedule, ShaderStage};
use crate::base::{GradientBlend, Location, Name, OrderedMap, Problem, Problems, Value};
use crate::document::{Blend, Domain, Material};
use crate::library::{Function, Type};
use smallvec::SmallVec;
use std::sync::Arc;

/// An instruction, and so its value. An instruction's arguments all come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter or a constant: an index into [`Program::slots`].
    Slot(u32),
    /// Its argument at another width: a float fills the lanes, and a vector is cut, or padded with 0 and 1 for `w`.
    Convert,
    /// One output of a function in [`Program::callees`], with an argument for each of its inputs.
    Call { callee: u32, output: u32 },
    /// A whole loop, with this number. See [`Instruction::loop_parts`].
    Loop(u32),
    /// The pass of a loop, counted from 0.
    Index(u32),
    /// A carried value at the start of a pass.
    Carried { of_loop: u32, index: u32 },
    /// A carried value of the loop that is its argument, after the last pass.
    LoopResult(u32),
    /// Condition, value if it is not 0, value if it is.
    Branch,
    /// Its argument, computed per vertex and interpolated.
    PerVertex,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub args: SmallVec<[Id; 4]>,
    /// Never `Any`, `Rgb` or `Color`.
    pub ty: Type,
    /// The index of the node in the compiled graph that it came from, directly or through a subgraph.
    pub origin: u32,
    /// What to name its variable after. Empty for the reading of an unwired input.
    pub label: Name,
    /// The loops whose passes change it, outermost first.
    pub loops: SmallVec<[u32; 2]>,
}

pub struct LoopParts<'a> {
    pub count: Id,
    pub first: &'a [Id],
    /// Computed in each pass, for the next.
    pub next: &'a [Id],
    /// Computed in each pass: anything but 0 makes it the last.
    pub stop: Id,
}

impl Instruction {
    /// The lanes of a number; 0 for a gradient, curve, texture or volume.
    pub fn width(&self) -> u8 {
        self.ty.width().unwrap_or(0)
    }

    /// The arguments of an [`Op::Loop`].
    pub fn loop_parts(&self) -> LoopParts<'_> {
        let [count, carried @ .., stop] = &self.args[..] else { unreachable!("a loop has a count and a stop") };
        let (first, next) = carried.split_at(carried.len() / 2);
        LoopParts { count: *count, first, next, stop: *stop }
    }
}

/// A function at the width that `T` has in it.
#[derive(Clone, Debug)]
pub struct Callee {
    pub function: Arc<Function>,
    pub width: u8,
}

/// A parameter or a constant.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Finite and complete. For a parameter, its default.
    pub value: Value,
    /// A parameter's name; for a constant gradient or image, the name of the node that holds it.
    pub name: Name,
    pub is_param: bool,
    /// Whether its value is read from a buffer, rather than written in the code.
    pub is_variable: bool,
    /// The file of a texture or a volume.
    pub image: Option<Location>,
    pub range: Option<(f32, f32)>,
    pub doc: String,
}

impl Slot {
    /// What an object's `set` gives this parameter, as a value of its kind.
    pub fn overridden(&self, set: &OrderedMap<Name, Value>) -> Option<Value> {
        self.value.replaced_by(set.get(&self.name).filter(|_| self.is_param)?)
    }

    /// A value that is written in the code.
    pub(super) fn constant(value: Value) -> Slot {
        Slot {
            value,
            name: Name::default(),
            is_param: false,
            is_variable: false,
            image: None,
            range: None,
            doc: String::new(),
        }
    }
}

/// The values that the entry points use.
#[derive(Clone, Debug)]
pub struct Outputs {
    /// Three lanes; four for a probe.
    pub color: Id,
    /// Not yet held to 0..1. `None` if nothing uses it.
    pub alpha: Option<Id>,
    pub alpha_clip: Option<Id>,
    /// For a lit material, the other fields of `Surface` by name.
    pub surface: Vec<(Name, Id)>,
    pub offset: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The graph's name, or else its file's.
    pub name: String,
    pub material: Material,
    pub problems: Problems,
    pub instructions: Vec<Instruction>,
    /// The graph's parameters in order, used or not, and then the constants.
    pub slots: Vec<Slot>,
    pub callees: Vec<Callee>,
    pub outputs: Outputs,
    /// The value of each of `Options::watch`; `None` if it is not there or is not a number.
    pub watched: Vec<Option<Id>>,
    /// For a probe, the lanes of the node's value.
    pub probe_width: Option<u8>,
    /// Whether it shows one node rather than the graph's output.
    pub is_preview: bool,
    pub is_live: bool,
    /// The id of each node, in the graph's order.
    pub node_ids: Vec<Name>,
    pub fragment: Schedule,
    /// Computes the offset and the arguments of `fragment.varyings`.
    pub vertex: Schedule,
    pub(super) ports: PortTypes,
}

/// The inferred type of every port, a node after another.
#[derive(Clone, Debug, Default)]
pub(super) struct PortTypes {
    /// Where each node's inputs and outputs start, and a last entry for where they end.
    pub starts: Vec<[u32; 2]>,
    pub types: [Vec<Type>; 2],
}

impl std::ops::Index<Id> for Program {
    type Output = Instruction;

    fn index(&self, id: Id) -> &Instruction {
        &self.instructions[id.index()]
    }
}

impl Program {
    /// The type that an input takes its value as. `Any` if the node is broken.
    pub fn input_type(&self, node: usize, input: usize) -> Type {
        self.port_type(0, node, input)
    }

    /// The type of an output's value. `Any` if the node is broken.
    pub fn output_type(&self, node: usize, output: usize) -> Type {
        self.port_type(1, node, output)
    }

    fn port_type(&self, side: usize, node: usize, port: usize) -> Type {
        let Some([start, end]) = self.ports.starts.get(node..node + 2) else { return Type::Any };
        self.ports.types[side][start[side] as usize..end[side] as usize].get(port).copied().unwrap_or(Type::Any)
    }

    pub fn params(&self) -> &[Slot] {
        &self.slots[..self.slots.partition_point(|slot| slot.is_param)]
    }

    /// The slot that an instruction reads, converted or not.
    pub fn slot_of(&self, id: Id) -> Option<usize> {
        match self[id].op {
            Op::Slot(slot) => Some(slot as usize),
            Op::Convert => self.slot_of(self[id].args[0]),
            _ => None,
        }
    }

    /// The slots of the textures and volumes that `schedules` read, in binding order.
    pub fn image_slots<'a>(&self, schedules: impl IntoIterator<Item = &'a Schedule>) -> Vec<usize> {
        let used = schedules.into_iter().flat_map(Schedule::instructions);
        let images = used.filter(|&id| matches!(self[id].ty, Type::Texture | Type::Volume));
        let mut slots: Vec<usize> = images.filter_map(|id| self.slot_of(id)).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// The slots of the textures and volumes that the shader reads, in binding order.
    pub fn images(&self) -> Vec<usize> {
        self.image_slots([&self.fragment, &self.vertex])
    }

    /// The slots of every gradient and curve, in the order of a live shader's `gradients`.
    pub fn gradient_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.slots.len()).filter(|slot| matches!(self.slots[*slot].value, Value::Gradient(_) | Value::Curve(_)))
    }

    /// The indices of the callees that `schedules` use.
    pub fn callees_of<'a>(&self, schedules: impl IntoIterator<Item = &'a Schedule>) -> Vec<usize> {
        let mut used = vec![false; self.callees.len()];
        for id in schedules.into_iter().flat_map(Schedule::instructions) {
            if let Op::Call { callee, .. } = self[id].op {
                used[callee as usize] = true;
            }
        }
        (0..used.len()).filter(|callee| used[*callee]).collect()
    }

    /// How the first gradient that an instruction is given blends.
    pub fn blend_at(&self, id: Id) -> GradientBlend {
        let gradients = self[id].args.iter().filter(|arg| self[**arg].ty == Type::Gradient);
        match gradients.filter_map(|arg| self.slot_of(*arg)).map(|slot| &self.slots[slot].value).next() {
            Some(Value::Gradient(gradient)) => gradient.blend,
            _ => GradientBlend::Linear,
        }
    }

    /// The number of an [`Op::Loop`].
    pub fn loop_number(&self, id: Id) -> u32 {
        let Op::Loop(number) = self[id].op else { unreachable!("a loop's result reads its loop") };
        number
    }

    /// Places a problem at the parameter, or at the node, that holds a slot's value.
    pub fn at_slot(&self, problem: Problem, slot: usize) -> Problem {
        match self.instructions.iter().find(|instruction| instruction.op == Op::Slot(slot as u32)) {
            Some(holder) if !self.slots[slot].is_param => problem.at_node(&self.node_ids[holder.origin as usize]),
            _ => problem.at(["params", &self.slots[slot].name, "value"]),
        }
    }

    /// Makes the program a plain grey.
    pub(super) fn draw_flat(&mut self) {
        let color = Id(self.instructions.len() as u32);
        let (op, ty) =
            (Op::Slot(self.slots.len() as u32), if self.probe_width.is_some() { Type::Vec4 } else { Type::Vec3 });
        self.slots.push(Slot::constant(ty.zero().replaced_by(&Value::Float(0.5)).expect("both are numbers")));
        self.instructions.push(Instruction {
            op,
            args: SmallVec::new(),
            ty,
            origin: 0,
            label: Name::default(),
            loops: SmallVec::new(),
        });
        self.outputs = Outputs { color, alpha: None, alpha_clip: None, surface: Vec::new(), offset: None };
        (self.material.lit, self.material.blend) = (false, Blend::Opaque);
        self.watched.fill(None);
        (self.fragment, self.vertex) = self.schedule(&[color]);
    }

    /// Whether the fragment shader may drop a pixel, which shadows and depth passes must then do too.
    pub fn discards(&self) -> bool {
        let discards = |callee: usize| self.callees[callee].function.discards;
        self.outputs.alpha_clip.is_some() || self.callees_of([&self.fragment]).into_iter().any(discards)
    }

    pub fn is_screen(&self) -> bool {
        self.material.domain == Domain::Screen
    }

    /// Schedules `roots` for the fragment stage, and what they and the offset need for the vertex stage.
    pub fn schedule(&self, roots: &[Id]) -> (Schedule, Schedule) {
        let fragment =
            Schedule::new(self, roots, if self.is_screen() { ShaderStage::Screen } else { ShaderStage::Fragment });
        let vertex = Schedule::new(self, &self.vertex_roots(&fragment), ShaderStage::Vertex);
        (fragment, vertex)
    }

    /// What the vertex stage computes for a fragment schedule: the offset, if there is one, and then each varying.
    pub fn vertex_roots(&self, fragment: &Schedule) -> Vec<Id> {
        self.outputs.offset.into_iter().chain(fragment.varyings.iter().map(|&varying| self[varying].args[0])).collect()
    }
}

impl Outputs {
    /// Everything that the fragment stage must compute.
    pub fn fragment_roots(&self) -> Vec<Id> {
        let surface = self.surface.iter().map(|(_, id)| *id);
        [self.color].into_iter().chain(self.alpha).chain(self.alpha_clip).chain(surface).collect()
    }
}
