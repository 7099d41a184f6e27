//! The editors on a node.

use super::single;
use crate::harness::{CTRL, NONE};
use egui::{Key, PointerButton, Shape, vec2};
use fogwire::base::{GradientBlend, Texture, Value};
use fogwire::document::Input;

#[test]
fn a_number_is_dragged_within_its_range_and_typed_beyond_it() {
    let mut h = single(r#"op: "mix""#);
    let field = h.field("n", "t");
    h.one_step(|h| h.drag(field, field + vec2(300.0, 0.0)));
    assert_eq!(h.value("n", "t"), Value::Float(1.0));
    for (typed, value) in [
        ("2,5", 2.5),
        ("1 + 2*-3", -5.0),
        ("(1 + 1) * pi", std::f32::consts::TAU),
        ("1/7", 1.0 / 7.0),
        ("1e-7", 1e-7),
        ("1e99", 1e-7),
        ("2 words", 1e-7),
        ("1/0", 1e-7),
    ] {
        h.click(field);
        h.enter(typed);
        assert_eq!(h.value("n", "t"), Value::Float(value), "{typed}");
    }
    h.click(field);
    h.type_text("9");
    h.key(NONE, Key::Escape);
    assert_eq!(h.value("n", "t"), Value::Float(1e-7));
    h.click(field);
    h.enter("0.5");
    assert_eq!(h.written("n", "t"), None, "a default is not written");
}

#[test]
fn tab_steps_through_a_vectors_components() {
    let mut h = single(r#"op: "multiply""#);
    h.choose(h.field("n", "b"), "Change to vec3");
    h.click(h.input_port("n", "b") + vec2(65.0, 0.0));
    for typed in ["2", "3"] {
        h.type_text(typed);
        h.key(NONE, Key::Tab);
    }
    h.enter("4");
    assert_eq!(h.value("n", "b"), Value::Vec3([2.0, 3.0, 4.0]));
}

#[test]
fn a_choice_is_picked_by_name() {
    let mut h = single(r#"op: "sdf_combine""#);
    h.click(h.field("n", "operation"));
    h.one_step(|h| h.click_text("intersect"));
    assert_eq!(h.value("n", "operation"), Value::Choice("intersect".into()));
}

#[test]
fn a_toggle_takes_one_click() {
    let mut h = single(r#"op: "branch", inputs: {"condition": Float(1)}"#);
    h.one_step(|h| h.click(h.field("n", "condition")));
    assert_eq!(h.value("n", "condition"), Value::Bool(false));
}

#[test]
fn colours_are_typed_in_srgb_and_kept_linear() {
    let mut h = single(r#"op: "color", inputs: {"value": Color(0.3, 0.6, 0.9, 1)}"#);
    h.click(h.field("n", "value"));
    assert!(h.tab().document.is_saved(), "opening the picker changed the colour");
    h.click_text("#95CBF3");
    h.enter("#808080");
    assert!((h.value("n", "value").components()[0] - 0.216).abs() < 1e-3);
    h.click_text("Intensity");
    h.enter("10");
    assert!((h.value("n", "value").components()[2] - 2.16).abs() < 1e-2);
    assert!(h.shows("×10"));
    let corner = h.find("Intensity").left_top() + vec2(50.0, -140.0);
    h.one_step(|h| h.drag(corner, corner + vec2(-300.0, -100.0)));
    assert_eq!(h.value("n", "value"), Value::Color([10.0, 10.0, 10.0, 1.0]));
}

#[test]
fn gradient_stops_are_added_dragged_and_removed() {
    let mut h = single(r#"op: "gradient""#);
    let gradient = |h: &crate::harness::Harness| match h.value("n", "value") {
        Value::Gradient(gradient) => gradient,
        other => panic!("{other:?}"),
    };
    h.click(h.field("n", "value"));
    let middle = h.find("Position").left_top() + vec2(119.0, -40.0);
    h.one_step(|h| h.drag(middle, middle + vec2(59.0, 0.0)));
    let (t, color) = gradient(&h).stops[1];
    assert!((t - 0.75).abs() < 0.03 && (color[0] - 0.5).abs() < 0.03, "{t} {color:?}");
    h.click_text("Steps");
    h.click_with(middle + vec2(59.0, 0.0), PointerButton::Secondary, 1);
    assert_eq!((gradient(&h).stops.len(), gradient(&h).blend), (2, GradientBlend::Steps));
}

#[test]
fn a_curve_takes_points() {
    let mut h = single(r#"op: "curve_sample""#);
    h.click(h.field("n", "curve"));
    h.one_step(|h| h.click(h.find("Point").left_top() + vec2(60.0, -160.0)));
    let Value::Curve(curve) = h.value("n", "curve") else { panic!("not a curve") };
    assert!(curve.points.len() == 3 && curve.points[1][0] < 0.5 && curve.points[1][1] > 0.5, "{curve:?}");
}

#[test]
fn a_built_in_texture_is_chosen() {
    let mut h = single(r#"op: "texture_sample""#);
    h.click(h.field("n", "texture"));
    h.click_text("checker");
    assert_eq!(h.value("n", "texture"), Value::Texture(Texture::new("builtin:checker")));
}

#[test]
fn a_value_is_exposed_named_and_used_again() {
    let mut h = single(r#"op: "mix", inputs: {"t": Float(0.25)}"#);
    h.choose(h.field("n", "t"), "Expose as Parameter");
    h.enter("fade");
    assert_eq!(h.graph().params["fade"].value, Value::Float(0.25));
    h.choose(h.field("n", "a"), "Use “fade”");
    assert_eq!([h.written("n", "a"), h.written("n", "t")], [(); 2].map(|()| Some(Input::Param("fade".into()))));
}

#[test]
fn an_expression_is_typed_in_place_and_its_error_underlined() {
    let mut h = single(r#"op: "expression", text: "a", inputs: {"a": Float(1)}"#);
    let underlined = |h: &crate::harness::Harness| -> Vec<String> {
        let jobs = h
            .shapes
            .iter()
            .filter_map(|clipped| if let Shape::Text(text) = &clipped.shape { Some(&text.galley.job) } else { None });
        let parts = jobs
            .flat_map(|job| job.sections.iter().map(move |section| (section, &job.text[section.byte_range.clone()])));
        parts
            .filter(|(section, text)| !section.format.underline.is_empty() && !text.is_empty())
            .map(|(_, text)| text.into())
            .collect()
    };
    h.one_step(|h| {
        h.click(h.node_rect("n").center_bottom() - vec2(0.0, 25.0));
        h.key(CTRL, Key::A);
        h.type_text("a * sin(b)");
        h.key(NONE, Key::Escape);
    });
    assert_eq!(underlined(&h), ["b"]);
    h.click_text("add");
    assert!(underlined(&h).is_empty());
}

#[test]
fn broken_values_can_be_looked_at_without_being_changed() {
    let values = [
        "Float(NaN)",
        "Vec2(inf, -3e38)",
        "Color(NaN, -1, inf, NaN)",
        "Gradient(stops: [])",
        "Gradient(stops: [(NaN, (inf, 0, NaN, -1)), (2, (1, 1, 1, 1))], blend: Oklab)",
        "Curve(points: [])",
        "Curve(points: [(NaN, 1), (0, inf), (3e38, -3e38)])",
    ];
    for value in values {
        let mut h = single(&format!(r#"op: "mix", inputs: {{"t": {value}}}"#));
        let before = h.graph().to_ron();
        h.click(h.field("n", "t"));
        h.key(NONE, Key::Escape);
        assert_eq!(h.graph().to_ron(), before);
        assert!(h.tab().document.is_saved(), "{value}");
    }
}

#[test]
fn a_click_that_takes_one_frame_closes_a_popup() {
    let mut h = single(r#"op: "color""#);
    h.click(h.field("n", "value"));
    let pos = h.grip("out");
    h.frame([true, false].map(|pressed| egui::Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: NONE,
    }));
    h.settle();
    assert!(!h.shows("Intensity"));
    assert_eq!(h.selected(), ["out"]);
}

#[test]
fn a_popup_whose_button_has_gone_does_not_keep_the_keys() {
    let mut h = single(r#"op: "color""#);
    h.click(h.field("n", "value"));
    h.key(CTRL, Key::N);
    h.key(NONE, Key::Space);
    assert!(h.shows("Search nodes"));
}
