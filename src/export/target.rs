//! The table of targets, and the one call that makes any of them.

use super::bevy::{Bevy, Dialect};
use super::destination::Destination;
use super::exporter::{Exporter, Request};
use super::files::Files;
use super::function;
use super::godot::Godot;
use super::inputs::export_input_files;
use super::languages::Language;
use super::three::Three;
use super::unity::Unity;
use super::web::Page;
use super::wgsl::WgslFiles;
use crate::base::{Location, Problem, Problems, on_large_stack};
use crate::compile::{self, Program, compile};
use crate::document::Resolution;
use crate::project::Project;
use crate::scene::Scene;
use std::path::Path;
use std::sync::Arc;

/// Declares [`Target`] with a variant for each line, in the order that menus list them.
macro_rules! targets {
    ($($(#[$attribute:meta])* $variant:ident => $exporter:expr,)*) => {
        /// What an export is for.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Target {
            $($(#[$attribute])* $variant,)*
        }

        impl Target {
            /// Every target.
            pub const ALL: [Target; [$(Target::$variant),*].len()] = [$(Target::$variant),*];

            fn exporter(self) -> &'static dyn Exporter {
                match self {
                    $(Target::$variant => &$exporter,)*
                }
            }
        }
    };
}

targets! {
    /// WGSL for wgpu or WebGPU, with a manifest.
    #[default]
    Wgsl => WgslFiles,
    /// One web page.
    Html => Page,
    /// A Rust module for Bevy 0.19.
    Bevy => Bevy(Dialect::NagaOil),
    /// A Rust module for Bevy 0.20.
    BevyWesl => Bevy(Dialect::Wesl),
    /// A material and a demo scene for Godot 4.
    Godot => Godot,
    /// An ES module for three's `WebGPURenderer`.
    Three => Three::Nodes,
    /// An ES module for three's `WebGLRenderer`.
    ThreeWebGl => Three::WebGl,
    /// HLSL and a Shader Graph, for Unity.
    Unity => Unity,
    /// GLSL 4.50, with a manifest.
    Glsl => Language::Glsl,
    /// HLSL for Direct3D 12, with a manifest.
    Hlsl => Language::Hlsl,
    /// Metal's shading language, with a manifest.
    Msl => Language::Msl,
    /// SPIR-V for Vulkan, with a manifest.
    Spirv => Language::Spirv,
}

impl Target {
    /// As `--target` spells it.
    pub fn name(self) -> &'static str {
        self.exporter().info().name
    }

    /// As a menu shows it.
    pub fn label(self) -> &'static str {
        self.exporter().info().label
    }

    /// A line that says what it writes.
    pub fn summary(self) -> &'static str {
        self.exporter().info().summary
    }

    /// The usual extension of its main file, or `None` for a target that is a folder.
    pub fn extension(self) -> Option<&'static str> {
        self.exporter().info().extension
    }

    /// Whether it sets up its own drawing, and so has no manifest and no use for [`Options::multisampled`].
    pub fn is_self_contained(self) -> bool {
        self.exporter().info().is_self_contained
    }

    /// Whether [`Options::function`] applies to it.
    pub fn takes_function(self) -> bool {
        self.function_language().is_some()
    }

    pub(crate) fn function_language(self) -> Option<crate::codegen::Language> {
        self.exporter().function_language()
    }

    /// Whether it can do without the scene's other objects, as [`Options::effect_only`] asks.
    pub fn takes_effect_only(self) -> bool {
        self.exporter().info().takes_effect_only
    }

    fn ignores_resolution(self, program: &Program) -> bool {
        program.material.is_reduced() && !self.exporter().can_reduce(program)
    }

    /// Errors for what it cannot do with the project's program, and warnings for what it does differently.
    pub(crate) fn refusals(self, program: &Program, project: &Project) -> Problems {
        let mut refusals = self.exporter().refusals(program, &project.graph);
        if self.ignores_resolution(program) {
            let message = format!("{} draws this graph in full, whatever its resolution", self.label());
            let problem =
                Problem::warning(message).with_help("it looks the same and costs more; lower its steps there");
            refusals.push(problem.at(["material", "resolution"]));
        }
        refusals.into_iter().map(|problem| problem.in_file(&project.file)).collect()
    }
}

/// What [`files`] makes. A target ignores the options that do not apply to it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// WGSL by default.
    pub target: Target,
    /// For WGSL, GLSL and HLSL: write only the graph's function, with no bindings, and its images.
    pub function: bool,
    /// For the shading languages: the engine's depth buffer is multisampled.
    pub multisampled: bool,
    /// For WGSL: leave out the scene's other objects.
    pub effect_only: bool,
    /// A scene and its file, in place of the graph's own.
    pub scene: Option<(Arc<Scene>, Location)>,
}

/// Makes an export in memory. `path` is its main file, or its folder; the other files are named after it.
///
/// It fails if the graph, its scene or a file that they use has an error, or if the target cannot express the graph.
///
/// ```
/// use fogwire::base::Location;
/// use fogwire::export::{self, Options, Target};
/// use fogwire::project::Project;
///
/// # let folder = tempfile::tempdir()?;
/// # let src = folder.path();
/// let project = Project::load(&Location::new("builtin:vertical_fog"))?;
/// let options = Options { target: Target::Bevy, ..Options::default() };
/// export::files(&project, &options, &src.join("fog"))?.write()?;
/// assert!(src.join("fog/mod.rs").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn files(project: &Project, options: &Options, path: &Path) -> Result<Files, Problems> {
    let destination = match options.target.extension() {
        Some(_) if path.file_name().is_none() => {
            return Err(Problem::error("the output needs a file name").in_file(&Location::new(path)).into());
        }
        Some(_) => Destination::File(path.to_owned()),
        None => Destination::Folder(path.to_owned()),
    };
    let request = Request {
        project,
        scene: options.scene.as_ref().map(|(scene, file)| (&**scene, file)),
        folder: destination.folder(),
        file_name: &destination.file_name(),
        stem: &destination.stem(),
        multisampled: options.multisampled,
        effect_only: options.effect_only,
    };
    let output = on_large_stack(|| -> Result<_, Problems> {
        let program = compile(project.source(), &compile::Options::default());
        // Each export reports the graph's own warnings, but its errors come before any target's.
        program.problems.clone().into_result()?;
        let warnings = options.target.refusals(&program, project).into_result()?;
        let in_full = options.target.ignores_resolution(&program).then(|| in_full(project));
        let request = Request { project: in_full.as_ref().unwrap_or(project), ..request };
        let mut output = match options.target.function_language().filter(|_| options.function) {
            Some(language) => function::export(&request, language)?,
            None => options.target.exporter().export(&request)?,
        };
        output.warnings.0.extend(warnings.0);
        Ok(output)
    })?;
    let inputs = export_input_files(project, request.scene);
    Ok(Files::new(destination, output, inputs, could_choose))
}

fn in_full(project: &Project) -> Project {
    let mut project = project.clone();
    Arc::make_mut(&mut project.graph).settings.material.resolution = Resolution::FULL;
    project
}

/// Any target counts, since an export may replace another target's under the same name.
fn could_choose(destination: &Destination, name: &str) -> bool {
    let is_folder = matches!(destination, Destination::Folder(_));
    let mut alike = Target::ALL.into_iter().filter(|target| target.extension().is_none() == is_folder);
    alike.any(|target| target.exporter().could_choose(&destination.stem(), name))
}
