//! Packs code into the words that `interpreter.wgsl` reads. A word is a `vec4u`.
//!
//! The tape is a header, the fragment stage's steps, the vertex stage's, the constants, and each stage's list of stops.
//!
//! | Header word | x | y | z | w |
//! |---|---|---|---|---|
//! | 0 | First fragment step | Start of its list of stops | End of that list | 1 for a probe |
//! | 1 | First vertex step | Start of its list of stops | End of that list | Unused |
//! | 2 | Colour | Alpha to clip by | Clip threshold | Alpha to draw with |
//! | 3 | Normal | Metallic | Roughness | Specular |
//! | 4 | Emission | Occlusion | Offset | Unused |
//! | 5, 6 | Varyings 0 to 7 | | | |
//!
//! Rows 0 and 1 hold indices of words, and the other rows operands. A stop is a word with the index of a step in `x`, and
//! the most steps since the last stop in `y`.
//!
//! A step's first word has its head in `x` and its first three operands after it. Further words hold further operands,
//! or in the first `x` the target of a jump or a store.
//!
//! | Bits of a head | Hold |
//! |---|---|
//! | 0 to 14 | The opcode: a [`Control`](super::step::Control), then one for each varying, then the set's calls |
//! | 15 | Set for a costly call |
//! | 16 to 23 | The register to write |
//! | 24 to 31 | The step's length in words |
//!
//! | Bits of an operand | Hold |
//! |---|---|
//! | 0 to 27 | A register, or the index of a constant's word |
//! | 28 | Set for a constant |
//! | 29 | Set if `x` fills every component |
//! | 30, 31 | The width, less 1. Components past it read as 0 |

use super::code::{Code, StageCodes};
use super::opcode::FIRST_OPERANDS;
use super::opcode_set::OpcodeSet;
use super::step::{Action, Operand, Place, Step, Target};
use super::timeline::{self, Event};
use crate::codegen::Table;
use crate::compile::{Id, MAX_VARYINGS};
use crate::library::SURFACE_PORTS;
use crate::render::device::pacing::Work;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

const HEADER_WORDS: usize = 7;
/// The header's first word of operands.
const FIRST_RESULT: usize = 2;
/// The header's first word of varyings.
pub const FIRST_VARYING_WORD: usize = 5;
/// The opcode that reads the first varying.
const FIRST_VARYING: usize = 11;
const FIRST_CALL: usize = FIRST_VARYING + MAX_VARYINGS;

const IS_COSTLY: usize = 1 << 15;
const DESTINATION_SHIFT: u32 = 16;
const LENGTH_SHIFT: u32 = 24;
const IS_CONSTANT: u32 = 1 << 28;
const SPLAT: u32 = 1 << 29;
const WIDTH_SHIFT: u32 = 30;

/// Where the entry points find their values once the steps have run.
pub struct Results {
    pub color: Operand,
    /// The colour has a fourth component of its own.
    pub is_probe: bool,
    pub alpha_to_clip: Operand,
    pub clip_threshold: Operand,
    pub alpha: Operand,
    pub surface: [Operand; SURFACE_PORTS.len()],
    pub offset: Operand,
    pub varyings: Vec<Operand>,
}

impl Results {
    /// In the order of the header, from [`FIRST_RESULT`].
    fn operands(&self) -> impl Iterator<Item = Operand> {
        let unused = Operand::number(0);
        let color = [self.color, self.alpha_to_clip, self.clip_threshold, self.alpha];
        color.into_iter().chain(self.surface).chain([self.offset, unused]).chain(self.varyings.iter().copied())
    }
}

pub struct Tape {
    words: Vec<[u32; 4]>,
    /// The word that holds each constant.
    constants: FxHashMap<Place, usize>,
    /// For each stage, its timeline and the word at which each of its steps starts.
    timelines: Vec<(Arc<[Event]>, Vec<usize>)>,
    /// The most words that its buffer holds.
    room: usize,
    /// For one pixel.
    pub work: Work,
}

/// The low 16 bits of a step's head, by which a `switch` chooses its case.
pub fn case_of(set: &OpcodeSet, action: &Action) -> usize {
    match action {
        Action::Control(control) => *control as usize,
        Action::Varying(index) => FIRST_VARYING + index,
        Action::Call(opcode) => {
            let index = set.opcodes.get_index_of(opcode).expect("the set covers the code");
            FIRST_CALL + index + if opcode.is_costly() { IS_COSTLY } else { 0 }
        }
    }
}

