//! A scene's environment on the GPU. A panorama is prepared in the background, and the last one stays meanwhile.

use crate::base::{Location, Problem};
use crate::codegen::background_shader;
use crate::document::Material;
use crate::render::materials::assets::upload;
use crate::render::materials::context::RenderContext;
use crate::render::materials::pipelines::{Description, Pipeline, PipelineTask, Purpose};
use crate::scene::{Background, Environment, EnvironmentAtlas, EnvironmentUniform, Scene};
use crate::task::Task;
use std::sync::Arc;

/// How many panoramas stay prepared, for undo and for going back to a graph.
const KEPT: usize = 3;

pub struct GpuEnvironment {
    pub atlas: wgpu::TextureView,
    uniform: EnvironmentUniform,
}

type EnvironmentTask = Arc<Task<Arc<GpuEnvironment>>>;

struct Prepared {
    file: Location,
    sharp_width: usize,
    task: EnvironmentTask,
}

#[derive(Default)]
pub struct SceneEnvironment {
    /// The most recently wanted comes last.
    prepared: Vec<Prepared>,
    wanted: Option<EnvironmentTask>,
    shown: Option<Arc<GpuEnvironment>>,
    background: Option<PipelineTask>,
    /// The scene has been drawable, so its picture need not wait for another panorama.
    has_settled: bool,
    /// `shown` is what `wanted` gave, and the background's pipeline is built.
    is_loaded: bool,
}

impl SceneEnvironment {
    /// Starts loading what the scene asks for.
    pub fn request(&mut self, context: &mut RenderContext, scene: &Scene, scene_file: &Location) {
        let wanted = scene.environment.as_ref().map(|environment| self.task_for(context, environment, scene_file));
        self.is_loaded &= wanted.as_ref().map(Arc::as_ptr) == self.wanted.as_ref().map(Arc::as_ptr);
        self.wanted = wanted;
        if self.background.is_none() && shows_background(scene) {
            self.is_loaded = false;
            self.background = Some(context.pipelines.request(Description {
                label: "background".into(),
                source: background_shader().into(),
                bindings: Vec::new(),
                purpose: Purpose::Background,
                material: Material::default(),
            }));
        }
    }

    fn task_for(
        &mut self,
        context: &RenderContext,
        environment: &Environment,
        scene_file: &Location,
    ) -> EnvironmentTask {
        let file = scene_file.join(&environment.image);
        let sharp_width = environment.sharp_width();
        let known = self.prepared.iter().position(|known| known.file == file && known.sharp_width >= sharp_width);
        let prepared = known.map(|index| self.prepared.remove(index)).unwrap_or_else(|| {
            let (gpu, theirs) = (context.gpu.clone(), file.clone());
            let task = context.tasks.spawn("preparing a panorama", move || {
                let loaded = EnvironmentAtlas::load(&theirs, sharp_width)?;
                let atlas = gpu.checked(|| upload(&gpu, "environment", &loaded.image, false))?;
                Ok(Arc::new(GpuEnvironment { atlas, uniform: loaded.uniform }))
            });
            Prepared { file, sharp_width, task: Arc::new(task) }
        });
        self.prepared.drain(..self.prepared.len().saturating_sub(KEPT - 1));
        self.prepared.push_mut(prepared).task.clone()
    }

    /// Call for another scene, which must not be seen in the light of the last.
    pub fn clear(&mut self) {
        self.shown = None;
        self.has_settled = false;
        self.is_loaded = false;
    }

    /// Tells whether anything was read from the file.
    pub fn forget(&mut self, file: &Location) -> bool {
        let count = self.prepared.len();
        self.prepared.retain(|prepared| prepared.file != *file);
        self.prepared.len() < count
    }

    /// Takes in what has loaded, and tells whether the picture would change.
    pub fn update(&mut self, context: &RenderContext) -> bool {
        let has_background = self.background.iter().all(|task| context.result_of(task).is_some());
        let has_panorama = self.wanted.iter().all(|task| context.result_of(task).is_some());
        if self.is_loaded || !has_background || !has_panorama {
            return false;
        }
        self.is_loaded = true;
        self.has_settled = true;
        self.shown = self.wanted.as_ref().and_then(|task| task.peek()?.clone().ok());
        self.wanted.is_some()
    }

    pub fn can_draw(&self) -> bool {
        self.has_settled
    }

    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Why the panorama cannot be read.
    pub fn problem(&self) -> Option<&Problem> {
        self.wanted.as_ref()?.peek()?.as_ref().err()
    }

    /// What to bind for the scene.
    pub fn bindings(&self, scene: &Scene) -> Option<(EnvironmentUniform, &wgpu::TextureView)> {
        let shown = self.shown.as_ref()?;
        Some((shown.uniform.with_settings(scene.environment.as_ref()?), &shown.atlas))
    }

    /// What draws the scene's background, if that is its panorama.
    pub fn background(&self, scene: &Scene) -> Option<&Pipeline> {
        let pipeline = self.background.as_ref()?.peek()?.as_deref().ok()?;
        (shows_background(scene) && self.shown.is_some()).then_some(pipeline)
    }
}

fn shows_background(scene: &Scene) -> bool {
    scene.environment.as_ref().is_some_and(|environment| environment.background != Background::Hidden)
}
