//! Replaces the functions of `shaders/host` that read bindings, and adds those that `inputs.wgsl` calls.

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn host_scene_depth(screen_uv: vec2f) -> f32 {
    let depth = textureSampleLevel(opaque_depth, scene_sampler, screen_uv, 0.0).r;
    let point = INV_PROJECTION_MATRIX[2].zw * mix(CLIP_SPACE_FAR, 1.0, depth) + INV_PROJECTION_MATRIX[3].zw;
    return select(-point.x / point.y, 1e6, depth == 0.0);
}

/// The world position of the opaque scene at a screen position.
fn host_scene_position(screen_uv: vec2f) -> vec3f {
    let depth = host_scene_depth(screen_uv);
    let near = INV_PROJECTION_MATRIX * vec4f(screen_uv * 2.0 - 1.0, 1.0, 1.0);
    let across = select(near.xy * (depth / -near.z), near.xy / near.w, is_orthographic());
    return (INV_VIEW_MATRIX * vec4f(across, -depth, 1.0)).xyz;
}

/// The linear picture at a screen position.
fn host_scene_color(screen_uv: vec2f) -> vec3f {
    return textureSampleLevel(opaque_color, scene_sampler, screen_uv, 0.0).rgb;
}

/// The picture's blurred bright parts. On a mesh they come from the mipmaps of the opaque scene, which are blurred first.
fn host_bloom(screen_uv: vec2f) -> vec3f {
    if IN_COMPOSITOR {
        return textureSampleLevel(blurred_color, scene_sampler, screen_uv, 0.0).rgb;
    }
    var glow = vec3f(0.0);
    for (var level = 6; level > 0; level--) {
        let blurred = textureSampleLevel(blurred_color, scene_sampler, screen_uv, f32(level)).rgb;
        let peak = max(blurred.r, max(blurred.g, blurred.b));
        glow = mix(blurred * (max(peak - bloom_threshold, 0.0) / max(peak, 1e-6)), glow, 0.72);
    }
    return glow;
}

/// The baked light at a world position.
fn host_baked_light(position: vec3f) -> vec3f {
    let uvw = (position - light_volume_min) / (light_volume_max - light_volume_min);
    return textureSampleLevel(light_volume, scene_sampler, uvw.xzy, 0.0).rgb;
}

/// How much of the sun reaches a world position, 0 to 1. `normal` may be zero for a point in the air.
fn host_shadow(position: vec3f, normal: vec3f) -> f32 {
    // Looking from just off the surface keeps it from shadowing itself.
    let lifted = position + (normal * 2.0 + main_light_direction) * sun_texel;
    if sun_texel == 0.0 {
        return 1.0;
    }
    return read_shadow(sun_depth, (sun_from_world * vec4f(lifted, 1.0)).xyz);
}

/// `point` is a UV in a map of `shadow_map.gd`, and a nearness to its light.
fn read_shadow(map: texture_2d<f32>, point: vec3f) -> f32 {
    if any(point.xy != saturate(point.xy)) {
        return 1.0;
    }
    let size = vec2f(textureDimensions(map));
    let texel = point.xy * size - 0.5;
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let neighbor = floor(texel) + vec2f(vec2u(tap % 2u, tap / 2u));
        let weights = 1.0 - abs(neighbor - texel);
        let digits = textureLoad(map, vec2i(clamp(neighbor, vec2f(0.0), size - 1.0)), 0).rg;
        lit += step(digits.x + digits.y / 1024.0, max(point.z, 0.0)) * weights.x * weights.y;
    }
    return lit;
}

fn host_light_count(on_ray: vec3f) -> u32 { return u32(light_count); }

fn light_data(index: u32, column: i32) -> vec4f { return textureLoad(light_list, vec2i(column, i32(index)), 0); }

