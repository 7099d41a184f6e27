//! How Unity's nodes read a texture, which here the texture itself says.

use super::term::Term;
use crate::base::{Filter, Value, Wrap};
use serde_json::Value as Json;

/// How a node reads a texture. Here these are settings of the texture itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TextureUse {
    pub sampler: Option<(Wrap, Filter)>,
    pub is_normal_map: bool,
}

/// How all of a graph's nodes read a texture parameter.
pub struct TextureReaders {
    pub usage: TextureUse,
    /// What a reader with no sampler gets in Unity, and what the first reader asked for.
    pub own: (Wrap, Filter),
    pub first: (Wrap, Filter),
}

impl TextureUse {
    pub fn apply(self, value: &mut Value) {
        let Value::Texture(texture) = value else { return };
        if let Some((wrap, filter)) = self.sampler {
            texture.wrap = wrap;
            texture.filter = filter;
        }
        if self.is_normal_map {
            texture.srgb = false;
            texture.always_srgb = false;
            // White would tilt every normal by 45 degrees.
            if texture.path == "builtin:white" {
                texture.path = "builtin:normal".into();
            }
        }
    }
}

pub fn sampler(json: &Json) -> Term {
    let wrap = match json["m_wrap"].as_i64() {
        Some(1) => Wrap::Clamp,
        Some(2 | 3) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Term::Sampler(wrap, if json["m_filter"] == 1 { Filter::Nearest } else { Filter::Linear })
}
