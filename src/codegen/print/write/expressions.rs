//! Writes expressions, with only the brackets that the language or a reader needs.

use super::writer::Writer;
use crate::codegen::print::language::Language;
use crate::codegen::print::read::{decimal_float, scalar_of};
use crate::codegen::print::tree::{Expression, Form, Kind};
use crate::codegen::print::types::{Scalar, Type};

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Choice,
    Or,
    And,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Whole,
}

fn precedence_of(operator: &str) -> Precedence {
    match operator {
        "||" => Precedence::Or,
        "&&" => Precedence::And,
        "&" | "|" | "^" => Precedence::Bitwise,
        "<<" | ">>" => Precedence::Shift,
        "+" | "-" => Precedence::Sum,
        "*" | "/" | "%" => Precedence::Product,
        _ => Precedence::Comparison,
    }
}

impl Writer<'_> {
    pub fn expression(&self, expression: &Expression) -> String {
        self.with_precedence(expression).0
    }

    /// What follows the `=` of a declaration.
    pub(super) fn first_value(&self, value: &Expression) -> String {
        if self.language != Language::Hlsl || value.form != Form::Construct || !value.ty.is_aggregate() {
            return self.expression(value);
        }
        let listed: Vec<String> = value.args.iter().map(|arg| self.first_value(arg)).collect();
        if listed.is_empty() { self.expression(value) } else { format!("{{ {} }}", listed.join(", ")) }
    }

    fn at_least(&self, least: Precedence, expression: &Expression) -> String {
        let (text, precedence) = self.with_precedence(expression);
        if precedence < least { format!("({text})") } else { text }
    }

    fn with_precedence(&self, expression: &Expression) -> (String, Precedence) {
        let Expression { form, args, ty } = expression;
        let is_wgsl = self.language == Language::Wgsl;
        let whole = |at: usize| self.at_least(Precedence::Whole, &args[at]);
        let text = match form {
            Form::Literal(text) => self.literal(text, ty),
            Form::Symbol(id) if is_wgsl && self.tree[*id].kind == Kind::Pointer => {
                return (format!("*{}", self.tree[*id].name), Precedence::Prefix);
            }
            Form::Symbol(id) => self.tree[*id].name.to_string(),
            Form::Unary(operator) => return (format!("{operator}{}", whole(0)), Precedence::Prefix),
            Form::Binary(operator) => return (self.binary(operator, args), precedence_of(operator)),
            Form::Construct => return self.construct(expression),
            Form::Bitcast => format!("bitcast<{}>({})", self.type_name(ty), self.list(args)),
            Form::Builtin(name) if name == "select" && !is_wgsl => {
                let [no, yes, test] = [0, 1, 2].map(|at| self.at_least(Precedence::Or, &args[at]));
                return (format!("{test} ? {yes} : {no}"), Precedence::Choice);
            }
            Form::Builtin(name) if name.starts_with('.') => format!("{}{name}({})", whole(0), self.list(&args[1..])),
            Form::Builtin(name) => format!("{name}({})", self.list(args)),
            Form::Call(id) => {
                let parameters = &self.tree.declaration(*id).parameters;
                let listed = args.iter().zip(parameters).map(|(arg, parameter)| match self.tree[*parameter].kind {
                    Kind::Pointer if is_wgsl => self.address(arg),
                    _ => self.argument(arg),
                });
                format!("{}({})", self.tree[*id].name, listed.collect::<Vec<_>>().join(", "))
            }
            Form::Field(at) => format!("{}.{}", whole(0), self.tree.fields(&args[0].ty)[*at].name),
            Form::Swizzle(letters) => format!("{}.{letters}", whole(0)),
            Form::Index => format!("{}[{}]", whole(0), self.expression(&args[1])),
        };
        (text, Precedence::Whole)
    }

    pub(super) fn literal(&self, text: &str, ty: &Type) -> String {
        match ty.scalar() {
            Some(Scalar::Bool) => text.to_owned(),
            Some(scalar) if self.language == Language::Wgsl && scalar_of(text) == scalar => text.to_owned(),
            Some(Scalar::Float) => decimal_float(text),
            Some(Scalar::Uint) => format!("{}u", text.trim_end_matches('u')),
            _ => text.trim_end_matches('i').to_owned(),
        }
    }

    fn binary(&self, operator: &'static str, args: &[Expression]) -> String {
        let own = precedence_of(operator);
        let least = |is_left: bool| match own {
            // A chain of one operator reads well; a mixture of these needs brackets in WGSL, and for any reader.
            Precedence::Or | Precedence::And | Precedence::Bitwise
                if is_left && args[0].form == Form::Binary(operator) =>
            {
                own
            }
            Precedence::Or | Precedence::And => Precedence::Comparison,
            Precedence::Bitwise | Precedence::Shift => Precedence::Prefix,
            Precedence::Comparison => Precedence::Sum,
            _ if is_left => own,
            Precedence::Sum => Precedence::Product,
            _ => Precedence::Prefix,
        };
        format!("{} {operator} {}", self.at_least(least(true), &args[0]), self.at_least(least(false), &args[1]))
    }

    fn construct(&self, Expression { args, ty, .. }: &Expression) -> (String, Precedence) {
        let name = self.type_name(ty);
        let is_hlsl = self.language == Language::Hlsl;
        let text = match (&args[..], ty) {
            _ if self.language == Language::Wgsl => format!("{name}({})", self.list(args)),
            ([], Type::Number(scalar, width)) => {
                let zero = Expression::literal(if *scalar == Scalar::Bool { "false" } else { "0" }, *scalar);
                let filled = Expression::new(Form::Construct, vec![zero.clone()], ty.clone());
                return self.with_precedence(if *width == 1 { &zero } else { &filled });
            }
            ([], _) if is_hlsl => return (format!("({name})0"), Precedence::Prefix),
            ([], _) => format!("{name}(0.0)"),
            ([only], Type::Number(_, width @ 2..)) if is_hlsl && only.ty.width() == 1 => {
                let number = self.at_least(Precedence::Whole, only);
                if number.len() > 4 || !matches!(only.form, Form::Literal(_)) {
                    return (format!("({name}){number}"), Precedence::Prefix);
                }
                format!("{name}({})", vec![number; usize::from(*width)].join(", "))
            }
            _ => format!("{name}({})", self.list(args)),
        };
        (text, Precedence::Whole)
    }

    fn list(&self, args: &[Expression]) -> String {
        args.iter().map(|arg| self.argument(arg)).collect::<Vec<_>>().join(", ")
    }

    fn argument(&self, arg: &Expression) -> String {
        // WGSL would read `a < b, c > d` as the arguments of a type `a`.
        let may_open_list = self.language == Language::Wgsl && arg.form == Form::Binary("<");
        self.at_least(if may_open_list { Precedence::Whole } else { Precedence::Choice }, arg)
    }

    fn address(&self, place: &Expression) -> String {
        match place.symbol() {
            Some(id) if self.tree[id].kind == Kind::Pointer => self.tree[id].name.to_string(),
            _ => format!("&{}", self.at_least(Precedence::Whole, place)),
        }
    }
}
