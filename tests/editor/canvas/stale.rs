//! The canvas with a program that is late, or of an earlier graph.

use egui::{Context, Pos2, RawInput, Rect, Shape, vec2};
use fogwire::base::Location;
use fogwire::compile::{Options, Program, compile};
use fogwire::document::{Document, Graph};
use fogwire::edit::{self, Editing, Ids};
use fogwire::editor::canvas::{Canvas, CanvasCommand, CanvasInput, NodePreviews};
use fogwire::project::Imports;
use std::sync::Arc;

const GRAPH: &str = r#"(version: 1,
    nodes: {
        "first": (op: "time"),
        "place": (op: "position"),
        "wide": (op: "sin", inputs: {"x": Wire("place")}),
        "out": (op: "output", inputs: {"color": Wire("wide"), "offset": Wire("narrow")}),
        "narrow": (op: "abs", inputs: {"x": Wire("coordinates"), "y": Float(1)}),
        "coordinates": (op: "uv"),
    },
    layout: {
        "first": (0, 500), "place": (0, 0), "wide": (250, 0), "out": (500, 0),
        "narrow": (250, 250), "coordinates": (0, 250),
    },
)"#;

struct Rig {
    context: Context,
    canvas: Canvas,
    document: Document,
    file: Location,
    imports: Imports,
}

impl Rig {
    fn new() -> Rig {
        let file = Location::new("graph.ron");
        let document = Document::new(Graph::from_ron(GRAPH, &file).unwrap());
        Rig { context: Context::default(), canvas: Canvas::default(), document, file, imports: Imports::default() }
    }

    fn editing(&mut self) -> Editing<'_> {
        Editing { document: &mut self.document, file: &self.file, imports: &mut self.imports }
    }

    fn compile(&mut self) -> Arc<Program> {
        Arc::new(compile(self.editing().source(), &Options::default()))
    }

    /// Runs a frame, and gives the words on and around each of these nodes.
    fn words(&mut self, program: Option<&Arc<Program>>, ids: &[&str]) -> Vec<Vec<String>> {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1200.0, 900.0)));
        let output = self.context.clone().run(RawInput { screen_rect, ..RawInput::default() }, |context| {
            egui::CentralPanel::default().show(context, |ui| {
                let Rig { document, file, imports, .. } = self;
                let previews = NodePreviews::default();
                self.canvas.show(ui, CanvasInput { document, file, imports, program, previews, keys: true });
            });
        });
        let around = |id: &&str| {
            let area = self.canvas.node_rect(id).unwrap().expand2(vec2(0.0, 25.0));
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) if area.contains(text.pos) => Some(text.galley.text().to_owned()),
                _ => None,
            });
            texts.collect()
        };
        ids.iter().map(around).collect()
    }
}

#[test]
fn types_costs_and_problems_stay_with_their_nodes_until_the_next_program() {
    let mut rig = Rig::new();
    assert!(rig.words(None, &["wide"])[0].contains(&"any".into()));
    let program = rig.compile();
    rig.canvas.run(CanvasCommand::Heat);
    let shown = ["wide", "narrow", "coordinates"];
    let before = rig.words(Some(&program), &shown);
    assert!(before[0].contains(&"vec3".into()) && before[0].iter().any(|text| text.contains(" op")), "{before:?}");
    assert!(before[1].contains(&"vec2".into()) && before[1].iter().any(|text| text.contains("`y`")), "{before:?}");

    // Each removal moves the last node to another index.
    rig.editing().remove(&Ids::from_iter(["first".into()]));
    edit::rename_node(&mut rig.document, "place", "here").unwrap();
    assert_eq!(rig.words(Some(&program), &shown), before);
    assert_eq!(rig.words(None, &shown), before);

    rig.editing().disconnect("wide", "x");
    assert!(rig.words(Some(&program), &["wide"])[0].contains(&"vec3".into()));
    let program = rig.compile();
    assert!(rig.words(Some(&program), &["wide"])[0].contains(&"float".into()));
}

#[test]
fn a_program_of_another_graph_does_no_harm() {
    let mut rig = Rig::new();
    let program = rig.compile();
    let text = r#"(version: 1, nodes: {"wide": (op: "gradient"), "narrow": (op: "repeat", inputs: {"a": Float(1)})})"#;
    edit::replace_graph(&mut rig.document, Graph::from_ron(text, &rig.file).unwrap());
    rig.canvas.run(CanvasCommand::Heat);
    assert!(rig.words(Some(&program), &["wide"])[0].contains(&"gradient".into()));
}

#[test]
fn a_question_closes_the_palette_that_would_cover_it() {
    let mut h = crate::harness::Harness::with_graph(super::PULSE);
    h.set_blend("Alpha");
    h.hover(h.bare());
    h.key(egui::Modifiers::NONE, egui::Key::Space);
    h.type_text("a.b");
    assert!(h.shows("Nothing matches"));
    h.close_window();
    assert!(h.shows("Save before closing?") && !h.shows("Nothing matches"));
}

/// A problem or a line of code may be of an earlier graph.
#[test]
fn a_node_that_has_gone_is_not_selected() {
    let mut h = crate::harness::Harness::with_graph(super::PULSE);
    h.editor.canvas_mut().unwrap().reveal(["gone".into(), "wave".into()]);
    h.settle();
    assert_eq!(h.selected(), ["wave"]);
}
