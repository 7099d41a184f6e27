//! The viewport's camera and clock, and choosing, editing, baking and saving scenes.

use crate::harness::{CTRL, CTRL_SHIFT, Harness, NONE};
use crate::samples::{DOUBLE, GLOW, SCENE, in_scene};
use egui::{Key, PointerButton, Pos2, vec2};
use egui_phosphor::regular as icon;
use fogwire::base::Location;
use fogwire::document::Blend;
use fogwire::editor::session::scene_document::SceneItem;
use fogwire::scene::{Camera, Lens, Mesh, Scene};
use glam::Vec3;

impl Harness {
    /// Opens `graph` in the sample scene.
    pub fn staging(mut self, graph: &str) -> Harness {
        self.write("scene.ron", SCENE);
        self.write("other.ron", GLOW);
        self.write("graph.ron", in_scene(graph));
        self.open("graph.ron");
        self
    }

    /// Where a point of the sample scene shows: its camera sees 4 units from top to bottom.
    pub fn on_picture(&self, x: f32, y: f32) -> Pos2 {
        let picture = self.editor.viewport_panel().picture_rect;
        picture.center() + vec2(x, -y) * picture.height() / 4.0
    }

    pub fn camera(&self) -> Camera {
        self.editor.session.scene().unwrap().camera
    }

    pub fn scene(&self) -> &Scene {
        self.editor.session.scene().unwrap().scene()
    }

    /// Drags the selection's X handle this many units.
    fn move_along_x(&mut self, from: (f32, f32), units: f32) {
        let handle = vec2(45.0, 0.0);
        self.drag(self.on_picture(from.0, from.1) + handle, self.on_picture(from.0 + units, from.1) + handle);
    }
}

fn staged() -> Harness {
    Harness::new().staging(GLOW)
}

#[test]
fn the_camera_orbits_pans_and_zooms_without_changing_the_scene() {
    let mut app = staged();
    let start = app.camera();
    app.drag_with(app.on_picture(-1.0, -1.0), app.on_picture(0.0, -1.0), PointerButton::Middle);
    assert!(app.camera().target.abs_diff_eq(Vec3::NEG_X, 0.01), "{:?}", app.camera());
    app.key(NONE, Key::Num0);
    app.drag(app.on_picture(-1.0, -1.0), app.on_picture(0.0, -1.0));
    assert!(app.camera().eye.x < -1.0 && (app.camera().eye.length() - 10.0).abs() < 1e-3);
    app.scroll(app.on_picture(0.0, 0.0), vec2(0.0, 100.0));
    let height = app.camera().view_height();
    assert!(height < 3.5);
    app.key(NONE, Key::Num5);
    assert!(matches!(app.camera().lens, Lens::Perspective(_)) && (app.camera().view_height() - height).abs() < 1e-3);
    app.click_text(icon::FRAME_CORNERS);
    assert_eq!((app.camera(), app.title.as_str()), (start, "graph.ron - Fogwire"));
}

#[test]
fn time_plays_pauses_and_scrubs() {
    let mut app = staged();
    app.click_text(icon::PLAY);
    let start = app.clock().time;
    (0..60).for_each(|_| app.frame([]));
    assert!((app.clock().time - start - 1.0).abs() < 0.01);
    app.click_text(icon::PAUSE);
    let paused = app.clock().time;
    app.frame([]);
    assert_eq!(app.clock().time, paused);
    let slider = app.editor.viewport_panel().picture_rect.center_bottom() + vec2(0.0, 14.0);
    app.drag(slider, slider + vec2(400.0, 0.0));
    assert_eq!(app.clock().time, 20.0);
    app.key(NONE, Key::J);
    assert_eq!(app.clock().time, 0.0);
}

#[test]
fn choosing_a_mesh_or_scene_is_an_edit_to_the_graph() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Stage");
    app.click_text("Torus");
    assert_eq!(app.graph().settings.scene.as_deref(), Some("builtin:plain/torus"));
    assert!(app.scene().objects.iter().any(|object| object.mesh == Mesh::Torus));
    app.key(CTRL, Key::Z);
    assert_eq!(app.editor.session.scene().unwrap().name(), "stage");
}

