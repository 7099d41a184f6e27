//! A whole frame of the editor while one of 10,000 nodes is dragged, and the time of the larger edits.

mod stock;

use crate::graphs::{Shape, maths, project};
use crate::measure::{median, report, side_by_side, time, wanted};
use egui::{Context, Event, PointerButton, Pos2, RawInput, Rect, vec2};
use fogwire::base::Location;
use fogwire::document::{Document, Graph};
use fogwire::edit::{Editing, Ids, layout};
use fogwire::editor::Editor;
use fogwire::editor::session::state::Folders;

const NODES: usize = 10_000;
const DRAGGED: &str = "n5000";

pub fn run() {
    for (name, is_near) in [("canvas_10k", true), ("canvas_10k_far", false)] {
        if wanted(name) {
            drag(name, is_near);
        }
    }
    if wanted("edits") {
        [1_000, 10_000, 100_000].into_iter().for_each(edits);
    }
}

/// A window of 1920 by 1080 with no screen.
#[derive(Default)]
pub struct Window {
    pub context: Context,
    frames: u32,
}

impl Window {
    /// From input to triangles, in milliseconds.
    pub fn frame(&mut self, events: Vec<Event>, show: impl FnMut(&Context)) -> f64 {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events, time: Some(f64::from(self.frames) / 60.0), ..RawInput::default() };
        time(|| self.context.tessellate(self.context.run(input, show).shapes, 1.0))
    }

    pub fn press(&mut self, pos: Pos2, mut show: impl FnMut(&Context)) {
        let press =
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers: Default::default() };
        for event in [Event::PointerMoved(pos), press] {
            self.frame(vec![event], &mut show);
        }
    }

    fn drag(&mut self, from: Pos2, show: impl FnMut(&Context)) -> f64 {
        self.frame(vec![Event::PointerMoved(from + vec2(10.0 + self.frames as f32, 10.0))], show)
    }
}

fn drag(name: &str, is_near: bool) {
    let mut graph = maths(NODES, 1, Shape::Wide);
    graph.layout = layout::tidy(project(graph.clone()).source());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.ron");
    graph.save(&path).unwrap();

    let mut window = Window::default();
    let folders = Folders { state: folder.path().join("state"), start: folder.path().into() };
    let mut editor = Editor::new(&window.context, folders, None);
    editor.session.open(&Location::new(&path));
    while editor.session.is_busy() {
        window.frame(Vec::new(), |_| editor.show());
    }
    for frame in 0.. {
        if frame == 3 && is_near {
            editor.canvas_mut().unwrap().reveal([DRAGGED.into()]);
        }
        window.frame(Vec::new(), |_| editor.show());
        if frame > 5 && !editor.is_working() {
            break;
        }
    }
    let grip = editor.canvas().unwrap().node_rect(DRAGGED).unwrap().lerp_inside(vec2(0.5, 0.08));
    window.press(grip, |_| editor.show());

    let (mut stock_window, mut stock) = (Window::default(), stock::Stock::new(&graph, DRAGGED, grip));
    stock_window.press(grip, |context| stock.show(context));
    let times = side_by_side(
        15,
        || window.drag(grip, |_| editor.show()),
        || stock_window.drag(grip, |context| stock.show(context)),
    );
    assert_ne!(
        editor.session.tabs.active().unwrap().graph().layout[DRAGGED],
        graph.layout[DRAGGED],
        "the node did not move"
    );
    report(name, times, "egui_node_graph2's draw_graph_editor", None);
}

fn edits(count: usize) {
    let mut source = project(maths(count, 1, Shape::Deep));
    let tidy = median((0..3).map(|_| time(|| layout::tidy(source.source()))).collect());
    let (positions, all) = (layout::tidy(source.source()), source.graph.nodes.keys().cloned().collect::<Ids>());
    let document = &mut Document::new(Graph::clone(&source.graph));
    let mut editing = Editing { document, file: &source.file, imports: &mut source.imports };
    let mut text = String::new();
    let copy = time(|| text = editing.copy(&all, |id| Some(positions[id].into())));
    let paste = time(|| editing.paste(&text, glam::Vec2::ZERO).unwrap());
    let undo = time(|| editing.document.undo());
    println!("{count} nodes: layout {tidy:.1} ms, copy {copy:.1} ms, paste {paste:.1} ms, undo the paste {undo:.1} ms");
}
