//! The Export dialog, and importing from Unity.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE};
use crate::samples::GLOW;
use egui::Key;
use fogwire::export::Target;

impl Harness {
    fn confirm_export(&mut self) {
        self.key(NONE, Key::Enter);
        self.finish_work();
    }
}

#[test]
fn every_target_is_exported_from_the_dialog() {
    let mut app = Harness::with_graph(GLOW);
    for target in Target::ALL {
        let file = app.path(target.name()).with_added_extension(target.extension().unwrap_or_default());
        app.key(CTRL, Key::E);
        app.type_text(target.name());
        app.click_text(target.label());
        app.confirm_export();
        assert!(file.exists() && !app.editor.is_asking(), "{file:?}");
    }
}

#[test]
fn an_export_holds_unsaved_edits_and_is_repeated_on_save_until_that_is_switched_off() {
    let mut app = Harness::with_graph(GLOW);
    let rename = |app: &mut Harness, from, to| {
        app.double_click(app.in_panel(from));
        app.enter(to);
    };
    rename(&mut app, "strength", "first");
    app.key(CTRL, Key::E);
    app.type_text("shader");
    app.confirm_export();
    assert!(app.read("shader.wgsl").contains("first: f32"));

    rename(&mut app, "first", "second");
    app.key(CTRL, Key::S);
    app.finish_work();
    assert!(app.read("shader.wgsl").contains("second: f32"));

    app.key(CTRL, Key::E);
    app.click_text("Export again on every save");
    app.confirm_export();
    rename(&mut app, "second", "third");
    app.key(CTRL, Key::S);
    app.finish_work();
    assert!(app.read("shader.wgsl").contains("second: f32"));
    app.key(CTRL_SHIFT, Key::E);
    app.finish_work();
    assert!(app.read("shader.wgsl").contains("third: f32"));
}

#[test]
fn an_export_asks_before_replacing_a_file_and_writes_nothing_for_a_broken_graph() {
    let mut app = Harness::with_graph(&GLOW.replace("multiply", "multiplu"));
    app.write("graph.wgsl", "written by hand");
    app.key(CTRL, Key::E);
    assert!(app.shows("Mend this first"));
    app.confirm_export();
    app.click_text("Replace");
    app.finish_work();
    assert!(app.shows("Exporting failed") && app.shows("did you mean `multiply`?"));
    assert_eq!(app.read("graph.wgsl"), "written by hand");
}

#[test]
fn the_dialog_tells_why_a_target_refuses_the_graph_and_leads_to_the_node() {
    let mut app = Harness::with_graph(
        r#"(version: 1, nodes: {"culprit": (op: "scene_color"), "out": (op: "output", inputs: {"offset": Wire("culprit")})})"#,
    );
    app.key(CTRL, Key::E);
    app.finish_work();
    assert!(!app.shows("cannot take this graph"));
    app.click_text(Target::Bevy.label());
    assert!(app.shows("cannot take this graph") && app.shows("needed per vertex"));
    app.confirm_export();
    assert!(app.shows("cannot take this graph") && !app.path("graph").exists());
    app.click_text("culprit");
    assert!(!app.editor.is_asking());
    app.key(NONE, Key::Delete);
    app.key(CTRL, Key::S);
    app.finish_work();
    assert!(!app.read("graph.ron").contains("culprit"));
}

#[test]
fn the_dialog_comes_back_when_a_name_will_not_do() {
    let mut app = Harness::with_graph(GLOW);
    app.write("graph.json", "someone's data");
    app.key(CTRL, Key::E);
    app.confirm_export();
    assert!(app.shows("Replace your files?") && app.shows("graph.json"));
    app.key(NONE, Key::Enter);
    app.type_text("another");
    app.confirm_export();
    assert!(app.path("another.wgsl").exists() && app.read("graph.json") == "someone's data");
}

#[test]
fn browsing_chooses_the_folder_of_an_export() {
    let mut app = Harness::with_graph(GLOW);
    app.write("shaders/keep", "");
    app.key(CTRL, Key::E);
    for text in ["Browse…", "shaders", "Open"] {
        app.click_text(text);
    }
    app.confirm_export();
    assert!(app.path("shaders/graph.wgsl").exists() && !app.editor.is_asking());
}

