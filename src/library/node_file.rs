//! A user's WGSL file of annotated functions.

use super::annotations::{self, Owner};
use super::builtin::Library;
use super::deferred::deferred_items;
use super::loops::bound_loops;
use super::signature::Signature;
use crate::base::{Kind, Location, Name, OrderedMap, Problem};
use crate::wgsl::{
    self, Header, Invalid, Item, Linker, Module, Portable, Token, TokenKind, Uniformity, Variant, snake_case, tokens,
    without_shadowing,
};
use heck::ToTitleCase;
use std::hash::BuildHasher;
use std::sync::Arc;

/// The largest WGSL file of nodes, in bytes: checking one takes naga several passes.
const MAX_FILE_BYTES: usize = 256 << 10;

/// A user's WGSL file, checked with naga at every width.
#[derive(Debug)]
pub struct NodeFile {
    /// By the name after `node_`. Each signature's `op` is that name too.
    pub signatures: OrderedMap<Name, Arc<Signature>>,
}

impl NodeFile {
    pub fn load(file: &Location) -> Result<NodeFile, Problem> {
        NodeFile::parse(&file.read_text(Kind::Nodes)?, file)
    }

    pub fn parse(source: &str, file: &Location) -> Result<NodeFile, Problem> {
        Self::read(source, &file.stem()).map_err(|problem| problem.in_file(file))
    }

    fn read(source: &str, stem: &str) -> Result<NodeFile, Problem> {
        if source.len() > MAX_FILE_BYTES {
            return Err(Problem::error(format!("a file of nodes can be {} KB at most", MAX_FILE_BYTES >> 10)));
        }
        let library = Library::builtin();
        let stem = stem.strip_suffix(".nodes").unwrap_or(stem);
        check_source(source)?;
        let unshadowed = Module::split(source).into_iter().map(|item| with_text(&item, &without_shadowing(&item.text)));
        let written = Module::new(unshadowed, Some(&library.module));
        let bounded = bound_loops(&written).map_err(|(item, invalid)| at_line(invalid, &item.text, item, source))?;

        // A prefix keeps the file's names apart from the library's, today's and tomorrow's, and from other files'.
        let prefix = format!("{}_{:08x}_", snake_case(stem), rustc_hash::FxBuildHasher.hash_one(source) as u32);
        let renamed = written.items.values().map(|item| {
            let is_own = |word: &str| {
                let (stem, width) = wgsl::split_width(word);
                let generic = width.is_some() && written.items.get(stem).is_some_and(|item| item.generic);
                (written.items.contains_key(word) || generic) && !item.locals.iter().any(|local| local == word)
            };
            let mut text = String::new();
            for token in tokens(&bounded[&item.name].text) {
                if token.kind == TokenKind::Word && is_own(token.text) {
                    text += &prefix;
                }
                text += token.text;
            }
            with_text(item, &text)
        });
        let module = Module::new(renamed, Some(&library.module));
        let uniform_arguments = check_variants(&module, source)
            .map_err(|problem| Problem { message: problem.message.replace(&prefix, ""), ..problem })?;
        let deferred = deferred_items(&module);
        let module = Arc::new(module.with(deferred, &library.module));

        let mut signatures = OrderedMap::default();
        for name in written.items.keys() {
            let Some(op) = annotations::op_of(name, &written) else { continue };
            let Some(item) = module.items.get(format!("{prefix}{name}").as_str()) else { continue };
            let owner = Owner {
                module: &module,
                loops: bounded[name].loops.clone(),
                uniform_arguments: uniform_arguments.get(&item.name).cloned().unwrap_or_default(),
            };
            let signature = annotations::signature(item, op, &stem.to_title_case(), &module, Some(owner))
                .map_err(|problem| Problem { message: problem.message.replace(&prefix, ""), ..problem })?;
            check_unwired(&signature).map_err(|problem| problem.at_span(item.start..item.start + 2))?;
            signatures.insert(op.into(), Arc::new(signature));
        }
        Ok(NodeFile { signatures })
    }
}

/// The same declaration, rewritten on the same lines.
fn with_text(item: &Item, text: &str) -> Item {
    Item { doc: item.doc.clone(), start: item.start, ..Item::new(text) }
}

