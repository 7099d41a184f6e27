//! The graphs and scenes that use a graph follow its ports, and are put back when its edits are.

use super::Desk;
use crate::samples::{DOUBLE, GLOW, SCENE, USES_DOUBLE, in_scene};
use fogwire::base::Value;
use fogwire::document::Input;
use fogwire::edit;
use fogwire::editor::session::graph_tab::TabId;
use fogwire::editor::session::scene_document::Direction;

impl Desk {
    fn rename(&mut self, id: TabId, from: &str, to: &str) {
        self.edit(id, |editing| edit::rename_param(editing.document, from, to).unwrap());
    }

    fn discard(&mut self, id: TabId) {
        self.run(|session| session.close(id));
        self.answer("Don't save");
    }

    /// The names in each object's `set`.
    fn own_values(&self) -> Vec<Vec<String>> {
        let objects = self.session.scene().unwrap().scene().objects.iter();
        objects.map(|object| object.set.keys().map(ToString::to_string).collect()).collect()
    }
}

/// Both balls have a `strength` of their own.
fn desk_with_own_values() -> Desk {
    let set = r#"set: {"strength": Float(3.0)}, material:"#;
    let graph = in_scene(GLOW);
    Desk::new(&[
        ("scene.ron", &SCENE.replace("material:", set)),
        ("graph.ron", &graph),
        ("twin.ron", &graph),
        ("other.ron", GLOW),
    ])
}

#[test]
fn dont_save_leaves_the_parent_as_it_was_and_saved() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    let before = desk.graph(outer).to_ron();
    desk.rename(inner, "amount", "level");
    desk.edit(inner, |editing| edit::remove_param(editing.document, "level"));
    desk.edit(inner, |editing| editing.remove_port("result", "doubled"));
    assert!(desk.graph(outer).nodes["part"].inputs.is_empty() && desk.input(outer, "out", "color").is_none());
    desk.discard(inner);
    assert_eq!(desk.graph(outer).to_ron(), before);
    assert!(desk.tab(outer).is_saved() && !desk.session.can_step(Direction::Redo));
    assert_eq!(desk.session.problems(10), []);
}

#[test]
fn dont_save_keeps_the_parents_own_edits_and_drops_wires_to_ports_that_never_were() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    desk.edit(inner, |editing| edit::remove_param(editing.document, "amount"));
    desk.set(outer, "seed", "x", 9.0);
    desk.edit(inner, |editing| _ = edit::add_param(editing.document, "extra", Value::Float(0.0)));
    desk.set(outer, "part", "extra", 1.0);
    desk.discard(inner);
    assert_eq!(desk.graph(outer).nodes["part"].inputs[..], [("amount".into(), Input::wire("seed"))]);
    assert_eq!(desk.input(outer, "seed", "x"), Some(Value::Float(9.0).into()));
    assert_eq!(desk.session.problems(10), []);
}

#[test]
fn dont_save_goes_back_to_the_file_even_if_that_is_ahead() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    desk.rename(inner, "amount", "level");
    desk.run(|session| session.save_active());
    desk.run(|session| session.step(Direction::Undo));
    desk.rename(inner, "amount", "gain");
    desk.discard(inner);
    assert_eq!(desk.graph(outer).nodes["part"].inputs[..], [("level".into(), Input::wire("seed"))]);
}

#[test]
fn undo_and_redo_take_along_a_parent_that_was_edited_or_opened_since() {
    let mut desk = Desk::new(&[("graph.ron", USES_DOUBLE), ("double.ron", DOUBLE)]);
    let [outer, inner] = ["graph.ron", "double.ron"].map(|name| desk.open(name));
    desk.rename(inner, "amount", "level");
    desk.set(outer, "seed", "x", 9.0);
    desk.write("late.ron", USES_DOUBLE.replace("amount", "level"));
    let late = desk.open("late.ron");
    desk.session.tabs.activate(Some(inner));
    for (direction, port) in [(Direction::Undo, "amount"), (Direction::Redo, "level"), (Direction::Undo, "amount")] {
        desk.run(|session| session.step(direction));
        assert_eq!([outer, late].map(|id| desk.input(id, "part", port).is_some()), [true; 2], "{port}");
    }
    assert_eq!(desk.input(outer, "seed", "x"), Some(Value::Float(9.0).into()));
}

#[test]
fn undo_in_the_parent_takes_the_subgraph_along() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    desk.rename(inner, "amount", "level");
    desk.session.tabs.activate(Some(outer));
    desk.run(|session| session.step(Direction::Undo));
    assert!(desk.tab(inner).is_saved() && desk.tab(outer).is_saved());
}

