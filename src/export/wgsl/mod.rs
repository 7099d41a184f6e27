//! WGSL for wgpu and WebGPU: the shader, a manifest and the files that it names; or only the graph's function.

use super::bundle::{Bundle, BundleOptions};
use super::exporter::{Exporter, Output, OutputFile, Request, TargetInfo};
use super::manifest::{self, Manifest};
use super::shader::{Shader, ShaderOptions};
use crate::base::Problems;

pub(super) struct WgslFiles;

impl Exporter for WgslFiles {
    fn info(&self) -> TargetInfo {
        TargetInfo {
            name: "wgsl",
            label: "WGSL",
            summary: "A shader for wgpu or WebGPU, with its textures, mesh and manifest",
            extension: Some("wgsl"),
            is_self_contained: false,
            takes_function: true,
            takes_effect_only: true,
        }
    }

    fn could_choose(&self, stem: &str, name: &str) -> bool {
        manifest::could_choose(stem, name)
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        if request.function {
            let shader = Shader::new(request.project, &ShaderOptions { function: true, ..ShaderOptions::default() })?;
            let files = vec![OutputFile::new(request.file_name, shader.text)];
            return Ok(Output { files, warnings: shader.warnings, timings: shader.timings });
        }
        let options =
            BundleOptions { with_scenery: !request.effect_only, multisampled: request.multisampled, with_bake: true };
        let bundle = Bundle::new(request, options)?;
        let manifest = Manifest::new(&bundle, request.stem, request.file_name);
        let mut files = vec![OutputFile::new(request.file_name, bundle.effect().compiled.shader.text.as_str())];
        files.extend(manifest::files(&manifest, &bundle, request)?);
        Ok(bundle.into_output(files))
    }
}
