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
/// @alias distortion, blit source
/// @param screen_uv = @screen_uv
fn node_scene_color_at(screen_uv: vec2f) -> Rgb { return host_scene_color(screen_uv); }

struct Refraction {
    color: Rgb,
    screen_uv: vec2f,
}

/// The scene behind, bent as through water or glass. Where that would show something in front, it is not bent.
/// @two_sided
/// @alias glass, water, heat haze, distortion, grab pass
/// @param normal = @normal  Unit length.
/// @param ior = 1.33 in 1..2.5  The index of refraction: 1.33 for water, 1.5 for glass, 1 for no bending.
/// @param thickness = 0.5 in 0..4  How far the bent ray goes, in world units, unless the scene is nearer.
/// @param offset  A further shift across the screen, in screen UV.
/// @out color  It has the scene's distance fog already, so turn the material's off.
/// @out screen_uv  Where it looked, to read the scene's depth there.
fn node_refraction(in: Inputs, normal: vec3f, ior: f32, thickness: f32, offset: vec2f) -> Refraction {
    let reach = clamp(thickness, 0.0, max(in.scene_depth - in.eye_depth, 0.0));
    let bent = in.clip_from_world * vec4f(node_refract(-in.view_dir, normal, ior) * reach, 0.0);
    let here = (in.screen_uv - 0.5) * vec2f(2.0, -2.0);
    let w = select(in.eye_depth, 1.0, in.orthographic > 0.0);
    let there = saturate((here * w + bent.xy) / max(w + bent.w, 1e-4) * vec2f(0.5, -0.5) + 0.5 + offset);

    // The colour is filtered from four pixels. Each must be farther than this point, and behind the surface's plane.
    let first = floor(there * in.screen_size - 0.5) + 0.5;
    let toward_camera = node_face_forward(in.normal, in.view_dir);
    var is_behind = true;
    for (var tap = 0u; tap < 4u; tap++) {
        let pixel = clamp(first + vec2f(vec2u(tap % 2u, tap / 2u)), vec2f(0.5), in.screen_size - 0.5);
        let away = host_scene_position(pixel / in.screen_size) - in.position;
        is_behind = is_behind && max(dot(away, in.world_from_view[2].xyz), dot(away, toward_camera)) <= 0.0;
    }
    let chosen = select(in.screen_uv, there, is_behind);
    return Refraction(host_scene_color(chosen), chosen);
}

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
/// @two_sided
/// @alias shadow attenuation
/// @param normal = @normal  Of the surface at that point; zero for a point in the air.
fn node_main_light_shadow(position: vec3f, normal: vec3f) -> f32 { return host_shadow(position, normal); }

/// The light that comes from everywhere in the scene, with the average of its environment.
/// @alias ambient
fn node_ambient_light(in: Inputs) -> Rgb { return in.ambient; }

/// The scene's environment and ambient light in one direction, as a surface of some roughness reflects them.
/// @alias reflection probe, sky, panorama, hdri, irradiance, cubemap
/// @param direction = @normal  In world space, toward what is seen.
/// @param roughness = 1 in 0..1  0 is sharp. 1 gives the light on a matte surface that faces that way.
fn node_environment(in: Inputs, direction: vec3f, roughness: f32) -> Rgb {
    return host_environment(direction, roughness, in.ambient);
}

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
    let pixel = scene_pixel(in, screen_uv);
    let middle = scene_nearness(in, pixel);
    let per_pixel = vec2f(scene_slope(in, pixel, middle, vec2f(1.0, 0.0)), scene_slope(in, pixel, middle, vec2f(0.0, 1.0)));
    // All in view space, which keeps its precision far from the origin.
    let axes = in.world_from_view;
    let zoom = vec2f((in.clip_from_world * axes[0]).x, (in.clip_from_world * axes[1]).y);
    let slope = per_pixel * in.screen_size * vec2f(0.5, -0.5) * zoom;
    let ray = ((pixel / in.screen_size - 0.5) * vec2f(2.0, -2.0) + (in.clip_from_world * axes[2]).xy) / zoom;
    let facing = select(vec3f(-slope, middle - dot(ray, slope)) / middle, vec3f(-slope, 1.0), in.orthographic > 0.0);
    return node_normalize_vec3((axes * vec4f(facing, 0.0)).xyz);
}

/// The centre of the pixel at a screen position.
fn scene_pixel(in: Inputs, screen_uv: vec2f) -> vec2f {
    return clamp(floor(screen_uv * in.screen_size), vec2f(0.0), in.screen_size - 1.0) + 0.5;
}

fn is_on_screen(in: Inputs, pixel: vec2f) -> bool { return all(pixel > vec2f(0.0)) && all(pixel < in.screen_size); }

/// A measure of the scene's depth that changes evenly across the screen on any flat surface, and is higher when nearer.
fn scene_nearness(in: Inputs, pixel: vec2f) -> f32 {
    let depth = host_scene_depth(pixel / in.screen_size);
    return select(1.0 / max(depth, 1e-6), -depth, in.orthographic > 0.0);
}

/// How nearness changes for each pixel along `axis`. Of the two sides, the straighter is the one on the same surface.
fn scene_slope(in: Inputs, pixel: vec2f, middle: f32, axis: vec2f) -> f32 {
    let ahead = scene_nearness(in, pixel + axis) - middle;
    let behind = middle - scene_nearness(in, pixel - axis);
    let bend_ahead = abs(scene_nearness(in, pixel + 2.0 * axis) - middle - 2.0 * ahead);
    let bend_behind = abs(middle - scene_nearness(in, pixel - 2.0 * axis) - 2.0 * behind);
    let has_ahead = is_on_screen(in, pixel + 2.0 * axis);
    let has_behind = is_on_screen(in, pixel - 2.0 * axis);
    let is_behind_straighter = select(abs(behind) < abs(ahead), bend_behind < bend_ahead, has_ahead && has_behind);
    let must_look_behind = !is_on_screen(in, pixel + axis);
    return select(ahead, behind, must_look_behind || (is_behind_straighter && is_on_screen(in, pixel - axis)));
}

/// 1 where the opaque scene's depth jumps: outlines.
/// @alias edge detect, sobel, outline
/// @param screen_uv = @screen_uv
/// @param width = Int(1) in 1..4  In pixels.
/// @param threshold = 0.05 in 0..0.5  The smallest jump that counts, as a share of the depth.
fn node_scene_edges(in: Inputs, screen_uv: vec2f, width: f32, threshold: f32) -> f32 {
    let pixel = scene_pixel(in, screen_uv);
    let reach = vec2f(max(round(width), 1.0), 0.0);
    let middle = scene_nearness(in, pixel);
    let jump = max(scene_jump(in, pixel, middle, reach.xy), scene_jump(in, pixel, middle, reach.yx));
    return f32(jump > max(threshold, 1e-4) * abs(middle));
}

/// A flat surface's two neighbours average to the middle, so only steps and creases are left.
fn scene_jump(in: Inputs, pixel: vec2f, middle: f32, reach: vec2f) -> f32 {
    let jump = abs(scene_nearness(in, pixel + reach) + scene_nearness(in, pixel - reach) - 2.0 * middle);
    return select(0.0, jump, is_on_screen(in, pixel + reach) && is_on_screen(in, pixel - reach));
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
