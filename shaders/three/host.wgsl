//! Replaces the inputs of `shaders/host` with what `externs.wgsl` lists. `wgsl::expand` fills this in for each stage.

#if screen
fn input_position() -> vec3f { return host_scene_position(screenUv); }

fn input_normal() -> vec3f { return cameraMatrix[2].xyz; }

fn input_uv() -> vec2f { return screenUv; }

fn input_uv2() -> vec2f { return screenUv; }

fn input_tangent() -> vec4f { return vec4f(cameraMatrix[0].xyz, 1.0); }

fn input_particle() -> vec2f { return vec2f(0.0); }

fn input_vertex_color() -> vec4f { return vec4f(1.0); }

fn input_to_eye() -> vec3f { return cameraMatrix[3].xyz - host_scene_position(screenUv); }

fn input_eye_depth() -> f32 { return $scene_depth; }
#else
fn input_position() -> vec3f { return surfacePosition; }

fn input_normal() -> vec3f { return normalize(surfaceNormal); }

fn input_uv() -> vec2f { return surfaceUv; }

fn input_uv2() -> vec2f { return surfaceUv2; }

/// The geometry's own tangent. Most of three's have none, and get one here.
fn input_tangent() -> vec4f {
    let normal = normalize(surfaceNormal);
#if vertex
    let derived = vec4f(any_tangent(normal), 1.0);
#else
    let frame = tangent_frame(surfacePosition, normal, surfaceUv);
    let derived = vec4f(frame[0], sign(dot(cross(normal, frame[0]), frame[1])));
#endif
    return select(surfaceTangent, derived, surfaceTangent.w == 0.0);
}

fn input_particle() -> vec2f { return surfaceParticle; }

fn input_vertex_color() -> vec4f { return surfaceColor; }

fn input_to_eye() -> vec3f { return (cameraMatrix * vec4f(-surfaceViewPosition, 0.0)).xyz; }

fn input_eye_depth() -> f32 { return -surfaceViewPosition.z; }
#endif

#if has_sides
fn input_front_face() -> f32 { return f32(isFrontFace); }
#else
fn input_front_face() -> f32 { return 1.0; }
#endif

#if vertex
/// Where the vertex is seen: 0 to 1, origin top left.
fn input_screen_uv() -> vec2f {
    let clip = projectionMatrix * vec4f(surfaceViewPosition, 1.0);
    return clip.xy / max(clip.w, 1e-6) * vec2f(0.5, -0.5) + 0.5;
}
#else
fn input_screen_uv() -> vec2f { return screenUv; }
#endif

fn input_time() -> f32 { return graphTime; }

fn input_screen_size() -> vec2f { return screenSize; }

fn input_camera_position() -> vec3f { return cameraMatrix[3].xyz; }

fn input_world_from_view() -> mat4x4f { return cameraMatrix; }

fn input_clip_from_world() -> mat4x4f { return projectionMatrix * viewMatrix; }

fn input_orthographic() -> f32 { return f32(is_orthographic()); }

fn input_view_dir() -> vec3f { return toward_camera($position); }

/// In perspective it is on Fogwire's near plane, so that a march takes the same steps whatever the camera's is.
fn input_ray_origin() -> vec3f { return point_on_ray($screen_uv, select($near, cameraRange.x, is_orthographic())); }

fn input_scene_depth() -> f32 { return $scene_depth; }

fn input_scene_position() -> vec3f { return point_on_ray($screen_uv, $scene_depth); }

fn input_scene_color() -> vec3f { return sceneColor($screen_uv); }

fn input_world_from_local() -> mat4x4f { return objectMatrix; }

fn input_local_from_world() -> mat4x4f { return objectMatrixInverse; }

fn input_bounds_min() -> vec3f { return bounds_corner(-1.0); }

fn input_bounds_max() -> vec3f { return bounds_corner(1.0); }

fn input_light_direction() -> vec3f { return mainLightDirection; }

fn input_light_color() -> vec3f { return mainLightColor; }

fn input_ambient() -> vec3f { return ambientColor; }

fn input_fog() -> vec4f { return sceneFog; }

fn host_scene_depth(screen_uv: vec2f) -> f32 { return sceneDepth(screen_uv); }

/// The world position of the opaque scene at a screen position.
fn host_scene_position(screen_uv: vec2f) -> vec3f { return point_on_ray(screen_uv, sceneDepth(screen_uv)); }

fn host_scene_color(screen_uv: vec2f) -> vec3f { return sceneColor(screen_uv); }

fn host_bloom(screen_uv: vec2f) -> vec3f { return sceneBloom(screen_uv); }

fn host_shadow(position: vec3f, normal: vec3f) -> f32 { return mainLightShadow(position, normal); }

fn host_light_count(on_ray: vec3f) -> u32 { return u32(lightData(0.0).x); }

fn host_light(index: u32) -> Light {
    let first = 4.0 * f32(index);
    let place = lightData(first + 1.0);
    let travel = lightData(first + 2.0);
    return Light(place.xyz, place.w, travel.xyz, travel.w, lightData(first + 3.0).rgb, 0.0, lightData(first + 4.0).xy, vec2f(0.0));
}

fn host_light_shadow(index: u32, position: vec3f, normal: vec3f) -> f32 {
    // The number of the light's shadow map, and its normal bias.
    let shadow = lightData(4.0 * f32(index) + 4.0).zw;
    return lightShadow(shadow.x, position + normal * shadow.y);
}

/// The light that was baked for this export, at a world position.
fn host_baked_light(position: vec3f) -> vec3f {
    let uvw = (position - $volume_min) / $volume_size;
    return textureSampleLevel(bakedLight, bakedLightSampler, uvw.xzy, 0.0).rgb;
}

/// The world position that is seen at a screen position, this far along the camera's axis.
fn point_on_ray(screen_uv: vec2f, depth: f32) -> vec3f {
    let on_axis = projectionMatrix[3] - projectionMatrix[2] * depth;
    let clip = (screen_uv - 0.5) * vec2f(2.0, -2.0) * on_axis.w;
    let across = (clip - on_axis.xy) / vec2f(projectionMatrix[0].x, projectionMatrix[1].y);
    return (cameraMatrix * vec4f(across, -depth, 1.0)).xyz;
}

/// The low (-1) or high (1) corner of the object's box in world space.
fn bounds_corner(side: f32) -> vec3f {
    let axes = mat3x3f(abs(objectMatrix[0].xyz), abs(objectMatrix[1].xyz), abs(objectMatrix[2].xyz));
    return (objectMatrix * vec4f(boxCentre, 1.0)).xyz + axes * boxHalfSize * side;
}

fn is_orthographic() -> bool { return cameraEye.w == 0.0; }

fn toward_camera(position: vec3f) -> vec3f { return normalize(cameraEye.xyz - position * cameraEye.w); }
