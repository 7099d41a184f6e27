//! The Material panel's resolution, and a volume's time, error and budget.

use crate::harness::{CTRL, Harness};
use crate::live::with_gpu;
use egui::{Key, vec2};
use fogwire::base::Value;
use fogwire::document::{Input, Resolution};

const SCENE: &str = "(version: 1, camera: (eye: (0, 0, 4), target: (0, 0, 0), lens: Orthographic(4)),
    objects: [(mesh: Cube, material: This)])";

/// Two marches of one noise, so that both kinds of count are changed.
const CLOUD: &str = r#"(version: 1, scene: "scene.ron", material: (blend: Alpha, cull: Front, depth_test: false),
    params: {"steps": (value: Int(8))},
    nodes: {
        "billows": (op: "noise", inputs: {"scale": Float(9)}),
        "march": (op: "raymarch", inputs: {"density": Wire("billows"), "steps": Param("steps")}),
        "other": (op: "raymarch", inputs: {"steps": Float(16)}),
        "out": (op: "output", inputs: {"color": Wire("other.color"), "alpha": Wire("march.alpha")}),
    })"#;

/// The number before this ending, in the first text that has it.
fn figure(app: &Harness, ending: &str) -> Option<f32> {
    app.words().iter().find_map(|text| text.strip_suffix(ending)?.parse().ok())
}

fn measured_error(app: &mut Harness) -> f32 {
    app.wait_until("it is measured", |app| figure(app, "% error").is_some() && !app.shows("Measuring"));
    figure(app, "% error").unwrap()
}

#[test]
fn only_a_blended_graph_offers_a_resolution() {
    let mut app = Harness::with_graph(crate::samples::GLOW);
    app.click_text("Material");
    app.click_text("Opaque");
    assert!(!app.shows("Resolution"));
    app.click_text("Alpha");
    app.click(app.find("100%").center());
    app.enter("40");
    assert_eq!(app.graph().settings.material.resolution, Resolution(0.4));
}

#[test]
fn a_volume_is_measured_and_fitted_to_a_budget_in_one_step() {
    let mut app = with_gpu();
    app.size = vec2(900.0, 720.0);
    app.write("scene.ron", SCENE);
    app.write("graph.ron", CLOUD);
    app.open("graph.ron");
    app.clock().is_playing = false;
    app.click_text("Material");
    let before = app.graph().clone();
    let coarse = measured_error(&mut app);
    assert!(coarse > 0.0 && figure(&app, " ms").is_some_and(|time| time > 0.0));

    // Everything fits in ten seconds, so the choice does not depend on the machine.
    let fit = app.find("Fit");
    app.click(fit.left_center() - vec2(20.0, 0.0));
    app.enter("10000");
    app.click_text("Fit");
    app.wait_until("the steps change", |app| *app.graph() != before);
    assert_eq!(app.graph().params["steps"].value, Value::Int(128));
    assert_eq!(app.graph().nodes["other"].inputs.get("steps"), Some(&Input::Value(Value::Float(256.0))));
    assert!(measured_error(&mut app) < coarse / 4.0);
    assert!(!app.tab().is_saved());
    app.key(CTRL, Key::Z);
    assert!(*app.graph() == before && app.tab().is_saved());
}
