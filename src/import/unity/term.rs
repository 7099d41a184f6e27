//! The values on Unity's wires, while a graph is being converted.

use crate::base::{Filter, Name, Value, Wrap};
use crate::library::Type;

/// A term, or why the node that needs it is unsupported.
pub type Outcome<T = Term> = Result<T, String>;

/// What is on one of Unity's wires.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// Nothing: an input that is given this keeps its default.
    Default,
    Value(Value),
    Param(Name, Type),
    Output {
        node: usize,
        port: Option<Name>,
        ty: Type,
    },
    /// Matrices and samplers are not port types, so they exist only while converting. A matrix is its rows.
    Matrix(Vec<Term>),
    Sampler(Wrap, Filter),
}

impl Term {
    pub fn float(value: f32) -> Term {
        Term::Value(Value::Float(value))
    }

    pub fn numbers(components: &[f32]) -> Term {
        Value::from_components(components).map_or(Term::Default, Term::Value)
    }

    pub fn ty(&self) -> Option<Type> {
        match self {
            Term::Value(value) => Some(Type::of(value)),
            Term::Param(_, ty) | Term::Output { ty, .. } => Some(*ty),
            _ => None,
        }
    }

    /// 0 if it is not a number or a vector.
    pub fn width(&self) -> u8 {
        self.ty().and_then(Type::width).unwrap_or(0)
    }

    /// Its components, if it is a constant number or vector.
    pub fn constant(&self) -> Option<&[f32]> {
        if let Term::Value(value) = self {
            Some(value.components()).filter(|components| !components.is_empty())
        } else {
            None
        }
    }

    pub fn node(&self) -> Option<usize> {
        if let Term::Output { node, .. } = self { Some(*node) } else { None }
    }
}

/// The width that values of these widths are combined at: the narrowest vector's.
pub fn common_width(widths: impl Iterator<Item = u8>) -> u8 {
    widths.filter(|&width| width > 1).min().unwrap_or(1)
}
