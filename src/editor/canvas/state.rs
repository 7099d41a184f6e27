//! What the canvas keeps between frames, and what the window can ask of it.

use super::api::CanvasRequest;
use super::command::CanvasCommand;
use super::geometry::graph::CanvasGeometry;
use super::geometry::hit::Hit;
use super::geometry::in_view::InView;
use super::geometry::view::View;
use super::tools::gesture::Gesture;
use super::tools::menu::Menu;
use super::tools::palette::Palette;
use super::tools::pending_edit::PendingEdit;
use super::tools::typing::Typing;
use crate::base::{Location, Name, Problem};
use crate::compile::Cost;
use crate::document::{Graph, Wire};
use crate::edit::{Editing, Ids};
use crate::library::Body;
use crate::scene::ImagePurpose;
use egui::{Pos2, Rect, Vec2};
use std::sync::Arc;

/// Asked for between frames, and done in the next.
pub(super) enum DeferredAction {
    Command(CanvasCommand),
    Reveal,
    /// Scrolls just far enough to show the selection.
    Follow,
    DropImage(Location, ImagePurpose),
}

#[derive(Default)]
pub struct Canvas {
    pub(super) geometry: CanvasGeometry,
    pub(super) view: View,
    pub(super) in_view: InView,
    pub(super) selection: Ids,
    pub(super) gesture: Gesture,
    /// When and where the primary button last went down, to tell a double click.
    pub(super) last_press: Option<(f64, Pos2)>,
    /// Where the pointer is, if it is over the canvas.
    pub(super) pointer: Option<Pos2>,
    /// Where it was at the last edit. A tooltip there would cover what was just made.
    pub(super) edited_at: Option<Pos2>,
    pub(super) palette: Option<Palette>,
    pub(super) menu: Option<Menu>,
    pub(super) typing: Option<Typing>,
    pub(super) pending: Option<PendingEdit>,
    pub(super) solo: Option<Wire>,
    pub(super) hides_minimap: bool,
    pub(super) shows_costs: bool,
    pub(super) deferred: Vec<DeferredAction>,
    pub(super) requests: Vec<CanvasRequest>,
    pub(super) wanted_thumbnails: Vec<Wire>,
    pub(super) wanted_readings: Vec<Wire>,
}

impl Canvas {
    /// Passes a refusal to the window.
    pub(super) fn tell(&mut self, Problem { message, help, .. }: Problem) {
        let help = help.map(|help| format!(": {help}")).unwrap_or_default();
        self.requests.push(CanvasRequest::Tell(message + &help));
    }

    /// A new note or frame is one step with the words typed into it.
    pub(super) fn end_step_unless_typing(&self, editing: &mut Editing) {
        if self.typing.is_none() {
            editing.document.end_step();
        }
    }

    /// What is at a point on the screen.
    pub(super) fn hit(&self, pointer: Pos2) -> Hit {
        self.geometry.hit(&self.view, &self.selection, pointer)
    }

    /// Where on the screen new things go: at the pointer, or else near the middle.
    pub(super) fn insertion_point(&self) -> Pos2 {
        self.pointer.unwrap_or(self.view.rect.lerp_inside(Vec2::splat(0.35)))
    }

    pub(super) fn only_selected(&self) -> Option<usize> {
        let id = self.selection.iter().next().filter(|_| self.selection.len() == 1)?;
        self.geometry.nodes.get_index_of(id)
    }

    /// The frame whose nodes are exactly the selection.
    pub(super) fn selected_frame(&self) -> Option<&Name> {
        let is_selected = |&node: &usize| self.selection.contains(self.geometry.id(node));
        let mut same_size = self.geometry.frames.iter().filter(|frame| frame.members.len() == self.selection.len());
        same_size.find(|frame| frame.members.iter().all(is_selected)).map(|frame| &frame.id)
    }

    pub(super) fn selected_subgraph(&self) -> Option<&Location> {
        match &self.geometry.nodes[self.only_selected()?].metrics.signature.body {
            Body::Subgraph(file) => Some(file),
            _ => None,
        }
    }

