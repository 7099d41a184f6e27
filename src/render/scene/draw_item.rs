//! One thing to draw: a slot of an object, or a screen graph's pass.

use super::variations::Side;
use crate::base::{Location, Name, OrderedMap, Value};
use crate::frame::{Drawable, Queue};
use crate::render::materials::assets::{ImageTask, MeshTask};
use crate::render::materials::mesh::GpuMesh;
use crate::render::materials::pipelines::{DrawKind, Pipeline};
use crate::render::materials::variant::MaterialInstance;
use crate::scene::{MaterialField, Slot};
use std::sync::Arc;

pub struct DrawItem {
    /// Its index among the scene's objects, or among its screen graphs if it has no mesh.
    pub index: usize,
    pub mesh: Option<MeshTask>,
    /// Among its model's slots. `None` is the whole mesh, with no material of its own.
    pub slot: Option<usize>,
    pub field: MaterialField,
    pub may_cast_shadow: bool,
    /// `None` for the graph being shown.
    pub graph: Option<Location>,
    pub preset: Option<Name>,
    pub set: OrderedMap<Name, Value>,
    /// What it was last able to draw with.
    pub instance: Option<Arc<MaterialInstance>>,
    /// The same under the preset that is being compared, if one is.
    pub compared: Option<Arc<MaterialInstance>>,
    /// `instance` is out of date even if its variant is the current one.
    pub is_stale: bool,
    /// The images that its next instance waits for.
    pub loading: Vec<ImageTask>,
}

impl DrawItem {
    /// One that uses the graph being shown, and has not been drawn.
    pub fn new(index: usize, mesh: Option<MeshTask>) -> DrawItem {
        DrawItem {
            index,
            mesh,
            slot: None,
            field: MaterialField::Material,
            may_cast_shadow: false,
            graph: None,
            preset: None,
            set: OrderedMap::default(),
            instance: None,
            compared: None,
            is_stale: true,
            loading: Vec::new(),
        }
    }

    pub fn loaded_mesh(&self) -> Option<&GpuMesh> {
        loaded(self.mesh.as_ref()?)
    }

    pub fn loaded_slot(&self) -> Option<&Slot> {
        Some(&self.loaded_mesh()?.model.slots[self.slot?])
    }

    pub fn instance_on(&self, side: Side) -> Option<&MaterialInstance> {
        self.compared.as_deref().filter(|_| side == Side::Right).or(self.instance.as_deref())
    }

    /// Goes on with what `old` was drawn with, if that is the same graph, until its own is ready.
    pub fn succeed(&mut self, old: DrawItem) {
        if old.graph == self.graph && old.mesh.is_some() == self.mesh.is_some() {
            let [before, now] = [&old, &*self].map(|item| item.loaded_slot().map(|slot| &slot.material));
            self.is_stale = old.is_stale || old.preset != self.preset || old.set != self.set || before != now;
            self.instance = old.instance;
            self.compared = old.compared;
            self.loading = old.loading;
        }
    }
}

pub fn loaded(mesh: &MeshTask) -> Option<&GpuMesh> {
    mesh.peek()?.as_ref().ok()
}

#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub item: &'a DrawItem,
    pub instance: &'a MaterialInstance,
    pub kind: DrawKind,
    /// Its instance index, by which a capture tells the order of draws.
    pub order: u32,
}

impl<'a> Draw<'a> {
    pub fn new(item: &'a DrawItem, instance: &'a MaterialInstance) -> Draw<'a> {
        Draw { item, instance, kind: DrawKind::Main, order: 0 }
    }

    pub fn drawable(&self) -> Drawable {
        let variant = &self.instance.variant;
        Drawable {
            material: variant.program.material,
            requirements: variant.requirements,
            queue: Queue::of(&variant.program, variant.requirements),
            uses_this: self.item.graph.is_none(),
            may_cast_shadow: self.item.may_cast_shadow,
        }
    }

    /// What draws its shadow, unless that is just its mesh's.
    pub fn own_shadow(&self) -> Option<(&'a Arc<Pipeline>, &'a MaterialInstance)> {
        let instance = self.instance.prepass.as_deref().unwrap_or(self.instance);
        Some((instance.variant.shadow.as_ref()?, instance))
    }
}
