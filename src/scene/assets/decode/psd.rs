//! The flattened picture of a Photoshop file, PSD or PSB.
//!
//! Neither crate for the format serves: `psd` panics on damaged files and drops the low byte of 16-bit ones, and
//! `zune-psd` refuses 16-bit RLE and more than four channels, and cannot tell transparency from an alpha channel.

use super::decoded::{CheckSize, Decoded, damaged};
use crate::base::Problem;
use image::{DynamicImage, ImageBuffer, Pixel, Rgb, Rgba};
use rayon::prelude::*;

pub const SIGNATURE: &[u8] = b"8BPS";
/// The resource that says whether the flattened picture is real.
const VERSION_INFO: u16 = 1057;
/// The resource that names a palette's transparent entry.
const TRANSPARENT_INDEX: u16 = 1047;
/// The blocks whose length takes eight bytes in a PSB file.
const LONG_BLOCKS: [&[u8]; 13] = [
    b"LMsk", b"Lr16", b"Lr32", b"Layr", b"Mt16", b"Mt32", b"Mtrn", b"Alph", b"FMsk", b"lnk2", b"FEid", b"FXid", b"PxSD",
];

#[derive(Clone, Copy)]
enum Colors<'a> {
    Grey,
    Rgb,
    /// 256 reds, then greens, then blues; and the entry that is transparent.
    Palette(&'a [u8], Option<usize>),
}

struct Document<'a> {
    size: [u32; 2],
    channels: usize,
    bytes_per_sample: usize,
    colors: Colors<'a>,
    /// Whether the channel after the colours is the layers' transparency, rather than one that the artist added.
    has_transparency: bool,
    /// The bytes of each row's length, if the rows are run-length encoded.
    row_length_bytes: Option<usize>,
    data: Bytes<'a>,
}

/// What is left to read.
#[derive(Clone, Copy)]
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Problem> {
        self.0.split_off(..count).ok_or_else(|| damaged("it is cut short"))
    }

    /// A big-endian number of this many bytes.
    fn number(&mut self, bytes: usize) -> Result<usize, Problem> {
        let number = self.take(bytes)?.iter().fold(0, |number: u64, byte| number << 8 | u64::from(*byte));
        Ok(usize::try_from(number).unwrap_or(usize::MAX))
    }

    /// A part that starts with its length.
    fn section(&mut self, length_bytes: usize) -> Result<Bytes<'a>, Problem> {
        let length = self.number(length_bytes)?;
        self.take(length).map(Bytes)
    }

    /// Passes the padding after a part of this length.
    fn align(&mut self, length: usize, multiple: usize) {
        self.0 = self.0.get(length.next_multiple_of(multiple) - length..).unwrap_or_default();
    }
}

/// Says why a file's picture cannot be read, as far as that shows without decoding it.
pub fn check(bytes: &[u8]) -> Result<(), Problem> {
    read(bytes).map(drop)
}

pub fn decode(bytes: &[u8], check_size: CheckSize) -> Result<Decoded, Problem> {
    let document = read(bytes)?;
    check_size(document.size)?;
    let planes = document.planes()?;
    let has_alpha = planes.len() > document.color_channels() || matches!(document.colors, Colors::Palette(_, Some(_)));
    let byte = |value: f32| (value * 255.0).round() as u8;
    let word = |value: f32| (value * 65535.0).round() as u16;
    let pixels: DynamicImage = match (document.bytes_per_sample, has_alpha) {
        (1, false) => document.picture::<Rgb<u8>>(&planes, byte).into(),
        (1, true) => document.picture::<Rgba<u8>>(&planes, byte).into(),
        (2, false) => document.picture::<Rgb<u16>>(&planes, word).into(),
        (2, true) => document.picture::<Rgba<u16>>(&planes, word).into(),
        (_, false) => document.picture::<Rgb<f32>>(&planes, |value| value).into(),
        (_, true) => document.picture::<Rgba<f32>>(&planes, |value| value).into(),
    };
    Ok(Decoded { pixels, is_premultiplied: false })
}

