//! Top-level WGSL declarations, with their doc comments and what they refer to.

use super::conventions::{BLEND_STOPS, DERIVATIVES, KEEP_LOOPING, VaryingInputs, split_width};
use super::jumps::{CONTINUOUS, has_jump};
use super::tokens::{Token, TokenKind, code_tokens, tokens};
use crate::base::{Name, OrderedMap};
use std::ops::Range;

/// A function, struct, constant, alias or module-scope variable.
#[derive(Clone, Debug, Default)]
pub struct Item {
    pub name: Name,
    /// The `///` lines above it, each with its offset in the file.
    pub doc: Vec<(usize, String)>,
    pub text: String,
    /// The offset of `text` in the file.
    pub start: usize,
    /// Its parameters, variables and fields, which hide top-level names.
    pub locals: Vec<Name>,
    /// Every other name that it mentions.
    pub mentions: Vec<Name>,
    /// Whether it, or anything it uses, mentions `T`.
    pub generic: bool,
    /// Whether it, or anything it uses, takes screen-space derivatives.
    pub derivatives: bool,
    /// Whether it, or anything it uses, can jump, unless its doc comment says that it is continuous.
    pub jumps: bool,
    /// What it, or anything it uses, reads of `Inputs`.
    pub varying_inputs: VaryingInputs,
    /// Whether it, or anything it uses, blends the stops of a gradient.
    pub blends: bool,
    /// Whether it, or anything it uses, has a `discard`.
    pub discards: bool,
    /// Whether it, or anything it uses, has a loop of unknown length.
    pub has_open_loops: bool,
    /// Operators and calls, those of the functions it calls included.
    pub operations: u32,
    pub texture_reads: u32,
    /// Whether it is a variable in a bind group.
    pub is_binding: bool,
}

/// A function's parameters and result, or a struct's fields.
#[derive(Debug, Default)]
pub struct Header<'a> {
    /// Name and type.
    pub fields: Vec<(&'a str, &'a str)>,
    /// Where the fields lie in the text, between their brackets.
    pub field_span: Range<usize>,
    pub returns: Option<&'a str>,
    /// Between the function's braces.
    pub body: &'a str,
}

