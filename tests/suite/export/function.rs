//! `--function`, in each of its languages.

use super::{Shipped, awkward, root, run};
use crate::support::{assert_valid_wgsl, builtin, nodes};
use fogwire::export::{Files, Options, Shader, ShaderOptions, Target, files};
use fogwire::project::Project;
use std::path::Path;
use std::process::Command;

fn export(project: &Project, target: Target) -> Files {
    let options = Options { target, function: true, ..Options::default() };
    files(project, &options, Path::new("out.txt")).unwrap_or_else(|problems| panic!("{problems}"))
}

fn text(project: &Project, target: Target) -> String {
    String::from_utf8(export(project, target).files.remove(0).1).unwrap()
}

fn compile(code: &str, arguments: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("shader.frag"), code).unwrap();
    run(Command::new("glslangValidator").args(arguments).arg("shader.frag").current_dir(&folder));
}

fn compile_glsl(code: &str) {
    for version in ["300 es", "450 core"] {
        compile(&format!("#version {version}\n{code}"), &[]);
    }
}

fn compile_hlsl(code: &str) {
    compile(code, &["-D", "-V", "-e", "main"]);
}

#[test]
fn all_graphs_share_one_shader() {
    let folder = tempfile::tempdir().unwrap();
    let mut projects: Vec<Project> = Shipped::all().map(|shipped| shipped.project).chain([awkward()]).collect();
    projects.extend(crate::proof::write(folder.path(), &[]).iter().map(|case| case.project()));
    let joined = |target| projects.iter().map(|project| text(project, target)).collect::<String>();

    let wgsl = joined(Target::Wgsl);
    assert!(!["@group", "@vertex", "@fragment"].iter().any(|word| wgsl.contains(word)));
    assert_valid_wgsl([("all functions".to_owned(), wgsl)]);
    compile_glsl(&(joined(Target::Glsl) + "void main() {}"));
    compile_hlsl(&(joined(Target::Hlsl) + "float4 main() : SV_Target { return 0; }"));
}

#[test]
fn the_manuals_recipes_compile() {
    let manual = std::fs::read_to_string(root().join("docs/export-function.md")).unwrap();
    let blocks = |language: &str| -> Vec<&str> {
        manual.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    };
    let fog = builtin("vertical_fog");
    assert_valid_wgsl([("recipe".to_owned(), text(&fog, Target::Wgsl) + blocks("wgsl")[0])]);
    compile_glsl(&(text(&fog, Target::Glsl) + blocks("glsl")[0]));
    compile_hlsl(&(text(&fog, Target::Hlsl) + blocks("hlsl")[0]));

    let hlsl = text(&fog, Target::Hlsl);
    let (structs, functions) = hlsl.split_at(hlsl.rfind("\n};").unwrap() + 3);
    let body = blocks("hlsl")[1].replace("// Paste the export's structs here.", structs);
    let body = body.replace("// Paste its functions here.", functions);
    let inputs = "float PixelDepth : A, float SceneDepth : B, float Threshold : C";
    // glslang takes a method that is declared inside a function for a recursion.
    let (declarations, statements) = body.split_at(body.find("Effect effect;").unwrap());
    compile_hlsl(&format!("{declarations}float4 main({inputs}) : SV_Target {{\n{statements}}}"));
}

#[test]
fn hlsl_has_only_structs_and_functions() {
    for shipped in Shipped::all() {
        let code = text(&shipped.project, Target::Hlsl);
        let is_variable = |line: &&str| line.starts_with(char::is_alphabetic) && line.ends_with(';');
        assert_eq!(code.lines().find(is_variable), None, "{}", shipped.name);
    }
}

#[test]
fn it_writes_its_textures_and_states_how_to_draw() {
    for target in [Target::Wgsl, Target::Glsl, Target::Hlsl] {
        let beam = export(&builtin("lighthouse_beam"), target);
        let names: Vec<_> = beam.files.iter().map(|(path, _)| path.to_str().unwrap()).collect();
        assert_eq!(names, ["out.txt", "out.beam_length.ktx2", "out.beam_length.png"]);
        let code = String::from_utf8_lossy(&beam.files[0].1);
        for stated in ["out.beam_length.png", "Blend         rgb * a + behind", "Cull          none", "write off"] {
            assert!(code.contains(stated), "{stated}\n{code}");
        }
    }
}

#[test]
fn without_an_output_it_goes_to_stdout() {
    for (target, name) in [(Target::Wgsl, "wgsl"), (Target::Glsl, "glsl"), (Target::Hlsl, "hlsl")] {
        let arguments = ["export", "builtin:vertical_fog", "--function", "--target", name];
        let printed = run(Command::new(env!("CARGO_BIN_EXE_fogwire")).args(arguments));
        assert_eq!(printed, text(&builtin("vertical_fog"), target));
    }
}

#[test]
fn it_warns_of_each_lookup_that_it_leaves_to_the_user() {
    let graph = nodes(r#""look": (op: "scene_color_at"), "out": (op: "output", inputs: {"color": Wire("look")})"#);
    let shader = Shader::new(&graph, &ShaderOptions { function: true, ..ShaderOptions::default() }).unwrap();
    let [warning] = &shader.warnings.0[..] else { panic!("{}", shader.warnings) };
    assert_eq!(warning.node().unwrap(), "look");
    let function = warning.message.split('`').nth(1).unwrap();
    assert!(shader.text.contains(&format!("fn {function}(")), "{}", shader.text);
}