fn read(bytes: &[u8]) -> Result<Document<'_>, Problem> {
    let mut file = Bytes(bytes.strip_prefix(SIGNATURE).ok_or_else(|| damaged("it is not a Photoshop file"))?);
    let length_bytes = match file.number(2)? {
        1 => 4,
        2 => 8,
        version => return Err(damaged(format!("Photoshop's format has no version {version}"))),
    };
    file.take(6)?;
    let channels = file.number(2)?;
    let height = file.number(4)? as u32;
    let width = file.number(4)? as u32;
    let depth = file.number(2)?;
    let mode = file.number(2)?;
    let palette = file.section(4)?.0;
    let resources = file.section(4)?;
    let layers = file.section(length_bytes)?;
    let colors = match (mode, depth) {
        // A duotone's inks are only a way to print its one channel.
        (1 | 8, 8 | 16 | 32) => Colors::Grey,
        (3, 8 | 16 | 32) => Colors::Rgb,
        (2, 8) if palette.len() >= 3 * 256 => {
            Colors::Palette(palette, resource(resources, TRANSPARENT_INDEX).and_then(|mut data| data.number(2).ok()))
        }
        (0, _) => return Err(unread_mode("Bitmap")),
        (4, _) => return Err(unread_mode("CMYK")),
        (7, _) => return Err(unread_mode("Multichannel")),
        (9, _) => return Err(unread_mode("Lab")),
        _ => return Err(damaged(format!("it has colour mode {mode} with {depth} bits"))),
    };
    if resource(resources, VERSION_INFO).is_some_and(|info| info.0.get(4) == Some(&0)) {
        let problem = Problem::error("the Photoshop file has only its layers, and no flattened picture");
        return Err(problem.with_help("save it with Maximize Compatibility on"));
    }
    let row_length_bytes = match file.number(2)? {
        0 => None,
        1 => Some(length_bytes / 2),
        _ => return Err(damaged("its flattened picture is neither raw nor run-length encoded")),
    };
    let document = Document {
        size: [width, height],
        channels,
        bytes_per_sample: depth / 8,
        colors,
        // Most writers leave out the later parts of this section when they have nothing to put there.
        has_transparency: has_transparency(layers, length_bytes).unwrap_or(false),
        row_length_bytes,
        data: file,
    };
    if channels < document.color_channels() {
        return Err(damaged(format!("it has only {channels} channels")));
    }
    Ok(document)
}

fn unread_mode(mode: &str) -> Problem {
    Problem::error(format!("a Photoshop file in {mode} mode is not read")).with_help("change its mode to RGB")
}

