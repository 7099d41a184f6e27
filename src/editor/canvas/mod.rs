//! The node canvas.
use crate::base::{Location, Name, Problem};
use crate::document::{Document, Graph, Wire};
use crate::project::Imports;
use rustc_hash::*;
use std::sync::Arc;
#[derive(Default)]
pub struct Canvas {
    s: FxHashSet<Name>,
}
impl Canvas {
    pub fn show(&mut self, _: &mut egui::Ui, _: CanvasInput) -> CanvasOutput {
        Default::default()
    }
    pub fn run(&mut self, _: CanvasCommand) {}
    pub fn is_enabled(&self, _: CanvasCommand) -> bool {
        true
    }
    pub fn is_checked(&self, _: CanvasCommand) -> Option<bool> {
        None
    }
    pub fn selection(&self) -> &FxHashSet<Name> {
        &self.s
    }
    pub fn reveal(&mut self, n: impl IntoIterator<Item = Name>) {
        self.s = n.into_iter().collect()
    }
    pub fn solo(&self) -> Option<&Wire> {
        None
    }
    pub fn clear_solo(&mut self) {}
    pub fn trial(&self) -> Option<&Arc<Graph>> {
        None
    }
    pub fn wanted_thumbnails(&self) -> &[Wire] {
        &[]
    }
    pub fn wanted_readings(&self) -> &[Wire] {
        &[]
    }
    pub fn wants_costs(&self) -> bool {
        true
    }
    pub fn is_busy(&self) -> bool {
        false
    }
    pub fn drop_file(&mut self, _: Location) {}
    pub fn make_subgraph(
        &mut self,
        _: &mut Document,
        _: &Location,
        _: &mut Imports,
        _: &std::path::Path,
    ) -> Result<(), Problem> {
        Ok(())
    }
}
pub struct CanvasInput<'a> {
    pub document: &'a mut Document,
    pub file: &'a Location,
    pub imports: &'a mut Imports,
    pub program: &'a Arc<crate::compile::Program>,
    pub live: Live<'a>,
    pub keys: bool,
}
#[derive(Default)]
pub struct Live<'a> {
    pub thumbnails: Option<(egui::TextureId, &'a FxHashMap<Wire, egui::Rect>)>,
    pub readings: Option<&'a FxHashMap<Wire, Vec<f32>>>,
    pub first_non_finite: Option<&'a Name>,
}
#[derive(Default)]
pub struct CanvasOutput {
    pub requests: Vec<CanvasRequest>,
}
pub enum CanvasRequest {
    Enter(Location),
    PickImage { node: Name, port: Name },
    MakeSubgraph,
    Tell(String),
}
#[derive(Clone, Copy, PartialEq)]
pub enum CanvasCommand {
    AddNode,
    Tidy,
    FrameAll,
    Minimap,
    Heat,
}
#[derive(Clone, Copy, PartialEq)]
pub enum CanvasMenu {
    Edit,
    Node,
    Arrange,
    View,
}
impl CanvasCommand {
    pub const ALL: &[CanvasCommand] = &[];
    pub fn label(self) -> &'static str {
        ""
    }
    pub fn shortcut(self) -> Option<egui::KeyboardShortcut> {
        None
    }
    pub fn menu(self) -> CanvasMenu {
        CanvasMenu::Edit
    }
}
pub struct ParamDrag(pub Name);
