//! Picking an iteration or a layer with the mouse, the captions of thumbnails, and the cost.

use crate::harness::{Harness, NONE};
use crate::live::with_gpu;
use crate::samples::in_scene;
use egui::{Key, vec2};
use egui_phosphor::regular as icon;

/// Ten steps, in each of which `field` is evaluated at a height of the step's number. It stops in step 7.
const STEPS: &str = r#"(version: 1, params: {"field": (value: Float(0))}, nodes: {
    "steps": (op: "repeat", inputs: {"count": Float(10), "sum": Float(0)}),
    "point": (op: "combine", inputs: {"y": Wire("steps.index")}),
    "sample": (op: "at", inputs: {"value": Param("field"), "position": Wire("point.vec3")}),
    "more": (op: "add", inputs: {"a": Wire("steps.sum"), "b": Wire("sample")}),
    "late": (op: "step", inputs: {"edge": Float(7), "x": Wire("steps.index")}),
    "total": (op: "repeat_end", inputs: {"zone": Wire("steps.zone"), "stop": Wire("late"), "sum": Wire("more")}),
    "result": (op: "result", inputs: {"sum": Wire("total")}),
})"#;

const USES_STEPS: &str = r#"(version: 1, nodes: {
    "height": (op: "dot", inputs: {"a": Wire("place"), "b": Vec3(0, 0.1, 0)}),
    "place": (op: "position"),
    "walk": (op: "steps.ron", inputs: {"field": Wire("height")}),
    "out": (op: "output", inputs: {"color": Wire("walk")}),
})"#;

impl Harness {
    #[track_caller]
    fn wait_for_reading(&mut self, wire: &str, lane: usize, value: f32) {
        let is_read = |app: &Harness| app.reading(wire).is_some_and(|lanes| (lanes[lane] - value).abs() < 1e-4);
        self.wait_until(&format!("{wire} reads {value}"), is_read);
    }

    /// The lowest of the buttons with this icon.
    fn click_lowest(&mut self, area: egui::Rect, icon: &str) {
        let texts = self.texts().into_iter().filter(|(text, rect)| text == icon && area.contains_rect(*rect));
        self.click(texts.map(|(_, rect)| rect.center()).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap());
    }
}

#[test]
fn an_iteration_is_picked_with_no_compile_and_holds_inside_the_subgraph() {
    let app = with_gpu();
    app.write("steps.ron", STEPS);
    let mut app = app.staging(USES_STEPS);
    app.wait_until("the loop has a slider", |app| app.shows("walk / steps"));
    app.key(NONE, Key::I);
    app.click(app.on_picture(0.0, 0.0));
    app.click(app.node_title("height"));
    app.key(NONE, Key::P);
    app.wait_for_color(0.0, [0.5; 3]);
    app.finish_work();
    assert!(app.shows("#5") && app.shows("2.8"), "{:?}", app.words());

    let compiles = app.editor.session.compiler.compiles();
    let row = app.find("walk / steps").expand2(vec2(app.canvas_rect().width() - 100.0, 8.0));
    app.click_lowest(row, icon::CARET_RIGHT);
    app.wait_for_reading("height", 0, 0.6);
    app.wait_for_color(0.0, [0.6; 3]);
    let slider_end = app.find_in(row, icon::CARET_RIGHT).center() - vec2(18.0, 0.0);
    app.click(slider_end);
    app.wait_for_reading("height", 0, 0.7);
    app.wait_until("the end is told", |app| app.shows("ends after 8 iterations here") && app.shows("#9"));
    assert_eq!(app.editor.session.compiler.compiles(), compiles);
    assert_eq!(app.title, "graph.ron - Fogwire");

    app.click_text("Showing only height");
    app.double_click(app.node_title("walk"));
    app.wait_for_reading("more", 0, 2.8);
    app.click(app.find_in(row, icon::CARET_LEFT).center() + vec2(18.0, 0.0));
    app.wait_for_reading("more", 0, 0.0);
}

#[test]
fn a_layer_is_picked_and_a_lone_node_follows_the_coverage_until_told_not_to() {
    let graph = r#"(version: 1, material: (blend: Alpha), nodes: {
        "place": (op: "position"),
        "nearness": (op: "dot", inputs: {"a": Wire("place"), "b": Vec3(0, 0, 1)}),
        "alpha": (op: "one_minus", inputs: {"x": Wire("nearness")}),
        "out": (op: "output", inputs: {"alpha": Wire("alpha")}),
    })"#;
    // The slices have alphas of 0.2, 0.5 and 0.8 from the front, and so give 0.2, 0.4 and 0.32.
    let scene = "(version: 1, camera: (eye: (0, 0, 10), target: (0, 0, 0), lens: Orthographic(4)),
        objects: [(mesh: Slices(count: 3, gap: 0.3, size: 1), at: (0, 0, 0.5), material: This)])";
    let mut app = with_gpu();
    app.write("scene.ron", scene);
    app.write("graph.ron", in_scene(graph));
    app.open("graph.ron");
    app.key(NONE, Key::I);
    app.click(app.on_picture(0.1, 0.2));
    app.wait_for_reading("nearness", 0, 0.5);
    assert!(app.shows("Layer 2 of 3: 43%, opacity 0.5"), "{:?}", app.words());
    let picture = app.editor.viewport_panel().picture_rect;
    app.click_lowest(picture, icon::CARET_RIGHT);
    app.wait_for_reading("nearness", 0, 0.2);
    app.click(app.find("Layer 3 of 3: 35%, opacity 0.8").left_center() + vec2(8.0, 26.0));
    app.wait_for_reading("nearness", 0, 0.8);

    app.click(app.node_title("nearness"));
    app.key(NONE, Key::P);
    app.wait_for_color(0.1, [0.2 * 0.8 + 0.4 * 0.5 + 0.32 * 0.2; 3]);
    app.click_lowest(picture, icon::STACK);
    app.wait_for_color(0.1, [0.8; 3]);
}

