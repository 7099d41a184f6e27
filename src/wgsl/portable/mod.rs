//! Checks users' WGSL against the rules of the specification that naga leaves out and browsers enforce.

mod constants;
mod declarations;
mod grammar;
mod ir;
mod uniformity;

pub use uniformity::Uniformity;

use super::validate::{Invalid, Parsed, validate};
use newest_naga::{ScalarKind, TypeInner};

/// Users' code that every compiler accepts.
pub struct Portable {
    shader: Parsed,
    pub uniformity: Uniformity,
}

/// A number or a vector.
pub struct NumberType {
    pub width: u8,
    pub is_float: bool,
}

impl Portable {
    pub fn check(source: &str) -> Result<Portable, Invalid> {
        // The newest naga comes first, since it has the better messages and panics less.
        let shader = Parsed::new(source)?;
        grammar::check(source)?;
        declarations::check(&shader)?;
        constants::check(&shader)?;
        let uniformity = Uniformity::of(&shader)?;
        validate(source)?;
        Ok(Portable { shader, uniformity })
    }

    /// The type of a function's `let`, if it is a number or a vector.
    pub fn type_of(&self, function: &str, variable: &str) -> Option<NumberType> {
        let Parsed { module, info } = &self.shader;
        let function = self.shader.function(function)?;
        let (value, _) = module.functions[function].named_expressions.iter().find(|(_, name)| *name == variable)?;
        let (width, scalar) = match *info[function][*value].ty.inner_with(&module.types) {
            TypeInner::Scalar(scalar) => (1, scalar),
            TypeInner::Vector { size, scalar } => (size as u8, scalar),
            _ => return None,
        };
        Some(NumberType { width, is_float: scalar.kind == ScalarKind::Float })
    }
}
