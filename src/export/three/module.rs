//! The module's text: the graph's tables, the parts of `shaders/three` that they lead to, and the shaders.

use super::exporter::Three;
use super::plan::Plan;
use super::script::{Declaration, choose_lines, comment, imported_from, link, quoted, template_text};
use super::shader::{BAKED_LIGHT, Function, OFFSET, Variable};
use super::tables::tables;
use crate::codegen::{Language, Printed};
use crate::export::exporter::OutputFile;
use std::collections::BTreeSet;

macro_rules! part {
    ($path:literal) => {
        include_str!(concat!("../../../shaders/", $path))
    };
}

const IMPORT_WIDTH: usize = 116;

pub(super) fn write(plan: &Plan, file_name: &str) -> String {
    let (material, own_parts, package, shaders) = match plan.renderer {
        Three::Nodes => (
            part!("three/node/material.js"),
            [part!("three/node/inputs.js"), part!("three/node/lookups.js"), part!("three/node/bloom.js")],
            "three/webgpu",
            node_shaders(plan),
        ),
        Three::WebGl => (
            part!("three/webgl/material.js"),
            [part!("three/webgl/copies.js"), part!("three/webgl/layer.js"), part!("three/webgl/bloom.js")],
            "three",
            webgl_shaders(plan),
        ),
    };
    let exports = [part!("three/module.js"), part!("three/presets.js")];
    let shared_parts = [
        part!("three/uniforms.js"),
        part!("three/parameters.js"),
        part!("three/images.js"),
        part!("three/objects.js"),
        part!("three/geometry.js"),
        part!("web/particles.js"),
        part!("web/matrix.js"),
    ];
    let split =
        |source: &str| Declaration::split(&choose_lines(source, |flags| plan.is_set(flags)), exports.contains(&source));
    let mut declarations = tables(plan);
    declarations.extend(shaders);
    declarations.extend([material].into_iter().chain(exports).chain(own_parts).chain(shared_parts).flat_map(split));
    let (code, mentioned) = link(&declarations);

    let nodes = [material].into_iter().chain(own_parts).flat_map(|source| imported_from(source, "three/tsl"));
    let nodes: BTreeSet<&str> = nodes.filter(|name| mentioned.contains(name)).collect();
    format!("{}import * as THREE from \"{package}\";\n{}\n{code}", header(plan, file_name), node_imports(&nodes))
}

fn header(plan: &Plan, file_name: &str) -> String {
    let renderer = if plan.renderer == Three::Nodes { "WebGPURenderer" } else { "WebGLRenderer" };
    let path = comment(&quoted(&format!("./{file_name}")));
    let (imports, usage) = if plan.is_set("mesh") {
        (", { createMesh }", "scene.add(await createMesh(material));")
    } else {
        ("", "mesh.material = material;")
    };
    let mut text = format!("// {}: exported by Fogwire, for three's {renderer}.\n//\n", comment(&plan.program.name));
    text += &format!("//   import createMaterial{imports} from {path};\n");
    text += &format!("//   const material = await createMaterial();\n//   {usage}\n");
    text.extend(plan.mesh_note.iter().map(|note| format!("//\n// {note}\n")));
    let images = plan.images.iter().chain(&plan.preset_images.files);
    let files: Vec<&OutputFile> =
        images.map(|image| &image.file).chain(plan.mesh.iter().map(|mesh| &mesh.file)).collect();
    if !files.is_empty() {
        text += "//\n// It loads these files. Each has its hash, so that a development server sees when one changes.\n";
    }
    for file in files {
        text += &format!("//   {} {:08x}\n", comment(&file.name), xxhash_rust::xxh3::xxh3_64(&file.bytes) >> 32);
    }
    text
}

fn node_imports(names: &BTreeSet<&str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < IMPORT_WIDTH => *line += &format!(" {name},"),
            _ => lines.push(format!("  {name},")),
        }
    }
    if lines.is_empty() { String::new() } else { format!("import {{\n{}\n}} from \"three/tsl\";\n", lines.join("\n")) }
}

/// A template literal, marked so that editors colour it.
fn literal(language: &str, code: &str) -> String {
    if code.trim().is_empty() {
        "\"\"".into()
    } else {
        format!("/* {language} */ `\n{}\n`", template_text(code.trim()))
    }
}

fn glsl_type(variable: &Variable) -> &'static str {
    Language::GlslEs.number_type(variable.width.unwrap_or(1))
}

