//! Each language's files, and what its manifest says differently.

use super::translate::{self, Slot, SlotKind};
use crate::base::{Problem, Problems};
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo};
use crate::export::manifest::{self, Manifest, Stage};
use crate::export::shader::Compiled;
use naga::ShaderStage;
use std::error::Error;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Language {
    Glsl,
    Hlsl,
    Msl,
    Spirv,
}

impl Exporter for Language {
    fn info(&self) -> TargetInfo {
        let info = |name, label, extension, summary| TargetInfo {
            name,
            label,
            summary,
            extension: Some(extension),
            is_self_contained: false,
            takes_function: false,
            takes_effect_only: true,
        };
        match self {
            Language::Glsl => info("glsl", "GLSL", "frag", "A .vert and .frag pair for OpenGL 4.5, with a manifest"),
            Language::Hlsl => info("hlsl", "HLSL", "hlsl", "A shader for Direct3D 12, with a manifest"),
            Language::Msl => info("msl", "Metal", "metal", "A shader for Metal, with a manifest"),
            Language::Spirv => info("spirv", "SPIR-V", "spv", "A module for Vulkan, with a manifest"),
        }
    }

    fn could_choose(&self, stem: &str, name: &str) -> bool {
        let is_glsl_stage = *self == Language::Glsl && matches!(name.strip_prefix(stem), Some(".vert" | ".frag"));
        is_glsl_stage || manifest::could_choose(stem, name)
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let options = BundleOptions { with_scenery: false, multisampled: request.multisampled, with_bake: true };
        let bundle = Bundle::new(request, options)?;
        let effect = &bundle.effect().compiled;
        let slots = translate::slots(&effect.shader);
        let mut files = self.shader_files(effect, &slots, request).map_err(|error| {
            let message = format!("{} cannot express the graph: {error}", self.info().label);
            Problem::error(message).in_file(&request.project.file)
        })?;

        let mut manifest = Manifest::new(&bundle, request.stem, request.file_name);
        if *self == Language::Glsl {
            manifest.effect.vertex = Stage { file: format!("{}.vert", request.stem), entry_point: "main" };
            manifest.effect.fragment = Stage { file: format!("{}.frag", request.stem), entry_point: "main" };
        }
        for (binding, slot) in manifest.effect.bindings.iter_mut().zip(&slots) {
            // In OpenGL a sampler goes on the unit of each texture that is read with it.
            if *self == Language::Msl || *self == Language::Glsl && slot.kind != SlotKind::Sampler {
                binding.slot = Some(slot.number);
            }
        }
        files.extend(manifest::files(&manifest, &bundle, request)?);
        Ok(bundle.into_output(files))
    }
}

impl Language {
    fn shader_files(
        self,
        effect: &Compiled,
        slots: &[Slot],
        request: &Request,
    ) -> Result<Vec<OutputFile>, Box<dyn Error>> {
        let Request { stem, file_name, .. } = *request;
        Ok(match self {
            Language::Glsl => vec![
                OutputFile::new(format!("{stem}.frag"), translate::to_glsl(effect, slots, ShaderStage::Fragment)?),
                OutputFile::new(format!("{stem}.vert"), translate::to_glsl(effect, slots, ShaderStage::Vertex)?),
            ],
            Language::Hlsl => vec![OutputFile::new(file_name, translate::to_hlsl(effect, slots)?)],
            Language::Msl => vec![OutputFile::new(file_name, translate::to_msl(effect, slots)?)],
            Language::Spirv => vec![OutputFile::new(file_name, translate::to_spirv(effect)?)],
        })
    }
}
