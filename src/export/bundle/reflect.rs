//! Describes a shader's bindings for the manifest, with the offsets that naga gives its uniforms.

use naga::valid::ModuleInfo;
use naga::{
    ArraySize, GlobalVariable, Handle, ImageClass, ImageDimension, Module, ResourceBinding, ScalarKind, Type, TypeInner,
};
use serde_json::{Value, json};

/// The variables that have a binding, by group and number.
pub fn resources(module: &Module) -> Vec<(ResourceBinding, Handle<GlobalVariable>, &GlobalVariable)> {
    let variables = module.global_variables.iter();
    let mut found: Vec<_> =
        variables.filter_map(|(handle, variable)| Some((variable.binding.clone()?, handle, variable))).collect();
    found.sort_by_key(|(binding, ..)| binding.clone());
    found
}

pub fn bindings(module: &Module, info: &ModuleInfo) -> Vec<Value> {
    let describe = |(binding, handle, variable): (ResourceBinding, Handle<GlobalVariable>, &GlobalVariable)| {
        let mut stages: Vec<_> = (module.entry_points.iter().enumerate())
            .filter(|(index, _)| !info.get_entry_point(*index)[handle].is_empty())
            .map(|(_, entry)| if entry.stage == naga::ShaderStage::Vertex { "vertex" } else { "fragment" })
            .collect();
        stages.dedup();
        let name = variable.name.as_deref().unwrap_or_default();
        let mut described = json!({"name": name, "group": binding.group, "binding": binding.binding, "stages": stages});
        match module.types[variable.ty].inner {
            TypeInner::Image { dim, class, .. } => {
                let sample_type = match class {
                    ImageClass::Depth { .. } => "depth",
                    _ if name == "scene_depth_texture" => "unfilterable-float",
                    _ => "float",
                };
                let dimension = if dim == ImageDimension::D3 { "3d" } else { "2d" };
                described["texture"] = json!({"sample_type": sample_type, "dimension": dimension, "multisampled": class.is_multisampled()});
            }
            TypeInner::Sampler { comparison } => {
                described["sampler"] = if comparison { "comparison" } else { "filtering" }.into();
            }
            _ => described["uniform"] = layout(module, variable.ty, json!({})),
        }
        described
    };
    resources(module).into_iter().map(describe).collect()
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
