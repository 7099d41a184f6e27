//! `fogwire export`.

use super::console::{print, report};
use super::values::{ValueArguments, split_setting};
use super::watch;
use crate::base::{Kind, Location, Problem, Problems, refuse_inputs};
use crate::export::{Options, Shader, ShaderOptions, Target, Timings, export_input_files, files, function_text};
use crate::library::Library;
use crate::project::Project;
use crate::scene::{Scene, scene_of};
use clap::builder::PossibleValue;
use clap::error::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

impl clap::ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        &Target::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(self.summary()))
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    graph: PathBuf,
    #[arg(long, value_enum, default_value = "wgsl", ignore_case = true)]
    target: Target,
    /// The main file, with the others beside it, or the folder for an engine; without it, WGSL or a function goes to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write only the graph's function, in WGSL, GLSL or HLSL and with no bindings, to paste into another shader
    #[arg(long, conflicts_with_all = ["multisampled", "scene"])]
    function: bool,
    /// Read the scene's depth from a multisampled depth buffer
    #[arg(long)]
    multisampled: bool,
    /// Leave the scene's other objects out of a WGSL export
    #[arg(long)]
    effect_only: bool,
    /// The scene to take the mesh, camera and lights from, instead of the graph's own
    #[arg(long, requires = "output")]
    scene: Option<PathBuf>,
    #[command(flatten)]
    values: ValueArguments,
    /// Write a toggle, a choice or a whole number into the code, and leave out what it does not choose
    #[arg(long, value_name = "NAME[=VALUE]")]
    fix: Vec<String>,
    /// Also replace files beside the named one that Fogwire did not write, or that were changed since
    #[arg(short, long)]
    force: bool,
    /// Keep running, and export again whenever a file that the graph uses changes
    #[arg(short, long, requires = "output")]
    watch: bool,
    /// Add a JSON line on stderr with the node count and the time each stage took
    #[arg(long)]
    stats: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    if let Some(message) = arguments.misuse() {
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    match &arguments.output {
        Some(path) if arguments.watch => keep_exporting(&arguments, path),
        _ => export(&arguments, MainFile::Replace),
    }
}

/// What to do with the file that `-o` names, if it is not as Fogwire last wrote it.
#[derive(Clone, Copy, PartialEq)]
enum MainFile {
    Replace,
    Keep,
}

fn keep_exporting(arguments: &Arguments, path: &Path) -> Result<(), Problems> {
    let graph = Location::new(&arguments.graph);
    graph.check(Kind::Graph)?;
    if arguments.inputs().iter().all(|file| file.path().is_none()) {
        let problem = Problem::error("a shipped graph never changes, so there is nothing to watch");
        return Err(problem.with_help("open it in the editor, and save a copy").in_file(&graph).into());
    }
    let mut main_file = MainFile::Replace;
    let export_again = || {
        export(arguments, main_file)?;
        main_file = MainFile::Keep;
        eprintln!("Exported {}", path.display());
        Ok(())
    };
    watch::repeat(|| arguments.inputs(), export_again)
}

fn export(arguments: &Arguments, main_file: MainFile) -> Result<(), Problems> {
    let Arguments { target, function, multisampled, effect_only, .. } = *arguments;
    let start = Instant::now();
    Library::builtin();
    let mut project = Project::load(&Location::new(&arguments.graph))?;
    arguments.values.apply(&mut project)?;
    for text in &arguments.fix {
        fix(&mut project, text)?;
    }
    // The graph's own scene is not exported then, so it is no error if it is missing.
    if arguments.scene.is_some() && scene_of(&project.graph, &project.file).check(Kind::Scene).is_err() {
        Arc::make_mut(&mut project.graph).settings.scene = None;
    }
    let loading = start.elapsed();
    let summarize = |warnings: &Problems, timings: Timings| {
        report(warnings);
        if arguments.stats {
            let [load, generate, validate] = [loading, timings.generate, timings.validate].map(milliseconds);
            let nodes = project.graph.nodes.len();
            let stats =
                serde_json::json!({"nodes": nodes, "load_ms": load, "generate_ms": generate, "validate_ms": validate});
            eprintln!("{stats}");
        }
    };
    let Some(path) = &arguments.output else {
        let shader = match target.function_language().filter(|_| function) {
            Some(language) => function_text(&project, language)?,
            None => Shader::new(&project, &ShaderOptions { multisampled, ..ShaderOptions::default() })?,
        };
        summarize(&shader.warnings, shader.timings);
        return print(shader.text.as_bytes());
    };
    let scene = match arguments.scene.as_ref().map(Location::new) {
        Some(file) => Some((Arc::new(Scene::load(&file)?), file)),
        None => None,
    };
    let mut files = files(&project, &Options { target, function, multisampled, effect_only, scene }, path)?;
    if arguments.values.has_preset() {
        // The images that the preset has replaced are still the graph's.
        refuse_inputs(files.files.iter().map(|(path, _)| path), &arguments.inputs())?;
    }
    if arguments.force {
        files.overwrite()?;
    } else if main_file == MainFile::Keep && files.main_file_changed() {
        let problem = Problem::error("this file was changed since Fogwire wrote it").in_file(&Location::new(path));
        return Err(problem.with_help("nothing was written; move the file away, or add --force").into());
    } else {
        files.write()?;
    }
    files.warnings.0.extend(misleading_name(path, target));
    summarize(&files.warnings, files.timings);
    Ok(())
}

fn fix(project: &mut Project, text: &str) -> Result<(), Problem> {
    match split_setting(text, &project.graph).filter(|_| !project.graph.params.contains_key(text)) {
        Some((name, value)) => project.fix(name, Some(value)),
        None => project.fix(text, None),
    }
}

impl Arguments {
    /// The files that the export reads, as far as they can be told while some are broken.
    fn inputs(&self) -> Vec<Location> {
        let graph = Location::new(&self.graph);
        let scene_file = self.scene.as_ref().map(Location::new);
        let scene = scene_file.as_ref().and_then(|file| Scene::load(file).ok());
        let mut inputs = match Project::load(&graph) {
            Ok(project) => export_input_files(&project, scene.as_ref().zip(scene_file.as_ref())),
            Err(_) => vec![graph],
        };
        inputs.extend(scene_file);
        inputs
    }

    fn misuse(&self) -> Option<String> {
        let target = self.target;
        let cause = if self.function && !target.takes_function() {
            "does not take --function"
        } else if self.output.is_none() && target != Target::Wgsl && !self.function {
            "needs -o PATH"
        } else if self.effect_only && !target.takes_effect_only() {
            "does not take --effect-only"
        } else if self.multisampled && target.is_self_contained() {
            "does not take --multisampled"
        } else {
            return None;
        };
        Some(format!("--target {} {cause}\n", self.target.name()))
    }
}

fn misleading_name(path: &Path, target: Target) -> Option<Problem> {
    let extension = path.extension()?.to_str()?;
    let meant = Target::ALL.into_iter().find(|other| other.extension() == Some(extension) || other.name() == extension);
    let meant = meant.filter(|meant| *meant != target && target == Target::Wgsl)?;
    let problem = Problem::warning(format!("this file holds {}", target.label())).in_file(&Location::new(path));
    Some(problem.with_help(format!("did you mean `--target {}`?", meant.name())))
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
