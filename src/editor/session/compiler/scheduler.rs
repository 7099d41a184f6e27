//! Decides when to compile. One compile runs at a time, and the edits made meanwhile all go into the next.

use super::preview_source::{WireMap, copy_of, scene_as_shown};
use super::request::{Compilation, CompileKey, CompileRequest, OpenGraph, PreviewOptions, SceneContents};
use crate::base::{Location, Name, Problem};
use crate::editor::session::graph_tab::TabId;
use crate::editor::session::scene_document::SceneDocument;
use crate::editor::session::tabs::Tabs;
use crate::project::Imports;
use crate::render::{Comparison, CompiledScene, SlotValues};
use crate::scene::Scene;
use crate::task::{Task, TaskPool, Wake};
use crate::watch::StampedFiles;
use std::sync::Arc;
use std::time::Duration;

/// Most graphs compile within this, and then the picture need not wait for another frame.
const PATIENCE: Duration = Duration::from_millis(3);
/// Two, so that a graph that the user has left does not hold up the next.
const THREADS: usize = 2;

/// What the viewport draws.
pub struct Preview<'a> {
    pub scene: &'a CompiledScene,
    pub wires: &'a WireMap,
    /// The graphs that it is of, outermost first.
    pub breadcrumb: &'a [TabId],
}

/// The files that a compile has used.
pub struct UsedFiles {
    pub root: TabId,
    pub files: StampedFiles,
}

/// A compilation, with the changes since that needed no compile.
struct Finished {
    compilation: Arc<Compilation>,
    scene: CompiledScene,
    /// The scene, and the shader revision of each of the compilation's graphs, that `scene` is up to date with.
    source_scene: Option<Arc<Scene>>,
    revisions: Vec<u64>,
    /// What the variations in `scene` were made from, for each of those graphs.
    varied_by: Vec<(u64, Option<Name>, Option<Comparison>)>,
}

impl Finished {
    /// Takes the presets and keys of the open graphs as they are now, and which presets are shown.
    fn follow_variations(&mut self, tabs: &Tabs) {
        let open = || self.compilation.graphs.iter().filter_map(|graph| tabs.get(graph.id));
        let varied_by = open().map(|tab| (tab.document.shader_revision(), tab.preset.clone(), tab.comparison.clone()));
        let varied_by = Vec::from_iter(varied_by);
        if varied_by == self.varied_by {
            return;
        }
        let mut variations = (*self.scene.variations).clone();
        variations.extend(open().map(|tab| (tab.file.clone(), tab.variations(&self.scene.scene))));
        variations.retain(|_, variations| !variations.is_empty());
        if variations != *self.scene.variations {
            self.scene.variations = Arc::new(variations);
        }
        self.varied_by = varied_by;
    }
}

/// What a compile was started for.
#[derive(PartialEq)]
struct Attempt {
    key: CompileKey,
    revisions: Vec<u64>,
}

pub struct Compiler {
    pool: TaskPool,
    task: Option<Task<Compilation>>,
    attempt: Option<Attempt>,
    finished: Option<Finished>,
    /// Of the scene that was last seen, since finding them looks at every object.
    scene_contents: Option<(Arc<Scene>, Arc<SceneContents>)>,
    failure: Option<Problem>,
    is_current: bool,
    compiles: usize,
}

impl Compiler {
    pub fn new(wake: Wake) -> Compiler {
        Compiler {
            pool: TaskPool::new("compiler", THREADS, wake),
            task: None,
            attempt: None,
            finished: None,
            scene_contents: None,
            failure: None,
            is_current: true,
            compiles: 0,
        }
    }

