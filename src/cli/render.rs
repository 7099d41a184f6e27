//! `fogwire render`.

use super::console::{progress_bar, report};
use super::view::{ViewArguments, number};
use crate::base::{Location, Problem, Problems, dithered_srgb, write_atomic};
use crate::document::Blend;
use crate::render::{Evaluator, SceneRenderer, View};
use crate::scene::premultiply;
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::{Delay, DynamicImage, Frame, ImageError, ImageFormat, Rgba, RgbaImage};
use indicatif::ProgressBar;
use std::io::Cursor;
use std::path::{Path, PathBuf};

const MAX_FRAMES: f32 = 10_000.0;
const MOST_GIF_FPS: u32 = 50;
/// Between 1, the best palette, and 30, the quickest.
const GIF_SPEED: i32 = 10;
const JPEG_QUALITY: u8 = 90;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    view: ViewArguments,
    /// A .png, .jpg or .gif as the viewport shows it, or an .exr in linear light before tone mapping
    #[arg(short, long, value_name = "IMAGE")]
    output: PathBuf,
    /// Draw frames from --time up to this time: one animated .gif, or else NAME_0000.png and so on
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_negative_numbers = true)]
    until: Option<f32>,
    /// Frames a second
    #[arg(long, default_value = "25", value_parser = clap::value_parser!(u32).range(1..=240), requires = "until")]
    fps: u32,
    /// Draw the graph's own colour and alpha over its whole UV square, to bake a texture
    #[arg(long, conflicts_with = "scene")]
    flat: bool,
    /// With --flat, store values as they are: not as sRGB in a PNG, nor multiplied by alpha in an EXR
    #[arg(long, requires = "flat")]
    data: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let output = &arguments.output;
    let format = format_of(output)?;
    let fps = frame_rate(arguments.fps, format);
    let frames = arguments.until.map_or(Ok(1), |until| frame_count(until - arguments.view.time, fps))?;
    let is_numbered = arguments.until.is_some() && format != ImageFormat::Gif;
    let outputs: Vec<PathBuf> =
        if is_numbered { (0..frames).map(|frame| numbered(output, frame)).collect() } else { vec![output.clone()] };
    let (mut renderer, start) = arguments.view.open(arguments.flat, &outputs)?;

    let bar = if arguments.until.is_some() { progress_bar(frames.into(), "Rendering") } else { ProgressBar::hidden() };
    let pictures = bar.wrap_iter(0..frames).map(|frame| {
        let view = View { time: start.time + frame as f32 / fps as f32, ..start };
        draw(&mut renderer, &view, &arguments, format)
    });
    if format == ImageFormat::Gif {
        write_gif(output, pictures, fps)?;
    } else {
        for (picture, path) in pictures.zip(&outputs) {
            write_picture(path, &picture?, format)?;
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn format_of(output: &Path) -> Result<ImageFormat, Problem> {
    match ImageFormat::from_path(output) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::OpenExr)) => Ok(format),
        _ => Err(Problem::error("the name must end in .png, .jpg, .gif or .exr").in_file(&Location::new(output))),
    }
}

fn frame_rate(asked: u32, format: ImageFormat) -> u32 {
    if format != ImageFormat::Gif || asked <= MOST_GIF_FPS {
        return asked;
    }
    let message =
        format!("browsers slow a GIF of more than {MOST_GIF_FPS} frames a second, so this one has {MOST_GIF_FPS}");
    report(&Problem::warning(message).into());
    MOST_GIF_FPS
}

/// The last frame comes before the end, so that an animation with that period loops cleanly.
fn frame_count(seconds: f32, fps: u32) -> Result<u32, Problem> {
    let frames = (seconds * fps as f32 - 1e-3).ceil();
    if (1.0..=MAX_FRAMES).contains(&frames) {
        Ok(frames as u32)
    } else {
        Err(Problem::error(format!("--until must be after --time, by {MAX_FRAMES} frames at most")))
    }
}

fn write_picture(path: &Path, picture: &DynamicImage, format: ImageFormat) -> Result<(), Problem> {
    let mut bytes = Cursor::new(Vec::new());
    let encoded = match format {
        ImageFormat::Jpeg => {
            picture.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        _ => picture.write_to(&mut bytes, format),
    };
    encoded.map_err(|error| unencodable(path, &error))?;
    write_atomic(path, bytes.get_ref())
}

fn write_gif(
    path: &Path,
    pictures: impl Iterator<Item = Result<DynamicImage, Problems>>,
    fps: u32,
) -> Result<(), Problems> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SPEED);
    encoder.set_repeat(Repeat::Infinite).map_err(|error| unencodable(path, &error))?;
    // A GIF counts in hundredths of a second; rounding each frame's start keeps the whole at the right speed.
    let start_ms = |frame: u32| (frame * 100 + fps / 2) / fps * 10;
    for (frame, picture) in (0..).zip(pictures) {
        let delay = Delay::from_numer_denom_ms(start_ms(frame + 1) - start_ms(frame), 1);
        let frame = Frame::from_parts(picture?.into_rgba8(), 0, 0, delay);
        encoder.encode_frame(frame).map_err(|error| unencodable(path, &error))?;
    }
    // Dropping it writes the file's end.
    drop(encoder);
    Ok(write_atomic(path, &bytes)?)
}

fn unencodable(path: &Path, error: &ImageError) -> Problem {
    Problem::error(format!("cannot encode the picture: {error}")).in_file(&Location::new(path))
}

fn draw(
    renderer: &mut SceneRenderer,
    view: &View,
    arguments: &Arguments,
    format: ImageFormat,
) -> Result<DynamicImage, Problems> {
    Ok(match (arguments.flat, format) {
        (false, ImageFormat::OpenExr) => renderer.linear_picture(view, Evaluator::Compiled)?.into(),
        (false, _) => renderer.picture(view)?.into(),
        (true, ImageFormat::OpenExr) => {
            let mut values = renderer.values(view, None, Evaluator::Compiled)?;
            if !arguments.data && renderer.program().material.blend != Blend::Premultiplied {
                premultiply(&mut values);
            }
            values.into()
        }
        (true, _) => {
            let values = renderer.values(view, None, Evaluator::Compiled)?;
            let to_byte = |value: f32| (value * 255.0).round() as u8;
            let pixel = |x, y| {
                let encode = |value: f32| if arguments.data { to_byte(value) } else { dithered_srgb(value, x, y) };
                let [r, g, b, alpha] = values[(x, y)].0.map(|value| value.clamp(0.0, 1.0));
                Rgba([encode(r), encode(g), encode(b), to_byte(alpha)])
            };
            RgbaImage::from_fn(values.width(), values.height(), pixel).into()
        }
    })
}

/// `beam.png` becomes `beam_0007.png`.
fn numbered(path: &Path, frame: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}
