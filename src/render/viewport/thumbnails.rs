//! A small picture of each node's value: coarse while things change, and sharp once they are still.

use super::picture::Picture;
use crate::document::Wire;
use crate::render::capture::values::{CaptureKind, Readiness, TEXEL_BYTES, ValueCapture, store};
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::{Estimate, Pacer};
use crate::render::device::submitter::{Fence, Submitter};
use crate::render::device::targets::Targets;
use crate::render::scene::draw_item::Draw;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::{FLAT_CAMERA, View};
use glam::{Mat4, UVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};
use wgpu::BufferUsages;

const COLUMNS: u32 = 8;
/// The sizes to choose from, in eighths of the one asked for.
const EIGHTHS: [u32; 5] = [8, 6, 4, 2, 1];

/// A picture of each node's value: flat if it depends only on `uv` and the time, or else on the graph's own objects.
pub struct Thumbnails {
    pub atlas: Picture,
    /// Left, top, right and bottom in the atlas, 0 to 1. A wire that carries no number has none.
    pub tiles: FxHashMap<Wire, [f32; 4]>,
    /// Of one tile, in pixels.
    pub size: [u32; 2],
    /// Whether they are of the graph and scene as last set.
    pub is_current: bool,
}

/// What thumbnails are wanted, and whether this is a good time for them.
pub struct ThumbnailRequest<'a> {
    pub wires: &'a [Wire],
    /// Its size is that of one thumbnail.
    pub view: View,
    /// The viewport's picture is waiting for its turn, and comes first.
    pub picture_is_due: bool,
    /// The viewport's picture is final, and nothing has changed for a while.
    pub is_idle: bool,
}

struct LastDrawing {
    view: View,
    at: Instant,
    fence: Fence,
}

#[derive(Default)]
pub struct ThumbnailPainter {
    pub thumbnails: Option<Thumbnails>,
    /// Whether there is more to draw, later.
    pub is_unfinished: bool,
    capture: Option<ValueCapture>,
    /// Whether `capture` has been drawn since anything changed.
    is_drawn: bool,
    last: Option<LastDrawing>,
}

impl ThumbnailPainter {
    /// Call when the graph, a value, the scene or an image has changed.
    pub fn outdate(&mut self) {
        self.is_drawn = false;
        if let Some(capture) = &mut self.capture {
            capture.unbind();
        }
        if let Some(thumbnails) = &mut self.thumbnails {
            thumbnails.is_current = false;
        }
    }

    #[cfg(feature = "internals")]
    pub fn reads_time(&self) -> bool {
        self.capture.as_ref().is_some_and(|capture| capture.requirements().time)
    }

    pub fn update(
        &mut self,
        renderer: &mut SceneRenderer,
        request: ThumbnailRequest,
        pacer: &Pacer,
        submitter: &mut Submitter,
    ) {
        let is_for_others = |capture: &mut ValueCapture| {
            capture.wires != request.wires || !std::sync::Arc::ptr_eq(&capture.program, renderer.program())
        };
        if self.capture.take_if(is_for_others).is_some() {
            self.is_drawn = false;
        }
        let new = || ValueCapture::new(renderer.program(), request.wires, CaptureKind::Thumbnails);
        let capture = self.capture.get_or_insert_with(new);
        let readiness = capture.get_ready(renderer);
        self.is_unfinished = readiness != Readiness::Impossible;
        match readiness {
            Readiness::Ready => {}
            Readiness::Waiting => return,
            Readiness::Impossible => return self.thumbnails = None,
        }

        let moves = capture.requirements().time || renderer.scene().moves();
        let view = View { time: if moves { request.view.time } else { 0.0 }, ..request.view };
        let within = |seconds: f64, eighths: &[u32]| {
            let sizes = eighths.iter().map(|eighths| view.size.map(|side| (side * eighths / 8).max(1)));
            sizes.into_iter().find(|size| pacer.seconds(capture.work().over(*size)) <= seconds)
        };
        let Some(best_size) = within(pacer.idle_seconds(), &EIGHTHS) else {
            self.is_unfinished = false;
            return self.thumbnails = None;
        };
        let quick_size = within(pacer.frame_seconds * 2.0, &EIGHTHS).or(within(pacer.idle_seconds(), &[1]));
        let shown = self.thumbnails.as_ref().filter(|_| self.is_drawn).zip(self.last.as_ref());
        let size = match shown {
            Some((shown, last)) if last.view == view && shown.size[0] >= best_size[0] => {
                return self.is_unfinished = false;
            }
            Some((_, last)) if last.view == view => request.is_idle.then_some(best_size),
            // While things only move, the viewport comes first.
            Some((_, last)) if last.view.size == view.size && last.at.elapsed() < rest(renderer.gpu(), pacer) => None,
            _ => quick_size,
        };
        // One set at a time.
        let has_turn = !request.picture_is_due && self.last.as_ref().is_none_or(|last| last.fence.get().is_some());
        if let Some(size) = size.filter(|_| has_turn) {
            let was_warm = capture.is_warm();
            let old_atlas = self.thumbnails.take().map(|old| old.atlas);
            let (mut thumbnails, commands) = draw(capture, renderer, &View { size, ..view }, old_atlas);
            let estimate = Estimate { work: capture.work().over(size), budget_seconds: pacer.frame_seconds * 2.0 };
            let fence = submitter.submit(commands, was_warm.then_some(estimate), Vec::new());
            thumbnails.atlas.count_drawing();
            self.is_drawn = true;
            self.thumbnails = Some(thumbnails);
            self.last = Some(LastDrawing { view, at: Instant::now(), fence });
        }
    }
}

