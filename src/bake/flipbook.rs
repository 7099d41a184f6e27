//! Bakes a marched volume to two sheets of frames, lit from six sides, in the layout of Unity's six-way lighting.
//!
//! Lit Volume does the lighting. A red, a green and a blue sun on a grey volume give three sides in one picture.

use super::march::March;
use super::output::{Baked, Progress, report};
use super::part::Part;
use super::pixels::{fill_clear, png};
use super::sprite::{Sprite, glow_gradient};
use super::stage::{MAX_SIDE, Sheet, Stage, Subject, add, expression, feed};
use crate::base::{Name, Problem, Problems, Value};
use crate::document::{Graph, Input, Node, display_name};
use crate::render::Gpu;
use crate::scene::Light;
use glam::{Vec2, Vec3, Vec4};
use image::Rgba32FImage;
use image::imageops::replace;
use std::path::{Path, PathBuf};

/// The most columns, and the most rows.
pub const MAX_GRID: u32 = 16;
/// Six sides cannot hold a narrower lobe of scattering: light between them would be far too bright.
const MAX_ANISOTROPY: f32 = 0.4;
/// Toward the lights of the first sheet's red, green and blue: right, top and back.
const POSITIVE_SIDES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::NEG_Z];
/// Below this alpha, a texel is stored as clear.
const CLEAR: f32 = 0.5 / 255.0;
const SHAPE_PORTS: [&str; 4] = ["density", "box_min", "box_max", "steps"];

#[derive(Clone, Debug)]
pub struct FlipbookRecipe {
    /// The march, or a subgraph that holds it. By default, the first that reaches the output.
    pub node: Option<Name>,
    /// Of one frame, in texels.
    pub side: u32,
    /// Columns and rows.
    pub grid: [u32; 2],
    /// In seconds.
    pub start: f32,
    pub duration: f32,
    /// Whether the last frame leads back to the first.
    pub loops: bool,
}

/// The two sheets, and then the graph that draws them.
pub(super) fn outputs(graph: &Path) -> [PathBuf; 3] {
    let sheet = |ending: &str| {
        let mut name = graph.file_stem().unwrap_or_default().to_owned();
        name.push(ending);
        graph.with_file_name(name)
    };
    [sheet("_positive.png"), sheet("_negative.png"), graph.to_owned()]
}

impl FlipbookRecipe {
    /// The usual settings: one frame if nothing changes with time.
    pub fn usual(subject: &Subject, node: Option<Name>) -> Result<FlipbookRecipe, Problems> {
        let recipe = FlipbookRecipe { node, side: 128, grid: [8, 8], start: 0.0, duration: 4.0, loops: false };
        let march = &recipe.marches(subject)?[0];
        let (project, wire) = march.extended(&subject.project, |graph| with_alpha(graph, march.node.clone()));
        let keys = project.graph.animated_params().next().is_some();
        let moves = keys || Part::of(&project, &wire)?.changes_with_time;
        Ok(if moves { recipe } else { FlipbookRecipe { side: 256, grid: [1, 1], ..recipe } })
    }

    /// Whether the graph, or its `node`, has something to bake.
    #[cfg(feature = "editor")]
    pub fn suits(subject: &Subject, node: Option<&Name>) -> bool {
        !March::all(&subject.project, node).is_empty()
    }

    /// At least one.
    fn marches(&self, subject: &Subject) -> Result<Vec<March>, Problem> {
        let project = &subject.project;
        let marches = March::all(project, self.node.as_ref());
        let problem = match &self.node {
            _ if !marches.is_empty() => return Ok(marches),
            Some(id) if !project.graph.nodes.contains_key(id) => Problem::error(format!("there is no node `{id}`"))
                .offer(id, project.graph.nodes.keys().map(Name::as_str)),
            Some(id) => Problem::error(format!("`{}` is no Raymarch or Lit Volume, and holds none", display_name(id))),
            None => Problem::error("no Raymarch or Lit Volume reaches the output, so there is no volume to bake"),
        };
        Err(problem.in_file(&project.file))
    }

    /// Why these settings cannot be baked.
    pub fn fault(&self) -> Option<String> {
        let FlipbookRecipe { side, grid: [columns, rows], .. } = *self;
        if [columns, rows].iter().any(|count| !(1..=MAX_GRID).contains(count)) {
            Some(format!("a flipbook can have 1 to {MAX_GRID} columns, and as many rows"))
        } else if !(1..=MAX_SIDE / columns.max(rows)).contains(&side) {
            Some(format!("{columns}x{rows} frames of {side} texels pass the limit of {MAX_SIDE} texels a side"))
        } else if self.duration > 0.0 && (self.start + 2.0 * self.duration).is_finite() {
            None
        } else {
            Some("the flipbook must end after it starts".into())
        }
    }

