//! `--function`: a graph's function in one language, with its images beside it.

use super::bundle::{Assets, BundledMaterial, Owner};
use super::exporter::{Output, OutputFile, Request};
use super::manifest::image_files;
use super::shader::{Compiled, Shader, ShaderOptions};
use crate::base::{Problems, on_large_stack};
use crate::codegen::{Function, Language};
use crate::project::Project;

const OPTIONS: ShaderOptions = ShaderOptions { function: true, multisampled: false, faces_camera: None };

pub(super) fn export(request: &Request, language: Language) -> Result<Output, Problems> {
    let mut assets = Assets::default();
    let material =
        BundledMaterial::new(request.project, Compiled::new(request.project, &OPTIONS)?, Owner::Effect, &mut assets)?;
    let names: Vec<String> =
        material.images.iter().map(|image| assets.image(image.id).name.path(request.stem)).collect();
    let text = text(request.project, &material.compiled, language, &names)?;
    let mut files = vec![OutputFile::new(request.file_name, text)];
    for image in assets.images() {
        files.extend(image_files(image, request)?);
    }
    Ok(Output { files, warnings: material.compiled.warnings, timings: material.compiled.timings })
}

/// The text alone, which names the graph's own image files.
pub(crate) fn function_text(project: &Project, language: Language) -> Result<Shader, Problems> {
    let compiled = Compiled::new(project, &OPTIONS)?;
    let text = on_large_stack(|| text(project, &compiled, language, &[]))?;
    Ok(Shader { text, warnings: compiled.warnings, inputs: Vec::new(), timings: compiled.timings })
}

fn text(project: &Project, compiled: &Compiled, language: Language, files: &[String]) -> Result<String, Problems> {
    let text = Function::new(&compiled.program).and_then(|function| function.text(language, files));
    Ok(text.map_err(|problem| problem.in_file(&project.file))?)
}
