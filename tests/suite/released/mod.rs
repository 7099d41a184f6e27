//! What users saved with the release whose formats are version 1 (commit 6e883b7) still opens and draws.
//!
//! The files here are that release's own. Never edit them. `pictures` holds its gallery, averaged down.

use crate::support::{difference, fogwire, gpu, project};
use fogwire::base::{Kind, Location, Value};
use fogwire::document::{Graph, Input};
use fogwire::library::{Library, Port};
use fogwire::project::Project;
use fogwire::render::SceneRenderer;
use fogwire::scene::Scene;
use image::imageops::thumbnail;
use image::{RgbaImage, open};
use std::path::{Path, PathBuf};

const TEXTURES: &str = "beam_length billows black checker flare grey hall_daylight hall_light hall_probes lens_dirt \
    noise normal red ripples smoke white";

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/released")
}

/// Each RON file in these folders.
fn files(folders: &[&str]) -> Vec<PathBuf> {
    let entries = folders.iter().flat_map(|name| std::fs::read_dir(folder().join(name)).unwrap());
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "ron")).collect()
}

/// What follows `builtin:` for a file in one of the release's folders.
fn builtin_name(path: &Path, top: &str) -> String {
    let inside = path.strip_prefix(folder().join(top)).unwrap().with_extension("");
    inside.to_string_lossy().replace('\\', "/")
}

fn load(path: &Path) -> Project {
    Project::load(&Location::new(path)).unwrap_or_else(|problem| panic!("{problem}"))
}

fn picture(project: Project, scene: Option<&Path>, size: [u32; 2]) -> RgbaImage {
    let scene = scene.map(Location::new);
    let (mut renderer, _) =
        SceneRenderer::load(gpu(), project, scene.as_ref()).unwrap_or_else(|problems| panic!("{problems}"));
    renderer.picture(&renderer.view(size, 0.0)).unwrap()
}

fn has_detail(picture: &RgbaImage) -> bool {
    picture.pixels().any(|pixel| (0..3).any(|channel| pixel[channel].abs_diff(picture[(0, 0)][channel]) > 8))
}

#[test]
fn its_effects_look_as_they_did() {
    for path in files(&["graphs"]) {
        let name = builtin_name(&path, "graphs");
        let project = load(&path);
        let scene = project.graph.settings.scene.as_deref().unwrap().replace("builtin:", "scenes/") + ".ron";
        let now = picture(project, Some(&folder().join(scene)), [320, 180]);
        let then = open(folder().join(format!("pictures/{name}.png"))).unwrap().into_rgba8();
        let difference = difference(&thumbnail(&now, then.width(), then.height()), &then);
        assert!(difference < 5.0, "{name} differs by {difference}");
    }
}

#[test]
fn its_other_graphs_draw() {
    let is_graph = |path: &PathBuf| !path.to_string_lossy().ends_with(".scene.ron");
    for path in files(&["graphs/nodes", "graphs/parts", "cases"]).into_iter().filter(is_graph) {
        assert!(has_detail(&picture(load(&path), None, [48, 27])), "{}", path.display());
    }
}

#[test]
fn its_scenes_draw() {
    let is_scene = |path: &PathBuf| path.to_string_lossy().ends_with(".scene.ron");
    let cases = files(&["cases"]).into_iter().filter(is_scene);
    for path in files(&["scenes", "scenes/plain"]).into_iter().chain(cases) {
        let has_screen_graph = std::fs::read_to_string(&path).unwrap().contains("post: [This");
        let domain = if has_screen_graph { "Screen" } else { "Surface" };
        let graph = project(&format!(
            r#"(version: 1, material: (domain: {domain}, cull: Off),
            nodes: {{"uv": (op: "screen_uv"), "out": (op: "output", inputs: {{"color": Wire("uv")}})}})"#
        ));
        assert!(has_detail(&picture(graph, Some(&path), [48, 27])), "{}", path.display());
    }
}

#[test]
fn saving_its_files_loses_nothing() {
    for path in files(&["graphs", "graphs/nodes", "graphs/parts"]) {
        let file = Location::new(&path);
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(Graph::load(&file).unwrap().to_ron(), text, "{}", path.display());
    }
    for path in files(&["scenes", "scenes/plain"]) {
        let file = Location::new(&path);
        let scene = Scene::load(&file).unwrap();
        assert!(Scene::from_ron(&scene.to_ron(), &file).unwrap() == scene, "{}", path.display());
    }
}

