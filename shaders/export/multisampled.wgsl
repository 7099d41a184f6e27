//! Replaces the depth lookup of `shaders/host`, for an engine whose depth buffer is multisampled.

/// A surface is shaded once for each sample, since one depth for the whole pixel would fringe every edge behind it.
var<private> depth_sample: u32;

fn raw_scene_depth(pixel: vec2i) -> f32 {
    return textureLoad(scene_depth_texture, pixel, i32(depth_sample)).x;
}
