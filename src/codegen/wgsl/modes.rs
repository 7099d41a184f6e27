//! A copy of a library node's function for one choice of its dropdown, without the code for the others.
//!
//! It knows the three ways in which the library reads a choice: `switch i32(mode)`, `select(a, b, mode > 0.5)`, and
//! passing it to a helper. A function that reads it in any other way is called as it is.

use super::shortcuts::op_of;
use crate::base::Name;
use crate::library::{Function, Library};
use crate::wgsl::{
    Header, Item, Linker, Token, TokenKind, Variant, call_arguments, closing_bracket, code_tokens, text_of,
};
use smol_str::format_smolstr;
use std::ops::Range;

/// One choice of a node's dropdown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode {
    pub input: usize,
    number: usize,
    name: &'static Name,
}

/// The input of a library node that is its only dropdown.
#[derive(Clone, Copy)]
pub struct Dropdown {
    pub input: usize,
    choices: &'static [Name],
}

impl Dropdown {
    pub fn of(function: &Function) -> Option<Dropdown> {
        let ports = Library::builtin().signature(op_of(function)?)?.inputs.iter().enumerate();
        let mut dropdowns = ports.filter(|(_, port)| !port.choices.is_empty());
        let (input, port) = dropdowns.next()?;
        dropdowns.next().is_none().then_some(Dropdown { input, choices: &port.choices })
    }

    pub fn mode(self, number: f32) -> Option<Mode> {
        let number = (0..self.choices.len()).find(|index| *index as f32 == number)?;
        Some(Mode { input: self.input, number, name: &self.choices[number] })
    }
}

impl Mode {
    /// Links the copy of `item`, whose parameter at `position` is the dropdown, and gives its name.
    pub fn link(self, item: &Item, position: usize, variant: Variant, linker: &mut Linker) -> Option<Name> {
        let mut helpers = Vec::new();
        let own = self.copy(item, position, variant, linker, &mut helpers)?;
        for copy in helpers.iter().chain([&own]) {
            linker.specialise(copy, variant, &copy.name, &[]);
        }
        Some(own.name)
    }

    fn copy(
        self,
        item: &Item,
        position: usize,
        variant: Variant,
        linker: &Linker,
        helpers: &mut Vec<Item>,
    ) -> Option<Item> {
        let header = Header::parse(&item.text)?;
        let (param, _) = header.fields[position];
        let mut body = header.body.to_owned();
        loop {
            let code = code_tokens(&body);
            let Some(at) = code.iter().rposition(|token| is_word(token, param)) else { break };
            let (span, text) = self.resolve(&body, &code, at, variant, linker, helpers)?;
            body.replace_range(span, &text);
        }
        while let Some(span) = unused_let(&body) {
            body.replace_range(span, "");
        }
        let kept = header.fields.iter().filter(|(name, _)| *name != param);
        let params: Vec<String> = kept.map(|(name, ty)| format!("{name}: {ty}")).collect();
        let name = variant.name_of(&Item { name: format_smolstr!("{}_{}", item.name, self.name), ..item.clone() });
        let text = format!("fn {name}({}) -> {} {{{body}}}", params.join(", "), header.returns?);
        Some(Item { doc: item.doc.clone(), ..Item::new(&text) })
    }

    /// What to write in place of the call or the `switch` that reads the dropdown at `code[at]`.
    fn resolve(
        self,
        body: &str,
        code: &[Token],
        at: usize,
        variant: Variant,
        linker: &Linker,
        helpers: &mut Vec<Item>,
    ) -> Option<(Range<usize>, String)> {
        let open = (1..at).rfind(|open| code[*open].text == "(" && closing_bracket(code, *open) > at)?;
        let close = closing_bracket(code, open);
        let call = code[open - 1].start..code[close].end();
        let mut args: Vec<&str> = call_arguments(code, open).into_iter().map(|arg| text_of(body, arg)).collect();
        match code[open - 1].text {
            "i32" if code[open.checked_sub(2)?].text == "switch" => {
                let end = closing_bracket(code, close + 1);
                let number = self.number.to_string();
                let listed = (close..end).find(|at| code[*at].text == "case" && code[at + 1].text == number);
                let case = listed.or_else(|| (close..end).find(|at| code[*at].text == "default"))?;
                let brace = (case..end).find(|at| code[*at].text == "{")?;
                let statements = &body[code[brace].end()..code[closing_bracket(code, brace)].start];
                Some((code[open - 2].start..code[end].end(), statements.trim().into()))
            }
            "select" => {
                let edge: f32 = args[2].strip_prefix(code[at].text)?.strip_prefix(" > ")?.parse().ok()?;
                let side = args[usize::from(self.number as f32 > edge)];
                let stands_alone = matches!(code[open.checked_sub(2)?].text, "(" | "," | "=" | "return")
                    && matches!(code.get(close + 1)?.text, ")" | "," | ";");
                Some((call, if stands_alone { side.into() } else { format!("({side})") }))
            }
            name => {
                let position = args.iter().position(|arg| *arg == code[at].text)?;
                let (item, _) = linker.resolve(name, variant)?;
                let helper = self.copy(item, position, variant, linker, helpers)?;
                args.remove(position);
                let header = Header::parse(&helper.text)?;
                let passed_on = header.fields.iter().position(|(name, _)| header.expression() == Some(name));
                if let Some(passed_on) = passed_on {
                    return Some((call, args[passed_on].into()));
                }
                let text = format!("{}({})", helper.name, args.join(", "));
                helpers.push(helper);
                Some((call, text))
            }
        }
    }
}

fn is_word(token: &Token, word: &str) -> bool {
    token.kind == TokenKind::Word && token.text == word
}

/// A `let` that nothing reads, with the space and the comments before it.
fn unused_let(body: &str) -> Option<Range<usize>> {
    let code = code_tokens(body);
    let is_unused = |name: &str| code.iter().filter(|token| is_word(token, name)).count() == 1;
    let at = code.windows(2).position(|pair| pair[0].text == "let" && is_unused(pair[1].text))?;
    let end = code[at..].iter().find(|token| token.text == ";")?.end();
    Some(at.checked_sub(1).map_or(0, |before| code[before].end())..end)
}
