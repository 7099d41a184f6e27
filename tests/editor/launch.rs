//! What comes back at launch.

use crate::harness::{CTRL, Harness, NONE};
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use egui::{Key, PointerButton, RawInput, ViewportId, vec2};
use fogwire::base::Location;
use fogwire::document::Blend;
use fogwire::editor::session::open::Opened;

impl Harness {
    /// Goes on as the program does once its window is there.
    fn launched(mut self, named: Option<&str>) -> Harness {
        let named = named.map(|name| Opened::read(&Location::new(self.path(name))).unwrap());
        self.editor.launch(named);
        self.settle();
        self
    }

    fn with_files(names: &[&str]) -> Harness {
        let app = Harness::new();
        names.iter().for_each(|name| app.write(name, GLOW));
        let mut app = app.launched(Some(names[0]));
        names[1..].iter().for_each(|name| app.open(name));
        app
    }

    fn tab_names(&self) -> Vec<String> {
        self.editor.session.tabs.listed().map(|tab| tab.name()).collect()
    }

    fn look_elsewhere(&mut self) {
        let bare = self.canvas_rect().left_top() + vec2(10.0, 10.0);
        self.scroll(bare, vec2(30.0, 20.0));
        self.key(NONE, Key::Minus);
        let picture = self.editor.viewport_panel().picture_rect.center();
        self.drag_with(picture, picture + vec2(40.0, 10.0), PointerButton::Secondary);
    }

    fn views(&self, node: &str) -> impl PartialEq + std::fmt::Debug + use<> {
        (self.canvas().node_rect(node), self.camera())
    }
}

#[test]
fn only_the_first_launch_opens_an_example_and_it_plays() {
    let mut app = Harness::new().launched(None);
    assert_eq!(app.tab_names(), ["lighthouse_beam"]);
    assert!(app.clock().time > 0.0);
    let mut app = app.restart().launched(None);
    assert!(app.clock().is_playing);
    app.key(CTRL, Key::W);
    let app = app.restart().launched(None);
    assert!(app.tab_names().is_empty() && app.shows("Examples"));
}

#[test]
fn tabs_come_back_in_order_with_their_views() {
    let mut app = Harness::with_files(&["a.ron", "b.ron"]);
    app.write("outer.ron", USES_DOUBLE);
    app.write("double.ron", DOUBLE);
    let untouched = app.views("glow");
    app.look_elsewhere();
    app.clock().time = 2.5;
    let moved = app.views("glow");
    assert_ne!(moved, untouched);
    app.open("outer.ron");
    app.editor.canvas_mut().unwrap().reveal(["part".into()]);
    app.command("Enter Subgraph");
    app.key(CTRL, Key::N);
    app.click_text("double.ron");

    let mut app = app.restart().launched(None);
    assert_eq!(app.tab_names(), ["a.ron", "b.ron", "outer.ron", "double.ron"]);
    let trail: Vec<_> = app.editor.session.tabs.breadcrumb().iter().map(|tab| tab.name()).collect();
    assert_eq!(trail, ["outer.ron", "double.ron"]);
    app.click_text("b.ron");
    assert_eq!((app.views("glow"), app.clock().time), (moved, 2.5));
    app.click_text("a.ron");
    assert_eq!(app.views("glow"), untouched);
}

#[test]
fn a_named_file_opens_in_front_and_only_once() {
    let app = Harness::with_files(&["a.ron", "b.ron"]);
    app.write("c.ron", GLOW);
    let app = app.restart().launched(Some("c.ron"));
    assert_eq!((app.tab_names().len(), app.title.as_str()), (3, "c.ron - Fogwire"));
    let app = app.restart().launched(Some("a.ron"));
    assert_eq!((app.tab_names().len(), app.title.as_str()), (3, "a.ron - Fogwire"));
}

#[test]
fn files_that_have_gone_or_broken_are_left_out_with_a_word() {
    let app = Harness::with_files(&["a.ron", "broken.ron", "gone.ron"]).restart();
    app.write("broken.ron", "(version:");
    std::fs::remove_file(app.path("gone.ron")).unwrap();
    let app = app.launched(None);
    assert_eq!((app.tab_names().len(), app.title.as_str()), (1, "a.ron - Fogwire"));
    assert!(app.shows("broken.ron") && app.shows("and 1 more") && !app.editor.is_asking());
}

#[test]
fn recovered_work_goes_into_the_tabs_that_came_back() {
    let mut app = Harness::with_files(&["a.ron", "b.ron"]);
    app.key(CTRL, Key::N);
    app.set_blend("Additive");
    app.look_elsewhere();
    let untitled = app.views("out");
    app.click_text("a.ron");
    app.set_blend("Alpha");
    app.look_elsewhere();
    let edited = app.views("glow");

    let mut app = app.restart().launched(None);
    app.click_text("Recover");
    assert_eq!(app.tab_names(), ["a.ron", "b.ron", "untitled"]);
    assert_eq!((app.title.as_str(), app.blend(), app.views("glow")), ("a.ron* - Fogwire", Blend::Alpha, edited));
    app.click_text("untitled");
    assert_eq!((app.blend(), app.views("out")), (Blend::Additive, untitled));
}

