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

/// The screen position of the centre of the pixel that this fragment stands for.
fn own_pixel_uv(clip: vec4f) -> vec2f { return (pixel_at(clip.xy / view.size) + 0.5) / picture_size(); }

/// Pixels.
fn input_screen_size(v: Varyings) -> vec2f { return picture_size(); }

/// The opaque scene's depth along the camera's axis, in world units; large and finite for the sky.
fn input_scene_depth(v: Varyings) -> f32 { return host_scene_depth(v.clip.xy / view.size); }

/// The world position of the opaque scene behind this pixel.
fn input_scene_position(v: Varyings) -> vec3f { return host_scene_position(own_pixel_uv(v.clip)); }

/// The linear picture behind this pixel.
fn input_scene_color(v: Varyings) -> vec3f { return host_scene_color(own_pixel_uv(v.clip)); }

/// The opaque scene's depth along the camera's axis at a screen position, in world units.
fn host_scene_depth(screen_uv: vec2f) -> f32 { return linear_depth(raw_scene_depth(vec2i(pixel_at(screen_uv)))); }

/// The pixel of the target that is being shaded.
fn shaded_pixel(screen_uv: vec2f, screen_size: vec2f) -> vec2u { return vec2u(max(screen_uv * view.size, vec2f(0.0))); }