fn resource(mut resources: Bytes<'_>, wanted: u16) -> Option<Bytes<'_>> {
    loop {
        resources.take(4).ok()?;
        let id = resources.number(2).ok()?;
        let name = resources.section(1).ok()?;
        resources.align(1 + name.0.len(), 2);
        let data = resources.section(4).ok()?;
        resources.align(data.0.len(), 2);
        if id == usize::from(wanted) {
            return Some(data);
        }
    }
}

/// A negative count of layers says so. Above 8 bits, the layers are in a block of their own.
fn has_transparency(mut section: Bytes, length_bytes: usize) -> Result<bool, Problem> {
    let has_negative_count = |layers: Bytes| layers.0.first().is_some_and(|high| *high >= 0x80);
    if has_negative_count(section.section(length_bytes)?) {
        return Ok(true);
    }
    let _global_mask = section.section(4)?;
    while !section.0.is_empty() {
        section.take(4)?;
        let key = section.take(4)?;
        let block = section.section(if LONG_BLOCKS.contains(&key) { length_bytes } else { 4 })?;
        section.align(block.0.len(), 4);
        match key {
            b"Mtrn" | b"Mt16" | b"Mt32" => return Ok(true),
            b"Layr" | b"Lr16" | b"Lr32" if has_negative_count(block) => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}

impl Document<'_> {
    fn color_channels(&self) -> usize {
        if matches!(self.colors, Colors::Rgb) { 3 } else { 1 }
    }

    /// The colour channels, and the one after them if there is one: as in Unity, that is the alpha.
    fn planes(&self) -> Result<Vec<Vec<u8>>, Problem> {
        let [width, height] = self.size.map(|side| side as usize);
        let row_bytes = width * self.bytes_per_sample;
        let wanted = 0..self.channels.min(self.color_channels() + 1);
        let mut data = self.data;
        let Some(length_bytes) = self.row_length_bytes else {
            return wanted.map(|_| Ok(data.take(row_bytes * height)?.to_vec())).collect();
        };
        let mut lengths = Bytes(data.take(self.channels * height * length_bytes)?);
        let plane = |_| {
            // It grows with the rows that are really there, whatever size the header claims.
            let mut plane = Vec::new();
            for _ in 0..height {
                let row = data.take(lengths.number(length_bytes)?)?;
                unpack_row(Bytes(row), row_bytes, &mut plane)?;
            }
            Ok(plane)
        };
        wanted.map(plane).collect()
    }

    fn picture<P: Pixel<Subpixel: Send>>(
        &self,
        planes: &[Vec<u8>],
        store: impl Fn(f32) -> P::Subpixel + Sync,
    ) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let [width, height] = self.size;
        let mut picture = ImageBuffer::new(width, height);
        picture.par_chunks_mut(P::CHANNEL_COUNT.into()).enumerate().for_each(|(index, pixel)| {
            for (channel, value) in pixel.iter_mut().zip(self.pixel(planes, index)) {
                *channel = store(value);
            }
        });
        picture
    }

    /// With straight alpha.
    fn pixel(&self, planes: &[Vec<u8>], index: usize) -> [f32; 4] {
        let sample = |plane: &Vec<u8>| match plane[index * self.bytes_per_sample..][..self.bytes_per_sample] {
            [byte] => f32::from(byte) / 255.0,
            [high, low] => f32::from(u16::from_be_bytes([high, low])) / 65535.0,
            [a, b, c, d] => f32::from_be_bytes([a, b, c, d]),
            _ => unreachable!("a sample has 8, 16 or 32 bits"),
        };
        let mut alpha = planes.get(self.color_channels()).map_or(1.0, sample);
        let mut color = match self.colors {
            Colors::Grey => [sample(&planes[0]); 3],
            Colors::Rgb => [sample(&planes[0]), sample(&planes[1]), sample(&planes[2])],
            Colors::Palette(palette, transparent) => {
                let entry = usize::from(planes[0][index]);
                if transparent == Some(entry) {
                    alpha = 0.0;
                }
                [0, 256, 512].map(|start| f32::from(palette[start + entry]) / 255.0)
            }
        };
        // Photoshop flattens transparent layers onto white.
        if self.has_transparency && alpha > 0.0 && alpha < 1.0 {
            color = color.map(|value| ((value - 1.0 + alpha) / alpha).max(0.0));
        }
        [color[0], color[1], color[2], alpha]
    }
}

/// Appends a row of `length` bytes that is encoded with PackBits.
fn unpack_row(mut packed: Bytes, length: usize, plane: &mut Vec<u8>) -> Result<(), Problem> {
    let end = plane.len() + length;
    while plane.len() < end {
        match packed.number(1)? {
            header @ 0..128 => plane.extend_from_slice(packed.take(header + 1)?),
            128 => {}
            header => plane.resize(plane.len() + 257 - header, packed.take(1)?[0]),
        }
    }
    if plane.len() == end { Ok(()) } else { Err(damaged("a row is longer than the picture is wide")) }
}
