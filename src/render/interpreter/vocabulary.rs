//! The operations that one interpreter shader can run.

use super::code::{Action, Code, Resources};
use super::tape::Tape;
use crate::base::GradientBlend;
use crate::codegen::{Space, Table};
use crate::compile::{Id, MAX_TEXTURES, Op, Program};
use crate::library::{Body, Function, Library, Type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A destination has 8 bits.
const MOST_REGISTERS: u32 = 256;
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

/// One output of one function, with its images and its way of blending a gradient fixed.
#[derive(Clone, Debug)]
pub struct Opcode {
    pub function: Arc<Function>,
    pub width: u8,
    pub output: u32,
    pub flat: bool,
    /// For each image input, its index among the textures or among the volumes.
    pub images: SmallVec<[u8; 4]>,
    pub blend: GradientBlend,
}

impl Opcode {
    pub fn of(program: &Program, id: Id, flat: bool, resources: &Resources) -> Opcode {
        let Op::Call { callee, output } = program[id].op else { unreachable!("only a call has an opcode") };
        let callee = &program.callees[callee as usize];
        let slots = || {
            program[id].args.iter().filter(|arg| program[**arg].width() == 0).filter_map(|arg| program.slot_of(*arg))
        };
        let image = |slot| resources.textures.binary_search(&slot).or(resources.volumes.binary_search(&slot)).ok();

        Opcode {
            // The library's nodes give the same lanes at width 4 when the others are 0, which a test holds them to.
            width: if callee.function.module.is_some() { callee.width } else { 4 },
            flat: flat && callee.function.derivatives,
            images: slots().filter_map(image).map(|index| index as u8).collect(),
            blend: program.blend_at(id),
            function: callee.function.clone(),
            output,
        }
    }

    fn key(&self) -> impl Hash + Eq {
        (&self.function.name, self.width, self.output, self.flat, &self.images, self.blend)
    }
}

impl PartialEq for Opcode {
    fn eq(&self, other: &Opcode) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Opcode {}

impl Hash for Opcode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub opcodes: IndexSet<Opcode, FxBuildHasher>,
    /// A power of two, the spare included.
    pub registers: u32,
    pub textures: usize,
    pub volumes: usize,
    /// Whether the tape and the gradients are in storage buffers.
    pub is_long: bool,
}

impl Vocabulary {
    /// The least that runs these codes, unless they need too many registers.
    pub fn for_codes(codes: [&Code; 2], resources: &Resources) -> Option<Vocabulary> {
        let mut opcodes = IndexSet::default();
        for step in codes.iter().flat_map(|code| &code.steps) {
            if let Action::Call(opcode) = &step.action
                && !opcodes.contains(opcode)
            {
                opcodes.insert(opcode.clone());
            }
        }
        let registers = (codes[0].registers.max(codes[1].registers) + 1).next_power_of_two().max(FEWEST_REGISTERS);
        let (textures, volumes) = (resources.textures.len(), resources.volumes.len());
        let is_long = [Table::Tape.space(Tape::most_words(codes)), Table::Gradients.space(resources.gradients.len())]
            .contains(&Space::Storage);
        (registers <= MOST_REGISTERS).then_some(Vocabulary { opcodes, registers, textures, volumes, is_long })
    }

    /// The opcodes of all of a program's calls that take no image, whether its outputs use them or not.
    pub fn for_loose_nodes(program: &Program) -> Vocabulary {
        let none = Resources { textures: Vec::new(), volumes: Vec::new(), gradients: Vec::new() };
        let is_loose = |id: &Id| {
            let takes_image =
                program[*id].args.iter().any(|arg| matches!(program[*arg].ty, Type::Texture | Type::Volume));
            matches!(program[*id].op, Op::Call { .. }) && !takes_image
        };
        let calls = (0..program.instructions.len() as u32).map(Id).filter(is_loose);
        Vocabulary {
            opcodes: calls.map(|id| Opcode::of(program, id, !program[id].loops.is_empty(), &none)).collect(),
            ..Vocabulary::default()
        }
    }

    /// A small one. A software driver runs every case of a `switch`, so each opcode slows every step there.
    pub fn everyday() -> Vocabulary {
        Vocabulary { registers: FEWEST_REGISTERS, ..Vocabulary::default() }.with_nodes(|op| EVERYDAY.contains(&op))
    }

    /// Every node of the library.
    pub fn complete() -> Vocabulary {
        Vocabulary { registers: 64, textures: 4, volumes: 2, ..Vocabulary::default() }.with_nodes(|_| true)
    }

    fn with_nodes(mut self, is_wanted: impl Fn(&str) -> bool) -> Vocabulary {
        for signature in Library::builtin().signatures().filter(|signature| is_wanted(&signature.op)) {
            let Body::Function(function) = &signature.body else { continue };
            let image_counts = function.inputs.iter().filter_map(|ty| match ty {
                Type::Texture => Some(self.textures),
                Type::Volume => Some(self.volumes),
                _ => None,
            });
            let images: Vec<SmallVec<[u8; 4]>> = image_counts.fold(vec![SmallVec::new()], |lists, count| {
                lists
                    .iter()
                    .flat_map(|list| (0..count as u8).map(move |image| list.iter().copied().chain([image]).collect()))
                    .collect()
            });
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

    pub fn covers(&self, other: &Vocabulary) -> bool {
        let is_roomy =
            self.registers >= other.registers && self.textures >= other.textures && self.volumes >= other.volumes;
        is_roomy && (self.is_long || !other.is_long) && other.opcodes.is_subset(&self.opcodes)
    }

    /// Both together, or just `needed` if that would bind too many images.
    pub fn joined(mut self, needed: &Vocabulary) -> Vocabulary {
        (self.textures, self.volumes) = (self.textures.max(needed.textures), self.volumes.max(needed.volumes));
        self.opcodes.extend(needed.opcodes.iter().cloned());
        (self.registers, self.is_long) = (self.registers.max(needed.registers), self.is_long || needed.is_long);
        if self.textures + self.volumes > MAX_TEXTURES { needed.clone() } else { self }
    }
}
