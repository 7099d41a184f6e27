//! Draws the shadow map: a tile for each light that casts shadows.

use super::draw_item::Draw;
use super::frame::Frame;
use super::renderer::SceneRenderer;
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, Target};
use crate::render::materials::host::{LightsUniform, ViewTextures, ViewUniform};
use crate::scene::{SHADOW_SIDE, ShadowMap};
use glam::{Mat4, UVec2};
use std::sync::{Arc, OnceLock};

/// Each pair is half as high as the one before.
#[derive(Default)]
pub struct ShadowTargets([[OnceLock<Target>; 2]; 4]);

impl ShadowTargets {
    /// The largest that is at most this high, or else the smallest. It is one or two `squares` wide.
    fn get(&self, gpu: &Gpu, highest: u32, squares: u32) -> &Target {
        let smallest = self.0.len() - 1;
        let level = (0..smallest).find(|level| SHADOW_SIDE >> level <= highest).unwrap_or(smallest);
        let size = [squares, 1].map(|count| count * (SHADOW_SIDE >> level));
        self.0[level][squares as usize - 1].get_or_init(|| Target::new(gpu, "shadow map", size, DEPTH))
    }
}

/// One picture's shadow map.
pub(super) struct Shadows<'a> {
    pub target: &'a Target,
    /// Each light's view group, and its tile's corner and side in texels.
    tiles: Vec<(wgpu::BindGroup, UVec2, u32)>,
    projections: Vec<Mat4>,
}

impl<'a> Shadows<'a> {
    /// For a map of at most `highest` texels down, whose tiles it adds to `lights`.
    pub fn new(
        renderer: &'a SceneRenderer,
        map: &ShadowMap,
        highest: u32,
        camera: ViewUniform,
        lights: &mut LightsUniform,
        textures: ViewTextures,
    ) -> Shadows<'a> {
        let target = renderer.shadow_targets.get(renderer.gpu(), highest, map.squares());
        let [_, height] = target.size();
        let shrink = SHADOW_SIDE / height;
        let tiles = Vec::from_iter(map.views.iter().map(|view| {
            let side = view.side / shrink;
            // Only the projection is the light's: billboards and view-dependent graphs cast the shadow of what is seen.
            let uniform =
                ViewUniform { clip_from_world: view.clip_from_world, size: UVec2::splat(side).as_vec2(), ..camera };
            (renderer.context.host.bind_view(renderer.gpu(), &uniform, lights, textures), view.corner / shrink, side)
        }));
        lights.add_shadows(map, height);
        Shadows { target, tiles, projections: map.views.iter().map(|view| view.clip_from_world).collect() }
    }
}

impl Frame<'_> {
    pub(super) fn draw_shadow_map(&mut self, objects: &[usize]) {
        let renderer = self.renderer;
        let Some(shadows) = &self.shadows else { return };
        let Some(Ok(plain)) = renderer.plain_shadow.peek() else { return };
        let casters: Vec<Draw> = objects.iter().map(|&index| self.object_draws[index]).collect();
        if !self.claims_shadow_map(shadows.target, &shadows.projections, &casters) {
            return;
        }
        let no_material = Arc::new(renderer.gpu().bind("no material", &plain.material_layout, []));
        let depth_stencil_attachment = Some(shadows.target.depth(Some(1.0)));
        let descriptor =
            wgpu::RenderPassDescriptor { label: Some("shadow map"), depth_stencil_attachment, ..Default::default() };
        let mut pass = self.encoder.begin_render_pass(&descriptor).forget_lifetime();
        for (group, corner, side) in &shadows.tiles {
            pass.set_viewport(corner.x as f32, corner.y as f32, *side as f32, *side as f32, 0.0, 1.0);
            pass.set_bind_group(0, group, &[]);
            for draw in &casters {
                let call = match draw.own_shadow() {
                    Some((pipeline, instance)) => self.call(draw, pipeline, &instance.group),
                    None => self.call(draw, plain, &no_material),
                };
                call.iter().for_each(|call| call.record(&mut pass));
            }
        }
    }
}
