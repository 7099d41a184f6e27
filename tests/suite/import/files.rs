//! Properties, groups, subgraphs, textures, placeholders, and what `fogwire import` does to the disk.

use super::fixture::{LAYOUTS, Layout, Out, Unity, texture_reference, warnings, write_asset};
use crate::nodes::rig::decode_srgb;
use crate::support::{PLANE, assert_close, assert_valid_wgsl, fogwire, probe_centre, program, stage};
use fogwire::base::{Filter, Location, Texture, Value, Wrap};
use fogwire::document::{Graph, Input};
use fogwire::edit::metrics::NodeMetrics;
use fogwire::import::{self, Imported};
use glam::Vec2;
use serde_json::{Value as Json, json};
use std::path::Path;

fn showing(unity: &mut Unity, layout: Layout, color: Out) -> &mut Unity {
    unity.finish(layout, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[color])
}

fn color_of(imported: &Imported) -> Vec<f32> {
    probe_centre(&mut stage(imported.project(), PLANE), "out.color")
}

/// A subgraph that gives `Amount` times `factor`.
fn scaler(factor: f32) -> Unity {
    let mut unity = Unity::default();
    let amount = unity.property("Vector1", "Amount", json!({"m_Value": 100}), "Vector1");
    let scaled = unity.plain(&format!("Multiply <A~ B:DynamicValue={factor} > Out~"), &[amount]);
    unity.plain("SubGraphOutput <Scaled.value:Vector1", &[scaled]);
    unity
}

/// The subgraph's slot has been renamed since, and its output's id is that of a fixture's first slot.
fn scale(unity: &mut Unity, guid: &str, amount: Out) -> Out {
    unity.subgraph(guid, &["Amount"], "<Old_name:Vector1 > Scaled.value:Vector1", Json::Null, &[amount])
}

#[test]
fn properties_keep_their_names_defaults_and_ranges() {
    for layout in LAYOUTS {
        let mut unity = Unity::default();
        let speed = unity.property(
            "Vector1",
            "Größe */",
            json!({"m_Value": 2, "m_FloatType": 1, "m_RangeValues": {"x": -1, "y": 5}}),
            "Vector1",
        );
        unity.declare("Vector2ShaderProperty", "Tiling", json!({"m_Value": {"x": 3, "y": 4, "z": 5}}));
        unity.declare("ColorShaderProperty", "Tint", json!({"m_Value": {"r": 0.5, "g": 1, "b": 0, "a": 0.5}}));
        unity.declare("BooleanShaderProperty", "Other", json!({"m_Name": "Tint", "m_Value": true}));
        let params = showing(&mut unity, layout, speed).import(layout).graph.params;
        let params: Vec<_> =
            params.iter().map(|(name, param)| (name.as_str(), param.value.clone(), param.range)).collect();
        let expected = [
            ("Größe */", Value::Float(2.0), Some((-1.0, 5.0))),
            ("Tiling", Value::Vec2([3.0, 4.0]), None),
            ("Tint", Value::Color([decode_srgb(0.5), 1.0, 0.0, 0.5]), None),
            ("Tint 2", Value::Bool(true), None),
        ];
        assert_eq!(params, expected);
    }
}

#[test]
fn groups_notes_and_loose_nodes_are_kept() {
    for layout in LAYOUTS {
        let mut unity = Unity::default();
        let time = unity.plain("Time > Time:Vector1 Sine_Time:Vector1", &[]);
        let wave = unity.plain("Cosine <In~ > Out~", &[time]);
        unity.plain("Floor In~ > Out~", &[]);
        unity.group("Pulse", &[time, wave], "Slow \"beat\"\r\nfor the lamp");
        let graph = showing(&mut unity, layout, wave).import(layout).graph;
        let mut ops: Vec<&str> = graph.nodes.values().map(|node| node.op.as_str()).collect();
        ops.sort_unstable();
        assert_eq!(ops, ["cos", "floor", "note", "output", "time"]);
        let frame = &graph.frames[0];
        let members: Vec<_> =
            frame.nodes.iter().map(|id| (graph.nodes[id].op.as_str(), graph.nodes[id].text.as_str())).collect();
        assert_eq!(
            (frame.title.as_str(), &members[..]),
            ("Pulse", &[("time", ""), ("cos", ""), ("note", "Note\nSlow \"beat\"\nfor the lamp")][..])
        );
        assert!(graph.layout[&frame.nodes[0]][0] < graph.layout[&frame.nodes[1]][0]);
    }
}

