//! The parameters of a user's function that are no floats. A wire carries a float, which the call converts.

use super::signature::{Argument, Function};
use crate::base::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    Bool,
    I32,
    U32,
}

impl Cast {
    pub fn to(wgsl: &str) -> Option<Cast> {
        match wgsl {
            "bool" => Some(Cast::Bool),
            "i32" => Some(Cast::I32),
            "u32" => Some(Cast::U32),
            _ => None,
        }
    }

    /// The default of a port that states none.
    pub(super) fn zero(self) -> Value {
        if self == Cast::Bool { Value::Bool(false) } else { Value::Int(0) }
    }

    /// The code that converts a float. `float` must need no brackets beside a comparison.
    pub fn of(self, float: &str) -> String {
        match self {
            Cast::Bool => format!("{float} != 0.0"),
            Cast::I32 => format!("i32({float})"),
            // GLSL and HLSL leave a negative number undefined.
            Cast::U32 => format!("u32(max({float}, 0.0))"),
        }
    }

    /// The same for a constant.
    pub fn literal(self, number: f32) -> String {
        match self {
            Cast::Bool => (number != 0.0).to_string(),
            Cast::I32 => (number as i32).max(-i32::MAX).to_string(),
            Cast::U32 => format!("{}u", number as u32),
        }
    }
}

impl Function {
    /// What a call does to the float at this input.
    pub fn cast(&self, input: usize) -> Option<Cast> {
        self.module.as_ref()?;
        let position = self.arguments.iter().position(|argument| *argument == Argument::Port(input))?;
        Cast::to(self.header().fields[position].1)
    }
}
