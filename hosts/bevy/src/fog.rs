//! Times an exported march against Bevy's own volumetric fog, each at the same error from its own converged picture.

use crate::Case;
use crate::catalog::effects::{mist, mist_full};
use crate::check::{capture, run_frames};
use crate::stage::{self, Stage, Staged};
use crate::timing::{frame, median};
use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::light::{FogVolume, NotShadowCaster, VolumetricFog, VolumetricLight};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

const SIZE: UVec2 = UVec2::new(640, 360);
/// The second is Bevy's default.
const BEVY_STEPS: [u32; 3] = [32, 64, 128];
const CONVERGED_STEPS: u32 = 1024;
const MOST_STEPS: u32 = 128;
const ROUNDS: usize = 9;
/// Texels along each side of the density.
const SIDE: u32 = 64;
/// As `cases/mist.ron` has it.
const EXTINCTION: f32 = 0.25;
/// Makes Bevy's phase function average to 1, as the graph's does, under a sun of pi.
const BRIGHTNESS: f32 = 4.0;

type SetMaterial = fn(&mut EntityWorldMut, Handle<Image>, u32);

/// What draws the fog, and in how many steps.
#[derive(Clone, Copy)]
enum Side {
    Nothing,
    Bevy(u32),
    Exported(SetMaterial, u32),
}

macro_rules! set_material {
    ($material:path) => {
        |entity, cloud_texture, steps| {
            use $material as Mist;
            let material = entity.resource_mut::<Assets<Mist>>().add(Mist { cloud_texture, steps: steps as f32, ..default() });
            entity.insert(MeshMaterial3d(material));
        }
    };
}

pub fn plugin(app: &mut App) {
    app.add_plugins(mist_full::MistMaterialPlugin);
}

struct Bench<'a> {
    app: &'a mut App,
    stage: Stage,
    camera: Entity,
    density: Handle<Image>,
    /// The fog's box.
    place: Transform,
    fog: Option<Entity>,
}

pub fn run(app: &mut App, case: &Case) -> Result<bool> {
    let reduced: SetMaterial = set_material!(mist::MistMaterial);
    let full: SetMaterial = set_material!(mist_full::MistMaterial);
    let mut bench = Bench::new(app, case)?;
    let bevy_converged = bench.picture(Side::Bevy(CONVERGED_STEPS))?;
    let converged = bench.picture(Side::Exported(full, CONVERGED_STEPS / 4))?;
    let empty = bench.picture(Side::Nothing)?;
    println!(
        "{}: the converged pictures are {:.4} apart, and Bevy's is {:.4} from one with no fog",
        case.effect.name,
        difference(&converged, &bevy_converged),
        difference(&empty, &bevy_converged)
    );
    for bevy_steps in BEVY_STEPS {
        let allowed = difference(&bench.picture(Side::Bevy(bevy_steps))?, &bevy_converged);
        println!("  Bevy's fog in {bevy_steps} steps has an error of {allowed:.5}");
        for (name, material) in [("reduced", reduced), ("in full", full)] {
            let mut error = |steps| Ok(difference(&bench.picture(Side::Exported(material, steps))?, &converged));
            let Some(steps) = fewest_steps(&mut error, allowed)? else {
                println!("    {name}: never less than {:.5}", error(MOST_STEPS)?);
                continue;
            };
            let error = error(steps)?;
            let [ours, bevy, ratio] = bench.times(Side::Exported(material, steps), Side::Bevy(bevy_steps))?;
            println!("    {name}: {steps} steps, {error:.5}, {ours:.1} ms against {bevy:.1} ms: {ratio:.1}x");
        }
    }
    Ok(true)
}

fn fewest_steps(error: &mut impl FnMut(u32) -> Result<f64>, allowed: f64) -> Result<Option<u32>> {
    let [mut too_few, mut enough] = [3, MOST_STEPS + 1];
    while enough - too_few > 1 {
        let middle = too_few.midpoint(enough);
        if error(middle)? <= allowed { enough = middle } else { too_few = middle }
    }
    Ok((enough <= MOST_STEPS).then_some(enough))
}

