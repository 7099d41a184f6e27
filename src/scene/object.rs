//! A mesh placed in the scene, and its material.

use super::mesh::Mesh;
use super::ranges::{Checked, SMALLEST, finite, inside, require, vector};
use crate::base::ron_text::unique_keys;
use crate::base::{Name, OrderedMap, Problem, Value, is_default, is_yes, yes};
use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};
#[cfg(feature = "gpu")]
use {super::geometry::Geometry, super::model::Model, std::borrow::Cow};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Material {
    /// The graph being shown.
    This,
    /// Another graph file.
    Graph(String),
    /// The model's own material, as its file has it.
    Own,
    /// An unlit colour.
    Flat(f32, f32, f32),
    /// A lit colour with no highlight.
    Matte(f32, f32, f32),
}

impl Material {
    fn check(&self, field: &str) -> Checked {
        match *self {
            Material::Flat(r, g, b) | Material::Matte(r, g, b) => finite(field, &[r, g, b]),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub mesh: Mesh,
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// Degrees about the world's X, then Y, then Z.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotate: Vec3,
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    pub scale: Vec3,
    /// Degrees a second about the vertical through `at`, after `rotate`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: f32,
    /// The name of a clip of its model, which repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub animation: Option<String>,
    pub material: Material,
    /// Other materials for some of its model's slots, by name.
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "is_default")]
    pub slots: OrderedMap<Name, Material>,
    /// A second material, with which the whole mesh is drawn again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overlay: Option<Material>,
    /// The preset that it starts from, in each of its graphs that has one of this name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preset: Option<Name>,
    /// This object's own values for its graphs' parameters.
    #[serde(default, deserialize_with = "unique_keys", skip_serializing_if = "is_default")]
    pub set: OrderedMap<Name, Value>,
    /// Whether it casts shadows.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub shadow: bool,
}

fn unscaled() -> Vec3 {
    Vec3::ONE
}

fn is_unscaled(scale: &Vec3) -> bool {
    *scale == Vec3::ONE
}

impl Object {
    /// At the origin, as a file that gives only these two would have it.
    pub fn new(mesh: Mesh, material: Material) -> Object {
        let (name, at, rotate, spin, animation, slots, overlay, preset, set) = Default::default();
        Object {
            name,
            mesh,
            at,
            rotate,
            scale: unscaled(),
            spin,
            animation,
            material,
            slots,
            overlay,
            preset,
            set,
            shadow: true,
        }
    }

    /// Every material that it names.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        [&self.material].into_iter().chain(self.slots.values()).chain(&self.overlay)
    }

    pub fn materials_mut(&mut self) -> impl Iterator<Item = &mut Material> {
        [&mut self.material].into_iter().chain(self.slots.values_mut()).chain(&mut self.overlay)
    }

    /// That of the model's slot with this name.
    pub fn material_of(&self, slot: &str) -> &Material {
        self.slots.get(slot).unwrap_or(&self.material)
    }

    /// Drops the slots and the clip of a model that it no longer has.
    pub fn set_mesh(&mut self, mesh: Mesh) {
        if matches!(self.mesh, Mesh::Model(_)) && mesh != self.mesh {
            self.slots.clear();
            self.animation = None;
        }
        self.mesh = mesh;
    }

    /// Its triangles at a time, in its own space. `model` is its mesh, loaded.
    #[cfg(feature = "gpu")]
    pub fn geometry_at<'a>(&self, model: &'a Model, time: f32) -> Cow<'a, Geometry> {
        match self.mesh.animate(time, Vec3::ZERO) {
            Some(particles) => Cow::Owned(particles),
            None => model.geometry_at(self.animation.as_deref(), time),
        }
    }

    /// Whether its triangles are elsewhere at another time.
    pub fn moves(&self) -> bool {
        self.spin != 0.0 || self.animation.is_some() || matches!(self.mesh, Mesh::Particles(_))
    }

    pub fn is_mirrored(&self) -> bool {
        self.scale.element_product() < 0.0
    }

    /// `rotate`, without the spin.
    pub fn rotation(&self) -> Quat {
        let [x, y, z] = self.rotate.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    pub fn set_rotation(&mut self, rotation: Quat) {
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        self.rotate = Vec3::new(x, y, z).map(f32::to_degrees);
    }

    pub fn world_from_local(&self, time: f32) -> Mat4 {
        let spun = (f64::from(self.spin) * f64::from(time) % 360.0).to_radians() as f32;
        Mat4::from_scale_rotation_translation(self.scale, Quat::from_rotation_y(spun) * self.rotation(), self.at)
    }

    pub(super) fn check(&self) -> Checked {
        inside("mesh", self.mesh.check())?;
        vector("at", self.at)?;
        vector("rotate", self.rotate)?;
        vector("scale", self.scale)?;
        require(self.scale.abs().min_element() >= SMALLEST, "scale", "is 0 on an axis: use 1 to leave it as it is")?;
        finite("spin", &[self.spin])?;
        self.material.check("material")?;
        inside("slots", self.slots.iter().try_for_each(|(name, material)| material.check(name)))?;
        self.overlay.iter().try_for_each(|material| material.check("overlay"))?;
        let fault = self.set.iter().find_map(|(name, value)| Some(Problem::error(value.fault()?).at(["set", name])));
        fault.map_or(Ok(()), Err)
    }
}
