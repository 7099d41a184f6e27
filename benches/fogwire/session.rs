//! How long the user waits for the editor to start, open, paste, undo and save: the action and the frames that show it.

use crate::canvas::Window;
use crate::graphs::{Shape, maths};
use crate::measure::{time, wanted};
use egui::Event;
use fogwire::base::Location;
use fogwire::editor::{Command, Editor, Folders};

pub fn run() {
    if wanted("session") {
        [100, 1_000, 10_000, 100_000].into_iter().for_each(session);
    }
}

fn session(nodes: usize) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.ron");
    maths(nodes, 1, Shape::Wide).save(&path).unwrap();
    let mut window = Window::default();
    let folders = Folders { state: folder.path().join("state"), start: folder.path().into() };
    let mut editor = Editor::new(&window.context, folders, None);
    let mut timed = |events: Vec<Event>, action: &dyn Fn(&mut Editor)| {
        let action = time(|| action(&mut editor));
        let frames: f64 = [events, Vec::new()].map(|events| window.frame(events, |_| editor.show())).iter().sum();
        ((action + frames) * 10.0).round() / 10.0
    };
    let start = timed(Vec::new(), &|editor| editor.run(Command::New));
    let open = timed(Vec::new(), &|editor| editor.open(&Location::new(&path)));
    let paste = timed(vec![Event::Paste(maths(100, 2, Shape::Wide).to_ron())], &|_| {});
    let undo = timed(Vec::new(), &|editor| {
        assert!(editor.workspace.active().unwrap().graph().nodes.len() > nodes + 90);
        editor.run(Command::Undo);
    });
    let save = timed(Vec::new(), &|editor| editor.run(Command::Save));
    println!(
        "session, {nodes} nodes, in ms: first frames {start}, open {open}, paste 100 {paste}, undo {undo}, save {save}"
    );
}
