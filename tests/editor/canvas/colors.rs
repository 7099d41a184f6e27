//! The colour picker's numbers, eyedropper and swatches.

use super::single;
use crate::harness::{Harness, NONE};
use egui::{Color32, ColorImage, Event, Key, PointerButton, Pos2, ViewportId, vec2};
use egui_phosphor::regular as icon;
use fogwire::base::{Location, Value};
use fogwire::document::Graph;
use fogwire::project::Project;
use fogwire::render::{Gpu, SceneRenderer, View};
use fogwire::scene::{Scene, ToneMap};
use std::sync::Arc;

fn picking(color: &str) -> Harness {
    let mut h = single(&format!(r#"op: "color", inputs: {{"value": Color({color})}}"#));
    h.click(h.field("n", "value"));
    h
}

impl Harness {
    fn channel(&self, space: &str, index: usize) -> Pos2 {
        self.find(space).left_center() + vec2(78.0 + 69.0 * index as f32, 0.0)
    }

    /// The numbers in one of the picker's rows.
    fn numbers(&self, space: &str) -> Vec<f32> {
        let label = self.find(space);
        let row = label.expand2(vec2(0.0, 3.0)).with_max_x(label.left() + 250.0);
        let texts = self.texts().into_iter().rev().filter(|(_, rect)| row.contains(rect.center()));
        let mut numbers: Vec<f32> = texts.filter_map(|(text, _)| text.parse().ok()).take(3).collect();
        numbers.reverse();
        numbers
    }

    #[track_caller]
    fn assert_color(&self, expected: [f32; 4]) {
        let value = self.value("n", "value");
        let is_near = |(actual, expected): (&f32, f32)| (actual - expected).abs() < 2e-4 * expected.max(1.0);
        assert!(value.components().iter().zip(expected).all(is_near), "{value:?} is not {expected:?}");
    }

    /// Starts the eyedropper, and answers it as a window would that is all of one colour.
    fn start_eyedropper(&mut self, shown: Color32) {
        self.click_text(icon::EYEDROPPER_SAMPLE);
        assert!(std::mem::take(&mut self.wants_screenshot) && !self.shows("Intensity"));
        let image = Arc::new(ColorImage::new([64, 36], shown));
        self.frame([Event::Screenshot { viewport_id: ViewportId::ROOT, image }]);
    }
}

/// CSS's `coral` is #FF7F50, at 16 degrees and 69% saturation. The sRGB standard decodes 127 and 80 to these.
const CORAL: [f32; 4] = [1.0, 0.212_23, 0.080_22, 1.0];

#[test]
fn each_space_shows_the_colour_and_sets_it() {
    let mut h = picking("2, 0.42446, 0.16044, 1");
    assert!(h.shows("#FF7F50") && h.shows("×2"));
    assert_eq!([h.numbers("sRGB"), h.numbers("HSV")], [[255.0, 127.0, 80.0], [16.0, 69.0, 100.0]]);
    assert_eq!(h.numbers("Linear"), [2.0, 0.4245, 0.1604]);
    for (space, index, typed, expected) in [
        ("sRGB", 2, "0", [2.0, 0.424_46, 0.0]),
        ("HSV", 0, "240", [0.0, 0.0, 2.0]),
        ("HSV", 1, "0", [2.0, 2.0, 2.0]),
        // Grey has kept its hue, and half of the sRGB range is 0.214 of the light.
        ("HSV", 1, "50", [0.428_08, 0.428_08, 2.0]),
        ("Linear", 1, "8", [0.428_08, 8.0, 2.0]),
        ("sRGB", 0, "999", [8.0, 8.0, 2.0]),
    ] {
        h.click(h.channel(space, index));
        h.one_step(|h| h.enter(typed));
        h.assert_color([expected[0], expected[1], expected[2], 1.0]);
    }
}

#[test]
fn hex_codes_are_read_as_people_write_them() {
    for (typed, expected) in [("ff7f50", CORAL), (" #0F0 ", [0.0, 1.0, 0.0, 1.0]), ("#0000FF33", [0.0, 0.0, 1.0, 0.2])]
    {
        let mut h = picking("1, 0, 0, 1");
        h.click_text("#FF0000");
        h.enter(typed);
        h.assert_color(expected);
    }
}

#[test]
fn escape_restores_a_parameters_colour_to_the_last_digit() {
    let mut h = Harness::with_graph(&crate::samples::GLOW.replace("0.25, 1.0", "0.123456, 1.0"));
    let before = h.graph().to_ron();
    h.click(h.in_panel("tint") + vec2(300.0, 0.0));
    h.click(h.channel("HSV", 0));
    h.type_text("200");
    assert_ne!(h.graph().to_ron(), before);
    h.key(NONE, Key::Escape);
    assert_eq!(h.graph().to_ron(), before);
}

#[test]
fn the_eyedropper_takes_a_pixel_and_nothing_else_takes_its_click() {
    let mut h = picking("0, 0, 1, 0.5");
    h.start_eyedropper(Color32::RED);
    h.key(NONE, Key::Escape);
    assert!(h.tab().document.is_saved() && h.shows("Intensity"));
    h.start_eyedropper(Color32::from_rgb(255, 127, 80));
    h.hover(h.grip("out"));
    assert!(h.shows("#FF7F50"));
    h.one_step(|h| h.click(h.grip("out")));
    h.assert_color([CORAL[0], CORAL[1], CORAL[2], 0.5]);
    assert!(h.selected().is_empty() && h.shows("Intensity"));
}

#[test]
fn a_colour_taken_from_the_viewport_is_drawn_as_the_pixel_that_was_taken() {
    let gpu = Gpu::new().unwrap();
    let mut h = picking("0, 0, 0, 1");
    let text = "(version: 1, camera: (eye: (0, 0, 3), target: (0, 0, 0)), objects: [(mesh: Cube, scale: (9, 9, 1), material: This)])";
    let file = Location::new(h.path("wall.ron"));
    for tone_map in [ToneMap::None, ToneMap::Reinhard, ToneMap::Aces, ToneMap::Neutral] {
        let expose = |scene: &mut Scene| (scene.tone_map, scene.exposure) = (tone_map, 1.5);
        h.editor.session.scene_mut().unwrap().edit(expose).unwrap();
        let mut scene = Scene::from_ron(text, &file).unwrap();
        expose(&mut scene);
        let drawn = |light: &[f32]| {
            let color = format!("Vec3({:?}, {:?}, {:?})", light[0], light[1], light[2]);
            let graph = format!(r#"(version: 1, nodes: {{"out": (op: "output", inputs: {{"color": {color}}})}})"#);
            let project = Project::new(Graph::from_ron(&graph, &file).unwrap(), file.clone());
            let view = View { camera: scene.camera, size: [2, 2], time: 0.0 };
            let mut renderer = SceneRenderer::new(&gpu, project, Arc::new(scene.clone()), file.clone());
            renderer.picture(&view).unwrap().get_pixel(0, 0).0
        };
        for light in [[0.3, 0.02, 0.1], [2.0, 0.7, 0.1]] {
            let [r, g, b, _] = drawn(&light);
            h.start_eyedropper(Color32::from_rgb(r, g, b));
            h.click(h.editor.viewport_panel().picture_rect.center());
            let again = drawn(h.value("n", "value").components());
            assert!(
                again.iter().zip([r, g, b]).all(|(a, b)| a.abs_diff(b) <= 1),
                "{tone_map:?}: {again:?}, {r} {g} {b}"
            );
        }
    }
}

#[test]
fn swatches_outlive_the_editor_and_serve_gradients_too() {
    let mut first = picking("4, 2, 0, 0.5");
    let mut second = first.twin();
    let cell = |h: &Harness, index: usize| h.find("Alpha").left_center() + vec2(4.0 + 21.0 * index as f32, 25.0);
    first.click(cell(&first, 0));
    let other = first.read("graph.ron").replace("4, 2, 0, 0.5", "0, 0, 1, 1");
    second.write("other.ron", other);
    second.open("other.ron");
    second.click(second.field("n", "value"));
    second.click(cell(&second, 1));
    drop(second);

    let mut h = first.restart();
    h.write("ramp.ron", r#"(version: 1, nodes: {"n": (op: "gradient"), "out": (op: "output")})"#);
    h.open("ramp.ron");
    h.click(h.field("n", "value"));
    let first_stop = |h: &Harness| match h.value("n", "value") {
        Value::Gradient(gradient) => gradient.stops[0].1,
        other => panic!("{other:?}"),
    };
    h.one_step(|h| h.click(cell(h, 0)));
    assert_eq!(first_stop(&h), [4.0, 2.0, 0.0, 0.5]);
    h.click_with(cell(&h, 0), PointerButton::Secondary, 1);
    h.click(cell(&h, 0));
    assert_eq!(first_stop(&h), [0.0, 0.0, 1.0, 1.0]);
    h.start_eyedropper(Color32::GREEN);
    h.click(h.grip("out"));
    assert_eq!(first_stop(&h), [0.0, 1.0, 0.0, 1.0]);
}
