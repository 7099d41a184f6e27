//! What is being typed is in the document.

use super::{PULSE, single};
use crate::harness::{CTRL, Harness, NONE};
use egui::{Key, vec2};
use fogwire::base::Value;
use fogwire::document::Input;

impl Harness {
    fn type_letters(&mut self, text: &str) {
        for letter in text.chars() {
            self.type_text(&letter.to_string());
        }
    }
}

/// A graph, how to start typing in it, what to type, and what the file then has.
struct Case {
    node: &'static str,
    start: fn(&mut Harness),
    typed: &'static str,
    saved: &'static str,
    escape_restores: bool,
}

const EXPRESSION: &str = r#"op: "expression", text: "sin(a)", inputs: {"a": Float(1)}"#;

fn cases() -> Vec<Case> {
    let case = |node, start, typed, saved| Case { node, start, typed, saved, escape_restores: true };
    let long = |node, start, typed, saved| Case { escape_restores: false, ..case(node, start, typed, saved) };
    let select_code = |h: &mut Harness| {
        h.click(h.node_rect("n").center_bottom() - vec2(0.0, 25.0));
        h.key(CTRL, Key::A);
    };
    let open_hex = |h: &mut Harness| {
        h.click(h.field("n", "value"));
        h.click_text("#000000");
    };
    vec![
        case(r#"op: "sin""#, |h| h.double_click(h.grip("n")), "outer", "\"outer\": (op: \"sin\""),
        case(EXPRESSION, |h| h.choose(h.field("n", "a"), "Rename Input"), "sine", "sin(sine)"),
        case(r#"op: "mix", inputs: {"t": Float(0.5)}"#, |h| h.click(h.field("n", "t")), "0.125", "Float(0.125)"),
        case(r#"op: "color", inputs: {"value": Color(0, 0, 0, 1)}"#, open_hex, "#FF0000", "Color(1.0, 0.0, 0.0, 1.0)"),
        long(r#"op: "note", text: "Old""#, |h| h.double_click(h.grip("n")), "Mind the gap", "Mind the gap"),
        long(EXPRESSION, select_code, "cos(a)", "cos(a)"),
    ]
}

#[test]
fn half_typed_text_is_unsaved_then_saved_and_one_step() {
    for Case { node, start, typed, saved, .. } in cases() {
        let mut h = single(node);
        let before = h.graph().to_ron();
        start(&mut h);
        h.type_letters(typed);
        assert!(h.graph().to_ron().contains(saved) && !h.tab().document.is_saved(), "{}", h.graph().to_ron());
        h.key(CTRL, Key::S);
        h.finish_work();
        assert!(h.read("graph.ron").contains(saved) && h.tab().document.is_saved(), "{typed}");
        h.key(CTRL, Key::Z);
        assert_eq!(h.graph().to_ron(), before, "{typed}");
    }
}

#[test]
fn escape_restores_a_name_or_a_value_and_keeps_longer_text() {
    for Case { node, start, typed, escape_restores, .. } in cases() {
        let mut h = single(node);
        let before = h.graph().to_ron();
        start(&mut h);
        h.type_letters(typed);
        h.key(NONE, Key::Escape);
        assert_eq!(h.graph().to_ron() == before, escape_restores, "{typed}");
        assert_eq!(h.tab().document.can_undo(), !escape_restores, "{typed}");
    }
}

#[test]
fn a_parameter_keeps_its_last_good_name() {
    let mut h = Harness::with_graph(
        r#"(version: 1, params: {"ab": (value: Float(1)), "k": (value: Float(2))},
            nodes: {"n": (op: "sin", inputs: {"x": Param("k")}), "out": (op: "output")})"#,
    );
    h.one_step(|h| {
        h.choose(h.field("n", "x"), "Rename Parameter");
        h.key(NONE, Key::Backspace);
        assert_eq!(h.written("n", "x"), Some(Input::Param("k".into())));
        h.type_letters("ab");
        h.key(NONE, Key::Enter);
        assert!(h.shows("already a parameter"));
    });
    assert_eq!(h.written("n", "x"), Some(Input::Param("a".into())));
    assert_eq!(h.graph().params["ab"].value, Value::Float(1.0));
}

#[test]
fn a_frames_title_follows_the_keys() {
    let mut h = Harness::with_graph(PULSE);
    h.click(h.grip("wave"));
    h.key(CTRL, Key::J);
    h.type_letters("Pu");
    assert_eq!(h.graph().frames[0].title, "Pu");
    h.key(NONE, Key::Escape);
    assert_eq!(h.graph().frames[0].title, "Frame");
}

#[test]
fn adding_to_a_graph_with_no_layout_changes_no_other_line() {
    let mut h = Harness::with_graph(&format!("{})", PULSE.split("layout").next().unwrap()));
    let before = h.graph().to_ron();
    h.hover(h.grip("out"));
    h.key(NONE, Key::Space);
    h.enter("cos");
    let id = h.only("cos");
    h.drag(h.grip(&id), h.grip(&id) + vec2(10.0, 10.0));
    let after = h.graph().to_ron();
    assert!(after.lines().filter(|line| !line.contains("cos")).eq(before.lines()), "{after}");
}
