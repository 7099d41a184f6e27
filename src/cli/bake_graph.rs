//! `fogwire bake-texture` and `fogwire bake-six-way`.

use super::console::{baking, report};
use super::values::{ValueArguments, number};
use super::view::pair;
use crate::bake::{Baked, FlipbookRecipe, Format, Part, Recipe, Shape, Subject, TextureRecipe};
use crate::base::{Location, Problem, Problems, refuse_inputs};
use crate::document::{Document, Graph, Wire};
use crate::edit::Editing;
use crate::export::input_files;
use crate::project::Project;
use crate::render::Gpu;
use crate::scene::{Scene, scene_of};
use glam::Vec3;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
struct Source {
    graph: PathBuf,
    /// The scene whose object the graph is baked on, instead of its own
    #[arg(long)]
    scene: Option<PathBuf>,
    #[command(flatten)]
    values: ValueArguments,
    /// The moment to bake, or a flipbook's first
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = number, allow_negative_numbers = true)]
    time: f32,
    /// Replace files that already exist
    #[arg(short, long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct TextureArguments {
    #[command(flatten)]
    source: Source,
    /// The output to bake
    #[arg(long, value_name = "ID[.PORT]")]
    node: String,
    /// A .png for 8 bits or an .exr for floats; any other name gains the ending that the values need
    #[arg(short, long, value_name = "IMAGE")]
    output: PathBuf,
    /// In texels: by default 512x512, or 64 for the square slices of a volume
    #[arg(long, value_name = "N|WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Bake a 3D texture of this many height slices over a box of Position, instead of a 2D one over the UVs
    #[arg(long, value_name = "N")]
    slices: Option<u32>,
    /// The box's low and high corners; by default those of the graph's march, or else of its objects
    #[arg(long = "box", value_name = "X,Y,Z,X,Y,Z", value_parser = corners, allow_hyphen_values = true, requires = "slices")]
    bounds: Option<[Vec3; 2]>,
    /// Store a 2D texture's values as they are, even if they look like a colour
    #[arg(long, conflicts_with_all = ["color", "slices"])]
    data: bool,
    /// Store a 2D texture's values as a colour, in sRGB if they have 8 bits
    #[arg(long, conflicts_with = "slices")]
    color: bool,
    /// Also write a copy of the graph that reads the image in the node's place
    #[arg(long, value_name = "GRAPH")]
    replaced: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct FlipbookArguments {
    #[command(flatten)]
    source: Source,
    /// The graph to write, NAME.ron; NAME_positive.png and NAME_negative.png go beside it
    #[arg(short, long, value_name = "GRAPH")]
    output: PathBuf,
    /// The Raymarch or Lit Volume, or a subgraph that holds one, if the graph has several
    #[arg(long, value_name = "ID")]
    node: Option<String>,
    /// A frame's side in texels: by default 128, or 256 if nothing changes with time
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Columns and rows of frames: by default 8x8, or 1x1 if nothing changes with time
    #[arg(long, value_name = "CxR", value_parser = size)]
    grid: Option<[u32; 2]>,
    /// When the frames end: by default 4 seconds after --time
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_negative_numbers = true)]
    until: Option<f32>,
    /// Make the last frame lead back to the first
    #[arg(long = "loop")]
    loops: bool,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let square = || text.trim().parse().ok().map(|side| [side; 2]);
    pair(text, &['x', 'X', '×']).or_else(square).ok_or("give a whole number, or two such as 8x4")
}

fn corners(text: &str) -> Result<[Vec3; 2], String> {
    match text.split(',').map(number).collect::<Result<Vec<_>, _>>()?.as_chunks() {
        (&[low, high], []) => Ok([Vec3::from_array(low), Vec3::from_array(high)]),
        _ => Err("give six numbers: the low corner, and then the high one".into()),
    }
}

