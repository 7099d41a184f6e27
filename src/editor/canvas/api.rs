//! What passes between the canvas and the window around it.

use crate::base::{Location, Name};
use crate::compile::Program;
use crate::document::{Document, Graph, Wire};
use crate::project::Imports;
use crate::render::Caption;
use egui::{Rect, TextureId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct CanvasInput<'a> {
    pub document: &'a mut Document,
    pub file: &'a Location,
    pub imports: &'a mut Imports,
    /// The latest compile, which may be of an earlier version of the graph. It gives the types, problems and costs.
    pub program: Option<&'a Arc<Program>>,
    pub previews: NodePreviews<'a>,
    /// Whether the canvas may take its shortcuts.
    pub keys: bool,
}

/// What the renderer knows of the running graph.
#[derive(Clone, Copy, Default)]
pub struct NodePreviews<'a> {
    /// An atlas, and where each output's picture is in it.
    pub thumbnails: Option<(TextureId, &'a FxHashMap<Wire, Rect>)>,
    pub captions: Option<&'a FxHashMap<Wire, Caption>>,
    /// Each output's components at the inspected pixel.
    pub readings: Option<&'a FxHashMap<Wire, Vec<f32>>>,
    /// The outputs whose loop ends there before the picked iteration.
    pub ended: Option<&'a FxHashSet<Wire>>,
    pub first_non_finite: Option<&'a Name>,
    /// Whether they are of an earlier version of the graph, and have been for long enough to notice.
    pub are_late: bool,
    /// Whether there are no thumbnails because they would take too long.
    pub are_too_costly: bool,
}

/// What only the window around the canvas can do.
#[derive(Clone, Debug, PartialEq)]
pub enum CanvasRequest {
    Enter(Location),
    PickImage {
        node: Name,
        port: Name,
    },
    /// Grouping has made this subgraph, which no file holds.
    KeepDraft(Location, Arc<Graph>),
    BakeTexture(Name),
    /// With the selected node, which may be the volume to bake.
    BakeFlipbook(Option<Name>),
    /// A refusal or a hint.
    Tell(String),
}

/// The payload of a parameter that is being dragged to the canvas.
pub struct ParamDrag(pub Name);
