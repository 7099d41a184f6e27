//! Keeps each kind of declaration together.

use super::tokens::{TokenKind, tokens};

/// Declarations by kind, in the order that a shader has them, each with a blank line after it.
#[derive(Clone, Debug, Default)]
pub struct Sections {
    /// Structs and aliases.
    pub types: String,
    pub constants: String,
    /// Bindings and private variables.
    pub variables: String,
    pub functions: String,
}

impl Sections {
    /// Adds one declaration, which may have comments before it.
    pub fn add(&mut self, declaration: &str) {
        let mut words = tokens(declaration).filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
        let section = match words.find(|word| matches!(*word, "struct" | "alias" | "const" | "var" | "fn")) {
            Some("struct" | "alias") => &mut self.types,
            Some("var") => &mut self.variables,
            Some("fn") => &mut self.functions,
            _ => &mut self.constants,
        };
        section.extend([declaration, "\n\n"]);
    }

    /// Each section with that of `other` after it.
    pub fn then(self, other: Sections) -> Sections {
        Sections {
            types: self.types + &other.types,
            constants: self.constants + &other.constants,
            variables: self.variables + &other.variables,
            functions: self.functions + &other.functions,
        }
    }

    /// All but the functions.
    pub fn declarations(&self) -> String {
        [&self.types, &self.constants, &self.variables].map(String::as_str).concat()
    }
}
