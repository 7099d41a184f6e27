//! The scene that nodes are tested in, and what geometry says is at each of its pixels.
//!
//! A tilted, stretched plane wears the graph and fills the picture. A floor lies behind it.

use fogwire::base::{Texture, Value, Volume};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use std::path::Path;

/// The picture's width and height.
pub const SIDE: u32 = 256;
pub const TIME: f32 = 1.75;
pub const EYE: Vec3 = vec3(1.0, 6.0, 3.0);
pub const HALF_ANGLE: f32 = 15.0 * std::f32::consts::PI / 180.0;
pub const ORIGIN: Vec3 = vec3(0.25, 0.5, -0.5);
pub const SCALE: Vec3 = vec3(9.0, 2.0, 12.0);
pub const FLOOR: f32 = -2.0;
pub const FLOOR_COLOR: Vec3 = vec3(0.25, 0.5, 0.75);
pub const SUN: Vec3 = vec3(0.6, -0.8, 0.0);
pub const SUN_COLOR: Vec3 = vec3(1.0, 0.75, 0.5);
pub const AMBIENT: Vec3 = vec3(0.125, 0.25, 0.375);
/// The fog is the floor's colour, so that the floor looks the same at any distance.
pub const FOG_DENSITY: f32 = 0.05;

const TEXELS: u32 = 8;

pub fn write_files(folder: &Path) {
    let tuple = |v: Vec3| format!("({:?}, {:?}, {:?})", v.x, v.y, v.z);
    let [eye, origin, scale, floor, sun, sun_color, ambient] =
        [EYE, ORIGIN, SCALE, FLOOR_COLOR, SUN, SUN_COLOR, AMBIENT].map(tuple);
    let scene = format!(
        "(version: 1, camera: (eye: {eye}, target: (0, 0, 0), lens: Perspective(30)), ambient: {ambient},
            lights: [Sun(direction: {sun}, color: {sun_color})], fog: (color: {floor}, density: {FOG_DENSITY}),
            objects: [
                (mesh: Plane, at: {origin}, rotate: (10, 25, -5), scale: {scale}, material: This),
                (mesh: Plane, at: (0, {FLOOR}, 0), scale: (100, 1, 100), material: Flat{floor}),
            ])"
    );
    std::fs::write(folder.join("rig.scene.ron"), scene).unwrap();
    let save = |name: &str, width, height| {
        image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(texel(x, y))).save(folder.join(name)).unwrap();
    };
    save("image.png", TEXELS, TEXELS);
    save("strip.png", 4 * 2, 4);
}

fn texel(x: u32, y: u32) -> [u8; 4] {
    [40 + x * 20 + y * 7, 220 - y * 22 - x * 3, 130 + (x * y * 7) % 100, 255 - x * 9].map(|lane| lane as u8)
}

/// The test image, which every texture input is given.
#[derive(Clone, Copy)]
pub struct Image;

impl Image {
    pub const SIZE: f32 = TEXELS as f32;

    pub fn value() -> Value {
        Value::Texture(Texture { srgb: false, ..Texture::new("image.png") })
    }

    pub fn volume() -> Value {
        Value::Volume(Volume { path: "strip.png".into(), slices: 2 })
    }

    /// Bilinear and repeating.
    pub fn at(self, uv: Vec2) -> Vec4 {
        let texel = |at: Vec2| {
            Vec4::from(texel(at.x.rem_euclid(Self::SIZE) as u32, at.y.rem_euclid(Self::SIZE) as u32).map(f32::from))
        };
        bilinear(uv * Self::SIZE - 0.5, texel) / 255.0
    }

    pub fn average(self) -> Vec4 {
        (0..TEXELS * TEXELS).map(|i| Vec4::from(texel(i % TEXELS, i / TEXELS).map(f32::from))).sum::<Vec4>()
            / 255.0
            / Self::SIZE.powi(2)
    }

