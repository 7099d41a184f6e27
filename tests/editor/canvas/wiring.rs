//! Wires, the palette, and what is tried before it is done.

use super::{PULSE, single};
use crate::harness::{CTRL, Harness, NONE};
use egui::{Event, Key, PointerButton, vec2};
use fogwire::document::{Blend, Cull, Input};

#[test]
fn a_wire_is_tried_while_it_hovers_and_made_when_it_drops() {
    let mut h = Harness::with_graph(PULSE);
    h.one_step(|h| {
        let port = h.input_port("out", "color");
        h.begin_drag(h.output_port("spare"), port, PointerButton::Primary);
        assert_eq!(h.canvas().pending_graph().unwrap().nodes["out"].inputs.get("color"), Some(&Input::wire("spare")));
        assert_eq!(h.written("out", "color"), Some(Input::wire("wave")));
        h.button(port, PointerButton::Primary, false);
    });
    assert_eq!((h.written("out", "color"), h.canvas().pending_graph()), (Some(Input::wire("spare")), None));
}

#[test]
fn wires_go_either_way_and_find_a_free_port_on_a_node() {
    let mut h = Harness::with_graph(PULSE);
    h.drag(h.input_port("spare", "a"), h.output_port("clock"));
    h.drag(h.output_port("wave"), h.grip("spare"));
    assert_eq!([h.written("spare", "a"), h.written("spare", "b")], ["clock", "wave"].map(|id| Some(Input::wire(id))));
}

#[test]
fn a_cycle_is_refused_and_said_to_be_one() {
    let mut h = Harness::with_graph(PULSE);
    h.drag(h.output_port("wave"), h.input_port("spare", "a"));
    h.drag(h.output_port("spare"), h.input_port("wave", "x"));
    assert_eq!(h.written("wave", "x"), Some(Input::wire("clock")));
    assert!(h.shows("cycle"));
}

#[test]
fn a_pulled_wire_moves_or_goes_and_a_stroke_cuts() {
    let mut h = Harness::with_graph(PULSE);
    h.one_step(|h| h.drag(h.input_port("wave", "x"), h.input_port("spare", "b")));
    assert_eq!([h.written("wave", "x"), h.written("spare", "b")], [None, Some(Input::wire("clock"))]);
    h.drag(h.input_port("spare", "b"), h.bare());
    assert_eq!(h.written("spare", "b"), None);
    let middle = h.output_port("wave").lerp(h.input_port("out", "color"), 0.5);
    h.modifiers = CTRL;
    h.drag_with(middle - vec2(0.0, 60.0), middle + vec2(0.0, 60.0), PointerButton::Secondary);
    assert_eq!(h.written("out", "color"), None);
}

#[test]
fn the_palette_knows_other_editors_names() {
    for (typed, op) in [
        ("lerp", "mix"),
        ("dot", "dot"),
        ("frac", "fract"),
        ("color ramp", "gradient_sample"),
        ("smthstp", "smoothstep"),
        ("noise", "noise"),
    ] {
        let mut h = Harness::with_graph(PULSE);
        let at = h.bare();
        h.hover(at);
        h.one_step(|h| {
            h.key(NONE, Key::Space);
            h.enter(typed);
        });
        assert!(h.node_rect(&h.only(op)).min.distance(at) < 2.0);
    }
}

#[test]
fn a_dropped_wire_offers_what_fits_and_tries_it() {
    let mut h = Harness::with_graph(PULSE);
    h.drag(h.output_port("clock"), h.bare());
    h.type_text("camera position");
    assert!(!h.shows("Camera Position"), "it has no input");
    h.key(NONE, Key::Escape);
    h.drag(h.output_port("clock"), h.bare());
    h.type_text("smoothstep");
    let pending = h.canvas().pending_graph().unwrap();
    assert_eq!(pending.nodes[&pending.nodes["out"].inputs.wires().next().unwrap().1.node].op, "smoothstep");
    h.one_step(|h| h.key(NONE, Key::Enter));
    assert_eq!(h.written(&h.only("smoothstep"), "x"), Some(Input::wire("clock")));
    assert_eq!(h.written("out", "color"), Some(Input::wire("wave")));
}

