//! How each function is written at its uses: in place if it is typed on a node or is short, or else as a call.

use super::expression::{Expression, Floats, Piece};
use super::gradients::{GradientLookup, constant_function};
use super::modes::{Dropdown, Mode};
use super::names::{Names, free_name, vector_literal};
use super::shortcuts::{Call, Shortcut, op_of, shortcut_for};
use crate::base::{Name, Value};
use crate::codegen::params::stops;
use crate::compile::{Id, Op, Part, Program, Schedule};
use crate::library::{Argument, Cast, Function, Type};
use crate::wgsl::{
    BoundParam, Header, Item, Linker, Namer, RESTART_LOOPS, Token, TokenKind, Variant, call_arguments, closing_bracket,
    code_tokens, float_literal, snake_case, text_of, tokens,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// With constant arguments these are checked when the shader is compiled, and a graph's values may fail the check.
const CHECKED_BUILTINS: [&str; 3] = ["clamp", "smoothstep", "ldexp"];

/// A function of the library with more is called.
const MOST_OPERATIONS: usize = 2;

pub enum Form {
    /// An expression for each output.
    Inline(Vec<Expression>),
    /// An expression for the one output that is asked for.
    Whole(Expression),
    /// A call whose result has a field for each output.
    Struct(Expression),
}

impl Form {
    pub fn expression(&self, output: usize) -> &Expression {
        match self {
            Form::Inline(expressions) => &expressions[output],
            Form::Whole(expression) | Form::Struct(expression) => expression,
        }
    }
}

/// What decides how a call is written.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    callee: u32,
    /// See [`Variant::flat`].
    flat: bool,
    /// The slots of the gradients and curves that it is given.
    gradients: SmallVec<[usize; 2]>,
    shortcut: Option<Name>,
    /// The choice of its dropdown, if that is written in the code.
    mode: Option<Mode>,
}

/// For each instruction of one function that is a call, its index among the forms.
pub struct FormIndices(Vec<u32>);

/// What is the same for all uses of a callee.
#[derive(Clone, Copy)]
struct CalleeForms {
    shortcut: Option<Shortcut>,
    dropdown: Option<Dropdown>,
    /// The form where no shortcut applies, once it is known, for a callee that has only one, as most do.
    only: Option<u32>,
}

pub struct Calls {
    forms: Vec<Form>,
    indices: FxHashMap<Key, u32>,
    callees: Vec<Option<CalleeForms>>,
    pub lookups: Vec<GradientLookup>,
    /// The gradient and curve parameters that some function is given the default of.
    pub frozen: Vec<usize>,
}

/// What linking adds to.
pub struct Linking<'a, 'b> {
    pub names: &'a Names,
    pub top_level: &'a mut Namer,
    pub linker: &'a mut Linker<'b>,
}

impl Calls {
    pub fn new(program: &Program) -> Calls {
        let callees = vec![None; program.callees.len()];
        Calls { forms: Vec::new(), indices: FxHashMap::default(), callees, lookups: Vec::new(), frozen: Vec::new() }
    }

    /// Adds the call of a part, and gives its index among the forms.
    pub fn add_part(&mut self, part: &Part, name: &str, names: &Names) -> u32 {
        let inputs = part.reads_inputs.then_some(Argument::Inputs);
        let arguments = inputs.into_iter().chain((0..part.parameters.len()).map(Argument::Port)).map(Piece::argument);
        let images = part.images.iter().map(|slot| names.image(*slot));
        let images = images.map(|image| Piece::Text(format!("{}, {}", image.texture, image.sampler)));
        self.add(Form::Whole(Expression::call(name, arguments.chain(images))))
    }

    /// Links what a schedule calls. `parts` has the index of each part's form.
    pub fn link(
        &mut self,
        program: &Program,
        schedule: &Schedule,
        parts: &[u32],
        linking: &mut Linking,
    ) -> FormIndices {
        let mut indices = vec![0; program.instructions.len()];
        for id in schedule.instructions() {
            indices[id.index()] = match program[id].op {
                Op::Call { callee, output } => self.link_call(program, schedule, id, callee, output, linking),
                Op::Part { index, .. } => parts[index as usize],
                _ => continue,
            };
        }
        FormIndices(indices)
    }

    pub fn form(&self, indices: &FormIndices, id: Id) -> &Form {
        &self.forms[indices.0[id.index()] as usize]
    }

    fn add(&mut self, form: Form) -> u32 {
        self.forms.push(form);
        self.forms.len() as u32 - 1
    }

