//! What can be added to a graph: the library's nodes, the graph's parameters, and the files beside it.

use crate::base::{Kind, Location, Name, Problem, Texture, Value};
use crate::document::{Domain, Input, Node};
use crate::edit::{self, Editing};
use crate::library::{Library, Primitive, Signature, Type};
use crate::scene::ImagePurpose;
use std::sync::Arc;

/// Looking beside the graph stops here, so that a crowded folder does not stall the palette.
const MOST_FILES: usize = 200;
const LARGEST_FILE: u64 = 1 << 20;

pub struct CatalogEntry {
    pub node: Node,
    pub signature: Arc<Signature>,
    /// If it stands for a parameter, which an input can read without any node.
    pub param: Option<Name>,
}

pub fn entries(editing: &mut Editing) -> Vec<CatalogEntry> {
    let graph = editing.graph();
    let params = graph.params.iter().filter_map(|(name, param)| {
        let node = node_for_param(name, Type::of(&param.value));
        let mut signature = Signature::clone(Library::builtin().signature(&node.op)?);
        signature.op = Name::default();
        signature.title = name.to_string();
        signature.category = "Parameters".into();
        signature.doc = param.doc.clone();
        signature.aliases.clear();
        signature.inputs.clear();
        signature.outputs[0].ty = Type::of(&param.value);
        Some(CatalogEntry { node, signature: Arc::new(signature), param: Some(name.clone()) })
    });
    let is_useful = |signature: &&Arc<Signature>| match signature.primitive() {
        Some(Primitive::Unsupported | Primitive::RepeatEnd) => false,
        Some(Primitive::Output | Primitive::Result) => !graph.nodes.values().any(|node| node.op == signature.op),
        _ => !signature.screen_only || graph.settings.material.domain == Domain::Screen,
    };
    let library = Library::builtin().signatures().filter(is_useful);
    let library = library.map(|signature| CatalogEntry {
        node: Node::new(signature.op.clone()),
        signature: signature.clone(),
        param: None,
    });
    let mut entries: Vec<_> = params.chain(library).collect();
    for file in neighbours(editing.file) {
        entries.extend(entries_in(editing, &file).unwrap_or_default());
    }
    entries
}

fn neighbours(file: &Location) -> Vec<Location> {
    let entries = file.path().and_then(|path| path.parent()?.read_dir().ok()).into_iter().flatten().flatten();
    let is_candidate = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        (name.ends_with(".ron") || name.ends_with(".nodes.wgsl"))
            && entry.metadata().is_ok_and(|data| data.len() <= LARGEST_FILE)
    };
    let mut found: Vec<_> =
        entries.filter(is_candidate).take(MOST_FILES).map(|entry| Location::new(entry.path())).collect();
    found.retain(|other| other != file);
    found.sort();
    found
}

fn has_extension(file: &Location, extension: &str) -> bool {
    file.path().and_then(|path| path.extension()).is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The nodes of a WGSL file, or a graph as a node if it has outputs.
fn entries_in(editing: &mut Editing, file: &Location) -> Result<Vec<CatalogEntry>, Problem> {
    // Nothing watches a file that no graph uses, so it is read afresh and not kept.
    let mut imports = editing.imports.clone();
    let written = editing.file.refer_to(file);
    let entry = |op: String, signature: &Arc<Signature>| CatalogEntry {
        node: Node::new(op),
        signature: signature.clone(),
        param: None,
    };
    if has_extension(file, "wgsl") {
        let signatures = &imports.load_node_file(file).map_err(Problem::clone)?.signatures;
        return Ok(signatures.iter().map(|(name, signature)| entry(format!("{written}#{name}"), signature)).collect());
    }
    let signature = &imports.load_subgraph(file).map_err(Problem::clone)?.signature;
    Ok(Vec::from_iter((!signature.outputs.is_empty()).then(|| entry(written, signature))))
}

/// A node that gives a parameter's value.
pub fn node_for_param(name: &Name, ty: Type) -> Node {
    let (op, port) = match Library::builtin().signature(ty.name()) {
        Some(constant) if constant.input("value").is_some() => (ty.name(), "value"),
        _ => ("reroute", "x"),
    };
    Node::new(op).with(port, Input::Param(name.clone()))
}

/// The node that dropping an image on the canvas adds.
pub fn node_for_image(editing: &Editing, file: &Location, purpose: ImagePurpose) -> Result<Node, Problem> {
    file.check(Kind::Texture)?;
    let op = if purpose == ImagePurpose::NormalMap { "normal_map" } else { "texture_sample" };
    let texture = Texture { srgb: purpose == ImagePurpose::Color, ..Texture::new(editing.file.refer_to(file)) };
    Ok(Node::new(op).with("texture", Value::Texture(texture)))
}

impl CatalogEntry {
    /// Whether it has a port for a wire that gives this type.
    pub fn takes(&self, given: Type) -> bool {
        edit::best_input(&self.signature, given).is_some()
            || self.signature.has_open_inputs() && given.is_number()
            || self.node.op == "reroute" && self.param.is_none() && given != Type::Zone
    }

    pub fn gives(&self, wanted: Type) -> bool {
        edit::best_output(&self.signature, wanted).is_some()
    }
}