    /// `None` until the graph in the viewport has been compiled. It may be of an earlier revision.
    pub fn preview(&self, tabs: &Tabs) -> Option<Preview<'_>> {
        let Finished { compilation, scene, .. } = self.finished.as_ref()?;
        let breadcrumb = &compilation.key.breadcrumb;
        (breadcrumb[0] == tabs.root()?.id).then_some(Preview { scene, wires: &compilation.wires, breadcrumb })
    }

    /// Whether the preview had every edit at the last update.
    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// How many compiles have been started.
    #[cfg(feature = "internals")]
    pub fn compiles(&self) -> usize {
        self.compiles
    }

    /// Why the last compile gave nothing.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_ref()
    }

    pub fn uses(&self, id: TabId) -> bool {
        self.finished.iter().flat_map(|finished| &finished.compilation.graphs).any(|graph| graph.id == id)
    }

    pub fn is_model_file(&self, file: &Location) -> bool {
        self.finished.as_ref().is_some_and(|finished| finished.compilation.model_files.contains(file))
    }

    pub(in crate::editor::session) fn update(
        &mut self,
        tabs: &mut Tabs,
        scene: &SceneDocument,
        imports: &mut Imports,
        files_revision: u64,
        mut options: PreviewOptions,
    ) -> Option<UsedFiles> {
        let breadcrumb: Vec<TabId> = tabs.breadcrumb().iter().map(|tab| tab.id).collect();
        match breadcrumb.len() {
            1 => options.wires.clear(),
            _ => options.wires.extend(options.solo.clone()),
        }
        let scene_contents = self.contents_of(scene.scene());
        let follow_coverage = options.solo.as_ref().and_then(|_| tabs.root()?.solo_follows_coverage);
        let key = CompileKey {
            breadcrumb,
            options,
            follow_coverage,
            scene_file: scene.file.clone(),
            scene_contents,
            files_revision,
        };
        if self.attempt.as_ref().is_some_and(|attempt| attempt.key.breadcrumb != key.breadcrumb) {
            self.task = None;
        }
        let mut used = self.collect(tabs, imports, files_revision);
        self.is_current = self.catch_up(&key, tabs, scene);
        if self.is_current || self.task.is_some() {
            return used;
        }
        let attempt = Attempt { key, revisions: tabs.iter().map(|tab| tab.document.shader_revision()).collect() };
        if self.failure.is_some() && self.attempt.as_ref() == Some(&attempt) {
            return used;
        }
        let task = self.start(attempt.key.clone(), tabs, scene, imports);
        task.wait_for(PATIENCE);
        self.task = Some(task);
        used = self.collect(tabs, imports, files_revision).or(used);
        self.is_current = self.catch_up(&attempt.key, tabs, scene);
        self.attempt = Some(attempt);
        used
    }

    fn contents_of(&mut self, scene: &Arc<Scene>) -> Arc<SceneContents> {
        self.scene_contents.take_if(|(known, _)| !Arc::ptr_eq(known, scene));
        self.scene_contents.get_or_insert_with(|| (scene.clone(), Arc::new(SceneContents::of(scene)))).1.clone()
    }

    fn start(
        &mut self,
        key: CompileKey,
        tabs: &mut Tabs,
        scene: &SceneDocument,
        imports: &Imports,
    ) -> Task<Compilation> {
        let graphs = tabs.iter_mut().map(|tab| OpenGraph {
            id: tab.id,
            file: tab.file.clone(),
            stands_for_file: tab.stands_for_file(),
            snapshot: tab.document.snapshot(),
            shader_revision: tab.document.shader_revision(),
            entered_by: tab.entered_by.clone(),
        });
        let request = CompileRequest {
            key,
            graphs: graphs.collect(),
            scene: scene.scene().clone(),
            imports: imports.clone(),
            earlier: self.finished.as_ref().map(|finished| finished.compilation.clone()),
        };
        self.compiles += 1;
        self.pool.spawn("compiling the graph", move || Ok(request.run()))
    }

    /// Takes in a compile that has ended. Even one that is out of date is nearer the truth than the last.
    fn collect(&mut self, tabs: &mut Tabs, imports: &mut Imports, files_revision: u64) -> Option<UsedFiles> {
        let result = Task::take_result(&mut self.task)?;
        self.failure = result.as_ref().err().cloned();
        let compilation = Arc::new(result.ok()?);
        for (id, program) in &compilation.programs {
            if let Some(tab) = tabs.get_mut(*id) {
                tab.program = Some(program.clone());
            }
        }
        if compilation.key.files_revision == files_revision {
            imports.extend(&compilation.imports);
        }
        let used = UsedFiles { root: compilation.key.breadcrumb[0], files: compilation.files.clone() };
        let revisions = compilation.graphs.iter().map(|graph| graph.shader_revision).collect();
        let scene = compilation.scene.clone();
        self.finished = Some(Finished { scene, compilation, source_scene: None, revisions, varied_by: Vec::new() });
        Some(used)
    }

    /// Applies the changes that need no compile, and tells whether those were all.
    fn catch_up(&mut self, key: &CompileKey, tabs: &Tabs, document: &SceneDocument) -> bool {
        let Some(finished) = &mut self.finished else { return false };
        let compilation = &*finished.compilation.clone();
        let has_scene_graphs =
            compilation.key.scene_file == key.scene_file && compilation.key.scene_contents == key.scene_contents;
        if has_scene_graphs && !finished.source_scene.as_ref().is_some_and(|known| Arc::ptr_eq(known, document.scene()))
        {
            finished.scene.scene = scene_as_shown(document.scene(), &document.file, compilation.displaced.as_ref());
            finished.source_scene = Some(document.scene().clone());
            // Its objects may name other presets now.
            finished.varied_by.clear();
        }
        finished.follow_variations(tabs);
        let revisions = compilation.graphs.iter().map(|graph| Some(tabs.get(graph.id)?.document.shader_revision()));
        let Some(revisions) = revisions.collect::<Option<Vec<u64>>>() else { return false };
        if revisions != finished.revisions {
            let Some(values) = edited_values(compilation, tabs) else { return false };
            finished.scene.values = Arc::new(values);
            finished.revisions = revisions;
        }
        compilation.key == *key
    }
}

/// The drawn program's slots that have new values; `None` if the edits since the compile need another.
fn edited_values(compilation: &Compilation, tabs: &Tabs) -> Option<SlotValues> {
    let shown = &compilation.scene.this.program;
    let mut values = SlotValues::default();
    for graph in &compilation.graphs {
        let document = &tabs.get(graph.id)?.document;
        let changes = document.values_changed_from(&graph.snapshot)?;
        let mut own = compilation.programs.iter().filter(|(id, _)| *id == graph.id);
        if own.any(|(_, program)| program.must_check(&document.graph().presets, &graph.snapshot.graph().presets)) {
            return None;
        }
        if changes.is_empty() {
            continue;
        }
        // The scene's other graphs have their values written in their code.
        if compilation.key.options.pending_graph.is_some() || compilation.scene.others_use(&graph.file) {
            return None;
        }
        let is_copied = compilation.key.breadcrumb[1..].contains(&graph.id);
        let files: Vec<Location> =
            is_copied.then(|| copy_of(&graph.file)).into_iter().chain([graph.file.clone()]).collect();
        for (key, value) in changes {
            let mut is_read = false;
            for (_, program) in &compilation.programs {
                is_read |= !program.slots_for(&graph.file, &key, &value)?.is_empty();
            }
            for file in &files {
                let slots = shown.slots_for(file, &key, &value)?;
                is_read |= !slots.is_empty();
                for slot in slots {
                    values.insert(slot, value.for_shader(&shown.slots[slot].choices).ok()?);
                }
            }
            // A value that nothing reads may still be checked.
            if !is_read {
                return None;
            }
        }
    }
    Some(values)
}
