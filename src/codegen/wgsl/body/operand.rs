//! What is written where a value is used: its variable, or its code with the brackets that it needs there.

use super::Body;
use crate::base::Name;
use crate::codegen::wgsl::expression::Precedence;
use crate::compile::Id;
use smol_str::format_smolstr;
use std::ops::Range;

/// A value with longer code gets a variable, named or not. That keeps lines short, and the work linear.
const LONGEST_NESTED: usize = 48;
/// The same for the nodes that its code stands for.
const MOST_NESTED_NODES: usize = 16;

/// What to write for a value.
#[derive(Clone, Default)]
pub(super) struct Operand {
    pub text: Name,
    pub precedence: Precedence,
    pub is_bool: bool,
    /// It is a number written out, with which WGSL would evaluate an operation early.
    pub is_literal: bool,
    /// The instructions with no statement of their own that its text stands for, in [`Body::sources`].
    pub sources: Range<u32>,
}

impl Operand {
    pub(super) fn sources_in<'a>(&self, all: &'a [Id]) -> &'a [Id] {
        &all[self.sources.start as usize..self.sources.end as usize]
    }
}

impl Body<'_> {
    /// A number's text, for the next statement.
    pub fn value(&mut self, id: Id, needs: Precedence) -> Name {
        let mut text = String::new();
        self.push_value(&mut text, id, needs);
        text.into()
    }

    #[inline]
    pub(super) fn push_value(&mut self, text: &mut String, id: Id, needs: Precedence) {
        let operand = &self.operands[id.index()];
        if !operand.sources.is_empty() {
            self.pending.extend_from_slice(operand.sources_in(&self.sources));
        }
        match operand.precedence {
            _ if operand.is_bool => text.extend(["f32(", &operand.text, ")"]),
            Precedence::Atom => *text += &operand.text,
            precedence if precedence < needs => text.extend(["(", &operand.text, ")"]),
            Precedence::Unary => push_negative(text, &operand.text),
            _ => *text += &operand.text,
        }
    }

    /// Whether a number is not 0, as a `bool`.
    pub(super) fn condition(&mut self, id: Id, needs: Precedence) -> Name {
        let operand = self.operands[id.index()].clone();
        let (text, precedence) = if operand.is_bool {
            self.pending.extend_from_slice(operand.sources_in(&self.sources));
            (operand.text, operand.precedence)
        } else {
            (format_smolstr!("{} != 0.0", self.value(id, Precedence::Sum)), Precedence::Comparison)
        };
        if precedence < needs { format_smolstr!("({text})") } else { text }
    }

    /// The operand for code that was made from the pending ones. It is that code if `in_place`, unless that is long.
    pub(super) fn operand(&mut self, id: Id, code: &str, precedence: Precedence, in_place: bool) -> Operand {
        let label = &self.program[id].label;
        if !in_place || code.len() > LONGEST_NESTED || self.pending.len() > MOST_NESTED_NODES {
            return Operand { text: self.bind(id, "let", label, code), ..Operand::default() };
        }
        let start = self.sources.len() as u32;
        // One with no label serves every node that needs it.
        self.sources.extend((!label.is_empty()).then_some(id));
        self.sources.append(&mut self.pending);
        Operand { text: code.into(), precedence, sources: start..self.sources.len() as u32, ..Operand::default() }
    }

    pub(super) fn can_nest(&self, id: Id) -> bool {
        !self.program[id].is_named && self.usage.can_nest(id)
    }

    /// An operand that is in place wherever it is used, and has this instruction as its one source.
    pub(super) fn standing_for(&mut self, id: Id, text: Name) -> Operand {
        self.sources.push(id);
        Operand { text, sources: self.sources.len() as u32 - 1..self.sources.len() as u32, ..Operand::default() }
    }

    pub(super) fn are_literals(&self, ids: &[Id]) -> bool {
        ids.iter().all(|id| self.operands[id.index()].is_literal)
    }

    pub(super) fn precedence_of(&self, id: Id) -> Precedence {
        let operand = &self.operands[id.index()];
        if operand.is_bool { Precedence::Atom } else { operand.precedence }
    }
}

/// Adds an operand that may start with a minus sign: `a + -b` is `a - b`, and `a--b` would be WGSL's `--`.
fn push_negative(code: &mut String, operand: &str) {
    match (operand.strip_prefix('-'), code.as_bytes()) {
        (Some(positive), [.., b' ', sign @ (b'+' | b'-'), b' ']) => {
            let opposite = if *sign == b'+' { "- " } else { "+ " };
            code.truncate(code.len() - 2);
            code.extend([opposite, positive]);
        }
        (Some(_), [.., b'-']) => code.extend([" ", operand]),
        _ => *code += operand,
    }
}
