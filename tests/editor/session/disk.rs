//! Nothing that is drawn or exported is older than the disk.

use super::Desk;
use crate::samples::{DOUBLE, GLOW, USES_DOUBLE};
use std::fs;

const HALF: &str = "/// Half.\nfn node_half(x: f32) -> f32 { return x * 0.5; }";

fn times(factor: f32) -> String {
    DOUBLE.replace("Float(2.0)", &format!("Float({factor:?})"))
}

impl Desk {
    #[track_caller]
    fn wait_for_value(&mut self, value: f32) {
        self.wait_until(&format!("{value} is drawn"), |desk| desk.drawn_values().contains(&value));
    }
}

#[test]
fn files_changed_while_their_graph_was_closed_are_read_again() {
    let graph = USES_DOUBLE.replace("\"sin\"", "\"my.nodes.wgsl#half\"");
    let mut desk = Desk::new(&[("graph.ron", &graph), ("double.ron", DOUBLE), ("my.nodes.wgsl", HALF)]);
    let id = desk.open("graph.ron");
    desk.run(|session| session.close(id));
    desk.write("double.ron", times(7.0));
    desk.write("my.nodes.wgsl", HALF.replace("0.5", "0.375"));
    desk.open("graph.ron");
    assert!(desk.drawn_values().contains(&7.0));
    desk.export("out.wgsl");
    assert!(desk.read("out.wgsl").contains("7.0") && desk.read("out.wgsl").contains("0.375"));
}

#[test]
fn an_export_does_not_wait_to_be_told_of_a_change() {
    let (mut desk, ..) = Desk::inside_subgraph();
    desk.run(|session| session.leave_to(session.tabs.root().unwrap().id));
    desk.write("double.ron", times(7.0));
    desk.write("graph.ron", USES_DOUBLE.replace("0.25", "0.625"));
    desk.export("out.wgsl");
    assert!(desk.read("out.wgsl").contains("7.0") && desk.read("out.wgsl").contains("0.625"));
}

#[test]
fn a_graph_in_a_tab_behind_follows_its_subgraph() {
    let mut desk = Desk::new(&[("graph.ron", USES_DOUBLE), ("double.ron", DOUBLE), ("glow.ron", GLOW)]);
    let behind = desk.open("graph.ron");
    desk.open("glow.ron");
    desk.write("double.ron", times(7.0));
    desk.run(|session| session.tabs.activate(Some(behind)));
    desk.wait_for_value(7.0);
}

// Windows does not let a folder be renamed while one inside it is watched.
#[cfg(unix)]
#[test]
fn watching_goes_on_when_a_folder_is_deleted_moved_or_made_late() {
    let mut desk = Desk::new(&[("graph.ron", &USES_DOUBLE.replace("double.ron", "lib/parts/double.ron"))]);
    desk.open("graph.ron");
    let mut factor = 10.0;
    let mut changes_show = |desk: &mut Desk| {
        for _ in 0..2 {
            factor += 1.0;
            desk.write("lib/parts/double.ron", times(factor));
            desk.wait_for_value(factor);
        }
    };
    changes_show(&mut desk);
    fs::remove_dir_all(desk.path("lib")).unwrap();
    desk.wait_until("the subgraph is missed", |desk| !desk.session.problems(10).is_empty());
    changes_show(&mut desk);
    fs::remove_dir_all(desk.path("lib/parts")).unwrap();
    changes_show(&mut desk);
    fs::rename(desk.path("lib"), desk.path("old")).unwrap();
    changes_show(&mut desk);
}

#[cfg(unix)]
#[test]
fn links_give_one_tab_and_are_followed_when_they_are_moved() {
    use std::os::unix::fs::symlink;
    let graph = USES_DOUBLE.replace("double.ron", "current/double.ron");
    let mut desk =
        Desk::new(&[("real/graph.ron", &graph), ("one/double.ron", &times(7.0)), ("two/double.ron", &times(9.0))]);
    symlink(desk.path("one"), desk.path("real/current")).unwrap();
    symlink(desk.path("real/graph.ron"), desk.path("link.ron")).unwrap();
    assert_eq!(desk.open("link.ron"), desk.open("real/graph.ron"));
    desk.wait_for_value(7.0);
    fs::remove_file(desk.path("real/current")).unwrap();
    symlink(desk.path("two"), desk.path("real/current")).unwrap();
    desk.wait_for_value(9.0);
    desk.write("two/double.ron", times(11.0));
    desk.wait_for_value(11.0);
}

#[test]
fn a_file_that_goes_and_comes_back_is_saved_again_without_a_question() {
    let mut desk = Desk::new(&[("graph.ron", GLOW)]);
    let id = desk.open("graph.ron");
    fs::remove_file(desk.path("graph.ron")).unwrap();
    desk.wait_until("it is unsaved", |desk| !desk.tab(id).is_saved());
    desk.write("graph.ron", GLOW.replace("Float(0.5)", "Float(7.0)"));
    desk.wait_for_value(7.0);
    assert!(desk.tab(id).is_saved() && desk.session.prompts.is_empty());
}

#[test]
fn a_file_that_cannot_be_reloaded_is_a_problem_until_it_is_mended() {
    let mut desk = Desk::new(&[("graph.ron", GLOW)]);
    desk.open("graph.ron");
    desk.write("graph.ron", "<<<<<<< HEAD");
    desk.wait_until("it is a problem", |desk| desk.session.problems(10).len() == 1);
    desk.export("out.wgsl");
    assert!(desk.question().contains("Exporting failed") && !desk.path("out.wgsl").exists());
    desk.write("graph.ron", GLOW);
    desk.wait_until("it is mended", |desk| desk.session.problems(10).is_empty());
}

#[test]
fn a_change_that_waits_for_a_gesture_to_end_is_known_to_be_waiting() {
    let mut desk = Desk::new(&[("graph.ron", GLOW)]);
    desk.open("graph.ron");
    desk.session.activity.is_mid_gesture = true;
    desk.write("graph.ron", GLOW.replace("Float(0.5)", "Float(7.0)"));
    desk.wait_until("the change is held", |desk| desk.session.is_outdated() && desk.session.update_in().is_none());
    assert!(!desk.drawn_values().contains(&7.0));
    desk.session.activity.is_mid_gesture = false;
    desk.wait_for_value(7.0);
}