/// Refuses what naga would accept but a graph cannot hold, and what would overflow naga's stack.
fn check_source(source: &str) -> Result<(), Invalid> {
    let mut names = rustc_hash::FxHashSet::default();
    for item in Module::split(source) {
        let span = Some(item.start..item.start + item.text.chars().next().map_or(0, char::len_utf8));
        if !["fn", "struct", "const", "alias"].iter().any(|keyword| item.text.starts_with(keyword)) {
            return Err(Invalid {
                message: "a file of nodes holds only functions, structs, constants and aliases".into(),
                span,
            });
        }
        // A gradient is read where it is stored, through these two variables.
        let takes_gradient = Header::parse(&item.text).is_some_and(|header| header.gradients().next().is_some());
        if let Some(name) =
            item.locals.iter().find(|name| takes_gradient && matches!(name.as_str(), "params" | "gradients"))
        {
            return Err(Invalid::new(
                format!("a function that takes a gradient or a curve cannot use the name `{name}`"),
                span,
            ));
        }
        if !names.insert(item.name.clone()) {
            return Err(Invalid { message: format!("`{}` is declared twice", item.name), span });
        }
    }
    for token in tokens(source).filter(Token::is_code) {
        // Only the condition of a `for` can be given a bound.
        if matches!(token.text, "loop" | "while") && token.kind == TokenKind::Word {
            let message = "a node may loop only with a `for` that has a condition; or use a Repeat zone".into();
            return Err(Invalid { message, span: Some(token.start..token.end()) });
        }
    }
    Invalid::check_depth(source)
}

fn check_unwired(signature: &Signature) -> Result<(), Problem> {
    for unwired in signature.inputs.iter().filter_map(|port| port.unwired.as_ref()) {
        if Library::builtin().unwired_source(unwired).is_none() {
            return Err(Problem::error(format!("`@{}` is not a node that a default can read", unwired.op)));
        }
    }
    Ok(())
}

/// Checks each copy of the file's declarations that a graph can ask for. Gives, for each function, the indices of the
/// parameters that must be the same for every pixel.
fn check_variants(module: &Module, source: &str) -> Result<OrderedMap<Name, Vec<usize>>, Problem> {
    let any = |test: fn(&Item) -> bool| module.items.values().any(test);
    let mut uniform_arguments: OrderedMap<Name, Vec<usize>> = OrderedMap::default();
    for width in 1..=if any(|item| item.generic) { 4 } else { 1 } {
        let variant = Variant { width, ..Variant::PLAIN };
        let (uniformity, linked) = check_variant(module, source, variant)?;
        for (item, linked_name) in module.items.values().zip(linked) {
            let count = Header::parse(&item.text).map_or(0, |header| header.fields.len());
            let known = uniform_arguments.entry(item.name.clone()).or_default();
            *known = (0..count).filter(|at| known.contains(at) || uniformity.requires(&linked_name, *at)).collect();
        }
        if any(|item| item.derivatives) {
            check_variant(module, source, Variant { flat: true, ..variant })?;
        }
    }
    Ok(uniform_arguments)
}

/// Also gives each item's name in the shader that was checked.
fn check_variant(module: &Module, source: &str, variant: Variant) -> Result<(Uniformity, Vec<Name>), Problem> {
    let library = Library::builtin();
    let mut linker = Linker::new(&library.module, [module]);
    let linked: Vec<Name> = module.items.keys().map(|name| linker.require(name, variant).unwrap_or_default()).collect();
    let mut shader = String::new();
    let mut places = Vec::new();
    for (name, text) in linker.take() {
        let own =
            linker.resolve(name.trim_end_matches("_flat"), variant).and_then(|(item, _)| module.items.get(&item.name));
        places.extend(own.map(|item| (shader.len()..shader.len() + text.len(), item)));
        shader.extend([&text, "\n"]);
    }
    shader += &library.inputs_struct();
    let checked = Portable::check(&shader).map(|portable| portable.uniformity);
    let uniformity = checked.map_err(|invalid| {
        let at = invalid.span.as_ref().map(|span| span.start);
        match places.iter().find(|(place, _)| at.is_some_and(|at| place.contains(&at))) {
            Some((place, item)) => {
                let within = at.map(|at| at - place.start..at - place.start);
                at_line(Invalid::new(invalid.message, within), &shader[place.clone()], item, source)
            }
            None => Problem::error(invalid.message),
        }
    })?;
    Ok((uniformity, linked))
}

/// Places a fault in a rewritten item on its line of the file. Rewriting keeps the last lines, but not the columns.
fn at_line(invalid: Invalid, rewritten: &str, item: &Item, source: &str) -> Problem {
    let lines_after = rewritten[invalid.span.map_or(0, |span| span.start)..].matches('\n').count();
    let written = Module::split(&source[item.start..]).into_iter().next().unwrap_or_default();
    let end = item.start + written.text.len();
    let line = source[..end].rsplit('\n').nth(lines_after).unwrap_or_default().trim();
    let start = line.as_ptr().addr().saturating_sub(source.as_ptr().addr()).min(end);
    Problem::error(invalid.message).at_span(start..start + line.len())
}

/// `waves_node_swell` for `waves_0123abcd_node_swell`: a name that a [`NodeFile`] has given its prefix, without the hash.
pub fn without_file_hash(name: &str) -> Option<Name> {
    let is_hash = |part: &&str| part.len() == 8 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let hash = name.split('_').skip(1).find(is_hash)?;
    Some(name.replacen(&format!("_{hash}"), "", 1).into())
}
