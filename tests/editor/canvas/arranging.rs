//! Selecting, moving, the clipboard, frames, notes and the view.

use super::PULSE;
use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Shape, vec2};
use fogwire::document::{Input, Wire};

#[test]
fn clicks_and_boxes_select() {
    let mut h = Harness::with_graph(PULSE);
    h.click(h.grip("wave"));
    h.modifiers = Modifiers::SHIFT;
    h.click(h.grip("out"));
    assert_eq!(h.selected(), ["out", "wave"]);
    h.click(h.grip("wave"));
    assert_eq!(h.selected(), ["out"]);
    h.modifiers = NONE;
    h.drag(h.bare(), h.node_rect("clock").center());
    assert_eq!(h.selected(), ["clock", "spare", "wave"]);
    h.click(h.bare());
    assert!(h.selected().is_empty());
    h.click(h.grip("wave"));
    h.key(NONE, Key::OpenBracket);
    assert_eq!(h.selected(), ["clock", "wave"]);
}

#[test]
fn automatic_positions_are_saved_only_once_a_node_is_moved() {
    let mut h = Harness::with_graph(&format!("{})", PULSE.split("layout").next().unwrap()));
    let (clock, grip) = (h.node_rect("clock"), h.grip("wave"));
    h.begin_drag(grip, grip + vec2(30.0, 30.0), PointerButton::Primary);
    h.key(NONE, Key::Escape);
    h.button(grip, PointerButton::Primary, false);
    h.drag(h.output_port("spare"), h.input_port("out", "alpha_clip"));
    assert!(h.graph().layout.is_empty());
    h.one_step(|h| h.drag(grip, grip + vec2(0.0, -40.0)));
    assert_eq!((h.graph().layout.len(), h.node_rect("clock")), (4, clock));
    assert!(h.grip("wave").distance(grip + vec2(0.0, -40.0)) < 1.0);
}

#[test]
fn looking_around_changes_nothing() {
    let mut h = Harness::with_graph(PULSE);
    let (before, anchor) = (h.node_rect("wave"), h.output_port("wave"));
    h.hover(anchor);
    h.frame([
        Event::MouseWheel { unit: MouseWheelUnit::Line, delta: vec2(0.0, 2.0), modifiers: NONE },
        Event::Zoom(1.2),
    ]);
    assert!(h.output_port("wave").distance(anchor) < 0.1 && h.node_rect("wave").width() > 1.5 * before.width());
    h.scroll(anchor, vec2(30.0, -20.0));
    h.drag_with(anchor, anchor + vec2(10.0, 60.0), PointerButton::Middle);
    assert!(h.output_port("wave").distance(anchor + vec2(40.0, 40.0)) < 0.1);
    h.key(NONE, Key::F);
    assert_eq!(h.node_rect("wave"), before);
    h.key(CTRL, Key::A);
    assert!(h.tab().document.is_saved() && !h.tab().document.can_undo());
}

#[test]
fn find_and_the_minimap_lead_to_a_far_node() {
    let mut h = Harness::with_graph(&PULSE.replace("(0, 260)", "(5000, 3000)"));
    h.key(CTRL, Key::F);
    h.enter("spare");
    let middle = h.node_rect("spare").center();
    assert!(h.selected() == ["spare"] && h.canvas().zoom() >= 0.7);
    let area = h.canvas().rect();
    assert!(middle.distance(area.center()) < 1.0);
    h.click(area.right_bottom() - vec2(180.0, 120.0));
    assert!(area.contains(h.node_rect("clock").center()));
}

#[test]
fn nodes_are_cut_copied_and_duplicated_across_windows() {
    let mut h = Harness::with_graph(PULSE);
    h.click(h.grip("wave"));
    h.one_step(|h| h.key(CTRL, Key::D));
    assert_eq!(h.graph().nodes.values().filter(|node| node.inputs.get("x") == Some(&Input::wire("clock"))).count(), 2);
    h.click(h.grip("spare"));
    h.one_step(|h| h.key(CTRL, Key::X));
    let mut other = Harness::with_graph("(version: 1, nodes: {})");
    other.clipboard = h.clipboard.clone();
    other.one_step(|other| other.key(CTRL, Key::V));
    other.only("multiply");
    other.clipboard = "a shopping list".into();
    other.key(CTRL, Key::V);
    assert!(other.shows("holds no nodes"));
}

#[test]
fn nodes_are_renamed_muted_and_shown_alone() {
    let mut h = Harness::with_graph(PULSE);
    h.one_step(|h| {
        h.double_click(h.grip("wave"));
        h.enter("ripple");
    });
    assert_eq!(h.written("out", "color"), Some(Input::wire("ripple")));
    h.one_step(|h| h.choose(h.grip("ripple"), "Mute"));
    assert!(h.graph().nodes["ripple"].muted);
    h.key(NONE, Key::P);
    assert_eq!(h.canvas().solo(), Some(&Wire::parse("ripple")));
    h.key(NONE, Key::Delete);
    assert_eq!((h.canvas().solo(), h.written("out", "color")), (None, None));
}

