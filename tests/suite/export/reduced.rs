//! Graphs with a `resolution`, in the hosts that enlarge them and in those that do not.

use super::{SIZE, Shipped, manifest, open, page, text_of, wgpu};
use crate::render::reduced::{among_poles, even_fog};
use crate::support::{assert_valid_wgsl, project, scene};
use fogwire::base::Location;
use fogwire::document::Resolution;
use fogwire::export::{Options, Target, files};
use serde_json::json;
use std::path::Path;
use std::sync::Arc;

/// Each shows the size at which it is shaded in green, and the scene's depth in red.
fn cases() -> Vec<Shipped> {
    let case = |name, material: &str, settings: &str| {
        let project = project(&format!(
            r#"(version: 1, material: ({material}, resolution: 0.3), nodes: {{
            "uv": (op: "screen_uv"), "step": (op: "ddx", inputs: {{"x": Wire("uv")}}), "depth": (op: "scene_depth"),
            "both": (op: "combine", inputs: {{"x": Wire("depth"), "y": Wire("step")}}),
            "scaled": (op: "multiply", inputs: {{"a": Wire("both"), "b": Vec3(0.05, 20, 0)}}),
            "held": (op: "saturate", inputs: {{"x": Wire("scaled")}}),
            "out": (op: "output", inputs: {{"color": Wire("held"), "alpha": Float(0.6)}})}})"#
        ));
        let mut text = among_poles(&format!("background: (0.3, 0.3, 0.3), {settings}"), "Perspective(50)");
        if material.contains("Screen") {
            text = text.replace("material: This", "material: Flat(0, 0, 0)");
        }
        Shipped { name, project, scene: (scene(&text), Location::new("scene.ron")) }
    };
    vec![
        case("volume", "blend: Alpha, cull: Front, depth_test: false", "antialias: true,"),
        case("tested", "blend: Premultiplied, cull: Off", ""),
        case("tint", "blend: Multiply, cull: Front", ""),
        case("screen", "blend: Additive, domain: Screen", ""),
    ]
}

fn in_full(case: &Shipped) -> Shipped {
    let mut project = case.project.clone();
    Arc::make_mut(&mut project.graph).settings.material.resolution = Resolution::FULL;
    Shipped { name: case.name, project, scene: case.scene.clone() }
}

#[test]
fn the_page_enlarges_as_fogwire_does() {
    let (folder, cases) = (tempfile::tempdir().unwrap(), cases());
    let path = |case: &Shipped, extension| folder.path().join(case.name).with_extension(extension);
    let visits = cases.iter().map(|case| {
        case.export(Target::Html, &path(case, "html")).write().unwrap();
        let steps = json!([{"picture": path(case, "png")}]);
        json!({"page": path(case, "html"), "address": "time=0&panel=off", "size": SIZE, "steps": steps})
    });
    page::visit(visits.collect());
    for case in &cases {
        // Two rasterisers may give a pole other pixels, so most must agree rather than all.
        let (actual, expected) = (open(&path(case, "png")), case.picture(0.0));
        let is_alike = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).all(|at| a[at].abs_diff(b[at]) <= 3);
        let alike = actual.pixels().zip(expected.pixels()).filter(|pair| is_alike(*pair)).count();
        assert!(alike * 100 >= actual.pixels().len() * 95, "{}: {alike} pixels are alike", case.name);
    }
}

#[test]
fn the_example_enlarges_as_fogwire_does_and_draws_in_full_without_the_field() {
    let folder = tempfile::tempdir().unwrap();
    for case in cases() {
        let path = folder.path().join(case.name).with_extension("wgsl");
        let export = case.export(Target::Wgsl, &path);
        export.write().unwrap();
        let path = path.with_extension("json");
        for depth in ["reversed", "standard"] {
            case.assert_drawn_in(&wgpu::draw(&path, &["--depth", depth]), 0.0);
        }
        // This is all that a host which knows nothing of layers reads.
        let mut manifest = manifest(&export);
        for pass in manifest["scene"]["passes"].as_array_mut().unwrap() {
            pass.as_object_mut().unwrap().remove("reduced");
        }
        std::fs::write(&path, manifest.to_string()).unwrap();
        in_full(&case).assert_drawn_in(&wgpu::draw(&path, &[]), 0.0);
    }
}

#[test]
fn multisampled_poles_have_no_halo() {
    let scene = among_poles("", "Perspective(50)");
    let [full, reduced] = [1.0, 0.33].map(|share| wgpu::draw_in(&even_fog(share), &scene, &["--samples", "4"]));
    let worst = full.iter().zip(reduced.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= 6, "{worst}");
}

#[test]
fn the_effect_alone_has_its_enlarger_and_every_shader_is_valid() {
    let mut shaders = Vec::new();
    for (case, multisampled) in cases().iter().zip([false, true, false, true]) {
        let options =
            Options { effect_only: true, multisampled, scene: Some(case.scene.clone()), ..Options::default() };
        let export = files(&case.project, &options, Path::new("out.wgsl")).unwrap();
        let manifest = manifest(&export);
        assert_eq!(manifest["effect"]["resolution"], 0.3);
        assert_eq!(manifest["scene"]["enlarger"]["file"], "out.enlarge.wgsl");
        shaders
            .extend(["out.wgsl", "out.enlarge.wgsl"].map(|name| (name.to_owned(), text_of(&export, name).to_owned())));
    }
    assert_valid_wgsl(shaders);
}

#[test]
fn bevy_reduces_its_transparent_objects_and_says_that_it_draws_the_rest_in_full() {
    for (case, target) in cases().iter().zip([Target::Bevy, Target::BevyWesl].into_iter().cycle()) {
        let export = case.export(target, Path::new("out"));
        let has_layers = export.files.iter().any(|(path, _)| path.ends_with("enlarge.wgsl"));
        assert_eq!(has_layers, case.name != "screen");
        assert_eq!(export.warnings.to_string().contains("draws this graph in full"), !has_layers);
    }
}

#[test]
fn other_targets_say_that_they_draw_it_in_full_and_do() {
    let case = &cases()[0];
    let others =
        Target::ALL.into_iter().filter(|target| !matches!(target.name(), "wgsl" | "html" | "bevy" | "bevy-0.20"));
    for target in others {
        let path = Path::new("out").with_extension(target.extension().unwrap_or_default());
        let export = case.export(target, &path);
        assert!(export.warnings.to_string().contains("draws this graph in full"), "{target:?}");
        assert!(export.files == in_full(case).export(target, &path).files, "{target:?}");
    }
}