fn host_light(index: u32) -> Light {
    let place = light_data(index, 0);
    let travel = light_data(index, 1);
    return Light(place.xyz, place.w, travel.xyz, travel.w, light_data(index, 2).rgb, 0.0, light_data(index, 3).xy, vec2f(0.0));
}

fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    // The number of its map, where 1 is the sun's and 0 is none, and how far a spot's map reaches.
    let shadow = light_data(index, 3).zw;
    if shadow.x < 1.5 {
        if shadow.x > 0.5 {
            return host_shadow(position, normal);
        }
        return 1.0;
    }
    let seen = seen_by_spot(host_light(index), position, normal, 1024.0);
    let point = vec3f(seen.xy, 1.0 - seen.z / shadow.y);
    if shadow.x < 2.5 {
        return read_shadow(spot_depth_1, point);
    }
    if shadow.x < 3.5 {
        return read_shadow(spot_depth_2, point);
    }
    return read_shadow(spot_depth_3, point);
}

/// Godot has transformed TANGENT as it does a normal, which is wrong on a stretched object.
fn surface_tangent() -> vec4f {
    let axes = mat3x3f(MODEL_MATRIX[0].xyz, MODEL_MATRIX[1].xyz, MODEL_MATRIX[2].xyz);
    return vec4f(axes * (TANGENT * axes), sign(dot(cross(NORMAL, TANGENT), BINORMAL)));
}

/// The age and a random number of one of Godot's particles, which have their life's length in `w`.
fn particle_state() -> vec2f {
    if INSTANCE_CUSTOM.w <= 0.0 {
        return vec2f(0.0);
    }
    return vec2f(saturate(INSTANCE_CUSTOM.y / INSTANCE_CUSTOM.w), fract(f32(INSTANCE_ID) * 0.618034));
}

fn main_lamp() -> Light {
    let place = main_light_position;
    return Light(place.xyz, f32(place.w > 0.0), -main_light_direction, max(place.w, 1e-3), main_light_color, 0.0, main_light_cone, vec2f(0.0));
}

/// Godot does not turn FRONT_FACING round for a mirrored object.
fn is_front() -> bool {
    return FRONT_FACING == (determinant(MODEL_MATRIX) > 0.0);
}

fn is_orthographic() -> bool {
    return PROJECTION_MATRIX[3].w == 1.0;
}

fn toward_camera(position: vec3f) -> vec3f {
    return normalize(select(INV_VIEW_MATRIX[3].xyz - position, INV_VIEW_MATRIX[2].xyz, is_orthographic()));
}

/// Where a world position is on the screen.
fn screen_uv_of(position: vec3f) -> vec2f {
    let clip = PROJECTION_MATRIX * (VIEW_MATRIX * vec4f(position, 1.0));
    return clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
}

/// Where a pixel's ray leaves the near plane, in world space.
fn near_point(screen_uv: vec2f) -> vec3f {
    let near = INV_PROJECTION_MATRIX * vec4f(screen_uv * 2.0 - 1.0, 1.0, 1.0);
    return (INV_VIEW_MATRIX * vec4f(near.xyz / near.w, 1.0)).xyz;
}

/// Godot's clip space has Y downward.
fn with_y_up(projection: mat4x4f) -> mat4x4f {
    let flip = vec4f(1.0, -1.0, 1.0, 1.0);
    return mat4x4f(projection[0] * flip, projection[1] * flip, projection[2] * flip, projection[3] * flip);
}

fn no_transform() -> mat4x4f {
    return mat4x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0), vec4f(0.0, 0.0, 0.0, 1.0));
}

/// The low (-1) or high (1) corner of the upright box around a transformed box.
fn box_corner(transform: mat4x4f, low: vec3f, high: vec3f, side: f32) -> vec3f {
    let reach = mat3x3f(abs(transform[0].xyz), abs(transform[1].xyz), abs(transform[2].xyz)) * (0.5 * (high - low));
    return (transform * vec4f(0.5 * (low + high), 1.0)).xyz + reach * side;
}
