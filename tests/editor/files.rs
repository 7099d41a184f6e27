//! New, Open, Save, Save As, Close and Quit, and files that change on disk.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE};
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use egui::{Key, RawInput, ViewportEvent, ViewportId};
use fogwire::base::Location;
use fogwire::document::{Blend, Graph};

impl Harness {
    /// An edit that any graph allows.
    pub fn set_blend(&mut self, blend: &str) {
        self.click_text("Material");
        self.click_text(blend);
    }

    pub fn blend(&self) -> Blend {
        self.graph().settings.material.blend
    }

    pub fn saved(&self, name: &str) -> Graph {
        Graph::load(&Location::new(self.path(name))).unwrap()
    }

    pub fn close_window(&mut self) {
        let mut input = RawInput::default();
        input.viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.frame_with(input);
        self.settle();
    }
}

#[test]
fn a_new_graph_is_saved_under_the_name_typed_and_opens_again() {
    let mut app = Harness::new();
    app.key(CTRL, Key::N);
    assert_eq!(app.title, "untitled - Fogwire");
    app.set_blend("Additive");
    assert_eq!(app.title, "untitled* - Fogwire");
    app.key(CTRL, Key::S);
    app.enter("my beam");
    assert_eq!(app.title, "my beam.ron - Fogwire");

    app.key(CTRL, Key::W);
    assert_eq!(app.title, "Fogwire");
    app.key(CTRL, Key::O);
    app.click_text("my beam.ron");
    app.click_text("Open");
    assert_eq!(app.blend(), Blend::Additive);
}

#[test]
fn looking_around_and_saving_changes_no_byte() {
    let text = GLOW.replace("    nodes: {", "    // Typed by hand.\n    nodes: {");
    let mut app = Harness::with_graph(&text);
    let canvas = app.canvas_rect();
    app.click(app.find_in(canvas, "glow").center());
    app.drag_with(canvas.center(), canvas.center_top(), egui::PointerButton::Middle);
    app.scroll(canvas.center(), egui::vec2(0.0, 50.0));
    for panel in ["Material", "Scene", "Code", "Parameters"] {
        app.click_text(panel);
    }
    assert_eq!(app.title, "graph.ron - Fogwire");
    app.key(CTRL, Key::S);
    assert!(app.shows("Saved"));
    assert_eq!(app.read("graph.ron"), text);
}

#[test]
fn undo_and_redo_follow_each_edit_and_the_title_follows_them() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.set_blend("Additive");
    app.key(CTRL, Key::Z);
    assert_eq!(app.blend(), Blend::Alpha);
    app.key(CTRL, Key::Z);
    assert_eq!((app.blend(), app.title.as_str()), (Blend::Opaque, "graph.ron - Fogwire"));
    app.key(CTRL_SHIFT, Key::Z);
    app.key(CTRL, Key::Y);
    assert_eq!((app.blend(), app.title.as_str()), (Blend::Additive, "graph.ron* - Fogwire"));
}

#[test]
fn closing_the_window_asks_about_every_unsaved_graph() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.key(CTRL, Key::N);
    app.set_blend("Additive");
    app.close_window();
    assert!(app.shows("untitled\ngraph.ron") && !app.closed);
    app.key(NONE, Key::Escape);
    assert!(!app.shows("Save before closing?") && !app.closed);

    // Cancelling the file chooser cancels the closing too.
    app.close_window();
    app.click_text("Save");
    app.click_text("Cancel");
    assert!(!app.closed);

    app.close_window();
    app.click_text("Save");
    app.enter("second");
    assert!(app.closed);
    assert_eq!(app.saved("graph.ron").settings.material.blend, Blend::Alpha);
    assert_eq!(app.saved("second.ron").settings.material.blend, Blend::Additive);
}

#[test]
fn closing_a_tab_asks_first_and_may_discard() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.key(CTRL, Key::W);
    app.click_text("Don't save");
    assert!(app.editor.session.tabs.is_empty());
    assert_eq!(app.read("graph.ron"), GLOW);
    app.close_window();
    assert!(app.closed);
}

#[test]
fn a_name_without_its_extension_still_asks_before_replacing() {
    let mut app = Harness::with_graph(GLOW);
    app.write("taken.ron", "someone's work");
    app.key(CTRL_SHIFT, Key::S);
    app.enter("taken");
    assert!(app.shows("Replace the file?"));
    app.key(NONE, Key::Escape);
    assert_eq!(app.read("taken.ron"), "someone's work");
}

