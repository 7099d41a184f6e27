//! Each action does what it says, and no more.

use super::{Desk, ids};
use fogwire::base::{Texture, Value};
use fogwire::document::{Input, Node, Wire, display_name};
use fogwire::edit;
use glam::Vec2;

const CHAIN: &str = r#"
    params: {"gain": (value: Float(2), range: (0, 4))},
    nodes: {
        "t": (op: "time"),
        // The wave.
        "wave": (op: "sin", inputs: {"x": Wire("t")}),
        "loud": (op: "multiply", inputs: {"a": Wire("wave"), "b": Param("gain")}),
        "ramp": (op: "gradient"),
        "out": (op: "output", inputs: {"color": Wire("loud")}),
    },
    frames: {"f": (title: "Pulse", nodes: ["loud", "wave"])},
"#;

#[test]
fn cycles_and_wrong_kinds_are_refused() {
    let mut desk = Desk::with(CHAIN);
    for (from, id, port, cause) in [
        ("loud", "wave", "x", "cycle"),
        ("wave", "wave", "x", "cycle"),
        ("ramp", "wave", "x", "takes a number"),
        ("t", "ramp", "value", "takes a gradient"),
        ("t", "wave", "y", "no input"),
    ] {
        let refusal = desk.edit().connect(Wire::parse(from), id, port).unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
    assert!(!desk.document.can_undo());
}

#[test]
fn dissolving_a_run_of_nodes_joins_its_ends() {
    let mut desk = Desk::with(CHAIN);
    desk.edit().dissolve(&ids(&["wave", "loud"]));
    assert_eq!(desk.input("out", "color"), Some(Input::wire("t")));
    assert!(desk.graph().frames.is_empty());
}

#[test]
fn a_renamed_node_keeps_its_wires_frame_and_comment() {
    let mut desk = Desk::with(CHAIN);
    edit::rename_node(&mut desk.document, "wave", "größe 2").unwrap();
    assert_eq!(desk.input("loud", "a"), Some(Input::wire("größe 2")));
    assert_eq!(desk.graph().frames["f"].nodes, ["loud", "größe 2"]);
    assert!(desk.graph().to_ron().contains("// The wave.\n        \"größe 2\""));
    let twin = edit::rename_node(&mut desk.document, "loud", "t").unwrap();
    assert_eq!((display_name(&twin), desk.graph().nodes.len()), ("t", 5));
    assert!(edit::rename_node(&mut desk.document, "t", "a.b").is_err());
}

#[test]
fn parameters_keep_their_uses() {
    let mut desk = Desk::with(CHAIN);
    assert_eq!(desk.edit().expose("out", "alpha").unwrap(), "alpha");
    assert_eq!(desk.graph().params["alpha"].range, Some((0.0, 1.0)));
    assert!(edit::rename_param(&mut desk.document, "gain", "alpha").is_err());
    edit::rename_param(&mut desk.document, "gain", "a b").unwrap();
    edit::move_param(&mut desk.document, "alpha", 0);
    assert!(desk.graph().params.keys().eq(["alpha", "a b"]));
    assert_eq!(edit::param_uses(desk.graph())["a b"], [("loud".into(), "b".into())]);
    desk.edit().set_value("out", "alpha_clip", Value::Float(3.0));
    desk.edit().expose("out", "alpha_clip");
    assert_eq!(desk.graph().params["alpha_clip"].range, Some((0.0, 3.0)), "the range must reach the value");
    edit::remove_param(&mut desk.document, "a b");
    assert_eq!(desk.input("loud", "b"), Some(Value::Float(2.0).into()));
}

#[test]
fn a_loops_values_are_renamed_and_removed_at_both_ends() {
    let mut desk = Desk::with(CHAIN);
    let [start, end] = desk.edit().add(Node::new("repeat"), Vec2::ZERO).try_into().unwrap();
    desk.edit().connect(Wire::parse(&format!("{end}.value")), "wave", "x").unwrap();
    desk.edit().rename_port(&start, "value", "sum").unwrap();
    assert_eq!(desk.input("wave", "x"), Some(Input::wire(&format!("{end}.sum"))));
    assert!(desk.edit().rename_port(&start, "sum", "stop").is_err());
    desk.assert_compiles();
    desk.edit().remove_port(&start, "sum");
    assert_eq!(desk.input("wave", "x"), None);
    desk.assert_compiles();
    desk.edit().remove(&ids(&[&end]));
    assert!(!desk.graph().nodes.contains_key(&start));
}

#[test]
fn a_placeholders_wires_follow_its_renamed_output() {
    let mut desk = Desk::with(
        r#"nodes: {"p": (op: "unsupported", inputs: {"gives A": Float(1), "gives B": Float(2)}),
            "out": (op: "output", inputs: {"color": Wire("p.B")})}"#,
    );
    assert!(desk.edit().rename_port("p", "gives B", "Mask").is_err());
    desk.edit().rename_port("p", "gives B", "gives Mask").unwrap();
    assert_eq!(desk.input("out", "color"), Some(Input::wire("p.Mask")));
    desk.edit().remove_port("p", "gives Mask");
    assert_eq!(desk.input("out", "color"), None);
}

