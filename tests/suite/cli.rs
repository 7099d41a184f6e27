//! The commands, run as a user runs them.

use crate::support::{assert_close, fogwire};
use image::AnimationDecoder;
use std::path::Path;
use std::process::Command;

const FOG: &str = r#"// A comment.
(version: 1, scene: "pit.ron", material: (blend: Alpha), params: {"threshold": (value: Float(0.5))}, nodes: {
    "depth": (op: "depth_diff"), "clock": (op: "time"), "uv": (op: "uv"),
    "scaled": (op: "multiply", inputs: {"a": Wire("depth"), "b": Param("threshold")}),
    "out": (op: "output", inputs: {"color": Wire("clock"), "alpha": Wire("scaled")}),
})"#;
/// The middle ray drops 1 unit over 1.25.
const PIT: &str = "(version: 1, camera: (eye: (0, 4, 3), target: (0, 0, 0), lens: Perspective(50)), objects: [
    (mesh: Plane, at: (0, -1, 0), scale: (60, 1, 60), material: Flat(0, 0, 0)), (mesh: Plane, scale: (40, 1, 40), material: This)])";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("fog.ron", FOG), ("pit.ron", PIT), ("bad.ron", &FOG.replace("multiply", "multipy"))] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The exit status, stdout and stderr.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let output = fogwire(folder, &line.split(' ').collect::<Vec<_>>());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().expect("it was not killed"), text(output.stdout), text(output.stderr))
}

#[track_caller]
fn succeed(folder: &Path, line: &str) -> String {
    let (status, stdout, stderr) = run(folder, line);
    assert_eq!(status, 0, "{line}: {stderr}");
    stdout
}

#[test]
fn probe_prints_lanes_as_json() {
    let folder = folder();
    let probe = |options: &str| {
        serde_json::from_str::<Vec<f32>>(&succeed(
            folder.path(),
            &format!("probe fog.ron --size 21x21 --at 10,10 {options}"),
        ))
        .unwrap()
    };
    assert_close(&probe("--node scaled"), &[0.625], 1e-3);
    assert_close(&probe("--node scaled --set threshold=-2"), &[-2.5], 1e-3);
    assert_close(&probe("--node uv"), &[0.5, 0.5], 1e-3);
    assert_close(&probe("--time 4"), &[2.5, 2.5, 2.5, 1.0], 5e-3);
}

