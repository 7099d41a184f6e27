//! WGSL for wgpu and WebGPU: the shader, a manifest and the files that it names.

use super::bundle::{Bundle, BundleOptions};
use super::exporter::{Exporter, Output, OutputFile, Request, TargetInfo};
use super::manifest::{self, Manifest};
use crate::base::Problems;
use crate::codegen::Language;
use crate::compile::Program;

pub(super) struct WgslFiles;

impl Exporter for WgslFiles {
    fn info(&self) -> TargetInfo {
        TargetInfo {
            name: "wgsl",
            label: "WGSL",
            summary: "A shader for wgpu or WebGPU, with its textures, mesh and manifest",
            extension: Some("wgsl"),
            is_self_contained: false,
            takes_effect_only: true,
        }
    }

    fn could_choose(&self, stem: &str, name: &str) -> bool {
        manifest::could_choose(stem, name)
    }

    fn can_reduce(&self, _: &Program) -> bool {
        true
    }

    fn function_language(&self) -> Option<Language> {
        Some(Language::Wgsl)
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let options = BundleOptions {
            with_scenery: !request.effect_only,
            multisampled: request.multisampled,
            with_bake: true,
            with_environment: true,
        };
        let bundle = Bundle::new(request, options)?;
        let manifest = Manifest::new(&bundle, request.stem, request.file_name);
        let mut files = vec![OutputFile::new(request.file_name, bundle.effect().compiled.shader.text.as_str())];
        files.extend(manifest::files(&manifest, &bundle, request)?);
        Ok(bundle.into_output(files))
    }
}
