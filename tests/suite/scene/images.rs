//! Textures and strips in every format.

use fogwire::base::{Kind, Location, Problem};
use fogwire::scene::Image;
use glam::Vec4;
use image::{DynamicImage, GrayImage, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage};
use std::io::Cursor;

/// The linear value of sRGB's #808080.
const MID_GREY: f32 = 0.215_86;

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn with_file<T>(name: &str, bytes: &[u8], load: impl Fn(&Location) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    load(&Location::new(folder.path().join(name)))
}

pub fn texture(name: &str, bytes: &[u8], srgb: bool) -> Result<Image, Problem> {
    with_file(name, bytes, |file| Image::load_texture(file, srgb))
}

#[test]
fn every_format_gives_the_same_grey() {
    let grey = DynamicImage::from(GrayImage::from_pixel(5, 3, Luma([128])));
    let linear = Rgb32FImage::from_pixel(5, 3, Rgb([MID_GREY; 3]));
    let files = [
        ("grey.png", encode(grey.clone(), ImageFormat::Png)),
        ("deep.png", encode(grey.to_rgba16(), ImageFormat::Png)),
        ("deep grey.png", encode(grey.to_luma16(), ImageFormat::Png)),
        ("palette.png", include_bytes!("palette.png").to_vec()),
        ("really a JPEG.png", encode(grey.to_rgb8(), ImageFormat::Jpeg)),
        ("größe.TGA", encode(grey.to_rgb8(), ImageFormat::Tga)),
        ("a.webp", encode(grey.to_rgb8(), ImageFormat::WebP)),
        ("a.tif", encode(grey.to_rgb16(), ImageFormat::Tiff)),
        ("float.tif", encode(linear.clone(), ImageFormat::Tiff)),
        ("a.bmp", encode(grey.to_rgb8(), ImageFormat::Bmp)),
        ("a.hdr", encode(linear.clone(), ImageFormat::Hdr)),
        ("a.exr", encode(linear, ImageFormat::OpenExr)),
    ];
    for (name, bytes) in files {
        let image = texture(name, &bytes, true).unwrap();
        assert_eq!((image.size, image.mips.len()), ([5, 3, 1], 3), "{name}");
        for texel in [image.texel(0, [4, 2, 0]), image.texel(2, [0; 3])] {
            assert!(texel.abs_diff_eq(Vec4::new(MID_GREY, MID_GREY, MID_GREY, 1.0), 2e-3), "{name}: {texel}");
        }
    }
    let data = texture("data.png", &encode(grey, ImageFormat::Png), false).unwrap();
    assert_eq!(data.texel(0, [0; 3]).x, 128.0 / 255.0);
}

#[test]
fn mips_average_light_over_odd_sizes_too() {
    let one_in_five = GrayImage::from_fn(5, 1, |x, _| Luma([if x == 4 { 255 } else { 0 }]));
    let image = texture("a.png", &encode(one_in_five, ImageFormat::Png), true).unwrap();
    assert!((image.texel(1, [1, 0, 0]).x - 0.4).abs() < 4e-3);
    assert!((image.texel(2, [0; 3]).x - 0.2).abs() < 4e-3);
}

#[test]
fn floats_keep_their_range_and_stay_finite() {
    let wild = Rgb32FImage::from_pixel(1, 1, Rgb([40.0, f32::INFINITY, f32::NAN]));
    let image = texture("a.exr", &encode(wild, ImageFormat::OpenExr), true).unwrap();
    assert_eq!(image.texel(0, [0; 3]), Vec4::new(40.0, 65504.0, 0.0, 1.0));
}

#[test]
fn bad_images_are_explained() {
    let png = encode(GrayImage::new(64, 64), ImageFormat::Png);
    let huge = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n";
    for (bytes, cause) in [(&b"hello"[..], "not a PNG"), (&png[..png.len() / 2], "cannot decode"), (huge, "limit")] {
        let problem = texture("a.png", bytes, true).unwrap_err();
        assert!(problem.message.contains(cause) && problem.file.is_some(), "{}", problem.message);
    }
}

