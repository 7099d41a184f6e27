//! The Parameters, Material, Code and Problems panels.

use crate::harness::{CTRL, Harness, NONE};
use crate::samples::GLOW;
use egui::{Key, Pos2, Rect, vec2};
use fogwire::base::Value;
use fogwire::document::{Cull, Input};

impl Harness {
    /// The panel below the viewport.
    pub fn panel_rect(&self) -> Rect {
        let viewport = self.editor.viewport_panel();
        let tracks = viewport.timeline.tracks.rects.iter().map(|(_, rect)| rect.bottom());
        let top = tracks.fold(viewport.picture_rect.bottom(), f32::max) + 56.0;
        Rect::from_min_max(Pos2::new(viewport.picture_rect.left(), top), self.size.to_pos2() - vec2(0.0, 24.0))
    }

    #[track_caller]
    pub fn in_panel(&self, text: &str) -> Pos2 {
        self.find_in(self.panel_rect(), text).center()
    }

    fn param_names(&self) -> Vec<&str> {
        self.graph().params.keys().map(|name| name.as_str()).collect()
    }

    fn selection(&self) -> Vec<String> {
        self.canvas().selection().iter().map(|id| id.to_string()).collect()
    }
}

#[test]
fn a_new_parameter_is_named_at_once() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Add parameter");
    app.click_text("Vector 2");
    app.enter("größe a b");
    assert_eq!(app.graph().params["größe a b"].value, Value::Vec2([0.0; 2]));
}

#[test]
fn renaming_follows_the_uses_and_refuses_a_taken_name() {
    let mut app = Harness::with_graph(GLOW);
    app.double_click(app.in_panel("strength"));
    app.enter("tint");
    assert_eq!(app.param_names(), ["strength", "tint"]);
    app.double_click(app.in_panel("tint"));
    app.enter("hue");
    assert_eq!(app.graph().nodes["glow"].inputs.get("a"), Some(&Input::Param("hue".into())));
}

#[test]
fn dragging_a_name_reorders_and_dragging_a_value_is_one_step() {
    let mut app = Harness::with_graph(GLOW);
    app.drag(app.in_panel("tint"), app.in_panel("strength"));
    assert_eq!(app.param_names(), ["tint", "strength"]);

    let value = Pos2::new(app.panel_rect().right() - 100.0, app.in_panel("strength").y);
    app.drag(value, value + vec2(60.0, 0.0));
    assert!(app.graph().params["strength"].value.components()[0] > 0.5);
    app.key(CTRL, Key::Z);
    assert_eq!(
        (app.param_names(), &app.graph().params["strength"].value),
        (vec!["tint", "strength"], &Value::Float(0.5))
    );
}

#[test]
fn a_parameter_gets_a_range_and_leads_to_where_it_is_used() {
    let mut app = Harness::with_graph(GLOW);
    app.click(app.in_panel("strength"));
    app.click_text("Slider");
    app.click_text("to 1");
    app.enter("4");
    assert_eq!(app.graph().params["strength"].range, Some((0.0, 4.0)));
    app.click_text("glow · b");
    assert_eq!(app.selection(), ["glow"]);
}

#[test]
fn material_settings_are_edited_in_their_panel() {
    let mut app = Harness::with_graph(GLOW);
    for text in ["Material", "Off", "Lit", "Test"] {
        app.click_text(text);
    }
    let material = app.graph().settings.material;
    assert_eq!((material.cull, material.lit, material.depth_test), (Cull::Off, true, false));
}

#[test]
fn a_line_of_code_selects_its_node_and_a_node_lights_its_line() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Code");
    app.finish_work();
    let line =
        |app: &Harness| app.texts().into_iter().find(|(text, _)| text.starts_with("let glow")).unwrap().1.center();
    let is_lit = |app: &Harness| {
        let behind = |rect: Rect| rect.contains(line(app)) && rect.height() < 20.0;
        app.shapes.iter().any(|clipped| matches!(&clipped.shape, egui::Shape::Rect(shape) if behind(shape.rect)))
    };
    assert!(!is_lit(&app));
    app.click(app.node_title("glow"));
    assert!(is_lit(&app));
    app.click(app.node_title("Output"));
    assert!(!is_lit(&app));
    app.click(line(&app));
    assert_eq!(app.selection(), ["glow"]);
    app.click_text(egui_phosphor::regular::COPY);
    app.finish_work();
    newest_naga::front::wgsl::parse_str(&app.clipboard).unwrap();
    assert!(app.clipboard.contains("let glow"));

    app.click_text("HLSL");
    app.finish_work();
    app.click_text(egui_phosphor::regular::COPY);
    assert!(app.clipboard.contains(" glow = ") && app.clipboard.contains("float4 "), "{}", app.clipboard);
}