#[test]
fn a_frame_takes_moves_and_gives_up_nodes() {
    let mut h = Harness::with_graph(PULSE);
    h.click(h.grip("wave"));
    h.key(NONE, Key::OpenBracket);
    h.one_step(|h| {
        h.key(CTRL, Key::J);
        h.enter("Pulse");
    });
    let title = h.find("Pulse").center();
    h.one_step(|h| h.drag(title, title + vec2(0.0, -20.0)));
    assert!(h.graph().layout["clock"][1] < -19.0 && h.graph().layout["clock"][1] == h.graph().layout["wave"][1]);
    h.drag(h.grip("spare"), h.node_rect("clock").center_bottom() + vec2(0.0, 22.0));
    assert_eq!(h.graph().frames[0].nodes, ["clock", "wave", "spare"]);
    h.key(CTRL_SHIFT, Key::J);
    assert_eq!(h.graph().frames[0].nodes, ["clock", "wave"]);
}

#[test]
fn a_note_is_one_step_with_its_words() {
    let mut h = Harness::with_graph(PULSE);
    h.hover(h.bare());
    h.one_step(|h| {
        h.key(NONE, Key::N);
        h.type_text("Mind the gap");
        h.key(NONE, Key::Escape);
    });
    assert_eq!(h.graph().nodes[&h.only("note")].text, "Mind the gap");
}

#[test]
fn nodes_are_aligned_without_overlapping_and_tidied() {
    let mut h = Harness::with_graph(PULSE);
    h.key(CTRL, Key::A);
    h.one_step(|h| h.key(Modifiers::SHIFT, Key::ArrowLeft));
    assert!(h.graph().layout.values().all(|corner| corner[0] == 0.0));
    assert!(!h.node_rect("clock").intersects(h.node_rect("wave")));
    h.one_step(|h| h.key(NONE, Key::L));
    assert!(
        h.node_rect("clock").right() < h.node_rect("wave").left()
            && h.node_rect("wave").right() < h.node_rect("out").left()
    );
}

#[test]
fn costs_show_on_the_nodes() {
    let mut h = Harness::with_graph(PULSE);
    h.key(NONE, Key::H);
    let above = h.node_rect("wave").translate(vec2(0.0, -30.0));
    assert!(h.texts().iter().any(|(text, rect)| text.contains(" op") && above.contains(rect.center())));
}

/// Wires and hit tests use the metrics, and egui_node_graph2's widget places the ports that are seen.
#[test]
fn the_widget_puts_ports_where_the_metrics_say() {
    for op in ["split", "mix", "repeat", "expression", "gradient"] {
        let h = super::single(&format!("op: {op:?}"));
        let signature = fogwire::library::Library::builtin().signature(op).unwrap();
        let inputs = signature.inputs.iter().map(|port| h.input_port("n", &port.name));
        for port in inputs.chain(signature.outputs.iter().map(|port| h.output_port(&format!("n.{}", port.name)))) {
            let is_there = |shape: &Shape| matches!(shape, Shape::Circle(dot) if dot.radius == 5.0 && dot.center.distance(port) < 0.6);
            assert!(h.shapes.iter().any(|clipped| is_there(&clipped.shape)), "{op} has no port at {port}");
        }
    }
}

#[test]
fn g_moves_the_selection_until_a_click() {
    let mut h = Harness::with_graph(PULSE);
    let (from, way) = (h.grip("wave"), vec2(20.0, 50.0));
    h.click(from);
    h.one_step(|h| {
        h.key(NONE, Key::G);
        h.click(from + way);
    });
    assert!(h.grip("wave").distance(from + way) < 1.0 && !h.canvas().is_busy());
}

#[test]
fn deleting_everything_leaves_the_output() {
    let mut h = Harness::with_graph(PULSE);
    h.key(CTRL, Key::A);
    h.one_step(|h| h.key(NONE, Key::Delete));
    assert!(h.graph().nodes.keys().eq(["out"]));
}

#[test]
fn new_nodes_cover_no_others() {
    let mut app = Harness::with_graph(PULSE);
    let output = app.graph().layout["out"];
    for (place, name) in
        [(app.bare(), "uv"), (app.bare(), "time"), (app.grip("wave"), "repeat"), (app.grip("out"), "cos")]
    {
        app.hover(place);
        app.one_step(|app| {
            app.key(NONE, Key::Space);
            app.enter(name);
        });
    }
    // The view has followed the new nodes.
    app.key(NONE, Key::Home);
    app.click(app.grip("clock"));
    app.key(CTRL, Key::C);
    app.one_step(|app| app.key(CTRL, Key::D));
    app.key(NONE, Key::Home);
    app.hover(app.grip("spare"));
    app.one_step(|app| app.key(CTRL, Key::V));
    let rects: Vec<_> = app.graph().nodes.keys().map(|id| (id, app.node_rect(id))).collect();
    for (index, (id, rect)) in rects.iter().enumerate() {
        let covered = rects[..index].iter().find(|(_, other)| other.shrink(1.0).intersects(*rect));
        assert_eq!(covered, None, "{id}");
    }
    assert!(rects.len() == 11 && app.graph().layout["out"][0] >= output[0]);
}
