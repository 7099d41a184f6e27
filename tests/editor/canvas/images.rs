//! Image pickers show pictures.

use crate::harness::{Harness, NONE};
use egui::{Color32, Event, Key, Pos2, Shape, vec2};
use fogwire::base::Value;

const GRAPH: &str = r#"(version: 1, nodes: {
    "n": (op: "texture_sample", inputs: {"texture": Texture(path: "../far/used.png")}),
    "out": (op: "output", inputs: {"color": Wire("n")}),
}, layout: {"n": (0, 0), "out": (400, 200)})"#;

impl Harness {
    fn with_images() -> Harness {
        let mut h = Harness::new();
        h.paint("far/used.png", Color32::RED, 300);
        h.paint("game/textures/near.png", Color32::GREEN, 3);
        h.write("game/broken.png", "not an image");
        h.write("game/graph.ron", GRAPH);
        h.open("game/graph.ron");
        h.finish_work();
        h
    }

    fn paint(&self, name: &str, color: Color32, side: u32) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        image::RgbaImage::from_pixel(side, side, image::Rgba(color.to_array())).save(self.path(name)).unwrap();
    }

    /// The first pixel of the topmost picture at a point.
    fn picture_at(&self, at: Pos2) -> Option<Color32> {
        let mut shapes = self.shapes.iter().rev().filter(|clipped| clipped.clip_rect.contains(at));
        shapes.find_map(|clipped| match &clipped.shape {
            Shape::Rect(rect) if rect.rect.contains(at) => Some(self.textures.get(&rect.fill_texture_id)?.pixels[0]),
            _ => None,
        })
    }

    fn picture_over(&self, name: &str) -> Option<Color32> {
        self.picture_at(self.find(name).center() - vec2(0.0, 40.0))
    }

    fn field_picture(&self, name: &str) -> Option<Color32> {
        self.picture_at(self.find(name).left_center() - vec2(13.0, 0.0))
    }

    fn open_picker(&mut self) {
        self.click(self.field("n", "texture"));
        self.wait_until("the folder is listed", |h| h.shows("Beside the graph"));
        self.finish_work();
    }

    fn texture_path(&self) -> String {
        let Value::Texture(texture) = self.value("n", "texture") else { panic!("not a texture") };
        texture.path
    }
}

#[test]
fn the_field_and_the_picker_show_each_image() {
    let mut h = Harness::with_images();
    // Floats are light: 0.2159 is the sRGB code 128.
    image::Rgb32FImage::from_pixel(200, 200, image::Rgb([0.2159, 0.0, 9.0])).save(h.path("game/light.exr")).unwrap();
    assert_eq!(h.field_picture("used.png"), Some(Color32::RED));
    h.open_picker();
    let expected = [Color32::RED, Color32::GREEN, Color32::from_rgb(128, 0, 255), Color32::BLACK];
    assert_eq!(["used", "near", "light", "black"].map(|name| h.picture_over(name)), expected.map(Some));
    assert!(h.picture_over("broken").is_none() && h.shows(egui_phosphor::regular::IMAGE_BROKEN));
    h.one_step(|h| h.click_text("near"));
    assert_eq!(h.texture_path(), "textures/near.png");
    h.click_text(h.words().iter().find(|text| text.starts_with("Built in (")).unwrap());
    h.click_text("noise");
    assert_eq!(h.texture_path(), "builtin:noise");
}

#[test]
fn pictures_follow_their_files() {
    let mut h = Harness::with_images();
    h.paint("far/used.png", Color32::BLUE, 5);
    h.wait_until("the field follows", |h| h.field_picture("used.png") == Some(Color32::BLUE));
    h.open_picker();
    h.paint("game/textures/near.png", Color32::YELLOW, 50);
    h.frame([Event::WindowFocused(true)]);
    h.wait_until("the picker follows", |h| h.picture_over("near") == Some(Color32::YELLOW));
    h.key(NONE, Key::Escape);
    h.paint("game/textures/near.png", Color32::WHITE, 200);
    h.open_picker();
    assert_eq!(h.picture_over("near"), Some(Color32::WHITE));
    h.wait_until("it rests", |h| h.repaint_after == std::time::Duration::MAX);
}

#[test]
fn browsing_shows_pictures_and_takes_a_double_click_or_a_path() {
    let mut h = Harness::with_images();
    let browse = |h: &mut Harness| {
        h.click(h.field("n", "texture"));
        h.click_text("Choose a file…");
        h.finish_work();
    };
    browse(&mut h);
    h.click_text("textures");
    h.finish_work();
    assert_eq!(h.picture_over("near.png"), Some(Color32::GREEN));
    h.double_click(h.find("near.png").center());
    assert_eq!(h.texture_path(), "textures/near.png");

    browse(&mut h);
    h.enter("../far");
    h.finish_work();
    h.enter("used.pn");
    assert!(h.editor.is_asking());
    h.enter("g");
    assert_eq!(h.texture_path(), "../far/used.png");
}

#[test]
fn a_crowded_folder_decodes_what_is_seen_and_keeps_a_bounded_number() {
    let mut h = Harness::with_images();
    for index in 0..400 {
        h.paint(&format!("game/{index:03}.png"), Color32::from_rgb(1, 2, 3), 1);
    }
    let decoded = |h: &Harness| h.textures.values().filter(|image| image.size == [1, 1]).count();
    h.click(h.field("n", "texture"));
    h.click_text("Choose a file…");
    h.finish_work();
    assert!(decoded(&h) < 70);
    let middle = h.find("008.png").center();
    while !h.shows("399.png") {
        h.scroll(middle, vec2(0.0, -360.0));
        h.finish_work();
    }
    assert!((200..=256).contains(&decoded(&h)), "{}", decoded(&h));
}

#[test]
fn add_image_makes_a_node_that_reads_the_chosen_file() {
    let mut h = Harness::with_images();
    h.command("Add Image…");
    h.finish_work();
    h.enter("textures/near.png");
    h.finish_work();
    let added = h.graph().nodes.keys().find(|id| !["n", "out"].contains(&id.as_str())).unwrap().clone();
    assert!(matches!(h.value(&added, "texture"), Value::Texture(texture) if texture.path == "textures/near.png"));
}
