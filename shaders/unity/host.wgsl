//! Replaces what reads the bindings of `shaders/host` with what Unity gives. `wgsl::expand` fills this in.

/// Unity's space is left-handed. The graph's is right-handed, with Z the other way.
fn mirrored(v: vec3f) -> vec3f { return vec3f(v.xy, -v.z); }

/// Unity's UVs start at the bottom left, and the graph's at the top left.
fn flipped(uv: vec2f) -> vec2f { return vec2f(uv.x, 1.0 - uv.y); }

/// One of Unity's matrices, giving mirrored points.
fn mirrored_output(m: mat4x4f) -> mat4x4f { return transpose(mat4x4f(m[0], m[1], -m[2], m[3])); }

/// The same transform, taking mirrored points.
fn mirrored_input(m: mat4x4f) -> mat4x4f { return mat4x4f(m[0], m[1], -m[2], m[3]); }

fn world_from_view() -> mat4x4f { return mirrored_output(UNITY_MATRIX_I_V); }

fn world_from_local() -> mat4x4f { return mirrored_input(mirrored_output(UNITY_MATRIX_M)); }

/// With Y upward, though Unity may draw upside down.
fn clip_from_world() -> mat4x4f {
    let rows = UNITY_MATRIX_VP;
    return mirrored_input(transpose(mat4x4f(rows[0], rows[1] * _ProjectionParams.x, rows[2], rows[3])));
}

fn camera_backward() -> vec3f { return mirrored(UNITY_MATRIX_V[2].xyz); }

fn is_orthographic() -> bool { return unity_OrthoParams.w > 0.5; }

fn toward_camera(position: vec3f) -> vec3f {
    return normalize(select(mirrored(_WorldSpaceCameraPos) - position, camera_backward(), is_orthographic()));
}

/// The world position that a screen position shows at a depth along the camera's axis.
fn point_at_depth(screen_uv: vec2f, depth: f32) -> vec3f {
    let rows = UNITY_MATRIX_P;
    let clip = (flipped(screen_uv) * 2.0 - 1.0) * vec2f(1.0, _ProjectionParams.x) * (rows[3].w - rows[3].z * depth);
    let across = (clip + vec2f(rows[0].z, rows[1].z) * depth - vec2f(rows[0].w, rows[1].w)) / vec2f(rows[0].x, rows[1].y);
    return (world_from_view() * vec4f(across, -depth, 1.0)).xyz;
}

fn screen_uv_of(position: vec3f) -> vec2f {
    let clip = clip_from_world() * vec4f(position, 1.0);
    return clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5;
}

/// The fog's colour, and in `w` the extinction that would hide a point as much as Unity's fog does.
fn exponential_fog(position: vec3f) -> vec4f {
    let fog = FogwireFog(mirrored(position));
    let reach = max(distance(mirrored(position), _WorldSpaceCameraPos), 1e-6);
    return vec4f(fog.rgb, -log(max(1.0 - fog.w, 1e-6)) / reach);
}

/// The tangent, with the sign that gives the bitangent from it in the graph's space.
fn signed_tangent(normal: vec3f, tangent: vec3f, bitangent: vec3f) -> vec4f {
    return vec4f(mirrored(tangent), select(1.0, -1.0, dot(cross(normal, tangent), bitangent) > 0.0));
}

/// From the vertex streams AgePercent and StableRandom.x, which follow UV. On other meshes `w` reads as 1.
fn age_and_random(streams: vec4f) -> vec2f { return vec2f(streams.z, select(streams.w, 0.0, streams.w > 0.9999)); }

/// 1 on front faces, 0 on back faces.
fn input_front_face(v: Varyings) -> f32 { return v.front_face; }

/// Seconds.
fn input_time(v: Varyings) -> f32 { return Time; }

/// 0 to 1, origin top left.
fn input_screen_uv(v: Varyings) -> vec2f { return v.screen_uv; }

/// Pixels.
fn input_screen_size(v: Varyings) -> vec2f { return FogwireScreenSize(); }

/// World space.
fn input_camera_position(v: Varyings) -> vec3f { return mirrored(_WorldSpaceCameraPos); }

/// The camera's transform: it looks along its -Z.
fn input_world_from_view(v: Varyings) -> mat4x4f { return world_from_view(); }

/// World space to clip space.
fn input_clip_from_world(v: Varyings) -> mat4x4f { return clip_from_world(); }

/// 1 under an orthographic lens, else 0.
fn input_orthographic(v: Varyings) -> f32 { return unity_OrthoParams.w; }

/// Where this pixel's ray leaves the near plane, in world space.
fn input_ray_origin(v: Varyings) -> vec3f { return point_at_depth(v.screen_uv, _ProjectionParams.y); }

/// This surface's depth along the camera's axis, in world units.
fn input_eye_depth(v: Varyings) -> f32 { return dot(v.to_eye, camera_backward()); }

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn input_scene_depth(v: Varyings) -> f32 { return host_scene_depth(v.screen_uv); }

/// The world position of the opaque scene behind this pixel.
fn input_scene_position(v: Varyings) -> vec3f { return host_scene_position(v.screen_uv); }

