//! `fogwire render`.

use super::view::{ViewArguments, number};
use crate::base::{Location, Problem, Problems, srgb_from_linear, write_atomic};
use crate::render::{Evaluator, SceneRenderer, View};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, Frame, ImageFormat, RgbaImage};
use std::path::{Path, PathBuf};

const MAX_FRAMES: f32 = 10_000.0;
const MOST_GIF_FPS: u32 = 50;
/// Between 1, the best palette, and 30, the quickest.
const GIF_SPEED: i32 = 10;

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
    /// With --flat, store a PNG's values as they are, for a texture read with `srgb: false`
    #[arg(long, requires = "flat")]
    data: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let Arguments { view, output, until, fps, .. } = &arguments;
    let failed = |message: String| Problem::error(message).in_file(&Location::new(output));
    let known = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::OpenExr];
    let format = ImageFormat::from_path(output).ok().filter(|format| known.contains(format));
    let format = format.ok_or_else(|| failed("the name must end in .png, .jpg, .gif or .exr".into()))?;
    let fps = &if format == ImageFormat::Gif && *fps > MOST_GIF_FPS {
        let message =
            format!("browsers slow a GIF of more than {MOST_GIF_FPS} frames a second, so this one has {MOST_GIF_FPS}");
        super::report(&Problem::warning(message).into());
        MOST_GIF_FPS
    } else {
        *fps
    };
    // The last frame comes before `until`, so that an animation with that period loops cleanly.
    let frames = until.map_or(1.0, |until| ((until - view.time) * *fps as f32 - 1e-3).ceil());
    if !(1.0..=MAX_FRAMES).contains(&frames) {
        return Err(Problem::error(format!("--until must be after --time, by {MAX_FRAMES} frames at most")).into());
    }

    let outputs: Vec<PathBuf> = if until.is_some() && format != ImageFormat::Gif {
        (0..frames as u32).map(|frame| numbered(output, frame)).collect()
    } else {
        vec![output.clone()]
    };
    let (mut renderer, shot) = view.open(arguments.flat, &outputs)?;
    let bar = if until.is_some() {
        super::progress_bar(frames as u64, "Rendering")
    } else {
        indicatif::ProgressBar::hidden()
    };
    let mut gif = Vec::new();
    let mut animation = (format == ImageFormat::Gif).then(|| GifEncoder::new_with_speed(&mut gif, GIF_SPEED));
    let unwritable = |error: image::ImageError| failed(format!("cannot encode the picture: {error}"));
    animation.iter_mut().try_for_each(|encoder| encoder.set_repeat(Repeat::Infinite)).map_err(unwritable)?;
    for frame in bar.wrap_iter(0..frames as u32) {
        let picture =
            draw(&mut renderer, &View { time: shot.time + frame as f32 / *fps as f32, ..shot }, &arguments, format)?;
        if let Some(encoder) = &mut animation {
            // A GIF counts in hundredths of a second; rounding each end keeps the whole at the right speed.
            let ends_at = |frame: u32| (frame * 100 + fps / 2) / fps * 10;
            let delay = Delay::from_numer_denom_ms(ends_at(frame + 1) - ends_at(frame), 1);
            encoder.encode_frame(Frame::from_parts(picture.into_rgba8(), 0, 0, delay)).map_err(unwritable)?;
        } else {
            let mut bytes = std::io::Cursor::new(Vec::new());
            match format {
                ImageFormat::Jpeg => picture
                    .to_rgb8()
                    .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 90)),
                _ => picture.write_to(&mut bytes, format),
            }
            .map_err(unwritable)?;
            write_atomic(&outputs[frame as usize], bytes.get_ref())?;
        }
    }
    bar.finish_and_clear();
    drop(animation);
    Ok(if format == ImageFormat::Gif { write_atomic(output, &gif) } else { Ok(()) }?)
}

fn draw(
    renderer: &mut SceneRenderer,
    shot: &View,
    arguments: &Arguments,
    format: ImageFormat,
) -> Result<DynamicImage, Problems> {
    Ok(match (arguments.flat, format) {
        (false, ImageFormat::OpenExr) => renderer.linear_picture(shot, Evaluator::Compiled)?.into(),
        (false, _) => renderer.picture(shot)?.into(),
        (true, ImageFormat::OpenExr) => renderer.values(shot, None, Evaluator::Compiled)?.into(),
        (true, _) => {
            let values = renderer.values(shot, None, Evaluator::Compiled)?;
            let encode =
                |lane: usize, value: f32| if lane == 3 || arguments.data { value } else { srgb_from_linear(value) };
            let bytes = values
                .iter()
                .enumerate()
                .map(|(at, value)| (encode(at % 4, value.clamp(0.0, 1.0)) * 255.0).round() as u8);
            RgbaImage::from_raw(values.width(), values.height(), bytes.collect()).expect("a byte for each lane").into()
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
