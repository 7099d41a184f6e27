//! The files of the folder.

use super::code::Code;
use super::demo::Demo;
use super::material::{MAX_ORDER, material};
use super::resource::{ResourceFile, string};
use super::shader::Shader;
use super::stages::StageOptions;
use super::{paths, presets, screen};
use crate::base::{Problem, Problems};
use crate::compile::Program;
use crate::document::Graph;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo, at_output};
use crate::export::formats::dds;
use crate::scene::scene_of;

/// `MOST_SPOT_MAPS` in `scene_inputs.gd`.
const SPOT_SHADOW_MAPS: usize = 3;

pub(in crate::export) struct Godot;

impl Exporter for Godot {
    fn info(&self) -> TargetInfo {
        TargetInfo {
            name: "godot",
            label: "Godot 4",
            summary: "A folder with a material for Godot 4, its shader and textures, and a demo scene",
            extension: None,
            is_self_contained: true,
            takes_effect_only: false,
        }
    }

    fn could_choose(&self, _stem: &str, name: &str) -> bool {
        paths::could_choose(name)
    }

    fn refusals(&self, program: &Program, graph: &Graph) -> Vec<Problem> {
        let code = Code::new(program, StageOptions::default(), |_| Vec::new());
        let mut problems = code.map_or_else(|problem| vec![problem], |code| code.warnings);
        problems.extend(presets::sampling_warnings(program));
        if !(-MAX_ORDER..=MAX_ORDER).contains(&program.material.order) {
            let message = format!("Godot's render priorities have room for an order from -{MAX_ORDER} to {MAX_ORDER}");
            problems.push(at_output(Problem::warning(message).with_help("the nearer of those is used"), graph));
        }
        problems
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let mut bundle = Bundle::new(
            request,
            BundleOptions { with_scenery: true, multisampled: false, with_bake: true, with_environment: false },
        )?;
        bundle.limit_spot_shadows(SPOT_SHADOW_MAPS, "Godot");
        let own_scene = scene_of(&request.project.graph, &request.project.file);
        bundle.add_environment(request.scene.map_or(&own_scene, |(_, file)| file))?;
        presets::match_encodings(&mut bundle);
        let shaders = (0..bundle.materials.len()).map(|index| Shader::new(&bundle, index));
        let shaders = shaders.collect::<Result<Vec<_>, _>>().map_err(|problem| {
            // The graph's own have been reported as refusals.
            let message = format!("a graph of the scene cannot be exported: {}", problem.message);
            Problem::error(message).in_file(&request.project.file).at(["scene"])
        })?;
        let files = files(&bundle, &shaders);
        Ok(bundle.into_output(files))
    }
}

fn files(bundle: &Bundle, shaders: &[Shader]) -> Vec<OutputFile> {
    let effect = &shaders[0];
    let mut material_file = ResourceFile::default();
    let properties = material(bundle, effect, None, &mut material_file);
    let properties = properties.with("resource_name", string(&effect.program().name));
    let mut files = vec![OutputFile::rewritten_by_engine(
        paths::MATERIAL,
        material_file.resource_text("ShaderMaterial", properties),
    )];
    files.extend(shaders.iter().map(|shader| OutputFile::new(&shader.path, shader.text.as_str())));
    if effect.program().is_screen() {
        let mut file = ResourceFile::default();
        let material = file.external("Material", paths::MATERIAL);
        let properties = screen::effect(&material, &mut file);
        files.push(OutputFile::rewritten_by_engine(paths::EFFECT, file.resource_text("CompositorEffect", properties)));
    }
    let demo = Demo::new(bundle, shaders);
    let mut materials = vec![material_file];
    for preset in &bundle.effect().presets {
        let (text, file) = presets::write(bundle, effect, preset);
        files.push(OutputFile::rewritten_by_engine(presets::path(preset), text));
        materials.push(file);
    }
    let is_used = |path: &str| materials.iter().chain([&demo.scene]).any(|file| file.refers_to(path));
    for image in bundle.assets.images() {
        let path = paths::of_asset(&image.name, "dds");
        if is_used(&path) {
            files.push(OutputFile::new(path, dds(&image.image, image.is_volume)));
        }
    }
    for script in paths::SCRIPTS {
        if is_used(script.path) {
            let scripts = [&script].into_iter().chain(script.loads);
            files.extend(scripts.map(|script| OutputFile::new(script.path, screen::script_text(bundle, script))));
        }
    }
    files.push(OutputFile::rewritten_by_engine(paths::DEMO, demo.scene.scene_text()));
    files.extend(demo.files.into_values());
    files
}
