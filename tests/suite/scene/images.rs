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

fn texture(name: &str, bytes: &[u8], srgb: bool) -> Result<Image, Problem> {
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
fn noise_files() -> [(&'static str, Vec<u8>); 7] {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = DynamicImage::from(RgbImage::from_fn(24, 24, |_, _| Rgb([(); 3].map(|()| random.u8(..) & 0xc0))));
    [
        ("a.png", encode(noise.clone(), ImageFormat::Png)),
        ("a.jpg", encode(noise.clone(), ImageFormat::Jpeg)),
        ("grey.jpg", encode(noise.to_luma8(), ImageFormat::Jpeg)),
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
