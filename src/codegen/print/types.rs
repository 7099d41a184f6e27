//! The types of WGSL's values.

use super::tree::Id;
use std::rc::Rc;

/// WGSL's abstract floats can only become `f32`, so they are `Float` from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    /// A whole number with no suffix, until its use gives it a type.
    Abstract,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    Plane,
    Volume,
    Multisampled,
    Depth,
    MultisampledDepth,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// With 1 to 4 components.
    Number(Scalar, u8),
    Matrix {
        columns: u8,
        rows: u8,
    },
    Array(Rc<Type>, u32),
    Struct(Id),
    /// Only while reading: the tree has the place itself where the text has a pointer to it.
    Pointer(Rc<Type>),
    Texture(Texture),
    Sampler,
    ComparisonSampler,
}

impl Texture {
    pub const ALL: [Texture; 5] =
        [Texture::Plane, Texture::Volume, Texture::Multisampled, Texture::Depth, Texture::MultisampledDepth];

    /// Without the `<f32>` of those that are not depth.
    pub fn wgsl(self) -> &'static str {
        match self {
            Texture::Plane => "texture_2d",
            Texture::Volume => "texture_3d",
            Texture::Multisampled => "texture_multisampled_2d",
            Texture::Depth => "texture_depth_2d",
            Texture::MultisampledDepth => "texture_depth_multisampled_2d",
        }
    }

    pub fn dimensions(self) -> u8 {
        if self == Texture::Volume { 3 } else { 2 }
    }

    pub fn is_depth(self) -> bool {
        matches!(self, Texture::Depth | Texture::MultisampledDepth)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Texture::Multisampled | Texture::MultisampledDepth)
    }
}

impl Type {
    pub const BOOL: Type = Type::Number(Scalar::Bool, 1);
    pub const FLOAT: Type = Type::Number(Scalar::Float, 1);

    /// What its numbers are, through arrays too.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Type::Number(scalar, _) => Some(*scalar),
            Type::Matrix { .. } => Some(Scalar::Float),
            Type::Array(element, _) => element.scalar(),
            _ => None,
        }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Type {
        match self {
            Type::Number(_, width) => Type::Number(scalar, *width),
            Type::Array(element, length) => Type::Array(element.with_scalar(scalar).into(), *length),
            other => other.clone(),
        }
    }

    /// The components of a vector; 1 for anything else.
    pub fn width(&self) -> u8 {
        if let Type::Number(_, width) = self { *width } else { 1 }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Type::Matrix { .. })
    }

    pub fn is_sampler(&self) -> bool {
        matches!(self, Type::Sampler | Type::ComparisonSampler)
    }

    pub fn texture(&self) -> Option<Texture> {
        if let Type::Texture(texture) = self { Some(*texture) } else { None }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Struct(_))
    }

    /// The struct that it is, or is an array of.
    pub fn innermost_struct(&self) -> Option<Id> {
        match self {
            Type::Struct(id) => Some(*id),
            Type::Array(element, _) => element.innermost_struct(),
            _ => None,
        }
    }
}
