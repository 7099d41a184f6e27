//! Colour arithmetic on the CPU, for files and controls. Shaders have their own, in `shaders/nodes`.

use super::GradientBlend;
use glam::{Mat3, Vec3};

/// From linear sRGB to the cone responses whose cube roots Oklab mixes linearly.
const CONES_FROM_RGB: Mat3 = Mat3::from_cols(
    Vec3::new(0.412_221_47, 0.211_903_5, 0.088_302_46),
    Vec3::new(0.536_332_55, 0.680_699_5, 0.281_718_85),
    Vec3::new(0.051_445_995, 0.107_396_96, 0.629_978_7),
);

pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// One of the two 8-bit sRGB codes nearest to a value from 0 to 1, chosen by the pixel so that an area averages to it.
/// `dithered` in `shaders/render/post.wgsl` is the same for the GPU, and explains the numbers.
pub fn dithered_srgb(linear: f32, x: u32, y: u32) -> u8 {
    let bits = x.wrapping_mul(3_242_174_889).wrapping_add(y.wrapping_mul(2_447_445_414));
    let noise = (bits >> 8) as f32 / 16_777_216.0;
    let code = 255.0 * srgb_from_linear(linear);
    let margin = 0.02 + 0.0004 * code;
    (code + margin + (1.0 - 2.0 * margin) * noise) as u8
}

impl GradientBlend {
    /// The linear colour that is a `share` of the way from one stop to the next.
    pub fn mix(self, from: Vec3, to: Vec3, share: f32) -> Vec3 {
        let mixed_in = |encode: fn(Vec3) -> Vec3| encode(from).lerp(encode(to), share);
        match self {
            GradientBlend::Steps => from,
            GradientBlend::Linear => from.lerp(to, share),
            GradientBlend::Srgb => mixed_in(|rgb| rgb.map(srgb_from_linear)).map(linear_from_srgb),
            GradientBlend::Oklab => {
                CONES_FROM_RGB.inverse()
                    * mixed_in(|rgb| (CONES_FROM_RGB * rgb).map(f32::cbrt)).map(|root| root.powi(3))
            }
        }
    }
}