fn node_shaders(plan: &Plan) -> Vec<Declaration> {
    let in_language = |language: &str, printed: &Printed| {
        let helpers = literal(language, &printed.declarations);
        // three cannot parse a precision before a parameter, and has made high the default.
        let main = literal(language, &printed.roots[0].text.replace("highp ", ""));
        format!("  {language}: {{\n    helpers: {helpers},\n    main: {main},\n  }},\n")
    };
    let function = |function: &Function| {
        let results: Vec<String> = function.results.iter().map(|result| quoted(&result.name)).collect();
        let results =
            if results.is_empty() { String::new() } else { format!("  results: [{}],\n", results.join(", ")) };
        let wgsl = function.wgsl.as_ref().map(|printed| in_language("wgsl", printed)).unwrap_or_default();
        format!("{{\n{results}{wgsl}{}}}", in_language("glsl", &function.glsl))
    };
    let shaders = &plan.shaders;
    let vertex: Vec<String> = shaders.vertex.iter().map(function).collect();
    let varyings: Vec<String> =
        shaders.varyings().map(|varying| format!("{}: \"{}\"", varying.name, glsl_type(varying))).collect();
    let constants = [
        ("VARYINGS", format!("{{ {} }}", varyings.join(", "))),
        ("VERTEX_FUNCTIONS", format!("[{}]", vertex.join(", "))),
        ("FRAGMENT_FUNCTION", function(&shaders.fragment)),
    ];
    constants.map(|(name, value)| Declaration::leaf(name, format!("const {name} = {value};"))).into()
}

fn webgl_shaders(plan: &Plan) -> Vec<Declaration> {
    let shaders = &plan.shaders;
    let fill = |template: &str, values: &[(&str, &str)]| {
        let chosen = choose_lines(template, |flags| plan.is_set(flags));
        let line = |line: &str| match values.iter().find(|(name, _)| line.trim() == *name) {
            Some((_, value)) => value.to_string(),
            None => format!("{line}\n"),
        };
        template_text(chosen.lines().map(line).collect::<String>().trim())
    };
    let vertex_functions: String =
        shaders.vertex.iter().map(|function| format!("\n{}", function.glsl.text())).collect();
    let vertex_values = [("$functions", vertex_functions.as_str()), ("$vertex_results", &vertex_results(plan))];
    let fragment_functions = format!("\n{}", shaders.fragment.glsl.text());
    let inputs = "${SHADER_INPUTS}\n";
    let constants = [
        ("SHADER_INPUTS", "", fill(part!("three/webgl/inputs.glsl"), &[("$declarations", &glsl_declarations(plan))])),
        ("VERTEX_SHADER", inputs, fill(part!("three/webgl/vertex.glsl"), &vertex_values)),
        ("FRAGMENT_SHADER", inputs, fill(part!("three/webgl/fragment.glsl"), &[("$functions", &fragment_functions)])),
        ("LAYER_SHADER", "", fill(part!("three/webgl/layer.glsl"), &[])),
        ("BLOOM_SHADER", "", fill(part!("three/webgl/bloom.glsl"), &[])),
    ];
    let declare = |(name, before, code): (&str, &str, String)| {
        Declaration::leaf(name, format!("const {name} = /* glsl */ `\n{before}{code}\n`;"))
            .mentioning(&["SHADER_INPUTS"])
    };
    constants.map(declare).into()
}

/// The graph's own varyings and uniforms.
fn glsl_declarations(plan: &Plan) -> String {
    let shaders = &plan.shaders;
    let mut text: String =
        shaders.varyings().map(|varying| format!("varying {} {};\n", glsl_type(varying), varying.name)).collect();
    for (slot, uniform) in shaders.uniforms.iter().filter(|(_, uniform)| shaders.uses(&uniform.name)) {
        let is_volume = shaders.core.images.iter().any(|image| image.slot == *slot && image.is_volume);
        let ty = match uniform.width {
            Some(_) => glsl_type(uniform),
            None if is_volume => "sampler3D",
            None => "sampler2D",
        };
        text += &format!("uniform {ty} {};\n", uniform.name);
    }
    if shaders.uses(BAKED_LIGHT) {
        text += &format!("uniform sampler3D {BAKED_LIGHT};\n");
    }
    text
}

/// Statements that call the vertex functions, and then set `offset` and the varyings.
fn vertex_results(plan: &Plan) -> String {
    let mut calls = String::new();
    let mut assignments = String::new();
    for function in &plan.shaders.vertex {
        let name = &function.glsl.roots[0].name;
        calls += &format!("    mat4 {name}Results = {name}();\n");
        for (column, result) in function.results.iter().enumerate() {
            let ty = if result.name == OFFSET { "vec3 " } else { "" };
            let components = &"xyzw"[..usize::from(result.width.unwrap_or(1))];
            assignments += &format!("    {ty}{} = {name}Results[{column}].{components};\n", result.name);
        }
    }
    calls + &assignments
}
