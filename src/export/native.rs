//! The effect's shader in each shading language. naga translates it from the WGSL.

use super::Target;
use super::bundle::Bundle;
use super::output::Files;
use crate::base::Problem;
use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::ModuleInfo;
use naga::{Module, ResourceBinding, ShaderStage, TypeInner};
use serde_json::json;
use std::error::Error;

const STAGES: [(&str, &str); 2] = [("vertex", "vs_main"), ("fragment", "fs_main")];

#[derive(Clone, Copy, PartialEq)]
enum Resource {
    Buffer,
    Texture,
    Sampler,
}

/// OpenGL and Metal have no groups, and number each kind of resource on its own.
struct Slot {
    binding: ResourceBinding,
    resource: Resource,
    number: u8,
}

/// Adds the shader's files, and names them in the manifest.
pub(super) fn add_shader(bundle: &mut Bundle, target: Target, files: &mut Files) -> Result<(), Problem> {
    let (module, info) = (&bundle.effect.module, &bundle.effect.info);
    let slots = slots(module);
    let mut stages = STAGES.map(|(_, entry)| json!({"file": files.main_name(), "entry_point": entry}));
    let mut translate = || -> Result<(), Box<dyn Error>> {
        match target {
            Target::Glsl => {
                for (index, extension) in [(1, "frag"), (0, "vert")] {
                    let name = format!("{}.{extension}", bundle.stem);
                    files.add(&name, to_glsl(module, info, &slots, index)?);
                    stages[index] = json!({"file": name, "entry_point": "main"});
                }
            }
            Target::Hlsl => files.add_main(to_hlsl(module, info, &slots)?),
            Target::Msl => files.add_main(to_msl(module, info, &slots)?),
            Target::Spirv => files.add_main(to_spirv(module, info)?),
            _ => files.add_main(bundle.effect.shader.text.as_str()),
        }
        Ok(())
    };
    translate().map_err(|error| Problem::error(format!("{} cannot express the graph: {error}", target.label())))?;

    let effect = &mut bundle.manifest["effect"];
    STAGES.iter().zip(stages).for_each(|((stage, _), described)| effect[stage] = described);
    for (described, slot) in effect["bindings"].as_array_mut().into_iter().flatten().zip(&slots) {
        // In OpenGL a sampler goes on the unit of each texture that is read with it.
        if target == Target::Msl || target == Target::Glsl && slot.resource != Resource::Sampler {
            described["slot"] = slot.number.into();
        }
    }
    Ok(())
}

/// In the order of the manifest's bindings.
fn slots(module: &Module) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for (binding, _, variable) in super::bundle::resources(module) {
        let resource = match module.types[variable.ty].inner {
            TypeInner::Image { .. } => Resource::Texture,
            TypeInner::Sampler { .. } => Resource::Sampler,
            _ => Resource::Buffer,
        };
        let number = slots.iter().filter(|slot| slot.resource == resource).count() as u8;
        slots.push(Slot { binding, resource, number });
    }
    slots
}

fn to_glsl(module: &Module, info: &ModuleInfo, slots: &[Slot], stage: usize) -> Result<String, glsl::Error> {
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        // `glClipControl` gives OpenGL the clip space that the shader assumes.
        writer_flags: glsl::WriterFlags::empty(),
        binding_map: slots.iter().map(|slot| (slot.binding.clone(), slot.number)).collect(),
        ..Default::default()
    };
    let pipeline = glsl::PipelineOptions {
        shader_stage: [ShaderStage::Vertex, ShaderStage::Fragment][stage],
        entry_point: STAGES[stage].1.into(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

fn to_hlsl(module: &Module, info: &ModuleInfo, slots: &[Slot]) -> Result<String, hlsl::Error> {
    let register = |Slot { binding, .. }: &Slot| {
        let (space, register) = (binding.group as u8, binding.binding);
        (binding.clone(), hlsl::BindTarget { space, register, binding_array_size: None })
    };
    let options = hlsl::Options { binding_map: slots.iter().map(register).collect(), ..Default::default() };
    // Direct3D links stages by position, so the vertex shader must give exactly what the fragment shader takes.
    let fragment = hlsl::FragmentEntryPoint::new(module, STAGES[1].1);
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options).write(module, info, fragment.as_ref())?;
    Ok(text)
}

fn to_msl(module: &Module, info: &ModuleInfo, slots: &[Slot]) -> Result<String, msl::Error> {
    let place = |slot: &Slot| {
        let number = |resource| (slot.resource == resource).then_some(slot.number);
        let sampler = number(Resource::Sampler).map(msl::BindSamplerTarget::Resource);
        let (buffer, texture) = (number(Resource::Buffer), number(Resource::Texture));
        (slot.binding.clone(), msl::BindTarget { buffer, texture, sampler, ..Default::default() })
    };
    let resources = msl::EntryPointResources { resources: slots.iter().map(place).collect(), ..Default::default() };
    let options = msl::Options {
        lang_version: (2, 0),
        per_entry_point_map: STAGES.iter().map(|(_, entry)| (entry.to_string(), resources.clone())).collect(),
        ..Default::default()
    };
    Ok(msl::write_string(module, info, &options, &Default::default())?.0)
}

fn to_spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u8>, spv::Error> {
    // Spelt out, since the default differs between debug and release builds.
    let flags = spv::WriterFlags::DEBUG | spv::WriterFlags::ADJUST_COORDINATE_SPACE | spv::WriterFlags::LABEL_VARYINGS;
    let words = spv::write_vec(module, info, &spv::Options { flags, ..Default::default() }, None)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
