//! `fogwire export` and the disk: what it writes, and what it leaves alone.

use crate::support::fogwire;
use fogwire::export::Target;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const SECRET: &[u8] = b"not for publication";

/// A graph that reads `paint.png`, in a scene that has a glTF file with a buffer beside it.
pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("paint.png", &[include_bytes!("../../../assets/textures/checker.png"), SECRET].concat());
    write(
        "graph.ron",
        br#"(version: 1, scene: "scene.ron", nodes: {"out": (op: "output", inputs: {"color": Wire("texel")}),
            "texel": (op: "texture_sample", inputs: {"texture": Texture(path: "paint.png")})})"#,
    );
    write(
        "scene.ron",
        br#"(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), objects: [(mesh: Gltf("model.gltf"), material: This)])"#,
    );
    write("model.bin", &[bytemuck::cast_slice(&[0f32, 0., 0., 1., 0., 0., 0., 1., 0.]), SECRET].concat());
    write(
        "model.gltf",
        br#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "model.bin", "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]}]}"#,
    );
    folder
}

/// Every file and folder, by its path from `folder`.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read(&path).unwrap_or_default())).collect()
}

#[track_caller]
pub fn assert_refused(folder: &TempDir, arguments: &[&str], status: i32, cause: &str) {
    let before = contents(folder.path());
    let output = fogwire(folder.path(), &[&["export", "graph.ron"], arguments].concat());
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(cause), "{arguments:?}: {message}");
    assert!(contents(folder.path()) == before, "{arguments:?} changed the folder");
}

#[test]
fn exports_are_repeatable_and_hold_only_pixels_and_vertices() {
    for target in Target::ALL {
        let [first, second] = [folder(), folder()].map(|folder| {
            let graph = folder.path().join("graph.ron");
            let output = fogwire(
                folder.path(),
                &["export", graph.to_str().unwrap(), "--target", target.name(), "-o", "Assets/out"],
            );
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            // Unity's GUIDs follow the path from this folder on.
            contents(&folder.path().join("Assets"))
        });
        assert!(first.len() > 1 && first == second, "{target:?} differs between folders");
        assert!(first.values().all(|bytes| !bytes.windows(SECRET.len()).any(|part| part == SECRET)), "{target:?}");
    }
}

#[test]
fn a_file_that_is_no_image_or_mesh_stops_every_target() {
    for (name, cause) in [("paint.png", "node `texel`"), ("model.gltf", "cannot read the glTF file")] {
        let folder = folder();
        fs::write(folder.path().join(name), SECRET).unwrap();
        Target::ALL
            .iter()
            .for_each(|target| assert_refused(&folder, &["--target", target.name(), "-o", "out"], 1, cause));
    }
}

#[test]
fn no_input_is_overwritten() {
    let folder = folder();
    for input in ["graph.ron", "scene.ron", "paint.png", "model.gltf", "model.bin"] {
        assert_refused(&folder, &["-o", input], 1, "overwrite this input");
        assert_refused(&folder, &["--force", "--target", "html", "-o", input], 1, "overwrite this input");
    }
    assert_refused(&folder, &["--function", "-o", "paint.png"], 1, "overwrite this input");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("paint.png", folder.path().join("out.paint.png")).unwrap();
        assert_refused(&folder, &["-o", "out.wgsl"], 1, "overwrite this input");
    }
}