#[test]
fn clicking_an_object_opens_its_graph() {
    let mut app = staged();
    app.click(app.on_picture(2.0, 0.0));
    assert_eq!(
        (app.title.as_str(), app.editor.session.scene().unwrap().selected),
        ("other.ron - Fogwire", Some(SceneItem::Object(1)))
    );
    app.click(app.on_picture(0.0, 0.0));
    assert_eq!((app.title.as_str(), app.editor.session.tabs.len()), ("graph.ron - Fogwire", 1));
}

#[test]
fn the_gizmo_moves_objects_and_lights_and_saving_keeps_them() {
    let mut app = staged();
    let camera = app.camera();
    app.click(app.on_picture(0.0, 0.0));
    app.move_along_x((0.0, 0.0), -1.0);
    app.click(app.on_picture(0.0, 1.25));
    app.move_along_x((0.0, 1.25), 0.5);
    assert_eq!((app.camera(), app.title.as_str()), (camera, "graph.ron* - Fogwire"));
    app.key(CTRL, Key::S);
    let saved = Scene::load(&Location::new(app.path("scene.ron"))).unwrap();
    assert!(saved.objects[0].at.abs_diff_eq(Vec3::NEG_X, 0.02), "{:?}", saved.objects[0].at);
    assert!(saved.lights[0].position().unwrap().abs_diff_eq(Vec3::new(0.5, 1.25, 0.0), 0.02), "{:?}", saved.lights);
}

#[test]
fn delete_removes_what_is_selected_on_the_side_that_the_pointer_is_on() {
    let mut app = staged();
    let counts = |app: &Harness| (app.graph().nodes.len(), app.scene().objects.len());
    app.click(app.node_title("glow"));
    app.click(app.on_picture(0.0, 0.0));
    app.key(NONE, Key::Delete);
    app.key(NONE, Key::Delete);
    assert_eq!(counts(&app), (2, 1));
    app.hover(app.node_title("glow"));
    app.key(NONE, Key::Delete);
    assert_eq!(counts(&app), (1, 1));
}

#[test]
fn undo_takes_back_edits_to_the_graph_and_the_scene_in_the_order_made() {
    let mut app = staged();
    let state = |app: &Harness| (app.blend(), app.scene().objects[0].at.x.round());
    app.set_blend("Alpha");
    app.click(app.on_picture(0.0, 0.0));
    app.move_along_x((0.0, 0.0), -1.0);
    app.set_blend("Additive");
    let states = [(Blend::Opaque, 0.0), (Blend::Alpha, 0.0), (Blend::Alpha, -1.0), (Blend::Additive, -1.0)];
    for expected in states[..3].iter().rev() {
        app.key(CTRL, Key::Z);
        assert_eq!(state(&app), *expected);
    }
    assert_eq!(app.title, "graph.ron - Fogwire");
    for expected in &states[1..] {
        app.key(CTRL_SHIFT, Key::Z);
        assert_eq!(state(&app), *expected);
    }
}

#[test]
fn a_changed_built_in_scene_is_saved_as_a_file_that_the_graph_then_names() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Scene");
    app.click_text("Add");
    app.click_text("Point light");
    app.key(CTRL, Key::Q);
    app.click_text("Save");
    assert!(app.closed);
    assert_eq!(app.saved("graph.ron").settings.scene.as_deref(), Some("graph.scene.ron"));
    assert_eq!(Scene::load(&Location::new(app.path("graph.scene.ron"))).unwrap().lights.len(), 2);
}

#[test]
fn a_broken_scene_is_reported_until_it_is_mended_on_disk() {
    let mut app = Harness::new();
    app.write("scene.ron", SCENE.replace("Sphere", "Sphear"));
    app.write("graph.ron", in_scene(GLOW));
    app.open("graph.ron");
    assert!(app.editor.problems()[0].to_string().contains("did you mean `Sphere`?"));
    app.write("scene.ron", SCENE);
    app.wait_until("the scene loads", |app| app.editor.problems().is_empty());
    assert_eq!(app.scene().objects[0].name, "Ball");
}

