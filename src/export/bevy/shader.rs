//! The core functions inside the entry points and host of `shaders/bevy`.

use super::layout;
use super::plan::{Phase, Plan};
use crate::base::Problem;
use crate::codegen::{Core, Entry, EntryOptions, GradientParams, Group, at_user_of, linker, reduced_items};
use crate::export::bundle::link_post;
use crate::wgsl::{Module, comment_text};

const IMPORTS: &str = include_str!("../../../shaders/bevy/imports.wgsl");
const BINDINGS: &str = include_str!("../../../shaders/bevy/bindings.wgsl");
const HOST: &str = include_str!("../../../shaders/bevy/host.wgsl");
const VERTEX: &str = include_str!("../../../shaders/bevy/vertex.wgsl");
const FRAGMENT: &str = include_str!("../../../shaders/bevy/fragment.wgsl");
const PREPASS: &str = include_str!("../../../shaders/bevy/prepass.wgsl");
const SCREEN: &str = include_str!("../../../shaders/bevy/screen.wgsl");
const DEPTH: &str = include_str!("../../../shaders/bevy/depth.wgsl");

/// Position, normal, UV, colour, and the way to the eye.
const SHARED_VARYINGS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShaderPass {
    Main,
    /// Depth, normals, motion and shadows.
    Prepass,
}

pub(super) fn write(plan: &Plan, pass: ShaderPass) -> Result<String, Problem> {
    let program = plan.program;
    let flags = [("prepass", pass == ShaderPass::Prepass)];
    let own = Module::split(&plan.expand(HOST, &flags, &[]));
    let host = Module::new(reduced_items(program.material.is_reduced()).into_iter().chain(own), None);
    let mut linker = linker(program, Some(&host));
    let gradients = match plan.phase {
        Phase::Screen => GradientParams::Uniform,
        _ => GradientParams::UniformIf("BEVY_OWN_GRADIENTS"),
    };
    let core = Core::write_with(program, &mut linker, gradients);
    let spare_location = SHARED_VARYINGS + core.interface.varyings.len();
    let template = match pass {
        ShaderPass::Main if plan.phase == Phase::Screen => SCREEN.to_owned(),
        ShaderPass::Main => vertex_template(pass, spare_location) + FRAGMENT,
        ShaderPass::Prepass => vertex_template(pass, spare_location) + PREPASS,
    };
    // Bevy applies its own fog.
    let options = EntryOptions { fog: false, ..EntryOptions::of(program, true) };
    let entry = Entry::from_template(&template, &mut linker, &core.interface, &options);
    if let Some(binding) = entry.bindings.first() {
        let problem = Problem::error(format!("this reads the binding `{}`, which Bevy does not have", binding.name()));
        return Err(at_user_of(problem, program, binding.name()));
    }

    let mut text = format!("// {}: exported by Fogwire, for the material in mod.rs.\n\n", comment_text(&program.name));
    text += &plan.dialect.spell(&plan.expand(IMPORTS, &flags, &[]));
    text += &core.params.declaration(program);
    text += &declare_bindings(plan);
    let host = linker.take_text();
    text.extend([core.structs, core.functions, core.helpers, plan.dialect.spell((entry.text + &host).trim_end())]);
    Ok(text)
}

/// The shader that fills the copy of the depth.
pub(super) fn depth(plan: &Plan) -> String {
    plan.dialect.spell(DEPTH)
}

/// Plain WGSL in every version of Bevy.
pub(super) fn bloom() -> String {
    let passes = link_post(&["cover", "bright", "shrink", "grow"]);
    format!("// Bloom, as Fogwire's viewport does it. Each fragment entry point is one full-screen pass.\n\n{passes}")
}

fn vertex_template(pass: ShaderPass, spare_location: usize) -> String {
    let mut parts = VERTEX.split("#if prepass\n");
    let mut template = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (only_prepass, rest) = part.split_once("#endif // prepass\n").expect("the template closes each");
        template.extend((pass == ShaderPass::Prepass).then_some(only_prepass));
        template += rest;
    }
    const SPARE: &str = "@location($spare_location)";
    for location in (spare_location..).take(template.matches(SPARE).count()) {
        template = template.replacen(SPARE, &format!("@location({location})"), 1);
    }
    template
}

fn declare_bindings(plan: &Plan) -> String {
    // A screen graph has only the view's group before its own.
    let group = if plan.phase == Phase::Screen { Group::Index(1) } else { plan.dialect.material_group() };
    let mut text = plan.dialect.spell(&plan.expand(BINDINGS, &[], &[("group", &group.to_string())]));
    if !plan.shader.params.fields.is_empty() {
        text += &format!("{group} @binding({}) var<uniform> params: Params;\n", layout::PARAMS);
    }
    for field in &plan.fields {
        let Some(image) = field.image() else { continue };
        let ty = if image.is_volume { "texture_3d<f32>" } else { "texture_2d<f32>" };
        text += &format!("{group} @binding({}) var {}: {ty};\n", field.binding, image.texture);
        text += &format!("{group} @binding({}) var {}: sampler;\n", field.binding + 1, image.sampler);
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}
