//! The operations that one interpreter shader can run.

use super::code::StageCodes;
use super::opcode::{Opcode, Resources};
use super::step::Action;
use crate::base::GradientBlend;
use crate::codegen::{Space, Table};
use crate::compile::{Id, MAX_TEXTURES, Op, Program};
use crate::library::{Body, Function, Library, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// A destination has 8 bits.
const MOST_REGISTERS: u32 = 256;
/// An opcode has 16 bits, and the interpreter's own come first.
const MOST_OPCODES: usize = 65_000;
const FEWEST_REGISTERS: u32 = 8;

/// The nodes that most edits add, which every interpreter has.
const EVERYDAY: [&str; 17] = [
    "add",
    "subtract",
    "multiply",
    "divide",
    "min",
    "max",
    "abs",
    "one_minus",
    "saturate",
    "fract",
    "mix",
    "step",
    "dot",
    "normalize",
    "sin",
    "float",
    "color",
];

#[derive(Clone, Debug, Default)]
pub struct OpcodeSet {
    pub opcodes: IndexSet<Opcode, FxBuildHasher>,
    /// A power of two, the spare included.
    pub registers: u32,
    pub textures: usize,
    pub volumes: usize,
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
            registers: with_spare.next_power_of_two().max(FEWEST_REGISTERS),
            textures: resources.textures.len(),
            volumes: resources.volumes.len(),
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
            ..OpcodeSet::default()
        }
    }

    /// A small one. A software driver runs every case of a `switch`, so each opcode slows every step there.
    pub fn everyday() -> OpcodeSet {
        OpcodeSet { registers: FEWEST_REGISTERS, ..OpcodeSet::default() }.with_nodes(|op| EVERYDAY.contains(&op))
    }

    /// Every node of the library.
    pub fn complete() -> OpcodeSet {
        OpcodeSet { registers: 64, textures: 4, volumes: 2, ..OpcodeSet::default() }.with_nodes(|_| true)
    }

    fn with_nodes(mut self, is_wanted: impl Fn(&str) -> bool) -> OpcodeSet {
        for signature in Library::builtin().signatures().filter(|signature| is_wanted(&signature.op)) {
            let Body::Function(function) = &signature.body else { continue };
            let images = self.image_choices(function);
            let blends = if function.inputs.contains(&Type::Gradient) {
                &GradientBlend::ALL[..]
            } else {
                &[GradientBlend::Linear]
            };
            for output in 0..function.outputs.len() as u32 {
                for (images, blend) in images.iter().flat_map(|images| blends.iter().map(move |blend| (images, *blend)))
                {
                    let opcode = Opcode {
                        function: function.clone(),
                        width: 4,
                        output,
                        flat: false,
                        images: images.clone(),
                        blend,
                    };
                    self.opcodes.extend([Opcode { flat: function.derivatives, ..opcode.clone() }, opcode]);
                }
            }
        }
        self
    }

    pub fn covers(&self, other: &OpcodeSet) -> bool {
        let is_roomy =
            self.registers >= other.registers && self.textures >= other.textures && self.volumes >= other.volumes;
        is_roomy && (self.is_long || !other.is_long) && other.opcodes.is_subset(&self.opcodes)
    }

    /// Every way to give each of a function's image inputs one of the set's images.
    fn image_choices(&self, function: &Function) -> Vec<SmallVec<[u8; 4]>> {
        let mut choices = vec![SmallVec::new()];
        for ty in &function.inputs {
            let count = match ty {
                Type::Texture => self.textures as u8,
                Type::Volume => self.volumes as u8,
                _ => continue,
            };
            let extend = |choice: SmallVec<[u8; 4]>| {
                (0..count).map(move |image| choice.iter().copied().chain([image]).collect())
            };
            choices = choices.into_iter().flat_map(extend).collect();
        }
        choices
    }

    /// Both together, or just `needed` if that would be too many images or opcodes.
    pub fn joined(mut self, needed: &OpcodeSet) -> OpcodeSet {
        self.opcodes.extend(needed.opcodes.iter().cloned());
        self.registers = self.registers.max(needed.registers);
        self.textures = self.textures.max(needed.textures);
        self.volumes = self.volumes.max(needed.volumes);
        self.is_long |= needed.is_long;
        let fits = self.textures + self.volumes <= MAX_TEXTURES && self.opcodes.len() <= MOST_OPCODES;
        if fits { self } else { needed.clone() }
    }
}
