//! Bakes a scene's light on another thread, and again whenever the scene has changed.

use super::task::Task;
use crate::base::{Location, Problem};
use crate::scene::{self, BakedVolume, Scene};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Default)]
pub struct Baker {
    /// The scene that the last bake was started for.
    started: Option<Arc<Scene>>,
    task: Option<Task<Result<BakedVolume, Problem>>>,
    /// The share that is done, as the bits of a float. The thread stops once nothing else holds this.
    progress: Arc<AtomicU32>,
    /// The last bake to finish, which stays in use while the next one runs.
    pub result: Option<Arc<BakedVolume>>,
    pub problem: Option<Problem>,
}

impl Baker {
    /// Abandons any bake that is under way.
    pub fn start(&mut self, ctx: &egui::Context, scene: &Arc<Scene>, file: &Location) {
        self.started = Some(scene.clone());
        self.progress = Arc::default();
        let (scene, file, progress, window) =
            (scene.clone(), file.clone(), Arc::downgrade(&self.progress), ctx.clone());
        let report = move |share: f32| {
            window.request_repaint_after_secs(0.1);
            progress.upgrade().inspect(|progress| progress.store(share.to_bits(), Ordering::Relaxed)).is_some()
        };
        self.task = Some(Task::spawn(ctx, move || scene::bake(&scene, &file, report)));
    }

    /// Call every frame. A bake that is under way may finish first, so that a long drag shows its light as it goes.
    pub fn update(&mut self, ctx: &egui::Context, scene: &Arc<Scene>, file: &Location, wanted: bool, dragging: bool) {
        match Task::finish(&mut self.task) {
            Some(Ok(bake)) => (self.result, self.problem) = (Some(Arc::new(bake)), None),
            Some(Err(problem)) => self.problem = Some(problem),
            None => {}
        }
        if wanted && scene.light_volume.is_some() && self.is_stale(scene) && (self.task.is_none() || !dragging) {
            self.start(ctx, scene, file);
        }
    }

    /// Whether anything that casts light or shadow has changed since the last bake was started.
    fn is_stale(&self, scene: &Arc<Scene>) -> bool {
        self.started.as_ref().is_none_or(|old| {
            !Arc::ptr_eq(old, scene)
                && (&old.lights, &old.objects, old.ambient, old.light_volume)
                    != (&scene.lights, &scene.objects, scene.ambient, scene.light_volume)
        })
    }

    /// From 0 to 1, while a bake runs.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|_| f32::from_bits(self.progress.load(Ordering::Relaxed)))
    }
}