#[test]
fn the_palette_lists_the_files_beside_the_graph() {
    let mut h = Harness::with_graph(PULSE);
    h.write("my.nodes.wgsl", "/// Doubles.\nfn node_twice(x: f32) -> f32 { return 2.0 * x; }");
    h.write("halve.ron", r#"(version: 1, nodes: {"r": (op: "result", inputs: {"half": Float(0.5)})})"#);
    for (typed, op) in [("twice", "my.nodes.wgsl#twice"), ("halve", "halve.ron")] {
        h.double_click(h.bare() - vec2(0.0, 30.0 * h.graph().nodes.len() as f32 - 120.0));
        h.enter(typed);
        h.only(op);
    }
    h.double_click(h.grip(&h.only("halve.ron")));
    assert!(h.graph().nodes.contains_key("r"), "the subgraph was not entered");
}

#[test]
fn a_node_dropped_on_a_wire_is_spliced_in_and_can_be_taken_out() {
    let mut h = Harness::with_graph(PULSE);
    let middle = h.output_port("wave").lerp(h.input_port("out", "color"), 0.5);
    h.one_step(|h| h.drag(h.grip("spare"), middle - (h.node_rect("spare").center() - h.grip("spare"))));
    assert_eq!([h.written("spare", "a"), h.written("out", "color")], ["wave", "spare"].map(|id| Some(Input::wire(id))));
    h.one_step(|h| h.key(CTRL, Key::Delete));
    assert_eq!(h.written("out", "color"), Some(Input::wire("wave")));
}

#[test]
fn a_double_click_on_a_wire_bends_it() {
    let mut h = Harness::with_graph(PULSE);
    h.one_step(|h| h.double_click(h.output_port("wave").lerp(h.input_port("out", "color"), 0.5)));
    let bend = h.only("reroute");
    assert_eq!([h.written(&bend, "x"), h.written("out", "color")], ["wave", &bend].map(|id| Some(Input::wire(id))));
}

#[test]
fn a_loop_comes_as_a_pair_and_a_wire_adds_a_value_to_it() {
    let mut h = Harness::with_graph(PULSE);
    h.double_click(h.bare() - vec2(120.0, 60.0));
    h.enter("loop");
    let (start, end) = (h.only("repeat"), h.only("repeat_end"));
    assert_eq!(h.written(&end, "zone"), Some(Input::wire(&format!("{start}.zone"))));
    let below = h.input_port(&start, "value") + (h.input_port(&start, "value") - h.input_port(&start, "count"));
    h.one_step(|h| h.drag(h.output_port("clock"), below));
    assert_eq!(h.written(&start, "value_2"), Some(Input::wire("clock")));
    assert_eq!(h.written(&end, "value_2"), Some(Input::wire(&format!("{start}.value_2"))));
}

#[test]
fn a_wire_shows_the_components_that_it_drops_or_pads() {
    for (op, port, mark) in [("uv", "color", "+0"), ("position", "alpha_clip", ".x"), ("vertex_color", "color", ".xyz")]
    {
        let mut h = single(&format!("op: {op:?}"));
        h.drag(h.output_port("n"), h.input_port("out", port));
        assert!(h.find(mark).center().distance(h.input_port("out", port)) < 40.0);
    }
}

#[test]
fn nodes_offer_the_material_that_they_need() {
    let mut h = Harness::with_graph(PULSE);
    h.drag(h.output_port("wave"), h.input_port("out", "alpha"));
    h.one_step(|h| h.click_text("Use Alpha blending"));
    assert_eq!(h.graph().settings.material.blend, Blend::Alpha);
    let mut h = single(r#"op: "raymarch""#);
    h.click_text("Draw as a volume");
    let material = h.graph().settings.material;
    assert_eq!((material.blend, material.cull, material.depth_test), (Blend::Alpha, Cull::Front, false));
    assert_eq!(h.written("out", "alpha"), Some(Input::wire("n.alpha")));
}

#[test]
fn clipping_is_offered_first_for_what_cuts_and_with_a_threshold_that_suits() {
    let cases = [
        (r#"op: "step""#, true, 0.5),
        (r#"op: "noise_dissolve""#, true, 0.5),
        (r#"op: "dither""#, true, 0.0),
        (r#"op: "saturate", inputs: {"x": Wire("grain")}"#, true, 0.001),
        (r#"op: "multiply", inputs: {"a": Wire("soft"), "b": Wire("hard")}"#, true, 0.5),
        (r#"op: "multiply", inputs: {"a": Wire("hard"), "b": Float(0.3)}"#, false, 0.5),
        (r#"op: "step", muted: true, inputs: {"x": Wire("soft")}"#, false, 0.5),
        (r#"op: "fresnel""#, false, 0.5),
    ];
    for (node, is_first, threshold) in cases {
        let mut h = Harness::with_graph(&format!(
            r#"(version: 1, nodes: {{"n": ({node}), "soft": (op: "noise"), "hard": (op: "step"), "grain": (op: "dither"),
                "out": (op: "output", inputs: {{"alpha": Wire("n")}})}},
                layout: {{"n": (0, 0), "soft": (-250, 0), "hard": (-250, 200), "grain": (0, 300), "out": (300, 0)}})"#
        ));
        assert_eq!(h.find("Use alpha clipping").top() < h.find("Use Alpha blending").top(), is_first, "{node}");
        h.one_step(|h| h.click_text("Use alpha clipping"));
        assert_eq!(h.value("out", "alpha_clip").components(), [threshold], "{node}");
        assert!(h.blend() == Blend::Opaque && h.editor.problems().is_empty() && !h.shows("Use Alpha blending"));
    }
}

#[test]
fn a_broken_node_shows_its_problem_and_can_be_mended() {
    let mut h = single(r#"op: "sin", inputs: {"y": Float(1)}"#);
    let below = h.node_rect("n").translate(vec2(0.0, h.node_rect("n").height()));
    assert!(h.texts().iter().any(|(text, rect)| text.contains("`y`") && below.contains(rect.center())));
    h.choose(h.field("n", "y"), "Reset to Default");
    assert!(h.graph().nodes["n"].inputs.is_empty());
}

#[test]
fn letters_typed_in_the_frame_that_opens_the_palette_are_not_shortcuts() {
    let mut h = Harness::with_graph(PULSE);
    h.click(h.grip("wave"));
    let typed = [(Key::Space, " "), (Key::M, "m"), (Key::I, "i")].into_iter().flat_map(|(key, text)| {
        [
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: NONE },
            Event::Text(text.into()),
        ]
    });
    h.frame(typed);
    h.enter("x");
    h.only("mix");
    assert!(!h.graph().nodes["wave"].muted);
}

#[test]
fn a_node_added_over_a_wire_goes_into_it() {
    let mut h = Harness::with_graph(PULSE);
    h.hover(h.output_port("clock").lerp(h.input_port("wave", "x"), 0.5));
    h.key(NONE, Key::Space);
    h.one_step(|h| h.enter("abs"));
    let abs = h.only("abs");
    assert_eq!(h.written("wave", "x"), Some(Input::wire(&abs)));
    assert!(
        h.node_rect("clock").right() < h.node_rect(&abs).left()
            && h.node_rect(&abs).right() < h.node_rect("wave").left()
    );
}

#[test]
fn a_colour_on_alpha_is_offered_its_own_alpha_and_any_other_component() {
    let graph = r#"(version: 1, material: (blend: Alpha), nodes: {
        "paint": (op: "gradient_sample", layout: (0, 0)),
        "out": (op: "output", layout: (500, 0), inputs: {"color": Wire("paint"), "alpha": Wire("paint")}),
    })"#;
    let ways: [(fn(&mut Harness), _); 2] = [
        (|h| h.click_text("Use the colour's alpha"), "w"),
        (|h| h.choose(h.field("out", "alpha"), "Take y (green)"), "y"),
    ];
    for (take, component) in ways {
        let mut h = Harness::with_graph(graph);
        h.one_step(take);
        let split = h.only("split");
        assert_eq!(h.written("out", "alpha"), Some(Input::wire(&format!("{split}.{component}"))));
        assert_eq!(
            [h.written(&split, "x"), h.written("out", "color")],
            [Some(Input::wire("paint")), Some(Input::wire("paint"))]
        );
        assert!(!h.shows("Use the colour's alpha"));
    }
}
