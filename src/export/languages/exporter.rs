//! Each language's files, and what its manifest says differently.

use super::translate::{self, Slot, SlotKind};
use crate::base::{Problem, Problems};
use crate::codegen::{self, print_glsl, print_hlsl};
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo};
use crate::export::manifest::{self, Manifest, Stage};
use crate::export::shader::{Compiled, FRAGMENT_ENTRY, VERTEX_ENTRY};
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

    fn function_language(&self) -> Option<codegen::Language> {
        match self {
            Language::Glsl => Some(codegen::Language::Glsl),
            Language::Hlsl => Some(codegen::Language::Hlsl),
            Language::Msl | Language::Spirv => None,
        }
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let options = BundleOptions {
            with_scenery: false,
            multisampled: request.multisampled,
            with_bake: true,
            with_environment: true,
        };
        let bundle = Bundle::new(request, options)?;
        let effect = &bundle.effect().compiled;
        let slots = translate::slots(&effect.shader);
        let mut files =
            self.shader_files(effect, &slots, request).map_err(|problem| problem.in_file(&request.project.file))?;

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
    fn shader_files(self, effect: &Compiled, slots: &[Slot], request: &Request) -> Result<Vec<OutputFile>, Problem> {
        let Request { stem, file_name, .. } = *request;
        let Compiled { program, shader, .. } = effect;
        let refusal =
            |error: &dyn Error| Problem::error(format!("{} cannot express the graph: {error}", self.info().label));
        let layout = shader.layout();
        let slot_of = |name: &str| slots[layout.iter().take_while(|binding| binding.name != name).count()].number;
        let glsl = |extension: &str, entry_point| {
            let code = print_glsl(&shader.text, entry_point, slot_of).map_err(|error| error.blame(program))?;
            Ok(OutputFile::new(format!("{stem}.{extension}"), format!("#version 450 core\n\n{code}")))
        };
        let bytes = match self {
            Language::Glsl => return [glsl("frag", FRAGMENT_ENTRY), glsl("vert", VERTEX_ENTRY)].into_iter().collect(),
            Language::Hlsl => {
                print_hlsl(&shader.text, &[VERTEX_ENTRY, FRAGMENT_ENTRY]).map_err(|error| error.blame(program))?.into()
            }
            Language::Msl => translate::to_msl(effect, slots).map_err(|error| refusal(&error))?.into(),
            Language::Spirv => translate::to_spirv(effect).map_err(|error| refusal(&error))?,
        };
        Ok(vec![OutputFile::new(file_name, bytes)])
    }
}
