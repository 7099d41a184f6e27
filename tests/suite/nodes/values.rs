//! Each node's value on the adapter, against its formula.

use super::batch::{self, TILE, TILES, Tile};
use super::case::Feed;
use super::formulas;
use super::rig::At;
use fogwire::library::Type;
use fogwire::render::Evaluator;
use glam::{Vec4, vec4};
use image::Rgba32FImage;

/// Ways to nudge an input's lanes.
const NUDGES: [Vec4; 4] = [Vec4::ONE, Vec4::NEG_ONE, vec4(1.0, -1.0, 1.0, -1.0), vec4(-1.0, 1.0, -1.0, 1.0)];

fn evaluate(tile: &Tile, at: &At, inputs: &[Vec4]) -> Vec4 {
    if !tile.case.is_lanewise {
        return (tile.case.evaluate)(at, inputs)[tile.output];
    }
    Vec4::from([0, 1, 2, 3].map(|lane| {
        let ports = inputs.iter().zip(&tile.signature().inputs);
        let lanes = ports.map(|(value, port)| if port.ty == Type::Any { Vec4::splat(value[lane]) } else { *value });
        if lane < tile.width.into() { (tile.case.evaluate)(at, &lanes.collect::<Vec<_>>())[tile.output].x } else { 0.0 }
    }))
}

/// The least and the most that the formula gives for inputs a rounding error away, or a pixel away on a mask.
fn bounds(tile: &Tile, at: &At, inputs: &[Vec4]) -> (Vec4, Vec4) {
    let nudged = NUDGES.iter().enumerate().map(|(turn, _)| {
        let nudge = |(index, (value, port)): (usize, (&Vec4, &fogwire::library::Port))| {
            let size = match tile.feed(port) {
                Feed::From("ramp") if tile.case.is_mask => 1.0 / TILE as f32,
                Feed::Within(low, high) if batch::options(port) == 0 => (high - low) * 2e-6,
                _ => 0.0,
            };
            // Inputs move together on some turns and against each other on others.
            let direction = NUDGES[turn] * if turn >= 2 && index % 2 == 1 { -1.0 } else { 1.0 };
            Vec4::select(value.cmpeq(Vec4::ZERO), *value, *value + direction * size)
        };
        evaluate(tile, at, &inputs.iter().zip(&tile.signature().inputs).enumerate().map(nudge).collect::<Vec<_>>())
    });
    let exact = evaluate(tile, at, inputs);
    nudged.fold((exact, exact), |(low, high), value| (low.min(value), high.max(value)))
}

fn check(tile: &Tile, index: usize, picture: &Rgba32FImage) -> Result<(), String> {
    let lanes = tile.lanes(&tile.signature().outputs[tile.output]);
    let (mut count, mut decisive) = (0, 0);
    for pixel in batch::samples(index) {
        let at = At::new(pixel);
        let (inputs, actual) = (tile.inputs(&at), picture.get_pixel(pixel.x as u32, pixel.y as u32).0);
        let exact = evaluate(tile, &at, &inputs);
        let slack = (exact.abs() + 1.0) * tile.case.tolerance;
        let is_within =
            |low: Vec4, high: Vec4| (0..lanes).all(|i| (low[i] - slack[i]..=high[i] + slack[i]).contains(&actual[i]));
        count += 1;
        if is_within(exact, exact) {
            decisive += 1;
        } else if let (low, high) = bounds(tile, &at, &inputs)
            && !is_within(low, high)
        {
            let inputs: Vec<String> = inputs.iter().map(Vec4::to_string).collect();
            return Err(format!("{}: {:?}, not {exact}, from {}", tile.name(), &actual[..lanes], inputs.join(" ")));
        }
    }
    let needed = if tile.case.is_mask { count * 2 / 3 } else { count * 19 / 20 };
    if decisive >= needed { Ok(()) } else { Err(format!("{}: only {decisive} of {count} match exactly", tile.name())) }
}

fn compare(cases: &[super::case::Case], widths: &[u8]) {
    let tiles = batch::tiles(cases, widths);
    let faults = tiles.chunks(TILES).flat_map(|tiles| {
        let picture = batch::draw(tiles, Evaluator::Compiled);
        tiles.iter().enumerate().filter_map(move |(index, tile)| check(tile, index, &picture).err())
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

macro_rules! groups {
    ($($group:ident),*) => {$(
        #[test]
        fn $group() {
            compare(&formulas::$group::cases(), &[1, 2, 3, 4]);
        }
    )*};
}

groups!(math, vector, color, surface, mesh, mapping, shape, noise);