#[test]
fn imported_graphs_are_tidy_valid_and_repeatable() {
    let shaders = super::nodes::samples().enumerate().map(|(index, mut unity)| {
        let imported = unity.finish(Layout::New, "Unlit", "BaseColor:ColorRGB", Json::Null, &[]).import(Layout::New);
        let (project, text) = (imported.project(), imported.graph.to_ron());
        let boxes: Vec<(Vec2, Vec2)> = project
            .graph
            .nodes
            .iter()
            .map(|(id, node)| (project.graph.layout[id].into(), NodeMetrics::of(project.source(), node).size))
            .collect();
        for (at, (corner, size)) in boxes.iter().enumerate() {
            assert!(
                !boxes[..at]
                    .iter()
                    .any(|(other, reach)| corner.cmplt(other + reach).all() && other.cmplt(corner + size).all())
            );
        }
        assert_eq!(Graph::from_ron(&text, &Location::new("test.ron")).unwrap().to_ron(), text);
        assert_eq!(unity.import(Layout::New).graph.to_ron(), text);
        (format!("sample_{index}"), fogwire::codegen::wgsl(&program(&project)).text)
    });
    assert_valid_wgsl(shaders);
}

#[test]
fn conversions_that_cancel_leave_no_nodes() {
    let mut unity = Unity::default();
    let texel = unity.plain("SampleTexture2D Texture:Texture2DInput UV:UV > RGBA:Vector4 R:Vector1", &[]);
    let rim = unity.plain("Fresnel Normal:Normal@2 ViewDir:ViewDirection@2 Power=2 > Out:Vector1", &[]);
    let raw = unity.add("ScreenPosition > Out:Vector4", json!({"m_ScreenSpaceType": 1}), &[]);
    let depth = unity.plain("Split <In~ > A:Vector1 R:Vector1", &[raw]);
    let product = unity.plain("Lerp <A~ <B~ <T~ > Out~", &[texel, rim, depth]);
    let graph = showing(&mut unity, Layout::New, product).import(Layout::New).graph;
    assert_eq!(
        graph.nodes.values().map(|node| node.op.as_str()).collect::<Vec<_>>(),
        ["texture_sample", "fresnel", "eye_depth", "mix", "output"]
    );
}

#[test]
fn a_textures_channels_come_from_its_own_pins() {
    let mut unity = Unity::default();
    let green = unity.plain("SampleTexture2D Texture:Texture2DInput UV:UV > G:Vector1 RGBA:Vector4", &[]);
    let alpha = unity.plain("Split <In~ > A:Vector1 R:Vector1", &[Out(green.0, green.1 - 1)]);
    let sum = unity.plain("Add <A~ <B~ > Out~", &[green, alpha]);
    let graph = showing(&mut unity, Layout::New, sum).import(Layout::New).graph;
    assert_eq!(Vec::from_iter(graph.nodes.values().map(|node| node.op.as_str())), ["texture_sample", "add", "output"]);
    assert_eq!(Vec::from_iter(graph.nodes[1].inputs.wires().filter_map(|(_, wire)| wire.port.as_deref())), ["g", "a"]);
}

#[test]
fn subgraphs_are_found_by_guid_and_converted_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    scaler(3.0).save(Layout::Old, &path("Packages/tools/triple.ShaderSubGraph"));
    // Its name is the destination's, in another case.
    let mut outer = Unity::default();
    let amount = outer.property("Vector1", "Amount", json!({}), "Vector1");
    let once = scale(&mut outer, "triple", amount);
    let twice = scale(&mut outer, "triple", once);
    outer.plain("SubGraphOutput <Scaled.value:Vector1", &[twice]);
    outer.save(Layout::New, &path("Assets/Far/Away/Main.shadersubgraph"));

    let mut unity = Unity::default();
    let two = unity.vector(&[2.0]);
    let nine_times = scale(&mut unity, "Main", two);
    let color = scale(&mut unity, "triple", nine_times);
    let file = showing(&mut unity, Layout::New, color).save(Layout::New, &path("Assets/Shaders/Top.shadergraph"));
    let imported = import::unity(&file, &path("main.ron")).unwrap();
    let names: Vec<_> = imported.files().map(|(path, _)| path.file_name().unwrap()).collect();
    assert_eq!(names, ["triple.ron", "Main 2.ron", "main.ron"]);
    assert_close(&color_of(&imported), &[54.0; 3], 1e-4);
}

