//! The nodes that Fogwire ships, read from `shaders/nodes` and `graphs/nodes`.

use super::annotations;
use super::host::HostBinding;
use super::signature::{Body, Function, Port, Signature, Unwired};
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location, Name, OrderedMap};
use crate::document::Graph;
use crate::wgsl::{Header, Module};
use heck::ToTitleCase;
use include_dir::{Dir, include_dir};
use std::sync::{Arc, LazyLock, OnceLock};

static NODE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/nodes");

/// What the nodes may read from the engine that draws them, and the lighting of lit graphs.
const HOST_FILES: [&str; 4] = [
    include_str!("../../shaders/host/bindings.wgsl"),
    include_str!("../../shaders/host/inputs.wgsl"),
    include_str!("../../shaders/host/lighting.wgsl"),
    include_str!("../../shaders/host/environment.wgsl"),
];

pub struct Library {
    /// Every declaration of the node and host files.
    pub module: Module,
    /// How many of the module's first items are the host's.
    host_items: usize,
    signatures: OrderedMap<Name, Arc<Signature>>,
    graphs: OrderedMap<Location, Arc<Graph>>,
    /// For each of the module's items, made when first needed.
    helpers: Vec<OnceLock<Signature>>,
}

impl Library {
    pub fn builtin() -> &'static Library {
        static LIBRARY: LazyLock<Library> = LazyLock::new(Library::load);
        &LIBRARY
    }

    /// The files are part of the binary and a test reads them all, so a fault in one is a bug.
    fn load() -> Library {
        let mut files: Vec<_> = NODE_FILES.files().collect();
        files.sort_by_key(|file| file.path());
        let mut items: Vec<_> = HOST_FILES.into_iter().flat_map(Module::split).collect();
        items.extend(HostBinding::ALL.map(HostBinding::item));
        let host_items = items.len();
        let mut nodes = Vec::new();
        for file in files {
            let category = file.path().file_stem().unwrap_or_default().to_string_lossy().to_title_case();
            let split = Module::split(file.contents_utf8().unwrap_or_default());
            nodes.extend(split.iter().map(|item| (item.name.clone(), category.clone())));
            items.extend(split);
        }
        let count = items.len();
        let module = Module::new(items, None);
        assert_eq!(module.items.len(), count, "two built-in WGSL declarations have one name");
        let mut signatures = OrderedMap::default();
        for (name, category) in nodes {
            let Some(op) = annotations::op_of(&name, &module) else { continue };
            let signature = annotations::signature(&module.items[&name], op, &category, &module, None)
                .unwrap_or_else(|problem| panic!("built-in node `{op}`: {problem}"));
            signatures.insert(signature.op.clone(), Arc::new(signature));
        }
        let mut graphs = OrderedMap::default();
        for (op, bytes) in Kind::Graph.builtins("nodes") {
            let location = Location::new(format!("{BUILTIN}nodes/{op}"));
            let graph =
                Graph::parse_exact(&String::from_utf8_lossy(bytes), &location).unwrap_or_else(|p| panic!("{p}"));
            let signature = Signature { category: "Compound".into(), ..Signature::of_graph(op, &graph, &location) };
            signatures.insert(op.into(), Arc::new(signature));
            graphs.insert(location, Arc::new(graph));
        }
        Library { module, host_items, signatures, graphs, helpers: vec![OnceLock::new(); count] }
    }

    pub fn signature(&self, op: &str) -> Option<&Arc<Signature>> {
        self.signatures.get(op)
    }

    /// A function of the library that the compiler calls as it would a node, by its name in WGSL.
    pub fn helper(&self, name: &str) -> Option<(&Arc<Function>, &[Port])> {
        let (index, _, item) = self.module.items.get_full(name)?;
        let signature = self.helpers[index].get_or_init(|| {
            annotations::signature(item, name, "", &self.module, None)
                .unwrap_or_else(|problem| panic!("built-in function `{name}`: {problem}"))
        });
        let Body::Function(function) = &signature.body else { return None };
        Some((function, &signature.inputs))
    }

    /// Whether a declaration is of the engine's side of a shader, rather than a node's.
    pub fn is_host(&self, name: &str) -> bool {
        self.module.items.get_index_of(name).is_some_and(|index| index < self.host_items)
    }

    /// `Inputs` with every field, for checking code that may read any of them.
    pub(super) fn inputs_struct(&self) -> String {
        let host = self.module.items.iter().take(self.host_items);
        let fields = host.filter_map(|(name, item)| {
            Some(format!("{}: {},", name.strip_prefix("input_")?, Header::parse(&item.text)?.returns?))
        });
        format!("struct Inputs {{ {} }}", fields.collect::<String>())
    }

    /// Every node, a category at a time.
    pub fn signatures(&self) -> impl Iterator<Item = &Arc<Signature>> {
        self.signatures.values()
    }

    /// The graph behind a compound node such as `raymarch`.
    pub fn graph(&self, location: &Location) -> Option<(&Location, &Arc<Graph>)> {
        self.graphs.get_key_value(location)
    }

    /// The function and output that an unwired input reads. Only a node without inputs can be one.
    pub fn unwired_source(&self, unwired: &Unwired) -> Option<(&Arc<Function>, usize)> {
        let signature = self.signature(&unwired.op).filter(|signature| signature.inputs.is_empty())?;
        let Body::Function(function) = &signature.body else { return None };
        Some((function, unwired.port.as_ref().map_or(Some(0), |port| signature.output(port))?))
    }

    /// The function of a node that the compiler itself calls.
    pub fn function(&self, op: &str) -> &Arc<Function> {
        match self.signature(op).map(|signature| &signature.body) {
            Some(Body::Function(function)) => function,
            _ => unreachable!("the library has a function for `{op}`"),
        }
    }
}
