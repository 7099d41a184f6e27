//! Graph files: what is read, what is written, and that nothing is lost between.

use crate::random_graph::Generator;
use fogwire::base::{Location, Problem, Value, ron_text};
use fogwire::document::{Graph, Input};
use fogwire::library::Library;

fn read(text: &str) -> Result<Graph, Problem> {
    Graph::from_ron(text, &Location::new("a.ron"))
}

const CLEAN: &str = r#"(
    version: 1,
    name: "Soft rim",
    material: (blend: Alpha, cull: Off),
    params: {
        "tint": (value: Color(1.0, 0.8, 0.5, 1.0)),
        "strength": (value: Float(1.0), range: (0.0, 4.0)),
    },
    nodes: {
        "lanes": (op: "split", inputs: {
            "x": Param("tint"),
        }),
        "out": (op: "output", inputs: {
            "color": Vec3(1.0, 2.0, 3.0),
            "alpha": Wire("lanes.y"),
        }),
    },
    layout: {
        "lanes": (220, 40),
    },
)
"#;

#[test]
fn a_formatted_file_is_written_back_byte_for_byte() {
    assert_eq!(read(CLEAN).unwrap().to_ron(), CLEAN);
}

#[test]
fn shipped_graphs_are_formatted() {
    for (name, text) in crate::support::shipped_graphs() {
        assert_eq!(read(text).unwrap().to_ron(), text, "run `fogwire fmt` on graphs/{name}.ron");
    }
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace("    ", "\u{a0}\u{a0}"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(".0,", ",").replace(".0)", ")"),
        CLEAN.replace("\"split\"", "\"SPLIT\"").replace("\"alpha\"", "\"Alpha\"").replace("lanes.y", "lanes.Y"),
        CLEAN.replace(",\n", " ,").replace("(220, 40)", "(220.0, 40.0)"),
        CLEAN.replace("range: (0.0, 4.0)", "range: Some((0.0, 4.0))"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for variant in variants {
        let path = folder.path().join("a gräph 図.ron");
        std::fs::write(&path, &variant).unwrap();
        assert_eq!(Graph::load(&Location::new(path)).unwrap().to_ron(), CLEAN, "{variant}");
    }
}

#[test]
fn comments_stay_beside_their_fields() {
    let commented = CLEAN
        .replace("(\n    version", "// Top.\n(\n    version")
        .replace("        \"out\"", "        // The end.\n        /* Two\n lines. */\n        \"out\"")
        .replace("\"lanes.y\"),\n", "\"lanes.y\"), // Green, see http://x.\n            // Last in the inputs.\n")
        + "// Foot.\n";
    assert_eq!(read(&commented).unwrap().to_ron(), commented);
}

#[test]
fn a_comment_between_any_two_tokens_survives_and_settles() {
    let gaps = CLEAN.match_indices([',', ':', '(', ')', '{', '}']).flat_map(|(at, _)| [at, at + 1]);
    for (gap, comment) in gaps.flat_map(|gap| [(gap, " /* keep */ "), (gap, " // keep\n"), (gap, "\n// keep\n")]) {
        let text = format!("{}{comment}{}", &CLEAN[..gap], &CLEAN[gap..]);
        let saved = read(&text).unwrap_or_else(|problem| panic!("{problem}\n{text}")).to_ron();
        assert_eq!(saved.matches("keep").count(), 1, "{text}");
        assert_eq!(read(&saved).unwrap().to_ron(), saved, "{text}");
    }
}

#[test]
fn a_comment_outlives_its_node() {
    let mut graph = read(&CLEAN.replace("        \"lanes\": (op", "        // Why.\n        \"lanes\": (op")).unwrap();
    graph.nodes.swap_remove("lanes");
    assert!(graph.to_ron().contains("// Why."));
}

#[test]
fn unknown_nodes_and_broken_wires_are_saved_as_they_are() {
    let broken =
        CLEAN.replace("\"split\"", "\"FutureNode\"").replace("\"x\"", "\"Strange Port\"").replace("lanes.y", "Gone.Y");
    assert_eq!(read(&broken).unwrap().to_ron(), broken);
}

#[test]
fn awkward_floats_survive_a_save_bit_for_bit() {
    for number in [1e-7, 1.0 / 7.0, 273_758.56, -1.0, f32::MAX, f32::MIN_POSITIVE, -0.0] {
        let mut graph = read(CLEAN).unwrap();
        graph.nodes["out"].inputs.set("alpha", Value::Float(number).into());
        let Some(Input::Value(Value::Float(saved))) =
            read(&graph.to_ron()).unwrap().nodes["out"].inputs.get("alpha").cloned()
        else {
            panic!()
        };
        assert_eq!(saved.to_bits(), number.to_bits());
    }
}

#[test]
fn random_graphs_round_trip() {
    for seed in 0..40 {
        let graph = Generator::graph(seed, 30, &[]);
        assert_eq!(read(&graph.to_ron()).unwrap(), graph, "seed {seed}");
    }
}

#[test]
fn what_is_not_a_graph_is_refused_with_its_cause() {
    let cases = [
        (CLEAN.replace("material", "materail"), "did you mean `material`"),
        (CLEAN.replace("inputs", "input"), "did you mean `inputs`"),
        (CLEAN.replace("Alpha", "Alhpa"), "did you mean `Alpha`"),
        (CLEAN.replace("Wire", "wire"), "did you mean `Wire`"),
        (CLEAN.replace("\"out\"", "\"lanes\""), "`lanes` is given twice"),
        (CLEAN.replace("\"alpha\"", "\"color\""), "`color` is given twice"),
        (CLEAN.replace("version: 1", "version: 2, future: [1]"), "version 2"),
        (CLEAN.replace("version: 1,", ""), "version"),
        (CLEAN.replace("\"Soft rim\"", "“Soft rim”"), "straight double quotes"),
        (CLEAN.replace("    name", "<<<<<<< ours\n    name"), "merge conflict"),
        (" \n".into(), "empty"),
        (CLEAN.replace("220", "NaN"), "not a finite number"),
        (format!("(version: 1, nodes: {}", "{\"a\": (op: \"b\", inputs: ".repeat(100_000)), "a name must come first"),
    ];
    for (text, cause) in cases {
        let problem = read(&text).expect_err(cause).to_string();
        assert!(problem.contains(cause), "{problem} lacks {cause}");
    }
}

#[test]
fn moving_a_graph_keeps_its_files_connected() {
    let text = r#"(version: 1, scene: "s.ron", nodes: {"a": (op: "parts\\sub.ron", inputs: {"t": Texture(path: "builtin:noise")}),
        "b": (op: "my.wgsl#f", inputs: {"t": Texture(path: "img/a b.png")})})"#;
    let mut graph = read(text).unwrap();
    graph.relocate(&Location::new("/art/a/g.ron"), &Location::new("/art/b/c/g.ron"));
    let saved = graph.to_ron();
    for path in [
        "\"../../a/s.ron",
        "\"../../a/parts/sub.ron",
        "\"builtin:noise",
        "\"../../a/my.wgsl#f",
        "\"../../a/img/a b.png",
    ] {
        assert!(saved.contains(path), "{saved} lacks {path}");
    }
}

