//! `.mat` files: their values as defaults and presets, variants, keywords, tiling and render state.

use super::fixture::{LAYOUTS, Layout, Out, Unity, texture_reference, warnings, write_asset};
use crate::nodes::rig::decode_srgb;
use crate::scene::photoshop::Photoshop;
use crate::support::{PLANE, assert_close, fogwire, probe_centre, program, stage};
use fogwire::base::{Texture, Value, Wrap};
use fogwire::document::{Blend, Cull, Material};
use fogwire::import::{self, Imported};
use serde_json::{Value as Json, json};
use std::path::PathBuf;

/// A Unity project whose graph has the GUID `Water`.
struct Project(tempfile::TempDir);

impl Project {
    fn with(unity: &Unity, layout: Layout) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        unity.save(layout, &project.path("Shaders/Water.shadergraph"));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("Assets").join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write_asset(&self.path(name), bytes.as_ref(), "");
    }

    fn try_import(&self, name: &str) -> Result<Imported, String> {
        import::unity(&self.path(name), &self.0.path().join("water.ron")).map_err(|problem| problem.to_string())
    }

    fn import(&self, name: &str) -> Imported {
        self.try_import(name).unwrap()
    }

    /// The result of importing a material with this text.
    fn material(&self, text: &str) -> Imported {
        self.write("One.mat", text);
        self.import("One.mat")
    }
}

/// A material of the graph. `fields` and `saved` are lines of the object and of its saved properties.
fn material(fields: &str, saved: &str) -> String {
    let indented = |text: &str, by: &str| String::from_iter(text.lines().map(|line| format!("{by}{line}\n")));
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &-40\nMonoBehaviour:\n  m_Name: \n--- !u!21 &2100000\n\
        Material:\n  m_Name: Any\n  m_Shader: {{fileID: -6465566751694194690, guid: Water,\n    type: 3}}\n{}  \
        m_SavedProperties:\n{}--- !u!114 &66\nMonoBehaviour:\n  version: 5\n",
        indented(fields, "  "),
        indented(saved, "    "),
    )
}

fn floats(entries: &[(&str, f32)]) -> String {
    String::from_iter(
        ["m_Floats:\n".into()].into_iter().chain(entries.iter().map(|(name, x)| format!("- {name}: {x}\n"))),
    )
}

fn slot(name: &str, guid: &str, [x, y, u, v]: [f32; 4]) -> String {
    let texture = if guid.is_empty() { "fileID: 0".into() } else { format!("fileID: 2800000, guid: {guid}, type: 3") };
    format!(
        "- {name}:\n    m_Texture: {{{texture}}}\n    m_Scale: {{x: {x}, y: {y}}}\n    m_Offset: {{x: {u}, y: {v}}}\n"
    )
}

fn showing(mut unity: Unity, layout: Layout, color: Out) -> Unity {
    unity.finish(layout, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[color]);
    unity
}

/// Its colour is `Depth`.
fn water(layout: Layout) -> Unity {
    let mut unity = Unity::default();
    let slider = json!({"m_Value": 0.25, "m_FloatType": 1, "m_RangeValues": {"x": 0, "y": 1}});
    let depth = unity.property("Vector1", "Depth", slider, "Vector1");
    unity.declare("Vector1ShaderProperty", "Waves", json!({"m_FloatType": 2, "m_OverrideReferenceName": "_Count"}));
    unity.declare("BooleanShaderProperty", "Foam", json!({}));
    unity.declare("Vector2ShaderProperty", "Flow", json!({}));
    unity.declare("ColorShaderProperty", "Tint", json!({}));
    unity.declare("ColorShaderProperty", "Glow", json!({"m_ColorMode": 1}));
    unity.declare("Vector1ShaderProperty", "Global", json!({"m_Value": 7, "m_GeneratePropertyBlock": false}));
    showing(unity, layout, depth)
}

const VERSION_3: &str = "serializedVersion: 3\nm_TexEnvs: []\nm_Ints:\n- _Count: 3\nm_Floats:\n- _Depth: 2\n- _Foam: 1\n\
    - _Global: 1\n- _Unused: -Infinity\n- _Waves: 9\nm_Colors:\n- _Flow: {r: 0.5, g: -2e-1, b: 9, a: 9}\n\
    - _Glow: {r: 4, g: 0.5, b: 0,\n    a: 1}\n- _Tint: {r: 0.5, g: 1, b: 0, a: 0.5}";

