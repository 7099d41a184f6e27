//! The functions that compute a graph. They have no bindings of their own, so every target can share them.
//!
//! They take the struct `Inputs` and their images as arguments, read the variable `params`, and call `host_`
//! functions for what they look up elsewhere in the scene.

use super::body::Body;
use super::calls::{Calls, Linking};
use super::expression::Precedence;
use super::file_names::shorten_file_names;
use super::gradients::{GradientLookup, GradientParams};
use super::interface::{Interface, Varying};
use super::names::{Names, free_name};
use super::output::{NodeLine, Output};
use super::shortcuts::is_saturated;
use super::stage::{Heading, Stage};
use crate::base::{Name, Problem};
use crate::codegen::bindings::{Image, MaterialBinding};
use crate::codegen::link::link_callees;
use crate::codegen::params::ParamLayout;
use crate::compile::{Callee, Id, Program, Schedule};
use crate::document::Blend;
use crate::library::Library;
use crate::wgsl::{Linker, Namer, Variant, comment_text, float_literal, snake_case};
use smol_str::format_smolstr;

/// The variables that a core function reads without declaring them.
const OUTER_VARIABLES: [&str; 4] = ["in", "params", "values", "gradients"];

pub struct Core {
    pub interface: Interface,
    pub params: ParamLayout,
    pub images: Vec<Image>,
    /// Under [`GradientParams::Lookup`], the functions that the target must define.
    pub gradient_lookups: Vec<GradientLookup>,
    /// Under [`GradientParams::Lookup`], the slots of the parameters that a user's function gets the default of.
    pub frozen_gradients: Vec<usize>,
    /// [`Interface::structs`], and the structs, constants and variables of the `helpers`.
    pub structs: String,
    /// The fragment function, and the vertex function if there is one, each with its parts after it.
    pub functions: String,
    /// The node functions that they call. What those use of the host is still in the linker.
    pub helpers: String,
    /// The lines of `functions` that nodes wrote.
    pub(super) node_lines: Vec<NodeLine>,
}

impl Core {
    pub fn write(program: &Program, linker: &mut Linker) -> Core {
        Core::write_with(program, linker, GradientParams::Uniform)
    }

    pub fn write_with(program: &Program, linker: &mut Linker, gradient_params: GradientParams) -> Core {
        let mut top_level = Namer::default();
        let names = Names::new(program, gradient_params, &mut top_level, linker);
        let mut calls = Calls::new(program);
        let mut linking = Linking { names: &names, top_level: &mut top_level, linker };
        let fragment = Stage::link(program, &program.fragment, fragment_roots(program), &mut calls, &mut linking);
        let vertex_roots = program.vertex_roots(&program.fragment);
        let vertex = (!program.vertex.is_empty())
            .then(|| Stage::link(program, &program.vertex, vertex_roots, &mut calls, &mut linking));
        // A variable may hide any top-level name that the function does not use.
        let mut locals = top_level.clone();
        for name in linker.names().iter().map(Name::as_str).chain(OUTER_VARIABLES) {
            locals.reserve(name);
        }
        if program.material.lit {
            linker.require("Surface", Variant::PLAIN);
        }
        if !program.is_live && names.params.has_gradients() {
            linker.require("Gradient", Variant::PLAIN);
        }

        let varying = |&id| Varying { name: names.varyings[&id].clone(), width: program[id].width() };
        let mut interface = Interface {
            varyings: program.fragment.varyings.iter().map(varying).collect(),
            has_offset: program.outputs.offset.is_some(),
            ..Interface::default()
        };
        if program.vertex.is_empty() {
            interface.fragment_inputs = linker.inputs();
        } else {
            interface.fragment_inputs = inputs_of(program, &program.fragment);
            interface.vertex_inputs = inputs_of(program, &program.vertex);
        }
        let stem = snake_case(if program.is_live { "graph" } else { &program.name });
        let mut output = Output::default();
        let images_of = |schedule| if names.images.is_empty() { Vec::new() } else { program.image_slots([schedule]) };
        let comment =
            |stage: &str| (!program.is_live).then(|| format!("{}, for one {stage}.", comment_text(&program.name)));

        let heading = Heading {
            name: free_name(&mut top_level, linker, &format!("{stem}_fragment")),
            comment: comment("fragment"),
            takes_inputs: !interface.fragment_inputs.is_empty() || !interface.varyings.is_empty(),
            parameters: &[],
            images: &images_of(&program.fragment),
            returns: color_type(program),
        };
        interface.fragment_call = heading.write(&names, &mut output);
        fragment.write(&calls, &names, &locals, &mut output, |body| return_color(program, body));

        if let Some(vertex) = &vertex {
            let heading = Heading {
                name: free_name(&mut top_level, linker, &format!("{stem}_vertex")),
                comment: comment("vertex"),
                takes_inputs: !interface.vertex_inputs.is_empty(),
                parameters: &[],
                images: &images_of(&program.vertex),
                returns: "VertexResult",
            };
            interface.vertex_call = Some(heading.write(&names, &mut output));
            vertex.write(&calls, &names, &locals, &mut output, |body| {
                let values: Vec<Name> = vertex.roots.iter().map(|id| body.value(*id, Precedence::Logic)).collect();
                format!("VertexResult({})", values.join(", "))
            });
        }

        let mut helpers = linker.take_sections_if(|item| !Library::builtin().is_host(item));
        let mut structs = interface.structs(linker) + &helpers.declarations();
        let is_from_file = |callee: &Callee| callee.function.module.is_some() && !callee.function.is_typed;
        if !program.is_live && program.callees.iter().any(is_from_file) {
            shorten_file_names([&mut structs, &mut output.text, &mut helpers.functions], linker);
        }
        calls.frozen.sort_unstable();
        calls.frozen.dedup();
        Core {
            gradient_lookups: calls.lookups,
            frozen_gradients: calls.frozen,
            structs,
            helpers: helpers.functions,
            interface,
            params: names.params,
            images: names.images,
            functions: output.text,
            node_lines: output.node_lines,
        }
    }

