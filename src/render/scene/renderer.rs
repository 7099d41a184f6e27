//! A scene, the graph being shown, and every other graph that the scene uses, kept ready to draw.

use super::post::Post;
use crate::base::{Location, Name, OrderedMap, Problem, Problems, Value};
use crate::codegen::ShaderRequirements;
use crate::codegen::{Wgsl, wgsl_for};
use crate::compile::{Goal, Options, Program, compile};
use crate::document::Graph;
use crate::project::{Imports, Project, Source};
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, Target};
use crate::render::interpreter::Interpreter;
use crate::render::jobs::Jobs;
use crate::render::materials::assets::{ImageJob, MeshJob, upload};
use crate::render::materials::material_pipeline::MaterialPipeline;
use crate::render::materials::pipelines::{Description, PipelineJob, Purpose};
use crate::render::materials::variant::{MaterialInstance, MaterialVariant, RenderContext};
use crate::scene::validate::{LoadedPart, Part, validate};
use crate::scene::{
    BakedVolume, Camera, Lens, Material, MaterialAssignment, Mesh, Object, SHADOW_SIDE, Scene, scene_of,
};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Looks down on a unit plane at the origin, which fills its height.
pub(crate) const FLAT_CAMERA: Camera = Camera { eye: Vec3::Y, target: Vec3::ZERO, lens: Lens::Orthographic(1.0) };

/// A scene in which a white-lit plane fills a picture of this size, with `uv` running from corner to corner.
pub fn flat_scene([width, height]: [u32; 2]) -> Scene {
    let plane =
        Object { scale: Vec3::new(width as f32 / height as f32, 1.0, 1.0), ..Object::new(Mesh::Plane, Material::This) };
    let mut scene = Scene::new(FLAT_CAMERA, vec![plane]);
    scene.ambient = Vec3::ONE;
    scene
}

/// An object, or a screen graph's pass.
pub(crate) struct DrawItem {
    /// Its index among the scene's objects, or among its screen graphs if it has no mesh.
    pub index: usize,
    pub mesh: Option<MeshJob>,
    /// `None` for the graph being shown.
    pub graph: Option<Location>,
    pub set: OrderedMap<Name, Value>,
    /// What it was last able to draw with.
    pub instance: Option<Arc<MaterialInstance>>,
    /// `instance` is out of date even if its variant is the current one.
    is_stale: bool,
    loading: Vec<ImageJob>,
}

impl DrawItem {
    /// One that wears the graph being shown, and has not been drawn.
    pub fn new(index: usize, mesh: Option<MeshJob>) -> DrawItem {
        DrawItem {
            index,
            mesh,
            graph: None,
            set: OrderedMap::default(),
            instance: None,
            is_stale: true,
            loading: Vec::new(),
        }
    }
}

/// Another graph of the scene, and what it was compiled from.
struct Other {
    look: Result<MaterialPipeline, Problem>,
    sources: Vec<Option<Arc<Graph>>>,
}

pub struct SceneRenderer {
    pub(crate) context: RenderContext,
    pub(crate) post: Post,
    pub(crate) scene: Arc<Scene>,
    pub(crate) scene_file: Location,
    pub(crate) project: Project,
    pub(crate) this: MaterialPipeline,
    /// Draws the graph being shown until its pipeline is ready.
    pub(crate) interpreter: Option<Interpreter>,
    /// The objects in the scene's order, then the screen graphs in theirs.
    pub(crate) items: Vec<DrawItem>,
    pub(crate) light_volume: Option<wgpu::TextureView>,
    pub(crate) plain_shadow: PipelineJob,
    shadow_map: OnceLock<Target>,
    others: FxHashMap<Location, Other>,
    imports: Imports,
}

impl SceneRenderer {
    /// A renderer that waits for whatever it needs. The graph is compiled as for an export.
    pub fn new(gpu: &Gpu, project: Project, scene: Arc<Scene>, scene_file: Location) -> SceneRenderer {
        SceneRenderer::with_jobs(gpu, Jobs::new(None), (project, &Options::default()), scene, scene_file)
    }

