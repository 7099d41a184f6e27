//! What a node may read of the surface and the scene.
//!
//! Each `input_NAME` gives the field `in.NAME`. Each `host_NAME` is for nodes that choose where to look.
//! An export for another engine replaces these and nothing else.

/// How far away the sky counts as, in world units.
const SKY_DISTANCE = 1e6;

/// Set by the fragment shader.
var<private> is_front_face: bool = true;

/// World space.
fn input_position(v: Varyings) -> vec3f { return v.position; }

/// World space, unit length, not flipped on back faces.
fn input_normal(v: Varyings) -> vec3f { return normalize(v.normal); }

/// Origin top left.
fn input_uv(v: Varyings) -> vec2f { return v.uv; }

/// The second UVs, or the first if the mesh has only those. Origin top left.
fn input_uv2(v: Varyings) -> vec2f { return v.uv2; }

/// World space, along U, of any length. `cross(normal, xyz) * w` points up the image.
fn input_tangent(v: Varyings) -> vec4f { return v.tangent; }

/// A particle's age from 0 to 1, and its random number from 0 to 1. Both are 0 on other meshes.
fn input_particle(v: Varyings) -> vec2f { return v.particle; }

/// Linear RGBA.
fn input_vertex_color(v: Varyings) -> vec4f { return v.color; }

/// 1 on front faces, 0 on back faces.
fn input_front_face(v: Varyings) -> f32 { return f32(is_front_face); }

/// Seconds.
fn input_time(v: Varyings) -> f32 { return view.time; }

/// 0 to 1, origin top left.
fn input_screen_uv(v: Varyings) -> vec2f { return v.clip.xy / view.size; }

/// Pixels.
fn input_screen_size(v: Varyings) -> vec2f { return view.size; }

/// World space.
fn input_camera_position(v: Varyings) -> vec3f { return view.world_from_view[3].xyz; }

/// The camera's transform: it looks along its -Z.
fn input_world_from_view(v: Varyings) -> mat4x4f { return view.world_from_view; }

/// World space to clip space.
fn input_clip_from_world(v: Varyings) -> mat4x4f { return view.clip_from_world; }

/// 1 under an orthographic lens, else 0.
fn input_orthographic(v: Varyings) -> f32 { return f32(is_orthographic()); }

/// From the surface to the camera. It is interpolated, so it keeps the digits that a far position loses.
fn input_to_eye(v: Varyings) -> vec3f { return v.to_eye; }

/// Unit vector from the surface toward the camera.
fn input_view_dir(v: Varyings) -> vec3f { return toward_camera(v.position); }

/// Where this pixel's ray leaves the near plane, in world space.
fn input_ray_origin(v: Varyings) -> vec3f {
    let near = unproject(v.clip.xy / view.size, 1.0 - view.sky_depth);
    return (view.world_from_view * vec4f(near.xyz / near.w, 1.0)).xyz;
}

/// This surface's depth along the camera's axis, in world units.
fn input_eye_depth(v: Varyings) -> f32 { return dot(v.to_eye, view.world_from_view[2].xyz); }

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn input_scene_depth(v: Varyings) -> f32 { return linear_depth(raw_scene_depth(vec2i(v.clip.xy))); }

/// The world position of the opaque scene behind this pixel.
fn input_scene_position(v: Varyings) -> vec3f { return host_scene_position(v.clip.xy / view.size); }

/// The linear picture behind this pixel.
fn input_scene_color(v: Varyings) -> vec3f { return host_scene_color(v.clip.xy / view.size); }

/// The object's transform.
fn input_world_from_local(v: Varyings) -> mat4x4f { return object.world_from_local; }

/// The inverse of the object's transform.
fn input_local_from_world(v: Varyings) -> mat4x4f { return object.local_from_world; }

/// The low corner of the object's box, in world space.
fn input_bounds_min(v: Varyings) -> vec3f { return object.bounds_min; }

/// The high corner of the object's box, in world space.
fn input_bounds_max(v: Varyings) -> vec3f { return object.bounds_max; }

/// Unit vector toward the main light.
fn input_light_direction(v: Varyings) -> vec3f { return light_at(lights.list[0], v.position).direction; }

/// The main light's colour here, before shadows.
fn input_light_color(v: Varyings) -> vec3f { return light_at(lights.list[0], v.position).color; }

/// The light that comes from everywhere.
fn input_ambient(v: Varyings) -> vec3f { return lights.ambient; }

/// The distance fog's colour, and its extinction per world unit in `w`.
fn input_fog(v: Varyings) -> vec4f { return vec4f(view.fog_color, view.fog_density); }

/// The opaque scene's depth along the camera's axis at a screen position, in world units.
fn host_scene_depth(screen_uv: vec2f) -> f32 {
    return linear_depth(raw_scene_depth(vec2i(min(saturate(screen_uv) * view.size, view.size - 1.0))));
}

