//! Exports drawn by Godot itself. `scripts/godot-check` runs these, and leaves the pictures in `target/godot-check`.

use super::presets::Varied;
use super::{Shipped, awkward, decibels, open, root};
use crate::proof;
use crate::support::{builtin, project};
use fogwire::base::Location;
use fogwire::export::Target;
use fogwire::project::Project;
use fogwire::scene::{Light, Material, Scene, ToneMap, scene_of};
use image::RgbaImage;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

const TIME: f32 = 1.5;

/// A new project with the scripts of `hosts/godot`.
fn new_project(name: &str) -> PathBuf {
    let folder = root().join("target/godot-check").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    copy_files(&root().join("hosts/godot"), &folder);
    folder
}

/// Not the folders within.
fn copy_files(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().flatten().filter(|entry| entry.path().is_file()) {
        std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// Runs a script, and fails if Godot has any error or warning, since it exits with 0 all the same.
fn godot(folder: &Path, renderer: &str, script: &str, arguments: &[&str]) -> String {
    let mut command = Command::new(root().join("scripts/godot"));
    command.args(["--audio-driver", "Dummy", "--resolution", "64x64", "--fixed-fps", "1", "--disable-vsync"]);
    command.args(["--rendering-method", renderer, "-s", script, "--path"]).arg(folder).arg("--").args(arguments);
    let output = command.output().unwrap();
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    std::fs::write(folder.join(format!("{renderer}.log")), &log).unwrap();
    let is_fault = |line: &&str| line.contains("ERROR") || line.contains("WARNING") && !line.contains("V-Sync");
    let faults: Vec<&str> = log.lines().filter(is_fault).take(20).collect();
    assert!(output.status.success() && faults.is_empty(), "see {renderer}.log in {folder:?}: {faults:#?}");
    log
}

fn draw(folder: &Path, renderer: &str, jobs: Vec<Value>) {
    std::fs::write(folder.join("jobs.json"), Value::from(jobs).to_string()).unwrap();
    godot(folder, renderer, "draw.gd", &["jobs.json"]);
}

fn in_own_scene(name: String, project: Project) -> Shipped {
    let file = scene_of(&project.graph, &project.file);
    Shipped { name: name.leak(), project, scene: (Arc::new(Scene::load(&file).unwrap()), file) }
}

/// The graphs of `hosts/godot/cases`, and a two-sided ball under each blend: lit or not, in fog or not.
fn render_states() -> Vec<Shipped> {
    let folder = root().join("hosts/godot/cases");
    let mut cases = Vec::new();
    for name in ["cutout", "edges", "glass", "lamp", "metal", "sunlit", "x_ray"] {
        cases.push(in_own_scene(
            name.into(),
            Project::load(&Location::new(folder.join(format!("{name}.ron")))).unwrap(),
        ));
    }
    let scene = folder.join("blends.scene.ron");
    for blend in ["Alpha", "Additive", "Premultiplied", "Multiply"] {
        for (variant, settings) in [("", ""), ("_lit", "lit: true"), ("_clear", "fog: false")] {
            // Bright and thin, where that is light.
            let (front, alpha) =
                if variant.is_empty() && matches!(blend, "Alpha" | "Additive") { (4.0, 0.2) } else { (0.7, 0.6) };
            let graph = project(&format!(
                r#"(version: 1, scene: {scene:?}, material: (blend: {blend}, cull: Off, {settings}), nodes: {{
                "front": (op: "front_face"),
                "sides": (op: "mix", inputs: {{"a": Vec3(0, 0.1, 0.8), "b": Vec3({front}, 0.1, 0), "t": Wire("front")}}),
                "out": (op: "output", inputs: {{"color": Wire("sides"), "alpha": Float({alpha})}})}})"#
            ));
            cases.push(in_own_scene(format!("{blend}{variant}").to_lowercase(), graph));
        }
    }
    cases.push(in_own_scene("studio".into(), builtin("new/surface")));
    cases.push(Shipped::under_lamps());
    cases.push(in_own_scene("awkward".into(), awkward()));
    cases
}

/// Puts `expected` in place of the pixels that Fogwire's own anti-aliasing changes, since MSAA smooths them differently.
fn without_edges(mut picture: RgbaImage, expected: &RgbaImage, other_antialias: &RgbaImage) -> RgbaImage {
    for ((pixel, expected), other) in picture.pixels_mut().zip(expected.pixels()).zip(other_antialias.pixels()) {
        if expected.0.iter().zip(other.0).any(|(a, b)| a.abs_diff(b) > 16) {
            *pixel = *expected;
        }
    }
    picture
}

