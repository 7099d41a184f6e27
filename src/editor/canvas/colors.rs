//! The canvas's colours in the dark and the light theme.

use crate::editor::theme::rgb;
use crate::library::{Primitive, Signature};
use egui::{Color32, Visuals};

#[derive(Clone, Copy)]
pub struct CanvasColors {
    pub dark: bool,
    pub background: Color32,
    pub grid: Color32,
    pub node: Color32,
    pub edge: Color32,
    pub field: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub note: Color32,
    pub accent: Color32,
    pub error: Color32,
    pub warning: Color32,
}

impl CanvasColors {
    pub fn of(visuals: &Visuals) -> CanvasColors {
        let dark = visuals.dark_mode;
        let pick = |on_dark, on_light| rgb(if dark { on_dark } else { on_light });
        CanvasColors {
            dark,
            background: pick(0x15171b, 0xe9ebef),
            grid: pick(0x282b32, 0xcdd1d8),
            node: pick(0x2a2d34, 0xffffff),
            edge: pick(0x0b0c0e, 0xb4b9c2),
            field: pick(0x1b1d22, 0xebedf1),
            text: pick(0xc9cdd4, 0x3b404a),
            strong: pick(0xf2f4f7, 0x14161a),
            weak: pick(0x8b919c, 0x737a86),
            note: pick(0x3a3624, 0xfdf3c4),
            accent: visuals.selection.stroke.color,
            error: visuals.error_fg_color,
            warning: visuals.warn_fg_color,
        }
    }

    /// A node's title bar, by what kind of work the node does.
    pub fn title(&self, signature: &Signature) -> Color32 {
        let hue = match signature.category.as_str() {
            _ if matches!(signature.primitive(), Some(Primitive::Output | Primitive::Result)) => 0xd98a2b,
            "Input" | "Scene" | "Lighting" => 0xd0566a,
            "Constant" => 0x8a919e,
            "Math" | "Range" | "Rounding" | "Trigonometry" | "Wave" | "Logic" | "Derivative" => 0x3f8cd6,
            "Vector" | "Channel" | "Space" | "Normal" | "Mapping" => 0x7a6fe0,
            "Color" | "Gradient" => 0xb8a432,
            "Texture" | "Noise" | "Shape" | "Distance Field" => 0xc96f3b,
            "Flow" | "Marching" => 0x2fa88a,
            _ => 0x58a94e,
        };
        self.tinted(rgb(hue))
    }

    pub fn tinted(&self, hue: Color32) -> Color32 {
        self.node.lerp_to_gamma(hue, if self.dark { 0.52 } else { 0.36 })
    }

    /// From cold, at 0, to the costliest node, at 1.
    pub fn cost(&self, share: f32) -> Color32 {
        let cold = self.tinted(rgb(0x46586e));
        let warm = self.tinted(rgb(0xffb020));
        let hot = rgb(0xe8432e);
        if share < 0.5 { cold.lerp_to_gamma(warm, share * 2.0) } else { warm.lerp_to_gamma(hot, share * 2.0 - 1.0) }
    }
}

pub fn frame_color(chosen: Option<[f32; 3]>) -> Color32 {
    let [r, g, b] = chosen.unwrap_or([0.5, 0.55, 0.64]).map(|channel| (channel * 255.0) as u8);
    Color32::from_rgb(r, g, b)
}
