//! A compiled scene on the GPU: its meshes, images and pipelines, kept ready to draw.

use super::compiled::CompiledScene;
use super::draw_item::{Draw, DrawItem, loaded};
use super::enlarger::Enlarger;
use super::environment::SceneEnvironment;
use super::post::Post;
use super::reuse::Reusable;
use super::shadows::ShadowTargets;
use super::variations::Side;
use crate::base::{Location, Problem, Problems};
use crate::compile::{Options, Program};
use crate::document::Graph;
use crate::project::Project;
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::MAX_PICTURE_SIDE;
use crate::render::interpreter::Interpreter;
use crate::render::materials::assets::{ImageTask, MeshTask, upload};
use crate::render::materials::compiled::CompiledGraph;
use crate::render::materials::context::RenderContext;
use crate::render::materials::material_pipeline::MaterialPipeline;
use crate::render::materials::pipelines::{Description, PipelineTask, Purpose};
use crate::render::materials::variant::{MaterialInstance, MaterialVariant};
use crate::scene::validate::{LoadedPart, Part, blame_environment, validate};
use crate::scene::{BakedVolume, MaterialAssignment, Mesh, Model, Scene, SlotMaterial};
use crate::task::Wake;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock};

pub struct SceneRenderer {
    pub(crate) context: RenderContext,
    pub(crate) post: Post,
    /// Made when a graph is first shaded at a reduced resolution.
    pub(crate) enlarger: OnceLock<Enlarger>,
    pub(crate) compiled: CompiledScene,
    pub(crate) this: MaterialPipeline,
    /// Draws the graph being shown until its pipeline is ready, and computes thumbnails and readings.
    pub(crate) interpreter: Interpreter,
    /// For tests, which the compiled pipeline would otherwise race.
    pub(crate) interprets_only: bool,
    /// One for each of the scene's objects.
    pub(crate) meshes: Vec<MeshTask>,
    /// How many of them were still loading when `items` were made, and so have no item for each slot yet.
    awaited_meshes: usize,
    /// The objects' slots and overlays in the scene's order, then the screen graphs in theirs.
    pub(crate) items: Vec<DrawItem>,
    /// The time that keyed parameters have their values of.
    pub(crate) time: f32,
    pub(crate) light_volume: Option<wgpu::TextureView>,
    pub(crate) environment: SceneEnvironment,
    pub(crate) plain_shadow: PipelineTask,
    pub(super) shadow_targets: ShadowTargets,
    pub(super) reusable: Mutex<Reusable>,
    others: FxHashMap<Location, MaterialPipeline>,
}

impl SceneRenderer {
    /// With no `wake` to call when something has loaded, everything is waited for.
    pub(crate) fn with_compiled(gpu: &Gpu, compiled: CompiledScene, wake: Option<Wake>) -> SceneRenderer {
        let mut context = RenderContext::new(gpu, wake);
        let this = MaterialPipeline::new(&mut context, compiled.this.clone(), Purpose::Picture);
        let blank = CompiledGraph::new(Project::new(Graph::blank(), compiled.file.clone()), &Options::default());
        let plain_shadow = context.pipelines.request(Description {
            label: "plain".into(),
            source: blank.source,
            bindings: Vec::new(),
            purpose: Purpose::Shadow,
            material: blank.program.material,
        });
        let mut renderer = SceneRenderer {
            context,
            post: Post::new(gpu),
            enlarger: OnceLock::new(),
            compiled,
            this,
            interpreter: Interpreter::default(),
            interprets_only: false,
            meshes: Vec::new(),
            awaited_meshes: 0,
            items: Vec::new(),
            time: 0.0,
            light_volume: None,
            environment: SceneEnvironment::default(),
            plain_shadow,
            shadow_targets: ShadowTargets::default(),
            reusable: Mutex::default(),
            others: FxHashMap::default(),
        };
        renderer.assign_materials();
        renderer
    }

    pub fn gpu(&self) -> &Gpu {
        &self.context.gpu
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.compiled.scene
    }

    /// An object's loaded mesh, unless the scene being drawn gives it another than `mesh`.
    pub fn model(&self, object: usize, mesh: &Mesh) -> Option<&Arc<Model>> {
        let is_same = self.scene().objects.get(object)?.mesh == *mesh;
        Some(&loaded(&self.meshes[object]).filter(|_| is_same)?.model)
    }

