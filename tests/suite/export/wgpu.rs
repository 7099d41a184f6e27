//! Exports drawn by the example program in `hosts/wgpu`, on the newest wgpu.

use super::presets::Varied;
use super::{SIZE, Shipped, manifest, open, root, run};
use crate::support::{PLANE, nodes, project, scene};
use fogwire::base::Location;
use fogwire::base::srgb_from_linear;
use fogwire::export::{Options, Target, files};
use fogwire::project::Project;
use fogwire::scene::Mesh;
use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Builds the example on first use, in a folder of its own.
pub fn draw(manifest: &Path, flags: &[&str]) -> PathBuf {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let target = root().join("target/hosts-wgpu");
        let build = ["build", "--quiet", "--locked", "--manifest-path", "hosts/wgpu/Cargo.toml", "--target-dir"];
        run(Command::new(env!("CARGO")).current_dir(root()).args(build).arg(&target));
        target.join("debug/draw-export")
    });
    let picture = manifest.with_extension("png");
    let size = format!("{}x{}", SIZE[0], SIZE[1]);
    run(Command::new(&*PROGRAM).args([manifest, &picture]).args(["--size", &size]).args(flags));
    picture
}

pub fn draw_in(project: &Project, scene_text: &str, flags: &[&str]) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let scene = Some((scene(scene_text), Location::new("scene.ron")));
    let options = Options { multisampled: flags.contains(&"--samples"), scene, ..Options::default() };
    files(project, &options, &folder.path().join("out.wgsl")).unwrap().write().unwrap();
    open(&draw(&folder.path().join("out.json"), flags))
}

#[track_caller]
fn assert_pixel(picture: &RgbaImage, [x, y]: [u32; 2], linear: [f32; 3], case: &str) {
    let (actual, expected) = (picture[(x, y)].0, linear.map(|light| (srgb_from_linear(light) * 255.0).round() as u8));
    assert!((0..3).all(|lane| actual[lane].abs_diff(expected[lane]) <= 1), "{case}: {actual:?} is not {expected:?}");
}

#[test]
fn every_shipped_graph_is_drawn_as_fogwire_draws_it() {
    let folder = tempfile::tempdir().unwrap();
    for shipped in Shipped::all() {
        let path = folder.path().join(shipped.name).with_extension("wgsl");
        shipped.export(Target::Wgsl, &path).write().unwrap();
        // An exported mesh has its particles as at time 0.
        let has_particles = shipped.scene.0.objects.iter().any(|object| matches!(object.mesh, Mesh::Particles(_)));
        let time = if has_particles { 0.0 } else { 1.5 };
        shipped.assert_drawn_in(&draw(&path.with_extension("json"), &["--time", &time.to_string()]), time);
    }
}

#[test]
fn blends_two_draws_and_dither_are_as_in_fogwire() {
    let folder = tempfile::tempdir().unwrap();
    for blended in Shipped::blended() {
        let path = folder.path().join(blended.name).with_extension("wgsl");
        let export = blended.export(Target::Wgsl, &path);
        export.write().unwrap();
        let needs_order = matches!(blended.name, "Alpha" | "Premultiplied");
        assert_eq!(manifest(&export)["effect"]["back_faces_first"], needs_order);
        blended.assert_drawn_and_dithered_in(&draw(&path.with_extension("json"), &[]));
    }
}

#[test]
fn an_environment_lights_and_shows_under_either_depth() {
    let folder = tempfile::tempdir().unwrap();
    let lit = Shipped::in_environment();
    lit.export(Target::Wgsl, &folder.path().join("out.wgsl")).write().unwrap();
    for depth in ["reversed", "standard"] {
        lit.assert_drawn_in(&draw(&folder.path().join("out.json"), &["--depth", depth]), 0.0);
    }
}

#[test]
fn added_light_survives_an_8_bit_target() {
    let glow = project(
        r#"(version: 1, material: (blend: Additive),
        nodes: {"out": (op: "output", inputs: {"color": Vec3(8, 4, 2), "alpha": Float(0.1)})})"#,
    );
    assert_pixel(&draw_in(&glow, PLANE, &["--target", "srgb"]), [80, 45], [0.8, 0.4, 0.2], "a bright, thin glow");
}

#[test]
fn images_are_read_as_fogwire_reads_them() {
    let (project, scene_text, _folder) = crate::render::images::every_kind();
    let mut stage = crate::support::stage(project.clone(), &scene_text);
    let own = stage.picture(&stage.view(SIZE, 0.0)).unwrap();
    let picture = draw_in(&project, &scene_text, &[]);
    let decibels = super::decibels(&own, &picture);
    assert!(decibels >= 35.0, "{decibels:.1} dB");
    assert_pixel(&picture, [80, 45], [0.215_86, 0.503_9, 0.2], "a colour, the same as data, and 16 bits");
}

#[test]
fn slots_and_particles_are_as_in_fogwire() {
    let (project, scene_text, _folder) = crate::render::slots::every_input();
    let mut stage = crate::support::stage(project.clone(), &scene_text);
    let own = stage.picture(&stage.view(SIZE, 0.0)).unwrap();
    let decibels = super::decibels(&own, &draw_in(&project, &scene_text, &[]));
    assert!(decibels >= 35.0, "{decibels:.1} dB");
}

