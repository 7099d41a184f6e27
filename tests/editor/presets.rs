//! Presets, keys and recording, by mouse.

use crate::harness::{CTRL, Harness, NONE};
use crate::live::with_gpu;
use crate::samples::GLOW;
use egui::{Key, PointerButton, Pos2, Rect, pos2, vec2};
use egui_phosphor::regular as icon;
use fogwire::base::Value;
use fogwire::editor::session::Prompt;
use fogwire::editor::session::recorder::RecordPlan;
use fogwire::render::FrameRange;
use image::AnimationDecoder;

const DEFAULT: [f32; 3] = [0.5, 0.25, 0.125];
const BLUE: [f32; 3] = [0.0, 0.0, 0.5];

fn with_presets(graph: &str) -> String {
    let presets = r#"presets: {"Blue": {"tint": Color(0, 0, 1, 1)}, "Dim": {"strength": Float(0.1)}}, nodes: {"#;
    graph.replacen("nodes: {", presets, 1)
}

impl Harness {
    /// Clicks one of the icons in a parameter's row.
    #[track_caller]
    fn click_in_row(&mut self, name: &str, sign: &str) {
        let y = self.in_panel(name).y;
        let row = Rect::from_x_y_ranges(self.panel_rect().x_range(), y - 8.0..=y + 8.0);
        self.click(self.find_in(row, sign).center());
    }

    /// Chooses from the menu on the picture.
    fn switch_preset(&mut self, from: &str, to: &str) {
        self.click(self.find_in(self.editor.viewport_panel().picture_rect, from).center());
        self.click_text(to);
    }

    fn use_preset_menu(&mut self, items: &[&str]) {
        self.click(self.in_panel(icon::DOTS_THREE));
        items.iter().for_each(|item| self.click_text(item));
    }

    fn on_track(&self, time: f32) -> Pos2 {
        let timeline = &self.editor.viewport_panel().timeline;
        pos2(timeline.axis.x_of(time), timeline.tracks.rects[0].1.center().y)
    }

    fn keys(&self) -> Vec<(f32, f32)> {
        let keys = self.graph().params["strength"].animation.keys.iter();
        keys.map(|(time, value)| (*time, value.components()[0])).collect()
    }

    fn preset_names(&self) -> Vec<&str> {
        self.graph().presets.keys().map(|name| name.as_str()).collect()
    }

    fn object_preset(&self) -> Option<&str> {
        self.editor.session.scene().unwrap().scene().objects[0].preset.as_deref()
    }

    /// The red in the middle of `glow`'s thumbnail, once there is one.
    fn thumbnail_red(&self) -> Option<u8> {
        let (_, tiles) = self.editor.node_previews().thumbnails?;
        let (_, tile) = tiles.iter().find(|(wire, _)| wire.node == "glow")?;
        let atlas = self.editor.preview()?.read_atlas()?;
        let at = tile.center().to_vec2() * vec2(atlas.width() as f32, atlas.height() as f32);
        Some(atlas.get_pixel_checked(at.x as u32, at.y as u32)?[0])
    }
}

#[test]
fn a_preset_is_saved_named_edited_copied_and_deleted() {
    let mut app = Harness::with_graph(GLOW);
    app.click_text("Save as preset");
    app.enter("Warm");
    assert_eq!(app.graph().presets["Warm"], app.graph().values_under(None));
    assert!(app.shows("Edits change this preset"));

    app.type_parameter("strength", "3");
    let strengths =
        |app: &Harness| [None, Some("Warm")].map(|preset| app.graph().values_under(preset)["strength"].components()[0]);
    assert_eq!(strengths(&app), [0.5, 3.0]);
    app.use_preset_menu(&["Duplicate"]);
    app.enter("Warm");
    assert_eq!(app.preset_names(), ["Warm", "Warm copy"]);
    app.click_in_row("strength", icon::ARROW_COUNTER_CLOCKWISE);
    assert!(!app.graph().presets["Warm copy"].contains_key("strength"));
    app.use_preset_menu(&["Copy these values to", "Warm"]);
    assert_eq!(strengths(&app), [0.5, 0.5]);
    app.key(CTRL, Key::Z);
    assert_eq!(strengths(&app), [0.5, 3.0]);

    app.use_preset_menu(&["Delete"]);
    assert_eq!(app.preset_names(), ["Warm"]);
    assert!(app.shows("Edits change the defaults"));
    app.type_parameter("strength", "2");
    assert_eq!(strengths(&app), [2.0, 3.0]);
}

