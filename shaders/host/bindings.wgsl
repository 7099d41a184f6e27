//! The uniforms that the engine supplies. `HostBinding` in `src/library/host.rs` declares their variables.

/// The camera and the frame.
struct View {
    clip_from_world: mat4x4f,
    view_from_clip: mat4x4f,
    world_from_view: mat4x4f,
    // The render target, in pixels.
    size: vec2f,
    // Seconds.
    time: f32,
    // What the depth buffer is cleared to: 1 with standard depth, 0 with reversed.
    sky_depth: f32,
    fog_color: vec3f,
    // Extinction per world unit; 0 for no fog.
    fog_density: f32,
}

struct Light {
    position: vec3f,
    // 0 for a sun, 1 for a point or spot light.
    local: f32,
    // The way the light travels.
    direction: vec3f,
    // Where a local light fades to nothing.
    range: f32,
    color: vec3f,
    // The side of its tile in the shadow map, in heights of the map. A spot with 0 casts no shadows, and a sun with 0
    // has the whole map.
    shadow_side: f32,
    // Cosines of a spot's outer and inner angles; (-2, -1) for a light without a cone.
    cone: vec2f,
    // The top left corner of its tile, in heights of the map.
    shadow_corner: vec2f,
}

/// The scene's lights. The first is the main one, and no other sun casts shadows.
struct Lights {
    ambient: vec3f,
    count: u32,
    // To the UV in the sun's tile of the shadow map, and standard depth.
    shadow_from_world: mat4x4f,
    volume_min: vec3f,
    // The world size of a texel there; 0 if the sun casts no shadows.
    shadow_texel: f32,
    volume_max: vec3f,
    list: array<Light, 16>,
}

/// The object being drawn.
struct Object {
    world_from_local: mat4x4f,
    local_from_world: mat4x4f,
    // Its bounding box in world space.
    bounds_min: vec3f,
    bounds_max: vec3f,
}