    fn link_call(
        &mut self,
        program: &Program,
        schedule: &Schedule,
        id: Id,
        callee: u32,
        output: u32,
        linking: &mut Linking,
    ) -> u32 {
        let function = &*program.callees[callee as usize].function;
        let instruction = &program[id];
        let known = *self.callees[callee as usize].get_or_insert_with(|| CalleeForms {
            shortcut: shortcut_for(function),
            dropdown: Dropdown::of(function),
            only: None,
        });
        let shortcut = known
            .shortcut
            .and_then(|shortcut| shortcut(Call { program, args: &instruction.args, output: output as usize }));
        if let (None, Some(only)) = (&shortcut, known.only) {
            return only;
        }
        let has_stops = |arg: &&Id| matches!(program[**arg].ty, Type::Gradient | Type::Curve);
        let gradients = instruction.args.iter().filter(has_stops).filter_map(|arg| program.slot_of(*arg)).collect();
        let mode =
            known.dropdown.and_then(|dropdown| dropdown.mode(program.constant(instruction.args[dropdown.input])?[0]));
        let key =
            Key { callee, flat: function.derivatives && schedule.is_flat(instruction), gradients, shortcut, mode };
        if let Some(index) = self.indices.get(&key) {
            return *index;
        }
        let form = self.new_form(program, id, &key, linking);
        let index = self.add(form);
        if key.gradients.is_empty() && key.shortcut.is_none() && !function.derivatives && known.dropdown.is_none() {
            self.callees[callee as usize] = Some(CalleeForms { only: Some(index), ..known });
        }
        self.indices.insert(key, index);
        index
    }

    fn new_form(&mut self, program: &Program, id: Id, key: &Key, linking: &mut Linking) -> Form {
        let callee = &program.callees[key.callee as usize];
        let function = &*callee.function;
        let variant = Variant { width: callee.width, flat: key.flat, blend: program.blend_at(id) };
        let linker = &mut *linking.linker;
        let (item, variant) = linker.resolve(&function.name, variant).expect("a node's function is in its module");
        let header = Header::parse(&item.text).expect("a node is a function");
        if function.has_open_loops {
            linker.require(RESTART_LOOPS, Variant::PLAIN);
        }
        if let Some(code) = &key.shortcut {
            let expression = expression(code, function, &header, variant, linker);
            // Its constants are known to be safe among themselves.
            let early = Vec::from_iter((!expression.early.is_empty()).then(|| expression.inputs.clone()));
            return Form::Whole(Expression { early, ..expression });
        }
        if let Some(mode) = key.mode
            && let Some(position) = function.arguments.iter().position(|own| *own == Argument::Port(mode.input))
            && let Some(name) = mode.link(item, position, variant, linker)
        {
            return call(function, &name, Some(mode.input));
        }
        if key.gradients.is_empty() {
            return inline(function, &header, variant, linker).unwrap_or_else(|| {
                call(function, &linker.require(&function.name, variant).expect("it was resolved"), None)
            });
        }
        call(function, &self.bind_gradients(program, function, (item, variant), &key.gradients, linking), None)
    }

    /// Links a function that needs no argument for these gradients or curves, and gives its name.
    fn bind_gradients(
        &mut self,
        program: &Program,
        function: &Function,
        (item, variant): (&Item, Variant),
        slots: &[usize],
        Linking { names, top_level, linker }: &mut Linking,
    ) -> Name {
        let first = &program.slots[slots[0]];
        let stem = snake_case(&first.name);
        let name = free_name(top_level, linker, &format!("sample_{stem}"));
        let only_samples = matches!(op_of(function), Some("gradient_sample" | "curve_sample"));
        if !only_samples || names.has_stops_in_buffer(program, slots[0]) {
            let header = Header::parse(&item.text).expect("a node is a function");
            let bound: Vec<_> =
                header.gradients().zip(slots).map(|(param, &slot)| bind(program, names, param, slot)).collect();
            linker.specialise(item, variant, &name, &bound);
            let is_frozen =
                |slot: &&usize| program.slots[**slot].is_param && !names.has_stops_in_buffer(program, **slot);
            self.frozen.extend(slots.iter().filter(is_frozen));
        } else if first.is_param {
            self.lookups.push(GradientLookup {
                slot: slots[0],
                function: name.clone(),
                texture: free_name(top_level, linker, &format!("{stem}_texture")),
                sampler: free_name(top_level, linker, &format!("{stem}_sampler")),
                is_curve: matches!(first.value, Value::Curve(_)),
                range: GradientLookup::range_of(program.preset_values(slots[0]).chain([&first.value])),
            });
        } else {
            linker.add(&Item::new(&constant_function(&name, &first.value)));
            return name;
        }
        let Some(condition) = names.gradient_params.condition().filter(|_| only_samples) else { return name };
        let default = free_name(top_level, linker, &format!("default_{stem}"));
        linker.add(&Item::new(&constant_function(&default, &first.value)));
        let either = free_name(top_level, linker, &format!("{stem}_at"));
        let returns = if matches!(first.value, Value::Curve(_)) { "f32" } else { "vec4f" };
        let body = format!("if {condition} {{\n        return {name}(t);\n    }}\n    return {default}(t);");
        linker.add(&Item::new(&format!("fn {either}(t: f32) -> {returns} {{\n    {body}\n}}")));
        either
    }
}

/// Turns a gradient parameter into an index into `gradients`.
pub fn indexed_gradient(param: &str) -> BoundParam<'_> {
    BoundParam { param, retype: Some("u32"), expression: format!("gradients[{param}]"), prelude: String::new() }
}