/// The world position of the opaque scene at a screen position.
fn host_scene_position(screen_uv: vec2f) -> vec3f {
    let depth = host_scene_depth(screen_uv);
    let near = unproject(screen_uv, 1.0 - view.sky_depth);
    let across = select(near.xy * (depth / -near.z), near.xy / near.w, is_orthographic());
    return (view.world_from_view * vec4f(across, -depth, 1.0)).xyz;
}

/// The linear picture at a screen position.
fn host_scene_color(screen_uv: vec2f) -> vec3f {
    return textureSampleLevel(scene_color_texture, scene_sampler, screen_uv, 0.0).rgb;
}

/// The picture's blurred bright parts at a screen position.
fn host_bloom(screen_uv: vec2f) -> vec3f {
    return textureSampleLevel(bloom_texture, scene_sampler, screen_uv, 0.0).rgb;
}

/// The baked light at a world position.
fn host_baked_light(position: vec3f) -> vec3f {
    let uvw = (position - lights.volume_min) / (lights.volume_max - lights.volume_min);
    return textureSampleLevel(light_volume_texture, scene_sampler, uvw.xzy, 0.0).rgb;
}

/// The light from a direction, blurred by a roughness. With no environment to look at, it is the `ambient` given.
fn host_environment(direction: vec3f, roughness: f32, ambient: vec3f) -> vec3f { return ambient; }

/// How much of the main light reaches a world position, 0 to 1. `normal` may be zero for a point in the air.
fn host_shadow(position: vec3f, normal: vec3f) -> f32 { return host_light_shadow(0u, position, normal); }

/// How many lights may reach the view ray through a world position. Ask this before the two below.
fn host_light_count(on_ray: vec3f) -> u32 { return lights.count; }

/// One of those lights.
fn host_light(index: u32) -> Light { return lights.list[index]; }

/// How much of one of those lights reaches a world position, 0 to 1. `normal` may be zero for a point in the air.
fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    let light = lights.list[index];
    let size = vec2f(textureDimensions(shadow_texture));
    var point = vec3f(-1.0);
    if light.local > 0.0 && light.shadow_side > 0.0 {
        let seen = seen_by_spot(light, position, normal, light.shadow_side * size.y);
        // Standard depth with no far plane, less its own rounding.
        point = vec3f(seen.xy, 0.9999996 - min(light.range * 5e-4, 0.1) / seen.z);
    } else if index == 0u && lights.shadow_texel > 0.0 {
        // Looking from just off the surface keeps it from shadowing itself.
        let lifted = position + (normal * 2.0 - light.direction) * lights.shadow_texel;
        point = (lights.shadow_from_world * vec4f(lifted, 1.0)).xyz;
    }
    var lit = 1.0;
    if all(point.xy == saturate(point.xy)) {
        let tile = select(size, vec2f(light.shadow_side * size.y), light.shadow_side > 0.0);
        let texel = light.shadow_corner * size.y + clamp(point.xy * tile, vec2f(1.0), tile - 1.0);
        lit = 0.0;
        for (var tap = 0u; tap < 4u; tap++) {
            let uv = (texel + vec2f(vec2u(tap % 2u, tap / 2u)) - 0.5) / size;
            lit += 0.25 * textureSampleCompareLevel(shadow_texture, shadow_sampler, uv, min(point.z, 1.0));
        }
    }
    return lit;
}

fn raw_scene_depth(pixel: vec2i) -> f32 {
    return textureLoad(scene_depth_texture, pixel, 0).x;
}

/// From a depth-buffer value to world units along the camera's axis. The near plane must not be oblique.
fn linear_depth(depth: f32) -> f32 {
    let point = view.view_from_clip[2].zw * depth + view.view_from_clip[3].zw;
    return select(-point.x / point.y, SKY_DISTANCE, depth == view.sky_depth);
}

/// From a screen position and a depth-buffer value to view space, before the divide by `w`.
fn unproject(screen_uv: vec2f, depth: f32) -> vec4f {
    return view.view_from_clip * vec4f(screen_uv.x * 2.0 - 1.0, 1.0 - screen_uv.y * 2.0, depth, 1.0);
}

/// The pixel coordinates at which a world position is seen.
fn pixel_of(position: vec3f) -> vec4f {
    let clip = view.clip_from_world * vec4f(position, 1.0);
    return vec4f((clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5) * view.size, 0.0, 1.0);
}

fn is_orthographic() -> bool {
    return view.view_from_clip[2].w == 0.0;
}

fn toward_camera(position: vec3f) -> vec3f {
    let camera = view.world_from_view;
    return normalize(select(camera[3].xyz - position, camera[2].xyz, is_orthographic()));
}

/// A point's colour as seen through the distance fog.
fn in_fog(color: vec3f, to_eye: vec3f, fog_color: vec3f) -> vec3f {
    let visibility = exp(-view.fog_density * length(to_eye));
    return color * visibility + fog_color * (1.0 - visibility);
}
