//! Replaces the depth lookup of `shaders/host`, for an engine whose depth buffer is multisampled.

/// The opaque scene's multisampled depth buffer, bound as an unfilterable float texture.
@group(0) @binding(2) var scene_depth_texture: texture_multisampled_2d<f32>;

/// A surface is shaded once for each sample, since one depth for the whole pixel would fringe every edge behind it.
var<private> depth_sample: u32;

fn raw_scene_depth(pixel: vec2i) -> f32 {
    return textureLoad(scene_depth_texture, pixel, i32(depth_sample)).x;
}