fn bind<'a>(program: &Program, names: &Names, param: &'a str, slot: usize) -> BoundParam<'a> {
    let binding = BoundParam { param, retype: None, expression: param.into(), prelude: String::new() };
    if names.has_stops_in_buffer(program, slot) {
        return BoundParam { expression: names.variable(program, slot).into(), ..binding };
    }
    let stops = stops(&program.slots[slot].value).unwrap_or_default();
    let mut prelude = format!("\n    var {param}: Gradient;\n    {param}.count = {}u;", stops.len());
    for (index, (position, color)) in stops.iter().enumerate() {
        prelude +=
            &format!("\n    {param}.stops[{index}] = Stop({}, {});", vector_literal(color), float_literal(*position));
    }
    BoundParam { prelude, ..binding }
}

/// Gradients, curves and the input `mode` are bound into the function, and so are no arguments.
fn call(function: &Function, name: &Name, mode: Option<usize>) -> Form {
    let is_bound = |input: usize| mode == Some(input) || matches!(function.inputs[input], Type::Gradient | Type::Curve);
    let arguments = function.arguments.iter().filter_map(|&argument| match argument {
        Argument::Port(input) if is_bound(input) => None,
        Argument::Port(index) if let Some(cast) = function.cast(index) => Some(Piece::Cast { index, cast }),
        _ => Some(Piece::argument(argument)),
    });
    let call = Expression {
        is_pure: function.module.is_none() && !function.derivatives && !function.discards && function.fields.is_empty(),
        restarts_loops: function.has_open_loops,
        ..Expression::call(name, arguments)
    };
    if function.fields.is_empty() { Form::Whole(call) } else { Form::Struct(call) }
}

fn expression(code: &str, function: &Function, header: &Header, variant: Variant, linker: &mut Linker) -> Expression {
    let params: Vec<Name> = header.fields.iter().map(|(name, _)| Name::new(name)).collect();
    // `f32(0.0)` is only there for the other widths.
    let code =
        if variant.width == 1 && function.module.is_none() { code.replace("T(0.0)", "0.0") } else { code.into() };
    let code = linker.rewrite(&code, &params, variant);
    let mut expression = Expression::new(&code, function, &params, &|name| linker.names().contains(name));
    if op_of(function) == Some("mix") {
        expression.floats = Floats::At(2);
    }
    expression
}

fn inline(function: &Function, header: &Header, variant: Variant, linker: &mut Linker) -> Option<Form> {
    let has_casts = header.fields.iter().any(|(_, ty)| Cast::to(ty).is_some());
    let whole = header.expression().filter(|_| !function.has_open_loops && !has_casts)?;
    let parts = if function.fields.is_empty() { vec![whole] } else { constructor_arguments(whole, header.returns?)? };
    let reads = |part: &str, param: &str| {
        tokens(part).filter(|token| token.kind == TokenKind::Word && token.text == param).count()
    };
    let fits = |part: &&str| match operations(part) {
        _ if function.is_typed => true,
        // A part that reads no parameter could be a bare `1`, which takes its type from the struct around it.
        count if function.module.is_some() => {
            count <= 1 && header.fields.iter().any(|(param, _)| reads(part, param) > 0)
        }
        count => {
            count <= 1 || count <= MOST_OPERATIONS && header.fields.iter().all(|(param, _)| reads(part, param) <= 1)
        }
    };
    if parts.len() != function.outputs.len() || !parts.iter().all(fits) {
        return None;
    }
    let expressions = parts.iter().map(|part| {
        let mut expression = expression(part, function, header, variant, linker);
        // Anything may be typed, so no constant is left in it to be evaluated early.
        if function.is_typed && operations(part) > 1 {
            expression.early = expression.inputs.iter().map(|input| vec![*input]).collect();
        }
        expression
    });
    Some(Form::Inline(expressions.collect()))
}

/// The operators and calls in an expression, or more than [`MOST_OPERATIONS`] if it must not be written in place.
fn operations(expression: &str) -> usize {
    let code = code_tokens(expression);
    let weight = |(at, token): (usize, &Token)| match (token.kind, token.text) {
        (TokenKind::Word, word) if CHECKED_BUILTINS.contains(&word) => MOST_OPERATIONS + 1,
        // A vector of one literal is as good as a literal.
        (TokenKind::Word, _) if matches!(&code[at + 1..], [_, number, close, ..] if number.kind == TokenKind::Number && close.text == ")") => {
            (MOST_OPERATIONS + 1)
                * usize::from(token.text != "T" && !token.text.starts_with("vec") && code[at + 1].text == "(")
        }
        (TokenKind::Word, _) => usize::from(code.get(at + 1).is_some_and(|next| next.text == "(")),
        (TokenKind::Punctuation, text) => usize::from(!matches!(text, "(" | ")" | "[" | "]" | "," | ".")),
        _ => 0,
    };
    code.iter().enumerate().map(weight).sum()
}

/// The arguments of `Name(a, b)`.
fn constructor_arguments<'a>(expression: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let code = code_tokens(expression);
    let is_constructor = matches!(&code[..], [ty, open, ..] if ty.text == name && open.text == "(")
        && closing_bracket(&code, 1) == code.len() - 1;
    is_constructor.then(|| call_arguments(&code, 1).into_iter().map(|argument| text_of(expression, argument)).collect())
}
