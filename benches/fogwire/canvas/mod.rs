//! A whole frame of the editor while one of 10,000 nodes is dragged, and the time of the larger edits.

mod stock;

use crate::graphs::{Shape, maths, project};
use crate::measure::{gpu, median, report, side_by_side, time, wanted};
use crate::window::{OpenEditor, Window};
use egui::{Event, Pos2, vec2};
use fogwire::document::{Document, Graph};
use fogwire::edit::{Editing, Ids, layout};
use fogwire::editor::canvas::Viewpoint;

const NODES: usize = 10_000;
const DRAGGED: &str = "n5000";

pub fn run() {
    // egui_node_graph2 zooms out no further than a fifth.
    let zooms =
        Vec::from_iter([("canvas_10k", 1.0), ("canvas_10k_far", 0.2)].into_iter().filter(|(name, _)| wanted(name)));
    if !zooms.is_empty() {
        let mut graph = maths(NODES, 1, Shape::Wide);
        let mut open = OpenEditor::new(&mut graph, DRAGGED);
        zooms.into_iter().for_each(|(name, zoom)| drag(name, &mut open, zoom));
    }
    if wanted("edits") {
        [1_000, 10_000, 100_000].into_iter().for_each(edits);
    }
}

fn drag(name: &str, open: &mut OpenEditor, zoom: f32) {
    let graph = open.editor.session.tabs.active().unwrap().graph().clone();
    let center = Pos2::from(graph.layout[DRAGGED]);
    open.editor.canvas_mut().unwrap().set_viewpoint(Viewpoint { center, zoom });
    open.settle();
    let canvas = open.editor.canvas().unwrap();
    assert_eq!(canvas.zoom(), zoom);
    let grip = canvas.node_rect(DRAGGED).unwrap().lerp_inside(vec2(0.5, 0.08));
    open.window.press(grip, |_| open.editor.show());

    let (mut stock_window, mut stock) = (Window::default(), stock::Stock::new(&graph, DRAGGED, grip, zoom));
    stock_window.press(grip, |context| stock.show(context));
    let path = (10..).map(|step| grip + vec2(step as f32, 10.0));
    let (mut own_path, mut stock_path) = (path.clone(), path.map(Event::PointerMoved));
    let times = side_by_side(
        15,
        || open.move_pointer(own_path.next().unwrap()),
        || stock_window.frame(Vec::from_iter(stock_path.next()), |context| stock.show(context)),
    );
    open.window.release(own_path.next().unwrap(), |_| open.editor.show());
    let moved = &open.editor.session.tabs.active().unwrap().graph().layout;
    assert_ne!(moved[DRAGGED], graph.layout[DRAGGED], "the node did not move");
    report(name, times, "egui_node_graph2's draw_graph_editor at the same zoom, with no renderer", Some(gpu()));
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
