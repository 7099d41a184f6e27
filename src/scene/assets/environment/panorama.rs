//! An equirectangular image in linear light.

use crate::base::{Location, Problem, linear_from_srgb};
use crate::scene::assets::decode::decode;
use crate::scene::assets::image::LINEAR_FROM_SRGB;
use glam::Vec3;
use image::{ColorType, DynamicImage};
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// Sums of texels this bright are still far from the largest float.
const BRIGHTEST: f32 = 1e12;

pub(super) type Rgb = [f32; 3];

pub struct Panorama {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Row by row from the top, three numbers a texel.
    values: Vec<f32>,
}

/// A part of a panorama, as if all its light came from one direction.
pub struct Region {
    /// Unit vector toward it.
    pub direction: Vec3,
    /// Its share of the panorama's average.
    pub color: Vec3,
}

impl Panorama {
    /// At the file's own size. Whole numbers are sRGB, and alpha is ignored.
    pub fn load(file: &Location) -> Result<Panorama, Problem> {
        let pixels = decode(file, |_| Ok(()))?.pixels;
        let width = pixels.width() as usize;
        let height = pixels.height() as usize;
        Ok(Panorama { width, height, values: linear_values(pixels) })
    }

    /// `fill` is given each row's number, and its texels, which start black.
    pub(super) fn from_rows(width: usize, height: usize, fill: impl Fn(usize, &mut [Rgb]) + Sync) -> Panorama {
        let mut values = vec![0.0; 3 * width * height];
        values.par_chunks_mut(3 * width).enumerate().for_each(|(y, row)| fill(y, row.as_chunks_mut().0));
        Panorama { width, height, values }
    }

    pub(super) fn row(&self, y: usize) -> &[Rgb] {
        &self.values.as_chunks().0[y * self.width..][..self.width]
    }

    /// The angle from straight up to the middle of a row.
    pub(super) fn polar_angle(&self, y: usize) -> f32 {
        (y as f32 + 0.5) / self.height as f32 * PI
    }

    pub(super) fn peak(&self) -> f32 {
        let peaks = self.values.par_chunks(3 * self.width).map(|row| row.iter().copied().fold(0.0, f32::max));
        peaks.reduce(|| 0.0, f32::max)
    }

    /// At this width and half of it in height. The tent filter keeps both the energy and the place of a small sun.
    pub(super) fn resized(&self, width: usize) -> Panorama {
        let height = width / 2;
        let columns: Vec<Vec<(usize, f32)>> = (0..width)
            .map(|x| {
                let taps = tent(x, width, self.width);
                normalized(taps.map(|(x, weight)| (x.rem_euclid(self.width as isize) as usize, weight)))
            })
            .collect();
        Panorama::from_rows(width, height, |y, row| {
            let rows = tent(y, height, self.height).map(|(y, weight)| {
                let y = y.clamp(0, self.height as isize - 1) as usize;
                let area = if height < self.height { self.polar_angle(y).sin() } else { 1.0 };
                (y, weight * area)
            });
            let mut blended = vec![[0.0; 3]; self.width];
            for (y, weight) in normalized(rows) {
                add_scaled(&mut blended, self.row(y), weight);
            }
            for (texel, taps) in row.iter_mut().zip(&columns) {
                for &(x, weight) in taps {
                    add_texel(texel, &blended[x], weight);
                }
            }
        })
    }

    /// The whole sphere, in 32 regions of equal area. None crosses the horizon.
    pub fn regions(&self) -> Vec<Region> {
        const BANDS: usize = 4;
        const SECTORS: usize = 8;
        let small = self.resized(128);
        let mut sums = [(Vec3::ZERO, Vec3::ZERO); BANDS * SECTORS];
        let mut total_area = 0.0;
        for y in 0..small.height {
            let (radius, up) = small.polar_angle(y).sin_cos();
            let band = ((1.0 - up) / 2.0 * BANDS as f32) as usize;
            total_area += radius * small.width as f32;
            for (x, texel) in small.row(y).iter().enumerate() {
                let (sin, cos) = (((x as f32 + 0.5) / small.width as f32 - 0.5) * TAU).sin_cos();
                let light = Vec3::from(*texel) * radius;
                let (direction, color) = &mut sums[band * SECTORS + x * SECTORS / small.width];
                *direction += Vec3::new(cos * radius, up, sin * radius) * light.element_sum();
                *color += light;
            }
        }
        let regions = sums.into_iter().filter_map(|(direction, color)| {
            Some(Region { direction: direction.as_dvec3().try_normalize()?.as_vec3(), color: color / total_area })
        });
        regions.collect()
    }
}

fn linear_values(pixels: DynamicImage) -> Vec<f32> {
    let color = pixels.color();
    if color.bytes_per_pixel() == color.channel_count() {
        let linear = &*LINEAR_FROM_SRGB;
        return pixels.into_rgb8().par_iter().map(|&byte| linear[usize::from(byte)]).collect();
    }
    let is_linear = matches!(color, ColorType::Rgb32F | ColorType::Rgba32F);
    let mut values = pixels.into_rgb32f().into_raw();
    values.par_chunks_mut(1 << 16).for_each(|values| {
        for value in values {
            *value = if is_linear { possible_light(*value) } else { linear_from_srgb(*value) };
        }
    });
    values
}

/// Infinity is a sun that was too bright for the file's half floats.
fn possible_light(value: f32) -> f32 {
    match value {
        f32::INFINITY => half::f16::MAX.to_f32(),
        0.0.. => value.min(BRIGHTEST),
        _ => 0.0,
    }
}

/// The old texels under one of `count` new ones, which may lie past either end, and their weights.
fn tent(index: usize, count: usize, old_count: usize) -> impl Iterator<Item = (isize, f32)> {
    let ratio = old_count as f32 / count as f32;
    let centre = (index as f32 + 0.5) * ratio - 0.5;
    let radius = ratio.max(1.0);
    let under = (centre - radius).floor() as isize + 1..(centre + radius).ceil() as isize;
    under.map(move |old| (old, 1.0 - (old as f32 - centre).abs() / radius))
}

fn normalized(taps: impl Iterator<Item = (usize, f32)>) -> Vec<(usize, f32)> {
    let taps: Vec<_> = taps.collect();
    let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
    taps.into_iter().map(|(index, weight)| (index, weight / total)).collect()
}

pub(super) fn add_scaled(sums: &mut [Rgb], texels: &[Rgb], weight: f32) {
    for (sum, texel) in sums.iter_mut().zip(texels) {
        add_texel(sum, texel, weight);
    }
}

#[inline(always)]
fn add_texel(sum: &mut Rgb, texel: &Rgb, weight: f32) {
    sum[0] += texel[0] * weight;
    sum[1] += texel[1] * weight;
    sum[2] += texel[2] * weight;
}
