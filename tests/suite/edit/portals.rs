//! A portal is only a way to draw a wire, and outlasts the edits around it.

use super::merge::{merge, open};
use super::{Desk, ids};
use crate::random_graph::Generator;
use crate::support::program;
use fogwire::base::Location;
use fogwire::codegen::wgsl;
use fogwire::document::{Graph, Input, Wire};
use fogwire::edit;
use fogwire::project::Project;
use glam::Vec2;

const NODES: &str = r#"nodes: {
    "clock": (op: "time"),
    "fast": (op: "multiply", portals: {"out": "beat"}, inputs: {"a": Wire("clock"), "b": Float(3)}),
    "near": (op: "cos", inputs: {"x": Wire("fast")}),
    "out": (op: "output", inputs: {"color": Wire("sum")}),
    "sum": (op: "add", inputs: {"a": Wire("near"), "b": Wire("wave")}),
    "wave": (op: "sin", inputs: {"x": Portal("fast")}),
}"#;

/// The name of the portal that an input reads.
fn portal_at(desk: &mut Desk, id: &str, port: &str) -> Option<String> {
    let Some(Input::Wire(from)) = desk.input(id, port) else { return None };
    let editing = desk.edit();
    editing.is_portal(id, port).then(|| editing.portal_name(&from).unwrap().to_string())
}

#[test]
fn portals_change_no_code_and_turn_back_into_the_same_file() {
    let code = |graph: &Graph| wgsl(&program(&Project::new(graph.clone(), Location::new("graph.ron")))).text;
    for seed in 0..8 {
        let plain = Generator::graph(seed, 20, &[]);
        let mut desk = Desk::new(plain.clone(), Location::new("graph.ron"));
        let wires: Vec<_> = plain.nodes.values().flat_map(|node| node.inputs.wires()).map(|(_, wire)| wire).collect();
        for wire in &wires {
            desk.edit().open_portal(wire);
        }
        let text = desk.graph().to_ron();
        assert_eq!((text.matches("Portal(").count(), text.matches("Wire(").count()), (wires.len(), 0));
        assert_eq!(code(desk.graph()), code(&plain));
        let mut desk = open(&text);
        for wire in &wires {
            desk.edit().close_portal(wire);
        }
        assert_eq!(desk.graph().to_ron(), plain.to_ron());
    }
}

#[test]
fn a_portal_has_one_name_and_goes_with_its_last_use() {
    let mut desk = Desk::with(NODES);
    desk.edit().set_portal("fast", "a", true);
    assert_eq!(portal_at(&mut desk, "fast", "a").unwrap(), "clock");
    assert!(desk.edit().rename_portal(&Wire::parse("clock"), "beat").is_err());
    assert!(desk.edit().rename_portal(&Wire::parse("clock"), " ").is_err());
    desk.edit().set_portal("near", "x", true);
    desk.edit().rename_portal(&Wire::parse("fast.out"), "pulse").unwrap();
    desk.edit().set_portal("wave", "x", false);
    assert_eq!(portal_at(&mut desk, "near", "x").unwrap(), "pulse");
    desk.edit().set_portal("near", "x", false);
    assert!(desk.graph().nodes["fast"].portals.is_empty());
}

#[test]
fn a_portal_outlasts_renaming_and_removing_nodes() {
    let mut desk = Desk::with(NODES);
    edit::rename_node(&mut desk.document, "fast", "quick").unwrap();
    edit::rename_node(&mut desk.document, "wave", "swell").unwrap();
    assert_eq!(portal_at(&mut desk, "swell", "x").unwrap(), "beat");
    desk.edit().dissolve(&ids(&["quick"]));
    assert_eq!(desk.input("swell", "x"), Some(Input::wire("clock")));
    assert_eq!([portal_at(&mut desk, "swell", "x"), portal_at(&mut desk, "near", "x")], [Some("beat".into()), None]);
    desk.edit().dissolve(&ids(&["swell"]));
    assert_eq!(portal_at(&mut desk, "sum", "b").unwrap(), "beat");
    desk.edit().disconnect("sum", "a");
    assert_eq!(portal_at(&mut desk, "sum", "b").unwrap(), "beat");
    desk.edit().remove(&ids(&["clock"]));
    desk.assert_compiles();
    assert!(!desk.graph().to_ron().contains("Portal"));
}

#[test]
fn a_pasted_use_reads_the_same_portal_and_a_pasted_pair_has_its_own() {
    let mut desk = Desk::with(NODES);
    let paste = |from: &mut Desk, copied: &[&str], into: Option<&mut Desk>| {
        let text = from.edit().copy(&ids(copied), |_| None);
        let desk = into.unwrap_or(from);
        let pasted = desk.edit().paste(&text, Vec2::ZERO).unwrap();
        desk.assert_compiles();
        portal_at(desk, pasted.iter().find(|id| id.starts_with("wave")).unwrap(), "x")
    };
    assert_eq!(paste(&mut desk, &["wave"], None).unwrap(), "beat");
    assert_eq!(paste(&mut desk, &["wave", "fast"], None).unwrap(), "beat_2");
    let mut other = Desk::new(Graph::blank(), Location::new("other.ron"));
    assert_eq!(paste(&mut desk, &["wave"], Some(&mut other)), None);
    assert_eq!(paste(&mut desk, &["wave", "fast"], Some(&mut other)).unwrap(), "beat");
}

#[test]
fn a_portal_outlasts_the_grouping_of_either_end() {
    let mut desk = Desk::with(NODES);
    desk.edit().make_subgraph(&ids(&["clock", "fast"]), &Location::new("source.ron"), |_| None).unwrap();
    assert_eq!(portal_at(&mut desk, "wave", "x").unwrap(), "beat");
    let (group, _) = desk.edit().make_subgraph(&ids(&["wave"]), &Location::new("reader.ron"), |_| None).unwrap();
    let port = desk.graph().nodes[&group].inputs[0].0.clone();
    assert_eq!(portal_at(&mut desk, &group, &port).unwrap(), "beat");
}

#[test]
fn one_person_renames_a_portal_while_another_uses_it() {
    let base = Desk::with(NODES).graph().to_ron();
    let mut ours = open(&base);
    ours.edit().rename_portal(&Wire::parse("fast"), "pulse").unwrap();
    let mut theirs = open(&base);
    theirs.edit().set_portal("near", "x", true);
    let mut merged = open(&merge(&base, &ours.graph().to_ron(), &theirs.graph().to_ron()).unwrap());
    assert_eq!(portal_at(&mut merged, "near", "x").unwrap(), "pulse");

    // If the first took the portal away instead, the new use is called after its node.
    ours.edit().close_portal(&Wire::parse("fast"));
    let mut merged = open(&merge(&base, &ours.graph().to_ron(), &theirs.graph().to_ron()).unwrap());
    merged.assert_compiles();
    assert_eq!(portal_at(&mut merged, "near", "x").unwrap(), "fast");
}
