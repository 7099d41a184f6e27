//! Exports, each checked by a host or a validator that shares no code with Fogwire's renderer.

mod bevy;
mod bundle;
mod discrete;
mod function;
mod godot;
mod godot_engine;
mod languages;
mod library;
mod mesh;
mod page;
mod presets;
mod printer;
mod reduced;
mod replacing;
mod spirv;
mod three;
mod unity;
mod watch;
mod wgpu;
mod writing;

use crate::support::{builtin, difference, gpu, project};
use fogwire::base::{Kind, Location};
use fogwire::document::Resolution;
use fogwire::export::{Files, Options, Target, files};
use fogwire::project::Project;
use fogwire::render::SceneRenderer;
use fogwire::scene::{Scene, scene_of};
use image::RgbaImage;
use serde_json::Value;
use std::path::Path;
use std::sync::Arc;

const SIZE: [u32; 2] = [160, 90];

/// A shipped graph in its scene.
struct Shipped {
    name: &'static str,
    project: Project,
    scene: (Arc<Scene>, Location),
}

impl Shipped {
    /// Light volumes are made coarse, so that baking them is quick. Each is at full resolution, as every engine can draw it.
    fn all() -> impl Iterator<Item = Shipped> {
        Kind::Graph.builtins("").map(|(name, _)| {
            let mut project = builtin(name);
            Arc::make_mut(&mut project.graph).settings.material.resolution = Resolution::FULL;
            let file = scene_of(&project.graph, &project.file);
            let mut scene = Scene::load(&file).unwrap();
            scene.light_volume.iter_mut().for_each(|volume| volume.resolution = 24);
            Shipped { name, project, scene: (Arc::new(scene), file) }
        })
    }

    /// A ball under each blend, red outside and blue inside, in fog and over a colour that needs dithering.
    fn blended() -> impl Iterator<Item = Shipped> {
        ["Alpha", "Additive", "Premultiplied", "Multiply"].into_iter().map(|name| {
            let project = project(&format!(
                r#"(version: 1, material: (blend: {name}, cull: Off), nodes: {{"front": (op: "front_face"),
                "sides": (op: "mix", inputs: {{"a": Vec3(0, 0, 1), "b": Vec3(1, 0, 0), "t": Wire("front")}}),
                "out": (op: "output", inputs: {{"color": Wire("sides"), "alpha": Float(0.7)}})}})"#
            ));
            let scene = crate::support::scene(
                "(version: 1, camera: (eye: (1, 0.3, 1), target: (0, 0, 0)), background: (0.1, 0.2, 0.3),
                fog: (color: (0.2, 0.3, 0.1), density: 0.1), objects: [(mesh: Sphere, material: This)])",
            );
            Shipped { name, project, scene: (scene, Location::new("scene.ron")) }
        })
    }

    /// A glossy, half-metal ball in the daylight's panorama, turned, and in front of it.
    fn in_environment() -> Shipped {
        let project = project(
            r#"(version: 1, material: (lit: true), nodes: {"out": (op: "output", inputs: {
            "color": Vec3(0.9, 0.6, 0.3), "metallic": Float(0.5), "roughness": Float(0.3)})})"#,
        );
        let scene = crate::support::scene(
            r#"(version: 1, camera: (eye: (1, 0.3, 1), target: (0, 0, 0)), objects: [(mesh: Sphere, material: This)],
            environment: (image: "builtin:day", intensity: 0.8, rotation: 70, background: Sharp))"#,
        );
        Shipped { name: "environment", project, scene: (scene, Location::new("scene.ron")) }
    }

    /// Haze under a sun, a point light, and a turning spot that shines through a clipped cage.
    fn under_lamps() -> Shipped {
        let project = project(
            r#"(version: 1, material: (blend: Alpha, cull: Front, depth_test: false), nodes: {
            "haze": (op: "lit_volume", inputs: {"density": Float(0.1), "steps": Int(16), "shadow_steps": Int(1)}),
            "out": (op: "output", inputs: {"color": Wire("haze.color"), "alpha": Wire("haze.alpha")})})"#,
        );
        let scene = crate::support::scene(
            r#"(version: 1, camera: (eye: (0, 1, 6), target: (0, 0, 0)), lights: [
                Point(position: (2.5, -1, 0), color: (0.5, 1, 4), range: 4),
                Spot(position: (-2, 0, 0), direction: (1, 0.2, 0.5), color: (40, 20, 8), range: 9, angle: 35, shadow: true, spin: 20),
                Sun(direction: (0.2, -1, 0), color: (0.2, 0.6, 0.2)),
            ], objects: [
                (mesh: Cube, scale: (8, 4, 4), material: This, shadow: false),
                (mesh: Lathe(outline: [(0.4, -0.4), (0.4, 0.4)]), at: (-2, 0, 0), material: Graph("builtin:parts/lattice"),
                    set: {"panes": Vec2(1, 4), "width": Vec2(0, 0.4)}),
            ])"#,
        );
        Shipped { name: "lamps", project, scene: (scene, Location::new("scene.ron")) }
    }

    fn export(&self, target: Target, path: &Path) -> Files {
        let options = Options { target, scene: Some(self.scene.clone()), ..Options::default() };
        files(&self.project, &options, path).unwrap_or_else(|problems| panic!("{}: {problems}", self.name))
    }

    /// What `fogwire render` draws.
    fn picture(&self, time: f32) -> RgbaImage {
        let mut stage = SceneRenderer::new(gpu(), self.project.clone(), self.scene.0.clone(), self.scene.1.clone());
        stage.finish_loading().unwrap();
        stage.picture(&stage.view(SIZE, time)).unwrap()
    }

    /// Fails unless the file is within 35 dB of [`Shipped::picture`].
    fn assert_drawn_in(&self, picture: &Path, time: f32) {
        let decibels = decibels(&self.picture(time), &open(picture));
        println!("{}: {decibels:.1} dB", self.name);
        assert!(decibels >= 35.0, "{}: {decibels:.1} dB", self.name);
    }

    /// Also fails unless the background at the left edge is dithered, and just as Fogwire dithers it.
    fn assert_drawn_and_dithered_in(&self, picture: &Path) {
        self.assert_drawn_in(picture, 0.0);
        let edge = |picture: RgbaImage| Vec::from_iter((0..SIZE[1]).map(|y| picture[(0, y)]));
        let actual = edge(open(picture));
        assert!(actual.iter().any(|pixel| *pixel != actual[0]));
        let differing = actual.iter().zip(edge(self.picture(0.0))).filter(|(a, b)| *a != b).count();
        // Drivers may round the background to 16 bits in different directions.
        assert!(differing < actual.len() / 4, "{}: {differing} pixels differ", self.name);
    }
}