/// Adds files that the picture does not need, each reached in another way, and gives their names.
fn add_distant_inputs(folder: &Path) -> [&'static str; 7] {
    let images = ["unused.png", "in_part.png", "in_set.png", "in_other.png", "in_post_part.png", "default.png"];
    for name in images {
        fs::copy(folder.join("paint.png"), folder.join(name)).unwrap();
    }
    let sample = |image: &str| format!(r#"(op: "texture_sample", inputs: {{"texture": Texture(path: "{image}")}})"#);
    let part = |image| {
        format!(r#"(version: 1, nodes: {{"idle": {}, "r": (op: "result", inputs: {{"x": Float(1)}})}})"#, sample(image))
    };
    let graph = r#"(version: 1, scene: "scene.ron", params: {"map": (value: Texture(path: "unused.png"))},
        nodes: {"out": (op: "output"), "part": (op: "part.ron"), "own": (op: "own.wgsl#size")})"#;
    let nodes = "/// The width.\n/// @param image = Texture(path:\"default.png\")\n\
        fn node_size(image: Texture, image_sampler: sampler) -> f32 { return 1.0; }";
    let scene = r#"(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), post: [Graph("post.ron")], objects: [
        (mesh: Gltf("model.gltf"), material: This, set: {"map": Texture(path: "in_set.png")}),
        (mesh: Cube, material: Graph("other.ron"))], light_volume: (min: (0, 0, 0), max: (1, 1, 1), resolution: 2, slices: 2))"#;
    let post =
        r#"(version: 1, material: (domain: Screen), nodes: {"out": (op: "output"), "part": (op: "post_part.ron")})"#;
    let other = format!(r#"(version: 1, nodes: {{"out": (op: "output"), "idle": {}}})"#, sample("in_other.png"));
    for (name, text) in [
        ("graph.ron", graph),
        ("part.ron", &part("in_part.png")),
        ("own.wgsl", nodes),
        ("scene.ron", scene),
        ("other.ron", &other),
        ("post.ron", post),
        ("post_part.ron", &part("in_post_part.png")),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    ["unused.png", "in_part.png", "default.png", "in_set.png", "in_other.png", "in_post_part.png", "model.bin"]
}

#[cfg(unix)]
#[test]
fn no_command_replaces_an_input_under_any_name() {
    let folder = folder();
    let at = |name: &str| folder.path().join(name);
    let inputs = add_distant_inputs(folder.path());
    let assert_kept = |line: &str| {
        let before = contents(folder.path());
        let output = fogwire(folder.path(), &line.split(' ').collect::<Vec<_>>());
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("overwrite this input"), "{line}: {message}");
        assert!(contents(folder.path()) == before, "{line} changed the folder");
    };
    for (index, input) in inputs.into_iter().enumerate() {
        std::os::unix::fs::symlink(input, at("soft.png")).unwrap();
        fs::hard_link(at(input), at("hard_0002.png")).unwrap();
        assert_kept("export graph.ron --force --function -o soft.png");
        assert_kept("export graph.ron --force --scene builtin:stage -o hard_0002.png");
        assert_kept("render graph.ron --flat -o soft.png");
        assert_kept("render graph.ron -o hard.png --until 0.1");
        // A bake is of the scene, which does not name the graph that is shown in it.
        if index >= 3 {
            assert_kept("bake scene.ron -o soft.png");
        }
        fs::remove_file(at("soft.png")).unwrap();
        fs::remove_file(at("hard_0002.png")).unwrap();
    }
    assert_kept("export graph.ron --force -o own.wgsl");
}

#[test]
fn a_bake_replaces_the_last_one_that_the_scenes_graphs_read() {
    let folder = folder();
    add_distant_inputs(folder.path());
    let bake_over_volume = |slices: u32| {
        let volume = format!(r#"{{"light": (value: Volume(path: "light.png", slices: {slices}))}}"#);
        let graph = format!(r#"(version: 1, params: {volume}, nodes: {{"out": (op: "output")}})"#);
        fs::write(folder.path().join("other.ron"), graph).unwrap();
        fs::write(folder.path().join("light.png"), "before").unwrap();
        fogwire(folder.path(), &["bake", "scene.ron", "-o", "light.png"]);
        fs::read(folder.path().join("light.png")).unwrap()
    };
    assert!(bake_over_volume(2).starts_with(b"\x89PNG"));
    assert_eq!(bake_over_volume(64), b"before");
}

#[test]
fn a_users_own_file_is_kept_and_an_earlier_export_is_replaced() {
    let folder = folder();
    fs::write(folder.path().join("package.json"), "{}").unwrap();
    fs::write(folder.path().join("mod.rs"), "mod mine;").unwrap();
    assert_refused(&folder, &["-o", "package.wgsl"], 1, "not from Fogwire");
    assert_refused(&folder, &["--target", "bevy", "-o", "."], 1, "not from Fogwire");
    for name in ["out.json", "out.JSON"] {
        assert_refused(&folder, &["-o", name], 1, "two of the export's files");
    }
    for (graph, target) in [
        ("graph.ron", "wgsl"),
        ("builtin:vertical_fog", "wgsl"),
        ("graph.ron", "bevy"),
        ("builtin:vertical_fog", "bevy"),
    ] {
        assert!(fogwire(folder.path(), &["export", graph, "--target", target, "-o", target]).status.success());
    }
}

#[test]
fn one_file_that_cannot_be_written_stops_them_all() {
    let folder = folder();
    fs::write(folder.path().join("out.wgsl"), "the last export").unwrap();
    fs::create_dir_all(folder.path().join("out.scene/finish.wgsl")).unwrap();
    assert_refused(&folder, &["-o", "out.wgsl"], 1, "cannot write the file");
}

#[test]
fn wrong_usage_has_its_own_status() {
    let folder = folder();
    assert_refused(&folder, &["--target", "spirv"], 2, "needs -o");
    assert_refused(&folder, &["--target", "bevy", "--function", "-o", "out"], 2, "--function");
}
