//! Writes Godot's text format for resources and scenes.

use crate::base::srgb_from_linear;
use glam::{Mat4, Vec3};
use std::fmt::Display;

/// The lines of one resource or node.
#[derive(Clone, Default)]
pub struct Properties(String);

impl Properties {
    /// `value` is already in Godot's syntax.
    pub fn with(mut self, name: &str, value: impl Display) -> Properties {
        self.set(name, value);
        self
    }

    pub fn set(&mut self, name: &str, value: impl Display) {
        self.0 += &format!("{name} = {value}\n");
    }
}

/// A `.tres` or `.tscn` file. Its paths are relative and it has no UIDs, so it can be moved and copied.
#[derive(Default)]
pub struct ResourceFile {
    /// Each type and path.
    externals: Vec<(&'static str, String)>,
    sub_resources: Vec<String>,
    nodes: Vec<String>,
}

impl ResourceFile {
    /// Gives the value that refers to another file.
    pub fn external(&mut self, ty: &'static str, path: &str) -> String {
        let known = self.externals.iter().position(|(_, known)| known == path);
        let index = known.unwrap_or_else(|| {
            self.externals.push((ty, path.to_owned()));
            self.externals.len() - 1
        });
        format!("ExtResource(\"{}\")", index + 1)
    }

    /// Gives the value that refers to a new resource within this file.
    pub fn sub_resource(&mut self, ty: &str, properties: Properties) -> String {
        let id = format!("{ty}_{}", self.sub_resources.len() + 1);
        self.sub_resources.push(format!("[sub_resource type=\"{ty}\" id=\"{id}\"]\n{}", properties.0));
        format!("SubResource(\"{id}\")")
    }

    /// The first node is the root, and the others are its children.
    pub fn node(&mut self, name: &str, ty: &str, properties: Properties) {
        let parent = if self.nodes.is_empty() { "" } else { " parent=\".\"" };
        self.nodes.push(format!("[node name={} type=\"{ty}\"{parent}]\n{}", string(name), properties.0));
    }

    pub fn resource_text(&self, ty: &str, properties: Properties) -> String {
        self.text(&format!("gd_resource type=\"{ty}\""), &[format!("[resource]\n{}", properties.0)])
    }

    pub fn scene_text(&self) -> String {
        self.text("gd_scene", &self.nodes)
    }

    pub fn refers_to(&self, path: &str) -> bool {
        self.externals.iter().any(|(_, known)| known == path)
    }

    fn text(&self, heading: &str, last: &[String]) -> String {
        let external = |(index, (ty, path)): (usize, &(&str, String))| {
            format!("[ext_resource type=\"{ty}\" path=\"{path}\" id=\"{}\"]\n", index + 1)
        };
        let mut parts = vec![format!("[{heading} format=4]\n")];
        parts.push(self.externals.iter().enumerate().map(external).collect());
        parts.extend(self.sub_resources.iter().chain(last).cloned());
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

pub fn string(text: &str) -> String {
    format!("\"{}\"", text.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\""))
}

/// It always reads as a float, never as an integer.
pub fn float(value: f32) -> String {
    format!("{value:?}")
}

/// Such as `Vector2(1.0, 2.0)`.
pub fn constructed(ty: &str, components: &[f32]) -> String {
    format!("{ty}({})", components.iter().copied().map(float).collect::<Vec<_>>().join(", "))
}

/// A float or a vector.
pub fn number(components: &[f32]) -> String {
    match components {
        [only] => float(*only),
        _ => constructed(&format!("Vector{}", components.len()), components),
    }
}

/// Godot holds colours in sRGB, also beyond 0 and 1.
pub fn srgb([r, g, b, a]: [f32; 4]) -> [f32; 4] {
    // Rounding would show white as 0.99999994.
    let encode = |linear: f32| if linear == 1.0 { 1.0 } else { srgb_from_linear(linear) };
    [encode(r), encode(g), encode(b), a]
}

pub fn color(linear: [f32; 4]) -> String {
    constructed("Color", &srgb(linear))
}

/// A colour no brighter than white, and what to multiply it by.
pub fn color_and_energy(linear: Vec3) -> (String, String) {
    let energy = linear.max_element().max(1.0);
    (color((linear / energy).extend(1.0).to_array()), float(energy))
}

/// The rows of the basis, then the origin.
pub fn transform(matrix: Mat4) -> String {
    let rows = [0, 1, 2].map(|row| matrix.row(row).truncate().to_array());
    constructed("Transform3D", &[rows.as_flattened(), &matrix.w_axis.truncate().to_array()].concat())
}
