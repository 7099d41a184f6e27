//! A graph's blending, culling and lighting, as each of Unity's pipelines saves them.

use super::file::Object;
use super::materials;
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

/// A graph's setting, and what a material's own is called in the Universal, Built-In and High Definition pipelines.
const OVERRIDES: [(&str, [&str; 3]); 11] = [
    ("m_SurfaceType", ["_Surface", "_BUILTIN_Surface", "_SurfaceType"]),
    ("m_AlphaMode", ["_Blend", "_BUILTIN_Blend", ""]),
    ("m_BlendMode", ["", "", "_BlendMode"]),
    ("m_AlphaClip", ["_AlphaClip", "_BUILTIN_AlphaClip", ""]),
    ("m_AlphaTest", ["", "", "_AlphaCutoffEnable"]),
    ("m_RenderFace", ["_Cull", "_BUILTIN_CullMode", ""]),
    ("m_DoubleSidedMode", ["", "", "_DoubleSidedEnable"]),
    ("m_ZTestMode", ["_ZTest", "_BUILTIN_ZTest", ""]),
    ("m_ZTest", ["", "", "_ZTestTransparent"]),
    ("m_ZWriteControl", ["_ZWriteControl", "_BUILTIN_ZWriteControl", ""]),
    ("m_WorkflowMode", ["_WorkflowMode", "", ""]),
];
/// Unity's render queue for transparent surfaces, and the last one that counts as opaque.
const TRANSPARENT_QUEUE: f32 = 3000.0;
const LAST_OPAQUE_QUEUE: f32 = 2500.0;

/// The objects that hold render state, each pipeline's under its own names.
#[derive(Clone, Copy)]
pub struct RenderState<'a> {
    pub objects: &'a [Object],
    pub overrides: Option<&'a materials::Material>,
}

impl RenderState<'_> {
    /// The most particular object counts: a material, then a sub-target's data, then the target.
    pub fn get(&self, field: &str) -> Option<i32> {
        self.overridden(field).or_else(|| self.saved(field)).map(|value| value as i32)
    }

    fn saved(&self, field: &str) -> Option<f32> {
        self.objects.iter().rev().find_map(|object| object.number(field))
    }

    /// A material keeps settings from its earlier shaders, so they count only where the graph lets them.
    fn overridden(&self, field: &str) -> Option<f32> {
        let (_, [universal, built_in, high_definition]) = OVERRIDES.iter().find(|(own, _)| *own == field)?;
        let name = match self.objects.first()?.class.as_str() {
            _ if self.is_sprite_or_canvas() || self.has_class("Fullscreen") || self.has_class("Decal") => return None,
            // There a material can turn clipping off, but not on.
            _ if field == "m_AlphaTest" && self.saved(field) != Some(1.0) => return None,
            class if class.starts_with("HD") => high_definition,
            _ if self.saved("m_AllowMaterialOverride") != Some(1.0) => return None,
            "BuiltInTarget" => built_in,
            _ => universal,
        };
        self.overrides?.number(name)
    }

    /// Whether alpha clipping is on. A master node has no switch for it.
    pub fn clipping(&self) -> Option<bool> {
        self.get("m_AlphaClip").or_else(|| self.get("m_AlphaTest")).map(|flag| flag != 0)
    }

    /// How far a material moves a transparent surface from its usual place in the queue.
    fn order(&self) -> i32 {
        let Some(material) = self.overrides.filter(|_| self.blend_mode() != BlendMode::Opaque) else { return 0 };
        let queue = material.render_queue().filter(|queue| *queue > LAST_OPAQUE_QUEUE);
        queue.map(|queue| queue - TRANSPARENT_QUEUE).or_else(|| material.number("_QueueOffset")).unwrap_or(0.0) as i32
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
            order: self.order(),
            ..Material::default()
        }
    }

    /// Unity's `CompareFunction`: 4 is less or equal, 8 is always and 0 is off.
    pub fn depth_test(&self) -> i32 {
        self.get("m_ZTestMode").or_else(|| self.get("m_ZTest")).unwrap_or(4)
    }
}
