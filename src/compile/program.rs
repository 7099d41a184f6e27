//! The compiled form of a graph.

use super::instruction::{Callee, Id, Instruction, Op};
use super::live::{GraphValues, LiveIndex};
use super::previews::Previews;
use super::schedule::{Schedule, ShaderStage};
use super::slot::Slot;
use crate::base::value::widen;
use crate::base::{GradientBlend, Location, Name, Place, Problem, Problems, Value};
use crate::document::{Blend, Domain, Material, Presets, ValueKey, Wire};
use crate::library::{Function, Type};
use crate::wgsl::Interval;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::sync::Arc;

const CONSTANT_NODES: [&str; 5] = ["node_float", "node_vec2", "node_vec3", "node_vec4", "node_color"];

/// The values that the entry points use.
#[derive(Clone, Debug)]
pub struct Outputs {
    /// Three components; four for a probe.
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
    /// The graph's parameters in order, used or not, then those of `mesh_material`, and then the constants.
    pub slots: Vec<Slot>,
    /// Those of their values that suit the parameters.
    pub presets: Presets,
    pub callees: Vec<Callee>,
    pub outputs: Outputs,
    /// The value of each of `Options::watch`; `None` if it is not there or is not a number.
    pub watched: Vec<Option<Id>>,
    /// For a probe, the components of the node's value.
    pub probe_width: Option<u8>,
    /// Whether it shows one node rather than the graph's output.
    pub is_preview: bool,
    pub is_live: bool,
    /// Empty unless it is live.
    pub previews: Previews,
    /// Whether it is for a scene with an environment.
    pub has_environment: bool,
    /// The id of each node, in the graph's order.
    pub node_ids: Arc<Vec<Name>>,
    pub fragment: Schedule,
    /// Computes the offset and the arguments of `fragment.varyings`.
    pub vertex: Schedule,
    /// Whether an `at` has evaluated anything.
    pub(super) has_at: bool,
    pub(super) ports: PortTypes,
    pub(super) live: LiveIndex,
    /// Every loop, whether the outputs use it or not.
    pub(super) loops: Vec<LoopSite>,
    /// The numbers of the loops in which the hardware takes derivatives.
    pub(super) derivative_loops: FxHashSet<u32>,
    /// What can be known of each loop's count while the parameters have their defaults.
    pub(super) counts: FxHashMap<Id, Interval>,
}

/// A loop, and where a problem with its count belongs.
#[derive(Clone, Debug)]
pub(super) struct LoopSite {
    pub id: Id,
    pub places: Vec<(Location, Place)>,
}

/// The inferred type of every port.
#[derive(Clone, Debug, Default)]
pub(super) struct PortTypes {
    pub inputs: TypesByNode,
    pub outputs: TypesByNode,
}

/// The types of one side's ports, a node after another.
#[derive(Clone, Debug, Default)]
pub(super) struct TypesByNode {
    /// Where each node's ports start, and a last entry for where they end.
    starts: Vec<u32>,
    pub types: Vec<Type>,
}

impl TypesByNode {
    /// All `Any`, for `count` ports of which each node's first has the index that `starts` gives.
    pub fn new(starts: impl Iterator<Item = u32>, count: u32) -> TypesByNode {
        TypesByNode { starts: starts.chain([count]).collect(), types: vec![Type::Any; count as usize] }
    }

