//! Draws one of Fogwire's Bevy exports off screen, and compares the picture with Fogwire's own.
//!
//! `scripts/bevy-check` writes `src/effects`, and runs `bevy-host FOLDER CASE LEAST_DECIBELS [msaa|ldr]`. The folder has
//! `CASE.json`, a manifest that gives the camera, lights and objects, and `CASE.png`, the picture to match.

mod effects {
    pub mod bubble;
    pub mod cloud_bank;
    pub mod cutout;
    pub mod glass;
    pub mod lighthouse_beam;
    pub mod lit_particles;
    pub mod ripples;
    pub mod stain;
    pub mod vertical_fog;
}

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::{Exposure, Hdr, RenderTarget};
use bevy::core_pipeline::prepass::{MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::diagnostic::FrameCount;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use effects::*;
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

/// Enough for Bevy's own shaders to load.
const WARM_UP_FRAMES: u32 = 12;

#[derive(Resource)]
struct Case {
    scene: Value,
    expected: Image,
    least_decibels: f64,
    msaa: Msaa,
    is_hdr: bool,
    output: PathBuf,
}

#[derive(Resource)]
struct Canvas(Handle<Image>);

fn main() -> Result<AppExit> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, name, least, flags @ ..] = &arguments[..] else { return Err("run scripts/bevy-check".into()) };
    let file = |extension: &str| PathBuf::from(folder).join(format!("{name}.{extension}"));
    let manifest: Value = serde_json::from_slice(&std::fs::read(file("json"))?)?;
    let (png, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let expected =
        Image::from_buffer(&std::fs::read(file("png"))?, png, formats, true, ImageSampler::Default, default())?;
    let variant = flags.first().map_or("bevy", String::as_str);

    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }),
    )
    .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::ZERO))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
    .insert_resource(Case {
        scene: manifest["scene"].clone(),
        expected,
        least_decibels: least.parse()?,
        msaa: if variant == "msaa" { Msaa::Sample4 } else { Msaa::Off },
        is_hdr: variant != "ldr",
        output: file(&format!("{variant}.png")),
    })
    .add_systems(Startup, stage)
    .add_systems(Update, capture);

    macro_rules! show {
        ($module:ident, $plugin:ident, $material:ident) => {
            app.add_plugins($module::$plugin).add_systems(Startup, spawn_effect::<$module::$material>($module::mesh()))
        };
    }
    match name.as_str() {
        "bubble" => show!(bubble, BubbleMaterialPlugin, BubbleMaterial).add_systems(Update, change_bubble),
        "cloud_bank" => show!(cloud_bank, CloudBankMaterialPlugin, CloudBankMaterial),
        "cutout" => show!(cutout, CutoutMaterialPlugin, CutoutMaterial),
        "glass" => show!(glass, GlassMaterialPlugin, GlassMaterial),
        "lighthouse_beam" => show!(lighthouse_beam, LighthouseBeamMaterialPlugin, LighthouseBeamMaterial),
        "lit_particles" => show!(lit_particles, LitParticlesMaterialPlugin, LitParticlesMaterial),
        "ripples" => show!(ripples, RipplesMaterialPlugin, RipplesMaterial),
        "stain" => show!(stain, StainMaterialPlugin, StainMaterial),
        "vertical_fog" => show!(vertical_fog, VerticalFogMaterialPlugin, VerticalFogMaterial),
        _ => return Err("there is no such case".into()),
    };
    Ok(app.run())
}

fn numbers(value: &Value) -> Vec<f32> {
    serde_json::from_value(value.clone()).expect("the manifest has a list of numbers here")
}

fn vector(value: &Value) -> Vec3 {
    Vec3::from_slice(&numbers(value))
}

fn color(value: &Value) -> Color {
    LinearRgba::from_vec3(vector(value)).into()
}

fn number(value: &Value) -> f32 {
    value.as_f64().expect("the manifest has a number here") as f32
}

/// The objects that use the effect, or the others, each with its transform.
fn objects(case: &Case, use_effect: bool) -> impl Iterator<Item = (&Value, Transform)> {
    let objects = case.scene["objects"].as_array().into_iter().flatten();
    let chosen = objects.filter(move |object| (object["material"] == "effect") == use_effect);
    chosen.map(|object| (object, Transform::from_matrix(Mat4::from_cols_slice(&numbers(&object["world_from_local"])))))
}

type SpawnParams<'w, M> = (Res<'w, Case>, ResMut<'w, Assets<Mesh>>, ResMut<'w, Assets<M>>);

