//! The passes of `shaders/render/capture.wgsl`, which decide whose values a pixel stores where surfaces overlap.

use crate::document::{Blend, Material};
use crate::render::materials::pipelines::results_layout;
use crate::render::scene::draw_item::Draw;
use crate::render::scene::frame::{Attachments, Frame};
use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

/// Of one stored value, and of one entry of the layers.
pub const TEXEL_BYTES: usize = 16;
/// How many layers a thumbnail has room for, as a mean over its pixels.
const MEAN_LAYERS: u32 = 64;

/// As the shader numbers them.
#[derive(Clone, Copy)]
enum Phase {
    FindNearest = 0,
    ListLayers = 1,
    StoreChosen = 2,
    StoreEveryLayer = 3,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Settings {
    region: [u32; 4],
    phase: u32,
    tiles: u32,
    entries: u32,
    sorts_by_depth: u32,
    tests_depth: u32,
    back_faces_first: u32,
    padding: [u32; 2],
}

/// A layer's entry, as [`store_every_layer`] leaves it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LayerEntry {
    /// Higher for one that lies over another.
    pub key: [u32; 2],
    /// [`Draw::order`].
    pub draw: u32,
    /// 1 if an opaque object is in front of it.
    pub is_hidden: u32,
}

/// The entries before those of the layers, if there is one pixel. The first starts with the number of layers.
pub const HEADER_ENTRIES: usize = 2;

struct Passes<'a> {
    settings: Settings,
    layers: wgpu::Buffer,
    results: &'a wgpu::Buffer,
}

impl<'a> Passes<'a> {
    /// With no `material`, the nearest surface hides the others and the scene hides none.
    fn new(
        frame: &Frame,
        region: [u32; 4],
        material: Option<Material>,
        layers_per_pixel: u32,
        results: &'a wgpu::Buffer,
    ) -> Passes<'a> {
        let entries = 1 + region[2] * region[3] * (1 + layers_per_pixel);
        let settings = Settings {
            region,
            entries,
            sorts_by_depth: material.is_none_or(|material| material.blend == Blend::Opaque).into(),
            tests_depth: material.is_some_and(|material| material.depth_test).into(),
            back_faces_first: material.is_some_and(|material| material.draws_back_faces_first()).into(),
            ..Settings::default()
        };
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let layers = frame.renderer.gpu().empty_buffer("layers", entries as usize * TEXEL_BYTES, usage);
        Passes { settings, layers, results }
    }

    fn run(&self, frame: &mut Frame, phase: Phase, draws: &[Draw]) {
        let gpu = frame.renderer.gpu();
        let settings = Settings { phase: phase as u32, ..self.settings };
        let settings = gpu.uniform_buffer("capture settings", bytemuck::bytes_of(&settings));
        let unused = gpu.empty_buffer("no layers", TEXEL_BYTES, BufferUsages::STORAGE);
        let (written, read) = match phase {
            Phase::StoreChosen => (&unused, &self.layers),
            _ => (&self.layers, &unused),
        };
        let buffers = [&settings, written, self.results, read].map(wgpu::Buffer::as_entire_binding);
        let group = gpu.bind("captured values", &results_layout(gpu), buffers);
        frame.options.scissor = Some(self.settings.region);
        let into = Attachments { color: Some((&frame.targets.color, None)), depth: None };
        frame.pass("capture values", into, draws, Some(group.into()));
    }
}

fn whole(frame: &Frame) -> [u32; 4] {
    let [width, height] = frame.targets.size();
    [0, 0, width, height]
}

/// Stores each pixel's values on its nearest surface.
pub fn store_nearest(frame: &mut Frame, draws: &[Draw], results: &wgpu::Buffer) {
    let passes = Passes::new(frame, whole(frame), None, 0, results);
    passes.run(frame, Phase::FindNearest, draws);
    passes.run(frame, Phase::StoreChosen, draws);
}

/// Stores each pixel's values on the surface that has the largest share of it. `coverage` are the same objects as
/// `draws`, and store their weight and opacity.
pub fn store_strongest(
    frame: &mut Frame,
    material: Material,
    coverage: Vec<Draw>,
    draws: Vec<Draw>,
    results: &wgpu::Buffer,
) {
    let passes = Passes::new(frame, whole(frame), Some(material), MEAN_LAYERS, results);
    let coverage = frame.in_draw_order(coverage);
    passes.run(frame, Phase::ListLayers, &coverage);
    let renderer = frame.renderer;
    let unused = &renderer.context.host.no_color;
    renderer.post.choose_layers(&mut frame.encoder, &passes.layers, unused, &frame.targets.color);
    let draws = frame.in_draw_order(draws);
    passes.run(frame, Phase::StoreChosen, &draws);
}

/// Stores `tiles` values for each surface at one pixel, for as many as `results` has room. Gives their entries.
pub fn store_every_layer(
    frame: &mut Frame,
    material: Option<Material>,
    draws: &[Draw],
    [x, y]: [u32; 2],
    tiles: usize,
    results: &wgpu::Buffer,
) -> wgpu::Buffer {
    let room = results.size() as usize / (tiles * TEXEL_BYTES);
    let mut passes = Passes::new(frame, [x, y, 1, 1], material, room as u32, results);
    passes.settings.tiles = tiles as u32;
    passes.run(frame, Phase::StoreEveryLayer, draws);
    passes.layers
}
