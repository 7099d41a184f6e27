//! The renderer in the editor: the picture, thumbnails, solo, the inspector, baked light and a lost device.

use crate::harness::{CTRL, Harness, NONE, gpu};
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use egui::{Key, vec2};
use fogwire::base::srgb_from_linear;
use fogwire::document::Wire;
use std::sync::Arc;
use std::time::Duration;

pub fn with_gpu() -> Harness {
    Harness::start(Arc::new(tempfile::tempdir().unwrap()), Some(gpu(&wgpu::Instance::default())))
}

fn encoded(linear: [f32; 3]) -> [u8; 3] {
    linear.map(|light| (srgb_from_linear(light) * 255.0).round() as u8)
}

fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 2)
}

impl Harness {
    /// The picture at a point of the sample scene.
    fn pixel(&self, x: f32, y: f32) -> Option<[u8; 3]> {
        let at = self.on_picture(x, y) - self.editor.viewport_panel().picture_rect.min;
        let [r, g, b, _] = self.editor.viewport()?.read_picture()?.get_pixel_checked(at.x as u32, at.y as u32)?.0;
        Some([r, g, b])
    }

    #[track_caller]
    pub fn wait_for_color(&mut self, x: f32, linear: [f32; 3]) {
        let what = format!("the picture at {x} is {linear:?}");
        self.wait_until(&what, |app| app.pixel(x, 0.0).is_some_and(|pixel| is_near(pixel, encoded(linear))));
    }

    pub fn reading(&self, wire: &str) -> Option<&[f32]> {
        let wire = Wire::parse(wire);
        self.editor
            .node_previews()
            .readings?
            .iter()
            .find(|(read, _)| read.node == wire.node)
            .map(|(_, lanes)| lanes.as_slice())
    }

    pub fn type_parameter(&mut self, name: &str, value: &str) {
        self.click(egui::pos2(self.panel_rect().right() - 100.0, self.in_panel(name).y));
        self.enter(value);
    }
}

#[test]
fn a_changed_value_shows_without_a_new_pipeline_and_then_the_editor_rests() {
    let mut app = with_gpu().staging(GLOW);
    app.wait_for_color(0.0, [0.5, 0.25, 0.125]);
    let rests = |app: &Harness| {
        app.repaint_after == Duration::MAX && !app.editor.is_working() && !app.editor.viewport().unwrap().is_preparing()
    };
    app.wait_until("the editor rests", rests);
    let built = app.editor.viewport().unwrap().pipelines_built();
    app.type_parameter("strength", "1");
    app.wait_for_color(0.0, [1.0, 0.5, 0.25]);
    app.wait_until("the editor rests again", rests);
    assert_eq!(app.editor.viewport().unwrap().pipelines_built(), built);

    app.key(NONE, Key::F12);
    app.enter("shot");
    app.finish_work();
    let saved = image::open(app.path("shot.png")).unwrap().into_rgb8();
    assert!(is_near(saved[(saved.width() / 2, saved.height() / 2)].0, encoded([1.0, 0.5, 0.25])));
}

#[test]
fn inside_a_subgraph_wires_show_the_values_that_they_have_where_it_is_used() {
    let app = with_gpu();
    app.write(
        "double.ron",
        DOUBLE
            .replace("Wire(\"twice\")", "Wire(\"flip\")")
            .replace(
                "\"result\": (op",
                "\"flip\": (op: \"one_minus\", inputs: {\"x\": Wire(\"twice\")}), \"result\": (op",
            )
            .replace("(300, 0)", "(600, 0), \"flip\": (300, 0)"),
    );
    let mut app = app.staging(USES_DOUBLE);
    let twice = 2.0 * 0.25_f32.sin();
    app.key(NONE, Key::I);
    app.click(app.on_picture(0.0, 0.0));
    app.wait_until("the outer wire is read", |app| {
        app.reading("seed").is_some_and(|lanes| (lanes[0] - twice / 2.0).abs() < 1e-4)
    });

    app.double_click(app.node_title("part"));
    app.wait_until("the inner wire is read", |app| {
        app.reading("twice").is_some_and(|lanes| (lanes[0] - twice).abs() < 1e-4)
    });
    app.wait_until("the inner nodes have thumbnails", |app| {
        app.editor.node_previews().thumbnails.is_some_and(|(_, tiles)| tiles.len() == 2)
    });
    app.wait_for_color(0.0, [1.0 - twice; 3]);
    app.type_parameter("amount", "9");
    app.click(app.node_title("twice"));
    app.key(NONE, Key::M);
    app.wait_for_color(0.0, [1.0 - twice / 2.0; 3]);
    app.key(NONE, Key::P);
    app.wait_for_color(0.0, [twice / 2.0; 3]);
    app.click_text("Showing only twice");
    app.wait_for_color(0.0, [1.0 - twice / 2.0; 3]);
}