/// The root mean square, in linear light.
fn difference(a: &[f32], b: &[f32]) -> f64 {
    (a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

/// Billows that thin to nothing at the sides of the box.
fn density() -> Image {
    let texel = |index: u32| {
        let place = (UVec3::new(index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE).as_vec3() + 0.5) / SIDE as f32;
        let wave = |scale: f32| {
            let sines = (place * scale + (place.yzx() * scale * 1.3).map(f32::sin)).map(f32::sin);
            sines.element_product()
        };
        let middle = 1.0 - (place * 2.0 - 1.0).length();
        ((middle * (2.0 + 3.0 * wave(11.0) + 1.5 * wave(29.0))).clamp(0.0, 1.0) * f32::from(middle > 0.0) * 255.0) as u8
    };
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: SIDE };
    let texels = (0..SIDE.pow(3)).map(texel).collect();
    let image = Image::new(size, TextureDimension::D3, texels, TextureFormat::R8Unorm, RenderAssetUsages::default());
    Image { sampler: ImageSampler::linear(), ..image }
}

impl<'a> Bench<'a> {
    fn new(app: &'a mut App, case: &Case) -> Result<Bench<'a>> {
        let world = app.world_mut();
        let stage = stage::build(world, case, SIZE)?;
        let place = *world.get::<Transform>(stage.objects[0]).ok_or("the scene has no fog")?;
        world.despawn(stage.objects[0]);
        let sun = world.query_filtered::<Entity, With<DirectionalLight>>().single(world)?;
        world.entity_mut(sun).insert(VolumetricLight);
        let camera = world.query_filtered::<Entity, With<Camera3d>>().single(world)?;
        let density = world.add_asset(density());
        Ok(Bench { app, stage, camera, density, place, fog: None })
    }

    fn show(&mut self, side: Side) -> Result {
        let world = self.app.world_mut();
        if let Some(old) = self.fog.take() {
            world.despawn(old);
        }
        let mut step_count = 1;
        let cube = world.add_asset(mist::mesh());
        let mut fog = world.spawn((Staged, self.place));
        match side {
            Side::Nothing => {}
            Side::Bevy(steps) => {
                step_count = steps;
                fog.insert(FogVolume {
                    density_texture: Some(self.density.clone()),
                    density_factor: EXTINCTION,
                    absorption: 0.0,
                    scattering: 1.0,
                    light_intensity: BRIGHTNESS,
                    ..default()
                });
            }
            Side::Exported(set_material, steps) => {
                set_material(fog.insert((Mesh3d(cube), NotShadowCaster)), self.density.clone(), steps)
            }
        }
        self.fog = Some(fog.id());
        world.entity_mut(self.camera).insert(VolumetricFog { step_count, ambient_intensity: 0.0, ..default() });
        Ok(())
    }

    /// Until its pipelines are ready, a side draws nothing or draws in full.
    fn picture(&mut self, side: Side) -> Result<Vec<f32>> {
        let few_steps = match side {
            Side::Nothing => side,
            Side::Bevy(_) => Side::Bevy(1),
            Side::Exported(material, _) => Side::Exported(material, 1),
        };
        self.show(few_steps)?;
        run_frames(self.app, 6)?;
        self.show(side)?;
        run_frames(self.app, 1)?;
        let picture = capture(self.app, &self.stage)?;
        let pixel = |index: u32| Ok(picture.get_color_at(index % SIZE.x, index / SIZE.x)?.to_linear().to_vec3());
        let pixels = (0..SIZE.element_product()).map(pixel).collect::<Result<Vec<Vec3>>>()?;
        Ok(pixels.iter().flat_map(Vec3::to_array).collect())
    }

    /// What each adds to a frame, in milliseconds of the software driver's threads, and the median of their ratios.
    fn times(&mut self, ours: Side, bevy: Side) -> Result<[f64; 3]> {
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let mut times = [0.0; 3];
            for (side, time) in [Side::Nothing, ours, bevy].into_iter().zip(&mut times) {
                self.show(side)?;
                frame(self.app)?;
                *time = frame(self.app)?.workers;
            }
            let [ours, bevy] = [times[1] - times[0], times[2] - times[0]];
            rounds.push([ours, bevy, bevy / ours]);
        }
        Ok([0, 1, 2].map(|at| median(rounds.iter().map(|round| round[at]))))
    }
}