    pub(super) fn check(&self, subject: &Subject) -> Result<(), Problem> {
        self.fault().map_or_else(|| self.marches(subject).map(drop), |fault| Err(Problem::error(fault)))
    }

    pub(super) fn bake(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        path: &Path,
        progress: Progress,
    ) -> Result<Baked, Problems> {
        report(progress, 0.0)?;
        let marches = self.marches(subject)?;
        let march = &marches[0];
        let [low, high] = march.bounds(gpu, subject, self.start)?;
        let sheet = Sheet {
            centre: low.midpoint(high).with_z(high.z),
            size: Vec2::splat((high - low).truncate().max_element()),
        };
        let stage = |build: &dyn Fn(&mut Graph) -> Node, lights| {
            Stage::new(gpu, subject, march.extended(&subject.project, build), sheet, lights)
        };
        let glow = march.node.inputs.get(if march.is_lit() { "emission" } else { "color" });
        let colored = |graph: &mut Graph, color: Input| {
            with_alpha(graph, march.copy("raymarch", &SHAPE_PORTS).with("color", color))
        };

        // With no light to march toward, the glow takes about a fifth of the time of a lit sheet.
        let total = if glow.is_some() { 2.2 } else { 2.0 };
        let mut frames = |mut stage: Stage, from: f32, length: f32| {
            self.frames(&mut stage, &mut |share| progress((from + share * length) / total))
        };
        let mut positive = frames(stage(&|graph| lit_grey(graph, march), suns(1.0))?, 0.0, 1.0)?;
        let mut negative = frames(stage(&|graph| lit_grey(graph, march), suns(-1.0))?, 1.0, 1.0)?;
        let glows = match glow {
            Some(glow) => frames(stage(&|graph| colored(graph, glow.clone()), Vec::new())?, 2.0, 0.2)?,
            None => Vec::new(),
        };
        let mut tint = Vec3::ONE;
        if let Some(albedo) = march.node.inputs.get("albedo") {
            let hue = |graph: &mut Graph| {
                let hue = of_color(graph, "color / max(max(color.x, color.y), max(color.z, 1e-6))", albedo);
                colored(graph, hue)
            };
            tint = mean_color(&stage(&hue, Vec::new())?.draw([32; 2], 0.0, self.start + self.duration / 2.0)?);
        }

        let mut warnings = Vec::new();
        if marches.len() > 1 {
            warnings.push(format!("only `{}` was baked, of {} volumes", march.name(), marches.len()));
        }
        if positive.iter().flat_map(Rgba32FImage::pixels).all(|texel| texel[3] < CLEAR) {
            warnings.push("every frame is clear: the density is 0 all over the box".into());
        }
        // 8 bits end at 1, so anything brighter is stored dimmer and the tint makes up for it.
        let peak = brightest(&positive).max(brightest(&negative)).max(1.0);
        let peak_glow = brightest(&glows);
        for (index, (positive, negative)) in positive.iter_mut().zip(&mut negative).enumerate() {
            let alphas = positive.clone();
            for frame in [&mut *positive, &mut *negative] {
                frame.pixels_mut().flat_map(|texel| &mut texel.0[..3]).for_each(|light| *light /= peak);
                fill_clear(frame, |x, y| alphas[(x, y)][3] < CLEAR);
            }
            for (x, y, texel) in negative.enumerate_pixels_mut() {
                let glow = glows.get(index).map_or(0.0, |frame| Vec3::from_slice(&frame[(x, y)].0).max_element());
                texel[3] = glow / peak_glow.max(f32::MIN_POSITIVE);
            }
        }

        // A Raymarch's colour is most often lighting, which the six sides replace, unless it is brighter than white.
        let shown_glows = if march.is_lit() || peak_glow > 1.001 { &glows[..] } else { &[] };
        let sprite = Sprite { recipe: self, tint: tint * peak, glow: glow_gradient(shown_glows, peak_glow) };
        let [positive_path, negative_path, graph_path] = outputs(path);
        let graph = sprite.graph(&subject.project, &graph_path, [&positive_path, &negative_path])?;
        let files = vec![
            (positive_path, png(&self.sheet(&positive), 4, true)?),
            (negative_path, png(&self.sheet(&negative), 4, true)?),
            (graph_path, graph.to_ron().into_bytes()),
        ];
        let warnings = warnings.into_iter().map(|message| Problem::warning(message).in_file(&subject.project.file));
        report(progress, 1.0)?;
        Ok(Baked { files, warnings: warnings.collect(), image: None })
    }

