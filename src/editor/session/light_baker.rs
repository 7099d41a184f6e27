//! Bakes a scene's light in the background, and again whenever the scene or a model in it has changed.

use crate::base::{Location, Problem};
use crate::scene::{self, BakedVolume, Scene};
use crate::task::{Task, TaskPool};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Default)]
pub struct LightBaker {
    /// The scene that the last bake was started for.
    started: Option<Arc<Scene>>,
    task: Option<Task<BakedVolume>>,
    /// The share that is done, as the bits of a float. The bake stops once nothing else holds this.
    progress: Arc<AtomicU32>,
    /// The last bake to finish, which stays in use while the next one runs.
    pub result: Option<Arc<BakedVolume>>,
    pub problem: Option<Problem>,
}

impl LightBaker {
    /// Abandons any bake that is under way.
    pub(super) fn start(&mut self, pool: &TaskPool, scene: Arc<Scene>, file: Location) {
        self.started = Some(scene.clone());
        self.progress = Arc::default();
        let progress = Arc::downgrade(&self.progress);
        let report = move |share: f32| {
            progress.upgrade().inspect(|progress| progress.store(share.to_bits(), Ordering::Relaxed)).is_some()
        };
        self.task = Some(pool.spawn("baking the light", move || scene::bake(&scene, &file, report)));
    }

    pub(super) fn collect(&mut self) {
        match Task::take_result(&mut self.task) {
            Some(Ok(bake)) => {
                self.result = Some(Arc::new(bake));
                self.problem = None;
            }
            Some(Err(problem)) => self.problem = Some(problem),
            None => {}
        }
    }

    /// Call when a model has changed on disk.
    pub(super) fn outdate(&mut self) {
        self.started = None;
    }

    /// Whether anything that casts light or shadow has changed since the last bake was started.
    pub(super) fn is_stale(&self, scene: &Arc<Scene>) -> bool {
        self.started.as_ref().is_none_or(|old| {
            !Arc::ptr_eq(old, scene)
                && (&old.lights, &old.objects, old.ambient, &old.environment, old.light_volume)
                    != (&scene.lights, &scene.objects, scene.ambient, &scene.environment, scene.light_volume)
        })
    }

    /// From 0 to 1, while a bake runs.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|_| f32::from_bits(self.progress.load(Ordering::Relaxed)))
    }
}