#[test]
fn a_removal_and_an_addition_in_one_step_are_no_rename() {
    let (mut desk, outer, inner) = Desk::inside_subgraph();
    desk.edit(inner, |editing| {
        edit::remove_param(editing.document, "amount");
        edit::add_param(editing.document, "unrelated", Value::Float(0.0));
    });
    assert!(desk.graph(outer).nodes["part"].inputs.is_empty());
}

#[test]
fn a_wire_from_the_first_output_is_not_handed_to_the_next() {
    let two_outputs = DOUBLE.replace("Wire(\"twice\")}", "Wire(\"twice\"), \"plain\": Param(\"amount\")}");
    let mut desk = Desk::new(&[("graph.ron", USES_DOUBLE), ("double.ron", &two_outputs)]);
    let [outer, inner] = ["graph.ron", "double.ron"].map(|name| desk.open(name));
    desk.edit(inner, |editing| editing.remove_port("result", "doubled"));
    assert_eq!(desk.input(outer, "out", "color"), None);
}

#[test]
fn a_copy_saved_under_another_name_takes_its_new_ports_only_to_where_it_was_entered() {
    let mut desk = Desk::new(&[("graph.ron", USES_DOUBLE), ("second.ron", USES_DOUBLE), ("double.ron", DOUBLE)]);
    let [second, outer] = ["second.ron", "graph.ron"].map(|name| desk.open(name));
    let inner = desk.enter("double.ron");
    desk.rename(inner, "amount", "level");
    desk.run(|session| session.save_active_as());
    desk.choose("mine.ron");
    assert!(desk.graph(outer).nodes["part"].op == "mine.ron" && desk.input(outer, "part", "level").is_some());
    assert!(desk.tab(second).is_saved() && desk.input(second, "part", "amount").is_some());
}

#[test]
fn objects_own_values_follow_a_rename_and_its_undoing() {
    let mut desk = desk_with_own_values();
    let id = desk.open("graph.ron");
    desk.rename(id, "strength", "power");
    assert_eq!(desk.own_values(), [["power"], ["strength"]]);
    desk.run(|session| session.step(Direction::Undo));
    assert!(desk.own_values() == [["strength"], ["strength"]] && desk.session.is_saved_with_scene(id));
    desk.run(|session| session.step(Direction::Redo));
    assert_eq!(desk.own_values(), [["power"], ["strength"]]);

    let other = desk.enter("other.ron");
    desk.rename(other, "strength", "force");
    assert_eq!(desk.own_values(), [["power"], ["force"]]);
    desk.discard(other);
    assert_eq!(desk.own_values(), [["power"], ["strength"]]);
}

#[test]
fn an_own_value_that_another_open_graph_reads_keeps_its_old_name_too() {
    let mut desk = desk_with_own_values();
    desk.open("twin.ron");
    let id = desk.open("graph.ron");
    desk.rename(id, "strength", "power");
    assert_eq!(desk.own_values()[0], ["strength", "power"]);
}

#[test]
fn a_renamed_choice_is_followed_by_parents_and_objects() {
    let style = r#"params: {"style": (value: Choice("soft"), choices: ["soft", "hard"])}"#;
    let part =
        format!(r#"(version: 1, {style}, nodes: {{"result": (op: "result", inputs: {{"it": Param("style")}})}})"#);
    let graph = format!(
        r#"(version: 1, scene: "scene.ron", {style}, nodes: {{"out": (op: "output", inputs: {{"color": Wire("part")}}),
        "part": (op: "part.ron", inputs: {{"style": Choice("hard")}})}})"#
    );
    let scene = SCENE.replace("material:", r#"set: {"style": Choice("hard")}, material:"#);
    let mut desk = Desk::new(&[("scene.ron", &scene), ("graph.ron", &graph), ("part.ron", &part)]);
    let outer = desk.open("graph.ron");
    desk.edit(outer, |editing| edit::rename_choice(editing.document, "style", "hard", "firm").unwrap());
    assert_eq!(desk.session.scene().unwrap().scene().objects[0].set["style"], Value::Choice("firm".into()));
    let inner = desk.enter("part.ron");
    desk.edit(inner, |editing| edit::rename_choice(editing.document, "style", "hard", "crisp").unwrap());
    assert_eq!(desk.input(outer, "part", "style"), Some(Value::Choice("crisp".into()).into()));
    desk.run(|session| session.step(Direction::Undo));
    assert_eq!(desk.input(outer, "part", "style"), Some(Value::Choice("hard".into()).into()));
}