impl<'a> Header<'a> {
    pub fn parse(text: &'a str) -> Option<Header<'a>> {
        let mut code = Vec::new();
        for token in tokens(text).filter(Token::is_code) {
            code.push(token);
            // A function's body is left as text.
            if token.text == "{" && code[0].text != "struct" {
                break;
            }
        }
        let keyword = code.iter().position(|token| matches!(token.text, "fn" | "struct"))?;
        let open = code.get(keyword + 2).filter(|token| matches!(token.text, "(" | "{"))?;
        let mut header = Header::default();
        let mut depth = 0;
        let mut colon = None;
        for (at, token) in code.iter().enumerate().skip(keyword + 3) {
            match token.text {
                ":" => colon = Some(at),
                "(" | "<" => depth += 1,
                ")" | ">" if depth > 0 => depth -= 1,
                "," | ")" | "}" if depth == 0 => {
                    if let Some(colon) = colon.take() {
                        header.fields.push((code[colon - 1].text, text[code[colon].end()..code[at - 1].end()].trim()));
                    }
                    if token.text != "," {
                        header.field_span = open.end()..token.start;
                        if let Some(brace) = code[at..].iter().find(|token| token.text == "{") {
                            header.returns = text[token.end()..brace.start].trim().strip_prefix("->").map(str::trim);
                            header.body = text[brace.end()..].trim_end().strip_suffix('}')?;
                        }
                        return Some(header);
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The parameters that are gradients or curves.
    pub fn gradients(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().filter(|(_, ty)| matches!(*ty, "Gradient" | "Curve")).map(|(param, _)| *param)
    }

    /// The expression, if the body does nothing but return one.
    pub fn expression(&self) -> Option<&'a str> {
        let expression = self.body.trim().strip_prefix("return ")?.strip_suffix(';')?;
        (!expression.contains([';', '\n'])).then_some(expression)
    }
}

impl Item {
    pub fn new(text: &str) -> Item {
        Item::with_code(text, &code_tokens(text))
    }

    fn with_code(text: &str, code: &[Token]) -> Item {
        let mut item = Item { text: text.to_owned(), ..Item::default() };
        let mut declares = false;
        let mut in_template = false;
        // A colon may follow the values of a `case`, which declare nothing.
        let mut in_case = false;
        let takes_inputs = text.contains("Inputs");
        for (at, token) in code.iter().enumerate() {
            let next = code.get(at + 1).map_or("", |next| next.text);
            match (token.kind, token.text) {
                (TokenKind::Word, "fn" | "struct" | "alias" | "const" | "override" | "let" | "var") => {
                    declares = true;
                    in_template = next == "<";
                }
                (TokenKind::Word, "case") => in_case = true,
                (_, "{") => in_case = false,
                (_, ">") if in_template => in_template = false,
                (TokenKind::Word, word) if !in_template => {
                    if std::mem::take(&mut declares) && item.name.is_empty() {
                        item.name = word.into();
                    } else if next == ":" && !in_case || at > 0 && matches!(code[at - 1].text, "let" | "var" | "const")
                    {
                        item.locals.push(word.into());
                    } else {
                        item.mentions.push(word.into());
                        item.operations += u32::from(next == "(" && !word.starts_with("vec"));
                        item.texture_reads += u32::from(word.starts_with("textureSample") || word == "textureLoad");
                    }
                }
                (TokenKind::Member, field) if takes_inputs => item.varying_inputs |= VaryingInputs::of(field),
                (_, "+" | "-" | "*" | "/" | "%" | "^" | "&" | "|") => item.operations += u32::from(next != ">"),
                _ => {}
            }
        }
        let locals: rustc_hash::FxHashSet<&Name> = item.locals.iter().collect();
        item.mentions.retain(|name| !locals.contains(name));
        item.blends = item.mentions.iter().any(|name| name == BLEND_STOPS);
        item.discards = item.mentions.iter().any(|name| name == "discard");
        item.has_open_loops = item.mentions.iter().any(|name| name == KEEP_LOOPING);
        item.jumps = has_jump(code);
        item.generic = item.mentions.iter().any(|name| name == "T");
        item.derivatives = item.mentions.iter().any(|name| DERIVATIVES.contains(&name.as_str()));
        item
    }

    /// The doc comment up to its first annotation, as one line.
    pub fn summary(&self) -> String {
        let lines = self.doc.iter().map(|(_, line)| line.as_str()).take_while(|line| !line.starts_with('@'));
        lines.collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

/// Declarations by name.
#[derive(Debug, Default)]
pub struct Module {
    pub items: OrderedMap<Name, Item>,
}

impl Module {
    /// A file that uses no other.
    pub fn parse(source: &str) -> Module {
        Module::new(Module::split(source), None)
    }

    /// The declarations of a file, in order. Text that is not WGSL gives items that naga will refuse.
    pub fn split(source: &str) -> Vec<Item> {
        let mut items = Vec::new();
        let mut doc = Vec::new();
        let mut code: Vec<Token> = Vec::new();
        let mut depth = 0;
        let mut finish = |code: &[Token], end: usize, doc: &mut Vec<_>| {
            let start = code[0].start;
            items.push(Item { doc: std::mem::take(doc), start, ..Item::with_code(&source[start..end], code) });
        };
        for token in tokens(source) {
            if code.is_empty()
                && let Some(line) = token.text.strip_prefix("///")
            {
                doc.push((token.start, line.trim().to_owned()));
            }
            if !token.is_code() || code.is_empty() && token.text == ";" {
                continue;
            }
            code.push(token);
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            if depth <= 0 && matches!(token.text, ";" | "}") {
                finish(&code, token.end(), &mut doc);
                code.clear();
                depth = 0;
            }
        }
        if !code.is_empty() {
            finish(&code, source.len(), &mut doc);
        }
        items
    }

    /// Gathers items that may use each other and those of `base`, and works out what each inherits from its uses.
    pub fn new(items: impl IntoIterator<Item = Item>, base: Option<&Module>) -> Module {
        let mut module = Module { items: items.into_iter().map(|item| (item.name.clone(), item)).collect() };
        for index in module.dependency_order() {
            module.inherit(index, base);
        }
        module
    }

    /// With more items, which the earlier ones do not use.
    pub fn with(mut self, items: Vec<Item>, base: &Module) -> Module {
        let first = self.items.len();
        self.items.extend(items.into_iter().map(|item| (item.name.clone(), item)));
        for index in self.dependency_order().into_iter().filter(|index| *index >= first) {
            self.inherit(index, Some(base));
        }
        self
    }

    /// The items' indices, each after those that it mentions. Recursion, which naga refuses later, is cut anywhere.
    pub fn dependency_order(&self) -> Vec<usize> {
        enum Visit {
            Enter(usize),
            Finish(usize),
        }
        let mut order = Vec::with_capacity(self.items.len());
        let mut seen = vec![false; self.items.len()];
        let mut stack: Vec<Visit> = (0..self.items.len()).map(Visit::Enter).collect();
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Finish(index) => order.push(index),
                Visit::Enter(index) if seen[index] => {}
                Visit::Enter(index) => {
                    seen[index] = true;
                    stack.push(Visit::Finish(index));
                    let uses = self.items[index].mentions.iter().flat_map(|name| [name.as_str(), split_width(name).0]);
                    stack.extend(uses.filter_map(|name| self.items.get_index_of(name)).map(Visit::Enter));
                }
            }
        }
        order
    }

    fn inherit(&mut self, index: usize, base: Option<&Module>) {
        let mut item = std::mem::take(&mut self.items[index]);
        let find = |name: &str| self.items.get(name).or_else(|| base?.items.get(name));
        for name in &item.mentions {
            let exact = find(name);
            let Some(used) = exact.or_else(|| find(split_width(name).0)) else { continue };
            item.generic |= used.generic && exact.is_some();
            item.derivatives |= used.derivatives;
            item.jumps |= used.jumps;
            item.varying_inputs |= used.varying_inputs;
            item.blends |= used.blends;
            item.discards |= used.discards;
            item.has_open_loops |= used.has_open_loops;
            item.operations = item.operations.saturating_add(used.operations);
            item.texture_reads = item.texture_reads.saturating_add(used.texture_reads);
        }
        item.jumps &= !item.doc.iter().any(|(_, line)| line == CONTINUOUS);
        self.items[index] = item;
    }
}
