//! The structure of the Shader Graph, and how the folder lives in a Unity project.

use super::assets::{Export, class, setting, text};
use super::draw::{Platform, compile};
use super::{BUILT_IN, UNIVERSAL, exported, generate};
use crate::export::{Shipped, awkward};
use crate::support::{builtin, fogwire, nodes, project};
use fogwire::base::{Location, Value as GraphValue};
use fogwire::export::{Options, Target, files};
use fogwire::project::Project;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

fn references<'a>(value: &'a Value, found: &mut BTreeSet<&'a str>) {
    match value {
        Value::Object(fields) if fields.len() == 1 && value["m_Id"].is_string() => {
            _ = found.insert(text(&value["m_Id"]))
        }
        Value::Object(fields) => fields.values().for_each(|field| references(field, found)),
        Value::Array(items) => items.iter().for_each(|item| references(item, found)),
        _ => {}
    }
}

/// What Shader Graph's loader and its validation ask of a file.
fn assert_well_formed(export: &Export) {
    let ids = BTreeSet::from_iter(export.objects[1..].iter().map(|object| text(&object["m_ObjectId"])));
    assert_eq!(ids.len(), export.objects.len() - 1, "two objects have one id");
    let mut referred = BTreeSet::new();
    export.objects.iter().for_each(|object| references(object, &mut referred));
    referred.remove("");
    assert_eq!(referred, ids);
    assert_eq!(class(export.graph()), "GraphData");

    let mut inputs = BTreeSet::new();
    for edge in export.graph()["m_Edges"].as_array().unwrap() {
        let [(_, from), (_, to)] = ["m_OutputSlot", "m_InputSlot"].map(|end| export.end(&edge[end]));
        assert!(from["m_SlotType"] == 1 && to["m_SlotType"] == 0, "{edge}");
        assert!(inputs.insert(text(&to["m_ObjectId"])), "two edges end at {to}");
        let is_cut = [from, to].map(generate::hlsl_type) == ["float4", "float2"];
        assert!(is_cut || generate::hlsl_type(from) == generate::hlsl_type(to), "{from} {to}");
    }
    let is_plain = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    for function in export.objects.iter().filter(|object| class(object) == "CustomFunctionNode") {
        assert!(export.all(&function["m_Slots"]).iter().all(|slot| is_plain(text(&slot["m_DisplayName"]))));
    }
    let mut names = BTreeSet::new();
    for property in export.all(&export.graph()["m_Properties"]) {
        let reference = text(&property["m_OverrideReferenceName"]);
        assert!(is_plain(reference) && names.insert(reference), "{reference}");
        assert!(
            text(&property["m_Name"]).chars().all(|letter| letter.is_alphanumeric() || letter == ' '),
            "{property}"
        );
    }
    let material = fs::read_to_string(export.file("mat").unwrap()).unwrap();
    let used = Vec::from_iter(material.split("guid: ").skip(1).map(|rest| export.file_with_guid(&rest[..32])));
    assert_eq!(used[0], export.file("shadergraph").unwrap());
    assert_eq!(used.len() - 1, export.objects.iter().filter(|object| object["m_Modifiable"] == true).count());
}