#[test]
fn entering_a_library_node_with_a_loop_shows_its_wires_and_leaves_the_picture_alone() {
    let graph = r#"(version: 1, material: (blend: Alpha), nodes: {
        "fog": (op: "raymarch", inputs: {"density": Float(1.0), "color": Vec3(1.0, 1.0, 1.0)}),
        "out": (op: "output", inputs: {"color": Wire("fog.color"), "alpha": Wire("fog.alpha")}),
    })"#;
    let mut app = with_gpu().staging(graph);
    // The ray crosses one unit of the medium.
    let expected = [1.0 - (-1.0_f32).exp(); 3];
    app.wait_for_color(0.0, expected);
    app.double_click(app.node_title("fog"));
    assert_eq!(app.title, "raymarch - Fogwire");
    // One after the loop and one inside it. Only nodes in view get thumbnails.
    for id in ["alpha", "if_dense"] {
        app.editor.canvas_mut().unwrap().reveal([id.into()]);
        app.wait_until(&format!("{id} has a thumbnail"), |app| {
            app.editor.node_previews().thumbnails.is_some_and(|(_, tiles)| tiles.keys().any(|wire| wire.node == id))
        });
    }
    app.finish_work();
    assert!(is_near(app.pixel(0.0, 0.0).unwrap(), encoded(expected)), "{:?}", app.pixel(0.0, 0.0));
    assert_eq!(app.editor.problems(), []);
}

#[test]
fn another_graph_of_the_scene_is_edited_in_place() {
    let mut app = with_gpu().staging(&GLOW.replace("Float(0.5)", "Float(0.25)"));
    app.click(app.on_picture(2.0, 0.0));
    app.type_parameter("strength", "1");
    app.wait_for_color(2.0, [1.0, 0.5, 0.25]);
    app.wait_for_color(0.0, [0.25, 0.125, 0.0625]);
    app.click(app.on_picture(0.0, 0.0));
    app.finish_work();
    assert!(is_near(app.pixel(2.0, 0.0).unwrap(), encoded([1.0, 0.5, 0.25])), "the unsaved edit still shows");
    app.key(CTRL, Key::PageDown);
    app.key(CTRL, Key::W);
    app.click_text("Don't save");
    app.wait_for_color(2.0, [0.5, 0.25, 0.125]);
}

#[test]
fn a_wire_held_over_a_port_shows_its_result_before_it_is_made() {
    let mut app = with_gpu().staging(GLOW);
    app.wait_for_color(0.0, [0.5, 0.25, 0.125]);
    let canvas = app.canvas();
    let (from, to) =
        (canvas.output_position(&Wire::parse("glow")).unwrap(), canvas.input_position("out", "offset").unwrap());
    // The offset moves the ball half a unit to the right.
    app.begin_drag(from, to, egui::PointerButton::Primary);
    app.wait_for_color(0.75, [0.5, 0.25, 0.125]);
    app.key(NONE, Key::Escape);
    app.button(to, egui::PointerButton::Primary, false);
    app.wait_for_color(0.75, [0.0; 3]);
    assert_eq!(app.title, "graph.ron - Fogwire");
}

#[test]
fn the_node_that_overflows_is_marked() {
    let graph = r#"(version: 1, nodes: {
        "where": (op: "uv"),
        "large": (op: "add", inputs: {"a": Wire("where"), "b": Float(1000.0)}),
        "burst": (op: "exp", inputs: {"x": Wire("large")}),
        "after": (op: "add", inputs: {"a": Wire("burst")}),
        "out": (op: "output", inputs: {"color": Wire("after")}),
    })"#;
    let mut app = with_gpu().staging(graph);
    app.command("Highlight NaN");
    app.wait_until("the node is found", |app| {
        app.editor.node_previews().first_non_finite.is_some_and(|node| node == "burst")
    });
}

