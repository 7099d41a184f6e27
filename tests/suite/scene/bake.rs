//! Baked light against geometry and the inverse-square law.

use super::{here, parse};
use fogwire::base::Location;
use fogwire::scene::{BakedVolume, Image, bake};
use glam::{UVec3, Vec3};

/// Voxels one unit a side, so that voxel (x, y, z) is centred on (x - 7.5, y + 0.5, z - 7.5).
const VOLUME: &str = "light_volume: (min: (-8, 0, -8), max: (8, 4, 8), resolution: 16, slices: 4)";

fn baked(fields: &str) -> BakedVolume {
    bake(&parse(&format!("{VOLUME}, {fields}")).unwrap(), &here(), |_| true).unwrap()
}

fn assert_everywhere(baked: &BakedVolume, expected: impl Fn(Vec3) -> f32) {
    for voxel in (0..1024).map(|index| UVec3::new(index % 16, index / 256, index / 16 % 16)) {
        let centre = voxel.as_vec3() + Vec3::new(-7.5, 0.5, -7.5);
        let (light, expected) = (baked.voxel(voxel).x, expected(centre));
        assert!((light - expected).abs() <= 1e-4 * expected.max(1.0), "{centre}: {light}, not {expected}");
    }
}

#[test]
fn a_roof_shadows_what_geometry_says() {
    let baked = baked(
        "ambient: (0.1, 0.1, 0.1), lights: [Sun(direction: (1, -2, 0), color: (2, 2, 2))],
        objects: [
            (mesh: Plane, at: (0, 3, 2), scale: (4, 1, 6), material: Matte(1, 1, 1)),
            (mesh: Plane, at: (0, 9, 0), scale: (99, 1, 99), material: Flat(1, 1, 1), shadow: false),
            (mesh: Plane, at: (0, 8, 0), scale: (99, 1, 99), material: This),
            (mesh: Billboard, at: (0, 7, 0), scale: (99, 99, 99), material: Flat(1, 1, 1)),
        ]",
    );
    assert_everywhere(&baked, |point| {
        let at_roof = point.x - (3.0 - point.y) / 2.0;
        if point.y < 3.0 && at_roof.abs() < 2.0 && (point.z - 2.0).abs() < 3.0 { 0.1 } else { 2.1 }
    });
}

#[test]
fn a_lamp_falls_off_with_the_square_and_stops_at_a_wall() {
    let baked = baked(
        "lights: [Point(position: (0, 2, 0), color: (5, 5, 5), range: 9)],
        objects: [(mesh: Plane, at: (3, 0, 0), rotate: (0, 0, 90), scale: (99, 1, 99), material: Flat(0, 0, 0))]",
    );
    assert_everywhere(&baked, |point| {
        let distance = point.distance(Vec3::Y * 2.0);
        if point.x > 3.0 { 0.0 } else { 5.0 * (1.0 - (distance / 9.0).powi(4)).max(0.0).powi(2) / distance.powi(2) }
    });
}

#[test]
fn a_hard_spot_lights_only_its_cone() {
    let baked = baked(
        "objects: [],
        lights: [Spot(position: (0, 6, 0), direction: (0, -3, 0), color: (9, 9, 9), range: 1e6, angle: 40, softness: 0)]",
    );
    assert_everywhere(&baked, |point| {
        let offset = point - Vec3::Y * 6.0;
        if offset.angle_between(Vec3::NEG_Y) < 40_f32.to_radians() { 9.0 / offset.length_squared() } else { 0.0 }
    });
}

#[test]
fn a_saved_strip_reads_back_and_only_a_png_clips() {
    let baked = baked("objects: [], lights: [Point(position: (2, 1, -5), color: (9, 4, 1))]");
    let folder = tempfile::tempdir().unwrap();
    for (name, ceiling) in [("a.exr", f32::MAX), ("a.png", 1.0)] {
        let path = folder.path().join(name);
        assert_eq!(baked.save(&path).unwrap().is_some(), ceiling == 1.0);
        let read = Image::load_volume(&Location::new(&path), 4).unwrap();
        for [x, y, z] in [[10, 1, 3], [2, 3, 14], [13, 0, 1]] {
            let expected = baked.voxel(UVec3::new(x, y, z));
            assert!(read.texel(0, [x, z, y]).truncate().abs_diff_eq(expected.min(Vec3::splat(ceiling)), 0.01));
            assert!(baked.to_image().texel(0, [x, z, y]).truncate().abs_diff_eq(expected, 0.01));
        }
    }
    assert!(baked.save(&folder.path().join("a.jpg")).is_err());
}

