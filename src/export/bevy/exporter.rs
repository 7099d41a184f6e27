//! The files of the module.

use super::dialect::Dialect;
use super::fields::Contents;
use super::plan::{Phase, Plan, refusals};
use super::shader::{self, ShaderPass};
use super::{listing, rust};
use crate::base::{Problem, Problems};
use crate::codegen::{ShaderRequirements, enlarging_shader};
use crate::compile::Program;
use crate::document::Graph;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo, is_identifier_with};
use crate::export::formats::raw_mesh;
use crate::scene::{Geometry, Vertex};
use glam::{Vec2, Vec3};

pub(in crate::export) struct Bevy(pub Dialect);

impl Exporter for Bevy {
    fn info(&self) -> TargetInfo {
        let info = |name, label, summary| TargetInfo {
            name,
            label,
            summary,
            extension: None,
            is_self_contained: true,
            takes_effect_only: true,
        };
        match self.0 {
            Dialect::NagaOil => {
                info("bevy", "Bevy 0.19", "A folder with a material for Bevy 0.19, its shader and its textures")
            }
            Dialect::Wesl => info(
                "bevy-0.20",
                "Bevy 0.20",
                "A folder with a material for Bevy 0.20, its WESL shader and its textures",
            ),
        }
    }

    fn could_choose(&self, _stem: &str, name: &str) -> bool {
        let is_shader = matches!(name.strip_suffix(self.0.extension()), Some("shader." | "prepass." | "depth."));
        let is_submodule = rust::SUBMODULES.iter().any(|(stem, ..)| name.strip_suffix(".rs") == Some(stem));
        let is_fixed = matches!(name, "mod.rs" | "mesh.bin" | "bloom.wgsl" | listing::FILE);
        let is_enlarger = rust::ENLARGERS.iter().any(|(stem, _)| name.strip_suffix(".wgsl") == Some(stem));
        is_shader || is_submodule || is_fixed || is_enlarger || is_identifier_with(name, &["ktx2"])
    }

    fn refusals(&self, program: &Program, _: &Graph) -> Vec<Problem> {
        refusals(program)
    }

    /// Only objects of Bevy's transparent pass are drawn in layers.
    fn can_reduce(&self, program: &Program) -> bool {
        !program.is_screen() && !ShaderRequirements::of(program).color
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let bundle = Bundle::new(
            request,
            BundleOptions { with_scenery: false, multisampled: false, with_bake: true, with_environment: false },
        )?;
        let files = files(Plan::new(&bundle, self.0)).map_err(|problem| problem.in_file(&request.project.file))?;
        Ok(bundle.into_output(files))
    }
}

fn files(plan: Plan) -> Result<Vec<OutputFile>, Problem> {
    let file = |stem: &str, text: String| OutputFile::new(format!("{stem}.{}", plan.dialect.extension()), text);
    let mut shaders = vec![file("shader", shader::write(&plan, ShaderPass::Main)?)];
    if plan.phase == Phase::OpaqueWithPrepass {
        shaders.push(file("prepass", shader::write(&plan, ShaderPass::Prepass)?));
    }
    let listing = OutputFile::new(listing::FILE, listing::write(&plan, &shaders));
    if plan.has_vertex_depth {
        shaders.push(file("depth", shader::depth(&plan)));
    }
    let mut files = rust::write(&plan, &shaders);
    // Files are written last to first, so a program that sees a new listing finds what it names.
    files.push(listing);
    files.extend(shaders);
    files.extend(plan.requirements.bloom.then(|| OutputFile::new("bloom.wgsl", shader::bloom())));
    for (stem, multisampled) in rust::ENLARGERS.into_iter().filter(|_| plan.program.material.is_reduced()) {
        files.push(OutputFile::new(format!("{stem}.wgsl"), enlarging_shader(multisampled)));
    }
    files.extend(plan.mesh.map(|mesh| OutputFile::new("mesh.bin", mesh_bytes(mesh))));
    for field in plan.fields {
        if let Contents::Image(image) = field.contents {
            files.push(image.file);
        }
    }
    files.extend(plan.presets.images.into_iter().map(|(_, image)| image.file));
    Ok(files)
}

/// What the module's `mesh` reads.
fn mesh_bytes(mut mesh: Geometry) -> Vec<u8> {
    if mesh.faces_camera() {
        // Bevy culls by the box around the positions, which leave the corners out.
        let (low, high) = mesh.bounds();
        mesh.vertices.extend([low, high].map(|corner| Vertex::new(corner, Vec3::ZERO, Vec2::ZERO)));
    }
    raw_mesh(&mesh)
}
