//! No node turns finite inputs into NaN.

use super::batch::{self, TILE, TILES, Wiring};
use super::case::Feed;
use super::formulas;
use fogwire::base::{Gradient, GradientBlend, Value};
use fogwire::render::Evaluator;

/// What breaks formulas: zeros, equal values, negatives, parallel vectors, and the very small and large.
const AWKWARD: [[f32; 4]; 16] = [
    [0.0; 4],
    [0.0; 4],
    [1.0; 4],
    [-1.0; 4],
    [0.5; 4],
    [-0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, -1.0, 1.0],
    [2.0, -0.5, 0.0, 3.0],
    [-2.5, 0.0, 1.0, -0.5],
    [1e-30; 4],
    [-1e-20, 1e-20, 1e-38, 0.0],
    [1e-6, 1.0, -1e-6, 0.0],
    [100.0, -100.0, 0.25, 1.0],
    [-1000.0; 4],
    [HUGE; 4],
    [-HUGE, HUGE, 0.0, 1.0],
];
/// A few of these multiplied together still fit a 32-bit float. Past that, one infinity can be taken from another.
const HUGE: f32 = 1e7;

#[test]
fn awkward_inputs_give_no_nan() {
    let mut cases = formulas::all();
    let parts = crate::render::lit_volume::OPS.into_iter().filter(|op| *op != "lit_volume").chain(["six_way_light"]);
    cases.extend(parts.map(|op| super::case::case(op, |_: super::rig::At| 0.0)));
    cases.dedup_by_key(|case| case.op);
    // Its value comes from the vertices, where there are no pixels to count.
    cases.retain(|case| case.op != "per_vertex");
    cases.iter_mut().for_each(|case| {
        case.feeds.retain(|(_, feed)| matches!(feed, Feed::Fixed(value) if value.components().is_empty()))
    });
    let stops = AWKWARD.iter().zip(0..).map(|(lanes, index)| (index as f32 / 16.0, *lanes)).collect();
    let table = Value::Gradient(Gradient { stops, blend: GradientBlend::Steps });
    let mut faults = Vec::new();
    // The software driver compiles a shader with very many reads of textures slowly.
    for tiles in batch::tiles(&cases, &[1, 3]).chunks(TILES / 4) {
        let mut wiring = Wiring::default();
        let count = wiring.count(1);
        let awkward: Vec<_> = wiring
            .shares(&count)
            .into_iter()
            .map(|share| wiring.add("gradient_sample", [table.clone().into(), share]))
            .collect();
        let values = tiles.iter().map(|tile| {
            wiring.tile(tile, |wiring, index, port| match tile.feed(port) {
                Feed::Fixed(value) => value.into(),
                _ => wiring.at_width(awkward[index % awkward.len()].clone(), tile.lanes(port)),
            })
        });
        let values = values.collect();
        let picture = wiring.draw(values, Evaluator::Compiled);
        for (index, tile) in tiles.iter().enumerate() {
            let [left, top] = batch::corner(index);
            let is_nan =
                |n: &u32| picture.get_pixel(left + n % TILE, top + n / TILE).0.iter().any(|lane| lane.is_nan());
            if let Some(n) = (0..TILE * TILE).find(is_nan) {
                let input = |index| AWKWARD[(batch::share(index, n as f32).x * 16.0) as usize];
                faults.push(format!(
                    "{} from {:?}",
                    tile.name(),
                    (0..tile.signature().inputs.len()).map(input).collect::<Vec<_>>()
                ));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
