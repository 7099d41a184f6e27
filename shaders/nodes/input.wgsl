/// The surface's position in world space.
/// @alias world position, geometry
fn node_position(in: Inputs) -> vec3f { return in.position; }

/// The surface's unit normal in world space. It is not flipped on back faces.
/// @alias normal vector, world normal
fn node_normal(in: Inputs) -> vec3f { return in.normal; }

/// The mesh's texture coordinates, with the origin at the top left.
/// @title UV
/// @alias texcoord, texture coordinate, uv map
fn node_uv(in: Inputs) -> vec2f { return in.uv; }

/// The mesh's colour, or a particle's.
/// @alias color attribute
fn node_vertex_color(in: Inputs) -> Color { return in.vertex_color; }

/// Seconds.
/// @alias clock, scene time
fn node_time(in: Inputs) -> f32 { return in.time; }

/// The unit vector from the surface toward the camera; the same everywhere under an orthographic lens.
/// @title View Direction
/// @alias incoming, eye vector
fn node_view_dir(in: Inputs) -> vec3f { return in.view_dir; }

/// The camera's position in world space.
/// @alias eye
fn node_camera_position(in: Inputs) -> vec3f { return in.camera_position; }

struct CameraRay {
    origin: vec3f,
    direction: vec3f,
}

/// The ray through this pixel.
/// @out origin  Where it leaves the near plane.
/// @out direction  Unit length, away from the camera.
fn node_camera_ray(in: Inputs) -> CameraRay { return CameraRay(in.ray_origin, -in.view_dir); }

/// Where the pixel is on the screen: 0 to 1, with the origin at the top left.
/// @title Screen UV
/// @alias screen position, window
fn node_screen_uv(in: Inputs) -> vec2f { return in.screen_uv; }

/// The picture's width and height in pixels.
/// @alias screen, resolution, viewport size
fn node_screen_size(in: Inputs) -> vec2f { return in.screen_size; }

/// The object's origin in world space.
/// @alias object info, pivot, location
fn node_object_origin(in: Inputs) -> vec3f { return in.world_from_local[3].xyz; }

/// The object's unit +Y axis in world space.
/// @alias up
fn node_object_axis(in: Inputs) -> vec3f { return node_normalize_vec3(in.world_from_local[1].xyz); }

struct ObjectBounds {
    min: vec3f,
    max: vec3f,
}

/// The corners of the box around the object, in world space.
/// @alias bounding box, aabb
fn node_object_bounds(in: Inputs) -> ObjectBounds { return ObjectBounds(in.bounds_min, in.bounds_max); }

/// This surface's depth along the camera's axis, in world units.
/// @alias view z depth, pixel depth
fn node_eye_depth(in: Inputs) -> f32 { return in.eye_depth; }

/// The surface's position in the object's own space, so that a pattern moves with the object.
/// @alias object position, object space, texture coordinate object
fn node_local_position(in: Inputs) -> vec3f { return (in.local_from_world * vec4f(in.position, 1.0)).xyz; }

/// The surface's unit normal in the object's own space.
/// @alias object normal
fn node_local_normal(in: Inputs) -> vec3f {
    return node_normalize_vec3((vec4f(in.normal, 0.0) * in.world_from_local).xyz);
}

/// The unit normal of the triangle itself, which makes a mesh look faceted.
/// @alias true normal, flat shading, low poly
fn node_face_normal(in: Inputs) -> vec3f {
    let across = node_normalize_vec3(cross(dpdx(in.to_eye), dpdy(in.to_eye)));
    return select(node_face_forward(across, in.normal), in.normal, dot(across, across) == 0.0);
}

struct Tangents {
    tangent: vec3f,
    bitangent: vec3f,
}

/// Unit vectors along the surface, in world space, from how the UVs change between pixels. Per vertex they ignore them.
/// @alias tangent vector, bitangent vector, binormal, tbn
/// @out tangent  To the right in the texture.
/// @out bitangent  Upward in the texture.
fn node_tangents(in: Inputs) -> Tangents {
    let frame = tangent_frame(-in.to_eye, in.normal, in.uv);
    return Tangents(frame[0], frame[1]);
}

/// 1 on the front of a triangle and 0 on its back, which shows when culling is off.
/// @alias is front face, backfacing, two sided sign, vface
fn node_front_face(in: Inputs) -> f32 { return in.front_face; }

/// Where the pixel is on the screen, in pixels from the top left.
/// @alias frag coord, sv_position
fn node_pixel_position(in: Inputs) -> vec2f { return in.screen_uv * in.screen_size; }

/// How much the object is stretched along each of its axes.
fn node_object_scale(in: Inputs) -> vec3f {
    let axes = in.world_from_local;
    return vec3f(length(axes[0].xyz), length(axes[1].xyz), length(axes[2].xyz));
}

struct CameraView {
    forward: vec3f,
    right: vec3f,
    up: vec3f,
    size: vec2f,
    orthographic: f32,
}

/// Which way the camera faces, in world space, and how much it sees.
/// @alias camera data, camera direction, field of view
/// @out size  The view's width and height in world units, at a depth of 1.
/// @out orthographic  1 under an orthographic lens, else 0.
fn node_camera(in: Inputs) -> CameraView {
    let axes = in.world_from_view;
    let zoom = vec2f((in.clip_from_world * axes[0]).x, (in.clip_from_world * axes[1]).y);
    return CameraView(-axes[2].xyz, axes[0].xyz, axes[1].xyz, 2.0 / abs(zoom), in.orthographic);
}

/// The vector from a point to the camera, at its full length.
/// @alias to camera
fn node_view_vector(in: Inputs, position: vec3f) -> vec3f {
    return in.camera_position - position;
}

/// How far a point is from the camera.
/// @alias view distance
fn node_camera_distance(in: Inputs, position: vec3f) -> f32 { return distance(in.camera_position, position); }

/// The unit direction of what this surface would show if it were a mirror.
/// @title Mirror Direction
/// @alias reflection vector, texture coordinate reflection
fn node_mirror_dir(in: Inputs) -> vec3f { return reflect(-in.view_dir, in.normal); }
