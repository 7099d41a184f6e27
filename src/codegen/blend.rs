//! What each blend asks of the pipeline and of the end of the fragment shader.
//!
//! An 8-bit target holds a colour to 0..1 before it blends. So where alpha only scales the colour, the shader multiplies
//! by it, and light that is bright but thin survives.

use crate::document::Blend;
use serde::Serialize;

/// Serialised as WebGPU spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BlendFactor {
    Zero,
    One,
    SrcAlpha,
    OneMinusSrcAlpha,
    Dst,
}

/// Gives `source * src_factor + destination * dst_factor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase", tag = "operation", rename = "add")]
pub struct BlendComponent {
    pub src_factor: BlendFactor,
    pub dst_factor: BlendFactor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct BlendState {
    pub color: BlendComponent,
    pub alpha: BlendComponent,
}

impl BlendState {
    /// `None` for no blending.
    pub fn of(blend: Blend) -> Option<BlendState> {
        use BlendFactor::{Dst, One, OneMinusSrcAlpha, SrcAlpha, Zero};
        let add = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor };
        let over = add(One, OneMinusSrcAlpha);
        let unchanged = add(Zero, One);
        match blend {
            Blend::Opaque => None,
            Blend::Alpha => Some(BlendState { color: add(SrcAlpha, OneMinusSrcAlpha), alpha: over }),
            Blend::Premultiplied => Some(BlendState { color: over, alpha: over }),
            Blend::Additive => Some(BlendState { color: add(One, One), alpha: unchanged }),
            Blend::Multiply => Some(BlendState { color: add(Dst, OneMinusSrcAlpha), alpha: unchanged }),
        }
    }
}

/// The WGSL for what the fragment shader returns, from the graph's `color`; `None` if that is `color` itself.
pub(super) fn fragment_output(blend: Blend, has_fog: bool) -> Option<String> {
    let fog_color = match blend {
        Blend::Opaque | Blend::Alpha => "view.fog_color",
        Blend::Premultiplied => "view.fog_color * color.a",
        // These fade to what leaves the picture as it is.
        Blend::Additive => "vec3f(0.0)",
        Blend::Multiply => "vec3f(1.0)",
    };
    let rgb = if has_fog { format!("in_fog(color.rgb, v.to_eye, {fog_color})") } else { "color.rgb".into() };
    match blend {
        // An alpha of 1 is right under a source factor of `SrcAlpha` too.
        Blend::Additive => Some(format!("vec4f({rgb} * color.a, 1.0)")),
        Blend::Multiply => Some(format!("vec4f({rgb} * color.a, color.a)")),
        Blend::Opaque | Blend::Alpha | Blend::Premultiplied => has_fog.then(|| format!("vec4f({rgb}, color.a)")),
    }
}
