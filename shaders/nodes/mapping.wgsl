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
/// @continuous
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

/// Picks one picture from a sheet of them, counting along the rows from the top left. Sample Flipbook fades them.
/// @alias sprite sheet, texture atlas, sub uv
/// @param columns = Int(4) in 1..16
/// @param rows = Int(4) in 1..16
/// @param frame  Rounded down. It starts again after the last.
fn node_flipbook(uv: vec2f, columns: f32, rows: f32, frame: f32) -> vec2f {
    let grid = clamp(vec2f(columns, rows), vec2f(1.0), vec2f(4096.0));
    // Half a frame keeps rounding errors from reaching the next one.
    let index = node_modulo_f32(floor(frame) + 0.5, grid.x * grid.y);
    let row = floor(index / grid.x);
    return (uv + vec2f(floor(index - row * grid.x), row)) / grid;
}

// The compiler calls these where a texture is read at a flipbook's UVs.

/// The low corner of a frame in `xy`, and the high one in `zw`, from two that are opposite.
fn frame_bounds(a: vec2f, b: vec2f) -> vec4f { return vec4f(min(a, b), max(a, b)); }

/// Holds a mip level to those at which a whole texel lies within the frame.
fn frame_level(texture: Texture, bounds: vec4f, level: f32) -> f32 {
    let texels = (bounds.zw - bounds.xy) * vec2f(textureDimensions(texture));
    return min(level, floor(log2(max(min(texels.x, texels.y) * 0.501, 1.0))));
}

/// One of the two slopes of the UVs, shortened so that a pixel covers no more than the frame.
fn frame_slope(texture: Texture, bounds: vec4f, slope: vec2f, other: vec2f) -> vec2f {
    let level = texture_level_grad(texture, vec2f(0.0), slope, other);
    return slope * exp2(frame_level(texture, bounds, level) - level);
}

/// Holds UVs between the middles of the outermost texels that lie within the frame at a mip level.
fn frame_uv_at_level(texture: Texture, bounds: vec4f, uv: vec2f, level: f32) -> vec2f {
    let size = max(floor(vec2f(textureDimensions(texture)) / exp2(max(ceil(level - 0.01), 0.0))), vec2f(1.0));
    let low = ceil(bounds.xy * size - 0.01) + 0.5;
    let high = floor(bounds.zw * size + 0.01) - 0.5;
    return min(max(uv * size, low), high) / size;
}

/// Holds UVs so far within the frame that filtering reads nothing outside it.
fn frame_uv(texture: Texture, bounds: vec4f, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> vec2f {
    let size = vec2f(textureDimensions(texture));
    let across = length(uv_dx * size);
    let down = length(uv_dy * size);
    let longer = max(max(across, down), 1e-6);
    // Anisotropic filtering spreads its reads along the longer slope.
    let spread = abs(select(uv_dy, uv_dx, across > down)) * 0.5 * abs(across - down) / longer;
    let narrowed = min(max(uv, bounds.xy + spread), bounds.zw - spread);
    return frame_uv_at_level(texture, bounds, narrowed, log2(longer));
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
    return uv + parallax_slope(texture_frame(in, in.normal, uv), in.view_dir) * (height - 0.5) * depth;
}

fn parallax_grad(
    in: Inputs,
    uv: vec2f,
    height: f32,
    depth: f32,
    uv_dx: vec2f,
    uv_dy: vec2f,
    surface_dx: vec3f,
    surface_dy: vec3f,
    mesh_uv_dx: vec2f,
    mesh_uv_dy: vec2f,
) -> vec2f {
    let frame = texture_frame_grad(in.normal, uv_dx, uv_dy, surface_dx, surface_dy, mesh_uv_dx, mesh_uv_dy);
    return uv + parallax_slope(frame, in.view_dir) * (height - 0.5) * depth;
}

struct Relief {
    uv: vec2f,
    height: f32,
}

/// Follows the view ray down into a height map, so that its bumps hide what is behind them.
/// @alias parallax occlusion mapping, pom, relief mapping
/// @param texture  Its red channel: 1 is the surface itself.
/// @param depth = 0.05 in 0..0.5  From height 0 to height 1, in UV units.
/// @param steps = Int(16) in 1..64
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
    let slope = parallax_slope(texture_frame(in, in.normal, uv), in.view_dir) * depth;
    return march_relief(texture, texture_sampler, uv, slope, steps, node_texture_level(texture, uv));
}

fn parallax_occlusion_grad(
    in: Inputs,
    texture: Texture,
    texture_sampler: sampler,
    uv: vec2f,
    depth: f32,
    steps: f32,
    uv_dx: vec2f,
    uv_dy: vec2f,
    surface_dx: vec3f,
    surface_dy: vec3f,
    mesh_uv_dx: vec2f,
    mesh_uv_dy: vec2f,
) -> Relief {
    let frame = texture_frame_grad(in.normal, uv_dx, uv_dy, surface_dx, surface_dy, mesh_uv_dx, mesh_uv_dy);
    let level = texture_level_grad(texture, uv, uv_dx, uv_dy);
    return march_relief(texture, texture_sampler, uv, parallax_slope(frame, in.view_dir) * depth, steps, level);
}

/// Follows a ray that moves by `slope` in UV on its way from height 1 to height 0.
fn march_relief(texture: Texture, texture_sampler: sampler, uv: vec2f, slope: vec2f, steps: f32, level: f32) -> Relief {
    let stride = 1.0 / clamp(floor(steps), 1.0, 64.0);
    var sunk = 0.0;
    var gap = 1.0 - textureSampleLevel(texture, texture_sampler, uv, level).r;
    for (var i = 0; i < 64 && gap > 0.0 && sunk < 1.0; i++) {
        let ahead = sunk + stride;
        let next = 1.0 - ahead - textureSampleLevel(texture, texture_sampler, uv - slope * ahead, level).r;
        sunk += stride * gap / (gap - min(next, 0.0));
        gap = next;
    }
    return Relief(uv - slope * sunk, 1.0 - sunk);
}
