//! What names mean while a text is read.

use super::cursor::{Cursor, Token, scan, split};
use crate::base::Name;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::{PrintOptions, Unsupported};
use crate::codegen::print::tree::{Expression, Id, Tree};
use crate::codegen::print::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};

/// Godot declares the library's constants of these names itself.
const GODOT_CONSTANTS: [&str; 1] = ["TAU"];

#[derive(Clone)]
pub enum Meaning {
    Value(Expression),
    Type(Type),
    Function(Id),
}

/// Each has names of its own, so that a parameter may be called the same as a function of the library.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Text,
    Externs,
    /// The printer's own functions.
    Generated,
}

/// The reading of one declaration or expression.
pub struct Context {
    pub cursor: Cursor,
    pub source: Source,
    pub scopes: Vec<FxHashMap<Name, Meaning>>,
    pub returns: Type,
}

pub struct Reader {
    pub tree: Tree,
    /// The externs that aliases lead to.
    pub aliased: FxHashSet<Id>,
    /// Those of every extern, used or not.
    pub extern_names: Vec<Name>,
    pub(super) language: Language,
    pub(super) context: Context,
    /// The value of each constant that is a whole number, for lengths of arrays and labels of cases.
    pub(super) whole_constants: FxHashMap<Id, i64>,
    unread: FxHashMap<(Source, Name), Vec<Token>>,
    meanings: FxHashMap<(Source, Name), Meaning>,
    aliases: FxHashMap<String, String>,
}

impl Context {
    fn new(tokens: Vec<Token>, source: Source) -> Context {
        Context { cursor: Cursor::new(tokens), source, scopes: vec![FxHashMap::default()], returns: Type::Void }
    }

    pub fn declare(&mut self, name: Name, meaning: Meaning) {
        self.scopes.last_mut().expect("a scope is open").insert(name, meaning);
    }

    fn local(&self, name: &str) -> Option<&Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }
}

impl Reader {
    /// Reads the roots, and all that they reach.
    pub fn new(wgsl: &str, options: &PrintOptions) -> Result<Reader, Unsupported> {
        let mut reader = Reader {
            tree: Tree::default(),
            aliased: FxHashSet::default(),
            extern_names: Vec::new(),
            language: options.language,
            context: Context::new(Vec::new(), Source::Text),
            whole_constants: FxHashMap::default(),
            unread: FxHashMap::default(),
            meanings: FxHashMap::default(),
            aliases: options.aliases.iter().cloned().collect(),
        };
        reader.add(Source::Text, split(wgsl));
        if options.language == Language::Godot {
            for name in GODOT_CONSTANTS {
                reader.unread.remove(&(Source::Text, name.into()));
                reader.add(Source::Externs, split(&format!("var {name}: f32;")));
            }
        }
        let externs = split(options.externs);
        reader.extern_names.extend(externs.iter().map(|(name, _)| name.clone()));
        reader.add(Source::Externs, externs);
        for name in options.roots {
            let Some(Meaning::Function(id)) = reader.top_level(Source::Text, name)? else {
                return Err(Unsupported::new(format!("there is no function `{name}`")));
            };
            reader.tree.roots.push(id);
        }
        Ok(reader)
    }

    pub(super) fn add(&mut self, source: Source, declarations: impl IntoIterator<Item = (Name, Vec<Token>)>) {
        self.unread.extend(declarations.into_iter().map(|(name, tokens)| ((source, name), tokens)));
    }

    pub(super) fn top_level(&mut self, source: Source, name: &str) -> Result<Option<Meaning>, Unsupported> {
        let key = (source, Name::new(name));
        if !self.meanings.contains_key(&key)
            && let Some(tokens) = self.unread.remove(&key)
        {
            let meaning = self.within(Context::new(tokens, source), Reader::declaration);
            let meaning = meaning.map_err(|error| error.within(&key.1))?;
            self.meanings.insert(key.clone(), meaning);
        }
        Ok(self.meanings.get(&key).cloned())
    }

    /// `None` leaves the name to WGSL's own types and functions.
    pub(super) fn meaning(&mut self, name: &str) -> Result<Option<Meaning>, Unsupported> {
        if let Some(local) = self.context.local(name) {
            return Ok(Some(local.clone()));
        }
        let other = match self.context.source {
            Source::Text => Source::Externs,
            Source::Externs => Source::Text,
            Source::Generated => Source::Generated,
        };
        match self.top_level(self.context.source, name)? {
            Some(meaning) => Ok(Some(meaning)),
            None => self.top_level(other, name),
        }
    }

    /// What takes the place of `name`, or of it and the field that comes next.
    pub(super) fn alias(&mut self, name: &str) -> Result<Option<Expression>, Unsupported> {
        if self.aliases.is_empty() || self.context.source != Source::Text || self.context.local(name).is_some() {
            return Ok(None);
        }
        let cursor = &mut self.context.cursor;
        let with_field = (cursor.peek(0) == ".").then(|| format!("{name}.{}", cursor.peek(1)));
        let text = match with_field.and_then(|path| self.aliases.get(&path)) {
            Some(text) => {
                cursor.next()?;
                cursor.next()?;
                text
            }
            None => match self.aliases.get(name) {
                Some(text) => text,
                None => return Ok(None),
            },
        };
        let value = self.within(Context::new(scan(text), Source::Externs), Reader::expression)?;
        value.visit(&mut |part| self.aliased.extend(part.symbol()));
        Ok(Some(value))
    }

    /// The expression that `wgsl` is, where `a`, `b` and `c` stand for the arguments.
    pub fn template(&mut self, wgsl: &str, args: Vec<Expression>) -> Result<Expression, Unsupported> {
        let mut context = Context::new(scan(wgsl), Source::Generated);
        for (name, arg) in ["a", "b", "c"].into_iter().zip(args) {
            context.declare(name.into(), Meaning::Value(arg));
        }
        self.within(context, Reader::expression)
    }

    /// A call to the function that `wgsl` declares, which is added once for its name.
    pub fn call_generated(&mut self, wgsl: &str, args: Vec<Expression>) -> Result<Expression, Unsupported> {
        let declarations = split(wgsl);
        let name = declarations[0].0.clone();
        self.add(Source::Generated, declarations);
        self.call_named(&name, args)
    }

    pub(super) fn call_named(&mut self, name: &str, args: Vec<Expression>) -> Result<Expression, Unsupported> {
        let Some(Meaning::Function(id)) = self.top_level(Source::Generated, name)? else {
            unreachable!("`{name}` has just been added");
        };
        Ok(self.call(id, args))
    }

    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Reader) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    pub(super) fn cursor(&mut self) -> &mut Cursor {
        &mut self.context.cursor
    }
}
