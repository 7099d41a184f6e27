//! The node canvas. The document is the truth: the canvas keeps only its view, its selection and a cache of geometry.

mod board;
mod card;
mod catalog;
mod command;
mod gesture;
mod hit;
mod ink;
mod menu;
mod minimap;
mod palette;
mod perform;
mod plug;
mod regions;
mod remarks;
mod rows;
mod typing;
mod view;
mod widget;
mod wires;

pub(super) use card::title;
pub use command::{CanvasCommand, CanvasMenu};

use crate::base::{Location, Name, Problem};
use crate::compile::Program;
use crate::document::{Document, Graph, Wire};
use crate::edit::{Editing, Ids};
use crate::project::Imports;
use crate::scene::{Material, Scene, scene_of};
use board::Board;
use card::Drawing;
use egui::{Pos2, Rect, Sense, TextureId, Ui, UiBuilder};
use gesture::Gesture;
use rustc_hash::FxHashMap;
use std::path::Path;
use std::sync::Arc;
use view::View;

pub struct CanvasInput<'a> {
    pub document: &'a mut Document,
    pub file: &'a Location,
    pub imports: &'a mut Imports,
    /// Compiled from the document as it is now.
    pub program: &'a Arc<Program>,
    pub live: Live<'a>,
    /// Whether the canvas may take its shortcuts.
    pub keys: bool,
}

/// What the renderer knows of the running graph.
#[derive(Clone, Copy, Default)]
pub struct Live<'a> {
    /// An atlas, and where each output's picture is in it.
    pub thumbnails: Option<(TextureId, &'a FxHashMap<Wire, Rect>)>,
    /// Each output's lanes at the inspected pixel.
    pub readings: Option<&'a FxHashMap<Wire, Vec<f32>>>,
    pub first_non_finite: Option<&'a Name>,
}

/// What only the window around the canvas can do.
#[derive(Clone, Debug, PartialEq)]
pub enum CanvasRequest {
    Enter(Location),
    PickImage {
        node: Name,
        port: Name,
    },
    /// Answered with [`Canvas::make_subgraph`].
    MakeSubgraph,
    /// A refusal or a hint.
    Tell(String),
}

/// The payload of a parameter that is being dragged to the canvas.
pub struct ParamDrag(pub Name);

/// Asked for between frames, and done in the next.
enum Errand {
    Command(CanvasCommand),
    Reveal,
    /// Scrolls just far enough to show the selection.
    Follow,
    Drop(Location),
}

#[derive(Default)]
pub struct Canvas {
    board: Board,
    view: View,
    selection: Ids,
    gesture: Gesture,
    /// When and where the primary button last went down, to tell a double click.
    last_press: Option<(f64, Pos2)>,
    /// Where the pointer is, if it is over the canvas.
    pointer: Option<Pos2>,
    /// Where it was at the last edit. A tooltip there would cover what was just made.
    edited_at: Option<Pos2>,
    palette: Option<palette::Palette>,
    menu: Option<menu::Menu>,
    typing: Option<typing::Typing>,
    trial: Option<plug::Trial>,
    solo: Option<Wire>,
    hides_minimap: bool,
    shows_heat: bool,
    errands: Vec<Errand>,
    requests: Vec<CanvasRequest>,
    wanted_thumbnails: Vec<Wire>,
    wanted_readings: Vec<Wire>,
}