#[test]
fn objects_follow_a_presets_name_and_its_undoing() {
    let mut app = Harness::new().staging(&with_presets(GLOW));
    app.command("Show Scene");
    app.click_text("Ball");
    let row = app.in_panel("Preset");
    app.click(row + vec2(120.0, 0.0));
    app.click_text("Dim");
    assert_eq!(app.object_preset(), Some("Dim"));

    app.command("Show Parameters");
    app.switch_preset("Defaults", "Dim");
    app.use_preset_menu(&["Rename"]);
    app.enter("Dusk");
    assert_eq!((app.object_preset(), app.tab().shown_preset().map(|name| name.as_str())), (Some("Dusk"), Some("Dusk")));
    app.use_preset_menu(&["Delete"]);
    assert_eq!(app.object_preset(), None);
    for expected in ["Dusk", "Dim"] {
        app.key(CTRL, Key::Z);
        assert_eq!(app.object_preset(), Some(expected));
    }
}

#[test]
fn presets_are_switched_edited_and_compared_with_no_compile() {
    let mut app = with_gpu().staging(&with_presets(GLOW));
    app.wait_for_color(0.0, DEFAULT);
    let compiles = app.editor.session.compiler.compiles();
    app.switch_preset("Defaults", "Blue");
    app.wait_for_color(0.0, BLUE);
    assert!(app.tab().is_saved());

    app.click_text(icon::SQUARE_SPLIT_HORIZONTAL);
    app.wait_for_color(0.3, DEFAULT);
    app.wait_for_color(-0.3, BLUE);
    app.drag(app.on_picture(0.0, 0.0), app.on_picture(1.0, 0.0));
    app.wait_for_color(0.3, BLUE);
    app.drag(app.on_picture(1.0, 0.0), app.on_picture(0.0, 0.0));
    app.switch_preset("Defaults", "Dim");
    app.wait_for_color(0.3, [0.1, 0.05, 0.025]);

    app.type_parameter("strength", "1");
    app.wait_for_color(-0.3, [0.0, 0.0, 1.0]);
    assert_eq!(app.graph().params["strength"].value, Value::Float(0.5));
    assert_eq!(app.editor.session.compiler.compiles(), compiles);
}

#[test]
fn a_presets_texture_is_watched_and_found_after_save_as() {
    let app = with_gpu();
    let paint = |app: &Harness, color: [u8; 3]| {
        image::RgbImage::from_pixel(1, 1, color.into()).save(app.path("paint.png")).unwrap()
    };
    paint(&app, [255, 0, 0]);
    let mut app = app.staging(
        r#"(version: 1, params: {"paint": (value: Texture(path: "builtin:white"))},
        presets: {"Own": {"paint": Texture(path: "paint.png")}},
        nodes: {"texel": (op: "texture_sample", inputs: {"texture": Param("paint")}),
            "out": (op: "output", inputs: {"color": Wire("texel")})})"#,
    );
    app.command("Next Preset");
    app.wait_for_color(0.0, [1.0, 0.0, 0.0]);
    paint(&app, [0, 255, 255]);
    app.wait_for_color(0.0, [0.0, 1.0, 1.0]);

    std::fs::create_dir(app.path("deeper")).unwrap();
    app.editor.session.save_active_as();
    let Some(Prompt::File(request)) = app.editor.session.prompts.pop() else { panic!() };
    let path = app.path("deeper/copy.ron");
    (request.then)(&mut app.editor.session, path);
    app.finish_work();
    assert!(app.read("deeper/copy.ron").contains("\"../paint.png\"") && app.editor.problems().is_empty());
}

#[test]
fn keys_are_added_dragged_and_deleted_each_in_one_step() {
    let mut app = Harness::with_graph(GLOW);
    let compiles = app.editor.session.compiler.compiles();
    app.click_in_row("strength", icon::DIAMOND);
    app.click(app.on_track(2.0));
    app.type_parameter("strength", "1.5");
    app.double_click(app.on_track(1.0));
    assert_eq!(app.keys(), [(0.0, 0.5), (1.0, 1.0), (2.0, 1.5)]);
    app.drag(app.on_track(1.0), app.on_track(3.0));
    assert_eq!(app.keys(), [(0.0, 0.5), (2.0, 1.5), (3.0, 1.0)]);
    app.click_with(app.on_track(0.0), PointerButton::Secondary, 1);
    app.click(app.node_title("glow"));
    app.hover(app.on_track(2.0));
    app.key(NONE, Key::Delete);
    assert!(app.keys() == [(3.0, 1.0)] && app.graph().nodes.contains_key("glow"));
    assert_eq!(app.editor.session.compiler.compiles(), compiles);

    for count in [2, 3, 3, 2, 1, 0] {
        app.key(CTRL, Key::Z);
        assert_eq!(app.keys().len(), count);
    }
    assert!(app.tab().is_saved());
}

