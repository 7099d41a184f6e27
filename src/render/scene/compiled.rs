//! A scene with every graph that it uses compiled. Making one needs no GPU, and is done off the window's thread.

use super::variations::Variations;
use crate::base::{Location, Problem};
use crate::codegen::ShaderRequirements;
use crate::compile::Options;
use crate::document::Graph;
use crate::project::{Imports, Project};
use crate::render::materials::compiled::CompiledGraph;
use crate::render::materials::variant::SlotValues;
use crate::scene::Scene;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone)]
pub struct CompiledScene {
    /// It may be replaced with one that uses no other graphs.
    pub scene: Arc<Scene>,
    pub file: Location,
    /// The graph being shown.
    pub this: Arc<CompiledGraph>,
    /// Stand in for the values that `this` was compiled with.
    pub values: Arc<SlotValues>,
    /// By file, those of its graphs that have presets or keys.
    pub variations: Arc<FxHashMap<Location, Variations>>,
    others: Arc<Others>,
}

struct Others {
    graphs: FxHashMap<Location, Result<OtherGraph, Problem>>,
    imports: Imports,
}

#[derive(Clone)]
struct OtherGraph {
    compiled: Arc<CompiledGraph>,
    /// Its own file and those that it uses as nodes, each with its graph if it holds one.
    sources: Vec<(Location, Option<Arc<Graph>>)>,
}

impl CompiledScene {
    /// Graphs in the imports of `this` replace their files. Of `earlier`, those graphs are kept whose sources are the
    /// same, so give none if a file has changed on disk.
    pub fn new(this: Arc<CompiledGraph>, scene: Arc<Scene>, file: Location, earlier: Option<&CompiledScene>) -> Self {
        let mut imports = this.project.imports.clone();
        let options = Options { environment: scene.environment.is_some(), ..Options::default() };
        let mut graphs: FxHashMap<_, Result<OtherGraph, Problem>> = FxHashMap::default();
        for graph_file in scene.possible_graphs(&file, this.program.material.domain, &this.project.file) {
            graphs.entry(graph_file).or_insert_with_key(|graph_file| {
                let earlier = earlier.and_then(|earlier| earlier.others.graphs.get(graph_file)?.as_ref().ok());
                let earlier = earlier.filter(|other| other.compiled.program.has_environment == options.environment);
                OtherGraph::load(&mut imports, graph_file, &options, earlier)
            });
        }
        let projects = graphs.values().flatten().map(|other| &other.compiled.project).chain([&this.project]);
        let variations = projects.map(|project| (project.file.clone(), Variations::of(&project.graph)));
        let variations = Arc::new(variations.filter(|(_, variations)| !variations.is_empty()).collect());
        let others = Arc::new(Others { graphs, imports });
        CompiledScene { scene, file, this, values: Arc::default(), variations, others }
    }

    /// What the scene's graphs read, all together.
    pub fn requirements(&self) -> ShaderRequirements {
        self.other_graphs().fold(self.this.requirements, |all, graph| all | graph.requirements)
    }

    /// All that its graphs have read.
    pub fn imports(&self) -> &Imports {
        &self.others.imports
    }

    /// Whether a graph other than the one being shown is, or uses, this file.
    pub fn others_use(&self, file: &Location) -> bool {
        self.others.graphs.values().flatten().flat_map(|other| &other.sources).any(|(source, _)| source == file)
    }

    fn other_graphs(&self) -> impl Iterator<Item = &Arc<CompiledGraph>> {
        self.others.graphs.values().flatten().map(|other| &other.compiled)
    }

    pub(crate) fn other_graph(&self, file: &Location) -> Option<&Arc<CompiledGraph>> {
        Some(&self.others.graphs.get(file)?.as_ref().ok()?.compiled)
    }

    /// Why one of the other graphs could not be read.
    pub(crate) fn problem_with(&self, file: &Location) -> Option<&Problem> {
        self.others.graphs.get(file)?.as_ref().err()
    }

    /// Whether the two differ in nothing, or only in `values` and `variations`.
    pub(crate) fn has_same_structure(&self, other: &CompiledScene) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
            && Arc::ptr_eq(&self.this, &other.this)
            && Arc::ptr_eq(&self.others, &other.others)
    }
}

impl OtherGraph {
    fn load(
        imports: &mut Imports,
        file: &Location,
        options: &Options,
        earlier: Option<&OtherGraph>,
    ) -> Result<OtherGraph, Problem> {
        let graph = imports.load_subgraph(file).map_err(Problem::clone)?.graph.clone();
        let files = imports.load_for(&graph, file).into_iter().chain([file.clone()]);
        let sources: Vec<_> =
            files.map(|file| (file.clone(), imports.graph(&file).map(|(_, graph)| graph.clone()))).collect();
        let address = |(_, graph): &(Location, Option<Arc<Graph>>)| graph.as_ref().map(Arc::as_ptr);
        if let Some(earlier) =
            earlier.filter(|earlier| earlier.sources.iter().map(address).eq(sources.iter().map(address)))
        {
            return Ok(earlier.clone());
        }
        let project = Project { graph, file: file.clone(), imports: imports.clone() };
        Ok(OtherGraph { compiled: Arc::new(CompiledGraph::new(project, options)), sources })
    }
}
