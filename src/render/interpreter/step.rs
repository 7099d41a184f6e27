//! One step of the interpreter, before it is packed into the tape.

use super::opcode::Opcode;
use crate::compile::Id;
use smallvec::SmallVec;

/// The interpreter's own opcodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// The last stop, which does nothing.
    End,
    Move,
    /// Sets `w` to 1.
    Pad,
    Select,
    /// Makes a loop's state: the iterations left in `x`, and those made in `y`.
    StartLoop,
    FinishIteration,
    /// The iterations made, from a loop's state.
    Index,
    JumpIfZero,
    JumpUnlessZero,
    Store,
    /// The output with this index of the last call that gives all of its function's.
    Output,
}

impl Control {
    /// Those that compute a result for branches and loops.
    pub const FLOW: [Control; 4] = [Control::Select, Control::StartLoop, Control::FinishIteration, Control::Index];
}

#[derive(Clone, Debug)]
pub enum Action {
    Control(Control),
    /// Reads the varying with this index.
    Varying(usize),
    Call(Opcode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(u32),
    Slot(usize),
    /// A whole number, such as 1 or a gradient's index.
    Number(u32),
    /// The most that this loop makes.
    Iterations(Id),
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    /// Whether `x` fills the components.
    pub splat: bool,
    /// Components from here on read as 0.
    pub width: u8,
}

impl Operand {
    pub const fn number(value: u32) -> Operand {
        Operand { place: Place::Number(value), splat: false, width: 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub destination: Option<u32>,
    pub operands: SmallVec<[Operand; 3]>,
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// The index of the step that a jump goes to.
    Step(usize),
    /// The tile that a value is stored in.
    Tile(u32),
}

impl Place {
    pub fn register(self) -> Option<u32> {
        if let Place::Register(register) = self { Some(register) } else { None }
    }
}
