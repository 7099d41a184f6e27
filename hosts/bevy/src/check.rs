//! Compares Bevy's picture of a case with Fogwire's.

use crate::catalog::effects::{bubble, changing};
use crate::stage::{self, Stage};
use crate::{Case, skin};
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use std::time::{Duration, Instant};

/// Enough for Bevy's own shaders to load.
const WARM_UP_FRAMES: u32 = 8;
const RELOAD_PATIENCE: Duration = Duration::from_secs(90);

#[derive(Resource)]
struct Captured(Image);

/// Tells whether the case passes.
pub fn run(app: &mut App, case: &Case) -> Result<bool> {
    let expected = read_picture(case, "png")?;
    let stage = stage::build(app.world_mut(), case, expected.size())?;
    match case.variant.as_str() {
        "skinned" | "morphed" | "skinned_morphed" => {
            let (skinned, morphed) = (case.variant.contains("skinned"), case.variant.contains("morphed"));
            stage.objects.iter().for_each(|object| skin::rig(app.world_mut(), *object, skinned, morphed));
        }
        "changed" => change_bubble(app, stage.objects[0])?,
        "reloaded" => return reload(app, case, &stage),
        _ => {}
    }
    run_frames(app, WARM_UP_FRAMES)?;
    Ok(report(case, compare(app, case, &stage, &expected)?))
}

pub fn run_frames(app: &mut App, count: u32) -> Result {
    for _ in 0..count {
        app.update();
        if app.should_exit().is_some() {
            return Err("Bevy has quit".into());
        }
    }
    Ok(())
}

pub fn read_picture(case: &Case, ending: &str) -> Result<Image> {
    let (png, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    Ok(Image::from_buffer(&std::fs::read(case.file(ending))?, png, formats, true, ImageSampler::Default, default())?)
}

pub fn report(case: &Case, decibels: f64) -> bool {
    let passed = decibels >= case.least;
    let verdict = if passed { "ok    " } else { "FAILED" };
    println!("{verdict} {}, {}: {decibels:.1} dB, and {} are needed", case.effect.name, case.variant, case.least);
    passed
}

pub fn capture(app: &mut App, stage: &Stage) -> Result<Image> {
    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Captured(captured.image.clone()));
    };
    app.world_mut().spawn(Screenshot::image(stage.canvas.clone())).observe(keep);
    loop {
        run_frames(app, 1)?;
        if let Some(Captured(canvas)) = app.world_mut().remove_resource() {
            return Ok(canvas);
        }
    }
}

/// Saves the picture, and gives its PSNR in decibels.
pub fn compare(app: &mut App, case: &Case, stage: &Stage, expected: &Image) -> Result<f64> {
    let canvas = capture(app, stage)?.try_into_dynamic()?;
    let area = stage.viewport;
    let actual = canvas.crop_imm(area.min.x, area.min.y, area.width(), area.height()).into_rgb8();
    let expected = expected.clone().try_into_dynamic()?.into_rgb8();
    actual.save(case.file(&format!("{}.png", case.variant)))?;
    let squares: f64 = actual.iter().zip(expected.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    Ok(10.0 * (255.0 * 255.0 * actual.len() as f64 / squares).log10())
}

/// The bubble starts with other values and as a cube, so that its back faces must follow both changes.
fn change_bubble(app: &mut App, object: Entity) -> Result {
    let unlike = (Cuboid::default().into(), bubble::BubbleMaterial { opacity: 0.0, ..default() });
    for (mesh, material) in [unlike, (bubble::mesh(), default())] {
        let mesh = Mesh3d(app.world_mut().add_asset::<Mesh>(mesh));
        app.world_mut().entity_mut(object).insert(mesh);
        set_material(app.world_mut(), object, material)?;
        run_frames(app, WARM_UP_FRAMES / 2)?;
    }
    Ok(())
}

fn set_material<M: Material>(world: &mut World, object: Entity, material: M) -> Result {
    let id = world.get::<MeshMaterial3d<M>>(object).ok_or("the object has another material")?.id();
    Ok(world.resource_mut::<Assets<M>>().insert(id, material)?)
}

/// Edits the graph that `fogwire export --watch` follows, and waits for the picture of the edit.
fn reload(app: &mut App, case: &Case, stage: &Stage) -> Result<bool> {
    // The scene sets these too, and the edit must not undo them.
    let sides = changing::Stops::new(&[(0.0, [2.0, 0.0, 0.0, 1.0]), (1.0, [0.2, 1.0, 0.5, 1.0])]);
    set_material(app.world_mut(), stage.objects[0], changing::ChangingMaterial { kept: 0.7, sides, ..default() })?;
    run_frames(app, WARM_UP_FRAMES)?;
    let expected = read_picture(case, "edited.png")?;
    if compare(app, case, stage, &expected)? >= case.least {
        return Err("the edit changes nothing".into());
    }
    std::fs::copy(case.file("edited.ron"), case.file("ron"))?;
    let start = Instant::now();
    loop {
        let decibels = compare(app, case, stage, &expected)?;
        if decibels >= case.least || start.elapsed() > RELOAD_PATIENCE {
            return Ok(report(case, decibels));
        }
    }
}
