//! Unsaved work outlives an editor that dies. The real-window tests kill a real one.

use crate::harness::{CTRL, Harness};
use crate::samples::{GLOW, SCENE, in_scene};
use egui::Key;
use fogwire::document::Blend;
use std::path::{Path, PathBuf};

/// Every copy of unsaved work under a state folder.
pub fn copies(state: &Path) -> Vec<PathBuf> {
    let list = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    list(state.join("recovery"))
        .flat_map(list)
        .filter(|path| path.extension().is_some_and(|end| end == "ron"))
        .collect()
}

impl Harness {
    /// Another editor with the same state folder.
    pub fn twin(&self) -> Harness {
        Harness::start(self.folder.clone(), None)
    }

    /// Ends the editor without a word, and starts another.
    pub fn restart(self) -> Harness {
        let folder = self.folder.clone();
        drop(self);
        Harness::start(folder, None)
    }

    fn wait_for_copies(&mut self, count: usize) {
        self.wait_until("the copies are as many as the unsaved files", |app| copies(&app.path("state")).len() == count);
    }
}

#[test]
fn each_unsaved_graph_and_scene_comes_back() {
    let mut app = Harness::new();
    app.write("scene.ron", SCENE);
    app.write("graph.ron", in_scene(GLOW));
    app.open("graph.ron");
    app.set_blend("Alpha");
    app.click_text("Scene");
    app.click_text("Other");
    app.click_text(egui_phosphor::regular::TRASH);
    app.key(CTRL, Key::N);
    app.set_blend("Additive");
    app.wait_for_copies(3);

    let mut app = app.restart();
    app.click_text("Recover");
    let mut found: Vec<_> =
        app.editor.session.tabs.iter().map(|tab| (tab.name(), tab.graph().settings.material.blend)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(found, [("graph.ron".into(), Blend::Alpha), ("untitled".into(), Blend::Additive)]);
    assert_eq!((app.read("graph.ron"), copies(&app.path("state")).len()), (in_scene(GLOW), 3));
    app.open("graph.ron");
    assert_eq!(
        (app.editor.session.scene().unwrap().scene().objects.len(), app.title.as_str()),
        (1, "graph.ron* - Fogwire")
    );
    app.key(CTRL, Key::S);
    app.wait_for_copies(1);
}

#[test]
fn a_running_editors_work_is_not_offered_and_two_versions_of_one_file_both_survive() {
    let mut first = Harness::with_graph(GLOW);
    first.set_blend("Alpha");
    first.wait_for_copies(1);
    let mut second = first.twin();
    assert!(!second.shows("Recover"));
    second.open("graph.ron");
    second.set_blend("Additive");
    second.wait_for_copies(2);

    drop(first);
    let mut third = second.restart();
    assert!(!third.twin().shows("Recover"), "one editor at a time offers the work");
    third.click_text("Recover");
    third.click_text("Recover");
    let blends: Vec<_> = third.editor.session.tabs.iter().map(|tab| tab.graph().settings.material.blend).collect();
    assert!(blends.len() == 2 && blends.contains(&Blend::Alpha) && blends.contains(&Blend::Additive));
}

#[test]
fn later_keeps_the_copy_and_discard_drops_it() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    let mut app = app.restart();
    app.click_text("Later");
    let mut app = app.restart();
    app.click_text("Discard");
    assert_eq!(copies(&app.path("state")), [] as [PathBuf; 0]);
}

#[test]
fn work_that_was_given_up_is_not_offered() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    app.wait_for_copies(1);
    app.key(CTRL, Key::Q);
    app.click_text("Don't save");
    assert!(!app.restart().shows("Recover"));
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since() {
    let mut app = Harness::with_graph(GLOW);
    app.set_blend("Alpha");
    let mut app = app.restart();
    app.write("graph.ron", crate::samples::DOUBLE);
    app.click_text("Recover");
    app.key(CTRL, Key::S);
    assert!(app.shows("Replace the newer file?"));
}

#[test]
fn a_state_folder_that_cannot_be_written_is_reported() {
    let mut app = Harness::with_graph(GLOW);
    app.write("state/recovery", "a file where the folder should be");
    app.set_blend("Alpha");
    app.wait_until("the editor warns", |app| app.shows("would not survive a crash"));
}

#[test]
fn a_note_that_is_being_typed_is_asked_about_and_recovered() {
    let mut app = Harness::with_graph(GLOW);
    app.hover(app.canvas_rect().left_top() + egui::vec2(80.0, 80.0));
    app.key(egui::Modifiers::NONE, Key::N);
    app.type_text("half a thought");
    let state = app.path("state");
    let has_words = |copy: &PathBuf| std::fs::read_to_string(copy).is_ok_and(|text| text.contains("half a thought"));
    app.wait_until("the words are kept", |_| copies(&state).iter().any(has_words));
    app.close_window();
    assert!(app.shows("Save before closing?") && !app.closed);

    let mut app = app.restart();
    app.click_text("Recover");
    assert!(app.graph().to_ron().contains("half a thought"));
}
