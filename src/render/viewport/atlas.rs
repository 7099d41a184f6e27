//! Draws one set of thumbnails in two steps: the values, and once their ranges have come back, their colours.

use super::picture::Picture;
use super::range::{Extent, ValueRange};
use crate::compile::IterationChoices;
use crate::document::Wire;
use crate::render::capture::passes::{TEXEL_BYTES, store_nearest, store_strongest};
use crate::render::capture::values::ValueCapture;
use crate::render::device::pacing::Work;
use crate::render::device::readback::Readback;
use crate::render::device::targets::{EXACT, Target, Targets};
use crate::render::scene::draw_item::Draw;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::overdraw;
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::{FLAT_CAMERA, View};
use glam::{Mat4, UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wgpu::BufferUsages;

const COLUMNS: u32 = 8;
/// A tile is measured in this many blocks, a square number.
const BLOCKS: u32 = 256;

/// A picture of each node's value: flat if it depends only on `uv` and the time, or else on the graph's own objects.
pub struct Thumbnails {
    pub atlas: Picture,
    /// Left, top, right and bottom in the atlas, 0 to 1. A wire that carries no number has none.
    pub tiles: FxHashMap<Wire, [f32; 4]>,
    /// One for each tile.
    pub captions: FxHashMap<Wire, Caption>,
    /// Of one tile, in pixels.
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    pub size: [u32; 2],
    /// The viewport's `previews_version` that they are of.
    pub version: u64,
    /// Whether they are of the graph and scene as last set.
    pub is_current: bool,
    /// Whether a range is wider than these values need, for the sake of earlier ones.
    pub(super) holds_ranges: bool,
    extents: FxHashMap<Wire, Extent>,
}

/// What it takes to read a thumbnail.
#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub range: ValueRange,
    /// The value of a float that is the same everywhere.
    pub constant: Option<f32>,
    pub has_non_finite: bool,
    /// That of each loop around the node, outermost first.
    pub iterations: SmallVec<[u32; 2]>,
}

struct Tile {
    wire: Wire,
    index: u32,
    width: u8,
    iterations: SmallVec<[u32; 2]>,
}

/// Values whose ranges are on their way back from the GPU.
pub(super) struct StoredValues {
    pub readback: Readback,
    results: wgpu::Buffer,
    tiles: Vec<Tile>,
    size: [u32; 2],
    atlas_size: [u32; 2],
    pub version: u64,
}

impl StoredValues {
    /// Records the commands for tiles of the view's size.
    pub fn record(
        capture: &ValueCapture,
        renderer: &SceneRenderer,
        view: &View,
        choices: &IterationChoices,
        version: u64,
    ) -> (StoredValues, Vec<wgpu::CommandBuffer>) {
        let gpu = renderer.gpu();
        let [width, height] = view.size;
        let count = (capture.values.len() as u32).max(1);
        let rows = count.div_ceil(COLUMNS);
        let atlas_size = [width * COLUMNS, height * rows];
        let texels = atlas_size[0] * atlas_size[1] + COLUMNS * rows;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        let results = gpu.empty_buffer("thumbnail values", texels as usize * TEXEL_BYTES, usage);
        let mut commands = store(capture, renderer, view, &results);

        let blocks = Target::new(gpu, "thumbnail ranges", [BLOCKS, count], EXACT);
        let mut encoder = gpu.encoder("thumbnail ranges");
        renderer.post.measure(&mut encoder, &results, view.size, &renderer.context.host.no_color, &blocks);
        let (readback, copy) = Readback::of_texture(gpu, &blocks.texture, [0, 0, BLOCKS, count]);
        commands.extend([encoder.finish(), copy]);

        let program = &capture.program;
        let tiles = capture.wires.iter().zip(&capture.values).zip(0..).filter_map(|((wire, id), index)| {
            let loops = program.previews.iterated.get(id.as_ref()?).into_iter().flat_map(|iterated| &iterated.loops);
            let iterations = loops.map(|(picked, _)| program.previews.loops[*picked].iteration(choices)).collect();
            Some(Tile { wire: wire.clone(), index, width: program[(*id)?].width(), iterations })
        });
        (StoredValues { readback, results, tiles: tiles.collect(), size: view.size, atlas_size, version }, commands)
    }

