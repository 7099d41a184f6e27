//! Presets and keys, in the file, the compiler and the commands.

use crate::support::{assert_close, fogwire, project};
use fogwire::base::{Location, Value};
use fogwire::compile::{Options, compile};
use fogwire::document::{Document, Graph, Param};
use fogwire::edit;
use std::path::Path;
use tempfile::TempDir;

/// The colour is `tint * gain * paint`.
const GRAPH: &str = r#"(version: 1, scene: "../row.ron",
    params: {
        "gain": (value: Float(0.5)),
        "tint": (value: Color(1, 1, 1, 1)),
        "paint": (value: Texture(path: "white.png")),
    },
    presets: {
        "Lava": {"gain": Float(2), "tint": Color(1, 0.25, 0, 1)},
        "Moss": {"paint": Texture(path: "green.png")},
    },
    nodes: {
        "texel": (op: "texture_sample", inputs: {"texture": Param("paint")}),
        "tinted": (op: "multiply", inputs: {"a": Wire("texel"), "b": Param("tint")}),
        "scaled": (op: "multiply", inputs: {"a": Wire("tinted"), "b": Param("gain")}),
        "out": (op: "output", inputs: {"color": Wire("scaled")}),
    })"#;
/// Four squares, a pixel each.
const ROW: &str = r#"(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [
    (mesh: Plane, at: (-1.5, 0, 0), material: This),
    (mesh: Plane, at: (-0.5, 0, 0), material: This, preset: "Moss"),
    (mesh: Plane, at: (0.5, 0, 0), material: This, preset: "Lava", set: {"gain": Float(4)}),
    (mesh: Plane, at: (1.5, 0, 0), material: Graph("art/other.ron"), preset: "Moss")])"#;
const KEYS: &str = "Float(0.5), animation: (keys: [(3, Float(0)), (1, Float(1))]))";

