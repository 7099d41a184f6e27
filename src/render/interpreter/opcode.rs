//! A call that the interpreter has a case for.

use crate::base::{GradientBlend, Value};
use crate::compile::{Id, Op, Program, Schedule};
use crate::library::Function;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The program's images and gradients, as slots, in the order the interpreter numbers them.
#[derive(Default)]
pub struct Resources {
    pub textures: Vec<usize>,
    pub volumes: Vec<usize>,
    pub gradients: Vec<usize>,
}

impl Resources {
    pub fn of<'a>(program: &Program, schedules: impl IntoIterator<Item = &'a Schedule>) -> Resources {
        let is_volume = |slot: &usize| matches!(program.slots[*slot].value, Value::Volume(_));
        let (volumes, textures) = program.image_slots(schedules).into_iter().partition(is_volume);
        Resources { textures, volumes, gradients: program.gradient_slots().collect() }
    }
}

/// A function with more operations is costly.
const MOST_CHEAP_OPERATIONS: u32 = 40;
/// A step's first word holds this many, and a cheap step has no more.
pub const FIRST_OPERANDS: usize = 3;

/// Which loop of `interpreter_loop.wgsl` runs a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Cheap,
    Costly,
    /// It takes derivatives, so all pixels must run it together.
    Stop,
}

impl StepKind {
    pub const ALL: [StepKind; 3] = [StepKind::Cheap, StepKind::Costly, StepKind::Stop];
}

/// A call of one function, with its images and its way of blending a gradient fixed.
#[derive(Clone, Debug)]
pub struct Opcode {
    pub function: Arc<Function>,
    pub width: u8,
    /// `None` if it keeps them all, for later steps to read. So a large function has one case, and runs once.
    pub output: Option<u32>,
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
            // The library's nodes give the same components at width 4 when the others are 0, which a test holds them to.
            width: if callee.function.module.is_some() { callee.width } else { 4 },
            flat: flat && callee.function.derivatives,
            images: slots().filter_map(image).map(|index| index as u8).collect(),
            blend: program.blend_at(id),
            function: callee.function.clone(),
            output: (callee.function.outputs.len() == 1 || !is_large(&callee.function)).then_some(output),
        }
    }

    /// Its inputs but for the images.
    pub fn operands(&self) -> usize {
        self.function.inputs.len() - self.images.len()
    }

    pub fn is_costly(&self) -> bool {
        is_large(&self.function) || self.operands() > FIRST_OPERANDS
    }

    pub fn kind(&self, is_vertex: bool) -> StepKind {
        if self.function.derivatives && !self.flat && !is_vertex {
            StepKind::Stop
        } else if self.is_costly() {
            StepKind::Costly
        } else {
            StepKind::Cheap
        }
    }

    fn key(&self) -> impl Hash + Eq {
        (&self.function.name, self.width, self.output, self.flat, &self.images, self.blend)
    }
}

fn is_large(function: &Function) -> bool {
    function.operations > MOST_CHEAP_OPERATIONS || function.texture_reads > 0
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