/// The same values in version 2, where each entry starts with `lead`.
fn version_2(lead: &str) -> String {
    let list = |entries: &[(&str, &str)]| {
        String::from_iter(
            entries.iter().map(|(name, value)| format!("{lead}first:\n      name: {name}\n    second: {value}\n")),
        )
    };
    let colors = [
        ("_Flow", "{r: 0.5, g: -0.2, b: 9, a: 9}"),
        ("_Glow", "{r: 4, g: 0.5, b: 0, a: 1}"),
        ("_Tint", "{r: 0.5, g: 1, b: 0, a: 0.5}"),
    ];
    let numbers = list(&[("_Count", "3"), ("_Depth", "2"), ("_Foam", "1")]);
    format!("serializedVersion: 2\nm_TexEnvs: {{}}\nm_Floats:\n{numbers}m_Colors:\n{}", list(&colors))
}

fn defaults(imported: &Imported) -> Vec<Value> {
    imported.graph.params.values().map(|param| param.value.clone()).collect()
}

fn color_of(imported: &Imported) -> Vec<f32> {
    imported.write(true).unwrap();
    probe_centre(&mut stage(imported.project(), PLANE), "out.color")
}

#[test]
fn a_materials_values_are_the_defaults_in_every_layout() {
    let expected = [
        Value::Float(2.0),
        Value::Int(3),
        Value::Bool(true),
        Value::Vec2([0.5, -0.2]),
        Value::Color([decode_srgb(0.5), 1.0, 0.0, 0.5]),
        Value::Color([4.0, 0.5, 0.0, 1.0]),
        Value::Float(7.0),
    ];
    let plain = material("", VERSION_3);
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let texts = [plain, windows, material("", &version_2("  - ")), material("", &version_2("  data:\n    "))];
    for layout in LAYOUTS {
        let project = Project::with(&water(layout), layout);
        for text in &texts {
            let imported = project.material(text);
            assert_eq!(defaults(&imported), expected, "{text}");
            assert_eq!(imported.graph.params[0].range, Some((0.0, 2.0)));
            assert!(imported.graph.presets.is_empty() && warnings(&imported).is_empty());
        }
    }
}

#[test]
fn a_reference_name_that_is_not_saved_comes_from_the_guid() {
    let mut unity = Unity::default();
    let fields =
        json!({"m_DefaultReferenceName": "", "m_Guid": {"m_GuidSerialized": "d9f67976-2ccc-472a-ba1a-be59098e7394"}});
    unity.declare("Vector1ShaderProperty", "Speed", fields);
    unity.finish(Layout::Old, "Unlit", "BaseColor:ColorRGB", Json::Null, &[]);
    // The name that Unity saved for a property with this GUID.
    let imported = Project::with(&unity, Layout::Old).material(&material("", &floats(&[("Vector1_338070E0", 5.0)])));
    assert_eq!(defaults(&imported), [Value::Float(5.0)]);
}

#[test]
fn a_graph_opens_on_a_material_and_has_the_others_as_presets() {
    let project = Project::with(&water(Layout::New), Layout::New);
    project.write("Shaders/Untouched.mat", material("", &floats(&[("_Depth", 0.25)])));
    project.write("Shaders/Calm.mat", material("", &floats(&[("_Depth", 0.5), ("_Foam", 1.0)])));
    project.write("Far/calm.MAT", material("", &floats(&[("_Depth", 0.125)])));
    project.write("Far/Deep Water.mat", material("", &floats(&[("_Depth", 0.75), ("_Count", 2.0)])));
    project.write("Far/Rock.mat", material("", VERSION_3).replace("guid: Water", "guid: Rock"));
    project.write("Far/Torn.mat", material("", "<<<<<<< ours").replace("    <<<", "<<<"));
    let presets = |imported: &Imported| {
        let lines = imported.graph.presets.iter().map(|(name, values)| format!("{name}: {values:?}"));
        lines.collect::<Vec<_>>()
    };

    let imported = project.import("Shaders/Water.shadergraph");
    assert_close(&color_of(&imported), &[0.75; 3], 0.0);
    let expected = [
        r#"Calm: {"Depth": Float(0.5), "Waves": Int(0), "Foam": Bool(true)}"#,
        r#"calm 2: {"Depth": Float(0.125), "Waves": Int(0)}"#,
        "Deep Water: {}",
        r#"Untouched: {"Depth": Float(0.25), "Waves": Int(0)}"#,
    ];
    assert_eq!(presets(&imported), expected);
    let report = imported.warnings.to_string();
    assert!(warnings(&imported).len() == 1 && report.contains("Torn.mat") && report.contains("merge conflict"));

    let output = fogwire(project.0.path(), &["import", "Assets/Shaders/Calm.mat", "-o", "calm.ron"]);
    assert!(output.status.success() && fogwire(project.0.path(), &["check", "calm.ron"]).status.success());
    let calm = project.import("Shaders/Calm.mat");
    assert_eq!(Vec::from_iter(calm.graph.presets.keys()), ["calm", "Deep Water", "Untouched"]);
    assert_eq!(calm.graph.params[0].value, Value::Float(0.5));
    assert!(import::unity(&project.path("Shaders/Calm.mat"), &project.path("Far/Rock.mat")).is_err());
}