#[test]
fn keywords_dropdowns_and_connection_tests_choose_as_in_unity() {
    let folder = tempfile::tempdir().unwrap();
    let mut inner = Unity::default();
    let entries = json!([{"displayName": "Low"}, {"displayName": "Mid"}, {"displayName": "High"}]);
    let dropdown = inner.declare("ShaderDropdown", "Quality", json!({"m_Value": 0, "m_Entries": entries}));
    let keyword = inner.declare("ShaderKeyword", "Fancy", json!({"m_Value": 0}));
    let amount = inner.property("Vector1", "Amount", json!({}), "Vector1");
    let lanes = [
        inner.add("Dropdown Low~1 Mid~2 High~3 > Out~", dropdown, &[]),
        inner.add("Keyword On~4 Off~5 > Out~", keyword, &[]),
        inner.plain(
            "BranchOnInputConnection <Input:PropertyConnectionState Connected~6 NotConnected~7 > Out~",
            &[amount],
        ),
    ];
    let all = inner.plain("Vector3 <X:Vector1 <Y:Vector1 <Z:Vector1 > Out:Vector3", &lanes);
    inner.plain("SubGraphOutput <All:Vector3", &[all]);
    inner.save(Layout::New, &folder.path().join("inner.shadersubgraph"));

    for (is_set, expected) in [(true, [2.0, 4.0, 6.0]), (false, [1.0, 5.0, 7.0])] {
        let mut unity = Unity::default();
        unity.declare("ShaderKeyword", "Fancy", json!({"m_Value": u8::from(is_set)}));
        let chosen =
            json!({"m_Dropdowns": ["_Quality"], "m_DropdownSelectedEntries": [if is_set { "Mid" } else { "Low" }]});
        let (wire, slots) =
            (unity.vector(&[0.0]), format!("{}Amount:Vector1 > All:Vector3", if is_set { "<" } else { "" }));
        let color = unity.subgraph("inner", &["Amount"], &slots, chosen, &[wire]);
        let file = showing(&mut unity, Layout::New, color).save(Layout::New, &folder.path().join("Top.shadergraph"));
        assert_close(&color_of(&import::unity(&file, &folder.path().join("top.ron")).unwrap()), &expected, 0.0);
    }
}

#[test]
fn textures_keep_their_settings_or_become_their_default() {
    let folder = tempfile::tempdir().unwrap();
    write_asset(
        &folder.path().join("Assets/Art/found.PNG"),
        b"",
        "  sRGBTexture: 0\n    filterMode: 0\n    wrapU: 2\n",
    );
    write_asset(&folder.path().join("Assets/Art/layers.psd"), b"", "");
    let mut unity = Unity::default();
    let [.., bumps] = [("found", 0), ("layers", 2), ("lost", 1), ("bumps", 0)].map(|(guid, default)| {
        unity.property(
            "Texture2D",
            guid,
            json!({"m_Value": texture_reference(guid), "m_DefaultType": default}),
            "Texture2D",
        )
    });
    let normal = unity.add(
        "SampleTexture2D <Texture:Texture2DInput UV:UV > RGBA:Vector4 R:Vector1",
        json!({"m_TextureType": 1}),
        &[bumps],
    );
    let file =
        showing(&mut unity, Layout::Old, normal).save(Layout::Old, &folder.path().join("Assets/Top.shadergraph"));
    let imported = import::unity(&file, &folder.path().join("out/top.ron")).unwrap();
    let expected = [
        Texture {
            path: "../Assets/Art/found.PNG".into(),
            srgb: false,
            always_srgb: false,
            wrap: Wrap::Mirror,
            filter: Filter::Nearest,
        },
        Texture::new("builtin:grey"),
        Texture::new("builtin:black"),
        Texture { srgb: false, ..Texture::new("builtin:normal") },
    ];
    assert_eq!(
        imported.graph.params.values().map(|param| param.value.clone()).collect::<Vec<_>>(),
        expected.map(Value::Texture)
    );
    let [layers, lost, _] = warnings(&imported)[..] else { panic!("{}", imported.warnings) };
    assert!(layers.contains("layers.psd") && lost.contains("`lost`") && lost.contains("missing"));
}

