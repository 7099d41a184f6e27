//! A graph as validated WGSL: the call for build scripts, and the first step of every target.

use super::corners::faces_camera;
use crate::base::{Location, Problem, Problems, on_large_stack};
use crate::codegen::{Wgsl, WgslOptions, function, wgsl_with};
use crate::compile::{self, Program};
use crate::project::Project;
use crate::wgsl::validate;
use std::path::Path;
use std::time::{Duration, Instant};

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

#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    /// From the loaded graph to finished WGSL text.
    pub generate: Duration,
    pub validate: Duration,
}

/// A graph's WGSL. In a `build.rs`:
///
/// ```no_run
/// use fogwire::export::{Shader, ShaderOptions};
///
/// let shader = Shader::from_file("graphs/beam.ron", &ShaderOptions::default())?;
/// print!("{}", shader.cargo_instructions());
/// std::fs::write(std::env::var("OUT_DIR")? + "/beam.wgsl", shader.text)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    pub text: String,
    pub warnings: Problems,
    /// The graph, its scene, and the subgraphs, node files and images that it uses.
    pub inputs: Vec<Location>,
    pub timings: Timings,
}

impl Shader {
    /// `path` may be `builtin:NAME`.
    pub fn from_file(path: impl AsRef<Path>, options: &ShaderOptions) -> Result<Shader, Problems> {
        Shader::new(&Project::load(&Location::new(path))?, options)
    }

    pub fn new(project: &Project, options: &ShaderOptions) -> Result<Shader, Problems> {
        let Compiled { shader, warnings, inputs, timings, .. } = Compiled::new(project, options)?;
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

#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "the other targets read the rest"))]
pub(super) struct Compiled {
    pub program: Program,
    pub shader: Wgsl,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub warnings: Problems,
    pub inputs: Vec<Location>,
    pub timings: Timings,
}

impl Compiled {
    pub fn new(project: &Project, options: &ShaderOptions) -> Result<Compiled, Problems> {
        let faces_camera = options.faces_camera.map_or_else(|| faces_camera(project), Ok);
        let start = Instant::now();
        let program = compile::compile(project.source(), &compile::Options::default());
        let mut warnings = program.problems.clone().into_result()?;
        let shader = if options.function {
            let (text, lookups) = function(&program).map_err(|problem| problem.in_file(&project.file))?;
            warnings.0.extend(lookups.into_iter().map(|warning| warning.in_file(&project.file)));
            Wgsl { text, ..Wgsl::default() }
        } else {
            wgsl_with(&program, WgslOptions { faces_camera: faces_camera?, multisampled: options.multisampled })
        };
        let generated = Instant::now();
        let (module, info) = on_large_stack(|| validate(&shader.text))
            .map_err(|invalid| Problem::error(invalid.message).in_file(&project.file))?;
        let timings = Timings { generate: generated - start, validate: generated.elapsed() };

        let mut inputs = vec![project.file.clone()];
        inputs.extend(project.graph.settings.scene.iter().map(|scene| project.file.join(scene)));
        inputs.extend(project.imports.clone().load_for(&project.graph, &project.file));
        inputs.extend(program.slots.iter().filter_map(|slot| slot.image.clone()));
        Ok(Compiled { program, shader, module, info, warnings, inputs, timings })
    }
}
