/// Repeats and shifts a texture.
/// @title Tiling and Offset
/// @alias mapping, scale uv, transform uv
/// @param tiling = 1
fn node_tiling_offset(uv: vec2f, tiling: vec2f, offset: vec2f) -> vec2f {
    return uv * tiling + offset;
}

/// Slides a texture along as time passes.
/// @alias panner, pan, uv animation
/// @param speed = (0.1, 0)  In UV per second.
/// @param time = @time
fn node_scroll(uv: vec2f, speed: vec2f, time: f32) -> vec2f {
    return uv - speed * time;
}

/// Turns a texture clockwise about a point.
/// @title Rotate UV
/// @alias rotator, spin
/// @param center = 0.5
/// @param angle in -3.1416..3.1416  Radians.
fn node_rotate_uv(uv: vec2f, center: vec2f, angle: f32) -> vec2f {
    let arm = uv - center;
    return center + arm * cos(angle) + vec2f(arm.y, -arm.x) * sin(angle);
}

/// Moves the origin between the top left and the bottom left, where Unity, Blender and OpenGL have it.
/// @title Flip V
/// @alias flip y, flip uv, upside down
fn node_flip_v(uv: vec2f) -> vec2f { return vec2f(uv.x, 1.0 - uv.y); }

/// Wraps a texture round a point. X is 0 there and 1 half a unit away; Y is the angle from +V, -0.5 to 0.5.
/// @title Polar Coordinates
/// @alias radial, angle and radius
/// @param center = 0.5
/// @param radial_scale = 1
/// @param angle_scale = 1
fn node_polar(uv: vec2f, center: vec2f, radial_scale: f32, angle_scale: f32) -> vec2f {
    let arm = uv - center;
    return vec2f(length(arm) * 2.0 * radial_scale, node_atan2_f32(arm.x, arm.y) / TAU * angle_scale);
}

/// Winds a texture into a spiral.
/// @alias swirl, vortex, whirlpool
/// @param center = 0.5
/// @param strength = 10 in -20..20  Radians for each unit from the centre.
fn node_twirl(uv: vec2f, center: vec2f, strength: f32, offset: vec2f) -> vec2f {
    return node_rotate_uv(uv, center, -strength * distance(uv, center)) + offset;
}

/// Squeezes a texture toward its edges, as if it lay on a ball.
/// @alias fisheye, bulge, barrel distortion
/// @param center = 0.5
/// @param strength = 10
fn node_spherize(uv: vec2f, center: vec2f, strength: vec2f, offset: vec2f) -> vec2f {
    let arm = uv - center;
    return uv + arm * strength * dot(arm, arm) * dot(arm, arm) + offset;
}

/// Drags a texture sideways round a point, more the farther out it is.
/// @param center = 0.5
/// @param strength = 10
fn node_radial_shear(uv: vec2f, center: vec2f, strength: vec2f, offset: vec2f) -> vec2f {
    let arm = uv - center;
    return uv + vec2f(arm.y, -arm.x) * strength * dot(arm, arm) + offset;
}

/// Mirrors one wedge of a texture all the way round a point.
/// @alias radial symmetry, mandala
/// @param center = 0.5
/// @param segments = 6 in 1..16
fn node_kaleidoscope(uv: vec2f, center: vec2f, segments: f32) -> vec2f {
    return center + fold_wedge(uv - center, segments).yx;
}

/// Turns a point into the wedge around +Y, one of `count`, and mirrors it to the side of +X.
fn fold_wedge(point: vec2f, count: f32) -> vec2f {
    let wedge = TAU / max(count, 1.0);
    let angle = node_atan2_f32(point.x, point.y);
    let turn = angle - round(angle / wedge) * wedge;
    return vec2f(abs(sin(turn)), cos(turn)) * length(point);
}

/// Picks one picture from a sheet of them, counting along the rows from the top left.
/// @alias sprite sheet, texture atlas, sub uv
/// @param columns = 4 in 1..16
/// @param rows = 4 in 1..16
/// @param frame  Rounded down. It starts again after the last.
fn node_flipbook(uv: vec2f, columns: f32, rows: f32, frame: f32) -> vec2f {
    let grid = clamp(vec2f(columns, rows), vec2f(1.0), vec2f(4096.0));
    // Half a frame keeps rounding errors from reaching the next one.
    let index = node_modulo_f32(floor(frame) + 0.5, grid.x * grid.y);
    let row = floor(index / grid.x);
    return (uv + vec2f(floor(index - row * grid.x), row)) / grid;
}

/// Makes a texture blocky, by giving the middle of each block.
/// @alias mosaic, pixelize
/// @param count = 32  Blocks across and down.
fn node_pixelate(uv: vec2f, count: vec2f) -> vec2f { return node_divide_vec2(floor(uv * count) + 0.5, count); }

struct Tiles {
    uv: vec2f,
    cell: vec2f,
}

