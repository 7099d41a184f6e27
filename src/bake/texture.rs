//! Bakes one output of a node over the UV square, or over a box of Position.

use super::march::March;
use super::output::{Baked, Progress, report};
use super::part::Part;
use super::pixels::{exr, png, tiles};
use super::stage::{MAX_SIDE, Sheet, Stage, Subject, add, as_plain_surface, expression, feed, vector};
use crate::base::{Location, Problem, Problems, Texture, Value, Volume, Wrap};
use crate::document::{Graph, Input, Node};
use crate::edit::BakedImage;
use crate::project::Project;
use crate::render::Gpu;
use crate::scene::MAX_IMAGE_SIDE;
use glam::{Vec3, vec2};
use image::Rgba32FImage;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const MAX_VOXELS_A_SIDE: u32 = 256;
/// Textures of floats are held as half floats.
const LARGEST_FLOAT: f32 = 65_504.0;
/// Values no further than this outside 0 to 1 fit 8 bits.
const HALF_A_CODE: f32 = 0.5 / 255.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Flat {
        size: [u32; 2],
    },
    /// With no `bounds`, the box is that of the graph's march, or else of its objects.
    Solid {
        side: u32,
        slices: u32,
        bounds: Option<[Vec3; 2]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// 8 bits if every value is from 0 to 1, and else floats.
    Automatic,
    Bytes,
    Floats,
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Format {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" => Format::Bytes,
            Some(extension) if extension == "exr" => Format::Floats,
            _ => Format::Automatic,
        }
    }

    fn name_of(self, path: &Path) -> PathBuf {
        let extension = if self == Format::Floats { "exr" } else { "png" };
        match Format::of(path) {
            named if named == self => path.to_owned(),
            Format::Automatic => path.with_added_extension(extension),
            _ => path.with_extension(extension),
        }
    }
}

#[derive(Clone, Debug)]
pub struct TextureRecipe {
    pub part: Part,
    pub shape: Shape,
    pub format: Format,
    /// Whether 8 bits are sRGB. Those of a volume always are.
    pub is_color: bool,
    /// In seconds.
    pub time: f32,
}

impl TextureRecipe {
    pub fn is_volume(&self) -> bool {
        matches!(self.shape, Shape::Solid { .. })
    }

    pub fn check(&self) -> Result<(), Problem> {
        let fault = match self.shape {
            Shape::Flat { size: [width, height] } if [width, height].iter().any(|it| !(1..=MAX_SIDE).contains(it)) => {
                format!("the size {width}x{height} is past the limit: each side can be 1 to {MAX_SIDE} texels")
            }
            Shape::Solid { side, slices, .. }
                if [side, slices].iter().any(|it| !(1..=MAX_VOXELS_A_SIDE).contains(it)) =>
            {
                format!("a volume can have 1 to {MAX_VOXELS_A_SIDE} voxels a side, and as many slices")
            }
            Shape::Solid { side, slices, .. } if side * slices > MAX_IMAGE_SIDE => {
                format!("{slices} slices of {side} make a strip wider than the limit of {MAX_IMAGE_SIDE} texels")
            }
            Shape::Solid { bounds: Some([low, high]), .. } if !low.cmplt(high).all() => {
                "the box's low corner must be below its high corner on every axis".into()
            }
            _ => return Ok(()),
        };
        Err(Problem::error(fault))
    }

    pub(super) fn outputs(&self, path: &Path) -> Vec<PathBuf> {
        let formats = [Format::Bytes, Format::Floats].into_iter();
        formats.filter(|it| [Format::Automatic, *it].contains(&self.format)).map(|it| it.name_of(path)).collect()
    }

