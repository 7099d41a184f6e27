//! The interpreter keeps to the rules of FXC, which compiles shaders for Direct3D 12.

use super::surface;
use crate::support::{assert_valid_wgsl, builtin};
use fogwire::base::{Kind, Severity};
use fogwire::compile::{Options, compile};
use fogwire::render::InterpreterSources;
use naga::back::hlsl;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

/// A loop that every pixel makes alike, with a derivative in it, and one that they leave at different times.
const LOOPS: &str = r#""uv": (op: "uv"),
    "even": (op: "repeat", inputs: {"count": Float(3), "n": Wire("uv")}),
    "slope": (op: "expression", text: "n + dpdx(n * n)", inputs: {"n": Wire("even.n")}),
    "even_end": (op: "repeat_end", inputs: {"zone": Wire("even.zone"), "n": Wire("slope")}),
    "count": (op: "min", inputs: {"a": Wire("even_end"), "b": Float(8)}),
    "uneven": (op: "repeat", inputs: {"count": Wire("count"), "n": Wire("uv")}),
    "more": (op: "sin", inputs: {"x": Wire("uneven.n")}),
    "uneven_end": (op: "repeat_end", inputs: {"zone": Wire("uneven.zone"), "n": Wire("more")}),
    "read": (op: "texture_sample", inputs: {"uv": Wire("uneven_end")})"#;

/// Each interpreter that a GPU gets for the shipped graphs, by name.
fn shaders() -> Vec<(String, String)> {
    let shipped = Kind::Graph.builtins("").map(|(name, _)| name).chain(["new/surface"]);
    let shipped = shipped.map(|name| (name.replace('/', "_"), builtin(name)));
    let own = [("blank", surface("", "", "")), ("loops", surface("", r#""color": Wire("read")"#, LOOPS))];
    let mut shaders = Vec::new();
    for (name, project) in own.into_iter().map(|(name, project)| (name.to_owned(), project)).chain(shipped) {
        let program = Arc::new(compile(project.source(), &Options { live: true, ..Options::default() }));
        assert!(program.problems.0.iter().all(|problem| problem.severity != Severity::Error), "{name}");
        let sources = InterpreterSources::of(&program).0;
        shaders.extend(sources.into_iter().map(|(kind, source)| (format!("{name}.{kind}"), source)));
    }
    assert!(shaders.len() > 30);
    shaders
}

fn to_hlsl(wgsl: &str) -> String {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    let info = validator.validate(&module).unwrap();
    let mut options = hlsl::Options::default();
    for binding in module.global_variables.iter().filter_map(|(_, global)| global.binding.clone()) {
        let target = hlsl::BindTarget { space: binding.group as u8, register: binding.binding, ..Default::default() };
        options.binding_map.insert(binding, target);
    }
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options).write(&module, &info, None).unwrap();
    text
}

/// WGSL's rule, which Tint enforces, is stricter than FXC's: a derivative is taken only where all pixels take it.
#[test]
fn no_interpreter_takes_a_derivative_in_a_loop_of_varying_length() {
    assert_valid_wgsl(shaders().into_iter().filter(|(name, _)| !name.contains(".compiled_")));
}

/// FXC's time grows faster than the number of cases. The whole library takes it minutes.
#[test]
fn an_interpreter_has_few_cases() {
    for (name, source) in shaders() {
        let most = if name.starts_with("blank") { 40 } else { 200 };
        let cases = to_hlsl(&source).matches(" case ").count();
        assert!(cases <= most, "{name} has {cases}");
    }
}

#[test]
#[ignore = "needs Wine and FXC: scripts/fxc-check"]
fn fxc_compiles_every_interpreter() {
    let fxc = std::env::var("FXC").expect("FXC names the program built from scripts/fxc.c");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/fxc-check");
    std::fs::create_dir_all(&folder).unwrap();
    let mut refused = Vec::new();
    let only = std::env::var("FOGWIRE_CASES").unwrap_or_default();
    for (name, source) in shaders().into_iter().filter(|(name, _)| only.split(',').any(|start| name.starts_with(start)))
    {
        let file = format!("{name}.hlsl");
        std::fs::write(folder.join(&file), to_hlsl(&source)).unwrap();
        let seconds = [["vs_main", "vs_5_1"], ["fs_main", "ps_5_1"]].map(|stage| {
            let output = Command::new("wine").args([&fxc, &file]).args(stage).current_dir(&folder).output().unwrap();
            if !output.status.success() {
                refused.push(format!("{name}: {}", String::from_utf8_lossy(&output.stderr)));
            }
            String::from_utf8_lossy(&output.stdout).trim().to_owned()
        });
        println!("{name}: {} s for vertices and {} s for pixels", seconds[0], seconds[1]);
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
