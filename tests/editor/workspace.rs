//! Tabs, subgraphs, the start page, the command palette, preferences, fonts and idleness.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE};
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use egui::Key;
use fogwire::base::Kind;
use fogwire::document::{Blend, Input};
use fogwire::editor::Command;
use std::time::Duration;

/// An editor inside `double.ron`, entered from `graph.ron`.
fn inside_subgraph() -> Harness {
    let mut app = Harness::new();
    app.write("double.ron", DOUBLE);
    app.write("graph.ron", USES_DOUBLE);
    app.open("graph.ron");
    app.double_click(app.node_title("part"));
    assert_eq!(app.title, "double.ron - Fogwire");
    app
}

impl Harness {
    /// Where the canvas shows a node's name.
    pub fn node_title(&self, name: &str) -> egui::Pos2 {
        self.find_in(self.canvas_rect(), name).center()
    }

    fn outer_ports(&self) -> Vec<(String, Input)> {
        let inputs = &self.editor.session.tabs.root().unwrap().graph().nodes["part"].inputs;
        inputs.iter().map(|(port, input)| (port.to_string(), input.clone())).collect()
    }

    fn open_names(&self) -> Vec<String> {
        self.editor.session.tabs.iter().map(|tab| tab.name()).collect()
    }
}

#[test]
fn the_breadcrumb_leads_out_of_a_subgraph_and_closes_it_if_untouched() {
    let mut app = inside_subgraph();
    assert_eq!(app.editor.session.tabs.root().unwrap().name(), "graph.ron");
    app.click_text("Outer");
    assert_eq!(app.open_names(), ["graph.ron"]);

    app.double_click(app.node_title("part"));
    app.set_blend("Alpha");
    app.key(egui::Modifiers::ALT, Key::ArrowUp);
    assert_eq!((app.open_names().len(), app.title.as_str()), (2, "graph.ron - Fogwire"));
}

#[test]
fn an_unsaved_edit_to_a_subgraph_shows_in_the_graph_that_uses_it() {
    let mut app = inside_subgraph();
    app.click(app.node_title("twice"));
    app.key(NONE, Key::M);
    app.command("Copy WGSL");
    app.finish_work();
    let muted = app.clipboard.clone();
    app.key(CTRL, Key::Z);
    app.command("Copy WGSL");
    app.finish_work();
    assert!(app.clipboard.contains("sin(") && app.clipboard.contains("* 2.0"), "{}", app.clipboard);
    assert!(muted.contains("sin(") && !muted.contains("* 2.0"), "{muted}");
    assert_eq!(app.read("double.ron"), DOUBLE);
}

#[test]
fn removing_a_wired_port_leaves_no_dangling_wire_and_undo_brings_the_wire_back() {
    let mut app = inside_subgraph();
    let before = app.editor.session.tabs.root().unwrap().graph().to_ron();
    app.click(app.find_in(app.panel_rect(), "amount").center());
    app.click_text(egui_phosphor::regular::TRASH);
    assert_eq!((app.outer_ports(), app.editor.problems()), (vec![], &[][..]));
    app.key(CTRL, Key::Z);
    assert_eq!(app.editor.session.tabs.root().unwrap().graph().to_ron(), before);
    app.key(CTRL_SHIFT, Key::Z);
    assert_eq!((app.outer_ports(), app.editor.problems()), (vec![], &[][..]));
}

#[test]
fn renaming_a_subgraphs_parameter_keeps_its_wire() {
    let mut app = inside_subgraph();
    app.double_click(app.find_in(app.panel_rect(), "amount").center());
    app.enter("level");
    assert_eq!(app.outer_ports(), [("level".into(), Input::wire("seed"))]);
    app.key(CTRL, Key::Z);
    assert_eq!(app.outer_ports(), [("amount".into(), Input::wire("seed"))]);
}

#[test]
fn renaming_a_subgraphs_output_keeps_its_wire() {
    let mut app = Harness::new();
    app.write("double.ron", DOUBLE);
    app.write("graph.ron", USES_DOUBLE.replace("Wire(\"part\")", "Wire(\"part.doubled\")"));
    app.open("graph.ron");
    app.double_click(app.node_title("part"));
    let color =
        |app: &Harness| app.editor.session.tabs.root().unwrap().graph().nodes["out"].inputs.get("color").cloned();
    app.click_with(app.node_title("doubled"), egui::PointerButton::Secondary, 1);
    app.click_text("Rename Input");
    app.enter("twofold");
    assert_eq!(color(&app), Some(Input::wire("part.twofold")));
    app.key(CTRL, Key::Z);
    assert_eq!(color(&app), Some(Input::wire("part.doubled")));
}

#[test]
fn a_subgraphs_input_can_read_the_surface_when_unwired() {
    let mut app = inside_subgraph();
    app.click(app.in_panel("amount"));
    app.click_text("its value");
    app.click_text("position");
    assert_eq!(app.graph().params["amount"].unwired.as_deref(), Some("position"));
}

#[test]
fn saving_a_graph_saves_the_subgraphs_that_it_was_changed_with() {
    let mut app = inside_subgraph();
    app.double_click(app.in_panel("amount"));
    app.enter("level");
    app.click_text("Outer");
    app.key(CTRL, Key::S);
    assert!(app.saved("double.ron").params.contains_key("level"));
    assert!(app.saved("graph.ron").nodes["part"].inputs.get("level").is_some());
}

#[test]
fn tab_leaves_and_enters_a_subgraph_and_keeps_the_keys_on_the_canvas() {
    let mut app = inside_subgraph();
    app.key(NONE, Key::Tab);
    assert_eq!(app.title, "graph.ron - Fogwire");
    app.key(NONE, Key::Tab);
    assert_eq!((app.title.as_str(), app.ctx.memory(|memory| memory.focused())), ("double.ron - Fogwire", None));
}

