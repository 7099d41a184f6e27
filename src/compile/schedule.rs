//! Decides where each instruction runs: under every test that it can be, and outside every loop that it can be.

use super::instruction::{Callee, Id, Instruction, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// Deeper than this, a branch computes both sides: compilers refuse very deep blocks.
const DEEPEST_BRANCH: usize = 12;
const UNUSED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShaderStage {
    #[default]
    Fragment,
    /// A full-screen pass, which has no vertices to compute anything at.
    Screen,
    Vertex,
}

/// A block of code: the whole function, the body of a loop, or one side of a branch.
#[derive(Clone, Debug, Default)]
struct Block {
    parent: u32,
    depth: usize,
    /// The number of the loop whose body this is.
    body_of: Option<u32>,
    instructions: Vec<Id>,
}

/// The instructions that some values need, in blocks. Block 0 is the function's own.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub stage: ShaderStage,
    blocks: Vec<Block>,
    /// For a loop, its body; for a branch, its first side, which the second follows.
    inner: FxHashMap<Id, u32>,
    /// The `PerVertex` instructions whose values come from the vertex stage.
    pub varyings: Vec<Id>,
    /// The numbers of the loops in which derivatives can be taken.
    derivative_loops: FxHashSet<u32>,
}

impl Schedule {
    pub fn new(
        instructions: &[Instruction],
        callees: &[Callee],
        derivative_loops: &FxHashSet<u32>,
        roots: &[Id],
        stage: ShaderStage,
    ) -> Schedule {
        let mut schedule = Schedule {
            stage,
            blocks: vec![Block::default()],
            derivative_loops: derivative_loops.clone(),
            ..Schedule::default()
        };
        // For each instruction, the innermost block around all of its uses so far.
        let mut places = vec![UNUSED; roots.iter().max().map_or(0, |last| last.index() + 1)];
        for root in roots {
            places[root.index()] = 0;
        }
        for id in (0..places.len() as u32).rev().map(Id) {
            if places[id.index()] == UNUSED {
                continue;
            }
            let instruction = &instructions[id.index()];
            let home = instruction.loops.last().copied();
            let block = if instruction.takes_derivatives(callees, derivative_loops) && !schedule.is_flat(instruction) {
                // Derivatives need all of a pixel's neighbours, so these stay out of branches.
                schedule.body_around(places[id.index()], home)
            } else {
                schedule.hoist(places[id.index()], home)
            };
            schedule.blocks[block as usize].instructions.push(id);

            let args = instruction.args.len();
            // The first `shared` arguments are used in this block, the next in one side, and the rest in the other.
            let (shared, sides) = match instruction.op {
                Op::Loop(number) => (args / 2, [schedule.open(id, block, Some(number)); 2]),
                Op::Branch if schedule.blocks[block as usize].depth < DEEPEST_BRANCH => {
                    (1, [schedule.open(id, block, None), schedule.open(id, block, None)])
                }
                Op::PerVertex if stage == ShaderStage::Fragment => {
                    schedule.varyings.insert(0, id);
                    continue;
                }
                _ => (args, [block; 2]),
            };
            for (index, arg) in instruction.args.iter().enumerate() {
                let user = if index < shared { block } else { sides[usize::from(index > shared)] };
                places[arg.index()] = schedule.around(places[arg.index()], user);
            }
        }
        for block in &mut schedule.blocks {
            block.instructions.reverse();
        }
        schedule
    }

    fn open(&mut self, owner: Id, parent: u32, body_of: Option<u32>) -> u32 {
        let block = self.blocks.len() as u32;
        self.blocks.push(Block {
            parent,
            depth: self.blocks[parent as usize].depth + 1,
            body_of,
            instructions: Vec::new(),
        });
        self.inner.entry(owner).or_insert(block);
        block
    }

    /// Moves out of every loop that lies inside `home`, the innermost loop that changes the instruction.
    fn hoist(&self, mut place: u32, home: Option<u32>) -> u32 {
        let mut at = place;
        while at != 0 {
            let block = &self.blocks[at as usize];
            match block.body_of {
                Some(_) if block.body_of == home => break,
                Some(_) => place = block.parent,
                None => {}
            }
            at = block.parent;
        }
        place
    }

    /// The body of the loop `home`, which `place` is in, or else the function's own block.
    fn body_around(&self, mut place: u32, home: Option<u32>) -> u32 {
        while place != 0 && (home.is_none() || self.blocks[place as usize].body_of != home) {
            place = self.blocks[place as usize].parent;
        }
        place
    }

    /// The innermost block that holds both.
    fn around(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b && a != UNUSED {
            let deeper = if self.blocks[a as usize].depth > self.blocks[b as usize].depth { &mut a } else { &mut b };
            *deeper = self.blocks[*deeper as usize].parent;
        }
        b
    }

    /// The instructions directly in a block, in order.
    pub fn block(&self, block: u32) -> &[Id] {
        self.blocks.get(block as usize).map_or(&[], |block| &block.instructions)
    }

    /// Each block's index and instructions.
    pub fn blocks(&self) -> impl Iterator<Item = (u32, &[Id])> {
        (0..).zip(self.blocks.iter().map(|block| block.instructions.as_slice()))
    }

    /// Whether it has a loop or a branch.
    pub fn has_inner_blocks(&self) -> bool {
        self.blocks.len() > 1
    }

    /// A loop's body, or the first of a branch's two sides. `None` for a branch that computes both.
    pub fn inner_block(&self, owner: Id) -> Option<u32> {
        self.inner.get(&owner).copied()
    }

    /// Every instruction that runs, in no particular order.
    pub fn instructions(&self) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(|block| block.instructions.iter().copied())
    }

    pub fn is_empty(&self) -> bool {
        self.block(0).is_empty()
    }

    /// Whether every pixel makes the same iterations of the loop with this number, and takes derivatives in it.
    pub fn allows_derivatives_in(&self, of_loop: u32) -> bool {
        self.stage != ShaderStage::Vertex && self.derivative_loops.contains(&of_loop)
    }

    /// Whether an instruction runs where derivatives cannot be taken.
    pub fn is_flat(&self, instruction: &Instruction) -> bool {
        self.stage == ShaderStage::Vertex
            || instruction.loops.iter().any(|number| !self.derivative_loops.contains(number))
    }
}
