//! Picks the main light, and aims its shadow map.

use super::camera::Camera;
use super::file::Scene;
use super::light::{Light, MAX_LIGHTS};
use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec2, Vec3};

/// The shadow map's side, in texels.
pub const SHADOW_SIDE: u32 = 2048;
/// Shadows reach this many view heights from what the camera looks at.
const REACH: f32 = 3.0;

impl Scene {
    /// The lights as shaders list them, the first sun first. With none, the main light is a black sun overhead.
    pub(crate) fn shader_lights(&self) -> Vec<Light> {
        let mut lights: Vec<Light> = self.lights.iter().take(MAX_LIGHTS).copied().collect();
        if let Some(sun) = lights.iter().position(|light| matches!(light, Light::Sun { .. })) {
            lights[..=sun].rotate_right(1);
        }
        lights.extend(lights.is_empty().then_some(Light::Sun { direction: Vec3::NEG_Y, color: Vec3::ZERO }));
        lights
    }

    /// The first sun's view of the casters, given by points around them, if it casts shadows.
    pub(crate) fn sun_view(&self, casters: impl Iterator<Item = Vec3>, camera: &Camera) -> Option<SunView> {
        let sun = self.lights.iter().find(|light| self.shadows && matches!(light, Light::Sun { .. }))?;
        SunView::fit(sun.direction(), casters, camera)
    }
}

pub struct SunView {
    pub clip_from_view: Mat4,
    pub world_from_view: Mat4,
    /// The world size of a texel.
    pub texel: f32,
}

impl SunView {
    /// Covers the part of the casters, given by points around them, that is near what the camera looks at.
    fn fit(direction: Vec3, casters: impl Iterator<Item = Vec3>, camera: &Camera) -> Option<SunView> {
        let world_from_view = Camera { eye: -direction, target: Vec3::ZERO, ..*camera }.world_from_view();
        let view_from_world = world_from_view.inverse();
        let points = casters.map(|point| view_from_world.transform_point3(point));
        let (low, high) =
            points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)));
        // A margin leaves room for displaced vertices.
        let margin = 0.05 * (high - low).max_element().clamp(1e-3, camera.view_height() * REACH + 1e-3);
        let focus = view_from_world.transform_point3(camera.target).truncate();
        let reach = camera.view_height() * REACH;
        let min = (low.truncate() - margin).max(focus - reach);
        let max = (high.truncate() + margin).min(focus + reach);
        min.cmplt(max).all().then(|| SunView {
            clip_from_view: directx::orthographic(min.x, max.x, min.y, max.y, -high.z - margin, -low.z + margin),
            world_from_view,
            texel: (max - min).max_element() / SHADOW_SIDE as f32,
        })
    }

    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.world_from_view.inverse()
    }

    /// To the map's UV and depth.
    pub fn shadow_from_world(&self) -> Mat4 {
        let uv_from_clip =
            Mat4::from_translation(Vec2::splat(0.5).extend(0.0)) * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
        uv_from_clip * self.clip_from_world()
    }
}
