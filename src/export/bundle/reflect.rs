//! Describes a shader's bindings for the manifest, with the offsets that naga gives its uniforms.

use crate::codegen::{Binding, BindingType, TextureType};
use naga::valid::ModuleInfo;
use naga::{ArraySize, GlobalVariable, Handle, Module, ResourceBinding, ScalarKind, Type, TypeInner};
use serde_json::{Value, json};

/// The variables that have a binding, by group and number.
pub fn resources(module: &Module) -> Vec<(ResourceBinding, Handle<GlobalVariable>, &GlobalVariable)> {
    let variables = module.global_variables.iter();
    let mut found: Vec<_> =
        variables.filter_map(|(handle, variable)| Some((variable.binding.clone()?, handle, variable))).collect();
    found.sort_by_key(|(binding, ..)| binding.clone());
    found
}

/// One binding of a graph's shader.
pub fn binding(module: &Module, info: &ModuleInfo, binding: &Binding) -> Value {
    let place = ResourceBinding { group: binding.group, binding: binding.index };
    let found = resources(module).into_iter().find(|(own, ..)| *own == place);
    describe(module, info, found.expect("a shader declares its bindings"), binding.ty)
}

/// The bindings of a shader that is not generated, and has only uniforms, colour textures and filtering samplers.
pub fn bindings(module: &Module, info: &ModuleInfo) -> Vec<Value> {
    let type_of = |variable: &GlobalVariable| match module.types[variable.ty].inner {
        TypeInner::Image { .. } => BindingType::Texture(TextureType::Float2d),
        TypeInner::Sampler { .. } => BindingType::Sampler,
        _ => BindingType::Uniform,
    };
    resources(module).into_iter().map(|found| describe(module, info, found.clone(), type_of(found.2))).collect()
}

fn describe(
    module: &Module,
    info: &ModuleInfo,
    (binding, handle, variable): (ResourceBinding, Handle<GlobalVariable>, &GlobalVariable),
    ty: BindingType,
) -> Value {
    let mut stages: Vec<_> = (module.entry_points.iter().enumerate())
        .filter(|(index, _)| !info.get_entry_point(*index)[handle].is_empty())
        .map(|(_, entry)| if entry.stage == naga::ShaderStage::Vertex { "vertex" } else { "fragment" })
        .collect();
    stages.dedup();
    let name = variable.name.as_deref().unwrap_or_default();
    let mut described = json!({"name": name, "group": binding.group, "binding": binding.binding, "stages": stages});
    match ty {
        BindingType::Uniform | BindingType::Storage => described["uniform"] = layout(module, variable.ty, json!({})),
        BindingType::Texture(texture) => described["texture"] = texture_layout(texture),
        BindingType::Sampler => described["sampler"] = "filtering".into(),
        BindingType::ComparisonSampler => described["sampler"] = "comparison".into(),
    }
    described
}

fn texture_layout(texture: TextureType) -> Value {
    let sample_type = match texture {
        TextureType::Float2d | TextureType::Float3d => "float",
        TextureType::Unfilterable2d | TextureType::UnfilterableMultisampled2d => "unfilterable-float",
        TextureType::Depth2d => "depth",
    };
    let dimension = if texture == TextureType::Float3d { "3d" } else { "2d" };
    let multisampled = texture == TextureType::UnfilterableMultisampled2d;
    json!({"sample_type": sample_type, "dimension": dimension, "multisampled": multisampled})
}

/// Adds a type's name and size to `described`, and a struct's `fields` or an array's `element`.
fn layout(module: &Module, ty: Handle<Type>, mut described: Value) -> Value {
    let Type { name, inner } = &module.types[ty];
    let letter = |kind| if kind == ScalarKind::Uint { 'u' } else { 'f' };
    described["type"] = match *inner {
        TypeInner::Scalar(scalar) => format!("{}32", letter(scalar.kind)),
        TypeInner::Vector { size, scalar } => format!("vec{}{}", size as u8, letter(scalar.kind)),
        TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}f", columns as u8, rows as u8),
        TypeInner::Array { .. } => "array".into(),
        _ => name.clone().unwrap_or_default(),
    }
    .into();
    described["size"] = inner.size(module.to_ctx()).into();
    match inner {
        TypeInner::Struct { members, .. } => {
            let fields = members
                .iter()
                .map(|field| layout(module, field.ty, json!({"name": field.name, "offset": field.offset})));
            described["fields"] = fields.collect();
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), stride } => {
            (described["count"], described["stride"]) = (count.get().into(), (*stride).into());
            described["element"] = layout(module, *base, json!({}));
        }
        _ => {}
    }
    described
}
