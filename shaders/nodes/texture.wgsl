/// A texture's linear RGBA at a point.
/// @title Sample Texture
/// @alias sample texture 2d, image texture, tex2d
/// @channels
fn node_texture_sample(texture: Texture, texture_sampler: sampler, uv: vec2f) -> Color {
    return textureSample(texture, texture_sampler, uv);
}

fn texture_sample_grad(texture: Texture, texture_sampler: sampler, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> Color {
    return textureSampleGrad(texture, texture_sampler, uv, uv_dx, uv_dy);
}

/// Noise from a texture's red channel, 0 to 1. The default texture tiles.
/// @alias clouds
/// @param texture = Texture(path: "builtin:noise", srgb: false)
fn node_noise_texture(uv: vec2f, texture: Texture, texture_sampler: sampler) -> f32 {
    return textureSample(texture, texture_sampler, uv).r;
}

fn noise_texture_grad(uv: vec2f, texture: Texture, texture_sampler: sampler, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    return textureSampleGrad(texture, texture_sampler, uv, uv_dx, uv_dy).r;
}

/// A volume's linear RGBA at a point, filtered on all three axes.
/// @title Sample Volume
/// @alias sample texture 3d, tex3d, light strip
/// @param uvw = 0.5  0 to 1 through the volume, in the world's axis order: v is height.
fn node_volume_sample(volume: Volume, volume_sampler: sampler, uvw: vec3f) -> Color {
    return textureSampleLevel(volume, volume_sampler, uvw.xzy, 0.0);
}

/// A texture's linear RGBA at a chosen mip level.
/// @title Sample Texture Level
/// @alias sample texture 2d lod, tex2dlod, mip, blur
/// @param level in 0..10  0 is the sharpest, and each level halves the size.
/// @channels
fn node_texture_sample_level(texture: Texture, texture_sampler: sampler, uv: vec2f, level: f32) -> Color {
    return textureSampleLevel(texture, texture_sampler, uv, level);
}

/// The mip level at which a texture has one texel to a pixel. It is below 0 when the texture is magnified.
/// @alias calculate level of detail, lod, mip bias
fn node_texture_level(texture: Texture, uv: vec2f) -> f32 {
    return texture_level_grad(texture, uv, dpdx(uv), dpdy(uv));
}

fn texture_level_grad(texture: Texture, uv: vec2f, uv_dx: vec2f, uv_dy: vec2f) -> f32 {
    let size = vec2f(textureDimensions(texture));
    return log2(max(max(length(uv_dx * size), length(uv_dy * size)), 1e-6));
}

struct TextureSize {
    size: vec2f,
    texel: vec2f,
}

/// How large a texture is.
/// @alias texel size, dimensions
/// @out size  In texels.
/// @out texel  One texel, in UV.
fn node_texture_size(texture: Texture) -> TextureSize {
    let size = vec2f(textureDimensions(texture));
    return TextureSize(size, 1.0 / size);
}

/// How much each axis's projection shows on a surface. The three add up to 1.
fn triplanar_weights(normal: vec3f, sharpness: f32) -> vec3f {
    let size = max(abs(normal), vec3f(1e-6));
    let weights = pow(max(size / max(size.x, max(size.y, size.z)), vec3f(1e-6)), vec3f(clamp(sharpness, 0.0, 128.0)));
    return weights / (weights.x + weights.y + weights.z);
}

/// Projects a texture along all three axes, so that it needs no UVs and never stretches.
/// @alias box projection, world aligned texture
/// @param normal = @normal
/// @param scale = 1  Repeats per unit.
/// @param sharpness = 4 in 1..32  Higher narrows the seams where projections meet.
fn node_triplanar(
    texture: Texture,
    texture_sampler: sampler,
    position: vec3f,
    normal: vec3f,
    scale: f32,
    sharpness: f32,
) -> Color {
    return triplanar_texels(texture, texture_sampler, position * scale) * triplanar_weights(normal, sharpness);
}

fn triplanar_grad(
    texture: Texture,
    texture_sampler: sampler,
    position: vec3f,
    normal: vec3f,
    scale: f32,
    sharpness: f32,
    position_dx: vec3f,
    position_dy: vec3f,
) -> Color {
    let point = position * scale;
    let texels = triplanar_texels_grad(texture, texture_sampler, point, position_dx * scale, position_dy * scale);
    return texels * triplanar_weights(normal, sharpness);
}

/// A point's UVs in the projections along X, Y and Z.
fn triplanar_uvs(point: vec3f) -> mat3x2f { return mat3x2f(-point.zy, point.xz, vec2f(point.x, -point.y)); }

/// A texture's RGBA in the projections along X, Y and Z.
fn triplanar_texels(texture: Texture, texture_sampler: sampler, point: vec3f) -> mat3x4f {
    let uvs = triplanar_uvs(point);
    return mat3x4f(
        textureSample(texture, texture_sampler, uvs[0]),
        textureSample(texture, texture_sampler, uvs[1]),
        textureSample(texture, texture_sampler, uvs[2]),
    );
}

fn triplanar_texels_grad(texture: Texture, texture_sampler: sampler, point: vec3f, dx: vec3f, dy: vec3f) -> mat3x4f {
    let uvs = triplanar_uvs(point);
    let across = triplanar_uvs(dx);
    let down = triplanar_uvs(dy);
    return mat3x4f(
        textureSampleGrad(texture, texture_sampler, uvs[0], across[0], down[0]),
        textureSampleGrad(texture, texture_sampler, uvs[1], across[1], down[1]),
        textureSampleGrad(texture, texture_sampler, uvs[2], across[2], down[2]),
    );
}

/// Triplanar for a normal map. It gives a unit normal in the space of `position` and `normal`.
/// @param texture = Texture(path: "builtin:normal", srgb: false)
/// @param normal = @normal
/// @param scale = 1  Repeats per unit.
/// @param sharpness = 4 in 1..32  Higher narrows the seams where projections meet.
fn node_triplanar_normal(
    texture: Texture,
    texture_sampler: sampler,
    position: vec3f,
    normal: vec3f,
    scale: f32,
    sharpness: f32,
) -> vec3f {
    return blend_triplanar_normals(triplanar_texels(texture, texture_sampler, position * scale), normal, sharpness);
}

fn triplanar_normal_grad(
    texture: Texture,
    texture_sampler: sampler,
    position: vec3f,
    normal: vec3f,
    scale: f32,
    sharpness: f32,
    position_dx: vec3f,
    position_dy: vec3f,
) -> vec3f {
    let point = position * scale;
    let texels = triplanar_texels_grad(texture, texture_sampler, point, position_dx * scale, position_dy * scale);
    return blend_triplanar_normals(texels, normal, sharpness);
}

fn blend_triplanar_normals(texels: mat3x4f, normal: vec3f, sharpness: f32) -> vec3f {
    let x = node_normal_unpack(texels[0].rgb);
    let y = node_normal_unpack(texels[1].rgb);
    let z = node_normal_unpack(texels[2].rgb);
    let bumped = mat3x3f(
        vec3f(x.z * normal.x, normal.y + x.y, normal.z - x.x),
        vec3f(normal.x + y.x, y.z * normal.y, normal.z - y.y),
        vec3f(normal.xy + z.xy, z.z * normal.z),
    );
    return node_normalize_vec3(bumped * triplanar_weights(normal, sharpness));
}

/// A surrounding picture's linear RGBA in one direction. The image's shape gives its layout: a 4 by 3 cross, a 6 by 1
/// or 1 by 6 strip (right, left, up, down, front, back), or else a panorama. The front is toward -Z.
/// @title Sample Cube Map
/// @alias sample cubemap, sample reflected cubemap, environment texture, skybox, hdri, equirectangular
/// @param direction = @mirror_dir  By default, what the surface mirrors.
/// @param level in 0..10  0 is the sharpest, and each level halves the size.
fn node_cubemap_sample(texture: Texture, texture_sampler: sampler, direction: vec3f, level: f32) -> Color {
    let uv = surround_uv(direction, vec2f(textureDimensions(texture)), exp2(clamp(ceil(level), 0.0, 16.0)));
    return textureSampleLevel(texture, texture_sampler, uv, level);
}

/// Where a direction is in an image of this size. It stays half of `texel` inside a face, which stops bleeding.
fn surround_uv(direction: vec3f, size: vec2f, texel: f32) -> vec2f {
    let reach = abs(direction);
    let side = select(vec3f(1.0), vec3f(-1.0), direction < vec3f(0.0));
    // Across and down a face, its distance, and its place in a strip.
    var face = vec4f(-direction.x * side.z, -direction.y, reach.z, 4.5 + side.z * 0.5);
    var in_cross = vec2f(2.0 + side.z, 1.0);
    if reach.x >= max(reach.y, reach.z) {
        face = vec4f(direction.z * side.x, -direction.y, reach.x, 0.5 - side.x * 0.5);
        in_cross = vec2f(1.0 + side.x, 1.0);
    } else if reach.y >= reach.z {
        face = vec4f(direction.x, -direction.z * side.y, reach.y, 2.5 - side.y * 0.5);
        in_cross = vec2f(1.0, 1.0 - side.y);
    }
    var grid = vec2f(4.0, 3.0);
    var cell = in_cross;
    if size.x == size.y * 6.0 || size.y == size.x * 6.0 {
        let along = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), size.x > size.y);
        grid = along * 5.0 + 1.0;
        cell = along * face.w;
    } else if size.x * 3.0 != size.y * 4.0 {
        let angles = node_atan2_vec2(vec2f(direction.x, length(direction.xz)), vec2f(-direction.z, direction.y)) / TAU;
        let margin = min(texel * 0.5 / size.y, 0.5);
        return vec2f(angles.x + 0.5, clamp(angles.y * 2.0, margin, 1.0 - margin));
    }
    let limit = saturate(1.0 - texel * grid / size);
    return (cell + clamp(node_divide_vec2(face.xy, face.zz), -limit, limit) * 0.5 + 0.5) / grid;
}
