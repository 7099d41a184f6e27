//! Saving loses nothing and replaces nothing that is in use.

use super::Desk;
use crate::samples::{DOUBLE, GLOW, SCENE, USES_DOUBLE, in_scene};
use fogwire::base::Value;
use fogwire::document::Graph;
use fogwire::editor::session::graph_tab::DocumentId;
use fogwire::editor::session::scene_document::Direction;
use fogwire::scene::Scene;

impl Desk {
    fn set_exposure(&mut self, exposure: f32) {
        self.run(|session| session.scene_mut().unwrap().edit(|scene| scene.exposure = exposure).unwrap());
    }

    fn exposure(&self) -> f32 {
        self.session.scene().unwrap().scene().exposure
    }
}

#[test]
fn each_graph_has_its_own_clock_and_saves_its_own_copy_of_a_built_in_scene() {
    let mut desk = Desk::new(&[("one.scene.ron", "someone's work")]);
    desk.run(|session| _ = session.new_graph());
    let first = desk.active();
    desk.set_exposure(2.0);
    desk.session.tabs.root_mut().unwrap().clock.time = 10.0;
    desk.run(|session| _ = session.new_graph());
    assert_eq!((desk.exposure(), desk.session.tabs.root().unwrap().clock.time), (1.0, 0.0));

    desk.session.tabs.activate(Some(first));
    desk.run(|session| session.save_active());
    desk.choose("one");
    assert!(desk.session.is_saved_with_scene(first) && desk.read("one.scene.ron") == "someone's work");
    let named = Graph::load(&desk.file("one.ron")).unwrap().settings.scene.unwrap();
    assert_eq!((named.as_str(), Scene::load(&desk.file(&named)).unwrap().exposure), ("one_2.scene.ron", 2.0));
    desk.run(|session| session.step(Direction::Undo));
    assert!(desk.exposure() == 1.0 && !desk.session.is_saved_with_scene(first));
}

#[test]
fn saving_inside_a_subgraph_saves_the_scene_on_screen() {
    let (mut desk, outer, _) = Desk::inside_subgraph();
    desk.set_exposure(2.0);
    desk.run(|session| session.save_active());
    assert!(desk.session.is_saved_with_scene(outer) && desk.read("graph.ron").contains("graph.scene.ron"));
}

#[test]
fn every_way_out_asks_about_an_edited_built_in_scene_and_a_crash_keeps_it() {
    let mut desk = Desk::new(&[("a.ron", GLOW), ("b.ron", GLOW)]);
    let a = desk.open("a.ron");
    desk.set_exposure(2.0);
    desk.open("b.ron");
    desk.set_exposure(3.0);
    desk.run(|session| session.close(a));
    assert!(desk.question().contains("the scene of a.ron"));
    desk.answer("Cancel");
    desk.run(|session| session.quit());
    assert!(desk.question().contains("the scene of a.ron\nthe scene of b.ron"));

    let mut desk = desk.restart();
    desk.answer("Recover");
    for (name, exposure) in [("a.ron", 2.0), ("b.ron", 3.0)] {
        desk.open(name);
        assert_eq!(desk.exposure(), exposure);
    }
}

#[test]
fn save_as_refuses_every_file_that_the_graph_needs() {
    let nested = DOUBLE.replace("\"multiply\"", "\"deep.ron\"");
    let files = [("double.ron", nested.as_str()), ("deep.ron", DOUBLE), ("scene.ron", SCENE), ("other.ron", GLOW)];
    let mut desk = Desk::new(&files);
    desk.write("graph.ron", in_scene(USES_DOUBLE));
    desk.open("graph.ron");
    for (name, text) in files {
        desk.run(|session| session.save_active_as());
        desk.choose(name);
        assert!(desk.question().contains(name) && desk.read(name) == text, "{name}: {}", desk.question());
        desk.answer("OK");
    }
    let scene = DocumentId::Scene(desk.session.tabs.root().unwrap().scene().clone());
    for name in ["graph.ron", "other.ron"] {
        let before = desk.read(name);
        desk.run(|session| session.save_as(scene.clone(), Box::new(|_| {})));
        desk.choose(name);
        assert_eq!(desk.read(name), before);
        desk.answer("OK");
    }
}

