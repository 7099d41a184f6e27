//! Guesses what an image file is for, before any graph uses it.

use super::decode::decode;
use crate::base::{Location, Problem};
use glam::Vec3;
use heck::ToSnakeCase;
use image::{DynamicImage, GenericImageView};
use std::cell::Cell;

const COLOR_WORDS: &str = "albedo color colour basecolor col diffuse diff emission emissive";
const NORMAL_WORDS: &str = "normal normals normalmap normalgl normaldx nrm nrml nor norm";
const DATA_WORDS: &str = "roughness rough metallic metalness gloss glossiness smoothness ao occlusion orm arm rma mra \
    height heightmap displacement disp bump flow flowmap mask opacity noise";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImagePurpose {
    Color,
    Data,
    NormalMap,
}

impl ImagePurpose {
    /// By the ending of its name, as in `bricks_nor_gl_2k`, or else by its pixels. It may decode the file.
    pub fn guess(file: &Location) -> ImagePurpose {
        let name = file.stem().to_snake_case();
        let words = name.split(|letter: char| !letter.is_alphabetic());
        let last = words.rev().find(|word| !matches!(*word, "" | "k" | "gl" | "dx" | "open" | "opengl" | "map"));
        let is_in = |words: &str| words.split_whitespace().any(|word| Some(word) == last);
        if is_in(COLOR_WORDS) {
            ImagePurpose::Color
        } else if is_in(DATA_WORDS) {
            ImagePurpose::Data
        } else if is_in(NORMAL_WORDS) || decode(file, |_| Ok(())).is_ok_and(|image| holds_normals(&image.pixels)) {
            ImagePurpose::NormalMap
        } else {
            ImagePurpose::Color
        }
    }
}

/// Whether an image is twice as wide as it is high. Only its header is decoded.
pub fn has_panorama_shape(file: &Location) -> bool {
    let is_wide = Cell::new(false);
    let _ = decode(file, |[width, height]| {
        is_wide.set(width == 2 * height);
        Err(Problem::error("its size is all that is wanted"))
    });
    is_wide.get()
}

/// Whether nearly all pixels are unit vectors, which on the whole point straight out of the surface.
fn holds_normals(image: &DynamicImage) -> bool {
    const SIDE: u32 = 31;
    let vector = |index: u32| {
        let pixel = image.get_pixel(index % SIDE * image.width() / SIDE, index / SIDE * image.height() / SIDE);
        Vec3::from_array([0, 1, 2].map(|channel| f32::from(pixel[channel]) / 127.5 - 1.0))
    };
    let vectors: Vec<Vec3> = (0..SIDE * SIDE).map(vector).collect();
    let units = vectors.iter().filter(|vector| (vector.length() - 1.0).abs() < 0.1).count();
    let mean = vectors.iter().sum::<Vec3>() / vectors.len() as f32;
    units * 10 >= vectors.len() * 9 && mean.truncate().length() < 0.15 && mean.z > 0.5
}
