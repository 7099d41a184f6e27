//! What all of a scene's materials are drawn with.

use super::assets::Assets;
use super::host::Host;
use super::pipelines::Pipelines;
use crate::base::Problem;
use crate::render::device::gpu::Gpu;
use crate::task::{Task, TaskPool, Wake};
use std::sync::Arc;

/// A driver cannot be stopped once it is compiling, so pipelines that are no longer wanted keep their threads.
const PIPELINE_THREADS: usize = 8;
/// Two, so that one slow file does not hold up a quick one. More would only take memory.
const ASSET_THREADS: usize = 2;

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
        let tasks = TaskPool::new("renderer", PIPELINE_THREADS, wake.unwrap_or_else(|| Arc::new(|| {})));
        let host = Arc::new(Host::new(gpu));
        RenderContext {
            pipelines: Pipelines::new(gpu, &host, &tasks),
            assets: Assets::new(gpu, &TaskPool::new("assets", ASSET_THREADS, tasks.wake().clone())),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Location;
    use crate::compile::Options;
    use crate::document::Graph;
    use crate::project::Project;
    use crate::render::materials::compiled::CompiledGraph;
    use crate::render::materials::material_pipeline::MaterialPipeline;
    use crate::render::materials::pipelines::Purpose;
    use std::sync::{Barrier, mpsc};

    #[test]
    fn a_pipeline_is_built_while_four_unwanted_builds_go_on() {
        let mut context = RenderContext::new(&Gpu::new().unwrap(), None);
        let mut releases = Vec::new();
        for _ in 0..4 {
            let (started, (release, released)) = (Arc::new(Barrier::new(2)), mpsc::channel::<()>());
            let seen = started.clone();
            let _unwanted = context.tasks.spawn("stalling", move || Ok((started.wait(), released.recv())));
            seen.wait();
            releases.push(release);
        }
        let graph = CompiledGraph::new(Project::new(Graph::blank(), Location::new("a.ron")), &Options::default());
        assert!(MaterialPipeline::new(&mut context, graph.into(), Purpose::Picture).compiled(&context).is_some());
    }
}
