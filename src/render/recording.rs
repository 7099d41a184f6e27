//! Pictures on their way to files: one picture, an animated GIF, or numbered frames.

use crate::base::{Location, Problem, Problems, write_atomic};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::{Delay, DynamicImage, Frame, ImageError, ImageFormat};
use std::io::Cursor;
use std::path::{Path, PathBuf};

pub const MAX_FRAMES: u32 = 10_000;
pub const MAX_FPS: u32 = 240;
/// Browsers slow a GIF that has more.
pub const MAX_GIF_FPS: u32 = 50;
/// Between 1, the best palette, and 30, the quickest.
const GIF_SPEED: i32 = 10;
const JPEG_QUALITY: u8 = 90;

/// The times of an animation's frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameRange {
    /// In seconds.
    pub from: f32,
    pub until: f32,
    pub fps: u32,
}

impl FrameRange {
    /// The last frame comes before the end, so that an animation with that period loops cleanly.
    /// `None` if there would be no frame, or more than [`MAX_FRAMES`].
    pub fn count(&self) -> Option<u32> {
        let frames = ((self.until - self.from) * self.fps as f32 - 1e-3).ceil();
        (1.0..=MAX_FRAMES as f32).contains(&frames).then_some(frames as u32)
    }
}

#[derive(Clone, Debug)]
pub struct Recording {
    output: PathBuf,
    pub format: ImageFormat,
    start: f32,
    pub fps: u32,
    pub frames: u32,
    is_numbered: bool,
}

impl Recording {
    pub fn still(output: &Path, time: f32) -> Result<Recording, Problem> {
        let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::OpenExr)) =
            ImageFormat::from_path(output)
        else {
            return Err(Problem::error("the name must end in .png, .jpg, .gif or .exr").in_file(&Location::new(output)));
        };
        Ok(Recording { output: output.to_owned(), format, start: time, fps: 25, frames: 1, is_numbered: false })
    }

    /// One GIF, at no more than [`MAX_GIF_FPS`], or else a file for each frame.
    pub fn animation(output: &Path, range: FrameRange) -> Result<Recording, Problem> {
        let still = Recording::still(output, range.from)?;
        let is_gif = still.format == ImageFormat::Gif;
        let fps = if is_gif { range.fps.min(MAX_GIF_FPS) } else { range.fps };
        let frames = FrameRange { fps, ..range }
            .count()
            .ok_or_else(|| Problem::error(format!("--until must be after --time, by {MAX_FRAMES} frames at most")))?;
        Ok(Recording { fps, frames, is_numbered: !is_gif, ..still })
    }

    /// Every file that it writes.
    pub fn outputs(&self) -> Vec<PathBuf> {
        if !self.is_numbered {
            return vec![self.output.clone()];
        }
        (0..self.frames).map(|frame| numbered(&self.output, frame)).collect()
    }

    /// `draw` gives the picture at a time. Before each frame, `goes_on` is told how many are done, and may stop it.
    /// Gives how many frames are in files: a GIF that was stopped is not written.
    pub fn write(
        &self,
        mut draw: impl FnMut(f32) -> Result<DynamicImage, Problems>,
        mut goes_on: impl FnMut(u32) -> bool,
    ) -> Result<u32, Problems> {
        let frames = (0..self.frames).take_while(|frame| goes_on(*frame));
        let pictures = frames.map(|frame| draw(self.start + frame as f32 / self.fps as f32));
        if self.format == ImageFormat::Gif {
            return self.write_gif(pictures);
        }
        let mut written = 0;
        for (picture, path) in pictures.zip(self.outputs()) {
            write_picture(&path, &picture?, self.format)?;
            written += 1;
        }
        Ok(written)
    }

    fn write_gif(&self, pictures: impl Iterator<Item = Result<DynamicImage, Problems>>) -> Result<u32, Problems> {
        let failed = |error| unencodable(&self.output, &error);
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        // A GIF counts in hundredths of a second; rounding each frame's start keeps the whole at the right speed.
        let start_ms = |frame: u32| (frame * 100 + self.fps / 2) / self.fps * 10;
        let mut encoded = 0;
        for picture in pictures {
            let delay = Delay::from_numer_denom_ms(start_ms(encoded + 1) - start_ms(encoded), 1);
            encoder.encode_frame(Frame::from_parts(picture?.into_rgba8(), 0, 0, delay)).map_err(failed)?;
            encoded += 1;
        }
        // Dropping it writes the file's end.
        drop(encoder);
        if encoded < self.frames {
            return Ok(0);
        }
        write_atomic(&self.output, &bytes)?;
        Ok(encoded)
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

fn unencodable(path: &Path, error: &ImageError) -> Problem {
    Problem::error(format!("cannot encode the picture: {error}")).in_file(&Location::new(path))
}

/// `beam.png` becomes `beam_0007.png`.
fn numbered(path: &Path, frame: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}
