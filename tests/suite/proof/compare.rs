//! An engine's picture of a case, against the values that Fogwire's `probe` gives.

use super::Case;
use super::sheets::{shows_w, unsqueeze};
use crate::nodes::batch::{TILE, TILES, corner};
use crate::nodes::rig;
use crate::support::gpu;
use fogwire::render::{Evaluator, SceneRenderer};
use image::Rgba32FImage;

/// In the squeezed colours, where it is four steps of a half float. Near 0 it is 0.004 of the value.
const TOLERANCE: f32 = 0.002;

/// The share of a tile that may differ, since at a discontinuity a rounding error picks the other side.
const OUTLIERS: f32 = 0.04;

impl Case {
    /// Fogwire's own picture, in 32-bit floats.
    pub fn expected(&self) -> Rgba32FImage {
        let loaded = SceneRenderer::load(gpu(), self.project(), None);
        let (mut renderer, _) = loaded.unwrap_or_else(|problems| panic!("{}: {problems}", self.name));
        renderer.values(&renderer.view([rig::SIDE; 2], rig::TIME), None, Evaluator::Compiled).unwrap()
    }

    /// A line for each node whose value differs. The picture is linear, top row first; its alpha is ignored.
    pub fn faults(&self, picture: &Rgba32FImage) -> Vec<String> {
        let expected = self.expected();
        assert_eq!(picture.dimensions(), expected.dimensions(), "{}", self.name);
        let period = (0..).map(|power| 4usize.pow(power)).find(|period| *period >= self.tiles.len()).unwrap();
        let fault = |(index, name): (usize, &String)| {
            let difference = (index..TILES).step_by(period).find_map(|tile| difference(tile, picture, &expected))?;
            Some(format!("{}: {name}: {difference}", self.name))
        };
        self.tiles.iter().enumerate().filter_map(fault).collect()
    }
}

fn difference(tile: usize, actual: &Rgba32FImage, expected: &Rgba32FImage) -> Option<String> {
    let [left, top] = corner(tile);
    let rgb = |picture: &Rgba32FImage, pixel: (u32, u32)| [0, 1, 2].map(|channel| picture[pixel][channel]);
    let is_close = |(actual, expected): (f32, f32)| (actual - expected).abs() <= TOLERANCE || expected.is_nan();
    let differs = |pixel: &(u32, u32)| !rgb(actual, *pixel).into_iter().zip(rgb(expected, *pixel)).all(is_close);
    let wrong: Vec<_> = (0..TILE * TILE).map(|n| (left + n % TILE, top + n / TILE)).filter(differs).collect();
    let share = wrong.len() as f32 / (TILE * TILE) as f32;
    let &(x, y) = wrong.get(wrong.len() / 2).filter(|_| share > OUTLIERS)?;
    let [actual, expected] = [actual, expected].map(|picture| rgb(picture, (x, y)).map(unsqueeze));
    let components = if shows_w(y) { "www" } else { "xyz" };
    Some(format!("{:.0}% differs; at {x},{y} its {components} is {actual:?}, not {expected:?}", share * 100.0))
}

#[test]
fn half_floats_pass_and_a_wrong_component_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let case = super::write(folder.path(), &[]).into_iter().find(|case| case.name == "flow").unwrap();
    let mut picture = case.expected();
    for value in picture.iter_mut() {
        *value = half::f16::from_f32(*value).to_f32();
    }
    assert_eq!(case.faults(&picture), [""; 0]);

    let [left, top] = corner(2);
    for n in (0..TILE * TILE).filter(|n| shows_w(n / TILE)) {
        picture[(left + n % TILE, top + n / TILE)][1] += 0.005;
    }
    let faults = case.faults(&picture);
    assert!(faults.len() == 1 && faults[0].contains(&case.tiles[2]) && faults[0].contains("www"), "{faults:?}");
}
