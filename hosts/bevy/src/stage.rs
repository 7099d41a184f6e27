//! Builds a manifest's scene: the camera, the lights, the effect's objects, and the others, which are all cubes.

use crate::Case;
use crate::catalog::Kind;
use bevy::camera::{Exposure, Hdr, RenderTarget, Viewport};
use bevy::core_pipeline::prepass::{MotionVectorPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use serde_json::Value;

/// A white matte surface shows this share of Bevy's ambient light.
const AMBIENT_SHARE: f32 = 0.4524;

pub struct Stage {
    pub canvas: Handle<Image>,
    /// The camera's part of the canvas.
    pub viewport: URect,
    /// Those that use the effect.
    pub objects: Vec<Entity>,
}

/// Belongs to one case.
#[derive(Component, Clone)]
pub struct Staged;

pub fn clear(world: &mut World) {
    for entity in Vec::from_iter(world.query_filtered::<Entity, With<Staged>>().iter(world)) {
        world.despawn(entity);
    }
}

pub fn build(world: &mut World, case: &Case, size: UVec2) -> Result<Stage> {
    let manifest: Value = serde_json::from_slice(&std::fs::read(case.file("json"))?)?;
    let scene = &manifest["scene"];
    let is_inset = case.variant == "inset";
    let canvas_size = if is_inset { size * 3 / 2 } else { size };
    let format = if case.variant == "fog" { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb };
    let canvas = Image::new_target_texture(canvas_size.x, canvas_size.y, format, None);
    let canvas = world.add_asset(canvas);
    let origin = if is_inset { size / 3 } else { UVec2::ZERO };
    if is_inset {
        // A larger camera, which draws first and looks elsewhere.
        spawn_camera(world, case, scene, &canvas).insert(Transform::from_xyz(0.0, 30.0, 0.0));
    }
    let mut camera = spawn_camera(world, case, scene, &canvas);
    if is_inset && let Some(mut camera) = camera.get_mut::<Camera>() {
        camera.order = 1;
        camera.viewport = Some(Viewport { physical_position: origin, physical_size: size, ..default() });
    }
    spawn_lights(world, scene);

    let mut objects = Vec::new();
    for object in scene["objects"].as_array().into_iter().flatten() {
        let transform = Transform::from_matrix(Mat4::from_cols_slice(&numbers(&object["world_from_local"])));
        if let Some(index) = object["material"].as_u64() {
            let graph = &scene["materials"][index as usize];
            let material = if graph["name"] == "pane" {
                let base_color = color(&graph["params"][0]["default"]).with_alpha(0.5);
                StandardMaterial { base_color, unlit: true, alpha_mode: AlphaMode::Blend, ..default() }
            } else {
                let base_color = color(&object["values"]["params"]["color"]);
                StandardMaterial { base_color, unlit: graph["name"] == "flat", reflectance: 0.0, ..default() }
            };
            let material = world.add_asset::<StandardMaterial>(material);
            let cube = world.add_asset::<Mesh>(Cuboid::default());
            world.spawn((Staged, Mesh3d(cube), MeshMaterial3d(material), transform));
        } else if let Kind::Surface { mesh, add_material } = case.effect.kind {
            let mesh = world.add_asset(mesh());
            let mut entity = world.spawn((Staged, Mesh3d(mesh), transform));
            add_material(&mut entity);
            objects.push(entity.id());
        }
    }
    Ok(Stage { canvas, viewport: URect::from_corners(origin, origin + size), objects })
}

fn spawn_camera<'a>(world: &'a mut World, case: &Case, scene: &Value, canvas: &Handle<Image>) -> EntityWorldMut<'a> {
    let camera = &scene["camera"];
    let (fov, near) = (number(&camera["vertical_angle"]).to_radians(), number(&camera["near"]));
    let falloff = FogFalloff::Exponential { density: number(&scene["fog_density"]) };
    let is_hdr = case.variant != "ldr";
    let dither = if is_hdr { DebandDither::Disabled } else { DebandDither::Enabled };
    let msaa = if case.variant.ends_with("msaa") { Msaa::Sample4 } else { Msaa::Off };
    let brightness = (Exposure::default().exposure() * AMBIENT_SHARE).recip();
    let mut entity = world.spawn((
        (Staged, Camera3d::default(), Tonemapping::None, dither, msaa),
        Camera { clear_color: color(&scene["background"]).into(), ..default() },
        RenderTarget::Image(canvas.clone().into()),
        Projection::Perspective(PerspectiveProjection { fov, near, ..default() }),
        Transform::from_translation(vector(&camera["eye"])).looking_at(vector(&camera["target"]), Vec3::Y),
        DistanceFog { color: color(&scene["fog_color"]), falloff, ..default() },
        AmbientLight { color: color(&scene["lights"]["ambient"]), brightness, ..default() },
    ));
    if is_hdr {
        entity.insert(Hdr);
    }
    match case.effect.kind {
        Kind::Screen { add_to_camera } => add_to_camera(&mut entity),
        Kind::Surface { .. } if case.variant.starts_with("time") || case.variant == "fog" => {}
        // So that every branch of a prepass shader is compiled.
        Kind::Surface { .. } => _ = entity.insert((NormalPrepass, MotionVectorPrepass)),
    }
    entity
}

fn spawn_lights(world: &mut World, scene: &Value) {
    use std::f32::consts::PI;
    let illuminance = PI / Exposure::default().exposure();
    // Bevy spreads a lamp's lumens over the whole sphere, even a spot's.
    let intensity = 4.0 * PI * illuminance;
    let count = number(&scene["lights"]["count"]) as usize;
    for light in scene["lights"]["list"].as_array().into_iter().flatten().take(count) {
        let place = Transform::from_translation(vector(&light["position"]));
        let mut entity = world.spawn((Staged, place.looking_to(vector(&light["direction"]), Vec3::Y)));
        let color = color(&light["color"]);
        let range = number(&light["range"]);
        let shadow_maps_enabled = number(&light["shadow_side"]) > 0.0;
        let [outer_angle, inner_angle] = [0, 1].map(|end| number(&light["cone"][end]).acos());
        if number(&light["local"]) == 0.0 {
            entity.insert(DirectionalLight { color, illuminance, shadow_maps_enabled, ..default() });
        } else if outer_angle.is_nan() {
            entity.insert(PointLight { color, intensity, range, ..default() });
        } else {
            entity.insert(SpotLight {
                color,
                intensity,
                range,
                outer_angle,
                inner_angle,
                shadow_maps_enabled,
                ..default()
            });
        }
    }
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
