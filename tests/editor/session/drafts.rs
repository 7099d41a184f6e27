//! A new subgraph has no file until the graph that uses it is saved.

use super::Desk;
use crate::recovery::copies;
use crate::samples::DOUBLE;
use fogwire::base::{Location, Name};
use fogwire::document::Graph;
use fogwire::edit::{self, Ids};
use fogwire::editor::session::Prompt;
use fogwire::editor::session::graph_tab::{ExportPlan, TabId};
use fogwire::editor::session::prompt::Access;
use fogwire::editor::session::scene_document::Direction;
use fogwire::export::{Options, Shader, ShaderOptions, Target};
use fogwire::project::Project;
use std::sync::Arc;

const CHAIN: &str = r#"(version: 1, name: "Chain", nodes: {
    "clock": (op: "time"),
    "wave": (op: "sin", inputs: {"x": Wire("clock")}),
    "paint": (op: "texture_sample", inputs: {"texture": Texture(path: "art/paint.png")}),
    "loud": (op: "multiply", inputs: {"a": Wire("wave"), "b": Wire("paint")}),
    "out": (op: "output", inputs: {"color": Wire("loud")}),
})"#;

impl Desk {
    fn with_chain() -> (Desk, TabId) {
        let mut desk = Desk::new(&[("graph.ron", CHAIN), ("art/paint.png", "")]);
        image::RgbImage::new(2, 2).save(desk.path("art/paint.png")).unwrap();
        let id = desk.open("graph.ron");
        (desk, id)
    }

    /// Gives the new node and where its draft is.
    fn group(&mut self, nodes: &[&str]) -> (Name, Location) {
        let ids: Ids = nodes.iter().map(Name::new).collect();
        let tab = self.session.tabs.active_mut().unwrap();
        let imports = &mut self.session.files.imports;
        let mut editing = edit::Editing { document: &mut tab.document, file: &tab.file, imports };
        let file = editing.draft_location(&ids);
        let (node, graph) = editing.make_subgraph(&ids, &file, |_| None).unwrap();
        self.run(|session| _ = session.add_draft(file.clone(), Arc::unwrap_or_clone(graph)));
        (node, file)
    }

    fn enter_draft(&mut self, file: &Location) -> TabId {
        let parent = self.active();
        self.run(|session| session.enter(parent, file, Default::default()));
        self.active()
    }

    /// The graph files directly in a folder.
    fn graph_files(&self, folder: &str) -> Vec<String> {
        let names = self.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.filter_map(|name| name.into_string().ok()).collect();
        names.retain(|name| name.ends_with(".ron"));
        names.sort();
        names
    }

    fn suggested(&self) -> String {
        let Some(Prompt::File(request)) = self.session.prompts.last() else { panic!("{}", self.question()) };
        let Access::Write { suggested } = &request.access else { panic!("no name is being asked for") };
        Location::new(self.path("_")).refer_to(&Location::new(suggested))
    }

    fn copy(&mut self, node: &Name) -> String {
        let mut text = String::new();
        self.edit(self.active(), |editing| text = editing.copy(&Ids::from_iter([node.clone()]), |_| None));
        self.session.append_drafts(&mut text);
        text
    }

    fn paste(&mut self, text: &str) -> Name {
        let mut text = text.to_owned();
        self.session.take_drafts(&mut text);
        let mut pasted = Ids::default();
        self.edit(self.active(), |editing| pasted = editing.paste(&text, Default::default()).unwrap());
        pasted.into_iter().next().unwrap()
    }

    #[track_caller]
    fn assert_no_problems(&self) {
        assert_eq!(self.session.problems(10), []);
    }

    /// As the command line would find the file, the graph has no error and still does all of its work.
    #[track_caller]
    fn assert_file_is_whole(&self, name: &str) {
        let project = Project::load(&self.file(name)).unwrap();
        let shader = Shader::new(&project, &ShaderOptions::default()).unwrap();
        assert!(shader.text.contains("sin(") && shader.text.contains("textureSample"), "{}", shader.text);
    }
}

