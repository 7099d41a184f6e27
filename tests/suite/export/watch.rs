//! `fogwire export --watch`, run as a program while the test edits its files.

use crate::support::fogwire;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};

const EXPORTED: &str = "Exported ";
const NOT_EXPORTED: &str = "Not exported";

struct Watch {
    folder: tempfile::TempDir,
    program: Child,
    lines: Receiver<String>,
}

impl Watch {
    /// Waits for the first export of `graph.ron`.
    fn start(graph: &str, arguments: &[&str]) -> Watch {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("graph.ron"), graph).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_fogwire"));
        command.args(["export", "graph.ron", "--watch"]).args(arguments).current_dir(&folder).stderr(Stdio::piped());
        let mut program = command.spawn().unwrap();
        let stderr = BufReader::new(program.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let watch = Watch { folder, program, lines };
        watch.hear(EXPORTED);
        watch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// As most editors do: to another name, which then replaces the file.
    fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path("saving"), contents).unwrap();
        std::fs::rename(self.path("saving"), self.path(name)).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_default()
    }

    fn holds(&self, name: &str, text: &str) -> bool {
        String::from_utf8_lossy(&self.read(name)).contains(text)
    }

    fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    #[track_caller]
    fn hear(&self, text: &str) {
        let mut heard = String::new();
        while !heard.contains(text) {
            let Ok(line) = self.lines.recv_timeout(Duration::from_secs(60)) else { panic!("no `{text}` in:\n{heard}") };
            heard += &(line + "\n");
        }
    }

    /// One change may be exported twice, so a line alone does not show that the latest is in.
    #[track_caller]
    fn export_until(&self, done: impl Fn() -> bool) {
        self.hear(EXPORTED);
        while !done() {
            self.hear(EXPORTED);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.program.kill().unwrap();
        self.program.wait().unwrap();
    }
}

fn graph(settings: &str, node: &str) -> String {
    format!(r#"(version: 1, {settings} nodes: {{"a": {node}, "out": (op: "output", inputs: {{"color": Wire("a")}})}})"#)
}

fn sine(x: f32) -> String {
    graph("", &format!(r#"(op: "sin", inputs: {{"x": Float({x})}})"#))
}

fn png(grey: u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_pixel(2, 2, [grey].into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn it_follows_subgraphs_and_node_files_from_when_they_are_first_named() {
    let watch = Watch::start(&sine(0.125), &["-o", "out.wgsl"]);
    std::fs::write(watch.path("graph.ron"), sine(0.375)).unwrap();
    watch.export_until(|| watch.holds("out.wgsl", "0.375"));

    watch.save("graph.ron", graph("", r#"(op: "parts/part.ron")"#));
    watch.hear(NOT_EXPORTED);
    assert!(watch.holds("out.wgsl", "0.375"));
    let part =
        r#"(version: 1, nodes: {"b": (op: "own.nodes.wgsl#level"), "r": (op: "result", inputs: {"x": Wire("b")})})"#;
    watch.save("parts/part.ron", part);
    watch.hear("own.nodes.wgsl");
    for level in ["0.625", "0.875"] {
        watch.save("parts/own.nodes.wgsl", format!("/// A level.\nfn node_level() -> f32 {{ return {level}; }}"));
        watch.export_until(|| watch.holds("out.wgsl", level));
    }

    watch.save("graph.ron", "(version: 1, nodes: {");
    watch.hear(NOT_EXPORTED);
    assert!(watch.holds("out.wgsl", "0.875"));
    std::fs::remove_file(watch.path("graph.ron")).unwrap();
    watch.hear(NOT_EXPORTED);
    watch.save("graph.ron", sine(0.125));
    watch.export_until(|| watch.holds("out.wgsl", "0.125"));
}

#[test]
fn it_follows_images_the_scene_and_models_and_rewrites_only_what_changed() {
    let watch = Watch::start(&sine(0.125), &["--target", "bevy", "-o", "out"]);
    let scene = |mesh: &str| {
        format!("(version: 1, camera: (eye: (0, 0, 2), target: (0, 0, 0)), objects: [(mesh: {mesh}, material: This)])")
    };
    watch.save("scene.ron", scene("Plane"));
    watch.save("paint.png", png(10));
    let settings = r#"scene: "scene.ron", params: {"paint": (value: Texture(path: "paint.png"))},"#;
    watch.save("graph.ron", graph(settings, r#"(op: "texture_sample", inputs: {"texture": Param("paint")})"#));
    watch.export_until(|| watch.read("out/paint_texture.ktx2").ends_with(&[10, 10, 10, 255]));

    let untouched = || ["out/shader.wgsl", "out/mesh.bin"].map(|name| watch.modified(name));
    let before = untouched();
    watch.save("paint.png", png(200));
    watch.export_until(|| watch.read("out/paint_texture.ktx2").ends_with(&[200, 200, 200, 255]));
    assert_eq!(untouched(), before);

    let triangle = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [9, 9, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "model.bin", "byteLength": 36}]}"#;
    watch.save("model.gltf", triangle);
    watch.save("scene.ron", scene(r#"Gltf("model.gltf")"#));
    watch.hear(NOT_EXPORTED);
    for side in [3.25f32, 7.75] {
        watch.save("model.bin", bytemuck::cast_slice(&[0.0, 0.0, 0.0, side, 0.0, 0.0, 0.0, side, 0.0]));
        watch.export_until(|| watch.read("out/mesh.bin").as_chunks::<4>().0.contains(&side.to_le_bytes()));
    }
}

#[test]
fn it_replaces_no_file_that_was_edited_while_it_ran() {
    let watch = Watch::start(&sine(0.125), &["-o", "out.wgsl"]);
    for (name, x) in [("out.wgsl", 0.375), ("out.json", 0.625)] {
        watch.save(name, "edited by hand");
        watch.save("graph.ron", sine(x));
        watch.hear("changed since");
        watch.hear(NOT_EXPORTED);
        assert_eq!(watch.read(name), b"edited by hand");
        std::fs::remove_file(watch.path(name)).unwrap();
        watch.save("graph.ron", sine(x));
        watch.export_until(|| watch.holds("out.wgsl", &x.to_string()));
    }
}

#[test]
fn it_ends_at_once_if_there_is_nothing_to_watch_or_nowhere_to_write() {
    let folder = tempfile::tempdir().unwrap();
    let status =
        |arguments: &[&str]| fogwire(folder.path(), &[&["export", "--watch"], arguments].concat()).status.code();
    assert_eq!(status(&["builtin:vertical_fog"]), Some(2));
    assert_eq!(status(&["builtin:vertical_fog", "-o", "out.wgsl"]), Some(1));
    assert_eq!(status(&["misspelt.ron", "-o", "out.wgsl"]), Some(1));
}
