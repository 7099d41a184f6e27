//! Gives a function's variables names that hide nothing.
//!
//! The linker takes a name to mean one thing in a whole declaration, which `let noise = noise(p);` would break.

use super::tokens::{Token, TokenKind, code_tokens};
use rustc_hash::FxHashSet;

#[derive(Default)]
struct Scope<'a> {
    variables: Vec<&'a str>,
    /// It is that of a `for`, and ends with the loop's body.
    is_loop: bool,
}

/// Renames each `let` or `var` whose name the function also uses for a parameter, or for something outside it.
pub fn without_shadowing(function: &str) -> String {
    let code = code_tokens(function);
    let is_variable = variable_uses(&code);
    let words = || code.iter().zip(&is_variable).filter(|(token, _)| token.kind == TokenKind::Word);
    let all: FxHashSet<&str> = words().map(|(token, _)| token.text).collect();
    let outer: FxHashSet<&str> =
        words().filter(|(_, is_variable)| !**is_variable).map(|(token, _)| token.text).collect();

    let mut text = String::new();
    let mut copied_to = 0;
    for (token, _) in words().filter(|(token, is_variable)| **is_variable && outer.contains(token.text)) {
        let mut name = format!("{}_local", token.text);
        while all.contains(name.as_str()) {
            name += "_local";
        }
        text.extend([&function[copied_to..token.start], &name]);
        copied_to = token.end();
    }
    text + &function[copied_to..]
}

/// For each token, whether it declares or names a variable.
fn variable_uses(code: &[Token]) -> Vec<bool> {
    let mut is_variable = vec![false; code.len()];
    let mut scopes = vec![Scope::default()];
    // A variable is in scope only after the statement that declares it.
    let mut declared = None;
    for (at, token) in code.iter().enumerate() {
        match (token.kind, token.text) {
            (TokenKind::Word, "let" | "var") => {
                let has_space = code.get(at + 1).is_some_and(|next| next.text == "<");
                // `var<function> name`.
                let name = at + if has_space { 4 } else { 1 };
                if let Some(token) = code.get(name) {
                    is_variable[name] = true;
                    declared = Some(token.text);
                }
            }
            (TokenKind::Word, "for") => scopes.push(Scope { variables: Vec::new(), is_loop: true }),
            (TokenKind::Word, word) => is_variable[at] |= scopes.iter().any(|scope| scope.variables.contains(&word)),
            (_, "{") => scopes.push(Scope::default()),
            (_, "}") => {
                scopes.pop();
                scopes.pop_if(|scope| scope.is_loop);
            }
            (_, ";") if let Some(scope) = scopes.last_mut() => scope.variables.extend(declared.take()),
            _ => {}
        }
    }
    is_variable
}
