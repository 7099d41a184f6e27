//! The files of the module.

use super::dialect::Dialect;
use super::plan::{Phase, Plan, check};
use super::rust;
use super::shader::{self, ShaderPass};
use crate::base::{Problem, Problems};
use crate::compile::Program;
use crate::document::Graph;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo, is_identifier_with};
use crate::export::formats::ktx2;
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
            takes_function: false,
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
        let is_shader = matches!(name.strip_suffix(self.0.extension()), Some("shader." | "prepass."));
        is_shader || matches!(name, "mod.rs" | "mesh.bin") || is_identifier_with(name, &["ktx2"])
    }

    fn refusals(&self, program: &Program, graph: &Graph) -> Vec<Problem> {
        Vec::from_iter(check(program, graph).err())
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let bundle =
            Bundle::new(request, BundleOptions { with_scenery: false, multisampled: false, with_bake: false })?;
        let files = files(&Plan::new(&bundle, self.0));
        let files = files.map_err(|problem| problem.in_file(&request.project.file))?;
        Ok(bundle.into_output(files))
    }
}

fn files(plan: &Plan) -> Result<Vec<OutputFile>, Problem> {
    let extension = plan.dialect.extension();
    let mut shaders = vec![OutputFile::new(format!("shader.{extension}"), shader::write(plan, ShaderPass::Main)?)];
    if plan.phase == Phase::OpaqueWithPrepass {
        shaders.push(OutputFile::new(format!("prepass.{extension}"), shader::write(plan, ShaderPass::Prepass)?));
    }
    let mut textures = Vec::new();
    for (image, pixels) in plan.shader.images.iter().zip(&plan.images) {
        textures.push(OutputFile::new(format!("{}.ktx2", image.texture), ktx2(pixels, image.is_volume)));
    }
    let mut files = vec![OutputFile::new("mod.rs", rust::write(plan, &shaders, &textures))];
    files.extend(shaders);
    files.extend(textures);
    files.extend(plan.mesh.map(|mesh| OutputFile::new("mesh.bin", mesh_bytes(mesh))));
    Ok(files)
}

/// What the module's `mesh` reads: the number of vertices as a `u32`, the vertices, and the indices.
fn mesh_bytes(mesh: &Geometry) -> Vec<u8> {
    let mut vertices = mesh.vertices.clone();
    if mesh.faces_camera() {
        // Bevy culls by the box around the positions, which leave the corners out.
        let (low, high) = mesh.bounds();
        vertices.extend([low, high].map(|corner| Vertex::new(corner, Vec3::ZERO, Vec2::ZERO)));
    }
    let count = (vertices.len() as u32).to_le_bytes();
    [&count, bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&mesh.indices)].concat()
}
