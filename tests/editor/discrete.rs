//! Toggles, choices and groups, by mouse.

use crate::harness::{CTRL, Harness, NONE};
use egui::{Key, PointerButton, vec2};
use fogwire::base::Value;

const GRAPH: &str = r#"(version: 1, params: {"glow": (value: Bool(false)), "bands": (value: Int(3)),
    "style": (value: Choice("hard"), choices: ["soft", "hard"])}, nodes: {
    "pick": (op: "switch", inputs: {"choice": Param("style"), "soft": Param("glow"), "hard": Param("bands")}),
    "out": (op: "output", inputs: {"color": Wire("pick")})})"#;

impl Harness {
    /// The middle of a parameter's value.
    fn beside(&self, name: &str) -> egui::Pos2 {
        egui::pos2(self.panel_rect().center().x + 30.0, self.in_panel(name).y)
    }

    fn groups(&self) -> Vec<(&str, &str)> {
        self.graph().params.iter().map(|(name, param)| (name.as_str(), param.group.as_str())).collect()
    }

    /// In a menu, which is drawn last.
    fn click_item(&mut self, item: &str) {
        let (_, rect) = self.texts().into_iter().rfind(|(text, _)| text == item).unwrap();
        self.click(rect.center());
    }
}

#[test]
fn each_has_its_control_and_none_compiles() {
    let mut app = Harness::with_graph(GRAPH);
    app.finish_work();
    let compiles = app.editor.session.compiler.compiles();
    app.click(app.beside("glow"));
    app.drag(app.beside("bands"), app.beside("bands") + vec2(40.0, 0.0));
    app.click(app.beside("style"));
    app.click_item("soft");
    app.finish_work();
    let params = &app.graph().params;
    assert_eq!([&params["glow"].value, &params["style"].value], [&Value::Bool(true), &Value::Choice("soft".into())]);
    assert!(matches!(params["bands"].value, Value::Int(6..=7)), "{:?}", params["bands"].value);
    assert_eq!(app.editor.session.compiler.compiles(), compiles);
}

#[test]
fn a_group_is_made_filled_closed_and_removed() {
    let mut app = Harness::with_graph(GRAPH);
    app.click_with(app.in_panel("glow"), PointerButton::Secondary, 1);
    app.click_item("New group…");
    app.enter("Look");
    app.drag(app.in_panel("style"), app.in_panel("Look"));
    assert_eq!(app.groups(), [("glow", "Look"), ("bands", ""), ("style", "Look")]);
    assert!(app.in_panel("bands").y < app.in_panel("Look").y && app.in_panel("Look").y < app.in_panel("glow").y);
    app.drag(app.in_panel("glow"), app.in_panel("bands"));
    assert_eq!(app.groups(), [("glow", ""), ("bands", ""), ("style", "Look")]);

    app.click(app.in_panel("Look"));
    assert!(!app.texts().iter().any(|(text, rect)| text == "style" && app.panel_rect().contains(rect.center())));
    app.click_with(app.in_panel("Look"), PointerButton::Secondary, 1);
    app.click_item("Remove Group, Keep Parameters");
    assert_eq!(app.groups()[2], ("style", ""));
    app.key(CTRL, Key::Z);
    assert_eq!(app.groups()[2], ("style", "Look"));
}

#[test]
fn a_choice_is_renamed_in_the_panel_in_one_step() {
    let mut app = Harness::with_graph(
        r#"(version: 1, params: {"style": (value: Choice("hard"), choices: ["soft", "hard"])},
        nodes: {"pick": (op: "switch", inputs: {"choice": Param("style"), "soft": Float(2)}), "out": (op: "output")})"#,
    );
    let before = app.graph().to_ron();
    app.click(app.in_panel("style"));
    app.click(app.in_panel("soft"));
    app.enter("harder");
    assert_eq!(app.graph().params["style"].choices, ["harder", "hard"]);
    assert_eq!(app.graph().nodes["pick"].inputs.get("harder"), Some(&Value::Float(2.0).into()));
    app.key(CTRL, Key::Z);
    assert_eq!(app.graph().to_ron(), before);
}

#[test]
fn the_export_dialog_fixes_a_choice() {
    let mut app = Harness::with_graph(GRAPH);
    app.key(CTRL, Key::E);
    app.finish_work();
    app.click_text("style: hard");
    app.finish_work();
    app.key(NONE, Key::Enter);
    app.finish_work();
    let text = app.read("graph.wgsl");
    assert!(text.contains("params.bands") && !text.contains("params.glow") && !text.contains("style"), "{text}");
}

#[test]
fn a_switch_keeps_its_cases_when_a_wire_takes_its_parameters_place() {
    let mut app = Harness::with_graph(
        r#"(version: 1, params: {"style": (value: Choice("hard"), choices: ["soft", "hard"])}, nodes: {
            "clock": (op: "time", layout: (0, 0)),
            "pick": (op: "switch", layout: (250, 0), inputs: {"choice": Param("style"), "hard": Float(2)}),
            "out": (op: "output", layout: (500, 0))})"#,
    );
    let from = app.canvas().output_position(&fogwire::document::Wire::parse("clock")).unwrap();
    app.drag(from, app.canvas().input_position("pick", "choice").unwrap());
    let ports = Vec::from_iter(app.graph().nodes["pick"].inputs.iter().map(|(port, _)| port.as_str()));
    assert_eq!(ports, ["choice", "soft", "hard"]);
}