#[test]
fn what_cannot_be_converted_becomes_a_placeholder() {
    let folder = tempfile::tempdir().unwrap();
    write_asset(&folder.path().join("waves.hlsl"), b"void Waves_float() { /* from the file */ }", "");
    let mut itself = Unity::default();
    let nothing = itself.vector(&[0.0]);
    let again = scale(&mut itself, "itself", nothing);
    itself.plain("SubGraphOutput <Scaled.value:Vector1", &[again]);
    itself.save(Layout::New, &folder.path().join("itself.shadersubgraph"));

    let mut unity = Unity::default();
    let time = unity.plain("Time > Time:Vector1", &[]);
    let typed = json!({"m_Name": "Wobble", "m_SourceType": 1, "m_FunctionBody": "Out = sin(T);\n// */ \"quoted\""});
    let custom = unity.add("CustomFunction <T:Vector1 > Out:Vector3 Image:Texture2D", typed, &[time]);
    unity.plain("SampleTexture2D <Texture:Texture2DInput UV:UV > RGBA:Vector4", &[Out(custom.0, custom.1 - 1)]);
    unity.add("CustomFunction > Out:Vector1", json!({"m_FunctionName": "Waves", "m_FunctionSource": "waves"}), &[]);
    unity.plain("VertexID > Out:Vector1", &[]);
    scale(&mut unity, "lost", time);
    scale(&mut unity, "itself", time);
    let sum = unity.plain("Add <A~ B:DynamicVector=1,2,3,4 > Out~", &[custom]);
    let file = showing(&mut unity, Layout::New, sum).save(Layout::New, &folder.path().join("Top.shadergraph"));
    let imported = import::unity(&file, &folder.path().join("top.ron")).unwrap();

    let unsupported = warnings(&imported).into_iter().filter(|warning| warning.contains("unsupported"));
    assert_eq!(unsupported.count(), 5, "{}", imported.warnings);
    let placeholders: Vec<_> = imported.graph.nodes.values().filter(|node| node.op == "unsupported").collect();
    assert!(
        placeholders[0].text.starts_with("Wobble") && placeholders[0].text.ends_with("Out = sin(T);\n// */ \"quoted\"")
    );
    assert!(
        matches!(placeholders[0].inputs.get("T"), Some(Input::Wire(_)))
            && placeholders[1].text.contains("Waves in waves.hlsl:\nvoid Waves_float() { /* from the file")
    );
    assert_close(&color_of(&imported), &[1.0, 2.0, 3.0], 0.0);
}

fn contents(folder: &Path) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let files = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut files: Vec<_> = files.map(|file| (file.file_name(), std::fs::read(file.path()).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn no_file_that_an_import_uses_is_replaced_even_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write_asset(&at("paint.png"), b"pixels", "");
    scaler(3.0).save(Layout::New, &at("triple.shadersubgraph"));
    let mut unity = Unity::default();
    unity.property("Texture2D", "paint", json!({"m_Value": texture_reference("paint")}), "Texture2D");
    let two = unity.vector(&[2.0]);
    let color = scale(&mut unity, "triple", two);
    showing(&mut unity, Layout::New, color).save(Layout::New, &at("Top.shadergraph"));
    let assert_refused = |destination| {
        let before = contents(folder.path());
        let problem = import::unity(&at("Top.shadergraph"), &at(destination)).unwrap().write(true).unwrap_err();
        assert!(problem.message.contains("overwrite this input") && contents(folder.path()) == before, "{problem}");
    };
    assert_refused("paint.png");
    std::fs::hard_link(at("Top.shadergraph"), at("linked.ron")).unwrap();
    assert_refused("linked.ron");
    std::fs::hard_link(at("triple.shadersubgraph"), at("triple.ron")).unwrap();
    assert_refused("top.ron");
}

#[test]
fn the_command_overwrites_nothing_without_consent() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    scaler(3.0).save(Layout::New, &folder.join("triple.shadersubgraph"));
    let mut unity = Unity::default();
    let two = unity.vector(&[2.0]);
    let color = scale(&mut unity, "triple", two);
    showing(&mut unity, Layout::New, color).save(Layout::New, &folder.join("Top.shadergraph"));
    let run = |more: &[&str]| {
        let (before, output) =
            (contents(folder), fogwire(folder, &[&["import", "Top.shadergraph", "-o"], more].concat()));
        assert!(output.status.success() || contents(folder) == before);
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run(&["top.ron"]), (0, String::new()));
    assert!(fogwire(folder, &["check", "top.ron", "triple.ron"]).status.success());
    assert!(fogwire(folder, &["fmt", "--check", "top.ron", "triple.ron"]).status.success());
    assert!(matches!(run(&["top.ron"]), (1, message) if message.contains("top.ron") && message.contains("--force")));
    // A second graph can share the subgraph, until someone has edited it.
    assert_eq!(run(&["second.ron"]).0, 0);
    std::fs::write(folder.join("triple.ron"), "edited").unwrap();
    assert!(matches!(run(&["third.ron"]), (1, message) if message.contains("triple.ron")));
    assert_eq!(run(&["third.ron", "--force"]).0, 0);
    for source in ["Top.shadergraph", "triple.shadersubgraph", "Top.shadergraph.meta"] {
        assert_eq!(run(&[source, "--force"]).0, 1);
    }
}

