//! The files of the folder, and what Unity cannot do.

use super::assets::{self, AssetFolder};
use super::plan::Plan;
use super::properties::PropertyValue;
use super::{graph, hlsl, mesh};
use crate::base::{Problem, Problems};
use crate::codegen::{HostBinding, user_of};
use crate::compile::Program;
use crate::document::Graph;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo, at_output, is_identifier_with};

/// Shader Graph allows 32 components of custom interpolators, and keeps 4 for URP.
const MOST_INTERPOLATED: usize = 28;

pub(in crate::export) struct Unity;

impl Exporter for Unity {
    fn info(&self) -> TargetInfo {
        TargetInfo {
            name: "unity",
            label: "Unity",
            summary: "A folder with HLSL, a Shader Graph that calls it, a material and its textures",
            extension: None,
            is_self_contained: true,
            takes_effect_only: true,
        }
    }

    fn could_choose(&self, _stem: &str, name: &str) -> bool {
        let asset = name.strip_suffix(".meta").unwrap_or(name);
        asset.starts_with(|first: char| first.is_ascii_uppercase())
            && is_identifier_with(asset, &["shadergraph", "hlsl", "mat", "png", "exr", "obj"])
    }

    fn refusals(&self, program: &Program, graph: &Graph) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(node) = user_of(program, &[&program.fragment, &program.vertex], HostBinding::Bloom.name()) {
            let problem = Problem::error("URP keeps its bloom to its own post-processing, so a graph cannot read it");
            problems.push(problem.with_help("add Bloom to a Volume, which also has Lens Dirt").at_node(node));
        }
        let interpolated: usize = program.fragment.varyings.iter().map(|id| usize::from(program[*id].width())).sum();
        if interpolated > MOST_INTERPOLATED {
            let message = format!(
                "{interpolated} components are computed per vertex, and Shader Graph interpolates {MOST_INTERPOLATED}"
            );
            let last = program.fragment.varyings.last().expect("there are many");
            problems.push(Problem::error(message).with_help("compute some per pixel").at_node(program.node_of(*last)));
        }
        if program.material.lit && !program.material.fog {
            problems.push(at_output(Problem::warning("Unity applies its fog to every lit graph"), graph));
        }
        problems
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let bundle = Bundle::new(
            request,
            BundleOptions { with_scenery: false, multisampled: false, with_bake: true, with_environment: false },
        )?;
        let in_graph = |problem: Problem| problem.in_file(&request.project.file);
        let plan = Plan::new(&bundle, request.project);
        let shader = hlsl::write(&plan).map_err(in_graph)?;
        let files = files(&plan, &shader, &AssetFolder::new(request.folder)).map_err(in_graph)?;
        let warnings = shader.warnings.into_iter().map(in_graph);
        let warnings = Vec::from_iter(warnings);
        let mut output = bundle.into_output(files);
        output.warnings.0.extend(warnings);
        Ok(output)
    }
}

fn files(plan: &Plan, shader: &hlsl::Shader, folder: &AssetFolder) -> Result<Vec<OutputFile>, Problem> {
    let mut files = Vec::new();
    let mut add = |file: OutputFile, importer: &str| {
        let meta = folder.meta(&file.name, importer);
        files.extend([file, meta]);
    };
    let text = graph::write(plan, shader, folder);
    add(OutputFile::new(plan.file("shadergraph"), text), assets::GRAPH_IMPORTER);
    add(OutputFile::new(plan.file("hlsl"), shader.text.clone()), assets::INCLUDE_IMPORTER);
    let material = assets::material(plan, &shader.properties, None, folder);
    add(OutputFile::rewritten_by_engine(plan.file("mat"), material), assets::MATERIAL_IMPORTER);
    for preset in &shader.presets {
        let material = assets::material(plan, &shader.properties, Some(preset), folder);
        add(OutputFile::rewritten_by_engine(format!("{}.mat", preset.stem), material), assets::MATERIAL_IMPORTER);
    }
    let of_presets = shader.presets.iter().flat_map(|preset| &preset.values).map(|(_, value)| value);
    for value in shader.properties.iter().map(|property| &property.value).chain(of_presets) {
        if let PropertyValue::Texture(texture) = value {
            add(OutputFile::new(&texture.file, texture.bytes()?), &texture.importer());
        }
    }
    if let Some(geometry) = &plan.mesh {
        add(OutputFile::new(plan.file("obj"), mesh::obj(&plan.stem, geometry)), mesh::IMPORTER);
    }
    Ok(files)
}
