//! Editing a scene's objects and screen graphs with the mouse, and the keys that follow the pointer.

use crate::harness::{CTRL, Harness, NONE};
use crate::samples::GLOW;
use egui::{Key, vec2};
use egui_phosphor::regular as icon;
use fogwire::base::Value;
use fogwire::editor::session::scene_document::SceneItem;
use fogwire::scene::{Material, Mesh};
use glam::Vec3;

/// A square with two materials.
const FLAG: &str = "mtllib flag.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl Cloth\nf 1 2 3\nusemtl Trim\nf 1 3 4\n";
const FLAG_MATERIALS: &str = "newmtl Cloth\nKd 1 0 0\nnewmtl Trim\nKd 0 1 0\n";

/// The sample scene with a renderer, and its ball selected in the Scene panel.
fn with_ball_selected() -> Harness {
    let mut app = crate::live::with_gpu().staging(GLOW);
    app.click_text("Scene");
    app.click_text("Ball");
    app.finish_work();
    app
}

impl Harness {
    /// Opens the menu on a row of the Scene panel, and chooses from it.
    fn choose_on_row(&mut self, label: &str, choice: &str) {
        let row = self.row(label);
        self.click(row + vec2(130.0, 0.0));
        self.click_text(choice);
    }

    /// The left end of a row's label, scrolled into view.
    fn row(&mut self, label: &str) -> egui::Pos2 {
        let picture = self.editor.viewport_panel().picture_rect;
        let panel =
            egui::Rect::from_min_max(picture.left_bottom() + vec2(0.0, 80.0), self.size.to_pos2() - vec2(0.0, 26.0));
        for _ in 0..20 {
            if let Some((_, rect)) =
                self.texts().into_iter().find(|(text, rect)| text.trim() == label && panel.contains_rect(*rect))
            {
                return rect.left_center();
            }
            self.scroll(panel.center() - vec2(70.0, 0.0), vec2(0.0, -80.0));
        }
        panic!("no row is called {label}: {:?}", self.words());
    }
}

#[test]
fn keys_act_on_the_panel_under_the_pointer() {
    let mut app = with_ball_selected();
    let counts = |app: &Harness| (app.graph().nodes.len(), app.scene().objects.len());
    app.click(app.node_title("glow"));
    app.hover(app.on_picture(-1.0, -1.0));
    app.key(CTRL, Key::D);
    app.key(NONE, Key::M);
    assert_eq!((counts(&app), app.graph().nodes["glow"].muted), ((2, 3), false));
    assert_eq!(app.editor.session.scene().unwrap().selected, Some(SceneItem::Object(2)));
    let copy = app.scene().objects[2].at;
    assert!(copy.abs_diff_eq(Vec3::X * 1.1, 0.01), "{copy}");

    app.finish_work();
    app.key(NONE, Key::F);
    // The sphere around the ball's box.
    assert!(app.camera().target.abs_diff_eq(copy, 0.01) && (app.camera().view_height() - 3f32.sqrt()).abs() < 0.02);
    app.hover(app.node_title("glow"));
    app.key(CTRL, Key::D);
    assert_eq!(counts(&app), (3, 3));
}

#[test]
fn an_object_gets_any_graph_an_overlay_and_its_own_values() {
    let mut app = with_ball_selected();
    app.choose_on_row("Overlay", "Graph file…");
    app.click_text("other.ron");
    app.click_text("Open");
    assert_eq!(app.scene().objects[0].overlay, Some(Material::Graph("other.ron".into())));

    let strength = app.row("strength") + vec2(130.0, 0.0);
    app.double_click(strength);
    app.enter("2");
    assert_eq!(Vec::from_iter(&app.scene().objects[0].set), [(&"strength".into(), &Value::Float(2.0))]);
    assert_eq!(app.graph().params["strength"].value, Value::Float(0.5));
    let row = egui::Rect::from_min_size(strength - vec2(0.0, 12.0), vec2(1000.0, 24.0));
    app.click(app.find_in(row, icon::ARROW_COUNTER_CLOCKWISE).center());
    assert!(app.scene().objects[0].set.is_empty());
}

#[test]
fn each_slot_of_a_dropped_model_takes_a_material() {
    let mut app = with_ball_selected();
    app.write("flag.obj", FLAG);
    app.write("flag.mtl", FLAG_MATERIALS);
    app.drop_file(&app.path("flag.obj"));
    app.finish_work();
    app.choose_on_row("Material", "The model's own");
    app.choose_on_row("Trim", "This graph");
    let flag = &app.scene().objects[2];
    assert_eq!((flag.material_of("Cloth"), flag.material_of("Trim")), (&Material::Own, &Material::This));

    app.choose_on_row("Mesh", "Particles");
    let emitter = &app.scene().objects[2];
    assert!(matches!(emitter.mesh, Mesh::Particles(_)) && emitter.slots.is_empty());
}

#[test]
fn screen_graphs_are_added_reordered_and_removed() {
    let mut app = with_ball_selected();
    app.click_text("World");
    let builtin = |name: &str| Material::Graph(format!("builtin:{name}"));
    app.choose_on_row("Screen graphs", "Bloom Dirt");
    let second = app.row("Add one…");
    app.click(second + vec2(10.0, 0.0));
    app.click_text("Height Fog");
    assert_eq!(app.scene().post, [builtin("bloom_dirt"), builtin("height_fog")]);
    app.click_text(icon::ARROW_UP);
    app.choose_on_row("Screen graphs", "Remove");
    assert_eq!(app.scene().post, [builtin("bloom_dirt")]);
}

#[test]
fn a_model_dropped_on_the_dissolve_stands_where_the_vase_stood() {
    let mut app = Harness::new();
    app.editor.session.open(&fogwire::base::Location::new("builtin:dissolve"));
    app.finish_work();
    app.write("flag.obj", FLAG);
    app.write("flag.mtl", FLAG_MATERIALS);
    app.drop_file(&app.path("flag.obj"));
    let names = Vec::from_iter(app.scene().objects.iter().map(|object| object.name.as_str()));
    assert_eq!(names, ["Floor", "Plinth", "flag"]);
    let flag = &app.scene().objects[2];
    assert!(flag.at.abs_diff_eq(Vec3::NEG_X * flag.scale.x / 2.0, 1e-3) && flag.scale.x > 1.5, "{flag:?}");
    assert_eq!((&flag.material, flag.set.len()), (&Material::This, 0));
}

#[test]
fn the_add_menu_adds_and_selects_each_kind_of_object() {
    let mut app = Harness::new().staging(GLOW);
    app.click_text("Scene");
    let kinds = "Sphere Cube Plane Grid Cylinder Cone Torus Lathe Rock Crag Billboard Slices Particles";
    for (index, kind) in (2..).zip(kinds.split(' ')) {
        app.click_text("Add");
        app.click_text(kind);
        assert!(format!("{:?}", app.scene().objects[index].mesh).starts_with(kind));
        assert_eq!(app.editor.session.scene().unwrap().selected, Some(SceneItem::Object(index)));
    }
}
