//! The mesh that an effect was made on, for whoever must put it on one of their own.

use super::contents::Bundle;
use crate::codegen::VertexAttribute;
use crate::scene::Mesh;
use glam::Vec3;
use heck::ToSnakeCase;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Serialize)]
pub struct ExpectedMesh {
    /// As a scene file names it, in snake case.
    kind: String,
    /// Those of its kind. A model has none, since its path is of no use on another machine.
    settings: Map<String, Value>,
    /// Of its box, along its own axes.
    size: Vec3,
    /// The object's, which makes that size into world units.
    scale: Vec3,
    faces_camera: bool,
    /// The names of those that the effect reads.
    attributes: Vec<&'static str>,
    /// Which way `u` and `v` run, if the effect reads them.
    uv: Option<&'static str>,
    /// All this in a sentence, with Fogwire's axes and UVs. It has none of the user's text.
    pub note: String,
}

impl Bundle {
    /// That of the first object with the effect. `None` if there is no such object, as for a screen graph.
    pub fn expected_mesh(&self) -> Option<ExpectedMesh> {
        let bundled = self.objects.iter().find(|object| object.material == 0)?;
        let object = &self.scene.objects[bundled.index];
        let built = self.assets.mesh(bundled.mesh);
        let (kind, settings) = kind_and_settings(&object.mesh);
        let (shape, uv) = describe(&object.mesh);
        let attributes = &self.effect().compiled.shader.attributes;
        let uv = attributes.contains(&VertexAttribute::Uv).then_some(uv);
        let attributes: Vec<_> = attributes.iter().map(|attribute| attribute.name()).collect();

        let size = built.max - built.min;
        let scale = object.world_from_local(0.0).to_scale_rotation_translation().0.abs();
        let [x, y, z] = (size * scale).to_array().map(|side| (side * 100.0).round() / 100.0);
        // The box of a mesh that faces the camera holds it at every angle, and so is not its size.
        let extent = if built.faces_camera { String::new() } else { format!(", {x} by {y} by {z} units") };
        let note = format!(
            "Made on {shape}{extent}; it reads each vertex's {}{}.",
            listed(&attributes),
            uv.map(|uv| format!(", where {uv}")).unwrap_or_default()
        );
        Some(ExpectedMesh { kind, settings, size, scale, faces_camera: built.faces_camera, attributes, uv, note })
    }
}

fn kind_and_settings(mesh: &Mesh) -> (String, Map<String, Value>) {
    match &serde_json::to_value(mesh).expect("every key is text") {
        Value::String(kind) => (kind.to_snake_case(), Map::new()),
        Value::Object(tagged) if let Some((kind, Value::Object(settings))) = tagged.iter().next() => {
            (kind.to_snake_case(), settings.clone())
        }
        _ => ("model".into(), Map::new()),
    }
}

/// Its shape, and which way its UVs run.
fn describe(mesh: &Mesh) -> (&'static str, &'static str) {
    const FLAT: &str = "u runs along +X and v along +Z";
    const DOWN: &str = "u goes once round Y and v runs from 0 at the top to 1 at the bottom";
    const SQUARE: &str = "u runs to the right and v downward across each square";
    match mesh {
        Mesh::Plane => ("a plane that faces +Y", FLAT),
        Mesh::Grid { .. } => ("a finely divided plane that faces +Y", FLAT),
        Mesh::Cube => ("a box", "u runs to the right and v downward across each face"),
        Mesh::Sphere => ("a sphere", DOWN),
        Mesh::Cylinder => ("a closed cylinder along Y", DOWN),
        Mesh::Torus => ("a torus around Y", "u goes once round Y and v once round the tube"),
        Mesh::Cone { .. } => (
            "an open cone along +Y from the origin",
            "u goes once round Y and v runs from 0 at the origin to 1 at the far end",
        ),
        Mesh::Lathe { .. } => ("an outline turned about Y", DOWN),
        Mesh::Rock { .. } => ("a faceted boulder", DOWN),
        Mesh::Crag { .. } => ("a heap of faceted boulders", DOWN),
        Mesh::Billboard => ("a square that faces the camera", SQUARE),
        Mesh::Slices { .. } => ("a stack of squares that face the camera, drawn back to front", SQUARE),
        Mesh::Particles(_) => ("particles, each a square that faces the camera", SQUARE),
        _ => ("a model", "the UVs are the model's own, with their origin at the top left"),
    }
}

fn listed(names: &[&str]) -> String {
    match names {
        [before @ .., last] if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => names.concat(),
    }
}
