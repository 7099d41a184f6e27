//! A shader's bindings, with the offsets that naga gives its uniforms.

use super::value::BindingValue;
use super::webgpu::{self, BindGroupLayout, LayoutEntry, ResourceLayout};
use crate::codegen::{BindingType, TextureType};
use naga::valid::ModuleInfo;
use naga::{ArraySize, Handle, Module, ResourceBinding, ScalarKind, ShaderStage, Type, TypeInner};
use serde::Serialize;

#[derive(Serialize)]
pub struct Binding {
    pub(super) name: String,
    group: u32,
    binding: u32,
    stages: Vec<&'static str>,
    #[serde(flatten)]
    layout: BindingLayout,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<&'static str>,
    /// If it is the same for every view and object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<BindingValue>,
    /// In a language that has no groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<u8>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum BindingLayout {
    Uniform(TypeLayout),
    Texture { sample_type: &'static str, dimension: &'static str, multisampled: bool },
    Sampler(&'static str),
}

#[derive(Serialize)]
struct TypeLayout {
    #[serde(rename = "type")]
    name: String,
    size: u32,
    #[serde(flatten)]
    members: Option<Members>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Members {
    Struct { fields: Vec<Field> },
    Array { count: u32, stride: u32, element: Box<TypeLayout> },
}

#[derive(Serialize)]
struct Field {
    name: String,
    offset: u32,
    #[serde(flatten)]
    layout: TypeLayout,
}

impl Binding {
    /// The variable that the module declares at `place`.
    pub(super) fn new(module: &Module, info: &ModuleInfo, place: &ResourceBinding, ty: BindingType) -> Binding {
        let found = module.global_variables.iter().find(|(_, variable)| variable.binding.as_ref() == Some(place));
        let (handle, variable) = found.expect("a shader declares its bindings");
        let mut stages = Vec::new();
        for (index, entry_point) in module.entry_points.iter().enumerate() {
            let stage = if entry_point.stage == ShaderStage::Vertex { "vertex" } else { "fragment" };
            if !info.get_entry_point(index)[handle].is_empty() && !stages.contains(&stage) {
                stages.push(stage);
            }
        }
        Binding {
            name: variable.name.clone().unwrap_or_default(),
            group: place.group,
            binding: place.binding,
            stages,
            layout: match ty {
                BindingType::Uniform | BindingType::Storage => {
                    BindingLayout::Uniform(TypeLayout::new(module, variable.ty))
                }
                BindingType::Texture(texture) => texture.into(),
                BindingType::Sampler => BindingLayout::Sampler("filtering"),
                BindingType::ComparisonSampler => BindingLayout::Sampler("comparison"),
            },
            doc: None,
            value: None,
            slot: None,
        }
    }

    pub(super) fn layouts(bindings: &[Binding]) -> Vec<BindGroupLayout> {
        BindGroupLayout::all(bindings.iter().map(|binding| (binding.group, binding.layout_entry())))
    }

    fn layout_entry(&self) -> LayoutEntry {
        let stages = self.stages.iter().map(|stage| if *stage == "vertex" { webgpu::VERTEX } else { webgpu::FRAGMENT });
        let resource = match self.layout {
            BindingLayout::Uniform(TypeLayout { size, .. }) => {
                ResourceLayout::Buffer { r#type: "uniform", min_binding_size: size }
            }
            BindingLayout::Texture { sample_type, dimension, multisampled } => {
                ResourceLayout::Texture { sample_type, view_dimension: dimension, multisampled }
            }
            BindingLayout::Sampler(kind) => ResourceLayout::Sampler { r#type: kind },
        };
        LayoutEntry { binding: self.binding, visibility: stages.sum(), resource }
    }

    /// Those of a shader that is not generated, and has only uniforms, colour textures and filtering samplers.
    pub(super) fn all(module: &Module, info: &ModuleInfo) -> Vec<Binding> {
        Binding::all_with(module, info, |_| TextureType::Float2d)
    }

    /// Like [`Binding::all`], with each texture's type by its name.
    pub(super) fn all_with(module: &Module, info: &ModuleInfo, texture: impl Fn(&str) -> TextureType) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for (_, variable) in module.global_variables.iter() {
            let ty = match module.types[variable.ty].inner {
                TypeInner::Image { .. } => BindingType::Texture(texture(variable.name.as_deref().unwrap_or_default())),
                TypeInner::Sampler { .. } => BindingType::Sampler,
                _ => BindingType::Uniform,
            };
            if let Some(place) = &variable.binding {
                bindings.push(Binding::new(module, info, place, ty));
            }
        }
        bindings.sort_by_key(|binding| (binding.group, binding.binding));
        bindings
    }
}

impl From<TextureType> for BindingLayout {
    fn from(texture: TextureType) -> BindingLayout {
        BindingLayout::Texture {
            sample_type: match texture {
                TextureType::Float2d | TextureType::Float3d => "float",
                TextureType::Unfilterable2d | TextureType::UnfilterableMultisampled2d => "unfilterable-float",
                TextureType::Depth2d => "depth",
            },
            dimension: if texture == TextureType::Float3d { "3d" } else { "2d" },
            multisampled: texture == TextureType::UnfilterableMultisampled2d,
        }
    }
}

impl TypeLayout {
    fn new(module: &Module, ty: Handle<Type>) -> TypeLayout {
        let Type { name, inner } = &module.types[ty];
        let letter = |kind| if kind == ScalarKind::Uint { 'u' } else { 'f' };
        let name = match *inner {
            TypeInner::Scalar(scalar) => format!("{}32", letter(scalar.kind)),
            TypeInner::Vector { size, scalar } => format!("vec{}{}", size as u8, letter(scalar.kind)),
            TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}f", columns as u8, rows as u8),
            TypeInner::Array { .. } => "array".into(),
            _ => name.clone().unwrap_or_default(),
        };
        let members = match inner {
            TypeInner::Struct { members, .. } => {
                let fields = members.iter().map(|member| Field {
                    name: member.name.clone().unwrap_or_default(),
                    offset: member.offset,
                    layout: TypeLayout::new(module, member.ty),
                });
                Some(Members::Struct { fields: fields.collect() })
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
                let element = Box::new(TypeLayout::new(module, *base));
                Some(Members::Array { count: count.get(), stride: *stride, element })
            }
            _ => None,
        };
        TypeLayout { name, size: inner.size(module.to_ctx()), members }
    }
}
