//! A textured model of 100,000 triangles, written to files as a user's would be.

use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};
use std::fmt::Write;
use std::path::{Path, PathBuf};

const COLUMNS: u32 = 250;
const ROWS: u32 = 200;
const TEXTURE_SIDE: u32 = 1024;

/// A ribbed ball about 1 across, with a colour map and a normal map. Gives its OBJ file.
pub fn write(folder: &Path) -> PathBuf {
    let mut text = String::from("mtllib ball.mtl\nusemtl Ball\ns 1\n");
    for (row, column) in (0..=ROWS).flat_map(|row| (0..=COLUMNS).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / COLUMNS as f32, row as f32 / ROWS as f32);
        // The poles stay open, so that every triangle has an area.
        let (around, up) = (uv.x * TAU, (uv.y - 0.5) * PI * 0.98);
        let direction = Vec3::new(up.cos() * around.sin(), up.sin(), up.cos() * around.cos());
        let point = direction * (0.48 + 0.02 * (12.0 * around + 4.0 * up).sin() * up.cos());
        writeln!(text, "v {} {} {}\nvt {} {}", point.x, point.y, point.z, uv.x, uv.y).expect("a string grows");
    }
    for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
        let [a, b, c, d] = [0, 1, COLUMNS + 2, COLUMNS + 1].map(|offset| 1 + row * (COLUMNS + 1) + column + offset);
        writeln!(text, "f {a}/{a} {b}/{b} {c}/{c} {d}/{d}").expect("a string grows");
    }
    let wave = |texel: u32| (128.0 + 60.0 * (texel as f32 * 32.0 * TAU / TEXTURE_SIDE as f32).sin()) as u8;
    for (name, blue) in [("color.png", 90), ("normal.png", 240)] {
        let image = image::RgbImage::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, |x, y| image::Rgb([wave(x), wave(y), blue]));
        image.save(folder.join(name)).expect("the folder can be written");
    }
    let material = "newmtl Ball\nKd 1 1 1\nmap_Kd color.png\nnorm normal.png\n";
    for (name, text) in [("ball.mtl", material), ("ball.obj", &text)] {
        std::fs::write(folder.join(name), text).expect("the folder can be written");
    }
    folder.join("ball.obj")
}