#[test]
fn the_bake_button_bakes_the_scenes_light() {
    let mut app = staged();
    app.click_text("Scene");
    app.click_text("Bake");
    app.finish_work();
    app.command("Save Baked Light");
    app.enter("light");
    app.finish_work();
    // The top slice's corner voxel is at (-1.875, 1.875, -1.875), and light falls with the square of the distance.
    let strip = image::open(app.path("light.exr")).unwrap().into_rgb32f();
    let expected = Vec3::new(-1.875, 1.875, -1.875).distance_squared(Vec3::new(0.0, 1.25, 0.0)).recip();
    assert!((strip[(15 * 16, 0)][0] - expected).abs() < 1e-3);
}

#[test]
fn a_dropped_image_is_read_as_its_name_or_its_pixels_suggest() {
    for (name, color, op, srgb) in [
        ("bricks_nor_gl_2k.png", [9, 9, 9], "normal_map", false),
        ("untitled.png", [128, 128, 255], "normal_map", false),
        ("BricksRoughness.tif", [128, 128, 128], "texture_sample", false),
        ("rough_wood_albedo.bmp", [128, 128, 255], "texture_sample", true),
        ("normal_day.webp", [90, 160, 250], "texture_sample", true),
    ] {
        let mut app = Harness::new();
        image::RgbImage::from_pixel(2, 2, image::Rgb(color)).save(app.path(name)).unwrap();
        app.drop_file(&app.path(name));
        let text = app.graph().to_ron();
        let is_as_expected = text.contains(&format!("op: {op:?}")) && text.contains("srgb: false") != srgb;
        assert!(text.contains(name) && is_as_expected, "{text}");
    }
}

#[test]
fn dropped_files_are_used_for_what_they_are() {
    let mut app = Harness::new();
    image::RgbImage::new(2, 2).save(app.path("tile.png")).unwrap();
    app.drop_file(&app.path("tile.png"));
    assert!(app.graph().to_ron().contains("\"tile.png\""));

    let corners: [f32; 9] = [0.0, 0.0, 0.0, 10.0, 0.0, 0.0, 0.0, 10.0, 0.0];
    app.write("sail.bin", bytemuck::bytes_of(&corners));
    app.write("sail.gltf", r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [10, 10, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}]}"#);
    app.drop_file(&app.path("sail.gltf"));
    let model = app.scene().objects.last().unwrap();
    assert_eq!((model.name.as_str(), model.scale, model.at), ("sail", Vec3::splat(0.1), Vec3::new(-0.5, -0.5, 0.0)));

    app.write("scene.ron", SCENE);
    app.drop_file(&app.path("scene.ron"));
    assert_eq!(app.graph().settings.scene.as_deref(), Some("scene.ron"));
    app.write("double.ron", DOUBLE);
    app.drop_file(&app.path("double.ron"));
    assert_eq!(app.tab().name(), "double.ron");
    app.drop_file(&app.path("sail.bin"));
    assert!(app.shows("unknown kind of file"));
}

#[test]
fn closing_the_last_graph_of_an_edited_scene_asks_about_the_scene() {
    let mut app = Harness::new().staging(GLOW);
    app.click_text("Scene");
    app.click_text("Other");
    app.click_text(egui_phosphor::regular::TRASH);
    app.key(CTRL, Key::W);
    assert!(app.shows("Save the scene scene?"));
    app.click_text("Don't save");
    app.open("graph.ron");
    assert_eq!((app.editor.session.scene().unwrap().scene().objects.len(), app.read("scene.ron").as_str()), (2, SCENE));
}

#[test]
fn a_missing_scene_is_one_problem_with_a_hint() {
    let app = Harness::with_graph(&GLOW.replace("version: 1,", "version: 1, scene: \"builtin:cone\","));
    let [only] = app.editor.problems() else { panic!("{:?}", app.editor.problems()) };
    assert!(only.to_string().contains("`builtin:plain/cone`"), "{only}");
}

#[test]
fn the_clock_runs_while_the_viewport_is_behind_another_panel() {
    let mut app = staged();
    app.drag(app.find("Material").center(), app.editor.viewport_panel().picture_rect.center());
    assert!(!app.editor.viewport_panel().is_shown);
    app.key(NONE, Key::K);
    let start = app.clock().time;
    (0..60).for_each(|_| app.frame([]));
    assert!((app.clock().time - start - 1.0).abs() < 0.01);
}
