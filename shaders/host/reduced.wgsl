//! Replaces what `shaders/host` reads of the screen, for a graph with a `resolution` below 1.
//!
//! One shader draws into a small target and into the picture. `view.size` is that of the target, and the scene's depth
//! and colour always have the picture's.

/// In pixels, whatever the size of the target.
fn picture_size() -> vec2f { return vec2f(textureDimensions(scene_depth_texture)); }

/// The pixel of the picture that a texel's centre lies in. In whole numbers, so that every shader picks the same one.
fn pixel_under(texel: vec2u, size: vec2u, picture: vec2u) -> vec2u {
    return (2u * texel + 1u) * picture / (2u * size);
}

/// The pixel of the picture at a screen position.
fn pixel_at(screen_uv: vec2f) -> vec2f {
    let picture = picture_size();
    let texel = saturate(screen_uv) * view.size;
    let under = vec2f(pixel_under(vec2u(texel), vec2u(view.size), vec2u(picture)));
    let is_centre = abs(fract(texel) - 0.5) < vec2f(0.01);
    return select(min(floor(saturate(screen_uv) * picture), picture - 1.0), under, is_centre);
}

/// The change of depth to the next pixel, from those on either side. It is 0 if they disagree, as they do at an edge.
fn even_slope(behind: f32, depth: f32, ahead: f32, slack: f32) -> f32 {
    let slope = 0.5 * (ahead - behind);
    return select(0.0, slope, abs(ahead + behind - 2.0 * depth) <= 0.1 * abs(slope) + slack);
}

/// The depth buffer's value at a screen position. A texel's centre is seldom a pixel's, and without the slopes every
/// ray would end a little before or after a floor.
fn raw_depth_at(screen_uv: vec2f) -> f32 {
    let pixel = vec2i(pixel_at(screen_uv));
    let depth = raw_scene_depth(pixel);
    let low = max(pixel - 1, vec2i(0));
    let high = min(pixel + 1, vec2i(picture_size()) - 1);
    let across = even_slope(raw_scene_depth(vec2i(low.x, pixel.y)), depth, raw_scene_depth(vec2i(high.x, pixel.y)), 0.0);
    let down = even_slope(raw_scene_depth(vec2i(pixel.x, low.y)), depth, raw_scene_depth(vec2i(pixel.x, high.y)), 0.0);
    return depth + dot(vec2f(across, down), saturate(screen_uv) * picture_size() - (vec2f(pixel) + 0.5));
}

/// The screen position of the centre of the pixel that this fragment stands for.
fn own_pixel_uv(clip: vec4f) -> vec2f { return (pixel_at(clip.xy / view.size) + 0.5) / picture_size(); }

/// Pixels.
fn input_screen_size(v: Varyings) -> vec2f { return picture_size(); }

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn input_scene_depth(v: Varyings) -> f32 { return host_scene_depth(v.clip.xy / view.size); }

/// The linear picture behind this pixel.
fn input_scene_color(v: Varyings) -> vec3f { return host_scene_color(own_pixel_uv(v.clip)); }

/// The opaque scene's depth along the camera's axis at a screen position, in world units.
fn host_scene_depth(screen_uv: vec2f) -> f32 { return linear_depth(raw_depth_at(screen_uv)); }

/// The pixel of the target that is being shaded.
fn shaded_pixel(screen_uv: vec2f, screen_size: vec2f) -> vec2u { return vec2u(max(screen_uv * view.size, vec2f(0.0))); }
