//! How long the user waits for the editor to start, open, paste, undo and save,
//! and the longest that the window is held up meanwhile.

use crate::graphs::{Shape, maths};
use crate::measure::{time, wanted};
use crate::window::Window;
use egui::Event;
use fogwire::base::Location;
use fogwire::editor::session::state::Folders;
use fogwire::editor::{Command, Editor};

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
        let mut longest = 0.0;
        let whole = time(|| {
            longest = time(|| action(&mut editor)) + window.frame(events, |_| editor.show());
            while editor.session.is_busy() {
                std::thread::sleep(std::time::Duration::from_millis(1));
                longest = longest.max(window.frame(Vec::new(), |_| editor.show()));
            }
            longest = longest.max(window.frame(Vec::new(), |_| editor.show()));
        });
        format!("{whole:.1} ({longest:.1})")
    };
    let start = timed(Vec::new(), &|editor| editor.run(Command::New));
    let open = timed(Vec::new(), &|editor| editor.session.open(&Location::new(&path)));
    let paste = timed(vec![Event::Paste(maths(100, 2, Shape::Wide).to_ron())], &|_| {});
    let undo = timed(Vec::new(), &|editor| {
        assert!(editor.session.tabs.active().unwrap().graph().nodes.len() > nodes + 90);
        editor.run(Command::Undo);
    });
    let save = timed(Vec::new(), &|editor| editor.run(Command::Save));
    println!(
        "session, {nodes} nodes, in ms (longest frame): first frames {start}, open {open}, paste 100 {paste}, undo {undo}, save {save}"
    );
}
