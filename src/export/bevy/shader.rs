//! The core functions inside the entry points and host of `shaders/bevy`.

use super::plan::Plan;
use crate::base::Problem;
use crate::codegen::{Core, Entry, EntryOptions, at_user_of, declare_bindings, linker};
use crate::document::Blend;
use crate::wgsl::{Module, comment_text, expand};

const IMPORTS: &str = include_str!("../../../shaders/bevy/imports.wgsl");
const HOST: &str = include_str!("../../../shaders/bevy/host.wgsl");
const VERTEX: &str = include_str!("../../../shaders/bevy/vertex.wgsl");
const FRAGMENT: &str = include_str!("../../../shaders/bevy/fragment.wgsl");
const PREPASS: &str = include_str!("../../../shaders/bevy/prepass.wgsl");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShaderPass {
    Main,
    /// Depth, normals, motion and shadows.
    Prepass,
}

pub(super) fn write(plan: &Plan, pass: ShaderPass) -> Result<String, Problem> {
    let is_prepass = pass == ShaderPass::Prepass;
    let program = plan.program;
    let is_set = |flag: &str| match flag {
        "prepass" => is_prepass,
        "bounds" => plan.bounds_binding.is_some(),
        "additive" => program.material.blend == Blend::Additive,
        "premultiplied" => program.material.blend == Blend::Premultiplied,
        "multiply" => program.material.blend == Blend::Multiply,
        "covers" => matches!(program.material.blend, Blend::Opaque | Blend::Alpha),
        _ => flag == "fog" && program.material.fog,
    };
    let host = Module::parse(&expand(HOST, is_set, &[]));
    let mut linker = linker(program, Some(&host));
    let core = Core::write(program, &mut linker);
    let template = [VERTEX, if is_prepass { PREPASS } else { FRAGMENT }].concat();
    // Bevy applies its own fog.
    let options = EntryOptions { fog: false, ..EntryOptions::of(program, true) };
    let entry = Entry::from_template(&template, &mut linker, &core.interface, &options);
    if let Some(binding) = entry.bindings.first() {
        let problem = Problem::error(format!("this reads the binding `{}`, which Bevy does not have", binding.name()));
        return Err(at_user_of(problem, program, binding.name()));
    }

    let group = plan.dialect.material_group();
    let mut declared = declare_bindings(group, &core.bindings(), &core.images);
    if let Some(binding) = plan.bounds_binding {
        declared +=
            "// The mesh's box, in its own space.\nstruct BevyBounds {\n    low: vec3f,\n    high: vec3f,\n}\n\n";
        declared += &format!("{group} @binding({binding}) var<uniform> bevy_bounds: BevyBounds;\n\n");
    }
    let mut text = format!("// {}: exported by Fogwire, for the material in mod.rs.\n\n", comment_text(&program.name));
    text.extend([plan.dialect.spell(&expand(IMPORTS, is_set, &[])), core.params.declaration(program)]);
    text += &declared;
    let host = linker.take_text();
    text.extend([core.structs, core.functions, core.helpers, plan.dialect.spell((entry.text + &host).trim_end())]);
    Ok(text)
}
