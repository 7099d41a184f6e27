//! An Expression node's text as a product, to find the clamps that hold it at 0.

use super::signature::Function;
use crate::wgsl::{Header, Token, code_tokens};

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
        let header = Header::parse(&expression.module.as_ref()?.items.get(&expression.name)?.text)?;
        let code = header.expression()?;
        let mut product =
            Product { inputs: header.fields.iter().map(|(name, _)| *name).collect(), factors: Vec::new() };
        product.add(code, &code_tokens(code));
        Some(product)
    }

    fn add(&mut self, code: &str, tokens: &[Token]) {
        if split(tokens, &["+", "-", "%", "<", ">", "=", "&", "|", "^"]).len() > 1 {
            return;
        }
        let text = |tokens: &[Token]| Some(&code[tokens.first()?.start..tokens.last()?.end()]);
        let is_zero = |tokens: &[Token]| text(tokens).is_some_and(|number| number.parse() == Ok(0.0));
        for factor in split(tokens, &["*"]) {
            let (function, arguments) = match split(factor, &["/"])[0] {
                [name] => {
                    self.factors.extend(self.inputs.iter().position(|input| *input == name.text).map(Factor::Input));
                    continue;
                }
                [open, inner @ .., close] if (open.text, close.text) == ("(", ")") => ("", vec![inner]),
                [name, open, inner @ .., close] if (open.text, close.text) == ("(", ")") => {
                    (name.text, split(inner, &[","]))
                }
                _ => continue,
            };
            let unclamped = match (function, &arguments[..]) {
                ("" | "sqrt" | "pow", [inner, ..]) => {
                    self.add(code, inner);
                    None
                }
                ("max", [zero, x]) if is_zero(zero) => text(x).map(String::from),
                ("max" | "clamp", [x, zero, ..]) if is_zero(zero) => text(x).map(String::from),
                ("saturate", [x]) => text(x).map(String::from),
                ("step", [edge, x]) => text(edge).zip(text(x)).map(|(edge, x)| format!("({x}) - ({edge})")),
                ("smoothstep", [low, high, x]) => match [low, high, x].map(|part| text(part)) {
                    [Some(low), Some(high), Some(x)] => Some(format!("(({x}) - ({low})) / (({high}) - ({low}))")),
                    _ => None,
                },
                _ => None,
            };
            self.factors.extend(unclamped.map(Factor::Unclamped));
        }
    }
}

/// The parts between the separators that no brackets enclose.
fn split<'t, 'a>(tokens: &'t [Token<'a>], separators: &[&str]) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        depth == 0 && separators.iter().any(|separator| token.text.starts_with(separator))
    };
    tokens.split(is_separator).collect()
}
