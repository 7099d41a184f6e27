struct RaySpan {
    enter: f32,
    exit: f32,
}

/// How far along a ray it enters and leaves a box. If the ray misses, `exit` is not above `enter`.
/// @title Ray Box
/// @alias intersect box, aabb, slab
/// @param origin = @camera_ray.origin
/// @param direction = @camera_ray.direction
/// @param box_min = @object_bounds.min
/// @param box_max = @object_bounds.max
/// @out enter  0 if the ray starts inside.
fn node_ray_box(origin: vec3f, direction: vec3f, box_min: vec3f, box_max: vec3f) -> RaySpan {
    let heading = select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let low = (box_min - origin) / heading;
    let high = (box_max - origin) / heading;
    let near = min(low, high);
    let far = max(low, high);
    return RaySpan(max(max(near.x, near.y), max(near.z, 0.0)), min(far.x, min(far.y, far.z)));
}

/// A value from 0 to 1 that is spread evenly over any few neighbouring pixels: it turns bands into fine grain.
/// @alias screen noise, r2 sequence
fn node_pixel_jitter(in: Inputs) -> f32 {
    // Steps of 1/g and 1/g², where g is the plastic number, in 32-bit fixed point.
    let pixel = vec2u(max(in.screen_uv * in.screen_size, vec2f(0.0)));
    return f32((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8u) / 16777216.0;
}
