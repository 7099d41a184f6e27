//! The built-in meshes against their geometry.

use super::here;
use fogwire::base::ron_text;
use fogwire::scene::{Geometry, Mesh, Vertex};
use glam::Vec3;
use std::f32::consts::PI;

fn mesh(text: &str) -> Mesh {
    ron_text::parse(text).unwrap()
}

fn build(text: &str) -> Geometry {
    mesh(text).build(&here()).unwrap()
}

fn triangles(geometry: &Geometry) -> impl Iterator<Item = [Vertex; 3]> {
    geometry.indices.as_chunks().0.iter().map(|triangle| triangle.map(|index| geometry.vertices[index as usize]))
}

#[test]
fn closed_meshes_hold_their_volume() {
    for (text, expected) in [
        ("Cube", 1.0),
        ("Sphere", PI / 6.0),
        ("Cylinder", PI / 4.0),
        ("Torus", 2.0 * PI * PI * 0.35 * 0.15 * 0.15),
        ("Lathe(outline: [(0, 0), (1, 0), (0, 3)], sides: 4)", 2.0),
    ] {
        let corners =
            triangles(&build(text)).map(|corners| corners.map(|v| Vec3::from(v.position))).collect::<Vec<_>>();
        let volume: f32 = corners.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((volume / expected - 1.0).abs() < 0.005, "{text}: {volume}");
    }
}

#[test]
fn normals_are_unit_and_on_the_counter_clockwise_side() {
    for text in ["Plane", "Grid(cells: 3)", "Cube", "Sphere", "Cylinder", "Torus", "Cone()", "Rock(seed: 4)"] {
        for corners in triangles(&build(text)) {
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            let Some(front) = (b - a).cross(c - a).try_normalize().filter(|_| a.distance(c).min(b.distance(c)) > 1e-6)
            else {
                continue;
            };
            for normal in corners.map(|corner| Vec3::from(corner.normal)) {
                assert!(normal.is_normalized() && normal.dot(front) > 0.99, "{text}: {normal} on {front}");
            }
        }
    }
}

#[test]
fn the_sphere_is_round_to_a_thousandth() {
    for corners in triangles(&build("Sphere")) {
        let middle = corners.iter().map(|corner| Vec3::from(corner.position)).sum::<Vec3>() / 3.0;
        assert!((middle.length() - 0.5).abs() < 5e-4);
    }
}

#[test]
fn plane_and_cone_uvs_follow_their_axes() {
    for Vertex { position: [x, _, z], uv, .. } in build("Plane").vertices {
        assert_eq!(uv, [x + 0.5, z + 0.5]);
    }
    for Vertex { position: [x, y, z], uv, .. } in build("Cone(start: 1, end: 3, length: 10)").vertices {
        assert!((y - 10.0 * uv[1]).abs() < 1e-5 && (x.hypot(z) - 1.0 - 2.0 * uv[1]).abs() < 1e-5);
    }
}

#[test]
fn slices_run_back_to_front_and_face_the_viewer() {
    let geometry = build("Slices(count: 10, gap: 0.1, size: 2)");
    assert!(geometry.faces_camera() && geometry.indices.len() == 60);
    for (index, corners) in triangles(&geometry).enumerate() {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.corner));
        assert!((a.z - ((index / 2) as f32 - 5.0) * 0.1).abs() < 1e-6);
        assert_eq!((b - a).cross(c - a), Vec3::Z * 4.0);
    }
}

/// The numbers are the rule of `docs/export-manifest.md`, worked out with Python's integers.
#[test]
fn a_particle_is_born_where_the_documented_generator_says() {
    let still = mesh("Particles(count: 1, seed: 7, life: 1, area: (2, 2, 2), velocity: (0, 0, 0), spread: (0, 0, 0))");
    for (time, expected) in [(0.5, [-0.493462, -0.40254, -0.863288]), (-2.5, [-0.616805, -0.620335, 0.243033])] {
        crate::support::assert_close(&still.animate(time, Vec3::Z).unwrap().vertices[0].position, &expected, 1e-6);
    }
}

#[test]
fn particles_are_a_sorted_function_of_time_within_fixed_bounds() {
    let smoke = mesh("Particles(count: 50, seed: 3, velocity: (1, 2, -1), spread: (0.5, 3, 0.5))");
    let built = smoke.build(&here()).unwrap();
    let eye = Vec3::new(3.0, 1.0, 9.0);
    for time in [-2.5, 0.0, 0.7, 1000.3] {
        let frame = smoke.animate(time, eye).unwrap();
        assert_eq!(Some(&frame), smoke.animate(time, eye).as_ref());
        assert_eq!((frame.bounds(), frame.vertices.len()), (built.bounds(), built.vertices.len()));
        assert!(triangles(&frame).map(|[v, ..]| -eye.distance_squared(v.position.into())).is_sorted());
    }
    assert_ne!(mesh("Particles(seed: 1)").animate(0.0, eye), mesh("Particles(seed: 2)").animate(0.0, eye));
    assert_eq!(Mesh::Cube.animate(0.0, eye), None);
}

#[test]
fn a_particle_flies_at_its_velocity_and_is_born_unseen() {
    let spark = mesh("Particles(count: 1, life: 4, area: (0, 0, 0), velocity: (1, 2, 3), spread: (0, 0, 0))");
    let at = |time| spark.animate(time, Vec3::Z).unwrap().vertices[0];
    assert_eq!((at(1.0).position, at(1.0).color[3]), ([1.0, 2.0, 3.0], 1.0));
    assert_eq!((at(4.0).position, at(4.0).color[3]), ([0.0; 3], 0.0));
}