fn spawn_effect<M: Material + Default>(mesh: Mesh) -> impl Fn(Commands, SpawnParams<M>) {
    move |mut commands, (case, mut meshes, mut materials)| {
        let look = (Mesh3d(meshes.add(mesh.clone())), MeshMaterial3d(materials.add(M::default())));
        objects(&case, true).for_each(|(_, transform)| _ = commands.spawn((look.clone(), transform)));
    }
}

/// The bubble starts with other values and as a cube, so that its back faces must follow both changes.
fn change_bubble(
    frames: Res<FrameCount>,
    mut look: Single<(&mut Mesh3d, &MeshMaterial3d<bubble::BubbleMaterial>)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<bubble::BubbleMaterial>>,
) -> Result {
    let (mesh, material) = match frames.0 {
        0 => (Cuboid::default().into(), bubble::BubbleMaterial { opacity: 0.0, ..default() }),
        frame if frame == WARM_UP_FRAMES / 2 => (bubble::mesh(), default()),
        _ => return Ok(()),
    };
    look.0.0 = meshes.add(mesh);
    Ok(materials.insert(look.1.id(), material)?)
}

/// The camera, the sun and the other objects, which are all cubes.
fn stage(
    mut commands: Commands,
    (case, mut meshes, mut materials): SpawnParams<StandardMaterial>,
    mut images: ResMut<Assets<Image>>,
) {
    let (scene, camera, size) = (&case.scene, &case.scene["camera"], case.expected.size());
    let canvas = images.add(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
    let (fov, near) = (number(&camera["vertical_angle"]).to_radians(), number(&camera["near"]));
    let falloff = FogFalloff::Exponential { density: number(&scene["fog_density"]) };
    let exposure = Exposure::default();
    let dither = if case.is_hdr { DebandDither::Disabled } else { DebandDither::Enabled };
    let mut viewer = commands.spawn((
        (Camera3d::default(), Tonemapping::None, dither, case.msaa, exposure),
        (NormalPrepass, MotionVectorPrepass),
        Camera { clear_color: color(&scene["background"]).into(), ..default() },
        RenderTarget::Image(canvas.clone().into()),
        Projection::Perspective(PerspectiveProjection { fov, near, ..default() }),
        Transform::from_translation(vector(&camera["eye"])).looking_at(vector(&camera["target"]), Vec3::Y),
        DistanceFog { color: color(&scene["fog_color"]), falloff, ..default() },
        AmbientLight {
            color: color(&scene["lights"]["ambient"]),
            brightness: exposure.exposure().recip(),
            ..default()
        },
    ));
    viewer.insert_if(Hdr, || case.is_hdr);
    commands.insert_resource(Canvas(canvas));
    let sun = &scene["lights"]["list"][0];
    let illuminance = std::f32::consts::PI / exposure.exposure();
    commands.spawn((
        DirectionalLight {
            color: color(&sun["color"]),
            illuminance,
            shadow_maps_enabled: scene["shadow"].is_object(),
            ..default()
        },
        Transform::default().looking_to(vector(&sun["direction"]), Vec3::Y),
    ));
    for (object, transform) in objects(&case, false) {
        let graph = &scene["materials"][object["material"].as_u64().unwrap_or_default() as usize];
        let base_color = color(&object["values"]["params"]["color"]);
        let material = StandardMaterial { base_color, unlit: graph["name"] == "flat", reflectance: 0.0, ..default() };
        commands.spawn((Mesh3d(meshes.add(Cuboid::default())), MeshMaterial3d(materials.add(material)), transform));
    }
}

fn capture(mut commands: Commands, frames: Res<FrameCount>, canvas: Res<Canvas>) {
    if frames.0 == WARM_UP_FRAMES {
        commands.spawn(Screenshot::image(canvas.0.clone())).observe(compare);
    }
}

fn compare(captured: On<ScreenshotCaptured>, case: Res<Case>, mut exit: MessageWriter<AppExit>) -> Result {
    let actual = captured.image.clone().try_into_dynamic()?.into_rgb8();
    let expected = case.expected.clone().try_into_dynamic()?.into_rgb8();
    actual.save(&case.output)?;
    let squares: f64 = actual.iter().zip(expected.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    let decibels = 10.0 * (255.0 * 255.0 * actual.len() as f64 / squares).log10();
    println!("{}: {decibels:.1} dB, and {} are needed", case.output.display(), case.least_decibels);
    exit.write(if decibels >= case.least_decibels { AppExit::Success } else { AppExit::error() });
    Ok(())
}