pub fn texture(arguments: TextureArguments) -> Result<(), Problems> {
    let TextureArguments { source, output, size, slices, bounds, replaced, .. } = &arguments;
    let subject = source.load()?;
    let shape = match (*slices, *size) {
        (None, size) => Shape::Flat { size: size.unwrap_or([512; 2]) },
        (Some(_), Some([width, height])) if width != height => {
            return Err(Problem::error("a volume's slices are square, so give --size one number").into());
        }
        (Some(slices), size) => Shape::Solid { side: size.map_or(64, |[side, _]| side), slices, bounds: *bounds },
    };
    let part = Part::of(&subject.project, &Wire::parse(&arguments.node))?;
    let wire = part.wire.clone();
    if let Some(path) = replaced {
        if let Some(cause) = part.mismatch(slices.is_some()) {
            let problem = Problem::error(format!("no image can take the place of `{wire}`: {cause}"));
            return Err(problem.in_file(&subject.project.file).into());
        }
        require_graph_name(path)?;
        refuse_inputs([path], &input_files(&subject.project, &subject.scene, &subject.scene_file))?;
    }
    let is_color = arguments.color || part.is_color && !arguments.data;
    let recipe =
        Recipe::Texture(TextureRecipe { part, shape, format: Format::of(output), is_color, time: source.time });
    let mut existing = recipe.check(&subject, output)?;
    existing.extend(replaced.clone().filter(|path| path.symlink_metadata().is_ok()));
    let mut baked = source.bake(&recipe, &subject, output, &existing)?;
    if let Some((path, image)) = replaced.as_ref().zip(baked.image.as_ref()) {
        let Project { graph, file, mut imports } = subject.project;
        let mut document = Document::new(Graph::clone(&graph));
        Editing { document: &mut document, file: &file, imports: &mut imports }.replace_with_image(&wire, image);
        let mut graph = document.graph().clone();
        graph.relocate(&file, &Location::new(path));
        baked.files.push((path.clone(), graph.to_ron().into_bytes()));
    }
    finish(&baked, &existing)
}

pub fn flipbook(arguments: FlipbookArguments) -> Result<(), Problems> {
    let FlipbookArguments { source, output, node, size, grid, until, loops } = arguments;
    require_graph_name(&output)?;
    let subject = source.load()?;
    let usual = FlipbookRecipe::usual(&subject, node.map(Into::into))?;
    let recipe = Recipe::Flipbook(FlipbookRecipe {
        side: size.unwrap_or(usual.side),
        grid: grid.unwrap_or(usual.grid),
        start: source.time,
        duration: until.map_or(usual.duration, |until| until - source.time),
        loops,
        ..usual
    });
    let existing = recipe.check(&subject, &output)?;
    finish(&source.bake(&recipe, &subject, &output, &existing)?, &existing)
}

fn require_graph_name(path: &Path) -> Result<(), Problem> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        return Ok(());
    }
    Err(Problem::error("this is to be a graph, so its name must end in .ron").in_file(&Location::new(path)))
}

fn finish(baked: &Baked, replaceable: &[PathBuf]) -> Result<(), Problems> {
    baked.write(replaceable)?;
    report(&baked.warnings);
    baked.files.iter().for_each(|(path, _)| eprintln!("Wrote {}", path.display()));
    Ok(())
}

impl Source {
    fn load(&self) -> Result<Subject, Problem> {
        let mut project = Project::load(&Location::new(&self.graph))?;
        self.values.apply(&mut project)?;
        let scene_file = self.scene.as_ref().map_or_else(|| scene_of(&project.graph, &project.file), Location::new);
        Ok(Subject { project, scene: Arc::new(Scene::load(&scene_file)?), scene_file })
    }

    fn bake(&self, recipe: &Recipe, subject: &Subject, path: &Path, existing: &[PathBuf]) -> Result<Baked, Problems> {
        if !self.force && !existing.is_empty() {
            let names: Vec<_> = existing.iter().map(|path| format!("`{}`", Location::new(path))).collect();
            let problem = Problem::error(format!("baking would replace {}, so nothing was written", names.join(", ")));
            return Err(problem.with_help("choose another name, or add --force").into());
        }
        let gpu = Gpu::new()?;
        baking(|mut progress| recipe.bake(&gpu, subject, path, &mut progress))
    }
}
