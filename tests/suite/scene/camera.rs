//! The camera's matrices, rays and gestures, and picking.

use super::{here, parse};
use fogwire::scene::{Camera, Lens, NEAR, pick};
use glam::{Vec2, Vec3};

const ASPECT: f32 = 1.5;

fn cameras() -> [Camera; 2] {
    [Lens::Perspective(60.0), Lens::Orthographic(4.0)].map(|lens| Camera {
        eye: Vec3::new(1.0, 3.0, 4.0),
        target: Vec3::new(0.5, 0.0, 0.0),
        lens,
    })
}

/// Screen UV and depth.
fn project(camera: &Camera, point: Vec3) -> Vec3 {
    let clip = (camera.clip_from_view(ASPECT, 100.0) * camera.world_from_view().inverse()).project_point3(point);
    Vec3::new(0.5 + clip.x / 2.0, 0.5 - clip.y / 2.0, clip.z)
}

#[test]
fn a_ray_projects_back_to_its_pixel() {
    for camera in cameras() {
        let uv = Vec2::new(0.2, 0.9);
        let ray = camera.ray(uv, ASPECT);
        assert!(project(&camera, ray.origin + ray.direction * 7.0).truncate().abs_diff_eq(uv, 1e-5));
    }
}

#[test]
fn depth_is_reversed() {
    let depth = |camera: &Camera, away: f32| project(camera, camera.eye - camera.axes()[2] * away).z;
    let [perspective, orthographic] = cameras();
    assert!((depth(&perspective, 10.0) - NEAR / 10.0).abs() < 1e-6);
    assert!((depth(&orthographic, 25.0) - 0.75).abs() < 1e-6);
}

#[test]
fn looking_straight_down_puts_x_right_and_z_down() {
    let mut camera = Camera { eye: Vec3::Y * 5.0, target: Vec3::ZERO, lens: Lens::Orthographic(2.0) };
    assert!(project(&camera, Vec3::new(ASPECT, 0.0, 1.0)).truncate().abs_diff_eq(Vec2::ONE, 1e-6));
    camera.orbit(Vec2::new(0.0, -0.3));
    assert!(camera.axes()[0].abs_diff_eq(Vec3::X, 1e-6), "the picture must not jump on leaving the pole");
}

#[test]
fn gestures_follow_the_pointer() {
    for start in cameras() {
        let mut camera = start;
        camera.pan(Vec2::new(0.15, 0.2));
        assert!(project(&camera, start.target).truncate().abs_diff_eq(Vec2::new(0.6, 0.7), 1e-5));
        camera.zoom(2.0);
        assert!((camera.view_height() * 2.0 - start.view_height()).abs() < 1e-4);
        camera.switch_lens();
        assert!((camera.view_height() * 2.0 - start.view_height()).abs() < 1e-4);
    }
}

#[test]
fn no_run_of_gestures_breaks_the_camera() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut scene = parse("objects: []").unwrap();
    for _ in 0..5000 {
        let drag = Vec2::new(random.f32(), random.f32()) * 4.0 - 2.0;
        match random.u8(..4) {
            0 => scene.camera.orbit(drag),
            1 => scene.camera.pan(drag),
            2 => scene.camera.zoom((drag.x * 3.0).exp()),
            _ => scene.camera.switch_lens(),
        }
        scene.check().unwrap();
    }
}

#[test]
fn picking_finds_the_nearest_object() {
    let scene = parse(
        "objects: [
            (mesh: Cube, scale: (4, 4, 1), material: This),
            (mesh: Sphere, at: (0, 0, 2), material: This),
            (mesh: Billboard, at: (1.5, 0, 1), material: This),
        ]",
    )
    .unwrap();
    let at =
        |point: Vec3| pick(&scene, &here(), 0.0, scene.camera.ray(project(&scene.camera, point).truncate(), ASPECT));
    assert_eq!(at(Vec3::ZERO), Some(1));
    assert_eq!(at(Vec3::new(1.5, 0.4, 1.0)), Some(2));
    assert_eq!(at(Vec3::new(-1.5, 0.0, 0.0)), Some(0));
    assert_eq!(at(Vec3::new(-3.0, 0.0, 0.0)), None);
}

#[test]
fn a_silhouette_has_the_area_of_the_shape_and_is_cut_at_the_near_plane() {
    use fogwire::scene::{Material, Mesh, Object, silhouette};
    let covered = |object: Object, camera: Camera| {
        let geometry = object.mesh.build(&fogwire::base::Location::new("scene.ron")).unwrap();
        let mask = silhouette(&object, &geometry, 0.0, &camera, glam::UVec2::splat(200));
        mask.pixels().filter(|pixel| pixel.0 == [255]).count() as f32 / 40_000.0
    };
    let level = |lens| Camera { eye: Vec3::Z * 5.0, target: Vec3::ZERO, lens };
    let ball = covered(Object::new(Mesh::Sphere, Material::This), level(Lens::Orthographic(1.0)));
    assert!((ball - std::f32::consts::FRAC_PI_4).abs() < 0.005, "{ball}");
    // A floor that reaches behind the camera fills the picture up to the horizon.
    let floor = Object { at: Vec3::NEG_Y, scale: Vec3::splat(1e4), ..Object::new(Mesh::Plane, Material::This) };
    assert_eq!(covered(floor, level(Lens::Perspective(60.0))), 0.5);
}