    /// Like [`SceneRenderer::new`], in the graph's own scene unless another is given. Fails if anything has an error.
    /// Gives the warnings too.
    pub fn load(gpu: &Gpu, project: Project, scene: Option<&Location>) -> Result<(SceneRenderer, Problems), Problems> {
        let scene_file = scene.cloned().unwrap_or_else(|| scene_of(&project.graph, &project.file));
        let mut renderer = SceneRenderer::new(gpu, project, Arc::new(Scene::load(&scene_file)?), scene_file);
        let warnings = renderer.finish_loading()?;
        Ok((renderer, warnings))
    }

    pub(crate) fn with_jobs(
        gpu: &Gpu,
        jobs: Jobs,
        (project, options): (Project, &Options),
        scene: Arc<Scene>,
        scene_file: Location,
    ) -> SceneRenderer {
        let mut context = RenderContext::new(gpu, jobs);
        let this = MaterialPipeline::new(&mut context, Arc::new(compile(project.source(), options)), Purpose::Picture);
        let blank = compile(Project::new(Graph::blank(), scene_file.clone()).source(), &Options::default());
        let (source, material) = (wgsl_for(&blank, true).text.into(), blank.material);
        let plain_shadow =
            context.pipelines.request(Description { source, bindings: Vec::new(), purpose: Purpose::Shadow, material });
        let (items, light_volume, shadow_map, others, interpreter) = Default::default();
        let (post, imports) = (Post::new(gpu), project.imports.clone());
        let mut renderer = SceneRenderer {
            context,
            post,
            scene,
            scene_file,
            project,
            this,
            interpreter,
            items,
            light_volume,
            plain_shadow,
            shadow_map,
            others,
            imports,
        };
        renderer.cast();
        renderer
    }