    /// Records the commands that draw the atlas, once the readback has arrived. If `is_moving`, the ranges of `old`
    /// only grow, so that a thumbnail's brightness does not pulse.
    pub fn lay_out(
        self,
        renderer: &SceneRenderer,
        old: Option<Thumbnails>,
        is_moving: bool,
    ) -> Option<(Thumbnails, wgpu::CommandBuffer)> {
        let gpu = renderer.gpu();
        let blocks: Vec<[f32; 4]> = self.readback.read(bytemuck::pod_collect_to_vec)?;
        let held = old.as_ref().filter(|_| is_moving).map(|old| &old.extents);
        let mut thumbnails = Thumbnails {
            atlas: Picture::reusing(old.as_ref().map(|old| old.atlas.clone()), gpu, self.atlas_size),
            tiles: FxHashMap::default(),
            captions: FxHashMap::default(),
            size: self.size,
            version: self.version,
            is_current: true,
            holds_ranges: false,
            extents: FxHashMap::default(),
        };
        let mut ranges = vec![[0.0, 1.0, 1.0, 0.0]; blocks.len() / BLOCKS as usize];
        for Tile { wire, index, width, iterations } in self.tiles {
            let blocks = &blocks[(index * BLOCKS) as usize..][..BLOCKS as usize];
            let own = Extent::of(blocks.iter().map(|block| [block[0], block[1]]));
            let extent = own.into_iter().chain(held.and_then(|held| held.get(&wire).copied())).reduce(Extent::union);
            let [own_range, range] = [own, extent].map(|it| it.map_or(ValueRange::UNIT, |it| it.range(width)));
            ranges[index as usize][..3].copy_from_slice(&range.for_shader(width));
            let constant = own.filter(|_| width == 1).and_then(Extent::constant);
            let has_non_finite = blocks.iter().any(|block| block[2] != 0.0);
            thumbnails.holds_ranges |= range != own_range;
            thumbnails.extents.extend(extent.map(|extent| (wire.clone(), extent)));
            thumbnails.captions.insert(wire.clone(), Caption { range, constant, has_non_finite, iterations });
            thumbnails.tiles.insert(wire, place_in_atlas(index, self.size, self.atlas_size));
        }

        let ranges = gpu.buffer("thumbnail ranges", bytemuck::cast_slice(&ranges), BufferUsages::COPY_SRC);
        let after_pixels = u64::from(self.atlas_size[0] * self.atlas_size[1]) * TEXEL_BYTES as u64;
        let mut encoder = gpu.encoder("thumbnail atlas");
        encoder.copy_buffer_to_buffer(&ranges, 0, &self.results, after_pixels, ranges.size());
        let unused = &renderer.context.host.no_color;
        renderer.post.tiles(&mut encoder, &self.results, self.size, unused, &thumbnails.atlas.target);
        Some((thumbnails, encoder.finish()))
    }
}

/// For one pixel of a thumbnail. Each layer of the graph's objects gives its coverage, and then one stores its values.
pub(super) fn work_of(capture: &ValueCapture, renderer: &SceneRenderer, view: &View) -> Work {
    let covering = renderer.own_draws(&capture.coverage_on_objects).into_iter();
    let clip_from_world = crop_to_own_objects(renderer, view) * view.clip_from_world();
    let placements = renderer.placements(view.time);
    overdraw::work_of(covering, &placements, clip_from_world, Vec2::element_product) + capture.storing_work()
}

fn store(
    capture: &ValueCapture,
    renderer: &SceneRenderer,
    view: &View,
    results: &wgpu::Buffer,
) -> Vec<wgpu::CommandBuffer> {
    let targets = Targets::new(renderer.gpu(), view.size);
    let mut commands = Vec::new();
    if !capture.on_objects.is_empty() {
        let options = FrameOptions { crop: crop_to_own_objects(renderer, view), ..capture.frame_options() };
        let mut frame = Frame::new(renderer, &targets, view, options);
        frame.backdrop();
        let draws = renderer.own_draws(&capture.on_objects);
        match capture.coverage {
            Some(coverage) => {
                let covering = renderer.own_draws(&capture.coverage_on_objects);
                store_strongest(&mut frame, coverage.material, covering, draws, results);
            }
            None => store_nearest(&mut frame, &draws, results),
        }
        commands.push(frame.finish());
    }
    if let Some((item, instance)) = &capture.on_plane {
        let options =
            FrameOptions { crop: Mat4::from_scale(Vec3::new(view.aspect(), 1.0, 1.0)), ..FrameOptions::default() };
        let mut frame = Frame::new(renderer, &targets, &View { camera: FLAT_CAMERA, ..*view }, options);
        store_nearest(&mut frame, &[Draw::new(item, instance)], results);
        commands.push(frame.finish());
    }
    commands
}

fn place_in_atlas(index: u32, size: [u32; 2], atlas_size: [u32; 2]) -> [f32; 4] {
    let size = UVec2::from(size).as_vec2();
    let atlas_size = UVec2::from(atlas_size).as_vec2();
    let corner = UVec2::new(index % COLUMNS, index / COLUMNS).as_vec2() * size;
    // Half a texel in, so that filtering does not reach the next tile.
    let low = (corner + 0.5) / atlas_size;
    let high = (corner + size - 0.5) / atlas_size;
    [low.x, low.y, high.x, high.y]
}

/// Enlarges the part of the view that the graph's objects fill.
fn crop_to_own_objects(renderer: &SceneRenderer, view: &View) -> Mat4 {
    let clip_from_world = view.clip_from_world();
    let placements = renderer.placements(view.time);
    let own = renderer.items.iter().filter(|item| item.graph.is_none() && item.mesh.is_some());
    let corners = own.flat_map(|item| placements[item.index].corners());
    let corners: Vec<_> = corners.map(|corner| clip_from_world * corner.extend(1.0)).collect();
    if corners.is_empty() || corners.iter().any(|corner| corner.w <= 0.0) {
        return Mat4::IDENTITY;
    }
    let seen = corners.iter().map(|corner| (corner.truncate().truncate() / corner.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
    let (low, high) = seen.fold((Vec2::ONE, Vec2::NEG_ONE), |(low, high), point| (low.min(point), high.max(point)));
    let zoom = (2.0 / (high - low).max_element()).min(16.0);
    Mat4::from_scale(Vec3::new(zoom, zoom, 1.0)) * Mat4::from_translation(-low.midpoint(high).extend(0.0))
}
