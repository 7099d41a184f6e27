//! The functions that compute a graph. They have no bindings of their own, so every target can share them.
//!
//! They take the struct `Inputs` and their images as arguments, read the variable `params`, and call `host_`
//! functions for what they look up elsewhere in the scene.

use super::body::{Body, NodeLine, Output, Scope};
use super::calls::Calls;
use super::gradients::{GradientLookup, GradientParams};
use super::interface::{Interface, Varying};
use super::names::{Names, free_name};
use crate::base::{Name, Problem};
use crate::codegen::bindings::{Image, MaterialBinding};
use crate::codegen::link::link_callees;
use crate::codegen::params::ParamLayout;
use crate::compile::{Program, Schedule};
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
    /// See [`Interface::structs`].
    pub structs: String,
    /// The fragment function, and the vertex function if there is one.
    pub functions: String,
    /// The node functions that they call. What those use of the host is still in the linker.
    pub helpers: String,
    /// The lines of `functions` that nodes wrote.
    pub(super) node_lines: Vec<NodeLine>,
}

/// The first line of a core function.
struct Heading<'a> {
    name: Name,
    /// `fragment` or `vertex`.
    stage: &'a str,
    takes_inputs: bool,
    returns: &'a str,
}

impl Core {
    pub fn write(program: &Program, linker: &mut Linker) -> Core {
        Core::write_with(program, linker, GradientParams::Uniform)
    }

    pub fn write_with(program: &Program, linker: &mut Linker, gradient_params: GradientParams) -> Core {
        let mut top_level = Namer::default();
        let names = Names::new(program, gradient_params, &mut top_level, linker);
        let mut calls = Calls::default();
        calls.link(program, &program.fragment, &names, &mut top_level, linker);
        calls.link(program, &program.vertex, &names, &mut top_level, linker);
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

        let scope = Scope { program, schedule: &program.fragment, calls: &calls, names: &names };
        let heading = Heading {
            name: free_name(&mut top_level, linker, &format!("{stem}_fragment")),
            stage: "fragment",
            takes_inputs: !interface.fragment_inputs.is_empty() || !interface.varyings.is_empty(),
            returns: color_type(program),
        };
        interface.fragment_call = heading.write(scope, &mut output.text);
        return_color(program, Body::write(scope, locals.clone(), &mut output));

        if !program.vertex.is_empty() {
            let scope = Scope { schedule: &program.vertex, ..scope };
            let heading = Heading {
                name: free_name(&mut top_level, linker, &format!("{stem}_vertex")),
                stage: "vertex",
                takes_inputs: !interface.vertex_inputs.is_empty(),
                returns: "VertexResult",
            };
            interface.vertex_call = Some(heading.write(scope, &mut output.text));
            let mut body = Body::write(scope, locals, &mut output);
            let values: Vec<Name> =
                program.vertex_roots(&program.fragment).into_iter().map(|id| body.atom(id)).collect();
            body.statement(None, &["return VertexResult(", &values.join(", "), ");\n}\n"]);
        }

        calls.frozen.sort_unstable();
        calls.frozen.dedup();
        Core {
            gradient_lookups: calls.lookups,
            frozen_gradients: calls.frozen,
            helpers: linker.take_text_if(|item| !Library::builtin().is_host(item)),
            structs: interface.structs(linker),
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

impl Heading<'_> {
    /// Opens the function at the end of `text`, and gives the expression that calls it.
    fn write(&self, Scope { program, schedule, names, .. }: Scope, text: &mut String) -> String {
        let Heading { name, stage, takes_inputs, returns } = self;
        let mut params = Vec::from_iter(takes_inputs.then_some(("in", "Inputs")));
        for image in program.image_slots([schedule]).into_iter().map(|slot| names.image(slot)) {
            params.extend([(image.texture.as_str(), image.ty().wgsl()), (image.sampler.as_str(), "sampler")]);
        }
        let declared: Vec<_> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let declared =
            if params.len() > 3 { format!("\n    {},\n", declared.join(",\n    ")) } else { declared.join(", ") };
        if !program.is_live {
            *text += &format!("// {}, for one {stage}.\n", comment_text(&program.name));
        }
        *text += &format!("fn {name}({declared}) -> {returns} {{\n");
        let arguments: Vec<&str> = params.iter().map(|(name, _)| *name).collect();
        format!("{name}({})", arguments.join(", "))
    }
}

/// The fields of `Inputs` that one stage reads.
fn inputs_of(program: &Program, schedule: &Schedule) -> Vec<Name> {
    link_callees(program, program.callees_of([schedule])).inputs()
}

fn color_type(program: &Program) -> &'static str {
    if program.material.lit { "Surface" } else { "vec4f" }
}

fn return_color(program: &Program, mut body: Body) {
    let outputs = &program.outputs;
    let mut alpha = match outputs.alpha {
        Some(id) if let Some([alpha, ..]) = body.constant(id) => float_literal(alpha.clamp(0.0, 1.0)),
        Some(id) => format_smolstr!("saturate({})", body.atom(id)),
        None => "1.0".into(),
    };
    if let Some(clip) = outputs.alpha_clip {
        // Before it is held to 0..1, so that a threshold of 0 clips what is negative.
        let unclamped = outputs.alpha.map_or("1.0".into(), |id| body.atom(id));
        body.statement(None, &["if ", &unclamped, " < ", &body.atom(clip), " { discard; }"]);
    }
    if program.material.blend == Blend::Opaque {
        alpha = "1.0".into();
    }
    let mut values = vec![body.atom(outputs.color), alpha];
    values.extend(outputs.surface.iter().map(|(_, id)| body.atom(*id)));
    let value = match program.probe_width {
        Some(_) => values.swap_remove(0).to_string(),
        None => format!("{}({})", color_type(program), values.join(", ")),
    };
    body.statement(None, &["return ", &value, ";\n}\n"]);
}
