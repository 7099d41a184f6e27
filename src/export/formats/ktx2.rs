//! Writes a texture with its mipmaps, or a volume, as uncompressed KTX 2.

use crate::scene::{Image, PixelFormat};
use ktx2::{Format, Header, Index, LevelIndex, dfd};

pub fn ktx2(image: &Image, is_volume: bool) -> Vec<u8> {
    let format = match image.format {
        PixelFormat::Rgba8 => Format::R8G8B8A8_UNORM,
        PixelFormat::Rgba8Srgb => Format::R8G8B8A8_SRGB,
        PixelFormat::Rgba16Float => Format::R16G16B16A16_SFLOAT,
        PixelFormat::Rgba32Float => Format::R32G32B32A32_SFLOAT,
    };
    let (basic, type_size) = dfd::Basic::from_format(format).expect("these formats have descriptors");
    let block = dfd::Block::Basic(basic).to_vec();
    // The data format descriptor starts with its own length.
    let descriptor_length = (size_of::<u32>() + block.len()) as u32;
    let descriptor_offset = Header::LENGTH + LevelIndex::LENGTH * image.mips.len();
    let [width, height, depth] = image.size;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: width,
        pixel_height: height,
        pixel_depth: if is_volume { depth } else { 0 },
        layer_count: 0,
        face_count: 1,
        level_count: image.mips.len() as u32,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: descriptor_offset as u32,
            dfd_byte_length: descriptor_length,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };

    let mut file = header.as_bytes().to_vec();
    file.resize(descriptor_offset, 0);
    file.extend(descriptor_length.to_le_bytes());
    file.extend(block);
    // Levels are listed largest first, and stored smallest first.
    for (level, pixels) in image.mips.iter().enumerate().rev() {
        file.resize(file.len().next_multiple_of(image.format.bytes_per_pixel()), 0);
        let byte_length = pixels.len() as u64;
        let entry = LevelIndex { byte_offset: file.len() as u64, byte_length, uncompressed_byte_length: byte_length };
        file[Header::LENGTH + LevelIndex::LENGTH * level..][..LevelIndex::LENGTH].copy_from_slice(&entry.as_bytes());
        file.extend_from_slice(pixels);
    }
    file
}