#[test]
fn the_example_draws_what_the_passes_say() {
    let folder = tempfile::tempdir().unwrap();
    let scene = scene(
        "(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [
            (mesh: Plane, material: Flat(0, 0.5, 0)), (mesh: Plane, at: (0, 1, 0), material: Flat(0.5, 0, 0))])",
    );
    let options = Options { scene: Some((scene, Location::new("scene.ron"))), ..Options::default() };
    let export = files(&nodes(""), &options, &folder.path().join("out.wgsl")).unwrap();
    export.write().unwrap();
    let path = folder.path().join("out.json");
    assert_pixel(&open(&draw(&path, &[])), [80, 45], [0.5, 0.0, 0.0], "both planes");
    let mut manifest = manifest(&export);
    manifest["scene"]["passes"][0]["groups"] = serde_json::json!([[0]]);
    std::fs::write(&path, manifest.to_string()).unwrap();
    assert_pixel(&open(&draw(&path, &[])), [80, 45], [0.0, 0.5, 0.0], "the lower plane alone");
}

/// Red is a quarter of `depth_diff`, green an eighth of `scene_depth`, and blue the height of `scene_position`.
const DEPTHS: &str = r#"(version: 1, nodes: {
    "difference": (op: "depth_diff"), "depth": (op: "scene_depth"), "behind": (op: "scene_position"),
    "lanes": (op: "split", inputs: {"x": Wire("behind")}),
    "all": (op: "combine", inputs: {"x": Wire("difference"), "y": Wire("depth"), "z": Wire("lanes.y")}),
    "scaled": (op: "multiply", inputs: {"a": Wire("all.vec3"), "b": Vec3(0.25, 0.125, 1)}),
    "out": (op: "output", inputs: {"color": Wire("scaled")}),
})"#;

#[test]
fn depth_is_right_under_every_convention() {
    let conventions: [&[&str]; 6] = [
        &["--depth", "reversed"],
        &["--depth", "reversed", "--far", "50"],
        &["--depth", "standard"],
        &["--depth", "standard", "--far", "50"],
        &["--depth", "reversed", "--samples", "4"],
        &["--depth", "standard", "--samples", "4"],
    ];
    for (lens, flags) in
        ["Perspective(60)", "Orthographic(4)"].into_iter().flat_map(|lens| conventions.map(|flags| (lens, flags)))
    {
        // The quad is 1 above a floor that is 4 from the eye, and that leaves the right of the picture to the sky.
        let scene = format!(
            "(version: 1, camera: (eye: (0, 4.5, 0), target: (0, 0, 0), lens: {lens}), objects: [
                (mesh: Plane, at: (-10, 0.5, 0), scale: (20, 1, 20), material: Flat(0, 0, 0)),
                (mesh: Plane, at: (0, 1.5, 0), scale: (20, 1, 20), material: This)])"
        );
        let (picture, case) = (draw_in(&project(DEPTHS), &scene, flags), format!("{lens} {flags:?}"));
        assert_pixel(&picture, [10, 10], [0.25, 0.5, 0.5], &case);
        assert_pixel(&picture, [150, 80], [1.0, 1.0, 0.0], &case);
    }
}

#[test]
fn multisampled_depth_leaves_no_fringe_at_an_edge() {
    // Red fog hides a green floor, but not a black box that stands in front of both. No green may show beside the box.
    let fog = project(
        r#"(version: 1, material: (blend: Alpha), nodes: {"thickness": (op: "depth_diff"),
            "out": (op: "output", inputs: {"color": Vec3(1, 0, 0), "alpha": Wire("thickness")})})"#,
    );
    let scene = "(version: 1, camera: (eye: (0, 6, 0), target: (0, 0, 0), lens: Orthographic(3)), objects: [
        (mesh: Plane, scale: (20, 1, 20), material: Flat(0, 1, 0)),
        (mesh: Cube, at: (0, 3, 0), rotate: (0, 20, 0), material: Flat(0, 0, 0)),
        (mesh: Plane, at: (0, 2, 0), scale: (20, 1, 20), material: This)])";
    let picture = draw_in(&fog, scene, &["--samples", "4"]);
    assert!(picture.pixels().any(|pixel| (1..255).contains(&pixel[0])), "the edge is not smoothed");
    assert!(picture.pixels().all(|pixel| pixel[1] == 0));
}

#[test]
fn parameters_arrive_at_the_offsets_in_the_manifest() {
    let graph = project(
        r#"(version: 1,
        params: {"a": (value: Vec3(9, 9, 0.1)), "b": (value: Vec3(0.2, 9, 9)), "c": (value: Vec2(9, 0.3)), "d": (value: Float(0.4))},
        nodes: {
            "a": (op: "split", inputs: {"x": Param("a")}), "b": (op: "split", inputs: {"x": Param("b")}),
            "c": (op: "split", inputs: {"x": Param("c")}), "sum": (op: "add", inputs: {"a": Wire("c.y"), "b": Param("d")}),
            "all": (op: "combine", inputs: {"x": Wire("a.z"), "y": Wire("b.x"), "z": Wire("sum")}),
            "out": (op: "output", inputs: {"color": Wire("all")})})"#,
    );
    let scene = r#"(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [
        (mesh: Plane, at: (-0.5, 0, 0), material: This),
        (mesh: Plane, at: (0.5, 0, 0), scale: (-1, 1, 1), material: This, set: {"d": Float(0.2)})])"#;
    let picture = draw_in(&graph, scene, &[]);
    assert_pixel(&picture, [40, 45], [0.1, 0.2, 0.7], "the defaults");
    assert_pixel(&picture, [120, 45], [0.1, 0.2, 0.5], "a mirrored object's own value");
}

#[test]
fn presets_are_drawn_as_fogwire_draws_them() {
    let varied = Varied::new();
    let folder = tempfile::tempdir().unwrap();
    varied.case.export(Target::Wgsl, &folder.path().join("out.wgsl")).write().unwrap();
    let manifest = folder.path().join("out.json");
    varied.case.assert_drawn_in(&draw(&manifest, &[]), 0.0);
    varied.under("Lava").assert_drawn_in(&draw(&manifest, &["--preset", "Lava"]), 0.0);
}