#[test]
fn a_variant_inherits_what_it_does_not_change_and_what_is_locked() {
    let project = Project::with(&water(Layout::New), Layout::New);
    let child_of = |parent: &str, saved: &[(&str, f32)]| {
        let text = material(&format!("m_Parent: {{fileID: 2100000, guid: {parent}, type: 2}}"), &floats(saved));
        text.replace("guid: Water", "guid: Stale")
    };
    project.write("Base.mat", material("m_Parent: {fileID: 0}\nm_LockedProperties: _Tint _Foam", VERSION_3));
    project.write("Child.mat", child_of("Base", &[("_Depth", 0.5), ("_Count", 4.0)]));
    project.write("Grandchild.mat", child_of("Child", &[("_Count", 5.0), ("_Foam", 0.0)]));
    let imported = project.import("Grandchild.mat");
    assert_eq!(
        defaults(&imported)[..4],
        [Value::Float(0.5), Value::Int(5), Value::Bool(true), Value::Vec2([0.5, -0.2])]
    );
    assert_eq!(Vec::from_iter(imported.graph.presets.keys()), ["Base", "Child"]);

    let orphan = project.material(&child_of("Lost", &[("_Count", 6.0)]).replace("Stale", "Water"));
    assert_eq!(defaults(&orphan)[..2], [Value::Float(0.25), Value::Int(6)]);
    assert!(warnings(&orphan)[0].contains("parent material is missing"));
    project.write("Loop.mat", child_of("Loop", &[]));
    assert!(project.try_import("Loop.mat").unwrap_err().contains("cycle"));
}

#[test]
fn keywords_and_enums_are_toggles_and_choices() {
    let mut unity = Unity::default();
    let entries =
        json!([{"displayName": "Low", "referenceName": "LOW"}, {"displayName": "Very high", "referenceName": "TOP"}]);
    let quality = unity.declare("ShaderKeyword", "Quality", json!({"m_KeywordType": 1, "m_Entries": entries}));
    let rain = unity.declare("ShaderKeyword", "Rain", json!({"m_OverrideReferenceName": "_RAIN_ON", "m_Value": 1}));
    let sides = json!({"m_FloatType": 3, "m_Value": 3, "m_EnumNames": ["Three", "Six"], "m_EnumValues": [3, 6]});
    let lanes = [
        unity.add("Keyword Low~1 Very_high~2 > Out~", quality, &[]),
        unity.add("Keyword On~4 Off~5 > Out~", rain, &[]),
        unity.property("Vector1", "Sides", sides, "Vector1"),
    ];
    let all = unity.plain("Vector3 <X:Vector1 <Y:Vector1 <Z:Vector1 > Out:Vector3", &lanes);
    let project = Project::with(&showing(unity, Layout::New, all), Layout::New);
    let rows = [
        ("m_ValidKeywords: []", &[][..], [1.0, 4.0, 3.0]),
        ("m_ValidKeywords: []", &[("_RAIN", 0.0), ("_Quality", 1.0), ("_Sides", 6.0)], [2.0, 5.0, 6.0]),
        ("m_ValidKeywords:\n- _Quality_TOP\n- _RAIN_ON", &[("_RAIN", 0.0), ("_Quality", 0.0)], [2.0, 4.0, 3.0]),
        ("m_ShaderKeywords: _OTHER\n  _Quality_TOP", &[("_RAIN", 0.0)], [2.0, 5.0, 3.0]),
    ];
    for (keywords, numbers, expected) in rows {
        assert_close(&color_of(&project.material(&material(keywords, &floats(numbers)))), &expected, 0.0);
    }
    let expected = [Value::Choice("Very high".into()), Value::Bool(false), Value::Choice("Three".into())];
    let imported = project.import("One.mat");
    assert_eq!(defaults(&imported), expected);
    assert_eq!(imported.graph.nodes.values().filter(|node| node.op == "switch").count(), 2);
}

