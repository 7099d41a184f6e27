//! Reads expressions.

use super::numbers::scalar_of;
use super::reader::{Meaning, Reader};
use super::typing::{as_type, binary, concrete, construct, index, pointee, swizzle};
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{Expression, Form, Id};
use crate::codegen::print::types::{Scalar, Type};
use crate::wgsl::TokenKind;

/// How tightly `+` binds.
const SUM: u8 = 8;

/// Each with how tightly it binds, and before any that it starts with.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("|", 3),
    ("^", 4),
    ("&", 5),
    ("<<", 7),
    (">>", 7),
    ("==", 6),
    ("!=", 6),
    ("<=", 6),
    (">=", 6),
    ("<", 6),
    (">", 6),
    ("+", SUM),
    ("-", SUM),
    ("*", 9),
    ("/", 9),
    ("%", 9),
];

impl Reader {
    pub(super) fn expression(&mut self) -> Result<Expression, Unsupported> {
        self.operations(0)
    }

    /// An expression that stops before a `>`.
    pub(super) fn sum(&mut self) -> Result<Expression, Unsupported> {
        self.operations(SUM)
    }

    fn operations(&mut self, loosest: u8) -> Result<Expression, Unsupported> {
        let mut left = self.unary()?;
        while let Some((operator, binding)) = OPERATORS.into_iter().find(|(operator, _)| self.cursor().sees(operator))
            && binding >= loosest
        {
            self.cursor().skip(operator);
            left = binary(operator, left, self.operations(binding + 1)?);
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Result<Expression, Unsupported> {
        let Some(operator) = ["-", "!", "~", "&", "*"].into_iter().find(|operator| self.cursor().skip(operator)) else {
            return self.parts();
        };
        let operand = self.unary()?;
        let ty = operand.ty.clone();
        Ok(match operator {
            "&" => Expression { ty: Type::Pointer(ty.into()), ..operand },
            "*" => pointee(operand),
            _ => Expression::new(Form::Unary(operator), vec![operand], ty),
        })
    }

    /// A value, and the fields and elements taken from it.
    fn parts(&mut self) -> Result<Expression, Unsupported> {
        let mut value = self.primary()?;
        loop {
            if self.cursor().skip("[") {
                value = index(pointee(value), self.expression()?);
                self.cursor().expect("]")?;
            } else if self.cursor().skip(".") {
                let name = self.cursor().next()?;
                value = self.member(pointee(value), &name)?;
            } else {
                return Ok(value);
            }
        }
    }

    fn member(&self, value: Expression, name: &str) -> Result<Expression, Unsupported> {
        if value.ty.width() > 1 {
            return Ok(swizzle(value, name));
        }
        let mut fields = self.tree.fields(&value.ty).iter().enumerate();
        let Some((at, field)) = fields.find(|(_, field)| field.name == name) else {
            return Err(Unsupported::new(format!("there is no field `{name}`")));
        };
        Ok(Expression::new(Form::Field(at), vec![value], field.ty.clone()))
    }

    fn primary(&mut self) -> Result<Expression, Unsupported> {
        let is_number = self.cursor().is_at(TokenKind::Number);
        let word = self.cursor().next()?;
        match word.as_str() {
            _ if is_number => Ok(Expression::literal(word.clone(), scalar_of(&word))),
            "." => Ok(Expression::literal(format!(".{}", self.cursor().next()?), Scalar::Float)),
            "true" | "false" => Ok(Expression::literal(word, Scalar::Bool)),
            "(" => {
                let inner = self.expression()?;
                self.cursor().expect(")")?;
                Ok(inner)
            }
            name => self.named(name),
        }
    }

    fn named(&mut self, name: &str) -> Result<Expression, Unsupported> {
        if self.cursor().peek(0) != "("
            && let Some(value) = self.alias(name)?
        {
            return Ok(value);
        }
        let ty = match self.meaning(name)? {
            Some(Meaning::Value(value)) => return Ok(value),
            Some(Meaning::Function(id)) => {
                let args = self.arguments()?;
                return Ok(self.call(id, args));
            }
            Some(Meaning::Type(ty)) => Some(ty),
            None => self.builtin_type(name)?,
        };
        if let Some(ty) = ty {
            let args = self.arguments()?;
            return Ok(construct(&self.tree, ty, args));
        }
        if name == "bitcast" {
            let ty = self.type_argument()?.unwrap_or(Type::Void);
            let args = self.arguments()?.into_iter().map(concrete).collect();
            return Ok(Expression::new(Form::Bitcast, args, ty));
        }
        if self.cursor().peek(0) == "(" {
            let args = self.arguments()?;
            return self.builtin(name, args);
        }
        // These languages have no samplers, so a target need not declare them.
        if self.language.is_like_glsl() && name.contains("sampler") {
            return Ok(Expression::zero(Type::Sampler));
        }
        Err(Unsupported::new(format!("nothing is called `{name}`")))
    }

    fn arguments(&mut self) -> Result<Vec<Expression>, Unsupported> {
        let mut args = Vec::new();
        self.cursor().expect("(")?;
        while !self.cursor().skip(")") {
            args.push(pointee(self.expression()?));
            self.cursor().skip(",");
        }
        Ok(args)
    }

    pub(super) fn call(&self, function: Id, args: Vec<Expression>) -> Expression {
        let parameters = &self.tree.declaration(function).parameters;
        let args = args.into_iter().zip(parameters).map(|(arg, parameter)| as_type(arg, &self.tree[*parameter].ty));
        Expression::new(Form::Call(function), args.collect(), self.tree[function].ty.clone())
    }
}
