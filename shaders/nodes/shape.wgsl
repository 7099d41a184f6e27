//! Masks: 1 inside and 0 outside, with edges one pixel wide. A shape is centred on (0.5, 0.5).
//! An `_outline` function is below 0 inside its shape.

/// 1 where a signed distance is below 0.
fn inside(signed_distance: f32) -> f32 {
    return node_antialiased_step_f32(signed_distance, 0.0);
}

/// The same, from the distance here and at the pixels to the right and below.
fn inside_beside(here: f32, right: f32, below: f32) -> f32 {
    return antialiased_step_grad_f32(here, 0.0, 0.0, 0.0, right - here, below - here);
}

/// The point as if a shape of this size reached from -1 to 1.
fn in_unit_shape(uv: vec2f, width: f32, height: f32) -> vec2f {
    return (uv * 2.0 - 1.0) / max(abs(vec2f(width, height)), vec2f(1e-6));
}

/// A filled ellipse or circle.
/// @alias circle, disc, dot
/// @param width = 0.8 in 0..1
/// @param height = 0.8 in 0..1
fn node_ellipse(uv: vec2f, width: f32, height: f32) -> f32 {
    return inside(ellipse_outline(uv, width, height));
}

fn ellipse_grad(uv: vec2f, width: f32, height: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    return inside_beside(
        ellipse_outline(uv, width, height),
        ellipse_outline(uv + uv_dx, width, height),
        ellipse_outline(uv + uv_dy, width, height),
    );
}

fn ellipse_outline(uv: vec2f, width: f32, height: f32) -> f32 {
    return length(in_unit_shape(uv, width, height)) - 1.0;
}

/// A filled rectangle, with corners as round as you like.
/// @alias rounded rectangle, box, square
/// @param width = 0.8 in 0..1
/// @param height = 0.8 in 0..1
/// @param radius in 0..0.5  Of the corners.
fn node_rectangle(uv: vec2f, width: f32, height: f32, radius: f32) -> f32 {
    return inside(rectangle_outline(uv, width, height, radius));
}

fn rectangle_grad(uv: vec2f, width: f32, height: f32, radius: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    return inside_beside(
        rectangle_outline(uv, width, height, radius),
        rectangle_outline(uv + uv_dx, width, height, radius),
        rectangle_outline(uv + uv_dy, width, height, radius),
    );
}

fn rectangle_outline(uv: vec2f, width: f32, height: f32, radius: f32) -> f32 {
    return node_sdf_rectangle(uv, vec2f(0.5), vec2f(width, height), radius);
}

/// A filled regular polygon that stands on one side.
/// @alias rounded polygon, hexagon, triangle, ngon
/// @param sides = Int(6) in 3..12
/// @param width = 0.8 in 0..1  Of the ellipse through its corners.
/// @param height = 0.8 in 0..1
/// @param roundness in 0..1  1 rounds the corners into a circle.
fn node_polygon(uv: vec2f, sides: f32, width: f32, height: f32, roundness: f32) -> f32 {
    return inside(polygon_outline(uv, sides, width, height, roundness));
}

fn polygon_grad(uv: vec2f, sides: f32, width: f32, height: f32, roundness: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    return inside_beside(
        polygon_outline(uv, sides, width, height, roundness),
        polygon_outline(uv + uv_dx, sides, width, height, roundness),
        polygon_outline(uv + uv_dy, sides, width, height, roundness),
    );
}

fn polygon_outline(uv: vec2f, sides: f32, width: f32, height: f32, roundness: f32) -> f32 {
    let point = fold_wedge(in_unit_shape(uv, width, height), max(sides, 3.0));
    let half_wedge = TAU * 0.5 / max(sides, 3.0);
    let corner = vec2f(sin(half_wedge), cos(half_wedge)) * (1.0 - saturate(roundness));
    let beyond = point - vec2f(min(point.x, corner.x), corner.y);
    return length(beyond) * sign(beyond.y) - cos(half_wedge) * saturate(roundness);
}

/// A filled star with one point upward.
/// @alias sparkle
/// @param points = Int(5) in 3..12
/// @param radius = 0.45 in 0..0.5  To its tips.
/// @param inner = 0.4 in 0..1  To its notches, as a share of the radius.
fn node_star(uv: vec2f, points: f32, radius: f32, inner: f32) -> f32 {
    return inside(star_outline(uv, points, radius, inner));
}

fn star_grad(uv: vec2f, points: f32, radius: f32, inner: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    return inside_beside(
        star_outline(uv, points, radius, inner),
        star_outline(uv + uv_dx, points, radius, inner),
        star_outline(uv + uv_dy, points, radius, inner),
    );
}

fn star_outline(uv: vec2f, points: f32, radius: f32, inner: f32) -> f32 {
    let half_wedge = TAU * 0.5 / max(points, 2.0);
    let side = vec2f(sin(half_wedge), cos(half_wedge)) * saturate(inner) - vec2f(0.0, 1.0);
    let from_tip = fold_wedge(0.5 - uv, max(points, 2.0)) - vec2f(0.0, radius);
    return dot(from_tip, vec2f(-side.y, side.x));
}

/// A ring, or part of one.
/// @alias arc, donut, progress, radial fill
/// @param radius = 0.35 in 0..0.5  To the middle of the line.
/// @param thickness = 0.1 in 0..0.5
/// @param fill = 1 in 0..1  How much of it is drawn, clockwise from the top.
fn node_ring(uv: vec2f, radius: f32, thickness: f32, fill: f32) -> f32 {
    return inside(ring_outline(uv, radius, thickness)) * ring_fill(uv, fill);
}

