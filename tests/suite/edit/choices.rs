//! Editing choices and groups keeps what the graph means.

use super::{Desk, ids};
use fogwire::base::Value;
use fogwire::document::Input;
use fogwire::edit;
use glam::Vec2;

const GRAPH: &str = r#"params: {"style": (value: Choice("hard"), choices: ["soft", "hard", "dots"])},
    presets: {"named": {"style": Choice("hard")}, "numbered": {"style": Int(2)}},
    nodes: {"switch": (op: "switch", inputs: {"choice": Param("style"), "hard": Float(5), "dots": Float(7)}),
        "choose": (op: "choose", inputs: {"index": Param("style"), "c": Wire("switch")}),
        "noise": (op: "fractal_noise", inputs: {"style": Float(2)}),
        "out": (op: "output", inputs: {"color": Wire("choose")})}"#;

fn choice(name: &str) -> Value {
    Value::Choice(name.into())
}

#[test]
fn exposing_a_dropdown_keeps_its_labels_and_removing_it_the_choice() {
    let mut desk = Desk::with(GRAPH);
    let name = desk.edit().expose("noise", "style").unwrap();
    let param = &desk.graph().params[&name];
    assert!(param.value == choice("ridges") && param.choices == ["smooth", "billows", "ridges"]);
    edit::move_choice(&mut desk.document, &name, 2, 0);
    desk.edit().remove_param(&name);
    assert_eq!(desk.input("noise", "style"), Some(choice("ridges").into()));

    desk.edit().remove_param("style");
    assert_eq!(desk.input("choose", "index"), Some(Value::Float(1.0).into()));
    assert_eq!(desk.edit().signature("switch").unwrap().inputs[0].choices, ["soft", "hard", "dots"]);
    desk.assert_compiles();
}

#[test]
fn renaming_moving_and_removing_a_choice_follow_its_uses() {
    let mut desk = Desk::with(GRAPH);
    let before = desk.graph().to_ron();
    assert!(edit::rename_choice(&mut desk.document, "style", "hard", "SOFT").is_err());
    edit::rename_choice(&mut desk.document, "style", "hard", "crisp").unwrap();
    assert_eq!(desk.graph().params["style"].value, choice("crisp"));
    assert_eq!(desk.graph().presets["named"]["style"], choice("crisp"));
    assert_eq!(desk.input("switch", "crisp"), Some(Value::Float(5.0).into()));

    edit::move_choice(&mut desk.document, "style", 2, 0);
    assert_eq!(desk.graph().presets["numbered"]["style"], choice("dots"));
    let by_number = ["a", "b", "c"].map(|port| desk.input("choose", port).unwrap());
    assert_eq!(by_number, [Input::wire("switch"), Value::Float(0.0).into(), Value::Float(1.0).into()]);

    edit::remove_choice(&mut desk.document, "style", "crisp");
    assert!(desk.graph().params["style"].value == choice("dots") && desk.graph().presets["named"].is_empty());
    desk.assert_compiles();
    desk.document.undo();
    assert_eq!(desk.graph().to_ron(), before);
}

#[test]
fn a_switch_keeps_its_values_under_another_parameter() {
    let mut desk = Desk::with(
        &GRAPH.replace(r#""choice": Param("style"), "hard": Float(5), "dots": Float(7)"#, r#""b": Float(5)"#),
    );
    desk.edit().set_input("switch", "choice", Input::Param("style".into()));
    assert_eq!(desk.input("switch", "hard"), Some(Value::Float(5.0).into()));
    desk.assert_compiles();
}

#[test]
fn a_switch_follows_a_parameter_that_comes_by_a_wire() {
    let mut desk = Desk::with(
        r#"params: {"style": (value: Choice("hard"), choices: ["soft", "hard"])}, nodes: {"out": (op: "output"),
        "style": (op: "float", inputs: {"value": Param("style")}), "switch": (op: "switch", inputs: {"b": Float(5)})}"#,
    );
    desk.edit().set_input("switch", "choice", Input::wire("style"));
    edit::rename_choice(&mut desk.document, "style", "hard", "crisp").unwrap();
    assert_eq!(desk.input("switch", "crisp"), Some(Value::Float(5.0).into()));
    desk.edit().remove_param("style");
    assert_eq!(desk.edit().signature("switch").unwrap().inputs[0].choices, ["soft", "crisp"]);
    desk.assert_compiles();
}

#[test]
fn a_pasted_parameter_brings_its_choices_and_presets() {
    let text = Desk::with(GRAPH).edit().copy(&ids(&["switch"]), |_| None);
    let mut desk =
        Desk::with(r#"params: {"style": (value: Choice("x"), choices: ["x"])}, nodes: {"out": (op: "output")}"#);
    desk.edit().paste(&text, Vec2::ZERO).unwrap();
    assert_eq!(desk.graph().params["style_2"].choices, ["soft", "hard", "dots"]);
    assert_eq!(desk.graph().presets["named"]["style_2"], choice("hard"));
    desk.assert_compiles();
}
