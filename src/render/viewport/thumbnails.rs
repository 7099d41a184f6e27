//! A small picture of each node's value.

use super::picture::Picture;
use crate::document::Wire;
use crate::render::capture::values::{TEXEL_BYTES, ValueCapture, store};
use crate::render::device::pacing::Pacer;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::Targets;
use crate::render::scene::frame::{Draw, Frame, FrameOptions, View};
use crate::render::scene::renderer::{FLAT_CAMERA, SceneRenderer};
use glam::{Mat4, Vec2, Vec3};
use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

const COLUMNS: u32 = 8;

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

impl ValueCapture {
    /// Draws thumbnails of at most `size`, as large as a frame has time for.
    pub fn draw_thumbnails(
        &self,
        renderer: &SceneRenderer,
        view: &View,
        size: [u32; 2],
        (pacer, submitter): (&Pacer, &mut Submitter),
        thumbnails: &mut Option<Thumbnails>,
    ) {
        let gpu = renderer.gpu();
        let sizes = [4, 3, 2, 1].map(|quarters| size.map(|side| (side * quarters / 4).max(1)));
        let in_time =
            |size: &[u32; 2], frames: f64| pacer.seconds(self.work().over(*size)) <= pacer.frame_seconds * frames;
        let tiny = size.map(|side| side.div_ceil(8));
        let Some(size) = sizes.into_iter().find(|size| in_time(size, 2.0)).or(in_time(&tiny, 20.0).then_some(tiny))
        else {
            return *thumbnails = None;
        };
        let rows = (self.program.watched.len() as u32).div_ceil(COLUMNS).max(1);
        let atlas_size = [size[0] * COLUMNS, size[1] * rows];
        let mut atlas = Picture::reusing(thumbnails.take().map(|old| old.atlas), gpu, atlas_size);
        let results = gpu.empty_buffer((atlas_size[0] * atlas_size[1]) as usize * TEXEL_BYTES, BufferUsages::STORAGE);
        let (targets, view, work) = (
            Targets::new(gpu, size),
            View { size, ..*view },
            self.is_warm().then(|| (self.work().over(size), pacer.frame_seconds * 2.0)),
        );
        let region = [0, 0, size[0], size[1]];
        let mut commands = Vec::new();
        if !self.on_objects.is_empty() {
            let options = FrameOptions {
                crop: crop_to_own_objects(renderer, &view),
                needs: self.needs(),
                ..FrameOptions::default()
            };
            let mut frame = Frame::new(renderer, &targets, &view, options);
            frame.backdrop();
            store(renderer, &mut frame, &targets, &renderer.own_draws(&self.on_objects), (region, true), &results);
            commands.extend(frame.finish().0);
        }
        if let Some((item, instance)) = &self.on_plane {
            let options =
                FrameOptions { crop: Mat4::from_scale(Vec3::new(view.aspect(), 1.0, 1.0)), ..FrameOptions::default() };
            let mut frame = Frame::new(renderer, &targets, &View { camera: FLAT_CAMERA, ..view }, options);
            store(renderer, &mut frame, &targets, &[Draw { item, instance }], (region, true), &results);
            commands.extend(frame.finish().0);
        }
        let mut encoder = gpu.encoder();
        renderer.post.tiles(&mut encoder, &results, size, &renderer.context.host.no_color, &atlas.target);
        commands.push(encoder.finish());
        submitter.submit(commands, work, Vec::new());
        atlas.count_drawing();

        // Half a texel in, so that filtering does not reach the next tile.
        let (tile, atlas_size) =
            (Vec2::from(size.map(|side| side as f32)), Vec2::from(atlas_size.map(|side| side as f32)));
        let tiles = self.wires.iter().zip(&self.program.watched).zip(0..).filter(|((_, id), _)| id.is_some()).map(
            |((wire, _), index)| {
                let corner = Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32) * tile;
                let (low, high) = ((corner + 0.5) / atlas_size, (corner + tile - 0.5) / atlas_size);
                (wire.clone(), [low.x, low.y, high.x, high.y])
            },
        );
        *thumbnails = Some(Thumbnails { atlas, tiles: tiles.collect(), size, is_current: true });
    }
}

/// Enlarges the part of the view that the graph's objects fill.
fn crop_to_own_objects(renderer: &SceneRenderer, view: &View) -> Mat4 {
    let clip_from_world = view.camera.clip_from_view(view.aspect(), 1.0) * view.camera.world_from_view().inverse();
    let placements = renderer.placements(view.time);
    let own_draws = renderer.items.iter().filter(|item| item.graph.is_none() && item.mesh.is_some());
    let corners: Vec<_> = own_draws
        .flat_map(|item| placements[item.index].corners())
        .map(|corner| clip_from_world * corner.extend(1.0))
        .collect();
    if corners.is_empty() || corners.iter().any(|corner| corner.w <= 0.0) {
        return Mat4::IDENTITY;
    }
    let seen = corners.iter().map(|corner| (corner.truncate().truncate() / corner.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
    let (low, high) = seen.fold((Vec2::ONE, Vec2::NEG_ONE), |(low, high), point| (low.min(point), high.max(point)));
    let zoom = (2.0 / (high - low).max_element()).min(16.0);
    Mat4::from_scale(Vec3::new(zoom, zoom, 1.0)) * Mat4::from_translation(-low.midpoint(high).extend(0.0))
}
