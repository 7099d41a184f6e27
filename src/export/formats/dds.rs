//! Writes a texture with its mipmaps, or a volume, as uncompressed DDS.

use crate::scene::{Image, PixelFormat};
use dds::Format;
use dds::header::Header;

/// The bytes are as they are stored, and whoever reads them must know whether they are sRGB.
///
/// A texture gets every mip level. Those that a cut-out lacks take one texel of each four from the level before, which
/// keeps its coverage on average.
pub fn dds(image: &Image, is_volume: bool) -> Vec<u8> {
    let format = match image.format {
        PixelFormat::Rgba8 | PixelFormat::Rgba8Srgb => Format::R8G8B8A8_UNORM,
        PixelFormat::Rgba16Float => Format::R16G16B16A16_FLOAT,
        PixelFormat::Rgba32Float => Format::R32G32B32A32_FLOAT,
    };
    let [width, height, depth] = image.size;
    let header = if is_volume {
        Header::new_volume(width, height, depth, format)
    } else {
        Header::new_image(width, height, format).with_mipmaps()
    };
    let mut file = Vec::new();
    header.write(&mut file).expect("writing to memory cannot fail");
    file.extend(image.mips.iter().flatten());

    let last = image.mips.len() - 1;
    let [last_width, last_height] = image.mip_size(last);
    let texels: Vec<&[u8]> = image.mips[last].chunks(image.format.bytes_per_pixel()).collect();
    for level in image.mips.len()..header.mipmap_count().get() as usize {
        let [width, height] = image.mip_size(level);
        for y in (0..height).map(|y| (2 * y + 1) * last_height / (2 * height)) {
            for x in (0..width).map(|x| (2 * x + 1) * last_width / (2 * width)) {
                file.extend(texels[(y * last_width + x) as usize]);
            }
        }
    }
    file
}