/// Also that the code compiles for each of its targets, and for a node's preview, which has none.
#[test]
fn every_graph_is_well_formed_and_is_imported_with_its_settings() {
    let shipped = Shipped::all().filter(|shipped| shipped.name != "bloom_dirt");
    for shipped in shipped.chain(Shipped::blended()) {
        let folder = tempfile::tempdir().unwrap();
        shipped.export(Target::Unity, folder.path()).write().unwrap();
        let export = Export::read(folder.path());
        assert_well_formed(&export);
        let pipeline = if export.find("BuiltInTarget").is_some() { BUILT_IN } else { "SHADERGRAPH_PREVIEW" };
        let defines = [Platform::Texture.defines(), vec![pipeline]].concat();
        compile(&generate::shader(&export, &defines, "").text, "frag", "Fragment");

        let back = folder.path().join("back.ron");
        fogwire::import::unity(&export.file("shadergraph").unwrap(), &back).unwrap().write(false).unwrap();
        let (ours, theirs) = (&shipped.project.graph, Project::load(&Location::new(back)).unwrap().graph);
        let (a, b) = (ours.settings.material, theirs.settings.material);
        assert_eq!((a.domain, a.lit, a.depth_test), (b.domain, b.lit, b.depth_test), "{}", shipped.name);
        assert_eq!((a.blend, a.cull), (b.blend, b.cull), "{}", shipped.name);
        // Each material comes back as a preset, named after its file.
        let graph_file = export.file("shadergraph").unwrap();
        let stem = graph_file.file_stem().unwrap().to_str().unwrap();
        let presets = ours.presets.keys().map(|name| (Some(name.as_str()), format!("{stem}{name}")));
        for (preset, material) in presets.chain([(None, stem.to_owned())]) {
            let letters = |name: &str| name.to_lowercase().replace([' ', '_'], "");
            let imported = theirs.presets.keys().find(|name| letters(name) == letters(&material));
            assert!(imported.is_some() || preset.is_none(), "{} has lost {material}", shipped.name);
            let values = theirs.values_under(imported.map(|name| name.as_str()));
            for (name, value) in ours.values_under(preset).iter().filter(|(_, it)| !it.components().is_empty()) {
                let same = values.iter().find(|(other, _)| other.to_lowercase().replace(' ', "_") == *name);
                let (other, same) = same.unwrap_or_else(|| panic!("{} has lost `{name}`", shipped.name));
                crate::support::assert_close(same.components(), value.components(), 1e-5);
                let has_range = theirs.params[other].range == ours.params[name].range;
                assert!(!matches!(value, GraphValue::Float(_)) || has_range, "{name}");
            }
        }
    }
}

#[test]
fn awkward_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    assert_well_formed(&exported(&awkward(), folder.path()));
}

#[test]
fn what_unity_cannot_do_is_refused_on_its_node() {
    let refusal = |project: &Project| {
        let options = Options { target: Target::Unity, ..Options::default() };
        let problem = files(project, &options, Path::new("out")).unwrap_err().0.remove(0);
        (project.graph.nodes[problem.node().unwrap()].op.to_string(), problem.to_string())
    };
    let (op, message) = refusal(&builtin("bloom_dirt"));
    assert!(op == "bloom" && message.contains("URP keeps its bloom"), "{message}");

    let mut entries = String::from(r#""sum0": (op: "vertex_color"),"#);
    for index in 1..=8 {
        entries += &format!(
            r#""own{index}": (op: "add", inputs: {{"a": Wire("sum0"), "b": Float({index})}}),
            "vertex{index}": (op: "per_vertex", inputs: {{"x": Wire("own{index}")}}),
            "sum{index}": (op: "add", inputs: {{"a": Wire("sum{}"), "b": Wire("vertex{index}")}}),"#,
            index - 1
        );
    }
    let (op, message) = refusal(&nodes(&(entries + r#""out": (op: "output", inputs: {"color": Wire("sum8")})"#)));
    assert!(op == "per_vertex" && message.contains("32 components"), "{message}");
}

#[test]
fn render_state_follows_what_the_graph_reads_and_discards() {
    let state = |material: &str, node: &str, more: &str| {
        let folder = tempfile::tempdir().unwrap();
        let graph = project(&format!(
            r#"(version: 1, material: ({material}), nodes: {{"it": (op: "{node}"),
            "out": (op: "output", inputs: {{"color": Wire("it"), {more}}})}})"#
        ));
        let export = exported(&graph, folder.path());
        let target = export.find("UniversalTarget").unwrap();
        let material = fs::read_to_string(export.file("mat").unwrap()).unwrap();
        let queue = material.lines().find_map(|line| line.strip_prefix("  m_CustomRenderQueue: ")).unwrap();
        let settings = ["m_SurfaceType", "m_ZWriteControl", "m_AlphaClip", "m_CastShadows"].map(|key| &target[key]);
        let keywords = export.graph()["m_Keywords"].as_array().unwrap().len();
        format!(
            "{} queue {queue}, {keywords} keywords, Built-In {}",
            serde_json::json!(settings),
            export.find("BuiltInTarget").is_some()
        )
    };
    assert_eq!(state("", "uv", ""), "[0,0,false,true] queue -1, 0 keywords, Built-In true");
    assert_eq!(state("", "scene_color", ""), "[1,1,false,true] queue -1, 0 keywords, Built-In false");
    assert_eq!(state("blend: Alpha, order: 3", "uv", ""), "[1,0,false,false] queue 3003, 0 keywords, Built-In true");
    assert_eq!(state("", "main_light_shadow", ""), "[0,0,false,true] queue -1, 2 keywords, Built-In false");
    let clip = r#""alpha": Wire("it"), "alpha_clip": Float(0.5)"#;
    assert_eq!(state("order: -1", "uv", clip), "[0,0,true,true] queue 2449, 0 keywords, Built-In true");
}

#[test]
fn two_exports_share_a_shader() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] =
        ["layered_fog", "lighthouse_beam"].map(|name| exported(&builtin(name), &folder.path().join(name)));
    let other = fs::read_to_string(first.file("hlsl").unwrap()).unwrap();
    let defines = [Platform::Texture.defines(), vec![UNIVERSAL]].concat();
    compile(&generate::shader(&second, &defines, &other.repeat(2)).text, "frag", "Fragment");
}

