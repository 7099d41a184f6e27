//! Picks the main light, and lays out and aims the shadow map.

use super::camera::Camera;
use super::file::Scene;
use super::light::{Light, MAX_LIGHTS};
use glam::camera::rh::proj::directx;
use glam::{Mat4, UVec2, Vec2, Vec3};

/// The shadow map's height, in texels.
pub const SHADOW_SIDE: u32 = 2048;
/// The sun's shadows reach this many view heights from what the camera looks at.
const REACH: f32 = 3.0;
/// The cosine of the widest angle from a spot's axis that has shadows: 80 degrees.
const WIDEST_SPOT: f32 = 0.17365;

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

    /// What the lights see of the casters, given by points around them. `None` if there are no shadows.
    pub(crate) fn shadow_map(&self, casters: &[Vec3], camera: &Camera, time: f32) -> Option<ShadowMap> {
        let lights = self.shader_lights();
        let has_sun = !self.lights.is_empty() && matches!(lights[0], Light::Sun { .. });
        let sun = (self.shadows && has_sun).then(|| ShadowView::of_sun(lights[0].direction(), casters, camera));
        let mut views = Vec::new();
        let mut sun_texel = 0.0;
        if let Some((view, texel)) = sun.flatten() {
            views.push(view);
            sun_texel = texel;
        }

        let is_spot = |index: &usize| matches!(lights[*index], Light::Spot { shadow: true, .. });
        let spots = Vec::from_iter((0..lights.len()).filter(is_spot).filter(|_| !casters.is_empty()));
        let columns = ((spots.len() as f32).sqrt().ceil() as u32).next_power_of_two();
        let side = SHADOW_SIDE / columns;
        let first = UVec2::X * SHADOW_SIDE * views.len() as u32;
        views.extend((0..).zip(spots).map(|(place, light)| ShadowView {
            light,
            clip_from_world: spot_projection(lights[light].at_time(time)),
            corner: first + UVec2::new(place % columns, place / columns) * side,
            side,
        }));
        (!views.is_empty()).then_some(ShadowMap { views, sun_texel })
    }
}

/// One depth texture for all lights: a square for the sun, and to the right of it a square that the spots share.
pub struct ShadowMap {
    pub views: Vec<ShadowView>,
    /// The world size of a texel of the sun's view; 0 if it has none.
    pub sun_texel: f32,
}

/// What one light sees, and its tile in the map.
pub struct ShadowView {
    /// Its index in the shaders' list.
    pub light: usize,
    pub clip_from_world: Mat4,
    /// In texels, from the top left.
    pub corner: UVec2,
    pub side: u32,
}

impl ShadowMap {
    /// Its width over its height.
    pub fn squares(&self) -> u32 {
        1 + u32::from(self.views.iter().any(|view| view.corner.x >= SHADOW_SIDE))
    }

    /// To the UV and depth of the sun's tile.
    pub fn shadow_from_world(&self) -> Mat4 {
        let uv_from_clip =
            Mat4::from_translation(Vec2::splat(0.5).extend(0.0)) * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
        if self.sun_texel > 0.0 { uv_from_clip * self.views[0].clip_from_world } else { Mat4::IDENTITY }
    }

    /// The corner and the side of a light's tile, in heights of the map.
    pub fn tile(&self, light: usize) -> Option<(Vec2, f32)> {
        let view = self.views.iter().find(|view| view.light == light)?;
        Some((view.corner.as_vec2() / SHADOW_SIDE as f32, view.side as f32 / SHADOW_SIDE as f32))
    }
}

impl ShadowView {
    /// Covers the part of the casters that is near what the camera looks at. Also gives the world size of a texel.
    fn of_sun(direction: Vec3, casters: &[Vec3], camera: &Camera) -> Option<(ShadowView, f32)> {
        let view_from_world = Camera { eye: -direction, target: Vec3::ZERO, ..*camera }.world_from_view().inverse();
        let points = casters.iter().map(|point| view_from_world.transform_point3(*point));
        let (low, high) =
            points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)));
        // A margin leaves room for displaced vertices.
        let margin = 0.05 * (high - low).max_element().clamp(1e-3, camera.view_height() * REACH + 1e-3);
        let focus = view_from_world.transform_point3(camera.target).truncate();
        let reach = camera.view_height() * REACH;
        let min = (low.truncate() - margin).max(focus - reach);
        let max = (high.truncate() + margin).min(focus + reach);
        min.cmplt(max).all().then(|| {
            let clip_from_view = directx::orthographic(min.x, max.x, min.y, max.y, -high.z - margin, -low.z + margin);
            let clip_from_world = clip_from_view * view_from_world;
            let view = ShadowView { light: 0, clip_from_world, corner: UVec2::ZERO, side: SHADOW_SIDE };
            (view, (max - min).max_element() / SHADOW_SIDE as f32)
        })
    }
}

/// Shaders work the same out from the light, in `seen_by_spot` and `host_light_shadow`.
fn spot_projection(spot: Light) -> Mat4 {
    let forward = spot.direction();
    let right = if spot.is_vertical() { Vec3::X } else { forward.cross(Vec3::Y).normalize() };
    let [x, y, z] = [right, right.cross(forward), -forward].map(|axis| axis.extend(0.0));
    let view_from_world = Mat4::from_cols(x, y, z, glam::Vec4::W).transpose()
        * Mat4::from_translation(-spot.position().unwrap_or_default());
    let angle = 2.0 * spot.cone()[0].max(WIDEST_SPOT).acos();
    directx::perspective_infinite(angle, 1.0, (spot.range() * 5e-4).min(0.1)) * view_from_world
}
