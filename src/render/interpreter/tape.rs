//! Packs code into the words that `interpreter.wgsl` reads.

use super::code::{Action, Code, Control, Operand, Place};
use super::vocabulary::Vocabulary;
use rustc_hash::FxHashMap;

/// The first word, and five of operands for the results.
const HEADER: usize = 6;
/// The opcode that reads the first varying. The vocabulary's calls follow the last.
pub const FIRST_VARYING: usize = 10;
pub const FIRST_CALL: usize = FIRST_VARYING + crate::compile::MAX_VARYINGS;

const IS_CONSTANT: u32 = 1 << 28;
const SPREADS: u32 = 1 << 29;

/// Header, steps and then constants, in words of four numbers.
pub struct Tape {
    words: Vec<[u32; 4]>,
    /// The word that holds each slot's value.
    slots: Vec<(usize, usize)>,
    /// An upper estimate of the operations for one pixel.
    pub work: f64,
}

fn words_of(step: &super::code::Step) -> usize {
    1 + (step.operands.len().saturating_sub(3) + usize::from(step.target.is_some())).div_ceil(4)
}

impl Tape {
    /// How many words a tape of these codes has at most.
    pub fn most_words(codes: [&Code; 2]) -> usize {
        let steps = codes.iter().flat_map(|code| &code.steps);
        let constants = steps
            .clone()
            .flat_map(|step| &step.operands)
            .filter(|operand| !matches!(operand.place, Place::Register(_)));
        let distinct: rustc_hash::FxHashSet<Place> = constants.map(|operand| operand.place).collect();
        HEADER * 5 + steps.map(words_of).sum::<usize>() + distinct.len()
    }

    /// `results` are the operands of the header's second to sixth words, in order.
    pub fn pack(
        vocabulary: &Vocabulary,
        [fragment, vertex]: [&Code; 2],
        results: &[Operand],
        is_probe: bool,
        work: f64,
    ) -> Tape {
        let code_words: usize = fragment.steps.iter().chain(&vertex.steps).map(words_of).sum();
        let mut tape = Tape { words: vec![[0; 4]; HEADER + code_words], slots: Vec::new(), work };
        let mut constants = FxHashMap::default();
        let mut encode = |tape: &mut Tape, operand: &Operand| {
            let place = match operand.place {
                Place::Register(register) => register,
                constant => *constants.entry(constant).or_insert_with(|| tape.add_constant(constant)),
            };
            place | if operand.spreads { SPREADS } else { 0 } | u32::from(operand.width - 1) << 30
        };
        for (index, operand) in results.iter().enumerate() {
            tape.words[1 + index / 4][index % 4] = encode(&mut tape, operand);
        }
        let mut end = HEADER;
        for (stage, code) in [fragment, vertex].into_iter().enumerate() {
            tape.words[0][stage] = end as u32;
            let starts: Vec<usize> = code
                .steps
                .iter()
                .map(words_of)
                .map(|words| {
                    end += words;
                    end - words
                })
                .collect();
            for (step, &start) in code.steps.iter().zip(&starts) {
                let opcode = match &step.action {
                    Action::Control(control) => *control as usize,
                    Action::Varying(index) => FIRST_VARYING + index,
                    Action::Call(opcode) => {
                        FIRST_CALL + vocabulary.opcodes.get_index_of(opcode).expect("the vocabulary covers the code")
                    }
                };
                // The last register is a spare, for steps that give nothing.
                let destination = step.destination.unwrap_or(vocabulary.registers - 1);
                tape.words[start][0] = opcode as u32 | destination << 16 | (words_of(step) as u32) << 24;
                for (index, operand) in step.operands.iter().enumerate() {
                    tape.words[start + (index + 1) / 4][(index + 1) % 4] = encode(&mut tape, operand);
                }
                if let Some(target) = step.target {
                    let is_tile = matches!(step.action, Action::Control(Control::Store));
                    tape.words[start + 1][0] = if is_tile { target } else { starts[target as usize] as u32 };
                }
            }
        }
        tape.words[0][2..].copy_from_slice(&[is_probe.into(), end as u32 - 1]);
        tape
    }

    fn add_constant(&mut self, constant: Place) -> u32 {
        if let Place::Slot(slot) = constant {
            self.slots.push((slot, self.words.len()));
        }
        let number = if let Place::Number(number) = constant { number as f32 } else { 0.0 };
        self.words.push([number.to_bits(), 0, 0, 0]);
        (self.words.len() as u32 - 1) | IS_CONSTANT
    }

    /// The buffer's contents, given each slot's lanes.
    pub fn bytes(&self, lanes_of: impl Fn(usize) -> [f32; 4]) -> Vec<u8> {
        let mut words = self.words.clone();
        self.slots.iter().for_each(|&(slot, word)| words[word] = lanes_of(slot).map(f32::to_bits));
        bytemuck::cast_slice(&words).to_vec()
    }
}
