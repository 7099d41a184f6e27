//! The canvas's colours in the dark and the light theme.

use crate::editor::theme::rgb;
use crate::library::{Primitive, Signature};
use egui::{Color32, Visuals};

#[derive(Clone, Copy)]
pub struct Ink {
    pub dark: bool,
    pub paper: Color32,
    pub grid: Color32,
    pub card: Color32,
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

impl Ink {
    pub fn of(visuals: &Visuals) -> Ink {
        let dark = visuals.dark_mode;
        let pick = |on_dark, on_light| rgb(if dark { on_dark } else { on_light });
        Ink {
            dark,
            paper: pick(0x15171b, 0xe9ebef),
            grid: pick(0x282b32, 0xcdd1d8),
            card: pick(0x2a2d34, 0xffffff),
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
        self.card.lerp_to_gamma(hue, if self.dark { 0.52 } else { 0.36 })
    }

    /// From cold, at 0, to the costliest node, at 1.
    pub fn heat(&self, share: f32) -> Color32 {
        let (cold, warm, hot) = (self.tinted(rgb(0x46586e)), self.tinted(rgb(0xffb020)), rgb(0xe8432e));
        if share < 0.5 { cold.lerp_to_gamma(warm, share * 2.0) } else { warm.lerp_to_gamma(hot, share * 2.0 - 1.0) }
    }
}