/// A noisy picture in every format.
fn noise_files() -> [(&'static str, Vec<u8>); 11] {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = DynamicImage::from(RgbImage::from_fn(24, 24, |_, _| Rgb([(); 3].map(|()| random.u8(..) & 0xc0))));
    [
        ("a.dds", dds(b"DXT1", [24, 24], 0, &noise.as_bytes()[..6 * 6 * 8])),
        ("a.png", encode(noise.clone(), ImageFormat::Png)),
        ("a.jpg", encode(noise.clone(), ImageFormat::Jpeg)),
        ("grey.jpg", encode(noise.to_luma8(), ImageFormat::Jpeg)),
        ("a.webp", encode(noise.clone(), ImageFormat::WebP)),
        ("a.tif", encode(noise.clone(), ImageFormat::Tiff)),
        ("a.bmp", encode(noise.clone(), ImageFormat::Bmp)),
        ("a.tga", encode(noise.clone(), ImageFormat::Tga)),
        ("a.gif", encode(noise.to_rgba8(), ImageFormat::Gif)),
        ("a.hdr", encode(noise.to_rgb32f(), ImageFormat::Hdr)),
        ("a.exr", encode(noise.to_rgb32f(), ImageFormat::OpenExr)),
    ]
}

#[test]
fn an_image_that_is_cut_short_is_refused_unless_every_pixel_is_there() {
    for (name, bytes) in noise_files() {
        let whole = texture(name, &bytes, true).unwrap();
        for length in (0..bytes.len()).filter(|length| length % 13 == 0 || length + 40 > bytes.len()) {
            let cut = texture(name, &bytes[..length], true);
            assert!(cut.is_err() || cut.unwrap() == whole, "{name}: {length} of {} bytes", bytes.len());
        }
    }
}

#[test]
fn an_image_that_has_lost_its_middle_is_refused() {
    for (name, bytes) in noise_files() {
        for (from, to) in [(5, 7), (6, 9), (7, 9)] {
            let spliced = [&bytes[..bytes.len() * from / 10], &bytes[bytes.len() * to / 10..]].concat();
            assert!(texture(name, &spliced, true).is_err(), "{name}, from {from} to {to} tenths");
        }
    }
}

#[test]
fn a_sound_jpeg_has_the_pixels_that_a_lenient_decoder_gives() {
    for (name, mut bytes) in noise_files().into_iter().filter(|(name, _)| name.ends_with("jpg")) {
        // Junk after the first header, which is 18 bytes long.
        bytes.splice(20..20, [7; 9]);
        let expected = image::load_from_memory(&bytes).unwrap().into_rgba8().into_raw();
        assert_eq!(texture(name, &bytes, true).unwrap().mips[0], expected, "{name}");
    }
}

#[test]
fn a_strip_unpacks_lowest_slice_first() {
    let strip = encode(RgbImage::from_fn(12, 4, |x, y| Rgb([x as u8, y as u8, 0])), ImageFormat::Png);
    let load = |slices| with_file("strip.png", &strip, |file| Image::load_volume(file, slices));
    let volume = load(3).unwrap();
    assert_eq!(volume.size, [4, 4, 3]);
    let (x, z, slice) = (1, 3, 2);
    assert_eq!(volume.mips[0][4 * (16 * slice + 4 * z + x)..][..2], [9, 3]);

    let problem = load(16).unwrap_err();
    assert!(problem.message.contains("12 by 4") && problem.message.contains("64 by 4"), "{}", problem.message);
    assert!(problem.help.unwrap().contains("slices: 3"));
}

#[test]
fn shipped_textures_load_and_the_noise_tiles() {
    let load = |name| Image::load_texture(&Location::new(format!("builtin:{name}")), false).unwrap();
    assert!(Kind::Texture.builtins("").all(|(name, _)| !load(name).mips.is_empty()));
    let noise = load("noise");
    let jump = |a, b| (0..256).map(|n| noise.texel(0, [a, n, 0]).distance(noise.texel(0, [b, n, 0]))).sum::<f32>();
    assert!(jump(255, 0) < 2.0 * jump(100, 101));
}

/// A file of blocks, laid out as Microsoft's `DDS_HEADER` says.
fn dds(four_cc: &[u8; 4], [width, height]: [u32; 2], caps2: u32, blocks: &[u8]) -> Vec<u8> {
    let mut words = [0_u32; 31];
    words[..4].copy_from_slice(&[124, 0x1007, height, width]);
    words[18..21].copy_from_slice(&[32, 4, u32::from_le_bytes(*four_cc)]);
    words[26..28].copy_from_slice(&[0x1000, caps2]);
    [b"DDS ", bytemuck::cast_slice(&words), blocks].concat()
}

#[test]
fn dds_blocks_are_decoded() {
    let first = |bytes: Vec<u8>| texture("a.dds", &bytes, false).unwrap().mips[0][..4].to_vec();
    // Two RGB565 colours, and for each texel the index of the first.
    let block = |color: u16| [&color.to_le_bytes()[..], &[0; 6]].concat();
    let level = |value: u8| [value, 0, 0, 0, 0, 0, 0, 0];
    assert_eq!(first(dds(b"DXT1", [3, 2], 0, &block(0xf800))), [255, 0, 0, 255]);
    assert_eq!(first(dds(b"DXT5", [4, 4], 0, &[&level(77)[..], &block(0x07e0)].concat())), [0, 255, 0, 77]);
    // X is 0.6, so Z is 0.8.
    assert_eq!(first(dds(b"ATI2", [4, 4], 0, &[level(204), level(128)].concat())), [204, 128, 229, 255]);

    let faces: Vec<u8> = [0, 0, 0, 0, 0, 0x001f].into_iter().flat_map(block).collect();
    let cube = texture("a.dds", &dds(b"DXT1", [4, 4], 0xfe00, &faces), false).unwrap();
    assert_eq!((cube.size, cube.texel(0, [19, 0, 0]).z, cube.texel(0, [20, 0, 0]).z), ([24, 4, 1], 0.0, 1.0));
    let problem = texture("a.dds", &dds(b"DXT1", [40_000, 4], 0, &[]), false).unwrap_err();
    assert!(problem.message.contains("limit"), "{}", problem.message);
}

#[test]
fn every_exif_orientation_ends_upright() {
    // Where the stored top left corner belongs, for the values 1 to 8.
    let corners = [[0, 0], [31, 0], [31, 15], [0, 15], [0, 0], [15, 0], [15, 31], [0, 31]];
    let stored = GrayImage::from_fn(32, 16, |x, y| Luma([if x < 8 && y < 8 { 255 } else { 0 }]));
    for (orientation, [x, y]) in (1..).zip(corners) {
        let mut bytes = encode(stored.clone(), ImageFormat::Jpeg);
        let exif = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        bytes.splice(2..2, [&exif[..], &[orientation, 0, 0, 0, 0, 0, 0]].concat());
        let image = texture("a.jpg", &bytes, false).unwrap();
        assert_eq!(image.size, if orientation < 5 { [32, 16, 1] } else { [16, 32, 1] });
        assert!(image.texel(0, [x, y, 0]).x > 0.9, "orientation {orientation}");
    }
}

/// A file of 2 by 2 pixels with these parts, each a name and the one value of each of its channels.
fn exr(parts: &[(&str, &[(&str, f32)])]) -> Vec<u8> {
    use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, IntegerBounds, LayerAttributes, WritableImage};
    let layers = parts.iter().map(|(name, channels)| {
        let channels = channels.iter().map(|(name, value)| AnyChannel::new(*name, FlatSamples::F32(vec![*value; 4])));
        let attributes = if name.is_empty() { LayerAttributes::default() } else { LayerAttributes::named(*name) };
        exr::image::Layer::new((2, 2), attributes, Default::default(), AnyChannels::sort(channels.collect()))
    });
    let attributes = exr::prelude::ImageAttributes::new(IntegerBounds::from_dimensions((2, 2)));
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_layers(attributes, layers.collect::<Vec<_>>()).write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn every_ordinary_exr_is_read_and_its_colour_is_premultiplied() {
    let layered = [
        ("View.AO.R", 9.0),
        ("View.AO.G", 9.0),
        ("View.AO.B", 9.0),
        ("View.Depth.Z", 9.0),
        ("View.Combined.R", 1.0),
        ("View.Combined.G", 2.0),
        ("View.Combined.B", 3.0),
    ];
    let clear = exr(&[("", &[("R", 0.25), ("G", 0.5), ("B", 1.0), ("A", 0.25)])]);
    for (bytes, expected) in [
        (exr(&[("", &[("Y", 0.5)])]), [0.5, 0.5, 0.5, 1.0]),
        (exr(&[("", &[("Y", 0.25), ("A", 0.5)])]), [0.5, 0.5, 0.5, 0.5]),
        (exr(&[("", &[("Z", 7.0)])]), [7.0, 7.0, 7.0, 1.0]),
        (exr(&[("", &[("R", 1.0), ("G", 2.0)])]), [1.0, 2.0, 0.0, 1.0]),
        (exr(&[("", &[("N.X", 1.0), ("N.Y", -2.0), ("N.Z", 3.0)])]), [1.0, -2.0, 3.0, 1.0]),
        (exr(&[("", &layered)]), [1.0, 2.0, 3.0, 1.0]),
        (exr(&[("depth", &[("Z", 9.0)]), ("lit", &[("R", 1.0), ("G", 2.0), ("B", 3.0)])]), [1.0, 2.0, 3.0, 1.0]),
        (clear.clone(), [1.0, 2.0, 4.0, 0.25]),
    ] {
        assert_eq!(texture("a.exr", &bytes, true).unwrap().texel(0, [1, 1, 0]).to_array(), expected);
    }
    assert_eq!(texture("a.exr", &clear, false).unwrap().texel(0, [0; 3]).to_array(), [0.25, 0.5, 1.0, 0.25]);
}

#[test]
fn random_damage_gives_a_problem_or_an_image() {
    let files = noise_files();
    for seed in crate::fuzz::seeds(600) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, mut bytes) = random.choice(&files).unwrap().clone();
        for _ in 0..random.u8(1..3) {
            // Headers lie at the start, or for TIFF at the end.
            let at = if random.u8(..4) == 0 { random.usize(..bytes.len()) } else { random.usize(..128) };
            let at = if name == "a.tif" { bytes.len() - 1 - at } else { at };
            bytes[at] ^= 1 << random.u8(..3);
        }
        match texture(name, &bytes, true) {
            Ok(image) => assert_eq!(image.mip_size(image.mips.len() - 1), [1, 1], "seed {seed}"),
            Err(problem) => assert!(problem.file.is_some(), "seed {seed}"),
        }
    }
}

#[test]
fn a_tiff_may_hold_float_heights_or_premultiplied_colours() {
    use tiff::encoder::{TiffEncoder, colortype};
    let mut heights = Cursor::new(Vec::new());
    TiffEncoder::new(&mut heights).unwrap().write_image::<colortype::Gray32Float>(2, 1, &[0.25, -40.0]).unwrap();
    let read = texture("a.tif", heights.get_ref(), false).unwrap();
    assert_eq!(read.texel(0, [1, 0, 0]), Vec4::new(-40.0, -40.0, -40.0, 1.0));

    let mut clear = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut clear).unwrap();
    let mut image = encoder.new_image::<colortype::RGBA8>(1, 1).unwrap();
    image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, 1_u16).unwrap();
    image.write_data(&[51, 0, 20, 51]).unwrap();
    assert_eq!(texture("a.tif", clear.get_ref(), true).unwrap().mips[0], [255, 0, 100, 51]);
}
