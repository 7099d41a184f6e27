/// The depth of the opaque scene behind this surface, along the camera's axis, in world units.
/// @alias depth buffer, z buffer
fn node_scene_depth(in: Inputs) -> f32 { return in.scene_depth; }

/// How far behind this surface the opaque scene is, along the camera's axis. Large and finite against the sky.
/// @title Depth Difference
/// @alias scene depth difference, intersection, thickness
fn node_depth_diff(in: Inputs) -> f32 { return in.scene_depth - in.eye_depth; }

/// The linear colour of the scene behind this pixel.
/// @alias grab pass, opaque texture, backdrop
fn node_scene_color(in: Inputs) -> Rgb { return in.scene_color; }

/// The world position of the scene behind this pixel; far away for the sky.
/// @alias world position from depth
fn node_scene_position(in: Inputs) -> vec3f { return in.scene_position; }

/// The linear colour of the scene at any place on the screen.
/// @alias refraction, distortion, blit source
/// @param screen_uv = @screen_uv
fn node_scene_color_at(screen_uv: vec2f) -> Rgb { return host_scene_color(screen_uv); }

/// The depth of the opaque scene at any place on the screen, along the camera's axis, in world units.
/// @param screen_uv = @screen_uv
fn node_scene_depth_at(screen_uv: vec2f) -> f32 { return host_scene_depth(screen_uv); }

/// The picture's bright parts, blurred. The scene sets how bright is bright.
/// @screen
/// @alias glow, glare, bright pass
/// @param screen_uv = @screen_uv
fn node_bloom(screen_uv: vec2f) -> Rgb { return host_bloom(screen_uv); }

struct MainLight {
    direction: vec3f,
    color: Rgb,
}

/// The scene's first sun, or else its first lamp.
/// @alias sun, main light direction, directional light
/// @out direction  Unit vector toward the light.
/// @out color  Its colour here, before shadows.
fn node_main_light(in: Inputs) -> MainLight { return MainLight(in.light_direction, in.light_color); }

/// How much of the sun reaches a point: 0 in shadow, 1 in the open.
/// @alias shadow attenuation
/// @param normal = @normal  Of the surface at that point; zero for a point in the air.
fn node_main_light_shadow(position: vec3f, normal: vec3f) -> f32 { return host_shadow(position, normal); }

/// The light that comes from everywhere in the scene.
/// @alias ambient, environment
fn node_ambient_light(in: Inputs) -> Rgb { return in.ambient; }

/// The light at a point in the scene's own light volume, as last baked.
/// @alias baked gi, light probe, light volume
fn node_baked_light(position: vec3f) -> Rgb { return host_baked_light(position); }
