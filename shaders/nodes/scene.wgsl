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

/// The world position of the opaque scene at any place on the screen; far away for the sky.
/// @param screen_uv = @screen_uv
fn node_scene_position_at(screen_uv: vec2f) -> vec3f { return host_scene_position(screen_uv); }

/// The unit normal of the opaque scene at any place on the screen, rebuilt from its depth.
/// @alias normal buffer, sample buffer, normal from depth
/// @param screen_uv = @screen_uv
fn node_scene_normal(in: Inputs, screen_uv: vec2f) -> vec3f {
    let middle = host_scene_position(screen_uv);
    let right = scene_step(middle, screen_uv, vec2f(1.0 / in.screen_size.x, 0.0));
    let down = scene_step(middle, screen_uv, vec2f(0.0, 1.0 / in.screen_size.y));
    return node_normalize_vec3(cross(down, right));
}

/// The way to the next pixel's point. Of the two neighbours, the nearer is the one on the same surface.
fn scene_step(middle: vec3f, screen_uv: vec2f, pixel: vec2f) -> vec3f {
    let ahead = host_scene_position(screen_uv + pixel) - middle;
    let behind = middle - host_scene_position(screen_uv - pixel);
    return node_normalize_vec3(select(ahead, behind, dot(behind, behind) < dot(ahead, ahead)));
}

/// 1 where the opaque scene's depth jumps: outlines.
/// @alias edge detect, sobel, outline
/// @param screen_uv = @screen_uv
/// @param width = 1 in 1..4  In pixels.
/// @param threshold = 0.05 in 0..0.5  The smallest jump that counts, as a share of the depth.
fn node_scene_edges(in: Inputs, screen_uv: vec2f, width: f32, threshold: f32) -> f32 {
    let reach = vec3f(width / in.screen_size, 0.0);
    let middle = host_scene_depth(screen_uv);
    let across = host_scene_depth(screen_uv + reach.xz) + host_scene_depth(screen_uv - reach.xz);
    let down = host_scene_depth(screen_uv + reach.zy) + host_scene_depth(screen_uv - reach.zy);
    // A slope's two neighbours average to the middle, so only steps and creases are left.
    let jump = max(abs(across - 2.0 * middle), abs(down - 2.0 * middle));
    return f32(jump > threshold * middle);
}

/// 0 where this surface meets the opaque scene, rising to 1 in front of it. Multiply alpha by it to hide the cut.
/// @alias depth fade, proximity fade, soft intersection
/// @param fade_distance = 0.5 in 0..4  In world units.
fn node_soft_particles(in: Inputs, fade_distance: f32) -> f32 {
    return unit_ramp_f32(0.0, fade_distance, in.scene_depth - in.eye_depth);
}

struct DistanceFog {
    color: Rgb,
    amount: f32,
}

/// The scene's distance fog between the camera and a point.
/// @title Distance Fog
/// @alias mist, haze
/// @out amount  0 for clear air, 1 for nothing but fog.
fn node_fog(in: Inputs, position: vec3f) -> DistanceFog {
    return DistanceFog(in.fog.rgb, saturate(1.0 - exp(-in.fog.w * distance(position, in.camera_position))));
}