fn ring_grad(uv: vec2f, radius: f32, thickness: f32, fill: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    let right = ring_outline(uv + uv_dx, radius, thickness);
    let below = ring_outline(uv + uv_dy, radius, thickness);
    return inside_beside(ring_outline(uv, radius, thickness), right, below) * ring_fill(uv, fill);
}

fn ring_outline(uv: vec2f, radius: f32, thickness: f32) -> f32 {
    return abs(length(uv - 0.5) - radius) - thickness * 0.5;
}

fn ring_fill(uv: vec2f, fill: f32) -> f32 {
    let turned = fract(node_atan2_f32(uv.x - 0.5, 0.5 - uv.y) / TAU);
    return f32(turned < fill || fill >= 1.0);
}

/// The share of a pixel that lines cover, when one of this width starts at each whole number.
/// @continuous
fn line_coverage(x: vec2f, width: f32, dx: vec2f, dy: vec2f) -> vec2f {
    let pixel = abs(dx) + abs(dy);
    let share = saturate(width);
    let start = fract(x) - pixel * 0.5;
    let end = start + pixel;
    let covered = (floor(end) - floor(start)) * share + min(fract(end), vec2f(share)) - min(fract(start), vec2f(share));
    return select(saturate(covered / pixel), vec2f(fract(x) < vec2f(share)), pixel < vec2f(1e-4));
}

/// Squares of two colours. Far away they fade to the average.
/// @alias checker texture, chessboard
/// @param a = 0.2  Of the square at the origin.
/// @param b = 0.8
/// @param count = 8  Squares across and down.
fn node_checkerboard(uv: vec2f, a: Rgb, b: Rgb, count: vec2f) -> Rgb {
    return checkerboard_grad(uv, a, b, count, dpdx(uv), dpdy(uv));
}

fn checkerboard_grad(uv: vec2f, a: Rgb, b: Rgb, count: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> Rgb {
    let pairs = count * 0.5;
    let even = line_coverage(uv * pairs, 0.5, uv_dx * pairs, uv_dy * pairs);
    return mix(a, b, even.x + even.y - 2.0 * even.x * even.y);
}

/// Parallel lines. Far away they fade to the average.
/// @alias scanlines, hatching, wave texture, lines
/// @param count = 10 in 1..100  Lines per unit.
/// @param width = 0.5 in 0..1  As a share of their spacing.
/// @param angle in -3.1416..3.1416  Radians, clockwise. At 0 they are level.
fn node_stripes(uv: vec2f, count: f32, width: f32, angle: f32) -> f32 {
    return stripes_grad(uv, count, width, angle, dpdx(uv), dpdy(uv));
}

fn stripes_grad(uv: vec2f, count: f32, width: f32, angle: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    let turn = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle)) * count;
    return line_coverage(turn * uv, width, turn * uv_dx, turn * uv_dy).y;
}

/// Lines across and down. Far away they fade to the average.
/// @alias graph paper, wireframe, brick texture
/// @param count = 8  Cells across and down.
/// @param width = 0.1 in 0..1  As a share of a cell.
fn node_grid(uv: vec2f, count: vec2f, width: f32) -> f32 {
    return grid_grad(uv, count, width, dpdx(uv), dpdy(uv));
}

fn grid_grad(uv: vec2f, count: vec2f, width: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    let lines = line_coverage(uv * count + width * 0.5, width, uv_dx * count, uv_dy * count);
    return lines.x + lines.y - lines.x * lines.y;
}

/// Round dots on a grid. Far away they fade to the average.
/// @alias polka, halftone
/// @param count = 8  Dots across and down.
/// @param size = 0.6 in 0..1.5  As a share of a cell.
fn node_dots(uv: vec2f, count: vec2f, size: f32) -> f32 {
    return dots_grad(uv, count, size, dpdx(uv), dpdy(uv));
}

fn dots_grad(uv: vec2f, count: vec2f, size: f32, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    let arm = fract(uv * count) - 0.5;
    let dx = uv_dx * count;
    let dy = uv_dy * count;
    let radius = max(size, 0.0) * 0.5;
    let sharp = inside_beside(length(arm) - radius, length(arm + dx) - radius, length(arm + dy) - radius);
    // A disc's area, less the four segments that reach out of the cell.
    let reach = clamp(radius, 0.5, 0.7071);
    let segment = reach * reach * acos(min(0.5 / reach, 1.0)) - 0.5 * sqrt(max(reach * reach - 0.25, 0.0));
    let average = TAU * 0.5 * min(radius, reach) * min(radius, reach) - 4.0 * segment;
    return mix(sharp, average, smoothstep(0.35, 0.8, max(length(dx), length(dy))));
}

/// 1 at a point, fading smoothly to 0 around it: a glow, a soft particle or a vignette.
/// @alias gradient texture spherical, vignette, soft circle, spot
/// @param center = 0.5
/// @param radius = 0.5 in 0..1  Where it reaches 0.
/// @param hardness in 0..1  The share of the radius that is fully 1.
fn node_radial_gradient(uv: vec2f, center: vec2f, radius: f32, hardness: f32) -> f32 {
    return 1.0 - node_smoothstep_f32(radius * saturate(hardness), radius, distance(uv, center));
}
