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
/// @alias object position, pivot, location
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
