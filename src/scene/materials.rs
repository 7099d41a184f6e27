//! Which graph each object, slot and screen pass of a scene uses.

use super::file::Scene;
use super::model::{AlphaMode, Model, SlotMaterial};
use super::object::{Material, Object};
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location, Name, OrderedMap, Value};
use crate::document::{Domain, Graph};
use crate::library::MeshInput;

/// Where a graph that names no scene is shown.
pub const DEFAULT_SCENE: &str = "builtin:stage";
/// The graphs behind `Flat` and `Matte`. Each has the parameter `color`.
const FLAT: &str = "builtin:parts/flat";
const MATTE: &str = "builtin:parts/matte";
/// The folder of the built-in graphs behind `Own`, one for each state of drawing.
const OWN: &str = "own";

/// The scene that a graph asks to be shown in.
pub fn scene_of(graph: &Graph, file: &Location) -> Location {
    file.join(graph.settings.scene.as_deref().unwrap_or(DEFAULT_SCENE))
}

/// The field of an object that names a material. That of a screen pass is `Material`.
#[derive(Clone, Debug, PartialEq)]
pub enum MaterialField {
    Material,
    Slot(Name),
    Overlay,
}

/// The graph that a slot of an object, or a screen pass, is drawn with.
pub struct MaterialAssignment<'a> {
    /// Its index among the scene's objects, or among its screen graphs if it has no object.
    pub index: usize,
    pub object: Option<&'a Object>,
    pub field: MaterialField,
    /// Among the model's slots, if those are known.
    pub slot: Option<usize>,
    /// `None` for the graph being shown.
    pub graph: Option<Location>,
    /// Its own values for the graph's parameters.
    pub set: OrderedMap<Name, Value>,
}

impl MaterialAssignment<'_> {
    /// An overlay would only cast the same shadow again, or one over the surface under it.
    pub fn may_cast_shadow(&self) -> bool {
        self.object.is_some_and(|object| object.shadow) && self.field != MaterialField::Overlay
    }
}

impl SlotMaterial {
    /// The graph that draws it as `Own`.
    pub fn own_graph(&self) -> Location {
        let shading = if self.is_unlit { "unlit" } else { "lit" };
        let alpha = match self.alpha_mode {
            AlphaMode::Opaque => "opaque",
            AlphaMode::Mask(_) => "masked",
            AlphaMode::Blend => "blended",
        };
        let sides = if self.is_double_sided { "_two_sided" } else { "" };
        Location::new(format!("{BUILTIN}{OWN}/{shading}_{alpha}{sides}"))
    }
}

impl Object {
    /// Each slot with its material and then with the overlay. Without the model, each material that the object names.
    fn layers<'a>(&'a self, model: Option<&Model>) -> Vec<(MaterialField, Option<usize>, &'a Material)> {
        let of_slot =
            |(name, material): (&Name, &'a Material), slot| (MaterialField::Slot(name.clone()), slot, material);
        let overlay = |slot| Some((MaterialField::Overlay, slot, self.overlay.as_ref()?));
        let Some(model) = model else {
            let named = self.slots.iter().map(|entry| of_slot(entry, None));
            return [(MaterialField::Material, None, &self.material)]
                .into_iter()
                .chain(named)
                .chain(overlay(None))
                .collect();
        };
        let first = model.slots.iter().enumerate().map(|(index, slot)| match self.slots.get_key_value(&*slot.name) {
            Some(entry) => of_slot(entry, Some(index)),
            None => (MaterialField::Material, Some(index), &self.material),
        });
        first.chain((0..model.slots.len()).filter_map(|index| overlay(Some(index)))).collect()
    }
}

impl Scene {
    /// Every material that it names: the objects', and then the screen passes.
    #[doc(hidden)]
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.objects.iter().flat_map(Object::materials).chain(&self.post)
    }

    #[doc(hidden)]
    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        self.objects.iter_mut().flat_map(Object::materials_mut).chain(&mut self.post)
    }

    /// Whether it puts the graph being shown on slices, a billboard or particles.
    pub(crate) fn faces_camera_with(&self, file: &Location, this: &Graph, this_file: &Location) -> bool {
        let assignments = self.assign_materials(file, this.settings.material.domain, this_file, |_| None);
        let own = assignments.iter().filter(|assignment| assignment.graph.is_none());
        own.filter_map(|assignment| assignment.object).any(|object| object.mesh.faces_camera())
    }

    /// The other graphs that it may need, whatever its models turn out to hold. Some come more than once.
    pub(crate) fn possible_graphs(&self, file: &Location, this: Domain, this_file: &Location) -> Vec<Location> {
        let assignments = self.assign_materials(file, this, this_file, |_| None);
        let mut graphs: Vec<_> = assignments.into_iter().filter_map(|assignment| assignment.graph).collect();
        if self.materials().any(|material| *material == Material::Own) {
            graphs.extend(Kind::Graph.builtins(OWN).map(|(name, _)| Location::new(format!("{BUILTIN}{OWN}/{name}"))));
        }
        graphs
    }

    /// The objects in order, then the screen passes in theirs, while the graph in `this_file` is being shown.
    /// `model_of` gives an object's model by the object's index, if that has been loaded.
    pub(crate) fn assign_materials<'m>(
        &self,
        file: &Location,
        this: Domain,
        this_file: &Location,
        model_of: impl Fn(usize) -> Option<&'m Model>,
    ) -> Vec<MaterialAssignment<'_>> {
        let plain = SlotMaterial::default();
        let graph_of = |material: &Material, own: &SlotMaterial| match material {
            Material::This => None,
            Material::Graph(path) => Some(file.join(path)).filter(|graph| graph != this_file),
            Material::Own => Some(own.own_graph()).filter(|graph| graph != this_file),
            Material::Flat(..) => Some(Location::new(FLAT)),
            Material::Matte(..) => Some(Location::new(MATTE)),
        };
        let is_screen = this == Domain::Screen;
        let mut assignments = Vec::new();
        for (index, object) in self.objects.iter().enumerate() {
            let model = model_of(index);
            for (field, slot, mut material) in object.layers(model) {
                let own = model.zip(slot).map_or(&plain, |(model, slot)| &model.slots[slot].material);
                // One scene can serve surface and screen graphs: where the graph does not fit, `This` is plain grey.
                if is_screen && graph_of(material, own).is_none() {
                    if field == MaterialField::Overlay {
                        continue;
                    }
                    material = &Material::Matte(0.6, 0.6, 0.6);
                }
                let mut set = object.set.clone();
                match *material {
                    Material::Flat(r, g, b) | Material::Matte(r, g, b) => {
                        set = [("color".into(), Value::Vec3([r, g, b]))].into_iter().collect();
                    }
                    Material::Own => set.retain(|name, _| name.starts_with(MeshInput::PREFIX)),
                    Material::This | Material::Graph(_) => {}
                }
                let graph = graph_of(material, own);
                assignments.push(MaterialAssignment { index, object: Some(object), field, slot, graph, set });
            }
        }
        let is_unlisted = is_screen && self.post.iter().all(|material| graph_of(material, &plain).is_some());
        for (index, material) in self.post.iter().chain(is_unlisted.then_some(&Material::This)).enumerate() {
            let graph = graph_of(material, &plain);
            if graph.is_some() || is_screen {
                let field = MaterialField::Material;
                let set = OrderedMap::default();
                assignments.push(MaterialAssignment { index, object: None, field, slot: None, graph, set });
            }
        }
        assignments
    }
}
