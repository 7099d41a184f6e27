//! The `for` loops in a user's file of nodes: how long each is, and a bound for those whose length is not known.

use crate::base::Name;
use crate::wgsl::{
    Header, Invalid, Item, KEEP_LOOPING, Module, Token, TokenKind, closing_bracket, code_tokens, split_width,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The most iterations of the loops in one use of a node. `shaders/nodes/bounds.wgsl` has the same number.
pub const MAX_NODE_ITERATIONS: u64 = 65_536;

/// Past this, adding a small step to a 32-bit float may leave it as it is.
const LARGEST_COUNTER: f64 = 1e6;

/// What is known of a function's loops.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    /// The iterations of those whose length is fixed, its callees' included.
    pub iterations: u64,
    /// The nests of loops that run up to its parameters, and have no other way out.
    pub nests: Vec<Nest>,
}

/// Loops inside each other, whose iterations multiply.
#[derive(Clone, Debug)]
pub struct Nest {
    /// The product of the fixed lengths.
    fixed: u64,
    /// For each other loop, the parameter that it runs up to.
    counters: Vec<(Name, Counter)>,
}

impl Nest {
    pub fn parameters(&self) -> impl Iterator<Item = &Name> {
        self.counters.iter().map(|(parameter, _)| parameter)
    }

    pub fn iterations(&self, value_of: impl Fn(&str) -> f64) -> u64 {
        let lengths = self.counters.iter().map(|(parameter, counter)| counter.iterations(value_of(parameter).floor()));
        lengths.fold(self.fixed, u64::saturating_mul)
    }
}

/// A variable that rises by a fixed step, and that only its loop's heading changes.
#[derive(Clone, Copy, Debug)]
struct Counter {
    start: f64,
    step: f64,
    /// The test is `<=` rather than `<`.
    reaches_end: bool,
}

impl Counter {
    fn iterations(self, end: f64) -> u64 {
        let steps = (end - self.start) / self.step;
        (if self.reaches_end { steps.floor() + 1.0 } else { steps.ceil() }) as u64
    }
}

enum Length {
    Fixed(u64),
    UpTo(Name, Counter),
    Unknown,
}

/// A declaration whose open loops have been given a bound.
pub(super) struct Bounded {
    pub text: String,
    pub loops: Loops,
}

/// Every declaration, by name.
///
/// A fault comes with the item that has it, and its span is in that item's text.
pub(super) fn bound_loops(module: &Module) -> Result<FxHashMap<Name, Bounded>, (&Item, Invalid)> {
    let mut done = FxHashMap::default();
    for index in module.dependency_order() {
        let item = &module.items[index];
        let code = code_tokens(&item.text);
        let mut scan = Scan { module, item, code: &code, done: &done, insertions: Vec::new() };
        let loops = scan.block(0..code.len()).map_err(|invalid| (item, invalid))?;
        let mut text = item.text.clone();
        scan.insertions.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        for (at, inserted) in scan.insertions {
            text.insert_str(at, &inserted);
        }
        done.insert(item.name.clone(), Bounded { text, loops });
    }
    Ok(done)
}

struct Scan<'a> {
    module: &'a Module,
    item: &'a Item,
    code: &'a [Token<'a>],
    done: &'a FxHashMap<Name, Bounded>,
    /// What to insert in the item's text, and at which byte.
    insertions: Vec<(usize, String)>,
}