#[test]
fn its_built_in_files_and_their_parameters_keep_their_names() {
    let builtin = |name: &str| Location::new(format!("builtin:{name}"));
    for path in files(&["graphs", "graphs/nodes", "graphs/parts"]) {
        let now = Graph::load(&builtin(&builtin_name(&path, "graphs"))).unwrap();
        for (name, then) in &Graph::load(&Location::new(&path)).unwrap().params {
            let fits = now.params.get(name).is_some_and(|param| param.fit(&then.value).is_ok());
            assert!(fits, "`{name}` of {}", path.display());
        }
    }
    for path in files(&["scenes", "scenes/plain"]) {
        builtin(&builtin_name(&path, "scenes")).check(Kind::Scene).unwrap();
    }
    for name in TEXTURES.split_whitespace() {
        builtin(name).check(Kind::Texture).unwrap();
    }
}

/// A port's default as that release would have written it, when every number was a float.
fn old_default(port: &Port) -> String {
    if let Some(unwired) = &port.unwired {
        return format!("@{unwired}");
    }
    let value = match &port.default {
        Value::Bool(on) => Value::Float(f32::from(*on)),
        Value::Int(number) => Value::Float(*number as f32),
        Value::Choice(name) => Value::Float(port.choices.iter().position(|choice| choice == name).unwrap() as f32),
        other => other.clone(),
    };
    fogwire::base::ron_text::inline(&Input::from(value))
}

/// Files leave defaults out, and a wire with no port reads the first output.
#[test]
fn its_nodes_keep_their_ports_and_defaults() {
    for line in include_str!("ports.txt").lines() {
        let (op, ports) = line.split_once('(').unwrap();
        let (inputs, outputs) = ports.strip_suffix(')').unwrap().split_once(") -> (").unwrap();
        let signature = Library::builtin().signatures().find(|signature| signature.op == op).expect(op);
        let kept = signature.inputs.iter().map(|port| format!("{} = {}", port.name, old_default(port)));
        let kept: Vec<_> = kept.filter(|port| inputs.contains(port)).collect();
        assert_eq!(kept.join(", "), inputs, "{op}");
        let names: Vec<_> = signature.outputs.iter().map(|port| port.name.as_str()).collect();
        assert!(names.join(", ").starts_with(outputs), "{op} gives {names:?}");
    }
}

/// With smaller pictures and fewer frames than its manual had.
#[test]
fn the_commands_of_its_manual_work() {
    let work = tempfile::tempdir().unwrap();
    for (from, to) in
        [("graphs/lit_particles", "smoke"), ("graphs/parts/bars", "marble"), ("scenes/hall", "level.scene")]
    {
        std::fs::copy(folder().join(format!("{from}.ron")), work.path().join(format!("{to}.ron"))).unwrap();
    }
    let recipes = [
        ("render builtin:cloud_bank -o clouds.png --size 32x18", "clouds.png"),
        ("export builtin:vertical_fog -o fog/fog.wgsl", "fog/fog.wgsl"),
        ("export builtin:lighthouse_beam --target html -o beam.html", "beam.html"),
        ("export builtin:lighthouse_beam --target bevy -o src/beam", "src/beam/mod.rs"),
        ("render builtin:lighthouse_beam -o beam.gif --size 32x18 --until 0.2 --fps 20", "beam.gif"),
        ("render smoke.ron -o smoke.exr --size 32x18 --time 2 --until 2.08", "smoke_0001.exr"),
        ("render marble.ron -o marble.png --flat --size 32x32", "marble.png"),
        ("bake level.scene.ron -o level.exr", "level.exr"),
    ];
    for (command, written) in recipes {
        let output = fogwire(work.path(), &Vec::from_iter(command.split(' ')));
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        assert!(work.path().join(written).is_file(), "{command}");
    }
    let probed = fogwire(work.path(), &["probe", "builtin:vertical_fog", "--at", "640,500", "--node", "out.alpha"]);
    let [alpha]: [f32; 1] = serde_json::from_slice(&probed.stdout).unwrap();
    assert!((alpha - 0.429_247).abs() < 1e-3, "{alpha}");
}