    /// The strip: two slices of 4 by 4 in sRGB, clamped.
    pub fn volume_at(self, uvw: Vec3) -> Vec4 {
        let slice = |index: u32| {
            bilinear(vec2(uvw.x, uvw.z) * 4.0 - 0.5, |at| {
                let at = at.clamp(Vec2::ZERO, Vec2::splat(3.0)).as_uvec2();
                let [r, g, b, a] = texel(at.x + index * 4, at.y).map(|lane| f32::from(lane) / 255.0);
                vec4(decode_srgb(r), decode_srgb(g), decode_srgb(b), a)
            })
        };
        slice(0).lerp(slice(1), (uvw.y * 2.0 - 0.5).clamp(0.0, 1.0))
    }
}

fn bilinear(point: Vec2, texel: impl Fn(Vec2) -> Vec4) -> Vec4 {
    let (corner, share) = (point.floor(), point - point.floor());
    let row = |down: f32| texel(corner + vec2(0.0, down)).lerp(texel(corner + vec2(1.0, down)), share.x);
    row(0.0).lerp(row(1.0), share.y)
}

pub fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The camera's right, up and backward axes.
pub fn camera_axes() -> [Vec3; 3] {
    let back = EYE.normalize();
    let right = Vec3::Y.cross(back).normalize();
    [right, back.cross(right), back]
}

pub fn world_from_view() -> Mat4 {
    let [right, up, back] = camera_axes().map(|axis| axis.extend(0.0));
    Mat4::from_cols(right, up, back, EYE.extend(1.0))
}

pub fn rotation() -> Quat {
    Quat::from_euler(EulerRot::ZYX, (-5f32).to_radians(), 25f32.to_radians(), 10f32.to_radians())
}

pub fn world_from_local() -> Mat4 {
    Mat4::from_scale_rotation_translation(SCALE, rotation(), ORIGIN)
}

pub fn eye_depth(point: Vec3) -> f32 {
    (EYE - point).dot(EYE.normalize())
}

fn ray(screen_uv: Vec2) -> Vec3 {
    let [right, up, back] = camera_axes();
    let across = (screen_uv * 2.0 - 1.0) * HALF_ANGLE.tan();
    (right * across.x - up * across.y - back).normalize()
}

pub fn floor_at(screen_uv: Vec2) -> Vec3 {
    EYE + ray(screen_uv) * (FLOOR - EYE.y) / ray(screen_uv).y
}

/// The plane at one pixel.
#[derive(Clone, Copy)]
pub struct At {
    pub pixel: Vec2,
    pub screen_uv: Vec2,
    pub position: Vec3,
    pub local: Vec3,
    pub uv: Vec2,
    pub view_dir: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
    pub bitangent: Vec3,
}

impl At {
    /// `pixel` is the centre, such as (0.5, 0.5).
    pub fn new(pixel: Vec2) -> At {
        let (screen_uv, turn) = (pixel / SIDE as f32, rotation());
        let (normal, heading) = (turn * Vec3::Y, ray(screen_uv));
        let position = EYE + heading * (ORIGIN - EYE).dot(normal) / heading.dot(normal);
        let local = turn.inverse() * (position - ORIGIN) / SCALE;
        let (tangent, bitangent) = (turn * Vec3::X, turn * Vec3::NEG_Z);
        At {
            pixel,
            screen_uv,
            position,
            local,
            uv: vec2(local.x, local.z) + 0.5,
            view_dir: -heading,
            normal,
            tangent,
            bitangent,
        }
    }

    pub fn floor(&self) -> Vec3 {
        floor_at(self.screen_uv)
    }

    pub fn tangent_to_world(&self, v: Vec3) -> Vec3 {
        self.tangent * v.x + self.bitangent * v.y + self.normal * v.z
    }

    pub fn world_to_tangent(&self, v: Vec3) -> Vec3 {
        vec3(self.tangent.dot(v), self.bitangent.dot(v), self.normal.dot(v))
    }
}
