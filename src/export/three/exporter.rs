//! The files of a module.

use super::plan::Plan;
use super::shader::Shaders;
use super::{declarations, module};
use crate::base::{Problem, Problems};
use crate::compile::Program;
use crate::document::Graph;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo, is_identifier_with};
use crate::scene::Scene;
use glam::Vec3;

/// `MOST_SHADOW_MAPS` in `shaders/three/uniforms.js`.
const SHADOW_MAPS: usize = 4;

/// The renderer that a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::export) enum Three {
    /// `WebGPURenderer`, on either of its back ends.
    Nodes,
    /// `WebGLRenderer`.
    WebGl,
}

impl Exporter for Three {
    fn info(&self) -> TargetInfo {
        let (name, label, summary) = match self {
            Three::Nodes => {
                ("three", "three.js", "A module with a material for three's WebGPURenderer, and its textures")
            }
            Three::WebGl => (
                "three-webgl",
                "three.js (WebGL)",
                "A module with a material for three's WebGLRenderer, and its textures",
            ),
        };
        TargetInfo { name, label, summary, extension: Some("js"), is_self_contained: true, takes_effect_only: true }
    }

    fn could_choose(&self, stem: &str, name: &str) -> bool {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.'));
        rest.is_some_and(|rest| matches!(rest, "d.ts" | "d.mts") || is_identifier_with(rest, &["png", "bin"]))
    }

    fn refusals(&self, program: &Program, _graph: &Graph) -> Vec<Problem> {
        match Shaders::new(program, *self, (Vec3::ZERO, Vec3::ONE)) {
            Ok(shaders) => shaders.core.frozen_warnings(program),
            Err(problem) => vec![problem],
        }
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let mut bundle = Bundle::new(
            request,
            BundleOptions { with_scenery: false, multisampled: false, with_bake: true, with_environment: false },
        )?;
        let has_sun_map = bundle.shadow_map.as_ref().is_some_and(|map| map.sun_texel > 0.0);
        bundle.limit_spot_shadows(SHADOW_MAPS - usize::from(has_sun_map), "three");
        let files = self.files(&bundle, request).map_err(|problem| problem.in_file(&request.project.file))?;
        Ok(bundle.into_output(files))
    }
}

impl Three {
    fn files(self, bundle: &Bundle, request: &Request) -> Result<Vec<OutputFile>, Problem> {
        let shaders = Shaders::new(&bundle.effect().compiled.program, self, Scene::light_box(&bundle.scene))?;
        let plan = Plan::new(self, bundle, shaders, request.stem)?;
        // TypeScript looks for the declarations of `NAME.mjs` in `NAME.d.mts`.
        let extension = if request.file_name.ends_with(".mjs") { "d.mts" } else { "d.ts" };
        let mut files = vec![
            OutputFile::new(request.file_name, module::write(&plan, request.file_name)),
            OutputFile::new(format!("{}.{extension}", request.stem), declarations::write(&plan)),
        ];
        files.extend(plan.images.into_iter().chain(plan.preset_images.files).map(|image| image.file));
        files.extend(plan.mesh.map(|mesh| mesh.file));
        Ok(files)
    }
}