#[test]
fn a_subgraph_is_not_saved_over_the_graph_that_it_was_entered_from() {
    let (mut desk, ..) = Desk::inside_subgraph();
    desk.run(|session| session.save_active_as());
    desk.choose("graph.ron");
    assert!(desk.question().contains("in use") && desk.read("graph.ron") == USES_DOUBLE);
}

#[test]
fn a_picture_is_not_saved_over_a_texture() {
    let graph = GLOW.replace("Float(0.5)", "Texture(path: \"graph.png\")");
    let mut desk = Desk::new(&[("graph.ron", &graph), ("graph.png", "pixels")]);
    desk.open("graph.ron");
    desk.run(|session| session.choose_picture_file());
    desk.choose("graph.png");
    assert!(desk.question().contains("uses this file"), "{}", desk.question());
}

#[test]
fn an_edit_made_while_the_file_is_written_stays_unsaved_and_is_asked_about() {
    let mut desk = Desk::new(&[("graph.ron", GLOW)]);
    let id = desk.open("graph.ron");
    desk.set(id, "glow", "b", 7.0);
    desk.session.save_active();
    desk.session.close(id);
    desk.set(id, "glow", "b", 9.0);
    assert!(desk.read("graph.ron").contains("7.0") && desk.question().contains("Save graph.ron?"));
    desk.answer("Save");
    let saved = Graph::load(&desk.file("graph.ron")).unwrap();
    assert_eq!(saved.nodes["glow"].inputs.get("b"), Some(&Value::Float(9.0).into()));
    assert!(desk.session.tabs.is_empty());
}

#[test]
fn an_export_asks_about_files_that_were_changed_since_even_on_save() {
    let mut desk = Desk::new(&[("graph.ron", GLOW)]);
    let id = desk.open("graph.ron");
    desk.export("out.wgsl");
    desk.session.tabs.get_mut(id).unwrap().export.as_mut().unwrap().on_save = true;
    for name in ["out.wgsl", "out.json"] {
        desk.write(name, "edited by hand");
        desk.run(|session| session.save_active());
        assert!(desk.question().contains(name) && desk.read(name) == "edited by hand", "{}", desk.question());
        desk.answer("Replace");
        assert_ne!(desk.read(name), "edited by hand");
    }
}

#[test]
fn saving_a_subgraph_exports_again_and_a_broken_one_asks_nothing() {
    let graph = r#"(version: 1, nodes: {"a": (op: "part.ron"), "out": (op: "output", inputs: {"color": Wire("a")})})"#;
    let part = r#"(version: 1, nodes: {"wave": (op: "sin"), "result": (op: "result", inputs: {"x": Wire("wave")})})"#;
    let mut desk = Desk::new(&[("graph.ron", graph), ("part.ron", part)]);
    let id = desk.open("graph.ron");
    desk.export("out.wgsl");
    desk.session.tabs.get_mut(id).unwrap().export.as_mut().unwrap().on_save = true;
    let part = desk.enter("part.ron");
    desk.set(part, "wave", "x", 0.375);
    desk.run(|session| session.save_active());
    assert!(desk.read("out.wgsl").contains("0.375"));

    let dangling = fogwire::document::Input::Wire(fogwire::document::Wire::parse("missing"));
    desk.edit(part, |editing| editing.set_input("wave", "x", dangling));
    desk.run(|session| session.save_active());
    assert!(desk.read("part.ron").contains("missing") && desk.read("out.wgsl").contains("0.375"));
    assert_eq!(desk.question(), "");
}
