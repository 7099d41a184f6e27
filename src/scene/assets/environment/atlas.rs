//! The one texture and the one uniform that `shaders/host/environment.wgsl` reads.

use super::panorama::Panorama;
use super::{prefilter, reflectance};
use crate::base::{Location, Problem};
use crate::scene::assets::image::{Image, PixelFormat};
use crate::scene::environment::{Background, Environment};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::{Arc, LazyLock, Mutex};

/// The panorama's levels, and then the two tables of reflectance.
const TILES: usize = 12;
/// The level that a blurred background shows.
const BLURRED_LEVEL: u32 = 5;
/// Texels around each tile that continue it, as many as a cubic filter reads.
const BORDER: usize = 2;
/// The most that light is divided by to fit half floats. Any more, and the dark parts would lose their digits.
const LARGEST_SCALE: f32 = 256.0;

/// `EnvironmentLight` of the shaders.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize)]
pub struct EnvironmentUniform {
    pub(crate) tiles: [Vec4; TILES],
    pub(crate) average: Vec3,
    pub(crate) scale: f32,
    pub(crate) turns: f32,
    pub(crate) background_level: u32,
    #[serde(skip)]
    padding: [u32; 2],
}

impl EnvironmentUniform {
    /// An atlas's own uniform, with what the scene says of it.
    pub fn with_settings(self, environment: &Environment) -> EnvironmentUniform {
        EnvironmentUniform {
            average: self.average * environment.intensity,
            scale: self.scale * environment.intensity,
            turns: (environment.rotation / 360.0).rem_euclid(1.0),
            background_level: if environment.background == Background::Sharp { 0 } else { BLURRED_LEVEL },
            ..self
        }
    }
}

pub struct EnvironmentAtlas {
    pub image: Image,
    /// At an intensity of 1, and not turned.
    pub uniform: EnvironmentUniform,
}

/// Where a tile is in the atlas, without its border.
#[derive(Clone, Copy)]
struct Tile {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

impl EnvironmentAtlas {
    /// The sharp level is at most `sharp_width` texels across. A built-in panorama is prepared only once.
    pub fn load(file: &Location, sharp_width: usize) -> Result<Arc<EnvironmentAtlas>, Problem> {
        type Known = FxHashMap<(Location, usize), Arc<EnvironmentAtlas>>;
        static BUILT_IN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let known = || BUILT_IN.lock().expect("nothing panics while it is held");
        let key = (file.clone(), sharp_width);
        if let Some(atlas) = known().get(&key) {
            return Ok(atlas.clone());
        }
        let atlas = Arc::new(EnvironmentAtlas::new(Panorama::load(file)?, sharp_width));
        if file.path().is_none() {
            known().insert(key, atlas.clone());
        }
        Ok(atlas)
    }

    fn new(whole: Panorama, sharp_width: usize) -> EnvironmentAtlas {
        let width = whole.width.clamp(512, sharp_width);
        let sharp = if (whole.width, whole.height) == (width, width / 2) { whole } else { whole.resized(width) };
        let mut levels = prefilter::levels(&sharp);
        let average = levels[0].regions().iter().map(|region| region.color).sum();
        let scale = (sharp.peak() / f16::MAX.to_f32()).clamp(1.0, LARGEST_SCALE);
        levels.insert(0, sharp);

        let tables = reflectance::tables();
        let sizes = levels.iter().map(|level| [level.width, level.height]).chain([[reflectance::SIDE; 2]; 2]);
        let (tiles, [width, height]) = pack(sizes);
        let mut texels = vec![f16::ZERO; 4 * width * height];
        texels.par_chunks_mut(4 * width).enumerate().for_each(|(y, row)| {
            for (index, tile) in tiles.iter().enumerate() {
                let y = y as isize - tile.top as isize;
                if (-(BORDER as isize)..(tile.height + BORDER) as isize).contains(&y) {
                    let values = match levels.get(index) {
                        Some(level) => level_row(level, y, scale),
                        None => table_row(&tables[index - levels.len()], y),
                    };
                    let values = values.as_flattened();
                    row[4 * (tile.left - BORDER)..][..values.len()].convert_from_f32_slice(values);
                }
            }
        });
        let size = Vec4::from([width, height, width, height].map(|side| side as f32));
        let in_uv = |tile: Tile| Vec4::from([tile.left, tile.top, tile.width, tile.height].map(|at| at as f32)) / size;
        let tiles = std::array::from_fn(|index| in_uv(tiles[index]));
        EnvironmentAtlas {
            image: Image {
                size: [width as u32, height as u32, 1],
                format: PixelFormat::Rgba16Float,
                mips: vec![bytemuck::cast_slice(&texels).to_vec()],
            },
            uniform: EnvironmentUniform { tiles, average, scale, ..EnvironmentUniform::default() },
        }
    }
}

/// Lays tiles out in rows, and gives the size of the whole. They come largest first.
fn pack(sizes: impl Iterator<Item = [usize; 2]>) -> (Vec<Tile>, [usize; 2]) {
    let mut tiles: Vec<Tile> = Vec::new();
    let mut whole_width = 2 * (512 + 2 * BORDER);
    let mut whole_height = 0;
    for [width, height] in sizes {
        whole_width = whole_width.max(width + 2 * BORDER);
        let beside =
            tiles.last().map(|last| Tile { left: last.left + last.width + 2 * BORDER, width, height, ..*last });
        let below = Tile { left: BORDER, top: whole_height + BORDER, width, height };
        let tile = beside.filter(|tile| tile.left + width + BORDER <= whole_width).unwrap_or(below);
        whole_height = whole_height.max(tile.top + height + BORDER);
        tiles.push(tile);
    }
    (tiles, [whole_width, whole_height])
}

/// With its border. Past a pole, the panorama goes on down the far side.
fn level_row(level: &Panorama, y: isize, scale: f32) -> Vec<[f32; 4]> {
    let height = level.height as isize;
    let (y, shift) = match y {
        ..0 => (-1 - y, level.width / 2),
        _ if y >= height => (2 * height - 1 - y, level.width / 2),
        _ => (y, 0),
    };
    let largest = f16::MAX.to_f32();
    let held = |light: f32| (light / scale).min(largest);
    let texels = level.row(y as usize).iter().cycle().skip(level.width + shift - BORDER);
    texels.take(level.width + 2 * BORDER).map(|&[r, g, b]| [held(r), held(g), held(b), 1.0]).collect()
}

/// With its border.
fn table_row(table: &[[f32; 4]], y: isize) -> Vec<[f32; 4]> {
    let inside = |at: isize| at.clamp(0, reflectance::SIDE as isize - 1) as usize;
    let columns = -(BORDER as isize)..(reflectance::SIDE + BORDER) as isize;
    columns.map(|x| table[inside(y) * reflectance::SIDE + inside(x)]).collect()
}