/// An unlit Unity graph with a constant colour, and a node that no importer can know.
const UNITY: &str = r#"
{"m_Type": "UnityEditor.ShaderGraph.GraphData", "m_Properties": [], "m_Edges": [],
 "m_Nodes": [{"m_Id": "block"}, {"m_Id": "odd"}], "m_ActiveTargets": [{"m_Id": "target"}]}

{"m_Type": "UnityEditor.ShaderGraph.BlockNode", "m_ObjectId": "block", "m_Slots": [{"m_Id": "slot"}],
 "m_SerializedDescriptor": "SurfaceDescription.BaseColor"}

{"m_Type": "UnityEditor.ShaderGraph.Vector3MaterialSlot", "m_ObjectId": "slot", "m_Id": 0, "m_SlotType": 0,
 "m_DisplayName": "Base Color", "m_ShaderOutputName": "BaseColor", "m_Value": {"x": 0.25, "y": 0.5, "z": 1.0}}

{"m_Type": "Studio.OddNode", "m_ObjectId": "odd", "m_Slots": [{"m_Id": "out"}]}

{"m_Type": "UnityEditor.ShaderGraph.Vector1MaterialSlot", "m_ObjectId": "out", "m_Id": 0, "m_SlotType": 1,
 "m_DisplayName": "Out", "m_ShaderOutputName": "Out", "m_Value": 0.0}

{"m_Type": "UnityEditor.ShaderGraph.UniversalTarget", "m_ObjectId": "target", "m_ActiveSubTarget": {"m_Id": "unlit"}}

{"m_Type": "UnityEditor.ShaderGraph.UniversalUnlitSubTarget", "m_ObjectId": "unlit"}
"#;

#[test]
fn a_unity_graph_is_imported_from_the_menu_or_by_dropping_it() {
    let mut app = Harness::new();
    app.write("Tint.shadergraph", UNITY);
    for text in ["File", "Import from Unity…", "Tint.shadergraph", "Open", "Save"] {
        app.click_text(text);
    }
    app.finish_work();
    assert!(app.shows("unsupported") && app.title == "Tint.ron - Fogwire", "{:?}", app.words());
    assert!(app.read("Tint.ron").contains("0.25, 0.5, 1.0"));
    app.click_text("OK");

    app.drop_file(&app.path("Tint.shadergraph"));
    app.enter("again");
    app.finish_work();
    assert_eq!((app.title.as_str(), app.read("Tint.shadergraph").as_str()), ("again.ron - Fogwire", UNITY));
}

#[test]
fn a_unity_material_is_opened_or_dropped() {
    let mut app = Harness::new();
    app.write("Tint.shadergraph", UNITY);
    app.write("Tint.shadergraph.meta", "guid: 12ab\n");
    for name in ["Dawn.mat", "Dusk.mat"] {
        app.write(name, "Material:\n  m_Shader: {fileID: 1, guid: 12ab, type: 3}\n  m_SavedProperties:\n");
    }
    for text in ["File", "Open…", "Dawn.mat", "Open", "Save"] {
        app.click_text(text);
    }
    app.finish_work();
    assert!(app.title == "Dawn.ron - Fogwire" && app.read("Dawn.ron").contains("Dusk"), "{:?}", app.words());
    app.click_text("OK");

    app.drop_file(&app.path("Dusk.mat"));
    app.key(NONE, Key::Enter);
    app.finish_work();
    assert!(app.title == "Dusk.ron - Fogwire" && app.read("Dusk.ron").contains("Dawn"));
}

#[test]
fn a_unity_file_that_is_cut_short_is_refused() {
    let mut app = Harness::new();
    app.write("Cut.shadergraph", &UNITY[..90]);
    app.drop_file(&app.path("Cut.shadergraph"));
    app.key(NONE, Key::Enter);
    app.finish_work();
    assert!(app.shows("Importing failed") && app.shows("Cut.shadergraph") && !app.path("Cut.ron").exists());
}