#[test]
fn a_placeholder_keeps_each_output_with_its_type() {
    let mut unity = Unity::default();
    let settings = json!({"m_Name": "Shade", "m_SourceType": 1, "m_FunctionBody": "Mask = 1;"});
    let color = unity.add("CustomFunction Color=1 > Color:Vector3 Mask:Vector1 Unread:Vector2", settings, &[]);
    let sum = unity.plain("Add <A~ <B~ > Out~", &[color, Out(color.0, color.1 - 1)]);
    let mut imported = showing(&mut unity, Layout::New, sum).import(Layout::New);
    let project = imported.project();
    let (id, node) = project.graph.nodes.iter().find(|(_, node)| node.op == "unsupported").unwrap();
    let signature = project.source().signature(node).unwrap();
    assert_eq!(Vec::from_iter(signature.outputs.iter().map(|port| port.name.as_str())), ["Color", "Mask", "Unread"]);
    assert_eq!(node.text, "Shade: it is HLSL\nMask = 1;");
    assert_close(&color_of(&imported), &[0.0; 3], 0.0);

    // The user can give each output something better.
    let inputs = &mut imported.graph.nodes[id].inputs;
    inputs.set("gives Color", Value::Vec3([1.0, 2.0, 3.0]).into());
    inputs.set("gives Mask", Value::Float(0.5).into());
    assert_close(&color_of(&imported), &[1.5, 2.5, 3.5], 0.0);
}

#[test]
fn a_function_that_reads_the_main_light_gives_the_scenes() {
    let mut unity = Unity::default();
    let slots = "CustomFunction > Direction:Vector3 Color:Vector3 DistanceAtten:Vector1 ShadowAtten:Vector1";
    let direction = unity.add(slots, json!({"m_FunctionName": "MainLight", "m_FunctionSource": "lost"}), &[]);
    let others = (1..4).map(|later| Out(direction.0, direction.1 - later));
    let product = others.fold(direction, |all, next| unity.plain("Multiply <A~ <B~ > Out~", &[all, next]));
    let imported = showing(&mut unity, Layout::New, product).import(Layout::New);
    let sun = "lights: [Sun(direction: (0, -0.8, 0.6), color: (1, 0.5, 2))], objects: [";
    let color = probe_centre(&mut stage(imported.project(), &PLANE.replace("objects: [", sun)), "out.color");
    assert_close(&color, &[0.0, 0.4, 1.2], 1e-3);
}

#[test]
fn a_graph_that_is_flat_by_nature_opens_on_a_quad() {
    const ELLIPSE: &str = "Ellipse UV:UV Width=1 Height=1 > Out:Vector1";
    const NOISE: &str = "Noise UV:UV Scale=9 > Out:Vector1";
    const RIM: &str = "Fresnel Normal:Normal@2 ViewDir:ViewDirection@2 Power=2 > Out:Vector1";
    const TIME: &str = "Time > Time:Vector1";
    let rows = [
        ("SpriteUnlit", [TIME, RIM], true),
        ("Canvas", [TIME, TIME], true),
        ("Decal", [NOISE, RIM], true),
        ("Unlit", [NOISE, TIME], true),
        ("Lit", [ELLIPSE, TIME], true),
        ("Lit", [NOISE, TIME], false),
        ("Unlit", [ELLIPSE, RIM], false),
        ("Unlit", [TIME, TIME], false),
        ("Unlit", [NOISE, "SceneDepth UV:ScreenPosition > Out:Vector1"], false),
        ("Fullscreen", [ELLIPSE, TIME], false),
    ];
    for (model, nodes, is_flat) in rows {
        let folder = tempfile::tempdir().unwrap();
        let mut inner = Unity::default();
        let first = inner.plain(nodes[0], &[]);
        inner.plain("SubGraphOutput <Out:Vector1", &[first]);
        inner.save(Layout::New, &folder.path().join("inner.shadersubgraph"));
        let mut unity = Unity::default();
        unity.plain(RIM, &[]);
        let sides = [unity.subgraph("inner", &[], "> Out:Vector1", Json::Null, &[]), unity.plain(nodes[1], &[])];
        let sum = unity.plain("Add <A~ <B~ > Out~", &sides);
        unity.finish(Layout::New, model, "<BaseColor:ColorRGB", Json::Null, &[sum]);
        let file = unity.save(Layout::New, &folder.path().join("Top.shadergraph"));
        let scene = import::unity(&file, &folder.path().join("top.ron")).unwrap().graph.settings.scene;
        assert_eq!(scene.as_deref(), is_flat.then_some("builtin:plain/plane"), "{model} {nodes:?}");
    }
}
