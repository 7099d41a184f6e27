//! One compile of what is on screen, as it runs on another thread.

use super::overlap::Overlapping;
use super::preview_source::{Level, PreviewSource, WireMap, copy_of, scene_as_shown};
use crate::base::{Location, Stamp};
use crate::compile::{self, Goal, Options, Program};
use crate::document::{Graph, Snapshot, Wire};
use crate::edit::Ids;
use crate::editor::session::graph_tab::TabId;
use crate::export::input_files;
use crate::project::{Imports, Project};
use crate::render::{CompiledGraph, CompiledScene};
use crate::scene::{Material, Mesh, Scene};
use crate::watch::StampedFiles;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What the canvas wants shown.
#[derive(Clone, Default)]
pub struct PreviewOptions {
    /// Stands in for the active graph, as while a wire is held over a port.
    pub pending_graph: Option<Arc<Graph>>,
    /// One output, in place of the whole graph.
    pub solo: Option<Wire>,
    /// Those that thumbnails and readings are wanted of. They matter only inside a subgraph.
    pub wires: Vec<Wire>,
}

impl PartialEq for PreviewOptions {
    fn eq(&self, other: &Self) -> bool {
        let pending = |options: &Self| options.pending_graph.as_ref().map(Arc::as_ptr);
        pending(self) == pending(other) && self.solo == other.solo && self.wires == other.wires
    }
}

/// What of a scene decides which graphs and files it needs. Moving an object or a light changes none of it.
#[derive(Clone, Default, PartialEq)]
pub struct SceneContents {
    materials: BTreeSet<String>,
    models: BTreeSet<String>,
    images: BTreeSet<String>,
    panorama: Option<String>,
    overlapping: Overlapping,
}

impl SceneContents {
    pub fn of(scene: &Scene) -> SceneContents {
        let panorama = scene.environment.as_ref().map(|environment| environment.image.clone());
        let mut contents = SceneContents { panorama, overlapping: Overlapping::of(scene), ..SceneContents::default() };
        for material in scene.materials() {
            let name = match material {
                Material::This => "This",
                Material::Own => "Own",
                Material::Flat(..) => "Flat",
                Material::Matte(..) => "Matte",
                Material::Graph(path) => path,
            };
            if !contents.materials.contains(name) {
                contents.materials.insert(name.to_owned());
            }
        }
        for object in &scene.objects {
            if let Mesh::Model(path) = &object.mesh {
                contents.models.insert(path.clone());
            }
            contents.images.extend(object.set.values().filter_map(|value| value.path()).map(str::to_owned));
        }
        contents
    }
}

/// All that a compile depends on, but for the open graphs' contents.
#[derive(Clone, PartialEq)]
pub struct CompileKey {
    /// Outermost first.
    pub breadcrumb: Vec<TabId>,
    pub options: PreviewOptions,
    /// Whether previews follow the graph's coverage, if the user has said.
    pub follow_coverage: Option<bool>,
    pub scene_file: Location,
    pub scene_contents: Arc<SceneContents>,
    pub files_revision: u64,
}

#[derive(Clone)]
pub struct OpenGraph {
    pub id: TabId,
    pub file: Location,
    pub stands_for_file: bool,
    pub snapshot: Snapshot,
    pub shader_revision: u64,
    pub entered_by: Ids,
}

pub struct CompileRequest {
    pub key: CompileKey,
    pub graphs: Vec<OpenGraph>,
    pub scene: Arc<Scene>,
    pub imports: Imports,
    pub earlier: Option<Arc<Compilation>>,
}

pub struct Compilation {
    pub key: CompileKey,
    /// The open graphs that it was made from.
    pub graphs: Vec<OpenGraph>,
    /// The active and the outermost graph, each by itself, for their types and problems.
    pub programs: Vec<(TabId, Arc<Program>)>,
    pub scene: CompiledScene,
    pub wires: WireMap,
    pub displaced: Option<Location>,
    pub imports: Imports,
    pub files: StampedFiles,
    /// The scene's models and their buffers.
    pub model_files: Vec<Location>,
}

