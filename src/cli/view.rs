//! The options that `render` and `probe` share, and the renderer that they describe.

use super::console::report;
use crate::base::{Location, Problem, Problems, Value, refuse_inputs};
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
    /// Give a parameter another value
    #[arg(long, value_name = "NAME=NUMBER[,NUMBER...]", value_parser = setting)]
    set: Vec<Setting>,
}

/// One `--set`.
#[derive(Clone)]
struct Setting {
    name: String,
    value: Value,
}

pub fn number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a finite number"))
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

fn setting(text: &str) -> Result<Setting, String> {
    let (name, numbers) = text.rsplit_once('=').ok_or("give a name and a value, such as strength=2")?;
    let components = numbers.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    Ok(Setting { name: name.to_owned(), value: Value::from_components(&components).ok_or("give one to four numbers")? })
}

impl ViewArguments {
    /// Loads everything and reports the warnings. With `flat`, the graph fills the picture with its UV square.
    ///
    /// It fails, before any other work, if one of `outputs` is a file that the view uses.
    pub fn open(&self, flat: bool, outputs: &[PathBuf]) -> Result<(SceneRenderer, View), Problems> {
        crate::render::check_size(self.size)?;
        let file = Location::new(&self.graph);
        let mut graph = Graph::load(&file)?;
        for setting in &self.set {
            setting.apply(&mut graph).map_err(|problem| problem.in_file(&file))?;
        }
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

impl Setting {
    fn apply(&self, graph: &mut Graph) -> Result<(), Problem> {
        let Setting { name, value } = self;
        let Some(param) = graph.params.get_mut(name.as_str()) else {
            let problem = Problem::error(format!("--set: the graph has no parameter `{name}`"));
            return Err(problem.offer(name, graph.params.keys().map(|name| name.as_str())));
        };
        let given = value.components().len();
        let is_rgb = given == 3 && matches!(param.value, Value::Color(_));
        let fits = given == 1 || given == param.value.components().len() || is_rgb;
        match param.value.replaced_by(value) {
            Some(replaced) if fits => param.value = replaced,
            _ => {
                let kind = crate::library::Type::of(&param.value).name();
                let numbers = if given == 1 { "number" } else { "numbers" };
                return Err(Problem::error(format!("--set: `{name}` is a {kind}, which {given} {numbers} cannot set")));
            }
        }
        Ok(())
    }
}