#[test]
fn guids_differ_between_folders_and_survive_a_move_and_another_checkout() {
    let root = tempfile::tempdir().unwrap();
    let guids = |path: &str| {
        let export = exported(&builtin("lighthouse_beam"), &root.path().join(path));
        assert_well_formed(&export);
        let metas = export.files().filter(|path| path.extension().unwrap() == "meta");
        BTreeSet::from_iter(metas.map(|meta| setting(&meta.with_extension(""), "guid")))
    };
    let first = guids("mine/Assets/Beam");
    assert_eq!(first.len(), 6);
    assert_eq!(guids("yours/Assets/Beam"), first);
    assert!(guids("mine/Assets/Other/Beam").is_disjoint(&first));
    fs::rename(root.path().join("mine/Assets/Beam"), root.path().join("mine/Assets/Moved")).unwrap();
    assert_eq!(guids("mine/Assets/Moved"), first);
}

#[test]
fn what_unity_saved_again_is_kept_until_the_export_has_news_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = |wrap: &str, more: &[&str]| {
        let graph = format!(
            r#"(version: 1, params: {{"image": (value: Texture(path: "builtin:noise", wrap: {wrap}))}}, nodes: {{
            "read": (op: "texture_sample", inputs: {{"texture": Param("image")}}),
            "out": (op: "output", inputs: {{"color": Wire("read")}})}})"#
        );
        fs::write(folder.path().join("rock.ron"), graph).unwrap();
        fogwire(folder.path(), &[&["export", "rock.ron", "--target", "unity", "-o", "out"], more].concat())
    };
    assert!(run("Repeat", &[]).status.success());
    let saved = ["out/Rock.mat", "out/Rock_image.png.meta"].map(|name| folder.path().join(name));
    for path in &saved {
        fs::write(path, fs::read_to_string(path).unwrap() + "  addedByUnity: 1\n").unwrap();
    }
    let kept = || saved.each_ref().map(|path| fs::read_to_string(path).unwrap().contains("addedByUnity"));
    assert!(run("Repeat", &[]).status.success());
    assert_eq!(kept(), [true; 2]);

    let refused = run("Clamp", &[]);
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(!refused.status.success() && message.contains("Rock_image.png.meta") && !message.contains("Rock.mat"));
    assert!(run("Clamp", &["--force"]).status.success());
    assert_eq!(setting(&folder.path().join("out/Rock_image.png"), "wrapU"), "1");
}

#[test]
fn toggles_whole_numbers_choices_and_groups_are_unitys_own() {
    let folder = tempfile::tempdir().unwrap();
    crate::export::export(&crate::discrete::styled(), Target::Unity, folder.path()).write().unwrap();
    let export = Export::read(folder.path());
    assert_well_formed(&export);
    let properties = export.all(&export.graph()["m_Properties"]);
    assert!(class(properties[0]) == "BooleanShaderProperty" && properties[0]["m_Value"] == false);
    assert!(properties[1]["m_FloatType"] == 2 && properties[2]["m_FloatType"] == 3 && properties[2]["m_Value"] == 1.0);
    assert_eq!(properties[2]["m_EnumNames"], serde_json::json!(["Soft", "Hard", "Choice 2 Dots P", "Self"]));
    let categories = export.all(&export.graph()["m_CategoryData"]);
    let members = |index: usize| {
        Vec::from_iter(export.all(&categories[index]["m_ChildObjectList"]).iter().map(|child| text(&child["m_Name"])))
    };
    assert!(categories[1]["m_Name"] == "Flat look" && members(0) == ["Bands"] && members(1) == ["Glow", "Style"]);
}