impl Scan<'_> {
    fn block(&mut self, range: Range<usize>) -> Result<Loops, Invalid> {
        let mut loops = Loops::default();
        let mut at = range.start;
        while at < range.end {
            let token = self.code[at];
            at += 1;
            let inner = match (token.kind, token.text) {
                (TokenKind::Word, "for") => {
                    let (inner, end) = self.for_loop(at - 1)?;
                    at = end + 1;
                    inner
                }
                (TokenKind::Word, name) if !self.is_local(name) => {
                    let callee = self.done.get(name).or_else(|| self.done.get(split_width(name).0));
                    Loops { iterations: callee.map_or(0, |callee| callee.loops.iterations), nests: Vec::new() }
                }
                _ => continue,
            };
            loops.iterations = loops.iterations.saturating_add(inner.iterations);
            loops.nests.extend(inner.nests);
        }
        Ok(loops)
    }

    /// Also gives the index of the loop's last token.
    fn for_loop(&mut self, keyword: usize) -> Result<(Loops, usize), Invalid> {
        let code = self.code;
        let span = code[keyword].start..code[keyword].end();
        let invalid = |message: String| Invalid::new(message, Some(span.clone()));
        let malformed = || invalid("a node may loop only with a `for` that has a condition".into());
        let open = Some(keyword + 1)
            .filter(|at| code.get(*at).is_some_and(|token| token.text == "("))
            .ok_or_else(malformed)?;
        let close = closing_bracket(code, open);
        let heading: Vec<&[Token]> =
            code.get(open + 1..close).unwrap_or_default().split(|token| token.text == ";").collect();
        let ([start, condition @ [first, ..], step], Some("{")) =
            (&heading[..], code.get(close + 1).map(|token| token.text))
        else {
            return Err(malformed());
        };
        let end = closing_bracket(code, close + 1);
        let body = &code[close + 1..=end];
        let mut inner = self.block(open..end)?;
        let each = inner.iterations.max(1);
        let may_leave = body.iter().any(|token| matches!(token.text, "break" | "return"));

        match self.length(start, condition, step, body) {
            Length::Fixed(length) => {
                let iterations = length.saturating_mul(each);
                if iterations <= MAX_NODE_ITERATIONS {
                    for nest in &mut inner.nests {
                        nest.fixed = nest.fixed.saturating_mul(if may_leave { 1 } else { length });
                    }
                    return Ok((Loops { iterations, nests: inner.nests }, end));
                }
                if !may_leave {
                    let limit = MAX_NODE_ITERATIONS;
                    return Err(invalid(format!(
                        "the loop would make {iterations} iterations, and the limit is {limit}"
                    )));
                }
            }
            Length::UpTo(parameter, counter) if !may_leave => {
                if inner.nests.is_empty() {
                    inner.nests.push(Nest { fixed: each, counters: Vec::new() });
                }
                for nest in &mut inner.nests {
                    nest.counters.push((parameter.clone(), counter));
                }
            }
            Length::UpTo(..) | Length::Unknown => {}
        }
        self.insertions.push((first.start, format!("{KEEP_LOOPING}((")));
        self.insertions.push((condition[condition.len() - 1].end(), format!("), {})", each.min(MAX_NODE_ITERATIONS))));
        Ok((Loops { iterations: 0, nests: inner.nests }, end))
    }

    /// Knows `var i = A; i < B; i++`, also with a type, `<=` or `i += C`.
    fn length(&self, start: &[Token], condition: &[Token], step: &[Token], body: &[Token]) -> Length {
        let [start, condition, step] = [start, condition, step].map(texts);
        let (["var", name, "=", first @ ..] | ["var", name, ":", _, "=", first @ ..]) = &start[..] else {
            return Length::Unknown;
        };
        let (reaches_end, end) = match &condition[..] {
            [tested, "<", "=", end @ ..] if tested == name => (true, end),
            [tested, "<", end @ ..] if tested == name => (false, end),
            _ => return Length::Unknown,
        };
        let step = match &step[..] {
            [stepped, "+", "+"] if stepped == name => Some(1.0),
            [stepped, "+", "=", amount @ ..] if stepped == name => self.number(amount),
            [stepped, "=", same, "+", amount @ ..] if stepped == name && same == name => self.number(amount),
            _ => None,
        };
        let (Some(start), Some(step)) = (self.number(first), step.filter(|step| *step > 0.0)) else {
            return Length::Unknown;
        };
        if may_change(name, &texts(body)) {
            return Length::Unknown;
        }
        let counter = Counter { start, step, reaches_end };
        match (self.number(end), end) {
            (Some(end), _) => {
                let length = counter.iterations(end);
                let is_precise = start.abs().max(end.abs()) <= LARGEST_COUNTER * step.min(1.0);
                if is_precise || length > MAX_NODE_ITERATIONS { Length::Fixed(length) } else { Length::Unknown }
            }
            (None, [parameter] | ["i32" | "u32", "(", parameter, ")"]) if self.is_parameter(parameter) => {
                Length::UpTo(Name::new(parameter), counter)
            }
            _ => Length::Unknown,
        }
    }

    /// The value of a decimal literal, or of a constant that is one.
    fn number(&self, code: &[&str]) -> Option<f64> {
        match code {
            ["-", rest @ ..] => Some(-self.number(rest)?),
            [name]
                if !self.is_local(name)
                    && let Some(constant) = self.module.items.get(*name) =>
            {
                match texts(&code_tokens(&constant.text))[..] {
                    ["const", .., "=", value, ";"] => literal(value),
                    _ => None,
                }
            }
            [text] => literal(text),
            _ => None,
        }
    }

    fn is_local(&self, name: &str) -> bool {
        self.item.locals.iter().any(|local| local == name)
    }

    fn is_parameter(&self, name: &str) -> bool {
        Header::parse(&self.item.text)
            .is_some_and(|header| header.fields.iter().any(|(parameter, _)| *parameter == name))
    }
}

fn texts<'a>(code: &[Token<'a>]) -> Vec<&'a str> {
    code.iter().map(|token| token.text).collect()
}

fn literal(text: &str) -> Option<f64> {
    text.trim_end_matches(['i', 'u', 'f']).parse().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether code may assign to a variable: it starts a statement, in brackets or not, or has its address taken.
fn may_change(name: &str, code: &[&str]) -> bool {
    (0..code.len()).filter(|at| code[*at] == name).any(|at| {
        let before = code[..at].iter().rev().find(|text| **text != "(");
        matches!(before, Some(&("{" | "}" | ";" | "&" | "for")))
    })
}