    pub(super) fn bake(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        path: &Path,
        progress: Progress,
    ) -> Result<Baked, Problems> {
        report(progress, 0.0)?;
        let (mut values, bounds) = match self.shape {
            Shape::Flat { size } => (self.draw_flat(gpu, subject, size)?, None),
            Shape::Solid { side, slices, bounds } => {
                let bounds = match (bounds, March::all(&subject.project, None).first()) {
                    (Some(bounds), _) => bounds,
                    (None, Some(march)) => march.bounds(gpu, subject, self.time)?,
                    (None, None) => subject.bounds()?,
                };
                (self.draw_strip(gpu, subject, [side, slices], bounds, progress)?, Some(bounds))
            }
        };
        report(progress, 1.0)?;

        let mut warnings = Vec::from_iter(self.part.mismatch(self.is_volume()));
        if values.iter().any(|value| value.is_nan() || value.abs() > LARGEST_FLOAT) {
            warnings.push(format!("values beyond {LARGEST_FLOAT} are held to that, and NaN is stored as 0"));
            values
                .iter_mut()
                .for_each(|it| *it = if it.is_nan() { 0.0 } else { it.clamp(-LARGEST_FLOAT, LARGEST_FLOAT) });
        }
        let width = self.part.width;
        let used = values.pixels().flat_map(|pixel| &pixel.0[..width.into()]);
        let (low, high) = used.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(*value), high.max(*value)));
        let fits = low >= -HALF_A_CODE && high <= 1.0 + HALF_A_CODE;
        let format = match self.format {
            Format::Automatic if fits => Format::Bytes,
            Format::Automatic => Format::Floats,
            chosen => chosen,
        };
        if format == Format::Bytes && !fits {
            warnings.push(format!("its values run from {low} to {high}, and 8 bits clip them to 0 and 1: use .exr"));
        }

        let is_color = self.is_color || self.is_volume();
        let value = match self.shape {
            Shape::Solid { slices, .. } => Value::Volume(Volume { path: String::new(), slices }),
            Shape::Flat { .. } => {
                let wrap = if tiles(&values) { Wrap::Repeat } else { Wrap::Clamp };
                Value::Texture(Texture { srgb: is_color, always_srgb: is_color, wrap, ..Texture::new("") })
            }
        };
        let bytes = if format == Format::Bytes { png(&values, width, is_color) } else { exr(values, width, is_color) }?;
        let path = format.name_of(path);
        let file = Location::new(&path);
        let warnings = warnings.into_iter().map(|message| Problem::warning(message).in_file(&file)).collect();
        Ok(Baked { files: vec![(path, bytes)], warnings, image: Some(BakedImage { file, value, width, bounds }) })
    }

    fn draw_flat(&self, gpu: &Gpu, subject: &Subject, size: [u32; 2]) -> Result<Rgba32FImage, Problems> {
        let sheet = Sheet { centre: Vec3::ZERO, size: vec2(size[0] as f32 / size[1] as f32, 1.0) };
        let shown = (for_each_texel(&subject.project), self.part.wire.clone());
        Stage::new(gpu, subject, shown, sheet, subject.scene.lights.clone())?.draw(size, 0.0, self.time)
    }

    /// The sheet is one unit for each slice, and the camera's place along it tells the slice's height.
    fn draw_strip(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        [side, slices]: [u32; 2],
        [low, high]: [Vec3; 2],
        progress: Progress,
    ) -> Result<Rgba32FImage, Problems> {
        let mut project = for_each_texel(&subject.project);
        let graph = Arc::make_mut(&mut project.graph);
        let point = expression(format!("mix(low, high, vec3f(pixel.x, eye.x / {slices}.0 + 0.5, pixel.y))"))
            .with("low", vector(low))
            .with("high", vector(high))
            .with("pixel", feed(graph, Node::new("screen_uv"), ""))
            .with("eye", feed(graph, Node::new("camera_position"), ""));
        let point = feed(graph, point, "");
        let wire =
            add(graph, Node::new("at").with("value", Input::Wire(self.part.wire.clone())).with("position", point));
        let sheet = Sheet { centre: Vec3::ZERO, size: vec2(slices as f32, 1.0) };
        let mut stage = Stage::new(gpu, subject, (project, wire), sheet, subject.scene.lights.clone())?;
        let mut strip = Rgba32FImage::new(side * slices, side);
        for slice in 0..slices {
            report(progress, slice as f32 / slices as f32)?;
            let picture = stage.draw([side; 2], slice as f32 + 0.5 - slices as f32 / 2.0, self.time)?;
            image::imageops::replace(&mut strip, &picture, (slice * side).into(), 0);
        }
        Ok(strip)
    }
}

/// The graph with nothing computed per vertex, and with a Local Position that follows an At.
fn for_each_texel(project: &Project) -> Project {
    let rewrite = |graph: &mut Graph| {
        for node in graph.nodes.values_mut() {
            match node.op.as_str() {
                "per_vertex" => node.op = "reroute".into(),
                "local_position" => node.op = "world_to_object".into(),
                _ => {}
            }
        }
    };
    let mut project = as_plain_surface(project);
    rewrite(Arc::make_mut(&mut project.graph));
    for file in project.imports.load_for(&project.graph, &project.file) {
        if let Ok(subgraph) = project.imports.subgraph(&file) {
            let mut graph = Graph::clone(&subgraph.graph);
            rewrite(&mut graph);
            project.imports.replace(&file, Arc::new(graph));
        }
    }
    project
}