    pub fn gpu(&self) -> &Gpu {
        &self.context.gpu
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The graph being shown, compiled.
    pub fn program(&self) -> &Arc<Program> {
        &self.this.program
    }

    pub fn set_scene(&mut self, scene: Arc<Scene>, file: Location) {
        (self.scene, self.scene_file) = (scene, file);
        self.cast();
    }

    /// Shows another graph in the same scene.
    pub fn set_graph(&mut self, project: Project, options: &Options) {
        let program = compile(project.source(), options);
        self.this = MaterialPipeline::new(&mut self.context, Arc::new(program), Purpose::Picture);
        self.imports.extend(&project.imports);
        self.project = project;
        self.cast();
    }

    /// Draws the graph's objects with hand-written WGSL, which may use the bindings of the graph's export.
    pub fn replace_shader(&mut self, text: &str) {
        let program = self.this.program.clone();
        let shader = Wgsl { text: text.to_owned(), ..wgsl_for(&program, true) };
        self.this = MaterialPipeline::with_shader(&mut self.context, program, Purpose::Picture, shader);
    }

    pub fn set_light_volume(&mut self, volume: &BakedVolume) {
        self.light_volume = Some(upload(self.gpu(), &volume.to_image(), true));
    }

    /// Reads a changed image, mesh or graph again.
    pub fn forget(&mut self, file: &Location) {
        self.context.assets.forget(file);
        self.imports.forget(file);
        self.others.clear();
        self.items.iter_mut().for_each(|item| item.is_stale = true);
        self.cast();
    }

    /// The images, meshes and other graphs that it has read.
    pub fn files(&self) -> Vec<Location> {
        self.context.assets.files().chain(self.others.keys()).cloned().collect()
    }

    /// What the scene's graphs read, all together.
    pub fn needs(&self) -> ShaderRequirements {
        self.others.values().flat_map(|other| &other.look).fold(self.this.needs, |needs, look| needs | look.needs)
    }

    pub(crate) fn shadow_map(&self) -> &Target {
        self.shadow_map.get_or_init(|| Target::new(self.gpu(), [SHADOW_SIDE; 2], DEPTH))
    }

    /// Decides what each object and screen pass wears, and starts loading it.
    fn cast(&mut self) {
        let scene = self.scene.clone();
        let mut before = std::mem::take(&mut self.items).into_iter();
        let castings = scene.assign_materials(&self.scene_file, self.this.program.material.domain, &self.project.file);
        for MaterialAssignment { index, object, graph, set } in castings {
            let mesh =
                object.map(|object| self.context.assets.mesh(&object.mesh, &self.scene_file, object.is_mirrored()));
            let old = before.next().filter(|old| old.graph == graph && old.mesh.is_some() == mesh.is_some());
            let is_stale = old.as_ref().is_none_or(|old| old.is_stale || old.set != set);
            let (instance, loading) = old.map(|old| (old.instance, old.loading)).unwrap_or_default();
            self.items.push(DrawItem { index, mesh, graph, set, instance, is_stale, loading });
        }
        let mut before = std::mem::take(&mut self.others);
        for file in self.items.iter().filter_map(|item| item.graph.as_ref()) {
            if !self.others.contains_key(file) {
                let other = Other::load(&mut self.context, &mut self.imports, file, before.remove(file));
                self.others.insert(file.clone(), other);
            }
        }
        self.context.pipelines.trim();
    }

    /// Gives each item the best variant that is ready. Tells whether any item's changed.
    pub(crate) fn bind_materials(&mut self) -> bool {
        let this = self.this.compiled(&self.context);
        self.bind_materials_with(this)
    }

    /// Like [`SceneRenderer::bind_materials`]; until its pipeline is ready the graph is interpreted, if that passes `is_quick`.
    pub(crate) fn bind_or_interpret(&mut self, is_quick: impl Fn(&Arc<MaterialVariant>) -> bool) -> bool {
        let context = &mut self.context;
        let compiled = self.this.compiled(context);
        let this = compiled.or_else(|| self.this.interpreted(context, self.interpreter.as_mut()?).filter(is_quick));
        self.bind_materials_with(this)
    }

    pub(crate) fn bind_materials_with(&mut self, this: Option<Arc<MaterialVariant>>) -> bool {
        let context = &mut self.context;
        let mut changed = false;
        // Objects with no values of their own share their graph's buffers.
        let mut shared: FxHashMap<*const MaterialVariant, Arc<MaterialInstance>> = FxHashMap::default();
        for item in &mut self.items {
            item.mesh.iter().for_each(|mesh| _ = context.jobs.get(mesh));
            let variant = match &item.graph {
                None => this.clone(),
                Some(file) => self.others.get_mut(file).and_then(|other| other.look.as_mut().ok()?.compiled(context)),
            };
            let is_current = |variant: &Arc<MaterialVariant>| {
                !item.is_stale && item.instance.as_ref().is_some_and(|instance| Arc::ptr_eq(&instance.variant, variant))
            };
            let fits = |variant: &Arc<MaterialVariant>| variant.program.is_screen() == item.mesh.is_none();
            let Some(variant) = variant.filter(|variant| fits(variant) && !is_current(variant)) else { continue };
            let known = shared.get(&Arc::as_ptr(&variant)).filter(|_| item.set.is_empty()).cloned();
            match known.map_or_else(|| variant.bind(context, (&item.set, &self.scene_file)).map(Arc::new), Ok) {
                Ok(instance) => {
                    shared.extend(item.set.is_empty().then(|| (Arc::as_ptr(&variant), instance.clone())));
                    (item.instance, item.is_stale, item.loading, changed) = (Some(instance), false, Vec::new(), true);
                }
                Err(loading) => item.loading = loading,
            }
        }
        if changed {
            context.assets.trim();
        }
        context.jobs.get(&self.plain_shadow);
        changed
    }

    fn look_of(&self, item: &DrawItem) -> Result<&MaterialPipeline, &Problem> {
        item.graph.as_ref().map_or(Ok(&self.this), |file| self.others[file].look.as_ref())
    }

    /// Whether every item has something to draw with, or never will.
    pub(crate) fn can_draw(&self) -> bool {
        let is_ready = |item: &DrawItem| {
            let is_settled = item.loading.is_empty() && self.look_of(item).map_or(true, MaterialPipeline::is_settled);
            item.mesh.iter().all(|mesh| mesh.peek().is_some()) && (item.instance.is_some() || is_settled)
        };
        self.plain_shadow.peek().is_some() && self.items.iter().all(is_ready)
    }

    /// Whether no background work is left that could change the picture.
    pub(crate) fn is_loaded(&self) -> bool {
        self.can_draw()
            && self
                .items
                .iter()
                .all(|item| item.loading.is_empty() && self.look_of(item).map_or(true, MaterialPipeline::is_settled))
    }

    /// Waits for pipelines, images and meshes, and bakes the light volume if a graph reads it. Gives the warnings.
    pub fn finish_loading(&mut self) -> Result<Problems, Problems> {
        self.this.program.problems.clone().into_result()?;
        self.bind_materials();
        self.bake_for(self.needs())?;
        Problems([self.this.program.problems.0.clone(), self.problems()].concat()).into_result()
    }

    pub(crate) fn bake_for(&mut self, needs: ShaderRequirements) -> Result<(), Problem> {
        if needs.light_volume && self.light_volume.is_none() && self.scene.light_volume.is_some() {
            self.set_light_volume(&crate::scene::bake(&self.scene, &self.scene_file, |_| true)?);
        }
        Ok(())
    }

    /// What is wrong with the scene, its other graphs, and the images and pipelines of all. The compiler reports the rest.
    pub fn problems(&self) -> Vec<Problem> {
        let parts = self.items.iter().map(|item| LoadedPart {
            part: Part { scene_file: &self.scene_file, is_object: item.mesh.is_some(), index: item.index },
            set: &item.set,
            uses_this: item.graph.is_none(),
            program: self.look_of(item).map(|look| &*look.program),
            mesh_problem: item.mesh.as_ref().and_then(|mesh| mesh.peek()?.as_ref().err()),
        });
        let mut problems = validate(&self.scene, &self.scene_file, parts, self.needs());
        for item in &self.items {
            let Ok(look) = self.look_of(item) else { continue };
            let file = item.graph.as_ref().unwrap_or(&self.project.file);
            problems.extend(look.problem().map(|problem| problem.clone().in_file(file)));
            problems.extend(item.instance.iter().flat_map(|instance| instance.image_problems(file)));
        }
        problems.extend(self.this.loop_warning.clone().map(|problem| problem.in_file(&self.project.file)));
        Problems::from_iter(problems).0
    }

    /// The graph being shown, compiled again with other options.
    pub(crate) fn recompile(&self, goal: Goal, watch: Vec<crate::document::Wire>) -> Arc<Program> {
        Arc::new(compile(self.project.source(), &Options { goal, watch, live: self.this.program.is_live }))
    }
}

impl Other {
    /// Keeps `before` if no graph behind it has changed.
    fn load(context: &mut RenderContext, imports: &mut Imports, file: &Location, before: Option<Other>) -> Other {
        let graph = match imports.load_subgraph(file) {
            Ok(loaded) => loaded.graph.clone(),
            Err(problem) => return Other { look: Err(problem.clone()), sources: Vec::new() },
        };
        let used = imports.load_for(&graph, file);
        let sources: Vec<_> =
            used.iter().chain([file]).map(|file| imports.graph(file).map(|found| found.1.clone())).collect();
        let addresses = |sources: &[Option<Arc<Graph>>]| {
            sources.iter().map(|graph| graph.as_ref().map(Arc::as_ptr)).collect::<Vec<_>>()
        };
        before.filter(|before| addresses(&before.sources) == addresses(&sources)).unwrap_or_else(|| {
            let program = compile(Source { graph: &graph, file, imports }, &Options::default());
            Other { look: Ok(MaterialPipeline::new(context, Arc::new(program), Purpose::Picture)), sources }
        })
    }
}
