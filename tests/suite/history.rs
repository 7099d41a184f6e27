//! What a document tells of its changes.

use crate::support::nodes;
use fogwire::base::Value;
use fogwire::document::{Document, Edit, Graph, Input, Node, Rename, ValueKey};

fn document() -> Document {
    Document::new(Graph::clone(&nodes(r#""sum": (op: "add", inputs: {"a": Float(1)})"#).graph))
}

fn set(document: &mut Document, port: &str, input: impl Into<Input>) {
    let node = document.graph().nodes["sum"].clone().with(port, input);
    document.apply(Edit::Node("sum".into(), Some(node)));
}

#[test]
fn only_a_value_of_the_same_kind_leaves_the_structure_alone() {
    let mut document = document();
    let key = ValueKey::Input { node: "sum".into(), port: "a".into() };
    let before = document.snapshot();
    set(&mut document, "a", Value::Float(2.0));
    assert_eq!(document.structure_revision(), 0);
    assert_eq!(document.values_changed_from(&before), Some(vec![(key, Value::Float(2.0))]));
    for input in [Value::Vec2([0.0; 2]).into(), Value::Vec2([f32::INFINITY; 2]).into(), Input::wire("out")] {
        let structure = document.structure_revision();
        set(&mut document, "a", input);
        assert!(document.structure_revision() > structure && document.values_changed_from(&before).is_none());
    }
}

#[test]
fn a_snapshot_is_the_graph_as_it_was_whenever_it_is_read() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut document = document();
    let mut taken = Vec::new();
    for round in 0..500 {
        let id = format!("n{}", random.u8(..8)).into();
        match random.u8(..7) {
            0 => document.undo(),
            1 => document.redo(),
            2 => document.cancel_step(),
            3 => document.apply(Edit::Node(id, None)),
            4 => document.apply(Edit::Position(id, Some([round as f32, 0.0]))),
            _ => document.apply(Edit::Node(id, Some(Node::new("sin").with("x", Value::Float(round as f32))))),
        }
        if random.bool() {
            taken.push((document.snapshot(), document.graph().clone()));
        }
        if let Some((snapshot, _)) = taken.last().filter(|_| random.bool()) {
            snapshot.graph();
            document.end_step();
        }
    }
    assert!(taken.iter().all(|(snapshot, graph)| **snapshot.graph() == *graph));
}

#[test]
fn a_name_typed_letter_by_letter_is_one_rename() {
    let rename = |from: &str, to: &str| Rename::Param { from: from.into(), to: to.into() };
    let mut document = document();
    document.note_rename(rename("size", "s"));
    document.note_rename(rename("s", "sc"));
    assert_eq!(document.renames(), [rename("size", "sc")]);
    document.note_rename(rename("sc", "size"));
    assert_eq!(document.renames(), []);
}
