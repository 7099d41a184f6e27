//! How much of its surroundings a GGX surface reflects, and from where, for each roughness and angle of view.
//!
//! A panorama is blurred only as a surface that is seen head-on reflects it. The tables give, for every other view, the
//! direction and the roughness at which that blur has the true lobe's middle and spread.

use rayon::prelude::*;
use std::f64::consts::TAU;

/// A table's width and height.
pub(super) const SIDE: usize = 32;
const SAMPLES: usize = 256;
/// What a metal and a non-metal reflect head-on. The less it is, the more a lobe leans to where its light grazes.
const HEAD_ON: [f64; 2] = [1.0, 0.04];

/// A table for metals and one for non-metals, row by row. Across each the square root of the cosine between normal and
/// view runs from 0 to 1, and down it the roughness.
///
/// Red is the share reflected for each unit of head-on reflectance, and green that for each unit of grazing
/// reflectance. Blue is how far to lean the mirror direction toward the normal, and alpha the roughness to read.
pub(super) fn tables() -> [Vec<[f32; 4]>; 2] {
    let square = |index: usize| (index as f64 / (SIDE - 1) as f64).powi(2);
    let lobe = |at: usize| Lobe::new(square(at % SIDE).clamp(1e-3, 0.995), square(at / SIDE).max(1e-4));
    let lobes: Vec<Lobe> = (0..SIDE * SIDE).into_par_iter().map(lobe).collect();
    let head_on_spreads: Vec<f64> = lobes.chunks(SIDE).map(|row| row[SIDE - 1].spread(1.0)).collect();
    let roughness_of = |spread: f64| {
        let row = head_on_spreads.partition_point(|known| *known < spread).clamp(1, SIDE - 1) - 1;
        let within = (spread - head_on_spreads[row]) / (head_on_spreads[row + 1] - head_on_spreads[row]);
        (row as f64 + within.clamp(0.0, 1.0)) / (SIDE - 1) as f64
    };
    HEAD_ON.map(|head_on| {
        let texel = |lobe: &Lobe| {
            [lobe.head_on.share, lobe.grazing.share, lobe.lean(head_on), roughness_of(lobe.spread(head_on))]
        };
        lobes.iter().map(|lobe| texel(lobe).map(|value| value as f32)).collect()
    })
}

/// A sum over the directions that light comes from. Z is the normal, and X is along the mirror direction.
#[derive(Default)]
struct Moments {
    share: f64,
    x: f64,
    z: f64,
}

impl Moments {
    fn add(&mut self, weight: f64, x: f64, z: f64) {
        self.share += weight;
        self.x += weight * x;
        self.z += weight * z;
    }
}

/// What a surface reflects toward one viewer, in the two parts of Schlick's Fresnel term.
struct Lobe {
    view_x: f64,
    view_z: f64,
    head_on: Moments,
    grazing: Moments,
}

impl Lobe {
    fn new(view_z: f64, alpha: f64) -> Lobe {
        let view_x = (1.0 - view_z * view_z).sqrt();
        let mut lobe = Lobe { view_x, view_z, head_on: Moments::default(), grazing: Moments::default() };
        let masking = |cos: f64| (alpha * alpha * (1.0 - cos * cos) / (cos * cos) + 1.0).sqrt();
        let view_masking = masking(view_z);
        let stretched = (view_x * alpha).hypot(view_z);
        for sample in 0..SAMPLES {
            // A facet that the viewer sees, by Dupuy and Benyoub's spherical cap, at a point of a Fibonacci lattice.
            let height = (sample as f64 + 0.5) / SAMPLES as f64 * (1.0 + view_z / stretched);
            let radius = (1.0 - (height - view_z / stretched).powi(2)).max(0.0).sqrt();
            let (sin, cos) = (sample as f64 * 0.618_034 * TAU).sin_cos();
            // Each with its opposite, so that the lobe's middle is not pulled to one side by chance.
            for side in [-1.0, 1.0] {
                let facet_x = (side * radius * cos + view_x * alpha / stretched) * alpha;
                let length = (facet_x * facet_x + (radius * sin * alpha).powi(2) + height * height).sqrt();
                let facing = (facet_x * view_x + height * view_z) / length;
                let light_x = view_x - 2.0 * facing * facet_x / length;
                let light_z = 2.0 * facing * height / length - view_z;
                if light_z > 0.0 {
                    // Smith's height-correlated shadowing, less the masking that the choice of facet has counted.
                    let weight = (1.0 + view_masking) / (view_masking + masking(light_z)) / (2 * SAMPLES) as f64;
                    let fresnel = (1.0 - facing).max(0.0).powi(5);
                    lobe.head_on.add(weight * (1.0 - fresnel), light_x, light_z);
                    lobe.grazing.add(weight * fresnel, light_x, light_z);
                }
            }
        }
        lobe
    }

    /// The mean direction's X and Z.
    fn middle(&self, head_on: f64) -> [f64; 2] {
        let share = head_on * self.head_on.share + self.grazing.share;
        [head_on * self.head_on.x + self.grazing.x, head_on * self.head_on.z + self.grazing.z].map(|sum| sum / share)
    }

    /// 0 for a mirror.
    fn spread(&self, head_on: f64) -> f64 {
        let [x, z] = self.middle(head_on);
        1.0 - x.hypot(z)
    }

    /// Mixing this much of the normal into the mirror direction points it at the middle.
    fn lean(&self, head_on: f64) -> f64 {
        let [x, z] = self.middle(head_on);
        let toward_normal = self.view_x * z - self.view_z * x;
        toward_normal / (toward_normal + x)
    }
}
