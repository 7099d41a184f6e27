//! `fogwire render`.

use super::console::{progress_bar, report};
use super::values::number;
use super::view::ViewArguments;
use crate::base::{Problem, Problems, dithered_srgb};
use crate::document::Blend;
use crate::render::{Evaluator, FrameRange, MAX_FPS, MAX_GIF_FPS, Recording, SceneRenderer, View};
use crate::scene::premultiply;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use indicatif::ProgressBar;
use std::path::PathBuf;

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
    #[arg(long, default_value = "25", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FPS)), requires = "until")]
    fps: u32,
    /// Draw the graph's own colour and alpha over its whole UV square, to bake a texture
    #[arg(long, conflicts_with = "scene")]
    flat: bool,
    /// With --flat, store values as they are: not as sRGB in a PNG, nor multiplied by alpha in an EXR
    #[arg(long, requires = "flat")]
    data: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let Arguments { ref output, until, fps, .. } = arguments;
    let from = arguments.view.time;
    let recording = match until {
        Some(until) => Recording::animation(output, FrameRange { from, until, fps })?,
        None => Recording::still(output, from)?,
    };
    if recording.fps < fps {
        let message =
            format!("browsers slow a GIF of more than {MAX_GIF_FPS} frames a second, so this one has {MAX_GIF_FPS}");
        report(&Problem::warning(message).into());
    }
    let (mut renderer, start) = arguments.view.open(arguments.flat, &recording.outputs())?;

    let bar = if until.is_some() { progress_bar(recording.frames.into(), "Rendering") } else { ProgressBar::hidden() };
    let show_progress = |done: u32| {
        bar.set_position(done.into());
        true
    };
    recording
        .write(|time| draw(&mut renderer, &View { time, ..start }, &arguments, recording.format), show_progress)?;
    bar.finish_and_clear();
    Ok(())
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
