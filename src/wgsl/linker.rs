//! Collects the declarations that some code uses, with `T` and the port types filled in.

use super::conventions::{BLEND_STOPS, DERIVATIVES, PORT_TYPES, WIDTH_SUFFIXES, input_function, split_width};
use super::item::{Header, Item, Module};
use super::names::{comment_text, number_type};
use super::sections::Sections;
use super::tokens::{Token, TokenKind, tokens};
use crate::base::{GradientBlend, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;
use std::collections::VecDeque;

/// Which copy of a declaration is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The components of `T`.
    pub width: u8,
    /// For loops and vertex shaders: derivatives are 0 and textures are read at their finest level.
    pub flat: bool,
    /// How the gradient that it is given blends.
    pub blend: GradientBlend,
}

impl Variant {
    pub const PLAIN: Variant = Variant { width: 1, flat: false, blend: GradientBlend::Linear };

    /// The name of this copy of a declaration.
    pub fn name_of(self, item: &Item) -> Name {
        let width = if item.generic { WIDTH_SUFFIXES[usize::from(self.width) - 1] } else { "" };
        let flat = if item.derivatives && self.flat { "_flat" } else { "" };
        format_smolstr!("{}{width}{flat}{}", item.name, if item.blends { self.blend_suffix() } else { "" })
    }

    fn blend_suffix(self) -> &'static str {
        match self.blend {
            GradientBlend::Linear => "",
            GradientBlend::Steps => "_steps",
            GradientBlend::Oklab => "_oklab",
            GradientBlend::Srgb => "_srgb",
        }
    }
}

/// Ties a function's parameter to something in the shader.
pub struct BoundParam<'a> {
    pub param: &'a str,
    /// The parameter's new type, or `None` to remove it.
    pub retype: Option<&'a str>,
    /// What the body reads in its place.
    pub expression: String,
    /// Statements that go first in the body.
    pub prelude: String,
}

/// A call that takes derivatives, while it is being rewritten as one that does not.
struct FlatCall {
    /// The brackets that are open around it.
    depth: usize,
    /// The arguments still to come before a mip level must be added, if one must.
    before_level: Option<usize>,
    /// What goes before its closing bracket.
    ending: &'static str,
}

impl FlatCall {
    /// Also gives what replaces the function's name.
    fn new(function: &str, depth: usize) -> (&'static str, FlatCall) {
        let plain = FlatCall { depth, before_level: None, ending: "" };
        match function {
            "textureSample" => ("textureSampleLevel", FlatCall { before_level: Some(3), ..plain }),
            "textureSampleBias" => ("textureSampleLevel", plain),
            "textureSampleCompare" => ("textureSampleCompareLevel", plain),
            _ => ("(0.0 * ", FlatCall { ending: ")", ..plain }),
        }
    }

    /// What to add after the argument that has just ended.
    fn after_argument(&mut self) -> &'static str {
        self.before_level = self.before_level.and_then(|left| left.checked_sub(1));
        if self.before_level == Some(0) { ", 0.0" } else { "" }
    }
}

pub struct Linker<'a> {
    base: &'a Module,
    /// The declarations of the other modules, of which a graph can have thousands.
    others: FxHashMap<&'a str, &'a Item>,
    /// Every top-level name handed out so far.
    names: FxHashSet<Name>,
    queue: VecDeque<(&'a Item, Variant, Name)>,
    /// Finished declarations in the order first used: name and text.
    linked: Vec<(Name, String)>,
    /// The fields read from `in`, the graph's `Inputs`, in the order first read.
    inputs: Vec<Name>,
    /// The fields read from `v`, the `Varyings`.
    varyings: Vec<Name>,
    takes_inputs: bool,
}

impl<'a> Linker<'a> {
    /// A declaration in `others` hides the one of its name in `base`.
    pub fn new(base: &'a Module, others: impl IntoIterator<Item = &'a Module>) -> Self {
        let others = others.into_iter().flat_map(|module| &module.items).map(|(name, item)| (name.as_str(), item));
        Linker {
            base,
            others: others.collect(),
            names: FxHashSet::default(),
            queue: VecDeque::new(),
            linked: Vec::new(),
            inputs: Vec::new(),
            varyings: Vec::new(),
            takes_inputs: false,
        }
    }