/// Files leave defaults out, so changing one changes what saved graphs mean.
#[test]
fn ports_and_defaults_are_pinned() {
    let lines = Library::builtin().signatures().map(|signature| {
        let inputs = signature.inputs.iter().map(|port| {
            let default =
                port.unwired.as_ref().map_or_else(|| ron_text::inline(&port.default), |unwired| format!("@{unwired}"));
            // Older files hold a choice's number, so their order is pinned too.
            let choices =
                if port.choices.is_empty() { String::new() } else { format!(" of {}", port.choices.join("|")) };
            format!("{} = {default}{choices}", port.name)
        });
        let outputs: Vec<_> = signature.outputs.iter().map(|port| port.name.as_str()).collect();
        format!("{}({}) -> ({})\n", signature.op, inputs.collect::<Vec<_>>().join(", "), outputs.join(", "))
    });
    let mut lines: Vec<String> = lines.collect();
    lines.sort();
    insta::assert_snapshot!(lines.concat());
}

#[test]
fn common_slips_get_help_that_names_the_right_form() {
    let input = |typed: &str| format!("(version: 1, nodes: {{\"n\": (op: \"sin\", inputs: {{\"x\": {typed}}})}})");
    let mesh = |typed: &str| {
        format!("(version: 1, camera: (eye: (0, 0, 1), target: (0, 0, 0)), objects: [(mesh: {typed}, material: This)])")
    };
    let scene = |text: &str| fogwire::scene::Scene::from_ron(text, &Location::new("scene.ron")).unwrap_err();
    let cases = [
        (read(&input("1.0")).unwrap_err(), "`Float(1.0)`"),
        (read(&input("-2")).unwrap_err(), "`Float(1.0)`"),
        (read(&input("(1, 2, 3)")).unwrap_err(), "`Vec3(0, 1, 0)`"),
        (read(&input("\"view\"")).unwrap_err(), "`Wire(\"id\")`"),
        (read(&input("Texture(\"a.png\")")).unwrap_err(), "`Texture(path:"),
        (read(&input("Texture(path: \"art\\sky.png\")")).unwrap_err(), "write `/`"),
        (read("(version: 1,\n# Why.\nnodes: {})").unwrap_err(), "`//`"),
        (read(&mesh("Cube")).unwrap_err(), "this is a scene"),
        (read("{\"m_Type\": \"UnityEditor.ShaderGraph.GraphData\"}").unwrap_err(), "fogwire import"),
        (scene(&mesh("Slices")), "`Slices()`"),
        (scene(&mesh("Sphere()")), "no brackets"),
        (scene(CLEAN), "this is a graph"),
    ];
    let unhelpful: Vec<_> = cases.iter().filter(|(problem, help)| !problem.to_string().contains(help)).collect();
    assert!(unhelpful.is_empty(), "{unhelpful:#?}");
}