#[test]
fn a_copy_of_an_entered_subgraph_takes_its_place() {
    let mut app = inside_subgraph();
    app.key(CTRL_SHIFT, Key::S);
    app.enter("mine");
    assert_eq!(app.editor.session.tabs.root().unwrap().graph().nodes["part"].op, "mine.ron");
}

#[test]
fn each_tab_has_its_own_graph_and_history() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.key(CTRL, Key::N);
    app.key(CTRL, Key::Z);
    app.key(CTRL, Key::PageUp);
    assert_eq!((app.title.as_str(), app.blend()), ("graph.ron* - Fogwire", Blend::Alpha));
    app.open("graph.ron");
    assert_eq!(app.open_names(), ["graph.ron", "untitled"]);
    app.click_text("untitled");
    assert_eq!(app.title, "untitled - Fogwire");
    app.click_with(
        app.find_in(egui::Rect::everything_above(30.0), "untitled").center(),
        egui::PointerButton::Middle,
        1,
    );
    assert_eq!(app.open_names(), ["graph.ron"]);
}

#[test]
fn examples_open_from_the_start_page_and_the_menu_and_save_as_copies() {
    let mut app = Harness::new();
    app.click_text("Lighthouse beam");
    assert_eq!(app.title, "lighthouse_beam - Fogwire");
    app.click_text("Examples");
    app.click_text("Vertical fog");
    app.key(CTRL, Key::S);
    app.key(NONE, Key::Enter);
    assert_eq!(app.saved("vertical_fog.ron"), *app.graph());
    assert_eq!(app.editor.problems(), []);
}

#[test]
fn every_example_has_a_picture_for_the_start_page() {
    for (name, _) in Kind::Graph.builtins("") {
        let picture = format!("{}/assets/gallery/{name}.jpg", env!("CARGO_MANIFEST_DIR"));
        assert!(std::path::Path::new(&picture).exists(), "{picture} is missing");
    }
}

#[test]
fn the_palette_finds_a_command_by_a_few_letters_and_shows_its_key() {
    let mut app = Harness::with_graph(GLOW);
    app.key(CTRL, Key::K);
    app.type_text("svas");
    assert!(app.shows("Save As…") && app.shows("Ctrl+Shift+S") && !app.shows("Undo"));
    app.key(NONE, Key::Enter);
    assert!(app.shows("Save graph"));
}

#[test]
fn no_two_commands_share_a_name_or_a_key_in_one_panel() {
    let app = Harness::new();
    let (mut labels, mut keys) = (Vec::new(), Vec::new());
    for command in Command::all() {
        assert!(!labels.contains(&command.label()), "{}", command.label());
        labels.push(command.label());
        let key = command.keys(&app.ctx);
        let works_on =
            [("scene", !matches!(command, Command::Canvas(_))), ("canvas", !command.needs_pointer_on_scene())];
        for (panel, _) in works_on.into_iter().filter(|(_, works)| *works && !key.is_empty()) {
            assert!(!keys.contains(&(panel, key.clone())), "{}", command.label());
            keys.push((panel, key.clone()));
        }
    }
}

#[test]
fn keys_typed_into_a_field_are_not_shortcuts() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Material");
    app.click_text("What the graph does");
    app.key(NONE, Key::K);
    app.type_text("Glows.");
    assert!(!app.clock().is_playing);
    app.key(CTRL, Key::S);
    assert_eq!(app.saved("graph.ron").settings.doc, "Glows.");
}

#[test]
fn the_theme_scale_panels_and_recent_files_are_remembered() {
    let mut app = Harness::with_graph(GLOW);
    app.command("Light Theme");
    // Dropped on the middle of the viewport, the Material tab joins it.
    app.drag(app.find("Material").center(), app.editor.viewport_panel().picture_rect.center());
    let moved = app.find("Material");
    assert!((moved.center().y - app.find("Viewport").center().y).abs() < 3.0);
    let mut app = app.restart();
    assert!(!app.ctx.style().visuals.dark_mode);
    app.click_text("graph.ron");
    assert_eq!(app.find("Material"), moved);
    app.key(CTRL, Key::Plus);
    assert_eq!(app.restart().ctx.zoom_factor(), 1.1);
}

#[test]
fn a_damaged_preferences_file_gives_the_defaults() {
    let app = Harness::new();

    app.write("state/preferences.ron", "(theme: Lig");
    assert!(app.twin().ctx.style().visuals.dark_mode);
}

/// Needs a system font with Hebrew, such as DejaVu Sans.
#[test]
fn names_in_other_scripts_get_a_font() {
    let mut app = Harness::with_graph(GLOW);
    let has_font = |app: &Harness| app.ctx.fonts(|fonts| fonts.has_glyphs(&egui::FontId::default(), "ערפל"));
    app.finish_work();
    assert!(!has_font(&app), "no font is loaded before it is needed");
    app.write("other.ron", GLOW.replace("strength", "ערפל"));
    app.open("other.ron");
    app.wait_until("the font is found", has_font);
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut app = Harness::with_graph(GLOW);
    for panel in ["Scene", "Code", "Problems", "Parameters", "Material"] {
        app.click_text(panel);
    }
    app.set_blend("Alpha");
    app.click_text("What the graph does");
    app.wait_until("nothing is left to do", |app| app.repaint_after == Duration::MAX && !app.editor.is_working());
    app.key(NONE, Key::Escape);
    app.key(NONE, Key::K);
    assert_eq!(app.repaint_after, Duration::ZERO);
}