    /// To loop, the first half fades in from what would follow the last frame.
    fn frames(&self, stage: &mut Stage, progress: Progress) -> Result<Vec<Rgba32FImage>, Problems> {
        let count = self.grid[0] * self.grid[1];
        let faded = if self.loops { count / 2 } else { 0 };
        let mut frames = Vec::new();
        for index in 0..count {
            report(progress, (index + index.min(faded)) as f32 / (count + faded) as f32)?;
            let time = self.start + self.duration * index as f32 / count as f32;
            let mut frame = stage.draw([self.side; 2], 0.0, time)?;
            if index < faded {
                let later = stage.draw([self.side; 2], 0.0, time + self.duration)?;
                let share = (index + 1) as f32 / (faded + 1) as f32;
                for (own, later) in frame.pixels_mut().zip(later.pixels()) {
                    own.0 = faded_by_alpha(later.0.into(), own.0.into(), share).into();
                }
            }
            frame.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
            frames.push(frame);
        }
        Ok(frames)
    }

    /// Along the rows from the top left.
    fn sheet(&self, frames: &[Rgba32FImage]) -> Rgba32FImage {
        let [columns, rows] = self.grid;
        let mut sheet = Rgba32FImage::new(self.side * columns, self.side * rows);
        for (index, frame) in (0..).zip(frames) {
            replace(&mut sheet, frame, (index % columns * self.side).into(), (index / columns * self.side).into());
        }
        sheet
    }
}

/// Red, green and blue, from the positive sides or, with a `sign` of -1, from the negative ones.
fn suns(sign: f32) -> Vec<Light> {
    POSITIVE_SIDES
        .into_iter()
        .zip(Vec3::AXES)
        .map(|(side, color)| Light::Sun { direction: -sign * side, color })
        .collect()
}

/// The march's density under Lit Volume, with no hue and no emission.
fn lit_grey(graph: &mut Graph, march: &March) -> Node {
    let ports = [&SHAPE_PORTS[..], &["multiple_scattering", "shadow_steps"]].concat();
    let mut lit = march.copy("lit_volume", &ports).with("light_samples", Value::Int(1));
    if let Some(albedo) = march.node.inputs.get("albedo") {
        lit = lit.with("albedo", of_color(graph, "max(max(color.x, color.y), color.z)", albedo));
    }
    if let Some(anisotropy) = march.node.inputs.get("anisotropy") {
        let held = format!("clamp(color.x, -{MAX_ANISOTROPY}, {MAX_ANISOTROPY})");
        lit = lit.with("anisotropy", of_color(graph, &held, anisotropy));
    }
    with_alpha(graph, lit)
}

/// An expression of `color`, which is `input` at three components.
fn of_color(graph: &mut Graph, text: &str, input: &Input) -> Input {
    let color = feed(graph, Node::new("vec3").with("value", input.clone()), "");
    feed(graph, expression(text).with("color", color), "")
}

/// A march's two outputs as one.
fn with_alpha(graph: &mut Graph, march: Node) -> Node {
    let id = add(graph, march).node;
    let output = |port: &str| Input::wire(&format!("{id}.{port}"));
    expression("vec4f(color, alpha)").with("color", output("color")).with("alpha", output("alpha"))
}

fn faded_by_alpha(from: Vec4, to: Vec4, share: f32) -> Vec4 {
    let sum = (from.with_w(1.0) * from.w).lerp(to.with_w(1.0) * to.w, share);
    (sum / sum.w.max(f32::MIN_POSITIVE)).with_w(sum.w)
}

fn mean_color(frame: &Rgba32FImage) -> Vec3 {
    let sum: Vec4 = frame.pixels().map(|texel| Vec4::from(texel.0).with_w(1.0) * texel[3]).sum();
    if sum.w > 0.0 && sum.is_finite() { sum.truncate() / sum.w } else { Vec3::ONE }
}

/// Of the texels that can be seen.
fn brightest(frames: &[Rgba32FImage]) -> f32 {
    let seen = frames.iter().flat_map(Rgba32FImage::pixels).filter(|texel| texel[3] >= CLEAR);
    seen.map(|texel| Vec3::from_slice(&texel.0).max_element()).fold(0.0, f32::max)
}
