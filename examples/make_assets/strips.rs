//! The light strips that the lit particles read: bakes of the shipped hall.

use fogwire::base::{Location, Problems};
use fogwire::scene::{Light, LightVolume, Scene, bake};
use image::DynamicImage;

pub fn all() -> Result<[(&'static str, DynamicImage); 3], Problems> {
    let file = Location::new(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes/hall.ron"));
    let hall = Scene::load(&file)?;
    let mut daylight = hall.clone();
    daylight.lights.retain(|light| matches!(light, Light::Sun { .. }));
    // About as many points as a level of this size would have light probes.
    let mut probes = hall.clone();
    probes.light_volume = hall.light_volume.map(|volume| LightVolume { resolution: 6, slices: 3, ..volume });
    let strip = |scene| bake(scene, &file, |_| true).map(|baked| baked.to_srgb_strip().into());
    Ok([("hall_light", strip(&hall)?), ("hall_daylight", strip(&daylight)?), ("hall_probes", strip(&probes)?)])
}
