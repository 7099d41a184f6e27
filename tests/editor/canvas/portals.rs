//! Portals, by pointer and keys.

use crate::harness::{Harness, NONE};
use egui::{Key, PointerButton, vec2};
use fogwire::document::Input;

const FAR: &str = r#"(version: 1,
    nodes: {
        "clock": (op: "time"),
        "wave": (op: "sin", inputs: {"x": Wire("clock")}),
        "spare": (op: "multiply"),
        "out": (op: "output", inputs: {"color": Wire("wave")}),
    },
    layout: {"clock": (0, 0), "wave": (500, 44), "spare": (500, 300), "out": (760, 0)},
)"#;

impl Harness {
    fn is_portal(&self, id: &str, port: &str) -> bool {
        self.graph().nodes[id].inputs.is_portal(port)
    }

    fn count(&self, text: &str) -> usize {
        self.words().iter().filter(|shown| *shown == text).count()
    }
}

/// [`FAR`], with the clock's wire made into the portal "beat".
fn with_portal() -> Harness {
    let mut h = Harness::with_graph(FAR);
    h.choose(h.output_port("clock").lerp(h.input_port("wave", "x"), 0.5), "Make Portal");
    h.enter("beat");
    h
}

#[test]
fn a_wire_becomes_a_named_portal_and_a_wire_again() {
    let mut h = with_portal();
    assert!(h.is_portal("wave", "x"));
    assert_eq!((h.count("beat"), h.drawn_wires().len()), (2, 1));
    h.choose(h.field("wave", "x"), "Rename Portal");
    h.enter("pulse");
    assert_eq!((h.count("beat"), h.count("pulse")), (0, 2));
    h.one_step(|h| h.choose(h.field("wave", "x"), "Show as a Wire"));
    assert_eq!(h.graph(), Harness::with_graph(FAR).graph());
    assert_eq!(h.drawn_wires().len(), 2);
}

#[test]
fn an_output_becomes_a_portal_by_its_menu_the_palette_or_a_key() {
    let ways: [fn(&mut Harness); 4] = [
        |h| h.choose(h.output_port("clock"), "Make Portal"),
        |h| {
            h.drag(h.output_port("clock"), h.output_port("clock") + vec2(60.0, 150.0));
            h.enter("portal");
        },
        |h| {
            h.click(h.grip("clock"));
            h.key(NONE, Key::O);
        },
        |h| {
            h.click(h.grip("clock"));
            h.key(NONE, Key::Space);
            h.enter("portal");
        },
    ];
    let mut h = Harness::with_graph(FAR);
    for make in ways {
        make(&mut h);
        h.enter("beat");
        assert!(h.is_portal("wave", "x") && h.graph().nodes.len() == 4 && h.count("beat") == 2);
        h.one_step(|h| h.choose(h.output_port("clock"), "Show as Wires"));
        assert!(!h.is_portal("wave", "x") && h.count("beat") == 0);
    }
}

#[test]
fn the_palette_offers_a_portal_by_its_name() {
    let mut h = with_portal();
    h.one_step(|h| {
        h.drag(h.input_port("spare", "b"), h.input_port("spare", "b") - vec2(100.0, 0.0));
        h.enter("beat");
    });
    assert!(h.is_portal("spare", "b") && h.written("spare", "b") == Some(Input::wire("clock")));
    h.one_step(|h| {
        h.double_click(h.node_rect("clock").left_bottom() + vec2(20.0, 120.0));
        h.enter("beat");
    });
    assert!(h.is_portal(&h.only("reroute"), "x"));
    assert_eq!((h.count("beat"), h.drawn_wires().len()), (4, 1));
}

#[test]
fn a_portals_end_moves_as_a_wires_does_and_cannot_be_cut() {
    let mut h = with_portal();
    let middle = h.output_port("clock").lerp(h.input_port("wave", "x"), 0.5);
    h.modifiers = crate::harness::CTRL;
    h.drag_with(middle - vec2(0.0, 60.0), middle + vec2(0.0, 60.0), PointerButton::Secondary);
    h.modifiers = NONE;
    h.one_step(|h| h.drag(h.input_port("wave", "x"), h.input_port("spare", "a")));
    assert!(h.is_portal("spare", "a") && h.written("wave", "x").is_none() && h.count("beat") == 2);
    h.one_step(|h| h.drag(h.output_port("wave"), h.input_port("spare", "a")));
    assert!(!h.is_portal("spare", "a"));
}

#[test]
fn a_double_click_or_a_key_goes_to_the_other_end() {
    let far_apart = FAR.replace("Wire(\"clock\")", "Portal(\"clock\")").replace("(0, 0)", "(-9000, 0)");
    let mut h = Harness::with_graph(&far_apart);
    let is_in_view = |h: &Harness, id: &str| h.canvas_rect().contains_rect(h.node_rect(id));
    assert!(is_in_view(&h, "wave") && !is_in_view(&h, "clock"));
    h.double_click(h.field("wave", "x"));
    assert!(h.selected() == ["clock"] && is_in_view(&h, "clock"));
    h.double_click(h.output_port("clock") - vec2(25.0, 0.0));
    assert!(h.selected() == ["wave"] && is_in_view(&h, "wave"));
    h.key(egui::Modifiers::SHIFT, Key::O);
    assert!(h.selected() == ["clock"] && is_in_view(&h, "clock"));
}

#[test]
fn tidy_treats_a_portal_as_a_cut_wire() {
    let mut h = with_portal();
    h.key(NONE, Key::L);
    let mut cut = Harness::with_graph(&FAR.replace(r#", inputs: {"x": Wire("clock")}"#, ""));
    cut.key(NONE, Key::L);
    assert_eq!(h.graph().layout, cut.graph().layout);
}

#[test]
fn an_inputs_menu_offers_the_portals_that_make_no_cycle() {
    let mut h = with_portal();
    h.one_step(|h| h.choose(h.field("spare", "b"), "Use Portal “beat”"));
    assert!(h.is_portal("spare", "b") && h.written("spare", "b") == Some(Input::wire("clock")));
    h.choose(h.output_port("wave"), "Make Portal");
    h.enter("swell");
    h.click_with(h.field("wave", "x"), PointerButton::Secondary, 1);
    assert!(h.shows("Go to Source") && !h.shows("Use Portal"));
}

#[test]
fn a_subgraphs_port_is_named_after_its_portal() {
    let mut h = with_portal();
    h.click(h.grip("wave"));
    h.key(crate::harness::CTRL, Key::G);
    h.key(NONE, Key::Enter);
    assert_eq!(h.graph().params.keys().collect::<Vec<_>>(), ["beat"]);
}