#[test]
fn categories_are_groups_in_their_order() {
    let mut unity = water(Layout::New);
    unity.category("", &["Foam"]);
    unity.category("Colours", &["Glow", "Tint"]);
    let params = unity.import(Layout::New).graph.params;
    let groups = Vec::from_iter(params.iter().take(4).map(|(name, param)| (name.as_str(), param.group.as_str())));
    assert_eq!(groups, [("Foam", ""), ("Glow", "Colours"), ("Tint", "Colours"), ("Depth", "")]);
}

#[test]
fn presets_have_their_own_textures() {
    let mut unity = Unity::default();
    let fields = json!({"m_Value": texture_reference("lost"), "m_DefaultType": 1});
    let bumps = unity.property("Texture2D", "Bumps", fields, "Texture2D");
    let sample = "SampleTexture2D <Texture:Texture2DInput UV:UV > RGBA:Vector4 R:Vector1";
    let normal = unity.add(sample, json!({"m_TextureType": 1}), &[bumps]);
    let project = Project::with(&showing(unity, Layout::New, normal), Layout::New);
    write_asset(&project.path("Art/ripples.psd"), &Photoshop::rgb(&[&[0.5][..]; 3]).bytes(), "    wrapU: 1\n");
    project.write("Art/print.psd", Photoshop { mode: 4, ..Photoshop::rgb(&[&[0.5][..]; 4]) }.bytes());
    for (name, guid) in [("Empty", ""), ("Print", "print"), ("Rippled", "ripples")] {
        let slots = slot("_Bumps", guid, [1.0, 1.0, 0.0, 0.0]);
        project.write(&format!("{name}.mat"), material("", &format!("m_TexEnvs:\n{slots}")));
    }
    let imported = project.import("Empty.mat");
    let as_normals = |path: &str| Texture { srgb: false, ..Texture::new(path) };
    assert_eq!(defaults(&imported), [Value::Texture(as_normals("builtin:black"))]);
    let ripples = Value::Texture(Texture { wrap: Wrap::Clamp, ..as_normals("Assets/Art/ripples.psd") });
    assert_eq!(imported.graph.presets["Rippled"]["Bumps"], ripples);
    // No material uses the graph's own texture, so it is not missed.
    assert!(matches!(warnings(&imported)[..], [only] if only.contains("print.psd") && only.contains("CMYK")));
    assert_eq!(defaults(&project.import("Shaders/Water.shadergraph")), [ripples]);
}

#[test]
fn tiling_and_offset_follow_a_texture_into_subgraphs() {
    const SAMPLE: &str = "SampleTexture2D <Texture:Texture2DInput UV:UV > R:Vector1 G:Vector1";
    let mut inner = Unity::default();
    let given = inner.property("Texture2D", "Image", json!({}), "Texture2D");
    let red = inner.plain(SAMPLE, &[given]);
    inner.plain("SubGraphOutput <Red:Vector1", &[red]);

    let mut unity = Unity::default();
    let ramp = unity.property("Texture2D", "Ramp", json!({"useTilingAndOffset": true}), "Texture2D");
    unity.declare("Vector4ShaderProperty", "Ramp_ST", json!({"m_GeneratePropertyBlock": false}));
    let bare = unity.plain("SplitTextureTransform <In:Texture2DInput > TextureOnly:Texture2D Tiling:Vector2", &[ramp]);
    let mut through =
        |texture| unity.subgraph("inner", &["Image"], "<Image:Texture2DInput > Red:Vector1", Json::Null, &[texture]);
    let lanes = [through(ramp), through(bare), unity.plain(SAMPLE, &[ramp])];
    let all = unity.plain("Vector3 <X:Vector1 <Y:Vector1 <Z:Vector1 > Out:Vector3", &lanes);
    let project = Project::with(&showing(unity, Layout::New, all), Layout::New);
    inner.save(Layout::New, &project.path("inner.shadersubgraph"));
    // Its red is its U.
    let row = Vec::from_iter((0..64).map(|x| (x as f32 + 0.5) / 64.0));
    write_asset(&project.path("ramp.psd"), &Photoshop::rgb(&[&row[..]; 3]).bytes(), "    sRGBTexture: 0\n");
    let transform = [0.5, 2.0, 0.125, 0.25];
    let imported = project.material(&material("", &format!("m_TexEnvs:\n{}", slot("_Ramp", "ramp", transform))));
    assert_close(&color_of(&imported), &[0.375, 0.5, 0.375], 0.01);
    assert_eq!(defaults(&imported)[1..], [Value::Vec2([0.5, 2.0]), Value::Vec2([0.125, 0.25]), Value::Vec4(transform)]);
}