#[test]
fn a_failed_save_says_why_and_keeps_the_edits() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    let mut permissions = std::fs::metadata(app.path("graph.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(app.path("graph.ron"), permissions).unwrap();
    app.close_window();
    app.click_text("Save");
    assert!(app.shows("read-only") && !app.closed);
    app.click_text("OK");
    assert_eq!((app.blend(), app.title.as_str()), (Blend::Alpha, "graph.ron* - Fogwire"));
    assert_eq!(app.read("graph.ron"), GLOW);
}

/// Every write to /dev/full fails as it would on a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_says_so_and_keeps_the_edits() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    std::os::unix::fs::symlink("/dev/full", app.path("full.ron")).unwrap();
    app.key(CTRL_SHIFT, Key::S);
    app.enter("full");
    app.click_text("Replace");
    assert!(app.shows("No space left"));
    assert_eq!((app.blend(), app.title.as_str()), (Blend::Alpha, "graph.ron* - Fogwire"));
}

#[test]
fn save_as_to_another_folder_keeps_paths_connected_even_through_undo() {
    let mut app = Harness::new();
    app.write("double.ron", DOUBLE);
    app.write("scene.ron", crate::samples::SCENE);
    app.write("graph.ron", crate::samples::in_scene(USES_DOUBLE));
    app.write("deeper/keep", "");
    app.open("graph.ron");
    app.set_blend("Alpha");
    app.key(CTRL_SHIFT, Key::S);
    app.enter("deeper/moved");
    let saved = app.saved("deeper/moved.ron");
    assert_eq!(
        (saved.nodes["part"].op.as_str(), saved.settings.scene.as_deref()),
        ("../double.ron", Some("../scene.ron"))
    );
    app.key(CTRL, Key::Z);
    assert_eq!((app.blend(), app.graph().settings.scene.as_deref()), (Blend::Opaque, Some("../scene.ron")));
    assert_eq!(app.editor.problems(), []);
}

#[test]
fn a_file_that_is_no_graph_gets_its_line_and_cause() {
    let mut app = Harness::new();
    app.write("bad.ron", "(version: 1,\n  nodez: {})");
    app.open("bad.ron");
    assert!(app.shows("bad.ron:2:") && app.shows("did you mean `nodes`?"));
    app.key(NONE, Key::Enter);
    app.write("newer.ron", "(version: 2, nodes: {})");
    app.open("newer.ron");
    assert!(app.shows("newer Fogwire") && app.editor.session.tabs.is_empty());
}

#[test]
fn a_graph_changed_on_disk_reloads_but_never_over_unsaved_edits() {
    let with_cull = |cull| GLOW.replace("params:", &format!("material: (cull: {cull}), params:"));
    let cull = |app: &Harness| format!("{:?}", app.graph().settings.material.cull);
    let mut app = Harness::with_graph(GLOW);
    app.write("graph.ron", with_cull("Off"));
    app.wait_until("the graph reloads", |app| cull(app) == "Off");
    assert_eq!(app.title, "graph.ron - Fogwire");

    app.set_blend("Alpha");
    app.write("graph.ron", with_cull("Front"));
    app.wait_until("the editor asks", |app| app.shows("changed on disk"));
    app.click_text("Keep my edits");
    assert_eq!((app.blend(), cull(&app).as_str()), (Blend::Alpha, "Off"));

    // Nor does saving replace the other program's work without asking.
    app.key(CTRL, Key::S);
    assert_eq!(app.read("graph.ron"), with_cull("Front"));
    app.click_text("Replace");
    assert_eq!(app.saved("graph.ron"), *app.graph());
}

#[test]
fn a_reload_over_edits_can_be_undone() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.write("graph.ron", DOUBLE);
    app.wait_until("the editor asks", |app| app.shows("changed on disk"));
    app.click_text("Reload");
    assert!(app.graph().nodes.contains_key("twice"));
    app.key(CTRL, Key::Z);
    assert!(app.blend() == Blend::Alpha && app.graph().nodes.contains_key("glow"));
}

#[test]
fn subgraphs_and_wgsl_files_reload_when_saved_elsewhere() {
    let mut app = Harness::new();
    app.write("my.nodes.wgsl", "/// Half.\nfn node_other(x: f32) -> f32 { return x * 0.5; }");
    app.write("graph.ron", USES_DOUBLE.replace("\"sin\"", "\"my.nodes.wgsl#half\""));
    app.open("graph.ron");
    assert_eq!(app.editor.problems().len(), 2);
    app.write("double.ron", DOUBLE);
    app.wait_until("the subgraph is found", |app| app.editor.problems().len() == 1);
    app.write("my.nodes.wgsl", "/// Half.\nfn node_half(x: f32) -> f32 { return x * 0.5; }");
    app.wait_until("the node is found", |app| app.editor.problems().is_empty());
}

#[test]
fn a_deleted_file_leaves_its_graph_unsaved() {
    let mut app = Harness::with_graph(GLOW);
    std::fs::remove_file(app.path("graph.ron")).unwrap();
    app.wait_until("the title shows it", |app| app.title == "graph.ron* - Fogwire");
    app.key(CTRL, Key::S);
    assert_eq!(app.read("graph.ron"), GLOW);
}
