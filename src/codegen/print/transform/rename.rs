//! Gives each symbol a name that the language allows, and that hides no other.

use crate::base::Name;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::PrintOptions;
use crate::codegen::print::reserved::has_reserved_start;
use crate::codegen::print::tree::{Action, Id, Kind, Statement, Tree, visit_expressions};
use heck::ToUpperCamelCase;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

pub fn rename(tree: &mut Tree, options: &PrintOptions, extern_names: &[Name]) {
    let reached = tree.reached();
    let (kept, own): (Vec<Id>, Vec<Id>) =
        reached.iter().partition(|id| tree[**id].is_extern || tree.roots.contains(id));
    let mut scope = Scope::new(options.language);
    scope.taken.extend(extern_names.iter().cloned());
    scope.taken.extend(options.reserved.iter().map(Name::new));
    scope.taken.extend(kept.iter().map(|id| tree[*id].name.clone()));
    for &id in &own {
        tree[id].name = scope.name(&with_prefix(options.prefix, &tree[id].name, tree[id].kind));
        let mut fields = Scope::new(options.language);
        for field in &mut tree.declaration_mut(id).fields {
            field.name = fields.name(&field.name);
        }
    }
    for function in tree.reached_functions() {
        let mut used = FxHashSet::default();
        visit_expressions(&tree.declaration(function).body, &mut |part| used.extend(part.symbol()));
        scope.nested(|scope| {
            for parameter in tree.declaration(function).parameters.clone() {
                // A texture's parameter may hide the uniform that is passed for it, except in Godot.
                let is_hidden = |id: &Id| tree[*id].name == tree[parameter].name && tree[*id].ty == tree[parameter].ty;
                let hidden = kept.iter().find(|id| tree[**id].kind == Kind::Uniform && is_hidden(id));
                let may_hide = options.language != Language::Godot && hidden.is_some_and(|id| !used.contains(id));
                if !tree[parameter].is_extern && !may_hide {
                    tree[parameter].name = scope.name(&tree[parameter].name);
                }
            }
            tree.change_body(function, |tree, body| name_variables(tree, body, scope));
        });
        scope.numbers.clear();
    }
}

fn with_prefix(prefix: &str, name: &str, kind: Kind) -> String {
    let prefix = match kind {
        Kind::Struct => prefix.to_upper_camel_case(),
        Kind::Constant => prefix.to_uppercase(),
        _ => prefix.to_owned(),
    };
    if name.starts_with(&prefix) { name.to_owned() } else { prefix + name }
}

fn name_variables(tree: &mut Tree, block: &[Statement], scope: &mut Scope) {
    for statement in block {
        match statement.action {
            Action::Declare(id) => tree[id].name = scope.name(&tree[id].name),
            // FXC keeps a counter in scope after its loop, and warns if the next loop declares it again.
            Action::For if scope.language == Language::Hlsl => {
                name_variables(tree, &statement.blocks[0], scope);
                scope.nested(|scope| name_variables(tree, &statement.blocks[2], scope));
            }
            // Its counter is in scope in its body.
            Action::For => scope.nested(|scope| {
                name_variables(tree, &statement.blocks[0], scope);
                name_variables(tree, &statement.blocks[2], scope);
            }),
            _ => {
                for inner in &statement.blocks {
                    scope.nested(|scope| name_variables(tree, inner, scope));
                }
            }
        }
    }
}

struct Scope {
    language: Language,
    taken: FxHashSet<Name>,
    /// The names handed out, so that a nested scope can give its own back.
    given: Vec<Name>,
    /// For each name that was wanted twice, the last number put after it.
    numbers: FxHashMap<Name, u32>,
}

impl Scope {
    fn new(language: Language) -> Scope {
        Scope { language, taken: FxHashSet::default(), given: Vec::new(), numbers: FxHashMap::default() }
    }

    fn nested(&mut self, work: impl FnOnce(&mut Scope)) {
        let outer = self.given.len();
        work(self);
        for name in self.given.drain(outer..) {
            self.taken.remove(&name);
        }
    }

    fn name(&mut self, wanted: &str) -> Name {
        let stem = self.language.allowed_name(wanted);
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format_smolstr!("{stem}_{number}");
        }
        self.given.push(name.clone());
        name
    }
}

impl Language {
    /// The identifier nearest to `wanted` that a shader may declare.
    pub fn allowed_name(self, wanted: &str) -> Name {
        // GLSL keeps names with two underscores in a row, which a number after a last one would make too.
        let is_plain =
            wanted.is_ascii() && !wanted.contains("__") && !wanted.starts_with('_') && !wanted.ends_with('_');
        let mut name = Name::new(wanted);
        if !is_plain && self != Language::Wgsl {
            let ascii = deunicode::deunicode(wanted);
            let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            name = words.collect::<Vec<_>>().join("_").into();
        }
        if !name.starts_with(char::is_alphabetic) && self != Language::Wgsl || has_reserved_start(self, &name) {
            name = format_smolstr!("n{name}");
        }
        match name.as_str() {
            _ if !self.is_reserved(&name) => name,
            "in" => "inputs".into(),
            _ if name.contains(char::is_lowercase) => format_smolstr!("{name}_value"),
            _ => format_smolstr!("{name}_VALUE"),
        }
    }
}