/// The least time between two sets while the camera or the time moves.
fn rest(gpu: &Gpu, pacer: &Pacer) -> Duration {
    Duration::from_secs_f64(pacer.frame_seconds * if gpu.is_software() { 10.0 } else { 2.0 })
}

/// Records the commands for tiles of the view's size.
fn draw(
    capture: &ValueCapture,
    renderer: &SceneRenderer,
    view: &View,
    old_atlas: Option<Picture>,
) -> (Thumbnails, Vec<wgpu::CommandBuffer>) {
    let gpu = renderer.gpu();
    let [width, height] = view.size;
    let rows = (capture.values.len() as u32).div_ceil(COLUMNS).max(1);
    let atlas_size = [width * COLUMNS, height * rows];
    let atlas = Picture::reusing(old_atlas, gpu, atlas_size);
    let bytes = (atlas_size[0] * atlas_size[1]) as usize * TEXEL_BYTES;
    let results = gpu.empty_buffer("thumbnail values", bytes, BufferUsages::STORAGE);
    let targets = Targets::new(gpu, view.size);
    let region = [0, 0, width, height];
    let mut commands = Vec::new();
    if !capture.on_objects.is_empty() {
        let crop = crop_to_own_objects(renderer, view);
        let options = FrameOptions { crop, requirements: capture.requirements(), ..FrameOptions::default() };
        let mut frame = Frame::new(renderer, &targets, view, options);
        frame.backdrop();
        store(&mut frame, &renderer.own_draws(&capture.on_objects), region, CaptureKind::Thumbnails, &results);
        commands.extend(frame.finish().0);
    }
    if let Some((item, instance)) = &capture.on_plane {
        let options =
            FrameOptions { crop: Mat4::from_scale(Vec3::new(view.aspect(), 1.0, 1.0)), ..FrameOptions::default() };
        let mut frame = Frame::new(renderer, &targets, &View { camera: FLAT_CAMERA, ..*view }, options);
        store(&mut frame, &[Draw::new(item, instance)], region, CaptureKind::Thumbnails, &results);
        commands.extend(frame.finish().0);
    }
    let mut encoder = gpu.encoder("thumbnail atlas");
    renderer.post.tiles(&mut encoder, &results, view.size, &renderer.context.host.no_color, &atlas.target);
    commands.push(encoder.finish());

    let tile_size = UVec2::from(view.size).as_vec2();
    let atlas_size = UVec2::from(atlas_size).as_vec2();
    let mut tiles = FxHashMap::default();
    for ((wire, _), index) in capture.wires.iter().zip(&capture.values).zip(0..).filter(|((_, id), _)| id.is_some()) {
        let corner = UVec2::new(index % COLUMNS, index / COLUMNS).as_vec2() * tile_size;
        // Half a texel in, so that filtering does not reach the next tile.
        let low = (corner + 0.5) / atlas_size;
        let high = (corner + tile_size - 0.5) / atlas_size;
        tiles.insert(wire.clone(), [low.x, low.y, high.x, high.y]);
    }
    (Thumbnails { atlas, tiles, size: view.size, is_current: true }, commands)
}

/// Enlarges the part of the view that the graph's objects fill.
fn crop_to_own_objects(renderer: &SceneRenderer, view: &View) -> Mat4 {
    let clip_from_world = view.camera.clip_from_view(view.aspect(), 1.0) * view.camera.world_from_view().inverse();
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