    /// Shows an output alone, by default the node's first number, or stops doing so.
    pub(super) fn toggle_solo(&mut self, node: usize, output: Option<usize>) {
        let outputs = &self.geometry.nodes[node].outputs;
        let output = output.or_else(|| outputs.iter().position(|port| port.ty.is_number()));
        let output = output.filter(|&output| outputs[output].ty.is_number());
        let wire = output.map(|output| self.geometry.wire(node, output));
        self.solo = wire.filter(|wire| self.solo.as_ref() != Some(wire));
    }

    pub fn is_enabled(&self, command: CanvasCommand) -> bool {
        match command {
            CanvasCommand::Solo => self.solo.is_some() || self.selection.len() == 1,
            CanvasCommand::Rename => self.selection.len() == 1 || self.selected_frame().is_some(),
            CanvasCommand::FollowPortal => {
                self.only_selected().is_some_and(|node| !self.geometry.other_portal_ends(node).is_empty())
            }
            CanvasCommand::BakeTexture => self
                .only_selected()
                .is_some_and(|node| self.geometry.nodes[node].outputs.iter().any(|port| port.ty.is_number())),
            CanvasCommand::Enter => self.selected_subgraph().is_some(),
            _ => self.selection.len() >= command.least_selected(),
        }
    }

    /// `None` unless the command is a switch.
    pub fn is_checked(&self, command: CanvasCommand) -> Option<bool> {
        match command {
            CanvasCommand::Minimap => Some(!self.hides_minimap),
            CanvasCommand::Heat => Some(self.shows_costs),
            CanvasCommand::Solo => Some(self.solo.is_some()),
            _ => None,
        }
    }

    /// Done in the next frame.
    pub fn run(&mut self, command: CanvasCommand) {
        self.deferred.push(DeferredAction::Command(command));
    }

    /// Adds a node for an image, a graph or a file of nodes.
    pub fn drop_image(&mut self, file: Location, purpose: ImagePurpose) {
        self.deferred.push(DeferredAction::DropImage(file, purpose));
    }

    /// Selects nodes and brings them into view.
    pub fn reveal(&mut self, nodes: impl IntoIterator<Item = Name>) {
        self.selection = nodes.into_iter().collect();
        self.deferred.push(DeferredAction::Reveal);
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
    pub fn pending_graph(&self) -> Option<&Arc<Graph>> {
        self.pending.as_ref()?.graph.as_ref()
    }

    pub fn wanted_thumbnails(&self) -> &[Wire] {
        &self.wanted_thumbnails
    }

    pub fn wanted_readings(&self) -> &[Wire] {
        &self.wanted_readings
    }

    pub fn wants_costs(&self) -> bool {
        self.shows_costs
    }

    /// That of all the nodes, while costs are shown.
    pub fn total_cost(&self) -> Option<Cost> {
        self.shows_costs.then(|| self.geometry.total_cost())
    }

    /// Whether a gesture is under way, which an undo or a reload would pull the graph from under.
    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture, Gesture::None) || self.palette.is_some() || self.menu.is_some() || self.typing.is_some()
    }

    /// For when a dialog opens, which the palette or a menu would cover.
    pub fn close_menus(&mut self) {
        self.menu = None;
        if self.palette.take().is_some() {
            self.pending = None;
        }
    }

    /// Where the canvas is on the screen.
    pub fn rect(&self) -> Rect {
        self.view.rect
    }

    #[cfg(feature = "internals")]
    pub fn zoom(&self) -> f32 {
        self.view.zoom
    }

    /// Where a node is on the screen.
    #[cfg(feature = "internals")]
    pub fn node_rect(&self, id: &str) -> Option<Rect> {
        Some(self.view.screen_rect(self.geometry.nodes.get(id)?.rect))
    }

    /// Where an input's port is on the screen.
    #[cfg(feature = "internals")]
    pub fn input_position(&self, id: &str, port: &str) -> Option<Pos2> {
        let node = self.geometry.nodes.get(id)?;
        Some(self.view.to_screen(node.input_port(node.metrics.row_of(port)?)))
    }

    /// Where an output's port is on the screen.
    #[cfg(feature = "internals")]
    pub fn output_position(&self, wire: &Wire) -> Option<Pos2> {
        let (node, output) = self.geometry.output_of(wire)?;
        Some(self.view.to_screen(self.geometry.nodes[node].output_port(output)))
    }
}
