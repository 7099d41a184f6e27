//! What an exported function looks up in the scene. With no bindings, these answer as an empty scene would.

/// Give this your engine's answer: the opaque scene's depth along the camera's axis, in world units.
fn host_scene_depth(screen_uv: vec2f) -> f32 { return 1e6; }

/// Give this your engine's answer: the world position of the opaque scene.
fn host_scene_position(screen_uv: vec2f) -> vec3f { return vec3f(0.0, 0.0, -1e6); }

/// Give this your engine's answer: the linear picture.
fn host_scene_color(screen_uv: vec2f) -> vec3f { return vec3f(0.0); }

/// Give this your engine's answer: the picture's blurred bright parts.
fn host_bloom(screen_uv: vec2f) -> vec3f { return vec3f(0.0); }

/// Give this your engine's answer: the baked light at a world position.
fn host_baked_light(position: vec3f) -> vec3f { return vec3f(1.0); }

/// Give this your engine's answer: how much of the main light reaches a world position, 0 to 1.
fn host_shadow(position: vec3f, normal: vec3f) -> f32 { return 1.0; }

/// Give this your engine's answer: how many lights may reach the view ray through a world position.
fn host_light_count(on_ray: vec3f) -> u32 { return 0u; }

/// Give this your engine's answer: one of those lights. This one is a white sun overhead.
fn host_light(index: u32) -> Light {
    return Light(vec3f(0.0), 0.0, vec3f(0.0, -1.0, 0.0), 1.0, vec3f(1.0), 0.0, vec2f(-2.0, -1.0), vec2f(0.0));
}

/// Give this your engine's answer: how much of one of those lights reaches a world position, 0 to 1.
fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 { return 1.0; }
