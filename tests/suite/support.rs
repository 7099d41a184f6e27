//! What the tests share: an adapter, small graphs and scenes, the program itself, and outside validators.

use fogwire::base::{Kind, Location};
use fogwire::compile::{Options, Program, compile};
use fogwire::document::{Graph, Wire};
use fogwire::project::Project;
use fogwire::render::{Gpu, SceneRenderer};
use fogwire::scene::Scene;
use image::RgbaImage;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock};

/// A plane at height 0 that fills an orthographic view from above: at the centre pixel, `position` is the origin.
pub const PLANE: &str = "(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)),
    objects: [(mesh: Plane, material: This)])";

/// Fails the test if the machine has no adapter.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|problem| panic!("{problem}")));
    &GPU
}

/// A graph from a whole file's text.
pub fn project(text: &str) -> Project {
    let file = Location::new("test.ron");
    Project::new(Graph::from_ron(text, &file).unwrap_or_else(|problem| panic!("{problem}")), file)
}

/// A graph from the entries of its `nodes`. It gets an output node unless it has one named `out`.
pub fn nodes(entries: &str) -> Project {
    let output = if entries.contains("\"out\":") { "" } else { "\"out\": (op: \"output\")," };
    project(&format!("(version: 1, nodes: {{{output} {entries}}})"))
}

pub fn builtin(name: &str) -> Project {
    Project::load(&Location::new(format!("builtin:{name}"))).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Fails the test if the graph has an error.
pub fn program(project: &Project) -> Program {
    let program = compile(project.source(), &Options::default());
    assert!(!program.problems.has_errors(), "{:#?}", program.problems.0);
    program
}

pub fn scene(text: &str) -> Arc<Scene> {
    Arc::new(Scene::from_ron(text, &Location::new("scene.ron")).unwrap_or_else(|problem| panic!("{problem}")))
}

/// Fails the test if the graph or the scene has an error.
pub fn stage(project: Project, scene_text: &str) -> SceneRenderer {
    let mut stage = SceneRenderer::new(gpu(), project, scene(scene_text), Location::new("scene.ron"));
    stage.finish_loading().unwrap_or_else(|problems| panic!("{:#?}", problems.0));
    stage
}

/// The value of `id` or `id.port` at the middle of the picture.
pub fn probe_centre(stage: &mut SceneRenderer, wire: &str) -> Vec<f32> {
    stage.probe(&stage.view([33, 33], 0.0), [16, 16], &Wire::parse(wire)).unwrap()
}

#[track_caller]
pub fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    let is_close =
        actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_close, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// Runs the program in a folder.
pub fn fogwire(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_fogwire")).args(arguments).current_dir(folder).output().unwrap()
}

/// Checks shaders, each with a name, with our naga, the newest naga and Tint. One call takes about 0.2 s, so batch them.
pub fn assert_valid_wgsl(shaders: impl IntoIterator<Item = (String, String)>) {
    use newest_naga::valid::{Capabilities, ValidationFlags, Validator};
    let faults = tint_faults(shaders.into_iter().inspect(|(name, text)| {
        fogwire::wgsl::validate(text).unwrap_or_else(|invalid| panic!("{name}: {invalid:?}\n{text}"));
        let module = newest_naga::front::wgsl::parse_str(text)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(text)));
        let validated = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        validated.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(text)));
    }));
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Each error and warning that Tint has for these shaders, after the name of the shader.
pub fn tint_faults(shaders: impl IntoIterator<Item = (String, String)>) -> Vec<(String, String)> {
    let folder = tempfile::tempdir().unwrap();
    let mut tint = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/tint-check"));
    let mut names = Vec::new();
    for (index, (name, text)) in shaders.into_iter().enumerate() {
        std::fs::write(folder.path().join(index.to_string()), text).unwrap();
        tint.arg(index.to_string());
        names.push(name);
    }
    let output = tint.current_dir(folder.path()).output().expect("scripts/tint-check runs");
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8_lossy(&output.stdout);
    let lines = report.lines().filter(|line| !line.ends_with(": ok")).filter_map(|line| line.split_once(':'));
    lines.filter_map(|(index, fault)| Some((names[index.parse::<usize>().ok()?].clone(), fault.to_owned()))).collect()
}

/// The name after `builtin:` of every shipped graph, library nodes and parts included, and its text.
pub fn shipped_graphs() -> impl Iterator<Item = (String, &'static str)> {
    ["", "new/", "nodes/", "parts/", "own/", "subgraphs/"].into_iter().flat_map(|folder| {
        let graphs = Kind::Graph.builtins(folder.trim_end_matches('/'));
        graphs.map(move |(name, bytes)| (format!("{folder}{name}"), std::str::from_utf8(bytes).unwrap()))
    })
}

/// The root mean square of the differences in red, green and blue, out of 255.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let pairs = a.pixels().zip(b.pixels()).flat_map(|(a, b)| (0..3).map(move |channel| (a[channel], b[channel])));
    let squares: f64 = pairs.map(|(a, b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    (squares / f64::from(3 * a.width() * a.height())).sqrt()
}