fn folder(graph: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    for (name, text) in [("art/graph.ron", graph), ("art/other.ron", graph), ("row.ron", ROW)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (name, color) in [("art/white.png", [255; 3]), ("art/green.png", [0, 255, 0])] {
        image::RgbImage::from_pixel(1, 1, color.into()).save(folder.path().join(name)).unwrap();
    }
    folder
}

/// Whether it succeeded, and what it printed on both streams.
fn run(folder: &Path, line: &str) -> (bool, String) {
    let output = fogwire(folder, &line.split_whitespace().collect::<Vec<_>>());
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn squares(path: &Path) -> Vec<f32> {
    image::open(path).unwrap().into_rgb32f().into_raw()
}

#[track_caller]
fn assert_squares(folder: &Path, options: &str, expected: [[f32; 3]; 4]) {
    let (has_succeeded, printed) = run(folder, &format!("render art/graph.ron --size 4x1 -o out.exr {options}"));
    assert!(has_succeeded && printed.is_empty(), "{printed}");
    assert_close(&squares(&folder.join("out.exr")), expected.as_flattened(), 2e-3);
}

#[test]
fn a_preset_comes_under_set_and_an_object_keeps_its_own() {
    let folder = folder(GRAPH);
    let [moss, lava] = [[0.0, 0.5, 0.0], [4.0, 1.0, 0.0]];
    assert_squares(folder.path(), "", [[0.5; 3], moss, lava, moss]);
    assert_squares(folder.path(), "--preset lava", [[2.0, 0.5, 0.0], moss, lava, moss]);
    // Moss has no gain of its own, so it follows the default.
    assert_squares(folder.path(), "--set gain=1 --preset Lava", [[1.0, 0.25, 0.0], [0.0, 1.0, 0.0], lava, moss]);

    let (_, probed) = run(folder.path(), "probe art/graph.ron --size 4x1 --at 0,0 --node texel --preset Moss");
    assert_eq!(probed.trim(), "[0.0,1.0,0.0,1.0]");
    let (_, shader) = run(folder.path(), "export art/graph.ron --preset Lava --set gain=7");
    assert!(shader.contains("Float(7.0)") && shader.contains("Color(1.0, 0.25, 0.0, 1.0)"), "{shader}");
}

#[test]
fn no_image_of_a_preset_or_of_the_default_that_it_replaces_is_overwritten() {
    let folder = folder(GRAPH);
    for line in [
        "render art/graph.ron -o art/green.png",
        "render art/graph.ron -o art/white.png --preset Moss",
        "export art/graph.ron -o art/white.png --preset Moss --force",
    ] {
        let (has_succeeded, printed) = run(folder.path(), line);
        assert!(!has_succeeded && printed.contains("would overwrite this input"), "{line}: {printed}");
    }
}

#[test]
fn each_fault_is_reported_at_its_line() {
    let folder = folder(GRAPH);
    std::fs::write(folder.path().join("art/torn.png"), "not a picture").unwrap();
    for (from, to, place, cause) in [
        (r#"{"gain": Float(2)"#, r#"{"gian": Float(2)"#, "bad.ron:8:18", "did you mean `gain`"),
        ("Float(2)", r#"Texture(path: "green.png")"#, "bad.ron:8:18", "takes a number, and is given a texture"),
        ("Float(2)", "Float(1e99)", "bad.ron:8:18", "not a finite number"),
        ("green.png", "gone.png", "bad.ron:9:18", "no such file"),
        ("green.png", "torn.png", "bad.ron:9:18", "preset `Moss`, parameter `paint`"),
        ("Float(0.5))", "Float(0.5), animation: (keys: [(-1, Float(0))]))", "bad.ron:3:", "one is at -1"),
        ("Float(0.5))", r#"Float(0.5), animation: (keys: [(1, Choice("a"))]))"#, "bad.ron:3:", "the key at 1 s"),
        (r#""white.png"))"#, r#""white.png"), animation: (keys: [(1, Float(0))]))"#, "bad.ron:5:", "cannot have keys"),
    ] {
        std::fs::write(folder.path().join("art/bad.ron"), GRAPH.replace(from, to)).unwrap();
        let (has_succeeded, printed) = run(folder.path(), "check art/bad.ron");
        assert!(!has_succeeded && printed.contains(place) && printed.contains(cause), "{to}: {printed}");
    }
    let (has_succeeded, printed) = run(folder.path(), "export art/graph.ron --preset Larva");
    assert!(!has_succeeded && printed.contains("did you mean `Lava`"), "{printed}");

    std::fs::write(folder.path().join("row.ron"), ROW.replace("Moss", "Mos")).unwrap();
    let (_, printed) = run(folder.path(), "check art/graph.ron");
    for (level, line) in [("warning", 3), ("error", 5)] {
        let report = format!("{level}: the graph has no preset `Mos`\n --> row.ron:{line}:");
        assert!(printed.contains(&report), "{printed}");
    }
}

#[test]
fn a_preset_or_a_key_cannot_pass_the_limit_of_a_loop() {
    for (keys, presets) in [("", r#""Fine": {"count": Float(5000)}"#), ("(0, Float(1)), (1, Float(5000))", "")] {
        let graph = project(&format!(
            r#"(version: 1, params: {{"count": (value: Float(4), animation: (keys: [{keys}]))}}, presets: {{{presets}}}, nodes: {{
            "start": (op: "repeat", inputs: {{"count": Param("count"), "n": Float(0)}}),
            "more": (op: "add", inputs: {{"a": Wire("start.n"), "b": Float(1)}}),
            "end": (op: "repeat_end", inputs: {{"zone": Wire("start.zone"), "n": Wire("more")}}),
            "out": (op: "output", inputs: {{"color": Wire("end")}})}})"#
        ));
        let problems = compile(graph.source(), &Options::default()).problems;
        assert!(problems.has_errors() && problems.0[0].message.contains("5000 iterations"), "{problems}");
    }
}

#[test]
fn frames_and_probes_follow_keys_which_come_over_presets_and_under_set() {
    let folder = folder(&GRAPH.replace("Float(0.5))", KEYS));
    let (has_succeeded, printed) =
        run(folder.path(), "render art/graph.ron --size 4x1 -o f.exr --until 5 --fps 1 --preset Lava");
    assert!(has_succeeded, "{printed}");
    for (frame, gain) in [1.0, 1.0, 0.5, 0.0, 0.0].into_iter().enumerate() {
        let expected = [[gain, gain / 4.0, 0.0], [0.0, gain, 0.0], [4.0, 1.0, 0.0], [0.0, gain, 0.0]];
        assert_close(&squares(&folder.path().join(format!("f_000{frame}.exr"))), expected.as_flattened(), 2e-3);
    }
    let probe = |options: &str| {
        run(folder.path(), &format!("probe art/graph.ron --size 4x1 --at 0,0 --node scaled {options}")).1
    };
    assert_eq!(probe("--time 2.5").trim(), "[0.25,0.25,0.25,0.25]");
    assert_eq!(probe("--time 2.5 --set gain=3").trim(), "[3.0,3.0,3.0,3.0]");
}

fn param(text: &str) -> Param {
    let graph = format!(r#"(version: 1, params: {{"p": ({text})}}, nodes: {{}})"#);
    let graph = Graph::from_ron(&graph, &Location::new("a.ron")).unwrap();
    assert_eq!(Graph::from_ron(&graph.to_ron(), &Location::new("a.ron")).unwrap().params, graph.params);
    graph.params["p"].clone()
}

#[test]
fn numbers_interpolate_and_toggles_and_choices_step() {
    let choice = |name: &str| Value::Choice(name.into());
    for (value, animation, time, expected) in [
        ("Vec2(0, 0)", "keys: [(1, Vec2(0, 8)), (3, Float(4))]", 1.5, Value::Vec2([1.0, 7.0])),
        (
            "Color(0, 0, 0, 1)",
            "keys: [(0, Color(1, 0, 0, 1)), (2, Color(0, 0, 1, 0))]",
            1.0,
            Value::Color([0.5, 0.0, 0.5, 0.5]),
        ),
        ("Int(0)", "keys: [(0, Int(0)), (1, Int(10))]", 0.26, Value::Int(3)),
        ("Bool(false)", "keys: [(0, Bool(true)), (1, Bool(false))]", 0.99, Value::Bool(true)),
        ("Bool(false)", "keys: [(0, Bool(true)), (1, Bool(false))]", 1.0, Value::Bool(false)),
        (r#"Choice("a"), choices: ["a", "b", "c"]"#, r#"keys: [(0, Choice("c")), (1, Choice("a"))]"#, 0.5, choice("c")),
        // 3t² - 2t³ at a quarter.
        ("Float(0)", "keys: [(0, Float(0)), (4, Float(32))], ease: true", 1.0, Value::Float(5.0)),
        ("Float(0)", "keys: [(1, Float(0)), (3, Float(8))], repeat: true", 3.0, Value::Float(8.0)),
        ("Float(0)", "keys: [(1, Float(0)), (3, Float(8))], repeat: true", 7.5, Value::Float(2.0)),
        ("Float(0)", "keys: [(1, Float(2)), (1, Float(8))], repeat: true", 7.5, Value::Float(8.0)),
        ("Float(0)", "keys: [(0, Float(-3e38)), (2, Float(3e38))]", 1.0, Value::Float(0.0)),
    ] {
        let param = param(&format!("value: {value}, animation: ({animation})"));
        assert_eq!(param.value_at(time), Some(expected), "{animation} at {time}");
    }
}

#[test]
fn a_sweep_of_any_kind_is_sound_moves_and_ends_where_it_began() {
    for text in [
        "value: Float(0)",
        "value: Float(3e38)",
        "value: Float(1), range: (-2, 5)",
        "value: Vec3(1, 0, -2)",
        "value: Color(1, 1, 1, 1)",
        "value: Color(2, 0.5, 0, 1)",
        "value: Int(4), range: (1, 8)",
        "value: Bool(true)",
        r#"value: Choice("b"), choices: ["a", "b", "c", "d", "e"]"#,
    ] {
        let still = param(text);
        let swept = Param { animation: still.sweep(&still.value), ..still };
        let end = swept.animation.keys.last().unwrap().0;
        assert_eq!(swept.animation_problem(), None, "{text}");
        assert_ne!(swept.value_at(0.0), swept.value_at(end / 2.0), "{text}");
        assert_eq!(swept.value_at(0.0), swept.value_at(end), "{text}");
    }
    let ranged = param("value: Float(1), range: (-2, 5)");
    assert_eq!(
        ranged.sweep(&ranged.value).keys,
        [(0.0, -2.0), (2.0, 5.0), (4.0, -2.0)].map(|(at, x)| (at, Value::Float(x)))
    );
}

#[test]
fn making_a_preset_the_defaults_changes_no_preset() {
    let graph = Graph::from_ron(GRAPH, &Location::new("a.ron")).unwrap();
    let mut document = Document::new(graph.clone());
    edit::copy_values(&mut document, Some("Lava"), None);
    assert_eq!(document.graph().values_under(None), graph.values_under(Some("Lava")));
    for name in ["Lava", "Moss"] {
        assert_eq!(document.graph().values_under(Some(name)), graph.values_under(Some(name)));
    }
    document.undo();
    assert_eq!(*document.graph(), graph);
}

#[test]
fn a_gradient_has_one_blend_under_every_preset() {
    let graph = project(
        r#"(version: 1, params: {"ramp": (value: Gradient(stops: [(0, (0, 0, 0, 1))], blend: Oklab))}, presets: {
        "Plain": {"ramp": Gradient(stops: [(0, (1, 0, 0, 1))])},
        "Odd": {"ramp": Gradient(stops: [(0, (0, 1, 0, 1))], blend: Steps)}}, nodes: {"out": (op: "output")})"#,
    );
    let program = compile(graph.source(), &Options::default());
    let [warning] = &program.problems.0[..] else { panic!("{}", program.problems) };
    assert!(warning.headline().starts_with("preset `Odd`") && !warning.is_error());

    let mut document = Document::new(Graph::clone(&graph.graph));
    edit::set_value(&mut document, Some("Odd"), "ramp", graph.graph.presets["Odd"]["ramp"].clone());
    assert_eq!(document.graph().to_ron().matches("blend: Steps").count(), 3);
}

#[test]
fn keys_follow_a_choice_that_is_renamed_or_removed() {
    let text = r#"(version: 1, nodes: {}, params: {"style": (value: Choice("a"), choices: ["a", "b", "c"],
        animation: (keys: [(0, Choice("b")), (1, Choice("c"))]))})"#;
    let mut document = Document::new(Graph::from_ron(text, &Location::new("a.ron")).unwrap());
    edit::rename_choice(&mut document, "style", "b", "soft").unwrap();
    edit::remove_choice(&mut document, "style", "c");
    assert_eq!(document.graph().params["style"].animation.keys, [(0.0, Value::Choice("soft".into()))]);
}
