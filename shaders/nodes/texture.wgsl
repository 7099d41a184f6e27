/// A texture's linear RGBA at a point.
/// @title Sample Texture
/// @alias sample texture 2d, image texture, tex2d
fn node_texture_sample(texture: Texture, texture_sampler: sampler, uv: vec2f) -> Color {
    return textureSample(texture, texture_sampler, uv);
}

/// Noise from a texture's red channel, 0 to 1. The default texture tiles.
/// @alias clouds
/// @param texture = Texture(path: "builtin:noise", srgb: false)
fn node_noise_texture(uv: vec2f, texture: Texture, texture_sampler: sampler) -> f32 {
    return textureSample(texture, texture_sampler, uv).r;
}

/// A volume's linear RGBA at a point, filtered on all three axes.
/// @title Sample Volume
/// @alias sample texture 3d, tex3d, light strip
/// @param uvw = 0.5  0 to 1 through the volume, in the world's axis order: v is height.
fn node_volume_sample(volume: Volume, volume_sampler: sampler, uvw: vec3f) -> Color {
    return textureSampleLevel(volume, volume_sampler, uvw.xzy, 0.0);
}