#[test]
fn a_material_overrides_render_state_only_where_the_graph_allows() {
    let plain = Material::default();
    let glowing = Material { blend: Blend::Additive, cull: Cull::Off, order: 20, ..plain };
    let universal = [("_Surface", 1.0), ("_Blend", 2.0), ("_Cull", 0.0), ("_AlphaClip", 1.0)];
    let built_in = [("_BUILTIN_Surface", 1.0), ("_BUILTIN_Blend", 2.0), ("_BUILTIN_CullMode", 0.0)];
    let high_definition = [("_SurfaceType", 1.0), ("_BlendMode", 1.0), ("_DoubleSidedEnable", 1.0)];
    let rows = [
        ("UniversalTarget", false, &universal[..], plain, false),
        ("UniversalTarget", true, &universal, glowing, true),
        ("BuiltInTarget", true, &universal, plain, false),
        ("BuiltInTarget", true, &built_in, glowing, false),
        ("HDTarget", false, &high_definition, glowing, false),
    ];
    for (target, allows, numbers, expected, clips) in rows {
        let mut unity = Unity::default();
        let state = json!({"m_Type": target, "m_AllowMaterialOverride": allows});
        unity.finish(Layout::New, "Unlit", "BaseColor:ColorRGB Alpha=0.25 AlphaClipThreshold=0.5", state, &[]);
        let project = Project::with(&unity, Layout::New);
        project.write("Usual.mat", material("m_CustomRenderQueue: -1", "m_Floats: []"));
        let imported = project.material(&material("m_CustomRenderQueue: 3020", &floats(numbers)));
        assert_eq!(imported.graph.settings.material, expected, "{target}");
        assert_eq!(imported.graph.nodes["out"].inputs.get("alpha_clip").is_some(), clips);
        assert_eq!(imported.warnings.to_string().contains("Usual.mat"), expected != plain);
    }
}

#[test]
fn materials_that_cannot_be_imported_say_why() {
    let project = Project::with(&water(Layout::New), Layout::New);
    project.write("Toon.shader", "Shader \"Toon\" {}");
    let sound = material("", VERSION_3);
    let rows = [
        (sound.replace("guid: Water", "guid: 0000000000000000f000000000000000"), "built into Unity"),
        (sound.replace("guid: Water", "guid: 12ab"), "no `.meta` file has the GUID 12ab"),
        (sound.replace("guid: Water", "guid: Toon"), "Toon.shader, is not a graph"),
        (sound.replace("guid: Water,", ""), "has no shader"),
        (sound.replace("_Depth: 2", "_Depth: deep"), "line 17 has `deep` where a number belongs"),
        (sound[..sound.find("b: 9").unwrap()].into(), "line 23 is not closed"),
        (sound[..sound.find("m_Saved").unwrap()].into(), "cut short"),
        ("\0\0\0\u{16}2021.3.1f1\0".into(), "binary"),
        ("version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("newmtl stone".into(), "not a Unity material"),
        (String::new(), "empty"),
    ];
    for (text, cause) in rows {
        project.write("Bad.mat", text);
        let report = project.try_import("Bad.mat").map(drop).unwrap_err();
        assert!(report.contains("Bad.mat") && report.contains(cause), "{report}");
    }
    assert!(project.try_import("Absent.mat").unwrap_err().contains("cannot read the material"));
}

#[test]
fn a_graphs_binary_material_is_named() {
    let project = Project::with(&water(Layout::New), Layout::New);
    std::fs::write(project.path("Shaders/Water.shadergraph.meta"), format!("guid: {}", "12ab".repeat(8))).unwrap();
    project.write("Packed.mat", [&[0; 9][..], &[0x21, 0xba].repeat(8)].concat());
    project.write("Unrelated.mat", [0; 40]);
    let report = project.import("Shaders/Water.shadergraph").warnings.to_string();
    assert!(report.contains("Packed.mat") && report.contains("Force Text") && !report.contains("Unrelated"));
}

#[test]
fn a_fuzzed_material_is_refused_or_gives_a_graph_without_errors() {
    let project = Project::with(&water(Layout::New), Layout::New);
    let textured = material("m_ValidKeywords:\n- A", &format!("m_TexEnvs:\n{}", slot("_Tint", "Water", [1.0; 4])));
    let samples = [material("", VERSION_3), material("", &version_2("  data:\n    ")), textured];
    crate::fuzz::fuzz(&samples.each_ref().map(String::as_str), 400, |text| {
        project.write("One.mat", text);
        match project.try_import("One.mat") {
            Ok(imported) => assert!(!program(&imported.project()).problems.has_errors()),
            Err(report) => assert!(report.contains("One.mat")),
        }
    });
}