impl Canvas {
    /// Fills the rest of `ui`.
    pub fn show(&mut self, ui: &mut Ui, input: CanvasInput) -> Vec<CanvasRequest> {
        let CanvasInput { document, file, imports, program, live, keys } = input;
        let editing = &mut Editing { document, file, imports };
        let response = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::click_and_drag());
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(response.rect));
        ui.shrink_clip_rect(response.rect);
        let revision = editing.document.revision();

        self.refresh(editing, program);
        self.view.resize(response.rect, &self.board);
        self.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(response.rect));
        self.navigate(ui);
        if keys {
            self.take_keys(ui, editing);
        }
        for errand in std::mem::take(&mut self.errands) {
            self.refresh(editing, program);
            self.run_errand(ui.ctx(), editing, errand);
        }
        self.refresh(editing, program);
        self.continue_gesture(ui, editing);
        self.refresh(editing, program);

        let is_claimed = self.draw(ui, editing, live);
        let is_claimed = is_claimed | self.show_minimap(ui) | self.show_typing(ui, editing);
        self.begin_gesture(ui, is_claimed);
        self.take_dropped_param(ui, editing);
        self.show_menu(ui, editing);
        self.show_palette(ui, editing);
        if editing.document.revision() != revision {
            self.edited_at = ui.input(|input| input.pointer.hover_pos());
        }
        if editing.document.revision() != revision || !self.errands.is_empty() {
            ui.ctx().request_repaint();
        }
        std::mem::take(&mut self.requests)
    }

    fn refresh(&mut self, editing: &Editing, program: &Arc<Program>) {
        if self.board.refresh(editing, program) {
            let nodes = &editing.graph().nodes;
            self.selection.retain(|id| nodes.contains_key(id));
            self.solo.take_if(|wire| !nodes.contains_key(&wire.node));
        }
    }

    /// Gives whether a control on a node is under the pointer.
    fn draw(&mut self, ui: &mut Ui, editing: &mut Editing, live: Live) -> bool {
        let mut drawing = Drawing::new(self, ui, editing.graph(), editing.file, live);
        drawing.backdrop(ui);
        let wires = drawing.wires(ui);
        let thumbnails = drawing.nodes(ui);
        drawing.frame_titles(ui);
        let readings = drawing.wire_labels(ui, &wires);
        drawing.gesture(ui);
        let Drawing { changes, is_claimed, .. } = drawing;
        (self.wanted_thumbnails, self.wanted_readings) = (thumbnails, readings);
        changes.into_iter().for_each(|change| self.apply(editing, change));
        is_claimed
    }

    fn tell(&mut self, problem: Problem) {
        let help = problem.help.map(|help| format!(": {help}")).unwrap_or_default();
        let mut letters = problem.message.chars();
        let first = letters.next().map(|first| first.to_ascii_uppercase());
        self.requests.push(CanvasRequest::Tell(first.into_iter().chain(letters).chain(help.chars()).collect()));
    }

    /// Done in the next frame.
    pub fn run(&mut self, command: CanvasCommand) {
        self.errands.push(Errand::Command(command));
    }

    /// Adds a node for an image, a graph or a file of nodes.
    pub fn drop_file(&mut self, file: Location) {
        self.errands.push(Errand::Drop(file));
    }

    /// Selects nodes and brings them into view.
    pub fn reveal(&mut self, nodes: impl IntoIterator<Item = Name>) {
        self.selection = nodes.into_iter().collect();
        self.errands.push(Errand::Reveal);
    }

    /// Moves the selection into a new graph file.
    pub fn make_subgraph(
        &mut self,
        document: &mut Document,
        file: &Location,
        imports: &mut Imports,
        path: &Path,
    ) -> Result<(), Problem> {
        let mut editing = Editing { document, file, imports };
        let subgraph = Location::new(path);
        if scene_uses(editing.graph(), file, &subgraph) {
            return Err(Problem::error("this graph's scene uses that file: choose another name").in_file(&subgraph));
        }
        let id = editing.make_subgraph(&self.selection, path, |id| self.board.position(id))?;
        self.selection = Ids::from_iter([id]);
        self.board.pin(&mut editing);
        editing.document.end_step();
        Ok(())
    }

    /// Closes the text field that is open on the canvas, if any, and ends its undo step. What was typed stays.
    pub fn finish_typing(&mut self, document: &mut Document, file: &Location, imports: &mut Imports) {
        self.end_typing(&mut Editing { document, file, imports });
    }

    pub fn selection(&self) -> &Ids {
        &self.selection
    }

    /// The output that the viewport should show alone.
    pub fn solo(&self) -> Option<&Wire> {
        self.solo.as_ref()
    }

    pub fn clear_solo(&mut self) {
        self.solo = None;
    }

    /// The graph as it would be if the user let go of the wire, or took the palette's entry.
    pub fn trial(&self) -> Option<&Arc<Graph>> {
        self.trial.as_ref().map(|trial| &trial.graph)
    }

    pub fn wanted_thumbnails(&self) -> &[Wire] {
        &self.wanted_thumbnails
    }

    pub fn wanted_readings(&self) -> &[Wire] {
        &self.wanted_readings
    }

    pub fn wants_costs(&self) -> bool {
        self.shows_heat
    }

    /// Whether a gesture is under way, which an undo or a reload would pull the graph from under.
    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture, Gesture::None) || self.palette.is_some() || self.menu.is_some() || self.typing.is_some()
    }

    /// Where the canvas is on the screen.
    pub fn rect(&self) -> Rect {
        self.view.rect
    }

    /// Where a node is on the screen.
    pub fn node_rect(&self, id: &str) -> Option<Rect> {
        Some(self.view.screen_rect(self.board.nodes.get(id)?.rect))
    }

    /// Where an input's port is on the screen.
    pub fn input_position(&self, id: &str, port: &str) -> Option<Pos2> {
        let node = self.board.nodes.get(id)?;
        Some(self.view.screen(node.input_port(node.shape.row_of(port)?)))
    }

    /// Where an output's port is on the screen.
    pub fn output_position(&self, wire: &Wire) -> Option<Pos2> {
        let (node, output) = self.board.output_of(wire)?;
        Some(self.view.screen(self.board.nodes[node].output_port(output)))
    }
}

/// Whether the scene that a graph is shown in has `other` as a material.
fn scene_uses(graph: &Graph, file: &Location, other: &Location) -> bool {
    let scene_file = scene_of(graph, file);
    let Ok(scene) = Scene::load(&scene_file) else { return false };
    let mut materials = scene.objects.iter().map(|object| &object.material).chain(&scene.post);
    materials.any(|material| matches!(material, Material::Graph(path) if scene_file.join(path) == *other))
}