#[test]
fn a_sweep_plays_in_a_loop_and_the_picture_and_thumbnails_follow_it() {
    let mut app = with_gpu().staging(GLOW);
    app.wait_for_color(0.0, DEFAULT);
    let compiles = app.editor.session.compiler.compiles();
    app.click_in_row("strength", icon::WAVE_TRIANGLE);
    assert!(app.keys() == [(0.0, 0.0), (2.0, 1.0), (4.0, 0.0)] && app.clock().is_playing);
    app.clock().time = 3.999;
    app.frame([]);
    assert!(app.clock().time < 1.0);

    for (time, red) in [(2.0, 255), (0.0, 0)] {
        app.click(app.on_track(time));
        app.wait_for_color(0.0, [time / 2.0, time / 4.0, time / 8.0]);
        app.wait_until("the thumbnail follows", |app| {
            app.thumbnail_red().is_some_and(|shown| shown.abs_diff(red) <= 2)
        });
    }
    assert_eq!(app.editor.session.compiler.compiles(), compiles);
    app.click_in_row("strength", icon::WAVE_TRIANGLE);
    app.wait_for_color(0.0, DEFAULT);
}

impl Harness {
    /// Two frames, half a second apart.
    fn record(&mut self, is_gif: bool, name: &str) {
        let range = FrameRange { from: 0.0, until: 1.0, fps: 2 };
        self.editor.session.recorder.last_plan = Some(RecordPlan { is_gif, size: [16, 16], range });
        self.click_text(icon::RECORD);
        self.click_text("Record…");
        self.enter(name);
        self.wait_until("it has been checked", |app| app.editor.session.doing().is_none());
    }

    fn finish_recording(&mut self) {
        self.wait_until("the recording ends", |app| app.editor.session.recorder.progress().is_none());
    }
}

#[test]
fn a_recording_has_the_preset_and_the_keys_and_replaces_nothing_unasked() {
    let keyed =
        GLOW.replace("Float(0.5))", "Float(0.5), animation: (keys: [(0.5, Float(0)), (1, Float(1)), (0, Float(1))]))");
    let spare = r#""spare": (value: Texture(path: "used_0001.png")), "tint": (value"#;
    let app = with_gpu();
    image::RgbImage::new(1, 1).save(app.path("used_0001.png")).unwrap();
    app.write("mine_0001.png", "mine");
    let mut app = app.staging(&with_presets(&keyed).replace(r#""tint": (value"#, spare));
    app.switch_preset("Defaults", "Blue");

    app.record(true, "loop");
    app.finish_recording();
    let gif = std::io::Cursor::new(std::fs::read(app.path("loop.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.buffer()[(8, 8)].0)), [[0, 0, 255, 255], [0, 0, 0, 255]]);

    app.record(false, "used");
    assert!(app.shows("would overwrite this input") && !app.path("used_0000.png").exists());
    app.click_text("OK");
    app.record(false, "mine");
    app.click_text("Cancel");
    assert!(app.read("mine_0001.png") == "mine" && !app.path("mine_0000.png").exists());
    app.record(false, "mine");
    app.click_text("Replace");
    app.finish_recording();
    assert_eq!(image::open(app.path("mine_0001.png")).unwrap().width(), 16);
}

#[test]
fn a_stopped_gif_is_not_written() {
    let mut app = with_gpu().staging(GLOW);
    let range = FrameRange { from: 0.0, until: 200.0, fps: 50 };
    app.editor.session.record(RecordPlan { is_gif: true, size: [640, 360], range });
    app.settle();
    app.enter("long");
    app.wait_until("it records", |app| app.shows("of 10000"));
    app.click_text("Stop");
    app.finish_recording();
    assert!(!app.path("long.gif").exists());
}

#[test]
fn the_enter_that_ends_a_number_does_not_start_the_recording() {
    let mut app = with_gpu().staging(GLOW);
    app.click_text(icon::RECORD);
    app.click_text("25 a second");
    app.enter("10");
    assert!(app.shows("40 frames"), "{:?}", app.words());
    app.key(NONE, Key::Enter);
    assert!(app.shows("graph.gif"), "{:?}", app.words());
}

#[test]
fn an_object_is_drawn_with_a_preset_that_it_is_given() {
    let mut app = with_gpu().staging(&with_presets(GLOW));
    app.wait_for_color(0.0, DEFAULT);
    app.editor.session.scene_mut().unwrap().edit(|scene| scene.objects[0].preset = Some("Blue".into())).unwrap();
    app.wait_for_color(0.0, BLUE);
}