#[test]
fn render_writes_each_format() {
    let folder = folder();
    let open = |name: &str| image::open(folder.path().join(name)).unwrap();
    for options in [
        "a.png --time 1.6",
        "a.exr --time 4",
        "a.gif --until 1 --fps 4",
        "f.png --time 1 --until 2 --fps 2",
        "flat.png --flat --time 0.25 --data",
    ] {
        succeed(folder.path(), &format!("render fog.ron --size 21x21 -o {options}"));
    }
    assert_eq!(open("a.png").into_rgba8()[(10, 10)].0, [255; 4]);
    assert_close(&open("a.exr").into_rgba32f()[(10, 10)].0, &[2.5, 2.5, 2.5, 1.0], 5e-3);
    assert_eq!(open("flat.png").into_rgba8()[(0, 20)].0, [64, 64, 64, 255]);
    assert!(open("f_0000.png") != open("f_0001.png") && !folder.path().join("f_0002.png").exists());
    let gif = std::io::BufReader::new(std::fs::File::open(folder.path().join("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms()).collect::<Vec<_>>(), [(250, 1); 4]);
}

#[test]
fn export_prints_wgsl_and_its_statistics() {
    let (status, stdout, stderr) = run(folder().path(), "export fog.ron --stats");
    assert!(status == 0 && stdout.contains("let scaled = depth * params.threshold;"), "{stderr}");
    let stats: serde_json::Value = serde_json::from_str(&stderr).unwrap();
    assert!(stats["nodes"] == 5 && ["load_ms", "generate_ms", "validate_ms"].iter().all(|key| stats[key].is_f64()));
}

#[test]
fn a_name_and_a_choice_may_hold_an_equals_sign() {
    let folder = folder();
    let graph = r#"(version: 1, params: {"x=y": (value: Choice("a<b"), choices: ["a<b", "a=b"])},
        nodes: {"out": (op: "output", inputs: {"color": Param("x=y")})})"#;
    std::fs::write(folder.path().join("sign.ron"), graph).unwrap();
    let export = |options: &str| succeed(folder.path(), &format!("export sign.ron {options}"));
    assert_eq!(export("--set x=y=a=b --fix x=y"), export("--fix x=y=a=b"));
    assert_ne!(export("--fix x=y"), export("--fix x=y=a=b"));
}

#[test]
fn another_scene_stands_in_for_a_missing_one() {
    let folder = folder();
    std::fs::rename(folder.path().join("pit.ron"), folder.path().join("moved.ron")).unwrap();
    assert_eq!(run(folder.path(), "export fog.ron -o fog.wgsl").0, 1);
    succeed(folder.path(), "export fog.ron -o fog.wgsl --scene moved.ron");
}

#[test]
fn check_reads_an_image_once_for_all_the_objects_that_have_it() {
    let folder = folder();
    image::RgbImage::new(1024, 1024).save(folder.path().join("large.png")).unwrap();
    let object = r#"(mesh: Cube, material: This, set: {"map": Texture(path: "large.png")}),"#;
    let scene = PIT.replace("objects: [", &format!("objects: [{}", object.repeat(9000)));
    std::fs::write(folder.path().join("crowd.ron"), scene).unwrap();
    let start = std::time::Instant::now();
    succeed(folder.path(), "check crowd.ron");
    // Reading it for each takes minutes.
    assert!(start.elapsed().as_secs() < 30, "{:?}", start.elapsed());
}

#[test]
fn fmt_settles_and_check_changes_nothing() {
    let folder = folder();
    let text = || std::fs::read_to_string(folder.path().join("bad.ron")).unwrap();
    let before = text();
    assert_eq!((run(folder.path(), "fmt --check bad.ron").0, text()), (1, before));
    succeed(folder.path(), "fmt bad.ron pit.ron");
    succeed(folder.path(), "fmt --check bad.ron pit.ron");
    assert!(text().starts_with("// A comment.\n(\n") && text().contains("multipy"));
}

#[test]
fn nodes_lists_ports_and_types() {
    let nodes: Vec<serde_json::Value> = serde_json::from_str(&succeed(Path::new("."), "nodes --json")).unwrap();
    let cross = nodes.iter().find(|node| node["op"] == "cross").unwrap();
    assert!(cross["inputs"][1]["name"] == "b" && cross["outputs"][0]["type"] == "vec3" && cross["doc"].is_string());
    assert!(succeed(Path::new("."), "nodes").contains("mix(a, b, t)"));
    assert!(succeed(Path::new("."), "completions bash").contains("probe"));
}

#[test]
fn bad_input_is_explained_and_overwrites_nothing() {
    let folder = folder();
    image::RgbImage::new(30, 8).save(folder.path().join("strip.png")).unwrap();
    let with_node = |node: &str| FOG.replace(r#""clock": (op: "time")"#, &format!(r#""clock": {node}"#));
    let files = [
        ("strip.ron", with_node(r#"(op: "volume_sample", inputs: {"volume": Volume(path: "strip.png", slices: 4)})"#)),
        ("text.ron", with_node(r#"(op: "texture_sample", inputs: {"texture": Texture(path: "pit.ron")})"#)),
        ("huge.ron", FOG.replace("0.5", "1e99")),
        ("preset.ron", FOG.replace("nodes:", r#"presets: {"Thick": {"threshold": Float(1e99)}}, nodes:"#)),
        ("key.ron", FOG.replace("Float(0.5)", "Float(0.5), animation: (keys: [(0, Float(1e99))])")),
        ("new.ron", FOG.replace("version: 1", "version: 9")),
        ("cut.ron", FOG[..150].into()),
        ("model.ron", PIT.replacen("Plane", "Gltf(\"fog.ron\")", 1)),
        ("keep.png", "old".into()),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let cases = [
        ("check bad.ron missing.ron", 1, "bad.ron:4:5"),
        ("check bad.ron missing.ron", 1, "no such file"),
        ("check strip.ron", 1, "node `clock`: strip.png"),
        ("check text.ron", 1, "node `clock`: pit.ron"),
        ("check cut.ron", 1, "cut.ron:3:"),
        ("check model.ron", 1, "model.ron:2:"),
        ("check builtin:lighthouse_bean", 1, "did you mean `lighthouse_beam`"),
        ("check .", 1, "not a file"),
        ("fmt huge.ron", 1, "not a finite number"),
        ("fmt preset.ron", 1, "not a finite number"),
        ("fmt key.ron", 1, "not a finite number"),
        ("fmt new.ron", 1, "version 9"),
        ("export bad.ron -o keep.png", 1, "did you mean `multiply`"),
        ("export fog.ron -o fog.ron", 1, "overwrite"),
        ("export fog.ron -o bad.ron", 1, "not an export"),
        ("export fog.ron -o out/", 1, "ends in a slash"),
        ("check lighthouse_beam", 1, "did you mean `builtin:lighthouse_beam`"),
        ("chekc fog.ron", 2, "did you mean `check`"),
        ("render bad.ron -o keep.png", 1, "multipy"),
        ("render strip.ron -o keep.png", 1, "strip.png"),
        ("render fog.ron -o keep.png --scene model.ron", 1, "fog.ron"),
        ("render fog.ron -o keep.png --set treshold=1", 1, "did you mean `threshold`"),
        ("render fog.ron -o keep.png --set threshold=1,2", 1, "is a float"),
        ("render fog.ron -o keep.png --size 99999x99999", 1, "8192"),
        ("render fog.ron -o keep.png --until 1e9", 1, "10000 frames"),
        ("render fog.ron -o a.bmp", 1, ".png"),
        ("render fog.ron -o no/a.png --size 4x4", 1, "cannot write"),
        ("probe fog.ron --at 30,1 --size 20x20", 1, "outside"),
        ("probe fog.ron --at 1,1 --node scalde", 1, "did you mean `scaled`"),
        ("chekc", 1, "did you mean `check`"),
        ("render fog.ron", 2, "--output"),
        ("render fog.ron -o keep.png --time NaN", 2, "finite"),
        ("probe fog.ron --at 1", 2, "two whole numbers"),
    ];
    for (line, expected, cause) in cases {
        let (status, stdout, stderr) = run(folder.path(), line);
        assert!(status == expected && stdout.is_empty() && stderr.contains(cause), "{line}: {status}\n{stderr}");
    }
    files.iter().for_each(|(name, text)| assert_eq!(&std::fs::read_to_string(folder.path().join(name)).unwrap(), text));
}

#[test]
fn a_machine_without_an_adapter_or_a_display_is_told_what_to_do() {
    let folder = folder();
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fogwire"));
        command.args(line.split(' ')).current_dir(folder.path()).env("WGPU_ADAPTER_NAME", "no such adapter");
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert!(matches!(run("render fog.ron -o a.png"), (1, message) if message.contains("WGPU_ADAPTER_NAME")));
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogwire"));
    let output = command.args(["probe", "builtin:vertical_fog", "--at", "0,0"]).env("WGPU_BACKEND", "gl").output();
    assert!(String::from_utf8(output.unwrap().stderr).unwrap().contains("`gl` on this system, as WGPU_BACKEND asks"));
    assert_eq!([run("check fog.ron").0, run("export fog.ron").0], [0, 0]);
    if cfg!(target_os = "linux") {
        assert!(matches!(run("fog.ron"), (1, message) if message.contains("no display")));
        let mut driverless = Command::new(env!("CARGO_BIN_EXE_fogwire"));
        driverless
            .args(["probe", "builtin:vertical_fog", "--at", "0,0"])
            .env("VK_DRIVER_FILES", "none")
            .env("VK_ICD_FILENAMES", "none");
        assert!(
            String::from_utf8(driverless.env_remove("WGPU_ADAPTER_NAME").output().unwrap().stderr)
                .unwrap()
                .contains("mesa-vulkan-drivers")
        );
    }
}