#[test]
fn a_bake_can_be_cancelled_and_needs_a_volume() {
    let scene = parse(&format!("{VOLUME}, objects: []")).unwrap();
    assert!(bake(&scene, &here(), |share| share < 0.5).unwrap_err().message.contains("cancelled"));
    assert!(bake(&parse("objects: []").unwrap(), &here(), |_| true).unwrap_err().message.contains("light_volume"));
}

/// The light that bounces add at the middle of a box from -1 to 1 on each axis.
fn bounced(bounces: u32, fields: &str) -> Vec3 {
    let [with, without] = [bounces, 0].map(|bounces| {
        let volume =
            format!("light_volume: (min: (-1, -1, -1), max: (1, 1, 1), resolution: 1, slices: 1, bounces: {bounces})");
        bake(&parse(&format!("{volume}, {fields}")).unwrap(), &here(), |_| true).unwrap().voxel(UVec3::ZERO)
    });
    with - without
}

#[test]
fn a_lit_floor_fills_half_of_the_directions_with_its_light() {
    let floor = "objects: [(mesh: Plane, at: (0, -2, 0), scale: (2e4, 1, 2e4), material: Matte(0.8, 0.4, 0))]";
    let light =
        bounced(3, &format!("ambient: (1, 1, 1), lights: [Sun(direction: (0.6, -0.8, 0), color: (2, 2, 2))], {floor}"));
    assert!(light.abs_diff_eq(0.5 * 2.0 * 0.8 * Vec3::new(0.8, 0.4, 0.0), 2e-3), "{light}");

    let folder = tempfile::tempdir().unwrap();
    let sky = folder.path().join("sky.png");
    image::RgbImage::from_pixel(64, 32, image::Rgb([255; 3])).save(&sky).unwrap();
    let light = bounced(1, &format!("environment: (image: {sky:?}), {floor}"));
    assert!(light.abs_diff_eq(0.5 * Vec3::new(0.8, 0.4, 0.0), 0.04), "{light}");
}

#[test]
fn light_in_a_closed_sphere_is_the_sum_of_its_bounces() {
    // The lamp gives the wall 1, and each bounce keeps the wall's colour of that.
    let room = "lights: [Point(position: (0, 0, 0), color: (25, 25, 25), range: 1e4)],
        objects: [(mesh: Sphere, scale: (10, 10, 10), material: Matte(0.9, 0.5, 0.1))]";
    for bounces in [1, 2, 8] {
        let expected: Vec3 = (1..=bounces).map(|bounce| Vec3::new(0.9, 0.5, 0.1).powf(bounce as f32)).sum();
        let light = bounced(bounces, room);
        assert!(light.abs_diff_eq(expected, 0.02 * expected.x), "{bounces}: {light}, not {expected}");
    }
    let glowing = bounced(1, "objects: [(mesh: Cube, scale: (9, 5, 7), material: Flat(2, 1, 0))]");
    assert!(glowing.abs_diff_eq(Vec3::new(2.0, 1.0, 0.0), 1e-3), "{glowing}");
}

#[test]
fn bounce_light_does_not_come_through_a_wall() {
    // There are more voxels than probes, and the wall of a dark room stands between two probes.
    let scene = parse(
        "light_volume: (min: (-1, -32, -1), max: (1, 32, 1), resolution: 1, slices: 64, bounces: 1), objects: [
            (mesh: Cube, scale: (200, 200, 200), material: Flat(1, 1, 1)),
            (mesh: Cube, at: (0, 21, 0), scale: (9, 40, 9), material: Flat(0, 0, 0))]",
    );
    let baked = bake(&scene.unwrap(), &here(), |_| true).unwrap();
    let [outside, inside] = [32, 33].map(|y| baked.voxel(UVec3::new(0, y, 0)).x);
    assert!(outside > 0.5 && inside == 0.0, "{outside}, {inside}");
}