    fn get(&self, node: usize, port: usize) -> Type {
        let Some(&[start, end]) = self.starts.get(node..node + 2) else { return Type::Any };
        self.types[start as usize..end as usize].get(port).copied().unwrap_or(Type::Any)
    }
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
        self.ports.inputs.get(node, input)
    }

    /// The type of an output's value. `Any` if the node is broken.
    pub fn output_type(&self, node: usize, output: usize) -> Type {
        self.ports.outputs.get(node, output)
    }

    /// In a live program, the number that a wire from here would carry; in a loop, at the picked iteration.
    pub fn value_of(&self, wire: &Wire) -> Option<Id> {
        let outputs = self.live.outputs.get(&wire.node)?;
        let Some(port) = &wire.port else { return outputs.first()?.1 };
        let exact = outputs.iter().find(|(name, _)| name == port);
        exact.or_else(|| outputs.iter().find(|(name, _)| name.eq_ignore_ascii_case(port)))?.1
    }

    /// In a live program, the slots to fill with a new value of the graph in `file`; `None` if that needs a compile.
    pub fn slots_for(&self, file: &Location, key: &ValueKey, value: &Value) -> Option<Vec<usize>> {
        let slots = match self.live.graphs.get(file) {
            Some(GraphValues::InSlots(slots)) => slots.get(key).into_iter().flatten(),
            Some(GraphValues::InCode) => return None,
            None => return (!self.live.graphs.is_empty()).then(Vec::new),
        };
        let can_take = |slot: &usize| {
            let slot = &self.slots[*slot];
            !slot.affects_checks && value.for_shader(&slot.choices).is_ok_and(|held| slot.value.can_change_to(&held))
        };
        slots.map(|slot| Some(*slot as usize).filter(can_take)).collect()
    }

    pub fn params(&self) -> &[Slot] {
        &self.slots[..self.slots.partition_point(|slot| slot.is_param)]
    }

    /// Whether it has parameters that a mesh's own material fills.
    pub fn reads_mesh_material(&self) -> bool {
        self.params().last().is_some_and(|param| param.mesh_input.is_some())
    }

    /// The slot that an instruction reads, converted or not.
    pub fn slot_of(&self, id: Id) -> Option<usize> {
        match self[id].op {
            Op::Slot(slot) => Some(slot as usize),
            Op::Convert => self.slot_of(self[id].args[0]),
            _ => None,
        }
    }

    /// The value of a number that is written in the code. A constant node that its user has named has a variable.
    #[inline]
    pub fn constant(&self, id: Id) -> Option<[f32; 4]> {
        // Most instructions are told from a constant at a glance.
        if self[id].is_named && matches!(self[id].op, Op::Call { .. }) { None } else { self.written_value(id) }
    }

    fn written_value(&self, id: Id) -> Option<[f32; 4]> {
        let instruction = &self[id];
        let components = match instruction.op {
            Op::Slot(slot) => Some(&self.slots[slot as usize])
                .filter(|slot| !slot.is_variable)
                .map(|slot| widen(slot.value.components()))?,
            Op::Convert => self.constant(instruction.args[0])?,
            Op::Call { callee, .. } if instruction.args.len() == 1 => {
                let name = self.callees[callee as usize].function.name.as_str();
                let given = instruction.args[0];
                let holds_value = CONSTANT_NODES.contains(&name) && self.slot_of(given).is_some();
                self.constant(holds_value.then_some(given)?)?
            }
            _ => return None,
        };
        (instruction.width() > 0).then(|| widen(&components[..instruction.width().into()]))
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
        if self.slots.iter().all(|slot| slot.value.path().is_none()) {
            return Vec::new();
        }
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

    /// The id of the node that an instruction came from.
    pub fn node_of(&self, id: Id) -> &Name {
        &self.node_ids[self[id].origin as usize]
    }

    /// The function that an instruction calls, if it is a call.
    pub fn function_of(&self, id: Id) -> Option<&Function> {
        let Op::Call { callee, .. } = self[id].op else { return None };
        Some(&self.callees[callee as usize].function)
    }

    /// Places a problem at the parameter, or at the node, that holds a slot's value.
    pub fn at_slot(&self, problem: Problem, slot: usize) -> Problem {
        match self.instructions.iter().find(|instruction| instruction.op == Op::Slot(slot as u32)) {
            Some(holder) if self.slots[slot].param().is_none() => {
                problem.at_node(&self.node_ids[holder.origin as usize])
            }
            _ => problem.at(["params", self.slots[slot].param().unwrap_or(&self.slots[slot].name), "value"]),
        }
    }

    /// Makes the program a plain grey.
    pub(super) fn draw_flat(&mut self) {
        let color = Id(self.instructions.len() as u32);
        let op = Op::Slot(self.slots.len() as u32);
        let ty = if self.probe_width.is_some() { Type::Vec4 } else { Type::Vec3 };
        self.slots.push(Slot::constant(ty.zero().replaced_by(&Value::Float(0.5)).expect("both are numbers")));
        self.instructions.push(Instruction {
            op,
            args: SmallVec::new(),
            ty,
            origin: 0,
            label: Name::default(),
            is_named: false,
            loops: SmallVec::new(),
        });
        self.outputs = Outputs { color, alpha: None, alpha_clip: None, surface: Vec::new(), offset: None };
        self.material.lit = false;
        self.material.blend = Blend::Opaque;
        self.watched.fill(None);
        self.live = LiveIndex::default();
        (self.fragment, self.vertex) = self.schedule(&[color]);
    }

    /// Whether the fragment shader may drop a pixel, which shadows and depth passes must then do too.
    pub fn discards(&self) -> bool {
        let discards = |callee: usize| self.callees[callee].function.discards;
        self.outputs.alpha_clip.is_some() || self.callees_of([&self.fragment]).into_iter().any(discards)
    }

    /// Whether the hardware takes derivatives in any loop.
    pub fn has_derivative_loops(&self) -> bool {
        !self.derivative_loops.is_empty()
    }

    pub fn is_screen(&self) -> bool {
        self.material.domain == Domain::Screen
    }

    /// Schedules `roots` for the fragment stage, and what they and the offset need for the vertex stage.
    pub fn schedule(&self, roots: &[Id]) -> (Schedule, Schedule) {
        let stage = if self.is_screen() { ShaderStage::Screen } else { ShaderStage::Fragment };
        let fragment = Schedule::new(&self.instructions, &self.callees, &self.derivative_loops, roots, stage);
        let vertex = Schedule::new(
            &self.instructions,
            &self.callees,
            &self.derivative_loops,
            &self.vertex_roots(&fragment),
            ShaderStage::Vertex,
        );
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
