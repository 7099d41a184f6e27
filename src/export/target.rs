//! The targets, and the one call that makes any of them.

use super::bundle::Bundle;
use super::inputs::export_input_files;
use super::output::{Files, is_identifier_with};
use super::shader::{Shader, ShaderOptions};
use super::{bevy, native, page};
use crate::base::{Location, Problem, Problems, on_large_stack};
use crate::project::Project;
use crate::scene::Scene;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Target {
    #[default]
    Wgsl,
    Html,
    /// Bevy 0.19.
    Bevy,
    /// Bevy 0.20.
    BevyWesl,
    Glsl,
    Hlsl,
    Msl,
    Spirv,
}

impl Target {
    pub const ALL: [Target; 8] = [
        Target::Wgsl,
        Target::Html,
        Target::Bevy,
        Target::BevyWesl,
        Target::Glsl,
        Target::Hlsl,
        Target::Msl,
        Target::Spirv,
    ];

    /// Its name on the command line, its label, its extension and its summary.
    fn facts(self) -> [&'static str; 4] {
        match self {
            Target::Wgsl => {
                ["wgsl", "WGSL", "wgsl", "A shader for wgpu or WebGPU, with its textures, mesh and manifest"]
            }
            Target::Html => ["html", "Web page", "html", "One file that shows the effect in a browser, with controls"],
            Target::Bevy => {
                ["bevy", "Bevy 0.19", "", "A folder with a material for Bevy 0.19, its shader and its textures"]
            }
            Target::BevyWesl => [
                "bevy-0.20",
                "Bevy 0.20",
                "",
                "A folder with a material for Bevy 0.20, its WESL shader and its textures",
            ],
            Target::Glsl => ["glsl", "GLSL", "frag", "A .vert and .frag pair for OpenGL 4.5, with a manifest"],
            Target::Hlsl => ["hlsl", "HLSL", "hlsl", "A shader for Direct3D 12, with a manifest"],
            Target::Msl => ["msl", "Metal", "metal", "A shader for Metal, with a manifest"],
            Target::Spirv => ["spirv", "SPIR-V", "spv", "A module for Vulkan, with a manifest"],
        }
    }

    /// As `--target` spells it.
    pub fn name(self) -> &'static str {
        self.facts()[0]
    }

    pub fn label(self) -> &'static str {
        self.facts()[1]
    }

    /// `None` for a target that is a folder.
    pub fn extension(self) -> Option<&'static str> {
        Some(self.facts()[2]).filter(|extension| !extension.is_empty())
    }

    /// Whether it sets up its own drawing, and so has no manifest and no use for `multisampled`.
    pub fn is_self_contained(self) -> bool {
        matches!(self, Target::Html | Target::Bevy | Target::BevyWesl)
    }

    pub fn summary(self) -> &'static str {
        self.facts()[3]
    }
}

/// A target ignores the options that do not apply to it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// For WGSL: write only the graph's function, with no bindings and no other file.
    pub function: bool,
    /// For the shading languages: the engine's depth buffer is multisampled.
    pub multisampled: bool,
    /// For WGSL: leave out the scene's other objects.
    pub effect_only: bool,
    /// A scene and its file, in place of the graph's own.
    pub scene: Option<(Arc<Scene>, Location)>,
}

/// Makes an export in memory. `path` is its main file, or its folder; the other files are named after it.
pub fn files(project: &Project, options: &Options, path: &Path) -> Result<Files, Problems> {
    let target = options.target;
    let mut files = match target.extension() {
        Some(_) => Files::beside(path, is_chosen_beside),
        None => Files::in_folder(path, |_, name| bevy::is_chosen(name)),
    };
    let inputs = export_input_files(project, options.scene.as_ref().map(|(scene, file)| (&**scene, file)));
    if target == Target::Wgsl && options.function {
        let shader = Shader::new(project, &ShaderOptions { function: true, ..ShaderOptions::default() })?;
        files.add_main(shader.text);
        return Ok(files.made_from(inputs, shader.warnings, shader.timings));
    }
    let stem = match path.file_stem() {
        // These show no file name, so that they are the same wherever they are written.
        _ if target.is_self_contained() => "effect".into(),
        Some(stem) => stem.to_string_lossy(),
        None => return Err(Problem::error("the output needs a file name").in_file(&Location::new(path)).into()),
    };
    on_large_stack(|| {
        let mut bundle = Bundle::new(project, options, &stem)?;
        let written = match target {
            Target::Html => page::page(&bundle).map(|page| files.add_main(page)),
            Target::Bevy | Target::BevyWesl => bevy::add_module(&bundle, project, target, &mut files),
            _ => native::add_shader(&mut bundle, target, &mut files).and_then(|()| bundle.add_companions(&mut files)),
        };
        written.map_err(|problem| problem.in_file(&project.file))?;
        Ok(files.made_from(inputs, bundle.warnings, bundle.effect.timings))
    })
}

/// Whether some target could give this name to a file beside a main file with this stem.
fn is_chosen_beside(stem: &str, name: &str) -> bool {
    let Some(ending) = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.')) else { return false };
    match ending.strip_prefix("scene/") {
        Some(inner) => inner == "mesh.glb" || is_identifier_with(inner, &["wgsl", "png", "exr"]),
        None => matches!(ending, "json" | "mesh.glb" | "vert" | "frag") || is_identifier_with(ending, &["png", "exr"]),
    }
}
