//! Two people's additions merge in git.

use super::{Desk, ids};
use fogwire::base::{Location, Value};
use fogwire::document::{Graph, Input, Node};
use fogwire::edit::{self, layout};
use glam::vec2;
use std::process::Command;

const TRIALS: usize = 100;

pub fn open(text: &str) -> Desk {
    let file = Location::new("graph.ron");
    Desk::new(Graph::from_ron(text, &file).unwrap_or_else(|problem| panic!("{problem}\n{text}")), file)
}

fn shipped(name: &str) -> String {
    Graph::load(&Location::new(format!("builtin:{name}"))).unwrap().to_ron()
}

fn unplaced(name: &str) -> String {
    Graph { layout: Default::default(), ..open(&shipped(name)).graph().clone() }.to_ron()
}

/// `None` if git finds a conflict.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("base", base), ("ours", ours), ("theirs", theirs)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut git = Command::new("git");
    git.args(["merge-file", "--stdout", "ours", "base", "theirs"]).current_dir(folder.path());
    let output = git.output().expect("the test needs git");
    assert!(matches!(output.status.code(), Some(0..=127)), "{output:?}");
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

/// Lets two people edit `base`, many times over. Git must conflict no more often than chance puts both in one of `gaps`.
#[track_caller]
fn assert_merges(what: &str, base: &str, gaps: usize, add: impl Fn(&mut Desk, &str)) {
    fastrand::seed(7);
    let mut conflicts = 0;
    for trial in 0..TRIALS {
        let [ours, theirs] = ["ours", "theirs"].map(|person| {
            let mut desk = open(base);
            add(&mut desk, &format!("{person}_{trial}"));
            let text = desk.graph().to_ron();
            assert_eq!(open(&text).graph().to_ron(), text, "a saved file is a formatted one");
            assert!(open(&text).graph().params.keys().eq(desk.graph().params.keys()));
            desk
        });
        let Some(merged) = merge(base, &ours.graph().to_ron(), &theirs.graph().to_ron()) else {
            conflicts += 1;
            continue;
        };
        let mut merged = open(&merged);
        merged.assert_compiles();
        let graph = merged.graph();
        for side in [ours.graph(), theirs.graph()] {
            assert!(side.nodes.iter().all(|(id, node)| graph.nodes.get(id) == Some(node)));
            assert!(side.layout.iter().all(|(id, position)| graph.layout.get(id) == Some(position)));
            assert!(side.params.iter().all(|(name, param)| graph.params.get(name) == Some(param)));
            for (id, frame) in &side.frames {
                assert!(frame.nodes.iter().all(|member| graph.frames[id].nodes.contains(member)));
            }
        }
        let saved = graph.to_ron();
        assert_eq!(open(&saved).graph().to_ron(), saved);
    }
    println!("{what}: {conflicts} conflicts in {TRIALS} merges, with {gaps} gaps");
    let expected = TRIALS as f32 / gaps as f32;
    assert!(conflicts as f32 <= expected + 3.0 * expected.sqrt(), "{what}: {conflicts} conflicts");
}

fn add_multiply(desk: &mut Desk, _: &str) {
    desk.edit().add(Node::new("multiply"), vec2(-300.0, 200.0));
}

#[test]
fn two_new_nodes_merge() {
    assert_merges("a new graph", &Graph::blank().to_ron(), 32, add_multiply);
    assert_merges("no layout", &unplaced("vertical_fog"), 9, add_multiply);
    let mut desk = open(&shipped("lighthouse_beam"));
    let positions = layout::tidy(desk.edit().source());
    edit::place(&mut desk.document, positions.into_iter().map(|(id, position)| (id, position.into())));
    assert_merges("a full layout", &desk.graph().to_ron(), desk.graph().nodes.len() + 1, add_multiply);
    let typed = open(r#"(version: 1, nodes: {"out": (op: "output")})"#);
    assert_merges("one node, typed by hand", &typed.graph().to_ron(), 2, add_multiply);
}

#[test]
fn many_wired_named_and_framed_nodes_merge_as_often_as_one() {
    assert_merges("a chain and a note", &unplaced("vertical_fog"), 9, |desk, person| {
        let mut editing = desk.edit();
        let mut last = editing.add(Node { text: person.into(), ..Node::new("note") }, vec2(0.0, 900.0)).remove(0);
        edit::join_frame(editing.document, "ease_it_in_frame", &ids(&[&last]));
        for index in 0..5 {
            let source = if index == 0 { "thickness" } else { &last };
            last = editing.add(Node::new("saturate").with("x", Input::wire(source)), vec2(0.0, 0.0)).remove(0);
        }
        edit::rename_node(editing.document, &last, person).unwrap();
    });
}

#[test]
fn new_parameters_and_frames_merge() {
    let add_param =
        |desk: &mut Desk, person: &str| drop(edit::add_param(&mut desk.document, person, Value::Float(1.0)));
    let add_frame = |desk: &mut Desk, person: &str| drop(edit::add_frame(&mut desk.document, person, &ids(&[])));
    let (blank, beam) = (Graph::blank().to_ron(), open(&shipped("lighthouse_beam")));
    let (params, frames) = (beam.graph().params.len(), beam.graph().frames.len());
    assert_merges("the first parameter", &blank, 2, add_param);
    assert_merges("the first frame", &blank, 2, add_frame);
    assert_merges("another parameter", &beam.graph().to_ron(), params + 1, add_param);
    assert_merges("another frame", &beam.graph().to_ron(), frames + 1, add_frame);
}

#[test]
fn two_branches_edited_in_one_window_merge_even_with_one_node() {
    let base = open(r#"(version: 1, nodes: {"out": (op: "output")})"#).graph().to_ron();
    for _ in 0..16 {
        let mut desk = open(&base);
        let [ours, theirs] = [(); 2].map(|()| {
            edit::replace_graph(&mut desk.document, open(&base).graph().clone());
            add_multiply(&mut desk, "");
            desk.graph().to_ron()
        });
        assert_eq!(open(&merge(&base, &ours, &theirs).unwrap()).graph().nodes.len(), 3);
    }
}

#[test]
fn two_parameters_of_one_name_conflict_rather_than_break_the_file() {
    let base = shipped("lighthouse_beam");
    let [ours, theirs] = [1.0, 2.0].map(|value| {
        let mut desk = open(&base);
        edit::add_param(&mut desk.document, "new", Value::Float(value));
        desk.graph().to_ron()
    });
    assert_eq!(merge(&base, &ours, &theirs), None);
}

#[test]
fn an_added_node_moves_no_automatic_position() {
    let mut desk = open(&unplaced("vertical_fog"));
    let before = layout::complete(desk.edit().source());
    let new = desk.edit().add(Node::new("abs"), vec2(0.0, -500.0)).remove(0);
    desk.edit().splice(&new, "amount", "x").unwrap();
    let text = desk.graph().to_ron();
    let after = layout::complete(open(&text).edit().source());
    assert!(before.iter().all(|(id, position)| after[id] == *position) && after[&new] == [0.0, -500.0]);
    assert!(!text.contains("\n    layout"), "{text}");
}
