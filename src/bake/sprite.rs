//! The graph that draws a baked flipbook: the shipped six-way smoke, with other values.

use super::flipbook::FlipbookRecipe;
use crate::base::{Gradient, Location, Problem, Value};
use crate::document::Graph;
use crate::project::Project;
use glam::{Vec3, Vec4};
use image::Rgba32FImage;
use std::path::Path;

const TEMPLATE: &str = "builtin:six_way_smoke";
const SCENE: &str = "builtin:six_way_stage";
const GLOW_STOPS: usize = 9;

pub struct Sprite<'a> {
    pub recipe: &'a FlipbookRecipe,
    pub tint: Vec3,
    pub glow: Gradient,
}

impl Sprite<'_> {
    /// As it is to be saved at `path`. `sheets` are the positive one and the negative one.
    pub fn graph(self, source: &Project, path: &Path, sheets: [&Path; 2]) -> Result<Graph, Problem> {
        let mut graph = Graph::load(&Location::new(TEMPLATE))?;
        let own_name = Some(source.graph.settings.name.as_str()).filter(|name| !name.is_empty());
        let name = own_name.map_or_else(|| source.file.stem(), Into::into);
        graph.settings.name = format!("{name}, six-way");
        graph.settings.doc = "A baked volume on particles, lit from six sides by the scene's lights.".into();
        graph.settings.scene = Some(SCENE.into());
        graph.presets.clear();
        for (param, sheet) in ["positive", "negative"].into_iter().zip(sheets) {
            *graph.params[param].value.path_mut().expect("a texture") =
                Location::new(path).refer_to(&Location::new(sheet));
        }
        let FlipbookRecipe { grid: [columns, rows], duration, loops, .. } = *self.recipe;
        for (param, value) in [
            ("columns", Value::Int(columns as i32)),
            ("rows", Value::Int(rows as i32)),
            ("seconds", Value::Float(duration)),
            ("loops", Value::Bool(loops)),
            ("tint", Value::Color(rounded(self.tint))),
            ("glow", Value::Gradient(self.glow)),
        ] {
            graph.params[param].value = value;
        }
        Ok(graph)
    }
}

/// The colour for each brightness, where 1 is `peak`: the mean hue of the texels near that brightness.
pub fn glow_gradient(frames: &[Rgba32FImage], peak: f32) -> Gradient {
    let last = (GLOW_STOPS - 1) as f32;
    let mut hues = [Vec4::ZERO; GLOW_STOPS];
    for texel in frames.iter().flat_map(Rgba32FImage::pixels) {
        let color = Vec3::from_slice(&texel.0).max(Vec3::ZERO);
        let brightness = color.max_element();
        if brightness > 0.0 {
            hues[(brightness / peak * last).clamp(1.0, last).round() as usize] += color.extend(brightness) * texel[3];
        }
    }
    let known = hues.iter().enumerate().filter(|(_, sum)| sum.w > 0.0).map(|(index, sum)| {
        let place = index as f32 / last;
        (place, rounded(sum.truncate() / sum.w * place * peak))
    });
    let mut stops: Vec<_> = [(0.0, rounded(Vec3::ZERO))].into_iter().chain(known).collect();
    if stops.len() == 1 {
        stops.push((1.0, rounded(Vec3::ZERO)));
    }
    Gradient { stops, ..Gradient::default() }
}

/// Opaque, and short to read.
fn rounded(color: Vec3) -> [f32; 4] {
    ((color * 1e4).round() / 1e4).extend(1.0).into()
}
