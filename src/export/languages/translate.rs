//! Calls naga's back ends for Metal and Vulkan, with each binding in the place that the manifest gives it.

use crate::codegen::{BindingType, Wgsl};
use crate::export::shader::{Compiled, FRAGMENT_ENTRY, VERTEX_ENTRY};
use naga::ResourceBinding;
use naga::back::{msl, spv};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlotKind {
    Buffer,
    Texture,
    Sampler,
}

/// OpenGL and Metal have no groups, and number each kind of resource on its own.
pub(super) struct Slot {
    binding: ResourceBinding,
    pub kind: SlotKind,
    pub number: u8,
}

/// In the order of the manifest's bindings.
pub(super) fn slots(shader: &Wgsl) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for binding in shader.layout() {
        let kind = match binding.ty {
            BindingType::Uniform | BindingType::Storage => SlotKind::Buffer,
            BindingType::Texture(_) => SlotKind::Texture,
            BindingType::Sampler | BindingType::ComparisonSampler => SlotKind::Sampler,
        };
        let number = slots.iter().filter(|slot| slot.kind == kind).count() as u8;
        slots.push(Slot { binding: ResourceBinding { group: binding.group, binding: binding.index }, kind, number });
    }
    slots
}

pub(super) fn to_msl(compiled: &Compiled, slots: &[Slot]) -> Result<String, msl::Error> {
    let place = |slot: &Slot| {
        let mut target = msl::BindTarget::default();
        match slot.kind {
            SlotKind::Buffer => target.buffer = Some(slot.number),
            SlotKind::Texture => target.texture = Some(slot.number),
            SlotKind::Sampler => target.sampler = Some(msl::BindSamplerTarget::Resource(slot.number)),
        }
        (slot.binding.clone(), target)
    };
    let resources = msl::EntryPointResources { resources: slots.iter().map(place).collect(), ..Default::default() };
    let options = msl::Options {
        lang_version: (2, 0),
        per_entry_point_map: [VERTEX_ENTRY, FRAGMENT_ENTRY].map(|entry| (entry.to_owned(), resources.clone())).into(),
        ..Default::default()
    };
    let (text, _) = msl::write_string(&compiled.module, &compiled.info, &options, &Default::default())?;
    Ok(text)
}

pub(super) fn to_spirv(compiled: &Compiled) -> Result<Vec<u8>, spv::Error> {
    // Spelt out, since the default differs between debug and release builds.
    let flags = spv::WriterFlags::DEBUG | spv::WriterFlags::ADJUST_COORDINATE_SPACE | spv::WriterFlags::LABEL_VARYINGS;
    let words = spv::write_vec(&compiled.module, &compiled.info, &spv::Options { flags, ..Default::default() }, None)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
