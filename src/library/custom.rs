//! Nodes that users write: WGSL files of annotated functions, and expressions typed on a node.

use super::{Argument, Function, Library, Signature, Type, annotations};
use crate::base::{Kind, Location, Name, OrderedMap, Problem};
use crate::wgsl::{self, Invalid, Item, Linker, Module, Token, TokenKind, Variant, number_type, snake_case, tokens};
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
        check_source(source).map_err(|invalid| located(invalid, 0))?;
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

fn located(invalid: Invalid, offset: usize) -> Problem {
    let span = invalid.span.unwrap_or_default();
    Problem::error(invalid.message).at_span(span.start + offset..span.end + offset)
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
    let mut linker = Linker::new(vec![module, &Library::builtin().module]);
    let variant = Variant { width, flat: false };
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

/// Makes a function of an expression over named inputs of these widths. A problem's span is in `code`.
pub fn expression_function(code: &str, inputs: &[(&str, u8)]) -> Result<Function, Problem> {
    Invalid::check_depth(code).map_err(|invalid| located(invalid, 0))?;
    let mut depth = 0;
    let mut clean = String::new();
    for token in tokens(code) {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth < 0 || matches!(token.text, ";" | "{" | "}" | "@") {
            let message = format!("`{}` cannot stand here: write one expression", token.text);
            return Err(Problem::error(message).at_span(token.start..token.end()));
        }
        // Comments and line breaks become spaces, so that spans stay where they were.
        clean += &if token.is_code() { token.text.to_owned() } else { " ".repeat(token.text.len()) };
    }
    if clean.trim().is_empty() {
        return Err(Problem::error("type a WGSL expression, such as `a * sin(b)`"));
    }
    if let Some((name, _)) = inputs
        .iter()
        .find(|(name, _)| snake_case(&name.to_lowercase()) != name.to_lowercase() || wgsl::is_reserved(name))
    {
        return Err(Problem::error(format!("the input `{name}` needs a name that WGSL allows")));
    }

    let params: Vec<_> = inputs.iter().map(|(name, width)| format!("{name}: {}", number_type(*width))).collect();
    let params = params.join(", ");
    let opening = format!("fn probe({params}) {{ let fogwire_result = (");
    let (module, info) = wgsl::validate(&format!("{opening}{clean}); }}")).map_err(|invalid| {
        let within = |at: usize| code.floor_char_boundary(at.saturating_sub(opening.len()));
        let span = invalid.span.map_or(0..code.len(), |span| within(span.start)..within(span.end));
        Problem::error(invalid.message).at_span(span)
    })?;
    let (handle, probe) = module.functions.iter().next().expect("the probe was parsed");
    let result = probe.named_expressions.iter().find(|(_, name)| *name == "fogwire_result").map(|(result, _)| *result);
    let (width, scalar) = match result.map(|result| info[handle][result].ty.inner_with(&module.types)) {
        Some(naga::TypeInner::Scalar(scalar)) => (1, scalar),
        Some(naga::TypeInner::Vector { size, scalar }) => (*size as u8, scalar),
        _ => return Err(Problem::error("the expression must give a number or a vector").at_span(0..code.len())),
    };

    let (ty, code) = (number_type(width), clean.trim());
    let value = if *scalar == naga::Scalar::F32 { code.to_owned() } else { format!("{ty}({code})") };
    let name = format!("expression_{:06x}", rustc_hash::FxBuildHasher.hash_one((&params, code)) >> 40);
    let item = Item::new(&format!("fn {name}({params}) -> {ty} {{\n    return {value};\n}}"));
    Ok(Function {
        name: name.into(),
        arguments: (0..inputs.len()).map(Argument::Port).collect(),
        inputs: inputs.iter().map(|(_, width)| Type::with_width(*width)).collect(),
        outputs: vec![Type::with_width(width)],
        fields: Vec::new(),
        derivatives: item.derivatives,
        operations: item.operations,
        texture_reads: 0,
        module: Some(Arc::new(Module::new([item], None))),
    })
}