#[test]
fn the_tabs_are_noted_while_the_editor_runs() {
    let mut app = Harness::with_files(&["a.ron", "b.ron"]);
    app.wait_until("the tabs are noted", |app| app.read("state/workspace.ron").contains("active:Some(1)"));
}

#[test]
fn a_second_editor_leaves_the_first_its_tabs_and_the_last_to_close_is_remembered() {
    let first = Harness::with_files(&["a.ron", "b.ron"]);
    first.write("c.ron", GLOW);
    assert!(first.twin().launched(None).tab_names().is_empty());
    assert_eq!(first.twin().launched(Some("c.ron")).tab_names(), ["c.ron"]);
    let first = first.restart().launched(None);
    assert_eq!(first.tab_names(), ["a.ron", "b.ron"]);
    let second = first.twin().launched(Some("c.ron"));
    drop(first);
    assert_eq!(second.restart().launched(None).tab_names(), ["c.ron"]);
}

#[test]
fn two_editors_keep_each_others_preferences() {
    let mut first = Harness::with_graph(GLOW);
    let mut second = first.twin();
    first.command("Light Theme");
    first.click_text("Material");
    second.key(CTRL, Key::Plus);
    drop(first);
    let mut third = second.restart();
    assert_eq!((third.ctx.style().visuals.dark_mode, third.ctx.zoom_factor()), (false, 1.1));
    third.open("graph.ron");
    assert!(third.shows("Draws on"));
}

#[test]
fn a_floating_panel_comes_back_where_it_was() {
    let mut app = Harness::with_files(&["a.ron"]);
    app.drag(app.find("Material").center(), app.canvas_rect().center() + vec2(-200.0, -170.0));
    let place = app.find("Draws on");
    assert!(app.canvas_rect().contains_rect(place));
    for _ in 0..2 {
        app = app.restart().launched(None);
        assert_eq!(app.find("Draws on"), place);
    }
}

#[test]
fn damaged_state_files_never_stop_a_launch() {
    let mut app = Harness::with_files(&["a.ron"]);
    app.look_elsewhere();
    let app = app.restart();
    let folder = app.folder.clone();
    let names = ["state/preferences.ron", "state/workspace.ron"];
    let texts = names.map(|name| app.read(name));
    drop(app);
    let damages = [
        (0, "active:(0)", "active:(9)"),
        (0, "fraction:0.63", "fraction:NaN"),
        (0, "[Graph]", "[]"),
        (0, "[Graph]", "[Viewport]"),
        (0, "Main(", "Maim("),
        (0, "focused_node:Some((", "focused_node:Some((9"),
        (0, "swatches:[]", "swatches:[(NaN,0,0,0)]"),
        (1, "active:Some(0)", "active:Some(7)"),
        (1, "parent:None", "parent:Some(0)"),
        (1, "zoom:", "zoom:-"),
        (1, "paused_at:Some(0.0)", "paused_at:Some(NaN)"),
        (1, "Perspective(", "Perspective(-"),
        (1, "tabs:[", "tabs:"),
    ];
    for (damaged, old, new) in damages {
        assert!(texts[damaged].contains(old), "{old} is not in {}", texts[damaged]);
        for (index, name) in names.iter().enumerate() {
            let text = if index == damaged { texts[index].replace(old, new) } else { texts[index].clone() };
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let app = Harness::start(folder.clone(), None).launched(Some("a.ron"));
        assert!(app.canvas_rect().contains_rect(app.canvas().node_rect("glow").unwrap()), "{new}");
        assert!(app.shows("Viewport") && app.shows("0.00 s") && app.camera().view_height() > 0.0, "{new}");
    }
    assert!(std::fs::read_to_string(folder.path().join("state/preferences.damaged.ron")).unwrap().contains("Maim("));
}

#[test]
fn only_a_4k_monitor_that_the_system_does_not_scale_gets_a_larger_interface() {
    for (pixels, system, expected) in
        [(1080.0, 1.0, 1.0), (1440.0, 1.0, 1.0), (2160.0, 1.5, 1.0), (2880.0, 2.0, 1.0), (2160.0, 1.0, 2.0)]
    {
        let mut app = Harness::new();
        for _ in 0..4 {
            let mut input = RawInput::default();
            let window = input.viewports.entry(ViewportId::ROOT).or_default();
            // The monitor is measured in points, which grow with the interface.
            window.monitor_size = Some(vec2(16.0 / 9.0, 1.0) * pixels / system / app.ctx.zoom_factor());
            window.native_pixels_per_point = Some(system);
            app.frame_with(input);
        }
        assert_eq!(app.ctx.zoom_factor(), expected, "{pixels} pixels at {system}");
    }
}

#[test]
fn the_preset_that_was_shown_comes_back_while_the_graph_has_it() {
    let app = Harness::new();
    app.write("a.ron", GLOW.replacen("nodes: {", r#"presets: {"Dim": {"strength": Float(0.1)}}, nodes: {"#, 1));
    let mut app = app.launched(Some("a.ron"));
    app.command("Next Preset");
    let app = app.restart().launched(None);
    assert_eq!(app.tab().shown_preset().unwrap(), "Dim");
    let app = app.restart();
    app.write("a.ron", GLOW);
    assert_eq!(app.launched(None).tab().shown_preset(), None);
}
