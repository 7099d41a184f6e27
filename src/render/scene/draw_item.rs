//! One thing to draw: an object, or a screen graph's pass.

use crate::base::{Location, Name, OrderedMap, Value};
use crate::render::materials::assets::{GpuMesh, ImageTask, MeshTask};
use crate::render::materials::pipelines::DrawKind;
use crate::render::materials::variant::MaterialInstance;
use std::sync::Arc;

pub struct DrawItem {
    /// Its index among the scene's objects, or among its screen graphs if it has no mesh.
    pub index: usize,
    pub mesh: Option<MeshTask>,
    /// `None` for the graph being shown.
    pub graph: Option<Location>,
    pub set: OrderedMap<Name, Value>,
    /// What it was last able to draw with.
    pub instance: Option<Arc<MaterialInstance>>,
    /// `instance` is out of date even if its variant is the current one.
    pub is_stale: bool,
    /// The images that its next instance waits for.
    pub loading: Vec<ImageTask>,
}

impl DrawItem {
    /// One that uses the graph being shown, and has not been drawn.
    pub fn new(index: usize, mesh: Option<MeshTask>) -> DrawItem {
        let set = OrderedMap::default();
        DrawItem { index, mesh, graph: None, set, instance: None, is_stale: true, loading: Vec::new() }
    }

    pub fn loaded_mesh(&self) -> Option<&GpuMesh> {
        self.mesh.as_ref()?.peek()?.as_ref().ok()
    }
}

#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub item: &'a DrawItem,
    pub instance: &'a MaterialInstance,
    pub kind: DrawKind,
}

impl<'a> Draw<'a> {
    pub fn new(item: &'a DrawItem, instance: &'a MaterialInstance) -> Draw<'a> {
        Draw { item, instance, kind: DrawKind::Main }
    }
}
