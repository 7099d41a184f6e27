//! Opens the palette, and adds the node that is chosen in it.

use crate::base::{Name, Problem};
use crate::document::{Input, Wire};
use crate::edit::metrics::NodeMetrics;
use crate::edit::{self, Editing};
use crate::editor::canvas::geometry::graph::CanvasGeometry;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::tools::catalog::CatalogEntry;
use crate::editor::canvas::tools::palette::{Choice, Palette, PaletteMode, PaletteOutcome};
use crate::editor::canvas::tools::pending_edit::PendingEdit;
use crate::editor::canvas::tools::typing::TextTarget;
use crate::editor::canvas::tools::wire_drag::WireEnd;
use crate::library::Type;
use egui::{Id, Pos2, Ui};

impl Canvas {
    pub(super) fn open_palette(&mut self, editing: &mut Editing, at: Pos2, mode: PaletteMode) {
        self.palette = Some(Palette::new(editing, &self.geometry, mode, at, self.view.to_graph(at)));
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(mut palette) = self.palette.take() else { return };
        let outcome = palette.show(ui);
        if outcome == PaletteOutcome::Open {
            self.preview_choice(editing, &palette);
            self.palette = Some(palette);
            return;
        }
        self.pending = None;
        match palette.choice().filter(|_| outcome == PaletteOutcome::Chosen) {
            Some(Choice::Reveal(id)) => self.reveal([id.clone()]),
            Some(Choice::Add(entry)) => self.add_entry(editing, &palette, entry),
            Some(Choice::UsePortal(from)) => self.use_portal(editing, &palette, from),
            Some(Choice::MakePortal) => match &palette.mode {
                PaletteMode::Connect(WireEnd::Output(from)) => self.make_portal_of_output(editing, from),
                PaletteMode::Splice(input) => self.make_portal_of_wire(editing, input),
                _ => self.make_portal_of_selection(editing),
            },
            None => {}
        }
        self.end_step_unless_typing(editing);
        ui.ctx().request_repaint();
    }

    /// Lets the viewport show the highlighted entry, if it would be wired.
    fn preview_choice(&mut self, editing: &mut Editing, palette: &Palette) {
        match (palette.choice(), &palette.mode) {
            (Some(Choice::Add(entry)), mode @ (PaletteMode::Connect(_) | PaletteMode::Splice(_))) => {
                let add = |copy: &mut Editing| add_for_preview(copy, &self.geometry, mode, entry);
                PendingEdit::update(&mut self.pending, editing, Id::new(("palette", palette.choice_index())), add);
            }
            (Some(Choice::UsePortal(from)), PaletteMode::Connect(input)) => {
                let read = |copy: &mut Editing| input.connect(copy, &WireEnd::Output(from.clone()));
                PendingEdit::update(&mut self.pending, editing, Id::new(("palette", palette.choice_index())), read);
            }
            _ => self.pending = None,
        }
    }

    fn add_entry(&mut self, editing: &mut Editing, palette: &Palette, entry: &CatalogEntry) {
        if let Some(param) = &entry.param
            && let PaletteMode::Connect(WireEnd::Input(input)) = &palette.mode
        {
            return editing.set_input(&input.node, &input.port, Input::Param(param.clone()));
        }
        let id = self.add(editing, entry.node.clone(), palette.graph_position);
        if let Err(problem) = connect(editing, &self.geometry, &palette.mode, &id) {
            self.tell(problem);
        }
        // The point of the node that goes where the palette opened.
        let metrics = NodeMetrics::of(editing.source(), &editing.graph().nodes[&id]);
        let anchor = match &palette.mode {
            PaletteMode::Connect(WireEnd::Output(_)) => metrics.input_port(0),
            PaletteMode::Connect(_) => glam::vec2(metrics.size.x, metrics.input_port(0).y),
            PaletteMode::Splice(_) => metrics.size / 2.0,
            PaletteMode::Add | PaletteMode::Find => glam::Vec2::ZERO,
        };
        let anchored = |id: &Name| (id.clone(), glam::Vec2::from(editing.graph().layout[id]) - anchor);
        let corners: Vec<_> = self.selection.iter().map(anchored).collect();
        edit::place(editing.document, corners);
        if matches!(palette.mode, PaletteMode::Splice(_)) {
            self.make_room(editing, &id);
        } else {
            self.make_way(editing);
        }
        if entry.node.op == "note" {
            self.start_text(editing, TextTarget::Note(id));
        }
    }
}

/// Wires a node that has just been added as the palette's mode says.
fn connect(editing: &mut Editing, geometry: &CanvasGeometry, mode: &PaletteMode, id: &Name) -> Result<(), Problem> {
    let Some(signature) = editing.signature(id) else { return Ok(()) };
    match mode {
        PaletteMode::Connect(fixed @ WireEnd::Output(_)) => {
            let input = match edit::best_input(&signature, fixed.ty(geometry)).or(signature.inputs.first()) {
                Some(port) => WireEnd::Input(InputId { node: id.clone(), port: port.name.clone() }),
                None => WireEnd::NewInput(id.clone()),
            };
            fixed.connect(editing, &input)
        }
        PaletteMode::Connect(fixed) => {
            let output = edit::best_output(&signature, fixed.ty(geometry));
            let port = output.map(|output| signature.outputs[output].name.clone());
            fixed.connect(editing, &WireEnd::Output(Wire { node: id.clone(), port }))
        }
        PaletteMode::Splice(input) => editing.splice(id, &input.node, &input.port),
        PaletteMode::Add | PaletteMode::Find => Ok(()),
    }
}

/// Adds and wires a node. One that would feed nothing yet is shown as the colour.
fn add_for_preview(
    editing: &mut Editing,
    geometry: &CanvasGeometry,
    mode: &PaletteMode,
    entry: &CatalogEntry,
) -> Result<(), Problem> {
    let id = editing.add(entry.node.clone(), glam::Vec2::ZERO).remove(0);
    connect(editing, geometry, mode, &id)?;
    if !matches!(mode, PaletteMode::Connect(WireEnd::Output(_))) {
        return Ok(());
    }
    let output = editing.graph().nodes.iter().find(|(_, node)| node.op == "output");
    let Some((output, _)) = output.filter(|_| entry.gives(Type::Rgb)) else {
        return Err(Problem::error("there is no colour to show"));
    };
    let color = WireEnd::Input(InputId { node: output.clone(), port: "color".into() });
    connect(editing, geometry, &PaletteMode::Connect(color), &id)
}
