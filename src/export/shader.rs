//! A graph as validated WGSL: the call for build scripts, and the first step of every target.

use super::function::function;
use super::wgsl::{Wgsl, link_callees, wgsl_with};
use crate::base::{Kind, Location, Name, Problem, Problems, ron_text};
use crate::compile::{self, Op, Program, Schedule};
use crate::project::Project;
use crate::wgsl::{Module, Variant, validate};
use ron::value::RawValue;
use std::path::Path;
use std::time::{Duration, Instant};

const MULTISAMPLED: &str = include_str!("../../shaders/export/multisampled.wgsl");
/// naga recurses on long chains of expressions.
const STACK_BYTES: usize = 512 << 20;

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
            wgsl_with(&program, faces_camera?, options.multisampled.then(|| host(MULTISAMPLED)).as_ref())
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

/// Whether the graph's scene puts it on slices, a billboard or particles.
fn faces_camera(project: &Project) -> Result<bool, Problem> {
    // Only this much of a scene is read, since the rest needs the feature `gpu`.
    #[derive(serde::Deserialize)]
    struct Scene {
        version: u32,
        objects: Vec<Object>,
    }
    #[derive(serde::Deserialize)]
    struct Object {
        mesh: Box<RawValue>,
        material: Material,
    }
    #[derive(serde::Deserialize)]
    enum Material {
        This,
        Graph(String),
        Flat(serde::de::IgnoredAny, serde::de::IgnoredAny, serde::de::IgnoredAny),
        Matte(serde::de::IgnoredAny, serde::de::IgnoredAny, serde::de::IgnoredAny),
    }

    let Some(written) = &project.graph.settings.scene else { return Ok(false) };
    let file = project.file.join(written);
    let text = file.read_text(Kind::Scene).map_err(|problem| problem.seen_from(&project.file).at(["scene"]))?;
    let scene: Scene = ron_text::parse_file(&text, &file, 1, |scene: &Scene| scene.version)?;
    Ok(scene.objects.iter().any(|Object { mesh, material }| {
        let wears_it = match material {
            Material::Graph(path) => file.join(path) == project.file,
            material => matches!(material, Material::This),
        };
        wears_it && ["Billboard", "Slices", "Particles"].iter().any(|kind| mesh.trim().get_ron().starts_with(kind))
    }))
}

/// Declarations to link in place of those in `shaders/host`.
pub(super) fn host(source: &str) -> Module {
    Module::new(Module::split(source), None)
}

/// The id of the first node in `schedules` whose code leads to the library's declaration `name`.
pub(super) fn user_of<'a>(program: &'a Program, schedules: &[&Schedule], name: &str) -> Option<&'a Name> {
    let uses = |callee: &usize| {
        let mut linker = link_callees(program, [*callee]);
        linker.fields("in").iter().for_each(|field| drop(linker.require(&format!("input_{field}"), Variant::PLAIN)));
        linker.flush();
        linker.names().contains(name)
    };
    let user = program.callees_of(schedules.iter().copied()).into_iter().find(uses)?;
    let mut instructions = schedules.iter().flat_map(|schedule| schedule.instructions()).map(|id| &program[id]);
    let call = instructions.find(|call| matches!(call.op, Op::Call { callee, .. } if callee as usize == user))?;
    Some(&program.node_ids[call.origin as usize])
}

/// Places a problem at the first node that leads to `name`.
pub(super) fn at_user_of(problem: Problem, program: &Program, name: &str) -> Problem {
    user_of(program, &[&program.fragment, &program.vertex], name)
        .into_iter()
        .fold(problem, |problem, id| problem.at_node(id))
}

pub(super) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
