//! A user's WGSL file of annotated functions.

use super::annotations;
use super::builtin::Library;
use super::signature::Signature;
use crate::base::{Kind, Location, Name, OrderedMap, Problem};
use crate::wgsl::{self, Invalid, Item, Linker, Module, Token, TokenKind, Variant, snake_case, tokens};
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
        let written = Module::new(Module::split(source), Some(&library.module));

        // A prefix keeps the file's names apart from the library's, today's and tomorrow's, and from other files'.
        let prefix = format!("{}_{:04x}_", snake_case(stem), rustc_hash::FxBuildHasher.hash_one(source) as u16);
        let renamed = written.items.values().map(|item| {
            let is_own = |word: &str| {
                let (stem, width) = wgsl::split_width(word);
                let generic = width.is_some() && written.items.get(stem).is_some_and(|item| item.generic);
                (written.items.contains_key(word) || generic) && !item.locals.iter().any(|local| local == word)
            };
            let text: String = tokens(&item.text)
                .flat_map(|token| {
                    [if token.kind == TokenKind::Word && is_own(token.text) { &prefix } else { "" }, token.text]
                })
                .collect();
            Item { doc: item.doc.clone(), start: item.start, ..Item::new(&with_bounded_loops(&text)) }
        });
        let module = Arc::new(Module::new(renamed, Some(&library.module)));

        let mut signatures = OrderedMap::default();
        for name in written.items.keys() {
            let Some(op) = annotations::op_of(name, &written) else { continue };
            let Some(item) = module.items.get(format!("{prefix}{name}").as_str()) else { continue };
            let signature = annotations::signature(item, op, &stem.to_title_case(), &module, Some(&module))?;
            check_unwired(&signature).map_err(|problem| problem.at_span(item.start..item.start + 2))?;
            signatures.insert(op.into(), Arc::new(signature));
        }
        for width in 1..=if written.items.values().any(|item| item.generic) { 4 } else { 1 } {
            check_items(&written, source, width)?;
        }
        Ok(NodeFile { signatures })
    }
}

/// Makes each `for` also ask the library whether any passes are left.
fn with_bounded_loops(text: &str) -> String {
    // The semicolons still to come in the heading of a `for`.
    let mut semicolons = 0;
    let bounded = tokens(text).map(|token| match (token.kind, token.text, semicolons) {
        (TokenKind::Word, "for", _) => {
            semicolons = 2;
            "for"
        }
        (_, ";", 1..) => {
            semicolons -= 1;
            if semicolons == 1 { "; take_loop_pass() && (" } else { ");" }
        }
        (_, text, _) => text,
    });
    bounded.collect()
}

/// Refuses what naga would accept but a graph cannot hold, and what would overflow naga's stack.
fn check_source(source: &str) -> Result<(), Invalid> {
    let mut previous = "";
    let mut names = rustc_hash::FxHashSet::default();
    for item in Module::split(source) {
        let span = Some(item.start..item.start + item.text.chars().next().map_or(0, char::len_utf8));
        if !["fn", "struct", "const", "alias"].iter().any(|keyword| item.text.starts_with(keyword)) {
            return Err(Invalid {
                message: "a file of nodes holds only functions, structs, constants and aliases".into(),
                span,
            });
        }
        if !names.insert(item.name.clone()) {
            return Err(Invalid { message: format!("`{}` is declared twice", item.name), span });
        }
    }
    for token in tokens(source).filter(Token::is_code) {
        // Only a condition of this form can be given a bound.
        if matches!((previous, token.text), (_, "loop" | "while") | (";", ";")) && token.kind != TokenKind::Member {
            let message = "a node may loop only with a `for` that has a condition; or use a Repeat zone".into();
            return Err(Invalid { message, span: Some(token.start..token.end()) });
        }
        previous = token.text;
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

/// Validates every item, and ties an error to its line, since linking keeps lines but not columns.
fn check_items(module: &Module, source: &str, width: u8) -> Result<(), Problem> {
    let mut linker = Linker::new(&Library::builtin().module, [module]);
    let variant = Variant { width, ..Variant::PLAIN };
    let linked: Vec<_> = module.items.keys().filter_map(|name| Some((linker.require(name, variant)?, name))).collect();
    let mut shader = String::new();
    let mut places = Vec::new();
    for (name, text) in linker.take() {
        let start = shader.len();
        shader.extend([&text, "\n"]);
        if let Some((_, own)) = linked.iter().find(|(linked, _)| *linked == name) {
            places.push((start..shader.len(), &module.items[*own]));
        }
    }
    shader += &inputs_struct();
    wgsl::validate(&shader).map(drop).map_err(|invalid| {
        let problem = Problem::error(invalid.message);
        let at = invalid.span.map(|span| span.start);
        let Some((at, (place, item))) =
            at.and_then(|at| Some(at).zip(places.iter().find(|(place, _)| place.contains(&at))))
        else {
            return problem;
        };
        let lines_after = shader[at..place.end - 1].matches('\n').count();
        let end = item.start + item.text.len();
        let line = source[..end].rsplit('\n').nth(lines_after).unwrap_or_default().trim();
        let start = line.as_ptr().addr().saturating_sub(source.as_ptr().addr()).min(end);
        problem.at_span(start..start + line.len())
    })
}

/// `Inputs` with every field, for checking code that may read any of them.
fn inputs_struct() -> String {
    let fields = Library::builtin().module.items.iter().filter_map(|(name, item)| {
        Some(format!("{}: {},", name.strip_prefix("input_")?, wgsl::Header::parse(&item.text)?.returns?))
    });
    format!("struct Inputs {{ {} }}", fields.collect::<String>())
}