/// Cuts the UVs into tiles, so that one shape repeats.
/// @alias repeat uv, grid cells, tile
/// @param count = 4  Tiles across and down.
/// @param stagger in 0..1  How far every other row is shifted: 0.5 for bricks.
/// @out uv  0 to 1 within each tile.
/// @out cell  The tile's column and row. Wire it to Random to vary the tiles.
fn node_tiles(uv: vec2f, count: vec2f, stagger: f32) -> Tiles {
    let scaled = uv * count;
    let shifted = scaled + vec2f(fract(floor(scaled.y) * 0.5) * 2.0 * stagger, 0.0);
    return Tiles(fract(shifted), floor(shifted));
}

struct Hexagons {
    edge: f32,
    uv: vec2f,
    center: vec2f,
}

/// Cuts the UVs into a honeycomb.
/// @alias hex grid, honeycomb, force field
/// @param scale = 8  Hexagons across one unit.
/// @out edge  0 on the borders, and 1 in the middle of each.
/// @out uv  (0.5, 0.5) in the middle of each.
/// @out center  That middle, in the UVs given. Wire it to Random to vary the cells.
fn node_hexagons(uv: vec2f, scale: f32) -> Hexagons {
    // The middles lie on two rectangular grids, half a step apart.
    let spacing = vec2f(1.0, 1.7320508);
    let point = uv * scale;
    let even = round(point / spacing) * spacing;
    let odd = (floor(point / spacing) + 0.5) * spacing;
    let middle = select(odd, even, distance(point, even) < distance(point, odd));
    let arm = point - middle;
    let edge = 1.0 - max(abs(arm.x) * 2.0, dot(abs(arm), spacing));
    return Hexagons(saturate(edge), arm + 0.5, middle * node_reciprocal_f32(scale));
}

/// Screen coordinates that are not stretched: (0.5, 0.5) in the middle, and 1 unit from top to bottom.
/// @title Square Screen UV
/// @alias aspect ratio, screen position tiled
/// @param screen_uv = @screen_uv
fn node_square_screen_uv(in: Inputs, screen_uv: vec2f) -> vec2f {
    return (screen_uv - 0.5) * in.screen_size / in.screen_size.y + 0.5;
}

/// Where to read a picture of a lit ball, to give this surface the same look.
/// @title Matcap UV
/// @two_sided
/// @alias sphere map, lit sphere
/// @param normal = @normal  Unit length.
fn node_matcap_uv(in: Inputs, normal: vec3f) -> vec2f {
    return (vec4f(normal, 0.0) * in.world_from_view).xy * vec2f(0.5, -0.5) + 0.5;
}

/// How far the UVs seen along the view ray move for each unit of height above the surface.
fn parallax_slope(frame: mat3x3f, view_dir: vec3f) -> vec2f {
    let seen = view_dir * frame;
    // Limiting the slope keeps the texture from smearing at grazing angles.
    return vec2f(seen.x, -seen.y) / max(abs(seen.z), 0.25);
}

/// Shifts the UVs so that a texture seems to lie above or below the surface.
/// @alias parallax mapping, bump offset
/// @param height in 0..1  0.5 is the surface itself.
/// @param depth = 0.05 in 0..0.5  From height 0 to height 1, in UV units.
fn node_parallax(in: Inputs, uv: vec2f, height: f32, depth: f32) -> vec2f {
    return uv + parallax_slope(tangent_frame(in.position, in.normal, in.uv), in.view_dir) * (height - 0.5) * depth;
}

struct Relief {
    uv: vec2f,
    height: f32,
}

/// Follows the view ray down into a height map, so that its bumps hide what is behind them.
/// @alias parallax occlusion mapping, pom, relief mapping
/// @param texture  Its red channel: 1 is the surface itself.
/// @param depth = 0.05 in 0..0.5  From height 0 to height 1, in UV units.
/// @param steps = 16 in 1..64
/// @out uv  Where the ray lands.
/// @out height  The height there.
fn node_parallax_occlusion(
    in: Inputs,
    texture: Texture,
    texture_sampler: sampler,
    uv: vec2f,
    depth: f32,
    steps: f32,
) -> Relief {
    let slope = parallax_slope(tangent_frame(in.position, in.normal, in.uv), in.view_dir) * depth;
    let stride = 1.0 / clamp(floor(steps), 1.0, 64.0);
    var sunk = 0.0;
    var gap = 1.0 - textureSampleLevel(texture, texture_sampler, uv, 0.0).r;
    for (var i = 0; i < 64 && gap > 0.0 && sunk < 1.0; i++) {
        let ahead = sunk + stride;
        let next = 1.0 - ahead - textureSampleLevel(texture, texture_sampler, uv - slope * ahead, 0.0).r;
        sunk += stride * gap / (gap - min(next, 0.0));
        gap = next;
    }
    return Relief(uv - slope * sunk, 1.0 - sunk);
}