/// The linear picture behind this pixel.
fn input_scene_color(v: Varyings) -> vec3f { return host_scene_color(v.screen_uv); }

/// The object's transform.
fn input_world_from_local(v: Varyings) -> mat4x4f { return world_from_local(); }

/// The inverse of the object's transform.
fn input_local_from_world(v: Varyings) -> mat4x4f { return mirrored_input(mirrored_output(UNITY_MATRIX_I_M)); }

/// The low corner of the object's box, in world space.
fn input_bounds_min(v: Varyings) -> vec3f {
    return vec3f(SHADERGRAPH_RENDERER_BOUNDS_MIN.xy, -SHADERGRAPH_RENDERER_BOUNDS_MAX.z);
}

/// The high corner of the object's box, in world space.
fn input_bounds_max(v: Varyings) -> vec3f {
    return vec3f(SHADERGRAPH_RENDERER_BOUNDS_MAX.xy, -SHADERGRAPH_RENDERER_BOUNDS_MIN.z);
}

/// Unit vector toward the main light.
fn input_light_direction(v: Varyings) -> vec3f { return mirrored(FogwireLightDirection()); }

/// The main light's colour, before shadows.
fn input_light_color(v: Varyings) -> vec3f { return FogwireLightColor(); }

/// The light that comes from everywhere.
#if screen
fn input_ambient(v: Varyings) -> vec3f { return SHADERGRAPH_AMBIENT_SKY.rgb; }
#else
fn input_ambient(v: Varyings) -> vec3f { return FogwireAmbient(); }
#endif

/// The distance fog's colour, and its extinction per world unit in `w`.
fn input_fog(v: Varyings) -> vec4f { return exponential_fog(v.position); }

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn host_scene_depth(screen_uv: vec2f) -> f32 {
    let raw = FogwireRawSceneDepth(flipped(screen_uv));
    let orthographic = mix(_ProjectionParams.z, _ProjectionParams.y, abs(raw - UNITY_RAW_FAR_CLIP_VALUE));
    let depth = select(1.0 / (_ZBufferParams.z * raw + _ZBufferParams.w), orthographic, is_orthographic());
    return select(depth, SKY_DISTANCE, raw == UNITY_RAW_FAR_CLIP_VALUE);
}

fn host_scene_position(screen_uv: vec2f) -> vec3f { return point_at_depth(screen_uv, host_scene_depth(screen_uv)); }

#if screen
fn host_scene_color(screen_uv: vec2f) -> vec3f { return FogwireBlitColor(flipped(screen_uv)); }
#else
fn host_scene_color(screen_uv: vec2f) -> vec3f { return FogwireOpaqueColor(flipped(screen_uv)); }
#endif

/// Unity moves the casters to keep a surface from shadowing itself, so the normal is not needed.
fn host_shadow(position: vec3f, normal: vec3f) -> f32 { return FogwireShadow(mirrored(position)); }

/// The main light comes first.
fn host_light_count(on_ray: vec3f) -> u32 {
    let middle = 0.5 * (SHADERGRAPH_RENDERER_BOUNDS_MIN + SHADERGRAPH_RENDERER_BOUNDS_MAX);
    let radius = distance(middle, SHADERGRAPH_RENDERER_BOUNDS_MAX);
    let backward = toward_camera(on_ray);
    let beside = on_ray + backward * dot(mirrored(middle) - on_ray, backward);
    return 1u + FogwireLampCount(mirrored(beside + backward * radius), mirrored(beside - backward * radius), flipped(screen_uv_of(on_ray)));
}

fn host_light(index: u32) -> Light {
    var light = Light(vec3f(0.0), 0.0, -mirrored(FogwireLightDirection()), 1.0, FogwireLightColor(), 0.0, vec2f(-2.0, -1.0), vec2f(0.0));
    if index > 0u {
        let place = FogwireLampData(index - 1u, 0u);
        // One over the range squared in `x`. `zw` takes a spot's cosines to 0 and 1, and is (0, 1) with no cone.
        let fade = FogwireLampData(index - 1u, 2u);
        light.position = mirrored(place.xyz);
        light.local = place.w;
        light.direction = -mirrored(select(place.xyz, FogwireLampData(index - 1u, 3u).xyz, place.w > 0.0));
        light.range = inverseSqrt(max(fade.x, 1e-18));
        light.color = FogwireLampData(index - 1u, 1u).rgb;
        light.cone = select(light.cone, (vec2f(0.0, 1.0) - fade.w) / max(fade.z, 1e-6), fade.z > 0.0);
    }
    return light;
}

fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    if index == 0u {
        return FogwireShadow(mirrored(position));
    }
    return FogwireLampShadow(index - 1u, mirrored(position));
}

fn host_baked_light(position: vec3f) -> vec3f {
    let uvw = (position - _BakedLightMin) / (_BakedLightMax - _BakedLightMin);
    return textureSampleLevel(_BakedLight.tex, _BakedLight.samplerstate, uvw.xzy, 0.0).rgb;
}