/// Draws each case's demo without and with MSAA, and fails unless it is as near to Fogwire's picture as `least` says.
fn compare(renderer: &str, least: impl Fn(&Shipped) -> f64) {
    let folder = new_project(renderer);
    let only = std::env::var("FOGWIRE_CASES").ok();
    let mut cases: Vec<Shipped> = Shipped::all().chain(render_states()).collect();
    cases.retain(|case| only.as_ref().is_none_or(|only| only.split(',').any(|name| name == case.name)));
    let picture =
        |case: &Shipped, msaa: bool| folder.join(format!("{}{}.png", case.name, if msaa { ".msaa" } else { "" }));
    let mut jobs = Vec::new();
    for case in &mut cases {
        if renderer == "gl_compatibility" {
            // It has no compositor, and adds a light with shadows in sRGB.
            let scene = Arc::make_mut(&mut case.scene.0);
            scene.tone_map = ToneMap::None;
            scene.post.retain(|graph| *graph == Material::This);
            scene.shadows = false;
            for light in &mut scene.lights {
                if let Light::Spot { shadow, .. } = light {
                    *shadow = false;
                }
            }
        }
        case.export(Target::Godot, &folder.join("some where").join(case.name)).write().unwrap();
        let scene = format!("res://some where/{}/demo.tscn", case.name);
        let job = |msaa| json!({"scene": scene, "picture": picture(case, msaa), "size": super::SIZE, "time": TIME, "msaa": msaa});
        jobs.extend([job(false), job(true)]);
    }
    draw(&folder, renderer, jobs);

    let mut faults = Vec::new();
    for mut case in cases {
        let expected = case.picture(TIME);
        expected.save(folder.join(format!("{}.fogwire.png", case.name))).unwrap();
        let plain = decibels(&expected, &open(&picture(&case, false)));
        let with_msaa = open(&picture(&case, true));
        let whole = decibels(&expected, &with_msaa);
        Arc::make_mut(&mut case.scene.0).antialias ^= true;
        let inside = decibels(&expected, &without_edges(with_msaa, &expected, &case.picture(TIME)));
        println!("{renderer} {}: {plain:.1} dB; with MSAA {whole:.1} dB, and {inside:.1} dB off edges", case.name);
        // That graph draws only the edges of the depth buffer, which MSAA moves.
        let lowest = if case.name == "edges" { plain } else { plain.min(inside) };
        // The bright patches on that floor have the edges of Godot's own shadows.
        if lowest < if case.name == "sun_shafts" { least(&case).min(27.0) } else { least(&case) } {
            faults.push(case.name);
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn forward_plus() {
    compare("forward_plus", |_| 35.0);
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn mobile() {
    compare("mobile", |case| match case.name {
        // Its highlights are Godot's, and with MSAA it falls just short.
        "water_intersection" => 34.5,
        // Mobile holds the sky's light to 2, so the studio's lamps are dimmer on every material.
        "studio" => 30.0,
        _ => 35.0,
    });
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn compatibility() {
    compare("gl_compatibility", |case| match case.name {
        // Bright, thin light, which is lost if it is held to 1 before the blend.
        "cumulus" => 38.0,
        "lighthouse_mist" | "sun_shafts" => 25.0,
        _ => 15.0,
    });
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn node_values() {
    let folder = new_project("node_values");
    // Its test reads a texture at a steep slant, where the value depends on the driver's anisotropic filter.
    let cases = proof::write(&folder.join("graphs"), &["flow_map"]);
    let picture = |case: &proof::Case| folder.join(format!("{}.f32", case.name));
    let mut jobs = Vec::new();
    for case in &cases {
        super::export(&case.project(), Target::Godot, &folder.join(&case.name)).write().unwrap();
        let (size, time) = ([crate::nodes::rig::SIDE; 2], crate::nodes::rig::TIME);
        let scene = format!("res://{}/demo.tscn", case.name);
        jobs.push(json!({"scene": scene, "picture": picture(case), "size": size, "time": time, "msaa": false}));
    }
    draw(&folder, "forward_plus", jobs);
    let faults: Vec<String> = cases.iter().flat_map(|case| case.faults(&proof::read_picture(&picture(case)))).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn in_a_game() {
    let folder = new_project("in_a_game");
    let graphs = [
        ("local", "", r#""value": (op: "local_position")"#),
        (
            "bounds",
            "",
            r#""box": (op: "object_bounds"), "value": (op: "subtract", inputs: {"a": Wire("box.max"), "b": Wire("box.min")})"#,
        ),
        (
            "sunlit",
            "",
            r#""sun": (op: "main_light"), "slant": (op: "diffuse"), "shadow": (op: "main_light_shadow"),
            "value": (op: "expression", text: "a * b * c",
                inputs: {"a": Wire("sun.color"), "b": Wire("slant"), "c": Wire("shadow")})"#,
        ),
        (
            "along_u",
            "",
            r#""frame": (op: "tangent"), "value": (op: "add", inputs: {"a": Wire("frame.tangent"), "b": Wire("up")}),
            "up": (op: "multiply", inputs: {"a": Wire("frame.bitangent"), "b": Float(0.5)})"#,
        ),
        ("age", "", r#""value": (op: "particle")"#),
        ("bubble", "blend: Alpha, cull: Off", r#""value": (op: "reroute", inputs: {"x": Param("tint")})"#),
        (
            "negative",
            "domain: Screen",
            r#""picture": (op: "scene_color"), "value": (op: "one_minus", inputs: {"x": Wire("picture")})"#,
        ),
    ];
    for (name, material, nodes) in graphs {
        let graph = project(&format!(
            r#"(version: 1, material: ({material}), params: {{"tint": (value: Vec3(0, 0, 1))}},
            nodes: {{{nodes}, "out": (op: "output", inputs: {{"color": Wire("value"), "alpha": Float(0.5)}})}})"#
        ));
        super::export(&graph, Target::Godot, &folder.join(name)).write().unwrap();
        copy_files(&folder.join(name), &folder.join("a copy").join(name));
    }
    for renderer in ["forward_plus", "mobile"] {
        assert!(godot(&folder, renderer, "game.gd", &[]).contains("Every check has run"));
    }
}

/// Prints the times, and fails only if the two shaders draw different pictures.
#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn speed() {
    let folder = new_project("speed");
    copy_files(&root().join("hosts/godot/by_hand"), &folder.join("by_hand"));
    let names = ["lighthouse_beam", "vertical_fog"];
    for name in names {
        super::export(&builtin(name), Target::Godot, &folder.join(name)).write().unwrap();
    }
    let log = godot(&folder, "forward_plus", "speed.gd", &names);
    let results: Vec<Value> = log.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(results.len(), names.len());
    for result in results {
        let [ours, by_hand] = ["ours_ms", "baseline_ms"].map(|key| result[key].as_f64().unwrap());
        println!("{}: {ours:.2} ms, by hand {by_hand:.2} ms: {:.3} times", result["name"], ours / by_hand);
        assert!(result["largest_difference"].as_f64().unwrap() <= 3.0, "{result}");
    }
}

#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn toggles_whole_numbers_and_choices() {
    use crate::discrete::{DEFAULT_COLOR, OWN_COLOR, SIDE_BY_SIDE, STYLED};
    let folder = new_project("discrete");
    let screen = STYLED.replace("params:", "material: (domain: Screen), params:").replace("Bool(false)", "Bool(true)");
    let empty = "(version: 1, camera: (eye: (0, 0, 2), target: (0, 0, 0)), objects: [])";
    let cases = [
        ("surface", STYLED, SIDE_BY_SIDE, [DEFAULT_COLOR, OWN_COLOR]),
        ("screen", &screen, empty, [[0.5, 0.8, 0.3]; 2]),
    ];
    let picture = |name: &str| folder.join(format!("{name}.png"));
    let mut jobs = Vec::new();
    for (name, graph, scene, _) in cases {
        let case = Shipped {
            name,
            project: project(graph),
            scene: (crate::support::scene(scene), Location::new("scene.ron")),
        };
        case.export(Target::Godot, &folder.join(name)).write().unwrap();
        let scene = format!("res://{name}/demo.tscn");
        jobs.push(json!({"scene": scene, "picture": picture(name), "size": super::SIZE, "time": 0, "msaa": false}));
    }
    draw(&folder, "forward_plus", jobs);
    for (name, _, _, [left, right]) in cases {
        super::assert_color(&open(&picture(name)), [20, 45], left);
        super::assert_color(&open(&picture(name)), [140, 45], right);
    }
}

/// The demo's objects load each preset's own file.
#[test]
#[ignore = "needs Godot: run scripts/godot-check"]
fn presets() {
    let folder = new_project("presets");
    let varied = Varied::new();
    let files = varied.case.export(Target::Godot, &folder.join("some where"));
    files.write().unwrap();
    for file in ["lava.preset.tres", "ice_script_a.preset.tres"] {
        assert!(super::text_of(&files, "demo.tscn").contains(file), "{file}");
    }
    let picture = folder.join("presets.png");
    let scene = "res://some where/demo.tscn";
    for (renderer, least) in [("forward_plus", 40.0), ("gl_compatibility", 30.0)] {
        let job = json!({"scene": scene, "picture": picture, "size": super::SIZE, "time": 0.0, "msaa": false});
        draw(&folder, renderer, vec![job]);
        let likeness = decibels(&varied.case.picture(0.0), &open(&picture));
        assert!(likeness >= least, "{renderer}: {likeness:.1} dB");
    }
}