    /// The graph being shown, compiled.
    pub fn program(&self) -> &Arc<Program> {
        &self.compiled.this.program
    }

    /// Starts loading whatever is new in it. Each object keeps its last material until its next is ready.
    pub(crate) fn set_compiled(&mut self, compiled: CompiledScene) {
        let old = std::mem::replace(&mut self.compiled, compiled);
        if !Arc::ptr_eq(&old.this, &self.compiled.this) {
            self.this = MaterialPipeline::new(&mut self.context, self.compiled.this.clone(), Purpose::Picture);
        }
        if old.this.project.file != self.compiled.this.project.file || old.file != self.compiled.file {
            // Its objects must not be seen with the materials of another graph or scene.
            self.items.iter_mut().for_each(|item| item.instance = None);
            self.environment.clear();
        }
        if !old.has_same_structure(&self.compiled) {
            self.assign_materials();
        }
        if !Arc::ptr_eq(&old.values, &self.compiled.values) {
            self.items.iter_mut().filter(|item| item.graph.is_none()).for_each(|item| item.is_stale = true);
        }
        if !Arc::ptr_eq(&old.variations, &self.compiled.variations) {
            self.follow_variations(&old);
        }
    }

    pub fn set_light_volume(&mut self, volume: &BakedVolume) {
        self.light_volume = Some(upload(self.gpu(), "baked light", &volume.to_image(), true));
    }

    /// Reads an image or a model again, and tells whether it held that file.
    pub(crate) fn forget(&mut self, file: &Location) -> bool {
        let was_held = self.context.assets.forget(file) | self.environment.forget(file);
        if was_held {
            self.reusable = Mutex::default();
            self.items.iter_mut().for_each(|item| item.is_stale = true);
            self.assign_materials();
        }
        was_held
    }

    /// How many times a G-buffer or a shadow map has been drawn.
    #[cfg(feature = "internals")]
    pub fn reusable_passes_drawn(&self) -> usize {
        self.reusable.lock().map_or(0, |reusable| reusable.drawn)
    }

    /// How many samples a pixel has along each side in a finished picture.
    pub(crate) fn supersampling(&self, size: [u32; 2]) -> u32 {
        if self.scene().antialias && size.iter().all(|side| *side <= MAX_PICTURE_SIDE / 2) { 2 } else { 1 }
    }

