//! A graph as plain WGSL functions with no bindings, for pasting into another shader.

use super::core::Core;
use crate::base::value::MAX_STOPS;
use crate::base::{Problem, Value};
use crate::codegen::blame::at_user_of;
use crate::codegen::link::linker;
use crate::codegen::params::stops;
use crate::compile::Program;
use crate::document::Blend;
use crate::wgsl::{Module, comment_text, float_literal, number_type};
use std::borrow::Cow;

const LOOKUPS: &str = include_str!("../../../shaders/export/function.wgsl");

/// The text, and a warning for each lookup in the scene that is left for the user to answer.
pub fn function(program: &Program) -> Result<(String, Vec<Problem>), Problem> {
    // `params` is a private variable here, which WGSL does not take to be the same for every pixel.
    let mut program = Cow::Borrowed(program);
    if program.has_derivative_loops() {
        program.to_mut().schedule_outputs(|slot| !slot.is_param);
    }
    let program = &*program;
    let lookups = Module::parse(LOOKUPS);
    let mut linker = linker(program, Some(&lookups));
    let core = Core::write(program, &mut linker);
    let rest = linker.take();
    if let Some((name, _)) = rest.iter().find(|(name, _)| linker.item(name).is_some_and(|item| item.is_binding)) {
        let problem = Problem::error(format!("this reads the binding `{name}`, which a plain function cannot have"));
        return Err(at_user_of(problem, program, name));
    }
    let warnings = rest.iter().filter(|(name, _)| lookups.items.contains_key(name)).map(|(name, _)| {
        let problem = Problem::warning(format!("this calls `{name}`, which answers as an empty scene would"));
        at_user_of(problem.with_help("give that function your engine's answer"), program, name)
    });

    let gives = match program.material.blend {
        _ if program.material.lit => "the surface to light",
        Blend::Premultiplied => "linear RGBA, premultiplied",
        _ => "linear RGBA, not premultiplied",
    };
    let mut text = format!("// {}: exported by Fogwire, with no bindings.\n//\n", comment_text(&program.name));
    text += &format!("// Fragment shader: {} gives {gives}.\n", core.interface.fragment_call);
    text.extend(core.interface.vertex_call.iter().map(|call| format!("// Vertex shader: {call}.\n")));
    text += "\n";
    if !core.params.fields.is_empty() {
        text += &core.params.declaration(program);
        text += "// The defaults. Assign to it before the call, or make it a uniform.\n";
        text += "var<private> params: Params = Params(\n";
        let values = core.params.fields.iter().map(|field| literal(&program.slots[field.slot].value));
        text.extend(values.map(|value| format!("    {value},\n")));
        text += ");\n\n";
    }
    text.extend([core.structs, core.functions, core.helpers]);
    text.extend(rest.iter().flat_map(|(_, item)| [item, "\n\n"]));
    Ok((text.trim_end().to_owned() + "\n", warnings.collect()))
}

fn literal(value: &Value) -> String {
    let Some(stops) = stops(value) else { return number(value.components()) };
    let used: String =
        stops.iter().map(|(at, color)| format!("        Stop({}, {}),\n", number(color), number(&[*at]))).collect();
    let unused = vec!["Stop()"; MAX_STOPS - stops.len()].join(", ");
    format!("Gradient({}u, array<Stop, {MAX_STOPS}>(\n{used}        {unused}\n    ))", stops.len())
}

fn number(components: &[f32]) -> String {
    let listed = components.iter().copied().map(float_literal).collect::<Vec<_>>().join(", ");
    if components.len() == 1 { listed } else { format!("{}({listed})", number_type(components.len() as u8)) }
}