#[test]
fn an_expression_follows_its_renamed_input() {
    let mut desk = Desk::with(
        r#"nodes: {"e": (op: "expression", text: "a * abs(b.a)", inputs: {"a": Float(1), "b": Vec4(1, 2, 3, 4)})}"#,
    );
    desk.edit().rename_port("e", "a", "gain").unwrap();
    assert_eq!(desk.graph().nodes["e"].text, "gain * abs(b.a)");
}

#[test]
fn a_pasted_frame_brings_its_wires_and_parameter_in_one_step() {
    let text = Desk::with(CHAIN).edit().copy(&ids(&["wave", "loud"]), |_| None);
    let mut desk = Desk::with(r#"nodes: {"t": (op: "uv"), "wave": (op: "cos")}"#);
    let before = desk.graph().clone();
    let new = desk.edit().paste(&text, Vec2::ZERO).unwrap();
    let named = |name| new.iter().find(|id| display_name(id) == name).unwrap();
    assert_eq!(desk.graph().nodes["wave"].op, "cos");
    assert_eq!(desk.input(named("loud"), "a"), Some(Input::wire(named("wave"))));
    assert_eq!(desk.input(named("wave"), "x"), None, "a wire from outside the copy must not find a namesake");
    assert_eq!(desk.graph().params["gain"].range, Some((0.0, 4.0)));
    assert_eq!(desk.graph().frames[0].nodes.iter().cloned().collect::<edit::Ids>(), new);
    desk.document.undo();
    assert_eq!(*desk.graph(), before);
}

#[test]
fn pasted_paths_lead_to_the_same_files_and_parameters_keep_their_kind() {
    let fields = r#"params: {"map": (value: Texture(path: "art/map.png"))},
        nodes: {"s": (op: "texture_sample", inputs: {"texture": Param("map")})}"#;
    let text = Desk::at("game/a.ron", fields).edit().copy(&ids(&["s"]), |_| None);
    let mut desk = Desk::at("game/deep/b.ron", r#"params: {"map": (value: Float(1))}, nodes: {}"#);
    desk.edit().paste(&text, Vec2::ZERO).unwrap();
    assert_eq!(desk.graph().params["map_2"].value, Value::Texture(Texture::new("../art/map.png")));
    assert_eq!(desk.graph().nodes[0].inputs.get("texture"), Some(&Input::Param("map_2".into())));
}

#[test]
fn a_selection_becomes_a_subgraph_with_a_port_for_each_wire() {
    let (mut desk, file) = (Desk::at("main.ron", CHAIN), fogwire::base::Location::new("pulse.ron"));
    assert!(desk.edit().make_subgraph(&ids(&["t", "loud"]), &file, |_| None).is_err(), "the wave is in between");
    let (id, _) = desk.edit().make_subgraph(&ids(&["wave", "loud"]), &file, |_| None).unwrap();
    desk.document.end_step();
    assert_eq!(desk.input(&id, "t"), Some(Input::wire("t")));
    assert_eq!(desk.input(&id, "gain"), Some(Input::Param("gain".into())));
    assert_eq!(desk.input("out", "color"), Some(Input::wire(&format!("{id}.color"))));
    desk.assert_compiles();
}