#[test]
fn a_texture_changed_on_disk_reloads() {
    let graph = r#"(version: 1, nodes: {
        "paint": (op: "texture_sample", inputs: {"texture": Texture(path: "paint.png")}),
        "out": (op: "output", inputs: {"color": Wire("paint")}),
    })"#;
    let app = with_gpu();
    let paint = |app: &Harness, color| {
        image::RgbImage::from_pixel(1, 1, image::Rgb(color)).save(app.path("paint.png")).unwrap()
    };
    paint(&app, [255, 0, 0]);
    let mut app = app.staging(graph);
    app.wait_for_color(0.0, [1.0, 0.0, 0.0]);
    paint(&app, [0, 0, 255]);
    app.wait_for_color(0.0, [0.0, 0.0, 1.0]);
}

#[test]
fn moving_a_lamp_rebakes_the_light() {
    let graph = r#"(version: 1, nodes: {
        "light": (op: "baked_light", inputs: {"position": Vec3(-1.125, 1.375, 0.125)}),
        "out": (op: "output", inputs: {"color": Wire("light")}),
    })"#;
    // That point is a voxel's centre, and light falls with the square of the distance.
    let light_from = |x: f32| [1.0 / ((x + 1.125).powi(2) + 2.0 * 0.125 * 0.125); 3];
    let mut app = with_gpu().staging(graph);
    app.wait_for_color(0.0, light_from(0.0));
    app.click(app.on_picture(0.0, 1.25));
    app.drag(app.on_picture(0.0, 1.25) + vec2(45.0, 0.0), app.on_picture(1.0, 1.25) + vec2(45.0, 0.0));
    app.wait_for_color(0.0, light_from(1.0));
    app.key(CTRL, Key::Z);
    app.wait_for_color(0.0, light_from(0.0));
}

#[test]
fn a_lost_device_costs_no_work() {
    let state = gpu(&wgpu::Instance::default());
    let mut app = Harness::start(Arc::new(tempfile::tempdir().unwrap()), Some(state.clone())).staging(GLOW);
    app.finish_work();
    app.set_blend("Alpha");
    state.device.destroy();
    state.device.poll(wgpu::Maintain::Wait);
    // wgpu may panic at any later call, which ends the editor as it would end the process.
    let folder = app.folder.clone();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || app.key(NONE, Key::Num5))).ok();
    let mut next = Harness::start(folder, None);
    next.click_text("Recover");
    assert_eq!(next.blend(), fogwire::document::Blend::Alpha);
}

#[test]
fn a_compile_that_is_no_longer_wanted_does_not_hold_up_the_next_picture() {
    let devices =
        fogwire::editor::Devices::apart(gpu(&wgpu::Instance::default()), fogwire::render::Gpu::new().unwrap());
    let mut app = Harness::start_with(Arc::new(tempfile::tempdir().unwrap()), Some(devices)).staging(GLOW);
    app.wait_for_color(0.0, [0.5, 0.25, 0.125]);
    app.finish_work();
    let _until_the_end = app.editor.viewport_mut().unwrap().stall();
    app.frame([]);
    assert_eq!(app.editor.viewport().unwrap().held_up_for(), None, "the graph is still wanted");

    app.write("next.ron", r#"(version: 1, nodes: {"out": (op: "output", inputs: {"color": Vec3(0, 0, 1)})})"#);
    app.open("next.ron");
    app.finish_work();
    assert_eq!(app.editor.preview().unwrap().pictured_graph(), Some(app.tab().id));
    let picture = app.editor.viewport().unwrap().read_picture().unwrap();
    let [red, _, blue, _] = picture[(picture.width() / 2, picture.height() / 2)].0;
    assert!(blue > 150 && red < 100, "{red} red, {blue} blue");
}

#[test]
fn the_picture_of_another_graph_is_not_saved_in_its_place() {
    let mut app = with_gpu().staging(GLOW);
    app.editor.session.choose_picture_file();
    let Some(fogwire::editor::session::Prompt::File(request)) = app.editor.session.prompts.pop() else { panic!() };
    let path = app.path("shot.png");
    (request.then)(&mut app.editor.session, path);
    app.editor.run(fogwire::editor::Command::NewFrom(fogwire::editor::session::starter::Starter::Empty));
    app.finish_work();
    assert!(!app.path("shot.png").exists() && app.shows("The picture was not saved"));
}

#[test]
fn a_built_in_scenes_own_values_are_no_problem_for_a_graph_that_lacks_them() {
    let mut app = with_gpu();
    app.write("graph.ron", GLOW.replace("version: 1,", "version: 1, scene: \"builtin:cloud_slices\","));
    app.open("graph.ron");
    app.finish_work();
    assert_eq!(app.editor.problems(), []);
}
