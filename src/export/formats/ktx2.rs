//! Writes a texture with its mipmaps, or a volume, as uncompressed KTX 2.

use crate::scene::{Image, PixelFormat};

const IDENTIFIER: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";
const HEADER_BYTES: usize = 80;
const LEVEL_ENTRY_BYTES: usize = 24;

pub fn ktx2(image: &Image, is_volume: bool) -> Vec<u8> {
    let (vulkan_format, lane_bytes) = match image.format {
        PixelFormat::Rgba8 => (37, 1),
        PixelFormat::Rgba8Srgb => (43, 1),
        PixelFormat::Rgba16Float => (97, 2),
    };
    let descriptor = format_descriptor(image.format, lane_bytes);
    let descriptor_offset = HEADER_BYTES + LEVEL_ENTRY_BYTES * image.mips.len();
    let [width, height, depth] = image.size;
    let (depth, layers, faces, levels) = (if is_volume { depth } else { 0 }, 0, 1, image.mips.len() as u32);
    let header = [vulkan_format, lane_bytes, width, height, depth, layers, faces, levels, 0];
    // Where the descriptor lies. There are no keys and no supercompression data.
    let index = [descriptor_offset as u32, 4 * descriptor.len() as u32, 0, 0, 0, 0, 0, 0];

    let mut file = IDENTIFIER.to_vec();
    file.extend(header.into_iter().chain(index).flat_map(u32::to_le_bytes));
    file.resize(descriptor_offset, 0);
    file.extend(descriptor.into_iter().flat_map(u32::to_le_bytes));
    // Levels are listed largest first, and stored smallest first.
    for (level, pixels) in image.mips.iter().enumerate().rev() {
        file.resize(file.len().next_multiple_of(image.format.bytes_per_pixel()), 0);
        let entry = [file.len(), pixels.len(), pixels.len()].map(|number| (number as u64).to_le_bytes());
        file[HEADER_BYTES + LEVEL_ENTRY_BYTES * level..][..LEVEL_ENTRY_BYTES].copy_from_slice(entry.as_flattened());
        file.extend_from_slice(pixels);
    }
    file
}

/// The Khronos data format descriptor: one basic block, with a sample for each of red, green, blue and alpha.
fn format_descriptor(format: PixelFormat, lane_bytes: u32) -> Vec<u32> {
    const BLOCK_BYTES: u32 = 24 + 4 * 16;
    const RGB_WITH_BT709_PRIMARIES: u32 = 1 | 1 << 8;
    const ALPHA: u32 = 15;
    const LINEAR: u32 = 0x10;
    const SIGNED_FLOAT: u32 = 0xC0;
    let (is_srgb, bits) = (format == PixelFormat::Rgba8Srgb, 8 * lane_bytes);
    let model = RGB_WITH_BT709_PRIMARIES | (1 + u32::from(is_srgb)) << 16;
    let mut words = vec![4 + BLOCK_BYTES, 0, 2 | BLOCK_BYTES << 16, model, 0, 4 * lane_bytes, 0];
    for (lane, channel) in (0..).zip([0, 1, 2, if is_srgb { ALPHA | LINEAR } else { ALPHA }]) {
        let (channel, low, high) = match format {
            PixelFormat::Rgba16Float => (channel | SIGNED_FLOAT, (-1f32).to_bits(), 1f32.to_bits()),
            _ => (channel, 0, 255),
        };
        words.extend([(lane * bits) | (bits - 1) << 16 | channel << 24, 0, low, high]);
    }
    words
}