#[test]
fn each_cost_is_on_its_own_node_and_the_total_is_their_sum() {
    let mut app = Harness::with_graph(
        r#"(version: 1, nodes: {
            "a": (op: "noise"), "b": (op: "sin", inputs: {"x": Wire("a")}),
            "out": (op: "output", inputs: {"color": Wire("b")}),
        }, layout: {"a": (0, 0), "b": (250, 0), "out": (500, 0)})"#,
    );
    app.hover(app.canvas_rect().center());
    app.key(NONE, Key::H);
    let mut sum = 0;
    let mut nodes = Vec::new();
    for (text, rect) in app.texts() {
        let Some(count) = text.split_once(" op").and_then(|(count, _)| count.parse::<u64>().ok()) else { continue };
        sum += count;
        nodes.extend(["a", "b"].into_iter().filter(|id| app.canvas().node_rect(id).unwrap().contains_rect(rect)));
    }
    nodes.sort_unstable();
    assert_eq!(nodes, ["a", "b"]);
    assert!(app.shows(&format!("Total {sum} ops")), "{:?}", app.words());
}

#[test]
fn loops_deep_in_subgraphs_are_told_apart_by_the_ends_of_their_names() {
    let app = with_gpu();
    app.write("steps.ron", STEPS);
    let mut app = app.staging(&USES_STEPS.replace("walk", "a_name_that_is_far_too_long_for_the_room_that_it_has"));
    app.wait_until("the loop has a slider", |app| app.shows("… / steps"));
}

#[test]
fn the_numbers_of_one_nodes_outputs_and_the_notes_on_the_picture_stay_apart() {
    let mut app = with_gpu().staging(
        r#"(version: 1, nodes: {
            "parts": (op: "combine", inputs: {"x": Float(0.125), "y": Float(0.25), "z": Float(0.375)}),
            "sum": (op: "add", inputs: {"a": Wire("parts.vec2"), "b": Wire("parts.vec3")}),
            "out": (op: "output", inputs: {"color": Wire("sum")}),
        })"#,
    );
    app.click(app.node_title("sum"));
    app.key(NONE, Key::P);
    app.key(NONE, Key::I);
    assert!(!app.find("Showing only sum").intersects(app.find("Point at the picture to see each wire's value there")));
    app.click(app.on_picture(0.0, 0.0));
    app.wait_for_reading("parts.vec3", 2, 0.375);
    let ports = [("parts.vec2", "0.125 0.25"), ("parts.vec3", "0.125 0.25 0.375")];
    assert!(!app.find(ports[0].1).intersects(app.find(ports[1].1)));
    for (wire, numbers) in ports {
        let port = app.canvas().output_position(&fogwire::document::Wire::parse(wire)).unwrap();
        assert!(app.find(numbers).y_range().contains(port.y), "{wire}");
    }
}

#[test]
fn nodes_say_when_the_graph_is_too_costly_for_thumbnails() {
    let mut app = with_gpu().staging(
        r#"(version: 1, nodes: {
            "rows": (op: "repeat", inputs: {"count": Float(250), "sum": Float(0)}),
            "columns": (op: "repeat", inputs: {"count": Float(250), "sum": Wire("rows.sum")}),
            "deeper": (op: "perlin_worley_noise", inputs: {"position": Wire("columns.sum")}),
            "flow": (op: "curl_noise", inputs: {"position": Wire("columns.sum")}),
            "finer": (op: "perlin_worley_noise", inputs: {"position": Wire("columns.sum"), "octaves": Float(8)}),
            "all": (op: "expression", text: "a + b.x + c", inputs: {"a": Wire("deeper"), "b": Wire("flow"), "c": Wire("finer")}),
            "row": (op: "repeat_end", inputs: {"zone": Wire("columns.zone"), "sum": Wire("all")}),
            "total": (op: "repeat_end", inputs: {"zone": Wire("rows.zone"), "sum": Wire("row")}),
            "out": (op: "output"),
        })"#,
    );
    app.wait_until("the nodes say why they are blank", |app| app.shows("Too costly"));
    app.key(NONE, Key::T);
    assert!(!app.shows("Too costly"));
}
