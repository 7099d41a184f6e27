//! What all of a scene's materials are drawn with.

use super::assets::Assets;
use super::host::Host;
use super::pipelines::Pipelines;
use crate::base::Problem;
use crate::render::device::gpu::Gpu;
use crate::task::{Task, TaskPool, Wake};
use std::sync::Arc;

/// Two, so that one slow task does not hold up a quick one.
const THREADS: usize = 2;

pub struct RenderContext {
    pub gpu: Gpu,
    pub host: Arc<Host>,
    pub tasks: TaskPool,
    pub pipelines: Pipelines,
    pub assets: Assets,
    /// Whether asking for a task's result waits for it.
    is_blocking: bool,
}

impl RenderContext {
    /// With no `wake` to call when a task ends, each is waited for.
    pub fn new(gpu: &Gpu, wake: Option<Wake>) -> RenderContext {
        let is_blocking = wake.is_none();
        let tasks = TaskPool::new("renderer", THREADS, wake.unwrap_or_else(|| Arc::new(|| {})));
        let host = Arc::new(Host::new(gpu));
        RenderContext {
            pipelines: Pipelines::new(gpu, &host, &tasks),
            assets: Assets::new(gpu, &tasks),
            gpu: gpu.clone(),
            host,
            tasks,
            is_blocking,
        }
    }

    /// The result, if it is there or tasks are waited for.
    pub fn result_of<'a, T>(&self, task: &'a Task<T>) -> Option<&'a Result<T, Problem>> {
        if self.is_blocking { Some(task.wait()) } else { task.peek() }
    }
}
