//! A graph as validated WGSL: the call for build scripts, and the first step of every target.

use crate::base::{Kind, Location, Problem, Problems, on_large_stack};
use crate::codegen::{Function, Language, Wgsl, WgslOptions, wgsl_with};
use crate::compile::{self, Program};
use crate::project::Project;
use crate::scene::{Scene, scene_of};
use crate::wgsl::validate;
use std::path::Path;
use std::time::{Duration, Instant};

#[cfg(feature = "gpu")]
pub(super) const VERTEX_ENTRY: &str = "vs_main";
#[cfg(feature = "gpu")]
pub(super) const FRAGMENT_ENTRY: &str = "fs_main";

/// How a [`Shader`] is written. The default is a whole shader, for the mesh that the graph's scene gives it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShaderOptions {
    /// Write only the graph's function, with no bindings or entry points.
    pub function: bool,
    /// The engine's depth buffer is multisampled.
    pub multisampled: bool,
    /// Whether vertices have the `corner` attribute of slices, billboards and particles.
    /// By default they do if the graph's scene puts it on such a mesh.
    pub faces_camera: Option<bool>,
}

/// How long a shader took to make, as `fogwire export --stats` prints it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    /// From the loaded graph to finished WGSL text.
    pub generate: Duration,
    /// naga's check of that text.
    pub validate: Duration,
}

/// A graph's WGSL. In a `build.rs`:
///
/// ```
/// use fogwire::export::{Shader, ShaderOptions};
///
/// # let folder = tempfile::tempdir()?;
/// # let out_dir = folder.path();
/// let shader = Shader::from_file("builtin:lighthouse_beam", &ShaderOptions::default())?;
/// print!("{}", shader.cargo_instructions());
/// assert!(shader.text.contains("fn fs_main("));
/// std::fs::write(out_dir.join("beam.wgsl"), shader.text)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    /// The WGSL, which naga has validated.
    pub text: String,
    /// What the user should hear of, although the shader works.
    pub warnings: Problems,
    /// The graph, its scene, and the subgraphs, node files and images that it uses.
    pub inputs: Vec<Location>,
    /// How long it took to make.
    pub timings: Timings,
}

impl Shader {
    /// Reads and compiles a graph. `path` may be `builtin:NAME`. The error lists every problem, with its file and line.
    pub fn from_file(path: impl AsRef<Path>, options: &ShaderOptions) -> Result<Shader, Problems> {
        Shader::new(&Project::load(&Location::new(path))?, options)
    }

    /// Compiles a graph that is already loaded.
    pub fn new(project: &Project, options: &ShaderOptions) -> Result<Shader, Problems> {
        let Compiled { program, shader, warnings, timings, .. } = Compiled::new(project, options)?;
        let mut inputs = vec![project.file.clone()];
        inputs.extend(project.graph.settings.scene.iter().map(|scene| project.file.join(scene)));
        inputs.extend(project.imports.clone().load_for(&project.graph, &project.file));
        inputs.extend(program.slots.iter().filter_map(|slot| slot.image.clone()));
        let of_presets = program.presets.values().flat_map(|preset| preset.values());
        inputs.extend(of_presets.filter_map(|value| Some(project.file.join(value.path()?))));
        Ok(Shader { text: shader.text, warnings, inputs, timings })
    }

    /// The lines that make cargo show the warnings, and run the build script again when an input changes.
    pub fn cargo_instructions(&self) -> String {
        let inputs = self.inputs.iter().filter_map(Location::path);
        let inputs = inputs.map(|path| format!("rerun-if-changed={}", path.display()));
        let lines = inputs.chain(self.warnings.0.iter().map(|warning| format!("warning={warning}")));
        // A line break in a name would start an instruction of its own.
        lines.map(|line| format!("cargo::{}\n", line.replace(['\n', '\r'], " "))).collect()
    }
}

/// A graph with its WGSL, as text and as naga has read it.
#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "the other targets read the rest"))]
pub(super) struct Compiled {
    pub program: Program,
    pub shader: Wgsl,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub warnings: Problems,
    pub timings: Timings,
}

impl Compiled {
    pub fn new(project: &Project, options: &ShaderOptions) -> Result<Compiled, Problems> {
        Compiled::with_environment(project, options, false)
    }

    /// With `environment`, its lighting reads a scene's panorama, which only a bundle can supply.
    pub fn with_environment(
        project: &Project,
        options: &ShaderOptions,
        environment: bool,
    ) -> Result<Compiled, Problems> {
        // The graph's own problems matter more than its scene's, so an error here waits.
        let faces_camera = match options.faces_camera {
            Some(given) => Ok(given),
            None if options.function || project.graph.settings.scene.is_none() => Ok(false),
            None => load_own_scene(project)
                .map(|(scene, file)| scene.faces_camera_with(&file, &project.graph, &project.file)),
        };
        let start = Instant::now();
        let program = compile::compile(project.source(), &compile::Options { environment, ..Default::default() });
        let mut warnings = program.problems.clone().into_result()?;
        let shader = if options.function {
            let in_file = |problem: Problem| problem.in_file(&project.file);
            let function = Function::new(&program).map_err(in_file)?;
            let text = on_large_stack(|| function.text(Language::Wgsl, &[])).map_err(in_file)?;
            let images = function.images().to_vec();
            warnings.0.extend(function.warnings.into_iter().map(in_file));
            Wgsl { text, images, ..Wgsl::default() }
        } else {
            wgsl_with(&program, WgslOptions { faces_camera: faces_camera?, multisampled: options.multisampled })
        };
        let generated = Instant::now();
        let (module, info) = on_large_stack(|| validate(&shader.text))
            .map_err(|invalid| shader.blame(invalid).in_file(&project.file))?;
        let timings = Timings { generate: generated - start, validate: generated.elapsed() };
        Ok(Compiled { program, shader, module, info, warnings, timings })
    }
}

/// The scene that the graph asks to be shown in, and its file.
pub(super) fn load_own_scene(project: &Project) -> Result<(Scene, Location), Problem> {
    let file = scene_of(&project.graph, &project.file);
    file.check(Kind::Scene).map_err(|problem| problem.seen_from(&project.file).at(["scene"]))?;
    Ok((Scene::load(&file)?, file))
}
