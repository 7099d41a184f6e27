//! The manifest's account of one graph: its pipeline state, attributes, bindings and parameters.

use super::assets::{Assets, Owner, sampler};
use super::reflect;
use crate::base::{Filter, Location, Name, OrderedMap, Problem, Value, Wrap};
use crate::codegen::{HostBinding, MaterialBinding, Resource, ShaderRequirements, stops};
use crate::document::{Blend, Cull};
use crate::export::shader::Compiled;
use crate::library::Type;
use serde_json::{Value as Json, json};

/// `shader` is the path of its WGSL. `file` is the graph's, for problems with its images.
pub fn describe(
    compiled: &Compiled,
    shader: &str,
    file: &Location,
    owner: Owner,
    assets: &mut Assets,
) -> Result<Json, Problem> {
    let (program, material) = (&compiled.program, compiled.program.material);
    let is_surface = !program.is_screen();
    let pass = match material.blend {
        _ if !is_surface => "screen",
        Blend::Opaque if !ShaderRequirements::of(program).scene() => "opaque",
        _ => "late",
    };
    let factors = |source, target| json!({"srcFactor": source, "dstFactor": target, "operation": "add"});
    let blend = match material.blend {
        Blend::Opaque => Json::Null,
        Blend::Alpha => {
            json!({"color": factors("src-alpha", "one-minus-src-alpha"), "alpha": factors("one", "one-minus-src-alpha")})
        }
        Blend::Additive => json!({"color": factors("src-alpha", "one"), "alpha": factors("zero", "one")}),
    };
    let cull = match material.cull {
        Cull::Back if is_surface => Some("back"),
        Cull::Front if is_surface => Some("front"),
        _ => None,
    };
    let attributes = compiled.shader.attributes.iter().map(|attribute| {
        let format = format!("float32x{}", attribute.components());
        json!({"name": attribute.name(), "location": attribute.location(), "format": format, "gltf": attribute.gltf_semantic()})
    });
    Ok(json!({
        "name": program.name,
        "vertex": {"file": shader, "entry_point": "vs_main"},
        "fragment": {"file": shader, "entry_point": "fs_main"},
        "pass": pass,
        "order": material.order,
        "blend": blend,
        "cull": cull,
        "depth": {"test": is_surface && material.depth_test, "write": is_surface && material.blend == Blend::Opaque},
        "discards": program.discards(),
        "attributes": attributes.collect::<Json>(),
        "params": params(compiled),
        "bindings": bindings(compiled, file, owner, assets)?,
    }))
}

fn params(Compiled { program, shader, .. }: &Compiled) -> Json {
    let describe = |(slot, param): (usize, &crate::compile::Slot)| {
        let mut described = json!({"name": param.name, "kind": Type::of(&param.value).name().to_lowercase()});
        if param.image.is_some() {
            let image = shader.images.iter().find(|image| image.slot == slot);
            described["binding"] = json!(image.map(|image| &image.texture));
        } else {
            let field = shader.params.field(slot);
            (described["field"], described["type"]) = (field.field.as_str().into(), field.wgsl_type.into());
            (described["offset"], described["default"]) = (field.offset.into(), uniform_value(&param.value));
        }
        (described["range"], described["doc"]) = (json!(param.range), param.doc.as_str().into());
        described
    };
    program.params().iter().enumerate().map(describe).collect()
}

/// Each has a `value` if it is the same for every view and object.
fn bindings(compiled: &Compiled, file: &Location, owner: Owner, assets: &mut Assets) -> Result<Vec<Json>, Problem> {
    let Compiled { program, shader, module, info, .. } = compiled;
    let mut bindings = Vec::new();
    for binding in shader.layout() {
        let mut described = reflect::binding(module, info, &binding);
        match binding.resource {
            Resource::Host(host) => {
                described["doc"] = host.doc().into();
                if matches!(host, HostBinding::SceneSampler | HostBinding::ShadowSampler) {
                    described["value"] = sampler((Wrap::Clamp, Filter::Linear));
                }
            }
            Resource::Material(MaterialBinding::Texture(image) | MaterialBinding::Volume(image)) => {
                let index = shader.images[image].slot;
                let slot = &program.slots[index];
                described["value"] = assets
                    .image(owner, slot.image.as_ref().expect("an image has a file"), &slot.value)
                    .map_err(|problem| program.at_slot(problem.seen_from(file), index))?;
            }
            Resource::Material(MaterialBinding::Sampler(image)) => {
                described["value"] = sampler(program.slots[shader.images[image].slot].value.sampling());
            }
            Resource::Material(MaterialBinding::Params | MaterialBinding::Table(..)) => {}
        }
        bindings.push(described);
    }
    Ok(bindings)
}

/// An object's own values, by binding. Those under `params` replace only the fields that they name.
pub fn own_values(
    Compiled { program, shader, .. }: &Compiled,
    set: &OrderedMap<Name, Value>,
    scene_file: &Location,
    owner: Owner,
    assets: &mut Assets,
) -> Result<Json, Problem> {
    let mut values = json!({});
    for field in &shader.params.fields {
        if let Some(value) = program.slots[field.slot].overridden(set) {
            values["params"][field.field.as_str()] = uniform_value(&value);
        }
    }
    for image in &shader.images {
        if let Some(value) = program.slots[image.slot].overridden(set) {
            let file = scene_file.join(value.path().unwrap_or_default());
            values[image.texture.as_str()] = assets.image(owner, &file, &value)?;
            values[image.sampler.as_str()] = sampler(value.sampling());
        }
    }
    Ok(values)
}

/// In the shape of its WGSL type.
fn uniform_value(value: &Value) -> Json {
    match (stops(value), value.lanes()) {
        (Some(stops), _) => {
            let listed = stops.iter().map(|(position, color)| json!({"color": color, "position": position}));
            json!({"count": stops.len(), "stops": listed.collect::<Json>()})
        }
        (None, [number]) => json!(number),
        (None, lanes) => json!(lanes),
    }
}