#[test]
fn grouping_asks_for_a_name_only_at_the_save_and_the_history_follows_the_file() {
    let (mut desk, id) = Desk::with_chain();
    let (node, _) = desk.group(&["wave", "loud"]);
    assert!(desk.session.prompts.is_empty() && desk.session.tabs.listed().count() == 1);
    for direction in [Direction::Undo, Direction::Redo] {
        desk.run(|session| session.step(direction));
        desk.assert_no_problems();
        assert_eq!(desk.session.unsaved_documents().len(), usize::from(direction == Direction::Redo));
    }
    desk.edit(id, |editing| _ = edit::rename_node(editing.document, &node, "Slow pulse").unwrap());
    desk.run(|session| session.save_active());
    assert_eq!((desk.suggested().as_str(), desk.graph_files("")), ("slow_pulse.ron", vec!["graph.ron".to_owned()]));
    desk.choose("art/pulse.ron");
    desk.assert_file_is_whole("graph.ron");
    assert!(desk.session.unsaved_documents().is_empty() && desk.session.tabs.len() == 1);
    for direction in [Direction::Undo, Direction::Undo, Direction::Redo] {
        desk.run(|session| session.step(direction));
        desk.assert_no_problems();
    }
    assert_eq!(desk.graph(id).nodes[&node].op, "art/pulse.ron");
}

#[test]
fn a_grouping_that_was_undone_is_neither_saved_nor_asked_about_nor_recovered() {
    let (mut desk, id) = Desk::with_chain();
    desk.group(&["wave"]);
    desk.run(|session| session.step(Direction::Undo));
    desk.run(|session| session.save_active());
    assert!(desk.session.prompts.is_empty() && desk.tab(id).is_saved());
    assert_eq!(desk.graph_files(""), ["graph.ron"]);
    assert_eq!(desk.restart().question(), "");
}

#[test]
fn nested_groups_of_a_graph_that_was_never_saved_go_beside_it() {
    let (mut desk, _) = Desk::with_chain();
    let id = desk.session.new_graph();
    desk.edit(id, |editing| edit::replace_graph(editing.document, Graph::from_ron(CHAIN, editing.file).unwrap()));
    let (_, outer) = desk.group(&["wave", "loud", "paint"]);
    desk.enter_draft(&outer);
    desk.group(&["paint"]);
    desk.assert_no_problems();
    desk.write("game/subgraph.ron", "someone's work");
    desk.run(|session| session.save_active());
    desk.choose("game/main.ron");
    for name in ["game/subgraph_2.ron", "game/subgraph_3.ron"] {
        assert_eq!(desk.suggested(), name);
        desk.choose(name);
    }
    assert!(desk.session.prompts.is_empty() && desk.session.unsaved_documents().is_empty());
    desk.assert_file_is_whole("game/main.ron");
    desk.assert_no_problems();
    assert_eq!((desk.read("game/subgraph.ron").as_str(), desk.graph_files("game").len()), ("someone's work", 4));
    assert_eq!(desk.tab(desk.active()).name(), "subgraph_3.ron");
}

#[test]
fn a_cancelled_or_refused_name_writes_nothing() {
    let (mut desk, id) = Desk::with_chain();
    let user = r#"(version: 1, nodes: {"d": (op: "deep.ron"), "r": (op: "result", inputs: {"x": Wire("d")})})"#;
    desk.write("used.ron", user);
    desk.write("deep.ron", DOUBLE);
    desk.edit(id, |editing| _ = editing.add(fogwire::document::Node::new("used.ron"), Default::default()));
    desk.group(&["wave"]);
    desk.group(&["paint"]);
    for second in [None, Some("first.ron"), Some("copy.ron"), Some("graph.ron"), Some("used.ron"), Some("deep.ron")] {
        desk.run(|session| session.save_active_as());
        desk.choose("copy.ron");
        desk.choose("first.ron");
        if let Some(name) = second {
            desk.choose(name);
            assert!(desk.question().contains("use"), "{name}: {}", desk.question());
        }
        desk.session.prompts.clear();
        desk.settle();
        assert_eq!(desk.graph_files(""), ["deep.ron", "graph.ron", "used.ron"]);
        assert_eq!([desk.read("graph.ron"), desk.read("used.ron"), desk.read("deep.ron")], [CHAIN, user, DOUBLE]);
    }
}

#[test]
fn closing_a_draft_keeps_its_edits_and_not_saving_its_graph_leaves_nothing() {
    let (mut desk, id) = Desk::with_chain();
    let (node, file) = desk.group(&["loud"]);
    let draft = desk.enter_draft(&file);
    desk.edit(draft, |editing| edit::rename_param(editing.document, "wave", "gain").unwrap());
    desk.run(|session| session.close(draft));
    assert_eq!((desk.question().as_str(), desk.active(), desk.session.tabs.listed().count()), ("", id, 1));
    assert!(desk.input(id, &node, "gain").is_some());
    desk.assert_no_problems();

    desk.enter_draft(&file);
    desk.run(|session| session.close(id));
    desk.answer("Don't save");
    assert!(desk.session.tabs.is_empty());
    desk.wait_until("no copy is left", |desk| copies(&desk.path("state")).is_empty());
    assert_eq!((desk.graph_files(""), desk.read("graph.ron")), (vec!["graph.ron".to_owned()], CHAIN.to_owned()));
}

