//! How much of a pixel one of a graph's surfaces makes.

use crate::base::Value;
use crate::compile::instruction::Id;
use crate::compile::live::DrawnOutputs;
use crate::compile::lower::Builder;
use crate::document::{Blend, Domain, Material};

/// A darker surface counts as this bright, so that black smoke has shares too.
const DARKEST: f32 = 0.02;

/// A surface's share of a pixel is its weight, times one minus the opacity of each that is drawn after it.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The graph's own, even while one node is shown.
    pub material: Material,
    /// The light that it adds, or under `Multiply` takes away.
    pub weight: Id,
    /// How far it shows: its opacity, or where light does not depend on that, the greater of the two.
    pub presence: Id,
    /// How much it hides of what is behind it.
    pub opacity: Id,
    /// Before lighting.
    pub color: Id,
}

impl Coverage {
    pub(super) fn of(drawn: &DrawnOutputs, builder: &mut Builder) -> Option<Coverage> {
        let DrawnOutputs { material, color, emission, alpha, alpha_clip } = *drawn;
        if material.domain == Domain::Screen || material.blend == Blend::Opaque && alpha_clip.is_none() {
            return None;
        }
        builder.origin = builder[color].origin;
        let one = builder.number(&Value::Float(1.0));
        let alpha = builder.helper("node_saturate", &[alpha.unwrap_or(one)], "alpha");
        let color = emission.map_or(color, |emission| builder.helper("node_add", &[color, emission], "color"));
        let change = match material.blend {
            Blend::Multiply => builder.helper("node_one_minus", &[color], "taken"),
            _ => color,
        };
        let mut light = builder.helper("preview_peak", &[change], "light");
        if material.blend != Blend::Premultiplied {
            light = builder.helper("node_multiply", &[alpha, light], "light");
        }
        let (opacity, presence) = match material.blend {
            Blend::Opaque => (one, one),
            Blend::Alpha => (alpha, alpha),
            Blend::Premultiplied => (alpha, builder.helper("node_max", &[alpha, light], "presence")),
            Blend::Additive | Blend::Multiply => (builder.zero(), light),
        };
        let darkest = builder.number(&Value::Float(DARKEST));
        let least = builder.helper("node_multiply", &[opacity, darkest], "least");
        let weight = match material.blend {
            Blend::Opaque => one,
            _ => builder.helper("node_max", &[light, least], "weight"),
        };
        let is_kept =
            alpha_clip.map(|edge| builder.helper("node_step", &[edge, drawn.alpha.unwrap_or(one)], "is_kept"));
        let [weight, presence, opacity] = [weight, presence, opacity]
            .map(|value| is_kept.map_or(value, |is_kept| builder.helper("node_multiply", &[value, is_kept], "kept")));
        Some(Coverage { material, weight, presence, opacity, color })
    }
}