    /// A warning at each of the `frozen_gradients`.
    pub fn frozen_warnings(&self, program: &Program) -> Vec<Problem> {
        let warning = Problem::warning("a custom node reads this parameter's stops, and will always get the default's")
            .with_help("sample it with `gradient_sample` or `curve_sample`, and give the node the result");
        self.frozen_gradients.iter().map(|slot| program.at_slot(warning.clone(), *slot)).collect()
    }

    /// The material's group in an export.
    pub fn bindings(&self) -> Vec<MaterialBinding> {
        MaterialBinding::list((!self.params.fields.is_empty()).then_some(MaterialBinding::Params), &self.images)
    }
}

/// The fields of `Inputs` that one stage reads.
fn inputs_of(program: &Program, schedule: &Schedule) -> Vec<Name> {
    link_callees(program, program.callees_of([schedule])).inputs()
}

fn color_type(program: &Program) -> &'static str {
    if program.material.lit { "Surface" } else { "vec4f" }
}

/// The values that [`return_color`] writes, each as often as it does.
fn fragment_roots(program: &Program) -> Vec<Id> {
    let outputs = &program.outputs;
    let is_written_twice = outputs.alpha_clip.is_some() && program.material.blend != Blend::Opaque;
    outputs.fragment_roots().into_iter().chain(outputs.alpha.filter(|_| is_written_twice)).collect()
}

fn return_color(program: &Program, body: &mut Body) -> String {
    let outputs = &program.outputs;
    if let Some(clip) = outputs.alpha_clip {
        // Before it is held to 0..1, so that a threshold of 0 clips what is negative.
        let unclamped = outputs.alpha.map_or("1.0".into(), |id| body.value(id, Precedence::Sum));
        let clip = body.value(clip, Precedence::Sum);
        body.statement(None, &["if ", &unclamped, " < ", &clip, " { discard; }"]);
    }
    let color = body.value(outputs.color, Precedence::Logic);
    if program.probe_width.is_some() {
        return color.into();
    }
    let alpha = match outputs.alpha.filter(|_| program.material.blend != Blend::Opaque) {
        Some(id) if let Some([alpha, ..]) = program.constant(id) => float_literal(alpha.clamp(0.0, 1.0)),
        Some(id) if is_saturated(program, id) => body.value(id, Precedence::Logic),
        Some(id) => format_smolstr!("saturate({})", body.value(id, Precedence::Logic)),
        None => "1.0".into(),
    };
    let mut values = vec![color, alpha];
    values.extend(outputs.surface.iter().map(|(_, id)| body.value(*id, Precedence::Logic)));
    format!("{}({})", color_type(program), values.join(", "))
}