fn words_of(step: &Step) -> usize {
    1 + (step.operands.len().saturating_sub(FIRST_OPERANDS) + usize::from(step.target.is_some())).div_ceil(4)
}

impl Tape {
    /// How many words a tape of these codes has at most.
    pub fn most_words(codes: &StageCodes) -> usize {
        let places = codes.steps().flat_map(|step| &step.operands).map(|operand| operand.place);
        let constants: FxHashSet<Place> = places.filter(|place| place.register().is_none()).collect();
        // Each of the four operands in a word of the header may be one more constant.
        HEADER_WORDS * 5
            + codes.steps().map(words_of).sum::<usize>()
            + codes.fragment.stops
            + codes.vertex.stops
            + constants.len()
    }

    pub fn pack(set: &OpcodeSet, codes: &StageCodes, results: &Results, work: Work) -> Tape {
        let words = vec![[0; 4]; HEADER_WORDS + codes.steps().map(words_of).sum::<usize>()];
        let room = if set.is_long { usize::MAX } else { Table::Tape.uniform_length() };
        let mut tape = Tape { words, constants: FxHashMap::default(), timelines: Vec::new(), room, work };
        for (index, operand) in results.operands().enumerate() {
            tape.words[FIRST_RESULT + index / 4][index % 4] = tape.encode(operand);
        }
        let vertex_start = tape.write_steps(set, &codes.fragment, HEADER_WORDS);
        tape.write_steps(set, &codes.vertex, vertex_start);
        tape.words[0] = [HEADER_WORDS as u32, 0, 0, results.is_probe.into()];
        tape.words[1][0] = vertex_start as u32;
        tape
    }

    /// The word that holds a constant which a step reads.
    pub fn word_of(&self, constant: Place) -> usize {
        self.constants[&constant]
    }

    /// Gives the word after the last step.
    fn write_steps(&mut self, set: &OpcodeSet, code: &Code, first_word: usize) -> usize {
        let mut starts = Vec::with_capacity(code.steps.len());
        let mut end = first_word;
        for step in &code.steps {
            starts.push(end);
            end += words_of(step);
        }
        for (step, &start) in code.steps.iter().zip(&starts) {
            let opcode = case_of(set, &step.action);
            // The last register is a spare, for steps that give nothing.
            let destination = step.destination.unwrap_or(set.registers - 1);
            self.words[start][0] =
                opcode as u32 | destination << DESTINATION_SHIFT | (words_of(step) as u32) << LENGTH_SHIFT;
            for (at, operand) in (1..).zip(&step.operands) {
                self.words[start + at / 4][at % 4] = self.encode(*operand);
            }
            match step.target {
                Some(Target::Step(index)) => self.words[start + 1][0] = starts[index] as u32,
                Some(Target::Tile(tile)) => self.words[start + 1][0] = tile,
                None => {}
            }
        }
        self.timelines.push((code.timeline.clone(), starts));
        end
    }

    fn encode(&mut self, Operand { place, splat, width }: Operand) -> u32 {
        let index = place.register().unwrap_or_else(|| self.constant_word(place) as u32 | IS_CONSTANT);
        index | if splat { SPLAT } else { 0 } | u32::from(width - 1) << WIDTH_SHIFT
    }

    fn constant_word(&mut self, constant: Place) -> usize {
        *self.constants.entry(constant).or_insert_with(|| {
            let number = if let Place::Number(number) = constant { number as f32 } else { 0.0 };
            self.words.push([number.to_bits(), 0, 0, 0]);
            self.words.len() - 1
        })
    }

    /// The buffer's contents, given each slot's components, and the most iterations of each loop with those.
    pub fn bytes(&self, components_of: impl Fn(usize) -> [f32; 4], iterations: &dyn Fn(Id) -> u64) -> Vec<u8> {
        let mut words = self.words.clone();
        for (constant, &word) in &self.constants {
            match *constant {
                Place::Slot(slot) => words[word] = components_of(slot).map(f32::to_bits),
                Place::Iterations(of_loop) => words[word][0] = (iterations(of_loop) as f32).to_bits(),
                Place::Register(_) | Place::Number(_) => {}
            }
        }
        for (stage, (timeline, starts)) in self.timelines.iter().enumerate() {
            let first = words.len();
            let stops = timeline::stops(timeline, iterations).into_iter().take(self.room - first);
            words.extend(stops.map(|stop| [starts[stop.step] as u32, stop.steps_before as u32, 0, 0]));
            let end = words.len();
            words[stage][1..3].copy_from_slice(&[first as u32, end as u32]);
        }
        bytemuck::cast_slice(&words).to_vec()
    }
}
