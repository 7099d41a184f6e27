//! What an interpreted picture takes over from earlier ones, since most edits change neither: the G-buffer and the
//! shadow map. So its time depends on the pixels and not on the triangles.

use super::draw_item::{Draw, DrawItem};
use super::frame::Frame;
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, G_BUFFER, Target};
use crate::render::materials::pipelines::g_buffer_layout;
use crate::render::materials::variant::MaterialInstance;
use crate::scene::Scene;
use glam::Mat4;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, MutexGuard, PoisonError};

/// All that decides what a pass of meshes draws.
struct Contents {
    scene: Arc<Scene>,
    digest: u64,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Contents) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.digest == other.digest
    }
}

struct GBuffer {
    depth: Target,
    /// Two targets for each pass.
    passes: Vec<[Target; 2]>,
    group: Arc<wgpu::BindGroup>,
    contents: Option<Contents>,
}

impl GBuffer {
    fn new(gpu: &Gpu, size: [u32; 2], passes: u32) -> GBuffer {
        let depth = Target::new(gpu, "G-buffer depth", size, DEPTH);
        let passes =
            Vec::from_iter((0..passes).map(|_| [(); 2].map(|()| Target::new(gpu, "G-buffer", size, G_BUFFER))));
        // With one pass, nothing uses what is read of the second.
        let targets = [&depth].into_iter().chain(passes.iter().flatten().cycle().take(4));
        let group = gpu.bind("G-buffer", &g_buffer_layout(gpu), targets.map(Target::binding)).into();
        GBuffer { depth, passes, group, contents: None }
    }
}

#[derive(Default)]
pub struct Reusable {
    g_buffer: Option<GBuffer>,
    /// By the map's size.
    shadow_maps: FxHashMap<[u32; 2], Contents>,
    /// How many times a G-buffer or a shadow map has been drawn.
    pub drawn: usize,
}

impl<'a> Frame<'a> {
    fn reusable(&self) -> MutexGuard<'a, Reusable> {
        self.renderer.reusable.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `draws` are seen through `projections`. Each has its material, if that shapes it.
    fn contents<'b>(
        &self,
        projections: &[Mat4],
        draws: impl Iterator<Item = (&'b DrawItem, Option<&'b MaterialInstance>)>,
    ) -> Contents {
        let scene = self.renderer.scene().clone();
        let mut digest = FxHasher::default();
        let mut moves = scene.moves();
        bytemuck::cast_slice::<_, u32>(projections).hash(&mut digest);
        bytemuck::bytes_of(&self.view_inputs.0.world_from_view).hash(&mut digest);
        for (item, material) in draws {
            (item.index, item.slot, material.map(|material| material.digest)).hash(&mut digest);
            moves |= material.is_some_and(|material| material.variant.requirements.time);
        }
        moves.then(|| self.view.time.to_bits()).hash(&mut digest);
        Contents { scene, digest: digest.finish() }
    }

    /// Whether the shadow map must be drawn, which then counts as done. Only an interpreted picture, which is soon
    /// replaced, trusts an earlier one.
    pub(super) fn claims_shadow_map(&self, map: &Target, projections: &[Mat4], casters: &[Draw]) -> bool {
        let shaped = casters.iter().map(|draw| (draw.item, draw.own_shadow().map(|(_, instance)| instance)));
        let contents = self.contents(projections, shaped);
        let mut reusable = self.reusable();
        let is_interpreted = self.object_draws.iter().any(|draw| draw.instance.variant.is_interpreted());
        if is_interpreted && reusable.shadow_maps.get(&map.size()) == Some(&contents) {
            return false;
        }
        reusable.shadow_maps.insert(map.size(), contents);
        reusable.drawn += 1;
        true
    }

    /// By which a G-buffer tells its pixels from other items' and from none.
    pub(super) fn number_of(&self, item: &DrawItem) -> u32 {
        self.renderer.items.element_offset(item).map_or(0, |index| index as u32 + 1)
    }

    /// The G-buffer of those of `draws` that are deferred, if any is. It is filled unless it holds them already.
    pub(super) fn g_buffer(&mut self, draws: &[Draw]) -> Option<Arc<wgpu::BindGroup>> {
        let passes = draws.iter().filter_map(|draw| Some(draw.instance.variant.prepass.as_ref()?.passes)).max()?;
        let draws: Vec<Draw> =
            draws.iter().filter_map(|draw| Some(Draw::new(draw.item, draw.instance.prepass.as_deref()?))).collect();
        let shaped = draws.iter().map(|draw| (draw.item, Some(draw.instance)));
        let contents = Some(self.contents(&[self.view_inputs.0.clip_from_world], shaped));
        let size = self.targets.size();
        let reusable = &mut *self.reusable();
        reusable.g_buffer.take_if(|old| old.depth.size() != size || old.passes.len() < passes as usize);
        let g_buffer = reusable.g_buffer.get_or_insert_with(|| GBuffer::new(self.renderer.gpu(), size, passes));
        if g_buffer.contents != contents {
            g_buffer.contents = contents;
            reusable.drawn += 1;
            for (index, targets) in (0..).zip(&g_buffer.passes) {
                self.draw_prepass(index, targets, &g_buffer.depth, &draws);
            }
        }
        Some(g_buffer.group.clone())
    }

    fn draw_prepass(&mut self, index: u32, targets: &[Target; 2], depth: &Target, draws: &[Draw]) {
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("prepass"),
            color_attachments: &targets.each_ref().map(|target| target.color(Some(wgpu::Color::TRANSPARENT))),
            depth_stencil_attachment: Some(depth.depth(Some(0.0))),
            ..Default::default()
        };
        let mut pass = self.encoder.begin_render_pass(&descriptor).forget_lifetime();
        pass.set_bind_group(0, &self.view_group, &[]);
        for draw in draws {
            let draw = Draw { order: 2 * self.number_of(draw.item) + index, ..*draw };
            if let Some(call) = self.call(&draw, &draw.instance.variant.pipeline, &draw.instance.group) {
                call.record(&mut pass);
            }
        }
    }
}