fn open(picture: &Path) -> RgbaImage {
    image::open(picture).unwrap_or_else(|error| panic!("{}: {error}", picture.display())).into_rgba8()
}

/// Fails unless a pixel is this linear colour, give or take the dither.
#[track_caller]
fn assert_color(picture: &RgbaImage, [x, y]: [u32; 2], linear: [f32; 3]) {
    let expected = linear.map(|light| fogwire::base::srgb_from_linear(light) * 255.0);
    crate::support::assert_close(&picture[(x, y)].0.map(f32::from)[..3], &expected, 2.0);
}

/// The peak signal-to-noise ratio over red, green and blue.
fn decibels(a: &RgbaImage, b: &RgbaImage) -> f64 {
    20.0 * (255.0 / difference(a, b)).log10()
}

fn export(project: &Project, target: Target, path: &Path) -> Files {
    files(project, &Options { target, ..Options::default() }, path).unwrap()
}

/// The text of the file whose name ends so.
fn text_of<'a>(files: &'a Files, ending: &str) -> &'a str {
    let found = files.files.iter().find(|(path, _)| path.to_string_lossy().ends_with(ending));
    std::str::from_utf8(&found.unwrap_or_else(|| panic!("no file ends in {ending}")).1).unwrap()
}

fn manifest(files: &Files) -> Value {
    serde_json::from_str(text_of(files, ".json")).unwrap()
}

const AWKWARD_TITLE: &str = "</title></script><script>throw 1</script> & $data \"*/";
const AWKWARD_NAMES: [&str; 10] =
    ["target", "mix", "2x", "a b", "a_b", "größe", "two\nlines", "*/", "<img src=x onerror=fail()>", "in"];

/// A graph that sums parameters whose names would break a careless writer.
fn awkward() -> Project {
    let (mut params, mut nodes) = (String::new(), String::from("\"sum0\": (op: \"time\"),"));
    for (index, name) in AWKWARD_NAMES.iter().enumerate() {
        params += &format!("{name:?}: (value: Float(0.02), doc: \"</script><!--\\nfn x() {{\\u{{2066}}\"),");
        nodes += &format!(
            "\"sum{}\": (op: \"add\", inputs: {{\"a\": Wire(\"sum{index}\"), \"b\": Param({name:?})}}),",
            index + 1
        );
    }
    nodes += &format!("\"out\": (op: \"output\", inputs: {{\"color\": Wire(\"sum{}\")}})", AWKWARD_NAMES.len());
    project(&format!("(version: 1, name: {AWKWARD_TITLE:?}, params: {{{params}}}, nodes: {{{nodes}}})"))
}

/// Runs a program, and gives its stdout. Fails the test if the program is missing or fails.
fn run(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