    pub fn item(&self, name: &str) -> Option<&'a Item> {
        self.others.get(name).copied().or_else(|| self.base.items.get(name))
    }

    /// The declaration to use for `name`: the one written for this width if there is one, such as `dot_f32`.
    pub fn resolve(&self, name: &str, variant: Variant) -> Option<(&'a Item, Variant)> {
        let Some(item) = self.item(name) else {
            let (stem, width) = split_width(name);
            return Some((self.item(stem).filter(|item| item.generic)?, Variant { width: width?, ..variant }));
        };
        let overload = || self.item(&format_smolstr!("{name}{}", WIDTH_SUFFIXES[usize::from(variant.width) - 1]));
        Some((item.generic.then(overload).flatten().unwrap_or(item), variant))
    }

    /// Links a declaration and gives its name in the shader, or `None` if there is none of this name.
    pub fn require(&mut self, name: &str, variant: Variant) -> Option<Name> {
        let (item, variant) = self.resolve(name, variant)?;
        let linked = variant.name_of(item);
        if self.names.insert(linked.clone()) {
            self.queue.push_back((item, variant, linked.clone()));
        }
        Some(linked)
    }

    /// Links a declaration that is in no module.
    pub fn add(&mut self, item: &Item) {
        self.names.insert(item.name.clone());
        let text = self.rewrite(&item.text, &item.locals, Variant::PLAIN);
        self.linked.push((item.name.clone(), text));
    }

    /// Links a copy of a function under `name`, with parameters bound.
    pub fn specialise(&mut self, item: &Item, variant: Variant, name: &str, bound: &[BoundParam]) {
        if let Some(header) = Header::parse(&item.text).filter(|_| self.names.insert(name.into())) {
            self.link_bound(item, &header, variant, name, bound);
        }
    }

    fn link_bound(&mut self, item: &Item, header: &Header, variant: Variant, name: &str, bound: &[BoundParam]) {
        let binding = |param: &str| bound.iter().find(|binding| binding.param == param);
        let params = header.fields.iter().filter_map(|&(param, ty)| {
            let ty = binding(param).map_or(Some(ty), |binding| binding.retype)?;
            Some(format!("{param}: {ty}"))
        });
        let params = params.collect::<Vec<_>>().join(", ");
        let mut body: String = bound.iter().map(|binding| binding.prelude.as_str()).collect();
        body.extend(tokens(header.body).map(|token| match (token.kind, binding(token.text)) {
            (TokenKind::Word, Some(binding)) => binding.expression.as_str(),
            _ => token.text,
        }));
        let returns = header.returns.map(|ty| format!("-> {ty} ")).unwrap_or_default();
        let text = format!("fn {name}({params}) {returns}{{{body}}}");
        let text = self.rewrite(&text, &item.locals, variant);
        self.linked.push((name.into(), with_summary(item, text)));
    }

    /// Links what `code` uses and gives it back with the linked names. Names in `locals` are left alone.
    pub fn rewrite(&mut self, code: &str, locals: &[Name], variant: Variant) -> String {
        let mut text = String::with_capacity(code.len());
        let mut open_calls: Vec<FlatCall> = Vec::new();
        let mut depth = 0usize;
        let mut owner = "";
        let takes_inputs = code.contains("Inputs");
        self.takes_inputs |= takes_inputs;
        for Token { kind, text: word, .. } in tokens(code) {
            match (kind, word) {
                (TokenKind::Word, _) if locals.iter().any(|local| local == word) => text += word,
                (TokenKind::Word, "T") => text += number_type(variant.width),
                (TokenKind::Word, BLEND_STOPS) if variant.blend == GradientBlend::Linear => text += "mix",
                (TokenKind::Word, BLEND_STOPS) => {
                    text.extend(self.require(&format!("{word}{}", variant.blend_suffix()), variant).as_deref())
                }
                (TokenKind::Word, _) if variant.flat && DERIVATIVES.contains(&word) => {
                    let (start, call) = FlatCall::new(word, depth);
                    text += start;
                    open_calls.push(call);
                }
                (TokenKind::Word, _) => {
                    let word = PORT_TYPES.iter().find(|alias| alias.0 == word).map_or(word, |alias| alias.1);
                    text += self.require(word, variant).as_deref().unwrap_or(word);
                }
                (_, ",") if let Some(call) = open_calls.last_mut().filter(|call| call.depth + 1 == depth) => {
                    text += call.after_argument();
                    text += word;
                }
                (_, ")") => {
                    depth = depth.saturating_sub(1);
                    if let Some(mut call) = open_calls.pop_if(|call| call.depth == depth) {
                        text += call.after_argument();
                        if !call.ending.is_empty() {
                            // The argument may have had a comma after it, and is now in plain brackets.
                            text.truncate(text.trim_end().trim_end_matches(',').len());
                        }
                        text += call.ending;
                    }
                    text += word;
                }
                _ => {
                    if kind == TokenKind::Member {
                        self.note_field(owner, word, takes_inputs);
                    }
                    depth += usize::from(word == "(");
                    text += word;
                }
            }
            if word != "." && !matches!(kind, TokenKind::Space | TokenKind::Comment) {
                owner = if kind == TokenKind::Word { word } else { "" };
            }
        }
        text
    }

    /// Code that takes `Inputs` may read them under another name, so there any field of an input's name counts.
    fn note_field(&mut self, owner: &str, field: &str, takes_inputs: bool) {
        let is_input = (owner == "in" || takes_inputs) && self.item(&input_function(field)).is_some();
        if is_input && !self.inputs.iter().any(|known| known == field) {
            self.inputs.push(field.into());
        }
        if owner == "v" && !self.varyings.iter().any(|known| known == field) {
            self.varyings.push(field.into());
        }
    }

    /// Links everything that has been asked for, and what that uses in turn.
    pub fn flush(&mut self) {
        while let Some((item, variant, name)) = self.queue.pop_front() {
            let takes_stops =
                item.text.starts_with("fn") && item.mentions.iter().any(|ty| ty == "Gradient" || ty == "Curve");
            if let Some(header) = takes_stops.then(|| Header::parse(&item.text)).flatten() {
                // naga indexes only a variable by a computed number, and a parameter is not one.
                let copy = |param| BoundParam {
                    param,
                    retype: Some("Gradient"),
                    expression: format!("{param}_copy"),
                    prelude: format!(" var {param}_copy = {param};"),
                };
                self.link_bound(item, &header, variant, &name, &header.gradients().map(copy).collect::<Vec<_>>());
                continue;
            }
            // Rewriting renames the item itself too, since its name resolves as it did when it was asked for.
            let text = self.rewrite(&item.text, &item.locals, variant);
            self.linked.push((name, with_summary(item, text)));
        }
    }

    /// Takes the declarations linked since the last call: name and text.
    pub fn take(&mut self) -> Vec<(Name, String)> {
        self.take_if(|_| true)
    }

    /// Like [`Linker::take`], for the declarations whose names pass a test.
    pub fn take_if(&mut self, test: impl Fn(&str) -> bool) -> Vec<(Name, String)> {
        self.flush();
        self.linked.extract_if(.., |(name, _)| test(name)).collect()
    }

    /// The text of the declarations that [`Linker::take_if`] would give, with each kind apart.
    pub fn take_sections_if(&mut self, test: impl Fn(&str) -> bool) -> Sections {
        let mut sections = Sections::default();
        for (_, text) in self.take_if(test) {
            sections.add(&text);
        }
        sections
    }

    /// The text of the declarations that [`Linker::take`] would give, each with a blank line after it.
    pub fn take_text(&mut self) -> String {
        self.take().iter().flat_map(|(_, item)| [item, "\n\n"]).collect()
    }

    /// The fields of `Inputs` that have been read so far.
    pub fn inputs(&mut self) -> Vec<Name> {
        self.flush();
        // A function may take `Inputs` and read nothing, and a struct cannot be empty.
        if self.takes_inputs && self.inputs.is_empty() {
            self.inputs.push("time".into());
        }
        self.inputs.clone()
    }

    /// The fields of `Varyings` that have been read so far.
    pub fn varyings(&mut self) -> Vec<Name> {
        self.flush();
        self.varyings.clone()
    }

    /// Links the `input_` function behind each field of `in` that is read, to tell what those read in turn.
    pub fn require_inputs(&mut self) {
        for field in self.inputs() {
            self.require(&input_function(&field), Variant::PLAIN);
        }
        self.flush();
    }

    /// Every top-level name that has been linked.
    pub fn names(&self) -> &FxHashSet<Name> {
        &self.names
    }
}

fn with_summary(item: &Item, text: String) -> String {
    let lines = item.doc.iter().map(|(_, line)| line).take_while(|line| !line.starts_with('@'));
    lines.map(|line| format!("// {}\n", comment_text(line))).chain([text]).collect()
}
