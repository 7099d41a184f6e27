//! The functions of one shader stage: the graph's own, and one for each part that `at` evaluates more than once.

use super::body::{Body, Scope};
use super::calls::{Calls, FormIndices, Linking};
use super::expression::Precedence;
use super::names::{Names, free_name};
use super::output::Output;
use crate::base::Name;
use crate::compile::{Id, Outlined, Program, Schedule};
use crate::wgsl::{Namer, number_type};

/// A heading with more has each parameter on a line of its own.
const MOST_PARAMETERS_IN_LINE: usize = 3;

pub struct Stage<'a> {
    outlined: Outlined<'a>,
    /// The values that its function ends with, each as often as it is written there.
    pub roots: Vec<Id>,
    guarded: Vec<Id>,
    forms: FormIndices,
    /// The name and forms of each part.
    parts: Vec<(Name, FormIndices)>,
}

impl<'a> Stage<'a> {
    pub fn link(
        program: &'a Program,
        schedule: &'a Schedule,
        roots: Vec<Id>,
        calls: &mut Calls,
        linking: &mut Linking,
    ) -> Self {
        let outlined = program.outline(schedule, &roots);
        let mut names = Vec::new();
        let mut part_forms = Vec::new();
        for part in &outlined.parts {
            let name =
                free_name(linking.top_level, linking.linker, &format!("{}_at", outlined.program[part.result].label));
            part_forms.push(calls.add_part(part, &name, linking.names));
            names.push(name);
        }
        let mut link = |schedule| calls.link(&outlined.program, schedule, &part_forms, linking);
        let forms = link(&outlined.schedule);
        let parts = names.into_iter().zip(&outlined.parts).map(|(name, part)| (name, link(&part.schedule))).collect();
        Stage { guarded: program.loops_to_guard(schedule), outlined, roots, forms, parts }
    }

    /// Writes the function's body after its heading, and then the parts. `result` gives what it returns.
    pub fn write(
        &self,
        calls: &Calls,
        names: &Names,
        locals: &Namer,
        output: &mut Output,
        result: impl FnOnce(&mut Body) -> String,
    ) {
        let program = &*self.outlined.program;
        let scope = Scope {
            program,
            schedule: &self.outlined.schedule,
            calls,
            forms: &self.forms,
            names,
            roots: &self.roots,
            parameters: &[],
            guarded: &self.guarded,
        };
        write_body(scope, locals.clone(), output, result);

        for (part, (name, forms)) in self.outlined.parts.iter().zip(&self.parts) {
            let mut namer = locals.clone();
            let parameters: Vec<Name> = part.parameters.iter().map(|id| namer.name(&program[*id].label)).collect();
            let types = part.parameters.iter().map(|id| number_type(program[*id].width()));
            let heading = Heading {
                name: name.clone(),
                comment: None,
                takes_inputs: part.reads_inputs,
                parameters: &parameters.iter().map(Name::as_str).zip(types).collect::<Vec<_>>(),
                images: &part.images,
                returns: number_type(program[part.result].width()),
            };
            heading.write(names, output);
            let roots = &[part.result];
            let scope =
                Scope { schedule: &part.schedule, forms, roots, parameters: &parameters, guarded: &[], ..scope };
            write_body(scope, namer, output, |body| body.value(part.result, Precedence::Logic).into());
        }
    }
}

fn write_body(scope: Scope, namer: Namer, output: &mut Output, result: impl FnOnce(&mut Body) -> String) {
    let mut body = Body::write(scope, namer, output);
    let result = result(&mut body);
    body.statement(None, &["return ", &result, ";"]);
    output.push_lines("}\n\n");
}

/// The first line of a function.
pub struct Heading<'a> {
    pub name: Name,
    pub comment: Option<String>,
    pub takes_inputs: bool,
    /// Name and type.
    pub parameters: &'a [(&'a str, &'a str)],
    /// Their slots.
    pub images: &'a [usize],
    pub returns: &'a str,
}

impl Heading<'_> {
    /// Opens the function at the end of the output, and gives a call with each parameter's name as its argument.
    pub fn write(&self, names: &Names, output: &mut Output) -> String {
        let Heading { name, returns, .. } = self;
        let mut params = Vec::from_iter(self.takes_inputs.then_some(("in", "Inputs")));
        params.extend(self.parameters);
        for image in self.images.iter().map(|slot| names.image(*slot)) {
            params.extend([(image.texture.as_str(), image.ty().wgsl()), (image.sampler.as_str(), "sampler")]);
        }
        let declared: Vec<_> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let declared = if params.len() > MOST_PARAMETERS_IN_LINE {
            format!("\n    {},\n", declared.join(",\n    "))
        } else {
            declared.join(", ")
        };
        if let Some(comment) = &self.comment {
            output.push_lines(&format!("// {comment}\n"));
        }
        output.push_lines(&format!("fn {name}({declared}) -> {returns} {{\n"));
        let arguments: Vec<&str> = params.iter().map(|(name, _)| *name).collect();
        format!("{name}({})", arguments.join(", "))
    }
}
