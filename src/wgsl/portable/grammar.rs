//! Where WGSL wants brackets between operators.

use crate::wgsl::tokens::{Token, TokenKind, code_tokens};
use crate::wgsl::validate::Invalid;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Arithmetic,
    Shift,
    Comparison,
    Bitwise,
    Logical,
    /// Ends an expression, as `=` does.
    Separator,
}

/// The longest first.
const OPERATORS: [(Class, &[&str]); 7] = [
    (Class::Separator, &["<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--", "->"]),
    (Class::Logical, &["&&", "||"]),
    (Class::Shift, &["<<", ">>"]),
    (Class::Comparison, &["<=", ">=", "==", "!=", "<", ">"]),
    (Class::Bitwise, &["&", "|", "^"]),
    (Class::Arithmetic, &["+", "-", "*", "/", "%"]),
    (Class::Separator, &["=", ",", ";", ":", "{", "}"]),
];

#[derive(Clone, Copy)]
struct Operator {
    class: Class,
    text: &'static str,
}

impl Operator {
    /// Whether WGSL gives the two a precedence.
    fn mixes_with(self, other: Operator) -> bool {
        match (self.class, other.class) {
            (Class::Bitwise, _) | (_, Class::Bitwise) | (Class::Logical, Class::Logical) => self.text == other.text,
            (Class::Shift, Class::Shift | Class::Arithmetic) | (Class::Arithmetic, Class::Shift) => false,
            (Class::Comparison, Class::Comparison) => false,
            _ => true,
        }
    }
}

/// What lies between a pair of brackets.
#[derive(Default)]
struct Level {
    /// The brackets are a type's `<` and `>`.
    is_template: bool,
    /// The operators so far that the next one competes with for an operand.
    operators: Vec<Operator>,
}

impl Level {
    fn add(&mut self, operator: Operator) -> Result<(), String> {
        if operator.class == Class::Separator {
            self.operators.clear();
            return Ok(());
        }
        if let Some(other) = self.operators.iter().find(|other| !operator.mixes_with(**other)) {
            return Err(format!(
                "WGSL needs brackets to tell whether `{}` or `{}` comes first",
                other.text, operator.text
            ));
        }
        match operator.class {
            Class::Logical => self.operators.clear(),
            Class::Comparison => self.operators.retain(|other| other.class == Class::Logical),
            _ => {}
        }
        self.operators.push(operator);
        Ok(())
    }
}

pub fn check(source: &str) -> Result<(), Invalid> {
    let mut level = Level::default();
    let mut outer = Vec::new();
    let mut previous: Option<Token> = None;
    // Where the last operator ends, which may be several tokens on.
    let mut read_to = 0;
    for token in code_tokens(source) {
        let before = previous.replace(token);
        let invalid = |message| Invalid::new(message, Some(token.start..token.end()));
        match token.text {
            _ if token.start < read_to => {}
            "(" | "[" => outer.push(std::mem::take(&mut level)),
            "<" if before.as_ref().is_some_and(Token::takes_template) => {
                outer.push(std::mem::replace(&mut level, Level { is_template: true, operators: Vec::new() }));
            }
            ">" if level.is_template => level = outer.pop().unwrap_or_default(),
            ")" | "]" => level = outer.pop().unwrap_or_default(),
            _ if token.kind == TokenKind::Punctuation => {
                let Some(operator) = operator_at(&source[token.start..]) else { continue };
                read_to = token.start + operator.text.len();
                if operator.class == Class::Separator || before.as_ref().is_some_and(Token::ends_operand) {
                    level.add(operator).map_err(invalid)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn operator_at(text: &str) -> Option<Operator> {
    let mut all = OPERATORS.iter().flat_map(|&(class, texts)| texts.iter().map(move |&text| Operator { class, text }));
    all.find(|operator| text.starts_with(operator.text))
}
