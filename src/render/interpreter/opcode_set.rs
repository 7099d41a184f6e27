//! The operations that one interpreter shader can run.

use super::code::StageCodes;
use super::opcode::{Opcode, Resources};
use super::step::{Action, Control};
use super::tuning::Tuning;
use crate::base::GradientBlend;
use crate::codegen::{Space, Table};
use crate::compile::{Id, MAX_TEXTURES, Op, Program};
use crate::library::{Body, Library, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A destination has 8 bits.
const MOST_REGISTERS: u32 = 256;
/// An opcode has 15 bits, and the interpreter's own come first.
const MOST_OPCODES: usize = 32_000;
const FEWEST_REGISTERS: u32 = 8;

/// The nodes that edits add most, the commonest first. An interpreter has the first [`Tuning::everyday_nodes`].
const EVERYDAY: &str = "add subtract multiply divide min max abs one_minus saturate fract mix step dot normalize sin \
    float color multiply_add smoothstep linear_step clamp remap power length";

#[derive(Clone, Debug, Default)]
pub struct OpcodeSet {
    pub opcodes: IndexSet<Opcode, FxBuildHasher>,
    /// A power of two, the spare included.
    pub registers: u32,
    pub textures: usize,
    pub volumes: usize,
    /// Whether it runs branches and loops.
    pub has_control_flow: bool,
    /// Whether the tape and the gradients are in storage buffers.
    pub is_long: bool,
}

impl OpcodeSet {
    /// The least that runs these codes from a tape of this many words, unless that is more than a step can name.
    pub fn for_codes(codes: &StageCodes, resources: &Resources, tape_words: usize) -> Option<OpcodeSet> {
        let mut opcodes = IndexSet::default();
        for step in codes.steps() {
            if let Action::Call(opcode) = &step.action
                && !opcodes.contains(opcode)
            {
                opcodes.insert(opcode.clone());
            }
        }
        let with_spare = codes.fragment.registers.max(codes.vertex.registers) + 1;
        let spaces = [Table::Tape.space(tape_words), Table::Gradients.space(resources.gradients.len())];
        let set = OpcodeSet {
            opcodes,
            registers: with_spare.next_power_of_two(),
            textures: resources.textures.len(),
            volumes: resources.volumes.len(),
            has_control_flow: codes
                .steps()
                .any(|step| matches!(step.action, Action::Control(Control::Select | Control::StartLoop))),
            is_long: spaces.contains(&Space::Storage),
        };
        (set.registers <= MOST_REGISTERS && set.opcodes.len() <= MOST_OPCODES).then_some(set)
    }

    /// The opcodes of all of a program's calls that take no image, whether its outputs use them or not.
    pub fn for_all_nodes(program: &Program) -> OpcodeSet {
        let none = Resources::default();
        let is_wanted = |id: &Id| {
            let takes_image =
                program[*id].args.iter().any(|arg| matches!(program[*arg].ty, Type::Texture | Type::Volume));
            matches!(program[*id].op, Op::Call { .. }) && !takes_image
        };
        let calls = (0..program.instructions.len() as u32).map(Id).filter(is_wanted);
        OpcodeSet {
            opcodes: calls.map(|id| Opcode::of(program, id, program.fragment.is_flat(&program[id]), &none)).collect(),
            has_control_flow: program.instructions.iter().any(|it| matches!(it.op, Op::Branch | Op::Loop(_))),
            ..OpcodeSet::default()
        }
    }

    /// What every interpreter has on an adapter, whatever the graph.
    pub fn everyday(tuning: Tuning) -> OpcodeSet {
        let mut set = OpcodeSet { registers: FEWEST_REGISTERS, ..OpcodeSet::default() };
        let wanted: Vec<&str> = EVERYDAY.split_whitespace().take(tuning.everyday_nodes).collect();
        for signature in Library::builtin().signatures().filter(|signature| wanted.contains(&&*signature.op)) {
            let Body::Function(function) = &signature.body else { continue };
            set.opcodes.extend((0..function.outputs.len() as u32).map(|output| Opcode {
                function: function.clone(),
                width: 4,
                output: Some(output),
                flat: false,
                images: SmallVec::new(),
                blend: GradientBlend::Linear,
            }));
        }
        set
    }

    /// The most that one of its calls keeps.
    pub fn kept_outputs(&self) -> usize {
        let keeping = self.opcodes.iter().filter(|opcode| opcode.output.is_none());
        keeping.map(|opcode| opcode.function.outputs.len()).max().unwrap_or(0)
    }

    pub fn covers(&self, other: &OpcodeSet) -> bool {
        let is_roomy =
            self.registers >= other.registers && self.textures >= other.textures && self.volumes >= other.volumes;
        let has_parts = self.is_long >= other.is_long && self.has_control_flow >= other.has_control_flow;
        is_roomy && has_parts && other.opcodes.is_subset(&self.opcodes)
    }

    /// Both together, or just `needed` if that would be too many images or opcodes.
    pub fn joined(mut self, needed: &OpcodeSet) -> OpcodeSet {
        self.opcodes.extend(needed.opcodes.iter().cloned());
        self.registers = self.registers.max(needed.registers);
        self.textures = self.textures.max(needed.textures);
        self.volumes = self.volumes.max(needed.volumes);
        self.has_control_flow |= needed.has_control_flow;
        self.is_long |= needed.is_long;
        let fits = self.textures + self.volumes <= MAX_TEXTURES && self.opcodes.len() <= MOST_OPCODES;
        if fits { self } else { needed.clone() }
    }
}
