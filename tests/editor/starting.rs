//! New graphs, and the panorama and the bloom that they are shown with.

use crate::harness::{CTRL, Harness};
use crate::samples::GLOW;
use egui::Key;
use fogwire::base::Location;
use fogwire::compile::{Options, compile};
use fogwire::editor::session::starter::Starter;
use fogwire::project::Project;
use fogwire::scene::{Background, Scene, ToneMap};

fn scene(app: &Harness) -> &Scene {
    app.editor.session.scene().unwrap().scene()
}

fn panorama(app: &Harness) -> Option<&str> {
    scene(app).environment.as_ref().map(|environment| environment.image.as_str())
}

#[test]
fn each_starter_is_on_the_start_page_and_in_the_palette_and_has_no_problems() {
    for starter in Starter::ALL {
        let mut app = Harness::new();
        app.click_text(starter.label());
        app.command(starter.label());
        assert_eq!(app.editor.session.tabs.len(), 2);
        assert!(*app.graph() == starter.graph());
        let project = Project::new(starter.graph(), Location::new("untitled.ron"));
        assert_eq!(compile(project.source(), &Options::default()).problems.0, [], "{starter:?}");
        let is_finished = scene(&app).antialias && scene(&app).tone_map != ToneMap::None && panorama(&app).is_some();
        assert_eq!(is_finished, starter != Starter::Empty);
    }
}

#[test]
fn bloom_is_switched_and_undone() {
    let mut app = Harness::new();
    app.key(CTRL, Key::N);
    for passes in [1, 0] {
        app.command("Bloom");
        assert_eq!(scene(&app).post.len(), passes);
    }
    app.key(CTRL, Key::Z);
    assert_eq!(scene(&app).post.len(), 1);
}

#[test]
fn a_dropped_panorama_lights_the_scene_and_other_images_become_nodes() {
    let mut app = Harness::new().staging(GLOW);
    for (name, width) in [("sky.hdr", 8), ("square.exr", 4)] {
        image::Rgb32FImage::new(width, 4).save(app.path(name)).unwrap();
    }
    app.hover(app.canvas_rect().center());
    app.drop_file(&app.path("sky.hdr"));
    app.drop_file(&app.path("square.exr"));
    assert_eq!(panorama(&app), Some("sky.hdr"));
    assert!(app.graph().to_ron().contains("square.exr") && !app.graph().to_ron().contains("sky.hdr"));

    app.click_text("Scene");
    app.click_text("Sharp");
    app.hover(app.on_picture(0.0, 0.0));
    app.drop_file(&app.path("square.exr"));
    app.key(CTRL, Key::S);
    let saved = Scene::load(&Location::new(app.path("scene.ron"))).unwrap().environment.unwrap();
    assert_eq!((saved.image.as_str(), saved.background), ("square.exr", Background::Sharp));
}