impl CompileRequest {
    pub fn run(self) -> Compilation {
        let CompileRequest { key, mut graphs, scene, mut imports, earlier } = self;
        let earlier = earlier.filter(|earlier| earlier.key.files_revision == key.files_revision);
        for graph in graphs.iter().filter(|graph| graph.stands_for_file) {
            imports.replace(&graph.file, graph.snapshot.graph().clone());
        }
        let breadcrumb: Vec<&OpenGraph> =
            key.breadcrumb.iter().filter_map(|id| graphs.iter().find(|graph| graph.id == *id)).collect();
        let mut levels = Vec::new();
        for graph in &breadcrumb {
            let contents = graph.snapshot.graph().clone();
            imports.load_for(&contents, &graph.file);
            levels.push(Level { graph: contents, file: graph.file.clone(), entered_by: graph.entered_by.clone() });
        }
        let (root, active) = (breadcrumb[0], breadcrumb[breadcrumb.len() - 1]);

        let mut shown_imports = imports.clone();
        if let (Some(pending), Some(level)) = (&key.options.pending_graph, levels.last_mut()) {
            level.graph = pending.clone();
            shown_imports.load_for(pending, &active.file);
            shown_imports.replace(&active.file, pending.clone());
        }
        // The scene's other objects may use it, even if it has no file yet.
        shown_imports.replace(&root.file, levels[0].graph.clone());
        let source = PreviewSource::new(&levels, &key.options.wires, shown_imports, &scene, &key.scene_file);
        let PreviewSource { project, wires, displaced } = source;
        let solo = key.options.solo.as_ref().and_then(|wire| wires.outer(wire));
        let goal = solo.map_or(Goal::Output, Goal::Show);
        let overlaps = || key.scene_contents.overlapping.has(&project, displaced.is_none(), &key.scene_file);
        let follow_coverage = key.follow_coverage.unwrap_or_else(overlaps);
        let environment = scene.environment.is_some();
        let options = Options { goal, live: true, follow_coverage, environment, ..Options::default() };
        let shown = Arc::new(CompiledGraph::new(project, &options));
        let shown_scene = scene_as_shown(&scene, &key.scene_file, displaced.as_ref());
        let earlier_scene = earlier.as_ref().map(|earlier| &earlier.scene);
        let compiled_scene = CompiledScene::new(shown, shown_scene, key.scene_file.clone(), earlier_scene);

        let mut programs = Vec::new();
        for graph in if root.id == active.id { vec![root] } else { vec![root, active] } {
            let shown = &compiled_scene.this;
            let is_shown = options.goal == Goal::Output && Arc::ptr_eq(&shown.project.graph, graph.snapshot.graph());
            let unchanged = earlier.as_ref().and_then(|earlier| earlier.unchanged_program(graph.id, &graphs));
            let program = unchanged.or_else(|| is_shown.then(|| shown.program.clone())).unwrap_or_else(|| {
                let project = project_of(graph, &imports);
                Arc::new(compile::compile(
                    project.source(),
                    &Options { goal: Goal::Output, live: true, ..Options::default() },
                ))
            });
            programs.push((graph.id, program));
        }

        let same_scene = earlier.as_ref().filter(|earlier| {
            earlier.key.scene_file == key.scene_file && earlier.key.scene_contents.models == key.scene_contents.models
        });
        // Finding a model's buffers reads the model, which is too slow for every edit.
        let model_files = same_scene.map(|earlier| earlier.model_files.clone()).unwrap_or_else(|| {
            let models = key.scene_contents.models.iter().map(|path| Mesh::Model(path.clone()));
            models.flat_map(|model| model.files(&key.scene_file)).collect()
        });
        imports.add_missing(compiled_scene.imports());
        let shown_levels = levels.iter().map(|level| Project {
            graph: level.graph.clone(),
            file: level.file.clone(),
            imports: imports.clone(),
        });
        let projects = shown_levels.chain(key.options.pending_graph.as_ref().map(|_| project_of(active, &imports)));
        let mut used: FxHashSet<Location> = model_files.iter().cloned().collect();
        let without_models = without_models(&scene);
        used.extend(projects.flat_map(|project| input_files(&project, &without_models, &key.scene_file)));
        let copies: Vec<Location> = levels.iter().skip(1).map(|level| copy_of(&level.file)).collect();
        let is_untitled_root = |file: &Location| !root.stands_for_file && *file == root.file;
        imports.retain(|file| !copies.contains(file) && !is_untitled_root(file));
        let stamp = |file: &Location| imports.stamps().get(file).cloned().unwrap_or_else(|| Stamp::of(file));
        let files = used.iter().map(|file| (file.clone(), stamp(file))).collect();
        graphs
            .retain(|graph| key.breadcrumb.contains(&graph.id) || graph.stands_for_file && used.contains(&graph.file));
        Compilation { key, graphs, programs, scene: compiled_scene, wires, displaced, imports, files, model_files }
    }
}

impl Compilation {
    /// A graph's own program, if no graph has been edited since.
    fn unchanged_program(&self, id: TabId, now: &[OpenGraph]) -> Option<Arc<Program>> {
        let is_unchanged =
            |then: &OpenGraph| now.iter().any(|now| now.id == then.id && now.shader_revision == then.shader_revision);
        let (_, program) = self.programs.iter().find(|(own, _)| *own == id)?;
        self.graphs.iter().all(is_unchanged).then(|| program.clone())
    }
}

fn project_of(graph: &OpenGraph, imports: &Imports) -> Project {
    Project { graph: graph.snapshot.graph().clone(), file: graph.file.clone(), imports: imports.clone() }
}

fn without_models(scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    for object in &mut scene.objects {
        object.mesh = Mesh::Cube;
    }
    scene
}
