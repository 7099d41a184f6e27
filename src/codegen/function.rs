//! A graph as plain functions with no bindings, for pasting into another shader.
//!
//! Every top-level name starts with the graph's, so that several graphs can share a shader.

use super::bindings::Image;
use super::blame::at_user_of;
use super::link::linker;
use super::params::stops;
use super::print::{Language, PrintOptions, PrintedRoot, print};
use super::requirements::ShaderRequirements;
use super::wgsl::core::Core;
use super::wgsl::header::{describe_image, describe_sampler, render_state};
use crate::base::value::MAX_STOPS;
use crate::base::{Problem, Value};
use crate::compile::Program;
use crate::document::Blend;
use crate::wgsl::{Module, snake_case};
use std::borrow::Cow;

const LOOKUPS: &str = include_str!("../../shaders/export/function.wgsl");

pub struct Function<'a> {
    program: Cow<'a, Program>,
    core: Core,
    /// What `core` uses of the host.
    host: String,
    prefix: String,
    /// One for each lookup in the scene that is left for the user to answer.
    pub warnings: Vec<Problem>,
}

impl<'a> Function<'a> {
    pub fn new(program: &'a Program) -> Result<Function<'a>, Problem> {
        // `params` is no uniform here, so WGSL does not take it to be the same for every pixel.
        let mut program = Cow::Borrowed(program);
        if program.has_derivative_loops() {
            program.to_mut().schedule_outputs(|slot| !slot.is_param);
        }
        let prefix = format!("{}_", snake_case(&program.name).trim_end_matches('_'));
        let lookups = Module::parse(LOOKUPS);
        let mut linker = linker(&program, Some(&lookups));
        let core = Core::write(&program, &mut linker);
        let host = linker.take();
        if let Some((name, _)) = host.iter().find(|(name, _)| linker.item(name).is_some_and(|item| item.is_binding)) {
            let problem =
                Problem::error(format!("this reads the binding `{name}`, which a plain function cannot have"));
            return Err(at_user_of(problem, &program, name));
        }
        let warnings = host.iter().filter(|(name, _)| lookups.items.contains_key(name)).map(|(name, _)| {
            let problem =
                Problem::warning(format!("this calls `{prefix}{name}`, which answers as an empty scene would"));
            at_user_of(problem.with_help("give that function your engine's answer"), &program, name)
        });
        let warnings = warnings.collect();
        let host = host.iter().flat_map(|(_, item)| [item, "\n\n"]).collect();
        Ok(Function { program, core, host, prefix, warnings })
    }

    /// The textures and volumes that it takes.
    pub fn images(&self) -> &[Image] {
        &self.core.images
    }

    /// `files` has the file that was written for each image, or is empty. GLSL is also ES 3.00 if it can be.
    pub fn text(&self, language: Language, files: &[String]) -> Result<String, Problem> {
        let portable = (language == Language::Glsl).then(|| self.text_in(Language::GlslEs, files).ok());
        portable.flatten().map_or_else(|| self.text_in(language, files), Ok)
    }

    fn text_in(&self, language: Language, files: &[String]) -> Result<String, Problem> {
        let Core { interface, params, structs, functions, helpers, .. } = &self.core;
        let calls = [&interface.fragment_call].into_iter().chain(&interface.vertex_call);
        let mut roots: Vec<&str> = calls.filter_map(|call| call.split('(').next()).collect();
        let mut wgsl = [params.declaration(&self.program).as_str(), structs, functions, helpers, &self.host].concat();

        // Unreal's Custom node takes HLSL inside a struct, which can hold no variable of the whole shader.
        let only_functions = language == Language::Hlsl;
        let defaults = format!("{}defaults", self.prefix);
        let values = params.fields.iter().map(|field| literal(&self.program.slots[field.slot].value));
        let values = values.collect::<Vec<_>>().join(", ");
        if only_functions && !values.is_empty() {
            wgsl += &format!("// The parameters' defaults.\nfn {defaults}() -> Params {{ return Params({values}); }}");
            roots.push(&defaults);
        } else if !values.is_empty() {
            wgsl += "// The defaults. Assign to it before the call, or make it a uniform.\n";
            wgsl += &format!("var<private> params = Params({values});");
        }
        let options = PrintOptions {
            prefix: &self.prefix,
            externs: if only_functions { "@argument var params: Params;" } else { "" },
            y_up: language.is_like_glsl(),
            only_functions,
            ..PrintOptions::new(language, &roots)
        };
        let printed = print(&wgsl, &options).map_err(|error| error.blame(&self.program))?;

        let mut text = String::new();
        for line in self.header(language, &printed.roots, files) {
            text += &(language.comment(&line) + "\n");
        }
        if language == Language::GlslEs {
            text += "\nprecision highp float;\nprecision highp int;\n";
        }
        Ok(text + "\n" + &printed.text())
    }

    fn header(&self, language: Language, roots: &[PrintedRoot], files: &[String]) -> Vec<String> {
        let program = &*self.program;
        let call = |root: &PrintedRoot| format!("{}({})", root.name, root.parameters.join(", "));
        let dialect = if language == Language::GlslEs { "GLSL 4.50 or ES 3.00" } else { language.label() };
        let gives = if program.material.lit { "the surface to light" } else { "linear RGBA" };
        let mut lines = vec![
            format!("{}: exported by Fogwire as {dialect}, with no bindings.", program.name),
            "Colours are linear, the world is right-handed with Y up, and UVs start at the top left.".into(),
            String::new(),
            format!("Fragment      {} gives {gives}", call(&roots[0])),
        ];
        if self.core.interface.vertex_call.is_some() {
            lines.push(format!("Vertex        {}; pass on each field that the inputs also have", call(&roots[1])));
        }
        let blend = match program.material.blend {
            Blend::Opaque => "none (opaque)",
            Blend::Alpha => "rgb * a + behind * (1 - a)",
            Blend::Premultiplied => "rgb + behind * (1 - a)",
            Blend::Additive => "rgb * a + behind; in an 8-bit target, multiply by a in the shader",
            Blend::Multiply => "behind * mix(1, rgb, a)",
        };
        lines.extend(render_state(program, ShaderRequirements::of(program).scene(), blend));
        for (at, image) in self.images().iter().enumerate() {
            let slot = &program.slots[image.slot];
            let described = describe_image(slot, files.get(at).map(String::as_str));
            let heading = if at == 0 { "Textures" } else { "" };
            lines.push(format!("{heading:14}{}: {described} {}", image.texture, describe_sampler(&slot.value)));
        }
        lines
    }
}

fn literal(value: &Value) -> String {
    let number = |components: &[f32]| Language::Wgsl.literal(components);
    let Some(stops) = stops(value) else { return number(value.components()) };
    let mut listed: Vec<String> =
        stops.iter().map(|(at, color)| format!("Stop({}, {})", number(color), number(&[*at]))).collect();
    listed.resize(MAX_STOPS, "Stop()".into());
    format!("Gradient({}u, array<Stop, {MAX_STOPS}>({}))", stops.len(), listed.join(", "))
}
