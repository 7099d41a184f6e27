//! A graph's blending, culling and lighting, as each of Unity's pipelines saves them.

use super::file::Object;
use crate::document::{Blend, Cull, Domain, Material};

/// Unity's ways of blending a transparent surface.
#[derive(Clone, Copy, PartialEq)]
pub enum BlendMode {
    Opaque,
    Alpha,
    Premultiply,
    Additive,
    Multiply,
}

/// The objects that hold render state, each pipeline's under its own names.
pub struct RenderState<'a> {
    pub objects: Vec<&'a Object>,
}

impl RenderState<'_> {
    /// The most particular object counts: a sub-target's data comes after the target.
    pub fn get(&self, field: &str) -> Option<i32> {
        self.objects.iter().rev().find_map(|object| object.number(field)).map(|value| value as i32)
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.get(field).is_some_and(|value| value != 0)
    }

    pub fn has_class(&self, part: &str) -> bool {
        self.objects.iter().any(|object| object.class.contains(part))
    }

    pub fn blend_mode(&self) -> BlendMode {
        use BlendMode::*;
        let pick = |modes: &[BlendMode], index: i32| modes.get(index as usize).copied().unwrap_or(Alpha);
        if self.has_class("Fullscreen") {
            pick(&[Opaque, Alpha, Premultiply, Additive, Multiply], self.get("m_BlendMode").unwrap_or(0))
        } else if !self.is_on("m_SurfaceType") && !self.is_sprite_or_canvas() {
            Opaque
        } else if let Some(index) = self.get("m_BlendMode") {
            pick(&[Alpha, Additive, Alpha, Alpha, Premultiply], index)
        } else {
            pick(&[Alpha, Premultiply, Additive, Multiply], self.get("m_AlphaMode").unwrap_or(0))
        }
    }

    /// Sprites and UI are transparent, two-sided and tinted by their vertices.
    pub fn is_sprite_or_canvas(&self) -> bool {
        self.has_class("Sprite") || self.has_class("Canvas")
    }

    pub fn material(&self) -> Material {
        let is_screen = self.has_class("Fullscreen");
        let is_two_sided = self.is_on("m_TwoSided") || self.is_on("m_DoubleSidedMode") || self.is_sprite_or_canvas();
        Material {
            domain: if is_screen { Domain::Screen } else { Domain::Surface },
            blend: match self.blend_mode() {
                BlendMode::Opaque => Blend::Opaque,
                BlendMode::Additive => Blend::Additive,
                BlendMode::Alpha => Blend::Alpha,
                BlendMode::Premultiply => Blend::Premultiplied,
                BlendMode::Multiply => Blend::Multiply,
            },
            cull: match self.get("m_RenderFace") {
                _ if is_screen => Cull::Back,
                _ if is_two_sided => Cull::Off,
                Some(0) => Cull::Off,
                Some(1) => Cull::Front,
                _ => Cull::Back,
            },
            lit: !is_screen
                && !self.is_sprite_or_canvas()
                && ["Lit", "PBR", "Fabric", "Hair", "Eye"].iter().any(|part| self.has_class(part)),
            depth_test: is_screen || !matches!(self.depth_test(), 0 | 8),
            ..Material::default()
        }
    }

    /// Unity's `CompareFunction`: 4 is less or equal, 8 is always and 0 is off.
    pub fn depth_test(&self) -> i32 {
        self.get("m_ZTestMode").or_else(|| self.get("m_ZTest")).unwrap_or(4)
    }
}