#[test]
fn a_draft_on_show_that_nothing_uses_is_asked_about_and_recovered() {
    let (mut desk, id) = Desk::with_chain();
    let (_, file) = desk.group(&["loud"]);
    let draft = desk.enter_draft(&file);
    desk.session.tabs.activate(Some(id));
    desk.run(|session| session.step(Direction::Undo));
    desk.run(|session| session.close(draft));
    assert!(desk.question().starts_with("Save subgraph?"));
    desk.answer("Cancel");
    let mut desk = desk.restart();
    desk.answer("Recover");
    desk.run(|session| session.save_active());
    desk.choose("kept.ron");
    assert!(desk.read("kept.ron").contains("multiply"));
}

#[test]
fn drafts_outlive_a_crash() {
    let (mut desk, id) = Desk::with_chain();
    let (_, outer) = desk.group(&["wave", "loud", "paint"]);
    desk.enter_draft(&outer);
    desk.group(&["wave"]);
    desk.run(|session| session.leave_to(id));
    let mut desk = desk.restart();
    desk.answer("Recover");
    desk.assert_no_problems();
    assert_eq!(desk.session.tabs.listed().map(|tab| tab.name()).collect::<Vec<_>>(), ["graph.ron"]);
    desk.run(|session| session.quit());
    desk.answer("Save");
    desk.choose("inner.ron");
    desk.choose("outer.ron");
    assert!(desk.session.is_quitting());
    desk.assert_file_is_whole("graph.ron");
}

#[test]
fn a_copied_group_pastes_in_another_editor_and_after_it_has_been_saved() {
    let (mut desk, id) = Desk::with_chain();
    let (inner, _) = desk.group(&["paint"]);
    let (node, _) = desk.group(&["clock", "wave", "loud", &inner]);
    let text = desk.copy(&node);

    let mut other = Desk::new(&[]);
    let theirs = other.session.new_graph_from(fogwire::editor::session::starter::Starter::Empty);
    let pasted = other.paste(&text);
    other.edit(theirs, |editing| editing.set_input("out", "color", fogwire::document::Input::wire(&pasted)));
    other.run(|session| session.save_active());
    for name in ["theirs.ron", "a.ron", "b.ron"] {
        other.choose(name);
    }
    other.assert_file_is_whole("theirs.ron");

    desk.paste(&text);
    desk.run(|session| session.save_active());
    desk.choose("inner.ron");
    desk.choose("outer.ron");
    desk.paste(&text);
    assert_eq!(desk.graph(id).nodes.values().filter(|node| node.op == "outer.ron").count(), 3);
    desk.run(|session| session.save_active());
    assert!(desk.session.prompts.is_empty());
    desk.assert_file_is_whole("graph.ron");
}

#[test]
fn every_export_of_a_draft_equals_that_of_its_file() {
    let (mut desk, id) = Desk::with_chain();
    desk.group(&["wave", "loud", "paint"]);
    let export_all = |desk: &mut Desk, folder: &str| {
        for target in Target::ALL {
            let name = Location::new(desk.path(folder)).path().unwrap().join(target.name()).join("effect");
            std::fs::create_dir_all(name.parent().unwrap()).unwrap();
            let path = name.with_extension(target.extension().unwrap_or_default());
            let plan = ExportPlan {
                path,
                options: Options { target, ..Options::default() },
                on_save: false,
                fixed: Default::default(),
            };
            desk.run(|session| session.export(id, plan));
            if desk.question().starts_with("Replace the file?") {
                desk.answer("Replace");
            }
            assert_eq!(desk.question(), "", "{}", target.name());
        }
        crate::consistency::files_in(&desk.path(folder))
    };
    let before = export_all(&mut desk, "out");
    desk.run(|session| session.save_active());
    desk.choose("subgraph.ron");
    let after = export_all(&mut desk, "out");
    assert!(before.len() >= Target::ALL.len() && before.keys().eq(after.keys()));
    for (name, bytes) in before {
        assert!(bytes == after[&name], "{name} differs");
    }
}