    pub(crate) fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.items.iter().filter_map(|item| Some(Draw::new(item, item.instance.as_deref()?)))
    }

    /// Equal digests give the same picture of one scene, in one light volume and from one view.
    pub(crate) fn digest(&self) -> u64 {
        let mut digest = FxHasher::default();
        self.environment.bindings(self.scene()).map(|(_, atlas)| std::ptr::from_ref(atlas)).hash(&mut digest);
        self.compiled.comparison().map(|comparison| comparison.divider.to_bits()).hash(&mut digest);
        for Draw { item, instance, .. } in self.draws() {
            let program = &instance.variant.program;
            (item.index, item.slot, item.loaded_mesh().map(std::ptr::from_ref)).hash(&mut digest);
            (program.material, program.is_preview, instance.digest).hash(&mut digest);
            item.compared.as_ref().map(|compared| compared.digest).hash(&mut digest);
        }
        digest.finish()
    }

    /// How many one picture draws.
    pub(crate) fn triangles(&self) -> usize {
        let of_item = |item: &DrawItem| match item.loaded_slot() {
            Some(slot) => slot.indices.len(),
            None => item.loaded_mesh().map_or(0, |mesh| mesh.model.geometry.indices.len()),
        };
        self.items.iter().map(of_item).sum::<usize>() / 3
    }

    /// Decides which graph each slot and screen pass uses, and starts loading its mesh and its pipeline.
    fn assign_materials(&mut self) {
        let CompiledScene { scene, file, this, .. } = &self.compiled;
        self.environment.request(&mut self.context, scene, file);
        let assets = &mut self.context.assets;
        self.meshes =
            scene.objects.iter().map(|object| assets.mesh(&object.mesh, file, object.is_mirrored())).collect();
        self.awaited_meshes = self.loading_meshes();
        let model_of = |index: usize| Some(&*loaded(&self.meshes[index])?.model);
        let mut earlier = std::mem::take(&mut self.items).into_iter();
        for assignment in scene.assign_materials(file, this.program.material.domain, &this.project.file, model_of) {
            let may_cast_shadow = assignment.may_cast_shadow();
            let MaterialAssignment { index, object, field, slot, graph, set } = assignment;
            let mesh = object.map(|_| self.meshes[index].clone());
            let preset = object.and_then(|object| object.preset.clone());
            let mut item = DrawItem { field, slot, may_cast_shadow, graph, preset, set, ..DrawItem::new(index, mesh) };
            if let Some(old) = earlier.next() {
                item.succeed(old);
            }
            self.items.push(item);
        }
        let mut earlier = std::mem::take(&mut self.others);
        for file in self.items.iter().filter_map(|item| item.graph.as_ref()) {
            let Some(graph) = self.compiled.other_graph(file) else { continue };
            self.others.entry(file.clone()).or_insert_with(|| {
                let kept = earlier.remove(file).filter(|old| Arc::ptr_eq(&old.graph, graph));
                kept.unwrap_or_else(|| MaterialPipeline::new(&mut self.context, graph.clone(), Purpose::Picture))
            });
        }
        drop(earlier);
        self.context.pipelines.trim();
    }

    fn loading_meshes(&self) -> usize {
        self.meshes.iter().filter(|mesh| self.context.result_of(mesh).is_none()).count()
    }

    /// Gives each item its compiled material, if that is ready. Tells whether any item's changed.
    pub(crate) fn bind_materials(&mut self) -> bool {
        let this = self.this.compiled(&self.context);
        self.bind_materials_with(this)
    }

    /// Like [`SceneRenderer::bind_materials`], but until its pipeline is ready the graph being shown is interpreted,
    /// if that passes `is_quick`.
    pub(crate) fn bind_or_interpret(&mut self, is_quick: impl Fn(&Arc<MaterialVariant>) -> bool) -> bool {
        let compiled = if self.interprets_only { None } else { self.this.compiled(&self.context) };
        let this =
            compiled.or_else(|| self.this.interpreted(&mut self.context, &mut self.interpreter).filter(is_quick));
        self.bind_materials_with(this)
    }

    pub(crate) fn bind_materials_with(&mut self, this: Option<Arc<MaterialVariant>>) -> bool {
        let mut has_changed = self.loading_meshes() < self.awaited_meshes;
        if has_changed {
            self.assign_materials();
        }
        let context = &mut self.context;
        has_changed |= self.environment.update(context);
        // Objects with no values of their own share their graph's buffers.
        let mut shared: FxHashMap<_, Arc<MaterialInstance>> = FxHashMap::default();
        for item in &mut self.items {
            let pipeline = item.graph.as_ref().map_or(Some(&self.this), |file| self.others.get(file));
            // A graph that cannot be drawn must not leave its last picture standing.
            if pipeline.is_none_or(|pipeline| pipeline.problem().is_some()) {
                has_changed |= item.instance.take().is_some();
                continue;
            }
            let variant = match &item.graph {
                None => this.clone(),
                Some(file) => self.others.get_mut(file).and_then(|other| other.compiled(context)),
            };
            let Some(variant) = variant else { continue };
            if variant.program.is_screen() != item.mesh.is_none() {
                has_changed |= item.instance.take().is_some();
                continue;
            }
            if !item.is_stale && item.instance.as_ref().is_some_and(|old| Arc::ptr_eq(&old.variant, &variant)) {
                continue;
            }
            let mut bind = |side| -> Result<Arc<MaterialInstance>, Vec<ImageTask>> {
                let overrides = self.compiled.overrides(item, self.time, side);
                let material = overrides.own.material.filter(|_| variant.program.reads_mesh_material());
                let material = material.map(std::ptr::from_ref::<SlotMaterial>);
                let key = (Arc::as_ptr(&variant), material, item.preset.clone(), side);
                if let Some(known) = shared.get(&key).filter(|_| item.set.is_empty()) {
                    return Ok(known.clone());
                }
                let instance = Arc::new(variant.bind(context, overrides)?);
                if item.set.is_empty() {
                    shared.insert(key, instance.clone());
                }
                Ok(instance)
            };
            let is_compared = item.graph.is_none() && self.compiled.comparison().is_some();
            let left = bind(Side::Left);
            match (left, is_compared.then(|| bind(Side::Right)).transpose()) {
                (Ok(instance), Ok(compared)) => {
                    item.instance = Some(instance);
                    item.compared = compared;
                    item.is_stale = false;
                    item.loading.clear();
                    has_changed = true;
                }
                (left, right) => {
                    // The side that is ready keeps its images too, or each would be loaded in turn for ever.
                    let images = |bound: Result<Arc<MaterialInstance>, _>| {
                        bound.map_or_else(|loading| loading, |instance| instance.images.clone())
                    };
                    item.loading = [left].into_iter().chain(right.transpose()).flat_map(images).collect();
                }
            }
        }
        if has_changed {
            context.assets.trim();
        }
        context.result_of(&self.plain_shadow);
        has_changed
    }

    /// Binds a variant for each item that uses the graph being shown. `Err` holds the images still loading.
    pub(crate) fn bind_own_items(&mut self, variant: &Arc<MaterialVariant>) -> Result<Vec<OwnItem>, Vec<ImageTask>> {
        let mut own = Vec::new();
        for (index, item) in self.items.iter().enumerate().filter(|(_, item)| item.graph.is_none()) {
            let overrides = self.compiled.overrides(item, self.time, Side::Left);
            own.push(OwnItem { index, instance: variant.bind(&mut self.context, overrides)? });
        }
        Ok(own)
    }

    pub(crate) fn own_draws<'a>(&'a self, own: &'a [OwnItem]) -> Vec<Draw<'a>> {
        own.iter().map(|own| Draw::new(&self.items[own.index], &own.instance)).collect()
    }

    fn pipeline_of(&self, item: &DrawItem) -> Option<&MaterialPipeline> {
        item.graph.as_ref().map_or(Some(&self.this), |file| self.others.get(file))
    }

    fn is_settled(&self, item: &DrawItem) -> bool {
        item.loading.is_empty() && self.pipeline_of(item).is_none_or(MaterialPipeline::is_settled)
    }

    /// Whether every item has something to draw with, or never will.
    pub(crate) fn can_draw(&self) -> bool {
        let is_ready = |item: &DrawItem| item.instance.is_some() || self.is_settled(item);
        self.awaited_meshes == 0
            && self.environment.can_draw()
            && self.plain_shadow.peek().is_some()
            && self.items.iter().all(is_ready)
    }

    /// Whether no background work is left that could change the picture.
    pub(crate) fn is_loaded(&self) -> bool {
        self.can_draw() && self.environment.is_loaded() && self.items.iter().all(|item| self.is_settled(item))
    }

    /// Whether every item would be drawn with its graph and its values as last set.
    pub(crate) fn is_current(&self) -> bool {
        self.environment.is_loaded()
            && self.draws().all(|Draw { item, instance, .. }| {
                let is_its_program =
                    |pipeline: &MaterialPipeline| Arc::ptr_eq(&pipeline.graph.program, &instance.variant.program);
                !item.is_stale && self.pipeline_of(item).is_some_and(is_its_program)
            })
    }

    /// What is wrong with the scene, its other graphs, and the images and pipelines of all. The compiler reports the rest.
    pub fn problems(&self) -> Vec<Problem> {
        let CompiledScene { scene, file: scene_file, this, .. } = &self.compiled;
        let parts = self.items.iter().filter_map(|item| {
            let program = match self.pipeline_of(item) {
                Some(pipeline) => Ok(&*pipeline.graph.program),
                None => Err(self.compiled.problem_with(item.graph.as_ref()?)?),
            };
            Some(LoadedPart {
                part: Part { scene_file, is_object: item.mesh.is_some(), index: item.index },
                field: &item.field,
                set: &item.set,
                uses_this: item.graph.is_none(),
                program,
                model: item.mesh.as_ref().and_then(|mesh| Some(mesh.peek()?.as_ref().map(|mesh| &*mesh.model))),
            })
        });
        let mut problems = validate(scene, scene_file, parts, self.compiled.requirements());
        for item in &self.items {
            let Some(pipeline) = self.pipeline_of(item) else { continue };
            let file = &pipeline.graph.project.file;
            problems.extend(pipeline.problem().map(|problem| problem.clone().in_file(file)));
            problems.extend(item.instance.iter().flat_map(|instance| instance.image_problems(file)));
        }
        problems.extend(self.environment.problem().map(|problem| blame_environment(problem, scene_file)));
        problems.extend(self.this.loop_warning.clone().map(|problem| problem.in_file(&this.project.file)));
        Problems::from_iter(problems).0
    }
}

/// An item that uses the graph being shown, with another material than it is drawn with in the picture.
pub struct OwnItem {
    /// Among the renderer's items.
    index: usize,
    pub instance: MaterialInstance,
}