#[test]
fn a_problem_leads_to_its_node() {
    let mut app = Harness::with_graph(&GLOW.replace("multiply", "multiplu"));
    app.click_text("1 error");
    app.click(app.in_panel("did you mean multiply?"));
    assert_eq!(app.selection(), ["glow"]);
    app.key(NONE, Key::Delete);
    assert!(app.shows("No problems"));
}

#[test]
fn numbers_that_are_not_finite_are_shown_and_left_alone() {
    let mut app = Harness::with_graph(&GLOW.replace("Float(0.5))", "Float(NaN), range: (NaN, -inf))"));
    app.click(app.in_panel("strength"));
    assert!(app.shows("Slider") && !app.editor.problems().is_empty());
    assert_eq!(app.title, "graph.ron - Fogwire");
}

#[test]
fn a_parameter_is_renamed_and_deleted_from_its_menu() {
    let mut app = Harness::with_graph(GLOW);
    app.click_with(app.in_panel("strength"), egui::PointerButton::Secondary, 1);
    app.click_text("Rename");
    app.enter("power");
    app.click_with(app.in_panel("tint"), egui::PointerButton::Secondary, 1);
    app.click_text("Delete");
    assert_eq!(app.param_names(), ["power"]);
}

#[test]
fn blending_turns_off_the_clipping_of_a_fade_but_not_of_a_mask() {
    let clips = |app: &Harness| app.graph().nodes["out"].inputs.get("alpha_clip").is_some();
    let mut app = Harness::new();
    app.command("New Surface Graph");
    app.set_blend("Alpha");
    assert!(!clips(&app) && app.shows("Turned alpha clip off"));
    app.key(CTRL, Key::Z);
    assert!(clips(&app) && app.tab().document.is_saved());

    let mut app = Harness::with_graph(
        r#"(version: 1, nodes: {"mask": (op: "step"),
            "out": (op: "output", inputs: {"alpha": Wire("mask"), "alpha_clip": Float(0.5)})})"#,
    );
    app.set_blend("Alpha");
    assert!(clips(&app));
}

#[test]
fn the_menu_of_scenes_fits_in_a_low_window() {
    let mut app = Harness::new();
    app.size.y = 540.0;
    app.command("New Surface Graph");
    app.click(app.find_in(app.editor.viewport_panel().picture_rect, "Studio").center());
    assert!(app.find("Campfire").top() > 0.0 && app.find("Add Model…").bottom() < app.size.y);
}

#[test]
fn keys_in_the_very_frame_after_a_click_go_only_to_the_field_that_it_opened() {
    let mut app = Harness::with_graph(GLOW);
    let camera = app.camera();
    let number = egui::pos2(app.panel_rect().right() - 100.0, app.in_panel("strength").y);
    for at in [number, app.in_panel("Save as preset")] {
        app.pause();
        app.hover(at);
        app.button(at, egui::PointerButton::Primary, true);
        app.button(at, egui::PointerButton::Primary, false);
        let five =
            egui::Event::Key { key: Key::Num5, physical_key: None, pressed: true, repeat: false, modifiers: NONE };
        app.frame([five, egui::Event::Text("5".into())]);
        app.key(NONE, Key::Enter);
        assert_eq!(app.camera(), camera);
    }
    assert_eq!(app.graph().presets["5"]["strength"], Value::Float(5.0));
}

#[test]
fn spaces_around_a_typed_name_are_left_out() {
    let mut app = Harness::with_graph(GLOW);
    app.double_click(app.in_panel("strength"));
    app.enter(" power ");
    assert_eq!(app.param_names(), ["power", "tint"]);
}

#[test]
fn a_long_list_of_parameters_scrolls_to_its_last_and_to_a_new_one() {
    let more = String::from_iter((0..200).map(|index| format!("\"p{index}\": (value: Float({index})), ")));
    let mut app = Harness::with_graph(&GLOW.replace("params: {", &format!("params: {{{more}")));
    for _ in 0..10 {
        app.scroll(app.panel_rect().center(), vec2(0.0, -1000.0));
    }
    let pitch = app.in_panel("tint").y - app.in_panel("strength").y;
    assert_eq!(app.in_panel("strength").y - app.in_panel("p199").y, pitch);
    app.type_parameter("p199", "7");
    assert_eq!(app.graph().params["p199"].value, Value::Float(7.0));
    app.click_text("Add parameter");
    app.click_text("Toggle");
    app.enter("last");
    assert_eq!(app.graph().params["last"].value, Value::Bool(false));
}

#[test]
fn the_enter_that_ends_a_number_does_not_start_the_bake() {
    let mut app = Harness::with_graph(GLOW);
    app.click(app.node_title("glow"));
    app.command("Bake to Texture");
    app.finish_work();
    app.click_text("512");
    app.enter("64");
    assert!(app.shows("to a texture") && app.shows("64"), "{:?}", app.words());
    app.key(NONE, Key::Enter);
    assert!(app.shows("graph_glow.png"), "{:?}", app.words());
}
