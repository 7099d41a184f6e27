//! The languages, and how each spells types, numbers and comments.

use super::reserved;
use super::types::{Scalar, Texture, Type};
use crate::wgsl::{comment_text, float_literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    /// 4.50.
    Glsl,
    /// 3.00, as WebGL 2 has it.
    GlslEs,
    /// What both FXC and DXC take.
    Hlsl,
    /// Godot 4's.
    Godot,
}

impl Language {
    pub fn label(self) -> &'static str {
        match self {
            Language::Wgsl => "WGSL",
            Language::Glsl => "GLSL",
            Language::GlslEs => "GLSL ES",
            Language::Hlsl => "HLSL",
            Language::Godot => "Godot's shading language",
        }
    }

    /// Whether it has GLSL's types and functions, and so no samplers apart from textures.
    pub fn is_like_glsl(self) -> bool {
        matches!(self, Language::Glsl | Language::GlslEs | Language::Godot)
    }

    pub fn indent(self) -> &'static str {
        if self == Language::Godot { "\t" } else { "    " }
    }

    /// Whether a shader may not declare this name.
    pub fn is_reserved(self, name: &str) -> bool {
        reserved::is_reserved(self, name)
    }

    /// Any text as one `//` line, without the line break.
    pub fn comment(self, text: &str) -> String {
        let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
        let text = comment_text(text);
        // In the C family a backslash, also spelt `??/`, joins the next line to the comment.
        let ending = if self != Language::Wgsl && (text.ends_with('\\') || text.ends_with("??/")) { "." } else { "" };
        format!("// {indent}{text}{ending}").trim_end().to_owned()
    }

    /// The type of a float with 1 to 4 components.
    pub fn number_type(self, width: u8) -> &'static str {
        let names = match self {
            Language::Wgsl => return crate::wgsl::number_type(width),
            Language::Hlsl => ["float", "float2", "float3", "float4"],
            _ => ["float", "vec2", "vec3", "vec4"],
        };
        names[usize::from(width) - 1]
    }

    /// A float or a vector.
    pub fn literal(self, components: &[f32]) -> String {
        let listed = components.iter().copied().map(float_literal).collect::<Vec<_>>().join(", ");
        if components.len() == 1 { listed } else { format!("{}({listed})", self.number_type(components.len() as u8)) }
    }

    /// Any type but a struct or an array.
    pub(super) fn plain_type(self, ty: &Type) -> String {
        match (ty, self) {
            (Type::Number(scalar, width), _) => self.vector_type(*scalar, *width),
            (Type::Matrix { columns, rows }, Language::Wgsl) => format!("mat{columns}x{rows}f"),
            // Its rows hold WGSL's columns, so that `m[i]` means the same.
            (Type::Matrix { columns, rows }, Language::Hlsl) => format!("float{columns}x{rows}"),
            (Type::Matrix { columns, rows }, _) if columns == rows => format!("mat{columns}"),
            (Type::Matrix { .. }, Language::Godot) => "mat4".into(),
            (Type::Matrix { columns, rows }, _) => format!("mat{columns}x{rows}"),
            (Type::Texture(texture), _) => self.texture_type(*texture),
            (Type::Sampler, Language::Hlsl) => "SamplerState".into(),
            (Type::ComparisonSampler, Language::Hlsl) => "SamplerComparisonState".into(),
            (Type::Sampler, _) => "sampler".into(),
            (Type::ComparisonSampler, _) => "sampler_comparison".into(),
            _ => "void".into(),
        }
    }

    fn vector_type(self, scalar: Scalar, width: u8) -> String {
        let (wgsl, word, letter) = match scalar {
            Scalar::Bool => ("bool", "bool", "b"),
            Scalar::Abstract | Scalar::Int => ("i32", "int", "i"),
            Scalar::Uint => ("u32", "uint", "u"),
            Scalar::Float => ("f32", "float", ""),
        };
        match self {
            Language::Wgsl if width == 1 => wgsl.into(),
            Language::Wgsl if scalar == Scalar::Bool => format!("vec{width}<bool>"),
            Language::Wgsl => format!("vec{width}{}", &wgsl[..1]),
            _ if width == 1 => word.into(),
            Language::Hlsl => format!("{word}{width}"),
            _ => format!("{letter}vec{width}"),
        }
    }

    fn texture_type(self, texture: Texture) -> String {
        let (glsl, hlsl) = match texture {
            Texture::Plane => ("sampler2D", "Texture2D"),
            Texture::Volume => ("sampler3D", "Texture3D"),
            Texture::Multisampled => ("sampler2DMS", "Texture2DMS<float4>"),
            Texture::Depth => ("sampler2D", "Texture2D<float>"),
            Texture::MultisampledDepth => ("sampler2DMS", "Texture2DMS<float>"),
        };
        match self {
            Language::Wgsl if texture.is_depth() => texture.wgsl().into(),
            Language::Wgsl => format!("{}<f32>", texture.wgsl()),
            Language::Hlsl => hlsl.into(),
            Language::GlslEs => format!("highp {glsl}"),
            _ => glsl.into(),
        }
    }
}
