//! The options that `render` and `probe` share, and the renderer that they describe.

use super::console::report;
use super::values::{ValueArguments, number};
use crate::base::{Location, Problem, Problems, refuse_inputs};
use crate::compile::{Options, compile};
use crate::document::Graph;
use crate::export::input_files;
use crate::project::Project;
use crate::render::{Gpu, SceneRenderer, View};
use crate::scene::{Scene, scene_of};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct ViewArguments {
    graph: PathBuf,
    /// The scene to show the graph in, instead of its own
    #[arg(long)]
    scene: Option<PathBuf>,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = number, allow_negative_numbers = true)]
    pub time: f32,
    #[command(flatten)]
    values: ValueArguments,
}

/// Two whole numbers with one of `separators` between them.
pub fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &['x', 'X', '×'])
        .filter(|size| !size.contains(&0))
        .ok_or("give the width and height in pixels, such as 1280x720")
}

impl ViewArguments {
    /// Loads everything and reports the warnings. With `flat`, the graph fills the picture with its UV square.
    ///
    /// It fails, before any other work, if one of `outputs` is a file that the view uses.
    pub fn open(&self, flat: bool, outputs: &[PathBuf]) -> Result<(SceneRenderer, View), Problems> {
        crate::render::check_size(self.size)?;
        let file = Location::new(&self.graph);
        let mut graph = Graph::load(&file)?;
        let scene_file = match &self.scene {
            Some(path) => Location::new(path),
            // The flat scene is in no file, and must not be taken for the graph's own.
            None if flat => file.clone(),
            None => scene_of(&graph, &file),
        };
        if flat {
            graph.settings.material.cull = crate::document::Cull::Off;
        }
        let mut project = Project::new(graph, file);

        let scene = if flat { crate::render::flat_scene(self.size) } else { Scene::load(&scene_file)? };
        if !outputs.is_empty() {
            refuse_inputs(outputs, &input_files(&project, &scene, &scene_file))?;
        }
        self.values.apply(&mut project)?;
        // The graph's own scene is not shown then, so it is no error if it is missing.
        if self.scene.is_some() || flat {
            Arc::make_mut(&mut project.graph).settings.scene = None;
        }
        // What is wrong with the graph matters more than whether this machine has an adapter.
        let graph_first = |missing: Problem| {
            compile(project.source(), &Options::default()).problems.into_result().err().unwrap_or(missing.into())
        };
        let mut renderer = SceneRenderer::new(&Gpu::new().map_err(graph_first)?, project, Arc::new(scene), scene_file);
        report(&renderer.finish_loading()?);
        let view = renderer.view(self.size, self.time);
        Ok((renderer, view))
    }
}
