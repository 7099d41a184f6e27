//! Signed distances to shapes: below 0 inside, 0 on the surface and above 0 outside.

/// The signed distance to a circle: below 0 inside.
/// @title SDF Circle
/// @param center = 0.5
/// @param radius = 0.3 in 0..1
fn node_sdf_circle(uv: vec2f, center: vec2f, radius: f32) -> f32 {
    return distance(uv, center) - radius;
}

/// The signed distance to a rectangle: below 0 inside.
/// @title SDF Rectangle
/// @param center = 0.5
/// @param size = (0.6, 0.4)
/// @param radius in 0..0.5  Of the corners.
fn node_sdf_rectangle(uv: vec2f, center: vec2f, size: vec2f, radius: f32) -> f32 {
    let rounding = min(abs(radius), min(abs(size.x), abs(size.y)) * 0.5);
    return distance_to_corner(abs(uv - center) - size * 0.5 + rounding) - rounding;
}

/// The signed distance to the quadrant where both components are below 0.
fn distance_to_corner(beyond: vec2f) -> f32 {
    return length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0);
}

/// The signed distance to a line with round ends: below 0 inside.
/// @title SDF Line
/// @alias segment, stroke
/// @param start = 0.25
/// @param end = 0.75
/// @param radius = 0.05 in 0..0.5  Half its thickness.
fn node_sdf_line(uv: vec2f, start: vec2f, end: vec2f, radius: f32) -> f32 {
    return node_sdf_capsule(vec3f(uv, 0.0), vec3f(start, 0.0), vec3f(end, 0.0), radius);
}

/// The signed distance to a ball: below 0 inside.
/// @title SDF Sphere
/// @param radius = 0.4 in 0..2
fn node_sdf_sphere(position: vec3f, center: vec3f, radius: f32) -> f32 {
    return distance(position, center) - radius;
}

/// The signed distance to a box: below 0 inside.
/// @title SDF Box
/// @alias cube, box mask
/// @param size = 0.6
/// @param radius in 0..0.5  Of the edges.
fn node_sdf_box(position: vec3f, center: vec3f, size: vec3f, radius: f32) -> f32 {
    let rounding = min(abs(radius), min(abs(size.x), min(abs(size.y), abs(size.z))) * 0.5);
    let beyond = abs(position - center) - size * 0.5 + rounding;
    return length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0) - rounding;
}

/// The signed distance to a ring that lies level: below 0 inside.
/// @title SDF Torus
/// @alias donut
/// @param radius = 0.35 in 0..2  To the middle of the tube.
/// @param tube = 0.1 in 0..1  The tube's own radius.
fn node_sdf_torus(position: vec3f, center: vec3f, radius: f32, tube: f32) -> f32 {
    let arm = position - center;
    return length(vec2f(length(arm.xz) - radius, arm.y)) - tube;
}

/// The signed distance to a rod with round ends: below 0 inside.
/// @title SDF Capsule
/// @param start = (0, -0.25, 0)
/// @param end = (0, 0.25, 0)
/// @param radius = 0.2 in 0..1
fn node_sdf_capsule(position: vec3f, start: vec3f, end: vec3f, radius: f32) -> f32 {
    let rod = end - start;
    let along = saturate(node_divide_f32(dot(position - start, rod), dot(rod, rod)));
    return distance(position, start + rod * along) - radius;
}

/// The signed distance to an upright cylinder: below 0 inside.
/// @title SDF Cylinder
/// @param radius = 0.3 in 0..2
/// @param height = 0.6 in 0..4
fn node_sdf_cylinder(position: vec3f, center: vec3f, radius: f32, height: f32) -> f32 {
    let arm = position - center;
    return distance_to_corner(vec2f(length(arm.xz) - radius, abs(arm.y) - height * 0.5));
}

/// The signed distance to a plane: below 0 behind it.
/// @title SDF Plane
/// @alias clipping plane, half space, slice
/// @param point  Any point on it.
/// @param normal = (0, 1, 0)
fn node_sdf_plane(position: vec3f, point: vec3f, normal: vec3f) -> f32 {
    return dot(position - point, node_normalize_vec3(normal));
}

/// Joins two shapes, cuts `b` out of `a`, or keeps what they share.
/// @title SDF Combine
/// @alias union, subtract, intersect, boolean, metaballs
/// @param operation of union|subtract|intersect
/// @param smoothness in 0..1  How far the seam melts.
fn node_sdf_combine(a: f32, b: f32, operation: f32, smoothness: f32) -> f32 {
    let side = select(1.0, -1.0, operation > 0.5);
    return side * node_smooth_min_f32(side * a, select(b, -b, operation > 1.5), smoothness);
}

/// Hollows a shape out, leaving a shell or an outline on its surface.
/// @title SDF Shell
/// @alias onion, outline, annular
/// @param thickness = 0.05 in 0..0.5
fn node_sdf_shell(sdf: f32, thickness: f32) -> f32 {
    return abs(sdf) - thickness * 0.5;
}

/// Turns a signed distance into a mask or a density: 1 inside, 0 outside.
/// @title SDF Fill
/// @alias sdf mask
/// @param softness in 0..1  The width of the edge. It is never less than a pixel.
fn node_sdf_fill(sdf: f32, softness: f32) -> f32 {
    return sdf_fill_grad(sdf, softness, dpdx(sdf), dpdy(sdf));
}

fn sdf_fill_grad(sdf: f32, softness: f32, sdf_dx: f32, sdf_dy: f32) -> f32 {
    let reach = max(softness, abs(sdf_dx) + abs(sdf_dy)) * 0.5;
    return unit_ramp_f32(-reach, reach, -sdf);
}

/// Repeats the space around the origin without end, so that one shape becomes a grid of them.
/// @title Repeat Space
/// @alias domain repetition, array, instance
/// @param spacing = 1  A component of 0 does not repeat.
fn node_repeat_space(position: T, spacing: T) -> T {
    return position - spacing * round(node_divide(position, spacing));
}
