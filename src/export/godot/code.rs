//! A program's functions in Godot's language, and the uniforms and varyings that they read.

use super::columns::{COLUMN_VARYINGS, MATRIX, with_columns};
use super::ramp::Ramp;
use super::scene_uniforms::SCENE_UNIFORMS;
use super::stages::{INPUT_VARYINGS, StageOptions, Stages, with_ending};
use super::uniforms::{GlobalNamer, Uniform};
use crate::base::{Name, Problem, Value};
use crate::codegen::{Core, GradientParams, HostBinding, Language, PrintOptions, at_user_of, linker, print};
use crate::compile::Program;
use crate::wgsl::{Linker, Module, TokenKind, Variant, code_tokens, number_type, tokens};
use rustc_hash::FxHashSet;

const HOST: &str = include_str!("../../../shaders/godot/host.wgsl");
pub const EXTERNS: &str = include_str!("../../../shaders/godot/externs.wgsl");

/// The names that the stages and `helpers.gdshaderinc` declare.
const OWN_NAMES: [&str; 9] =
    ["vertex", "fragment", "result", "stretch", "visibility", "behind", "source_value", "params", "main"];

pub struct Code {
    pub functions: String,
    pub uniforms: Vec<Uniform>,
    /// The declarations of the varyings.
    pub varyings: String,
    pub has_vertex: bool,
    pub warnings: Vec<Problem>,
}

impl Code {
    /// `other_values` gives those that objects and presets have for a slot, in place of its default.
    pub fn new<'a>(
        program: &'a Program,
        options: StageOptions,
        other_values: impl Fn(usize) -> Vec<&'a Value>,
    ) -> Result<Code, Problem> {
        let host = Module::parse(HOST);
        let mut linker = linker(program, Some(&host));
        let core = Core::write_with(program, &mut linker, GradientParams::Lookup);
        let mut ramps = Vec::new();
        let mut lookups = String::new();
        for lookup in &core.gradient_lookups {
            let ramp = Ramp::new(&[vec![&program.slots[lookup.slot].value], other_values(lookup.slot)].concat());
            let locals = ["t".into(), "texel".into()];
            lookups += &linker.rewrite(&ramp.function(lookup), &locals, Variant::PLAIN);
            ramps.push(ramp);
        }

        let mut externs = EXTERNS.to_owned();
        externs.extend(SCENE_UNIFORMS.iter().map(|uniform| uniform.as_extern()));
        externs.extend(INPUT_VARYINGS.map(|(name, ty, _)| format!("@builtin var {name}: {ty};\n")));
        externs.extend(COLUMN_VARYINGS.map(|name| format!("@builtin var {name}: vec3f;\n")));
        let mut source = [&core.structs, &core.functions, &lookups, &core.helpers].map(String::as_str).concat();
        let taken: FxHashSet<Name> = declared_names(&externs).chain(declared_names(&source)).collect();
        let mut namer =
            GlobalNamer::new(|name| taken.contains(name) || OWN_NAMES.contains(&name) || is_helper(name, &linker));
        let uniforms = Uniform::list(program, &core, &ramps, &mut namer);
        externs.extend(uniforms.iter().map(|uniform| uniform.as_extern(program)));
        let mut varying_names = Vec::new();
        let mut varyings = String::new();
        for varying in &core.interface.varyings {
            let name = namer.name(&format!("v_{}", varying.name));
            externs += &format!("@builtin var {name}: {};\n", number_type(varying.width));
            varyings += &format!("varying {} {name};\n", Language::Godot.number_type(varying.width));
            varying_names.push(name);
        }

        let stages = Stages::write(program, &core.interface, &varying_names, options)?;
        source += &stages.link(&mut linker);
        source += &linker.take_text();
        if let Some(binding) = HostBinding::ALL.into_iter().find(|binding| is_bound(*binding, &linker)) {
            let message = format!("this reads the binding `{}`, which Godot does not have", binding.name());
            return Err(at_user_of(Problem::error(message), program, binding.name()));
        }

        let aliases: Vec<_> = uniforms.iter().map(|uniform| uniform.alias(program)).collect();
        let calls = [&core.interface.fragment_call].into_iter().chain(&core.interface.vertex_call);
        let mut inline: Vec<&str> = calls.filter_map(|call| call.split('(').next()).collect();
        // Once no function takes `Inputs`, they are plain variables.
        inline.extend(short_readers_of_inputs(&core.helpers));
        inline.push("surface_tangent");
        let mut reserved = Vec::new();
        if program.is_screen() {
            // It also runs as GLSL.
            let words = code_tokens(&source).into_iter().filter(|token| token.kind == TokenKind::Word);
            reserved.extend(words.map(|token| token.text).filter(|word| Language::Glsl.is_reserved(word)));
        }
        let roots: &[&str] = if stages.has_vertex { &["vertex", "fragment"] } else { &["fragment"] };
        let options = PrintOptions {
            externs: &externs,
            aliases: &aliases,
            inline: &inline,
            reserved: &reserved,
            ..PrintOptions::new(Language::Godot, roots)
        };
        let printed = print(&source, &options).map_err(|unsupported| unsupported.blame(program))?;
        let mut functions = with_ending(program, &printed.text());
        let mut passed = Vec::from_iter(INPUT_VARYINGS.into_iter().filter(|(name, ..)| printed.uses(name)));
        if let Some((narrowed, columns)) = with_columns(&functions) {
            functions = narrowed;
            passed.retain(|(name, ..)| *name != MATRIX);
            varyings.extend(columns.into_iter().map(|name| format!("varying flat vec3 {name};\n")));
        }
        varyings.extend(passed.into_iter().map(|(name, _, ty)| format!("varying {ty} {name};\n")));
        let warnings = core.frozen_warnings(program);
        Ok(Code { functions, uniforms, varyings, has_vertex: stages.has_vertex, warnings })
    }

    pub fn uses(&self, name: &str) -> bool {
        tokens(&self.functions).any(|token| token.kind == TokenKind::Word && token.text == name)
    }
}

/// The functions that take `Inputs` and have only one or two statements.
fn short_readers_of_inputs(helpers: &str) -> impl Iterator<Item = &str> {
    helpers.split("\nfn ").filter_map(|function| {
        let (name, rest) = function.split_once("(in: Inputs")?;
        (!name.contains(' ') && rest.split("\n\n").next()?.matches(';').count() <= 2).then_some(name)
    })
}

/// The names after `fn` and `const`, and after `var` in externs.
fn declared_names(wgsl: &str) -> impl Iterator<Item = Name> {
    let top_level = wgsl.lines().map(|line| line.trim_start_matches("@builtin "));
    let declarations =
        top_level.filter_map(|line| ["fn ", "const ", "var "].iter().find_map(|it| line.strip_prefix(it)));
    declarations.filter_map(|rest| Some(rest.split(['(', ':', ' ']).next()?.into()))
}

/// Whether the stages may yet link something of this name.
fn is_helper(name: &str, linker: &Linker) -> bool {
    linker.item(name).is_some_and(|item| !item.is_binding) || name == HostBinding::SceneSampler.name()
}

/// The sampler is only named, since Godot's textures have their own.
fn is_bound(binding: HostBinding, linker: &Linker) -> bool {
    binding != HostBinding::SceneSampler && linker.names().contains(binding.name())
}
