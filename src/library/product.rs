//! An Expression node's text as a product, to find the clamps that hold it at 0.

use super::signature::Function;
use crate::wgsl::{Token, code_tokens, split_outside_brackets, text_of};

pub struct Product<'a> {
    /// The names of the node's inputs.
    pub inputs: Vec<&'a str>,
    /// Only those that may be held at 0.
    pub factors: Vec<Factor>,
}

pub enum Factor {
    /// The input with this index.
    Input(usize),
    /// An expression that is above 0 where the factor is, and below 0 where that is held.
    Unclamped(String),
}

impl<'a> Product<'a> {
    pub fn of(expression: &'a Function) -> Option<Product<'a>> {
        let header = expression.header();
        let code = header.expression()?;
        let mut product =
            Product { inputs: header.fields.iter().map(|(name, _)| *name).collect(), factors: Vec::new() };
        product.add(code, &code_tokens(code));
        Some(product)
    }

    fn add(&mut self, code: &str, tokens: &[Token]) {
        if split_outside_brackets(tokens, &["+", "-", "%", "<", ">", "=", "&", "|", "^"]).len() > 1 {
            return;
        }
        let text = |tokens: &[Token]| text_of(code, tokens);
        let is_zero = |tokens: &[Token]| text(tokens).parse() == Ok(0.0);
        for factor in split_outside_brackets(tokens, &["*"]) {
            let (function, arguments) = match split_outside_brackets(factor, &["/"])[0] {
                [name] => {
                    self.factors.extend(self.inputs.iter().position(|input| *input == name.text).map(Factor::Input));
                    continue;
                }
                [open, inner @ .., close] if (open.text, close.text) == ("(", ")") => ("", vec![inner]),
                [name, open, inner @ .., close] if (open.text, close.text) == ("(", ")") => {
                    (name.text, split_outside_brackets(inner, &[","]))
                }
                _ => continue,
            };
            let unclamped = match (function, &arguments[..]) {
                ("" | "sqrt" | "pow", [inner, ..]) => {
                    self.add(code, inner);
                    None
                }
                ("max", [zero, x]) if is_zero(zero) => Some(text(x).into()),
                ("max" | "clamp", [x, zero, ..]) if is_zero(zero) => Some(text(x).into()),
                ("saturate", [x]) => Some(text(x).into()),
                ("step", [edge, x]) => Some(format!("({}) - ({})", text(x), text(edge))),
                ("smoothstep", [low, high, x]) => {
                    let [low, high, x] = [low, high, x].map(|part| text(part));
                    Some(format!("(({x}) - ({low})) / (({high}) - ({low}))"))
                }
                _ => None,
            };
            self.factors.extend(unclamped.map(Factor::Unclamped));
        }
    }
}
