//! One compile for each structural edit, and none for a value.

use super::Desk;
use crate::samples::GLOW;
use fogwire::base::Value;
use fogwire::document::{Input, Param};
use fogwire::edit;
use fogwire::editor::session::scene_document::Direction;

#[test]
fn changing_a_value_compiles_nothing_and_rewiring_compiles_once() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    let compiles = desk.session.compiler.compiles();
    desk.set(inner, "twice", "b", 7.0);
    assert!(desk.drawn_values().contains(&7.0));
    desk.run(|session| session.step(Direction::Undo));
    assert!(!desk.drawn_values().contains(&7.0));
    assert_eq!(desk.session.compiler.compiles(), compiles);

    desk.run(|session| session.tabs.activate(Some(outer)));
    let compiles = desk.session.compiler.compiles();
    desk.set(outer, "seed", "x", 9.0);
    assert!(desk.drawn_values().contains(&9.0));
    desk.edit(outer, |editing| editing.set_input("out", "color", Input::wire("seed")));
    assert_eq!(desk.session.compiler.compiles(), compiles + 1);
}

#[test]
fn a_parameter_an_unset_input_and_a_moved_object_need_no_compile() {
    let mut desk = Desk::new(&[("graph.ron", &GLOW.replace("\"b\": Param(\"strength\"),", ""))]);
    let id = desk.open("graph.ron");
    let compiles = desk.session.compiler.compiles();
    desk.edit(id, |editing| edit::set_param(editing.document, "strength", Param::new(Value::Float(3.0))));
    desk.set(id, "glow", "b", 5.0);
    desk.run(|session| session.scene_mut().unwrap().edit(|scene| scene.objects[0].at.x = 11.0).unwrap());
    assert!(desk.drawn_values().contains(&3.0) && desk.drawn_values().contains(&5.0));
    assert_eq!(desk.session.compiler.preview(&desk.session.tabs).unwrap().scene.scene.objects[0].at.x, 11.0);
    assert_eq!(desk.session.compiler.compiles(), compiles);
}

#[test]
fn a_value_that_is_checked_is_checked_again() {
    let graph = r#"(version: 1, nodes: {
        "start": (op: "repeat", inputs: {"count": Float(4), "sum": Float(0)}),
        "end": (op: "repeat_end", inputs: {"zone": Wire("start.zone"), "sum": Wire("start.index")}),
        "out": (op: "output", inputs: {"color": Wire("end.sum")}),
    })"#;
    let mut desk = Desk::new(&[("graph.ron", graph)]);
    let id = desk.open("graph.ron");
    assert_eq!(desk.session.problems(10), []);
    desk.set(id, "start", "count", 2000.0);
    assert!(desk.session.problems(10)[0].message.contains("2000"));
}

#[test]
fn of_many_edits_between_frames_the_last_is_what_is_drawn() {
    let (mut desk, outer, _) = Desk::inside_subgraph();
    desk.run(|session| session.tabs.activate(Some(outer)));
    let compiles = desk.session.compiler.compiles();
    desk.edit(outer, |editing| {
        for number in 0..50 {
            editing.set_input("seed", "x", Value::Vec2([number as f32; 2]).into());
            editing.set_input("seed", "x", Value::Float(100.0 + number as f32).into());
        }
        editing.set_input("out", "color", Input::wire("seed"));
    });
    assert!(desk.drawn_values().contains(&149.0));
    assert_eq!(desk.session.compiler.compiles(), compiles + 1);
}

#[test]
fn a_nodes_toggle_and_dropdown_go_back_and_forth_with_no_compile() {
    let graph = r#"(version: 1, nodes: {"layers": (op: "blend", inputs: {"mode": Float(3)}),
        "pick": (op: "branch", inputs: {"condition": Float(1), "if_true": Wire("layers")}),
        "out": (op: "output", inputs: {"color": Wire("pick")})})"#;
    let mut desk = Desk::new(&[("graph.ron", graph)]);
    let id = desk.open("graph.ron");
    let compiles = desk.session.compiler.compiles();
    for (is_on, mode, number) in [(false, "overlay", 9.0), (true, "divide", 20.0)] {
        desk.edit(id, |editing| editing.set_value("pick", "condition", Value::Bool(is_on)));
        desk.edit(id, |editing| editing.set_value("layers", "mode", Value::Choice(mode.into())));
        assert!(desk.drawn_values().contains(&number));
    }
    assert_eq!(desk.session.compiler.compiles(), compiles);
}
