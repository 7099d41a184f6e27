//! How each function is written at its uses: in place if it is typed on a node or is one operation, or else as a call.

use super::gradients::{GradientLookup, constant_function};
use super::names::{Names, free_name, vector_literal};
use crate::base::{Name, OrderedMap, Value};
use crate::codegen::params::stops;
use crate::compile::{Id, Op, Program, Schedule};
use crate::library::{Argument, Function, Type};
use crate::wgsl::{
    BoundParam, Header, Item, Linker, Namer, RESTART_LOOPS, Token, TokenKind, Variant, code_tokens, float_literal,
    snake_case, tokens,
};
use smallvec::SmallVec;

/// With constant arguments these are checked when the shader is compiled, and a graph's values may fail the check.
const CHECKED_BUILTINS: [&str; 3] = ["clamp", "smoothstep", "ldexp"];

const SAMPLING_NODES: [&str; 2] = ["node_gradient_sample", "node_curve_sample"];

pub enum Piece {
    Text(String),
    /// The value of the input with this index.
    Input(usize),
    /// The sampler of the image at the input with this index.
    Sampler(usize),
}

#[derive(Default)]
pub struct Expression {
    pub pieces: Vec<Piece>,
    /// Whether it computes something here, where WGSL would evaluate constant arguments early.
    pub computes: bool,
    /// Two inputs around `+`, `-` or `*`, which take a float beside a vector.
    pub is_operator: bool,
    /// If it has several operations, of which any could have only constants: the names of its inputs.
    pub compound: Option<Vec<Name>>,
    /// See [`Function::has_open_loops`].
    pub restarts_loops: bool,
}

pub enum Form {
    /// An expression for each output.
    Inline(Vec<Expression>),
    /// A call, whose result has a field for each output if there are several.
    Call(Expression),
}

/// What decides how a call is written.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    callee: usize,
    /// See [`Variant::flat`].
    flat: bool,
    /// The slots of the gradients and curves that it is given.
    gradients: SmallVec<[usize; 2]>,
}

#[derive(Default)]
pub struct Calls {
    forms: OrderedMap<Key, Form>,
    /// For a callee that is always written alike, as most are, its index among the forms.
    only_forms: Vec<Option<u32>>,
    pub lookups: Vec<GradientLookup>,
    /// The gradient and curve parameters that some function is given the default of.
    pub frozen: Vec<usize>,
}

impl Calls {
    /// Links what a schedule calls.
    pub fn link(
        &mut self,
        program: &Program,
        schedule: &Schedule,
        names: &Names,
        top_level: &mut Namer,
        linker: &mut Linker,
    ) {
        self.only_forms.resize(program.callees.len(), None);
        for id in schedule.instructions() {
            if self.only_form(program, id).is_some() {
                continue;
            }
            let Some(key) = key(program, schedule, id).filter(|key| !self.forms.contains_key(key)) else { continue };
            let callee = &program.callees[key.callee];
            let function = &*callee.function;
            let variant = Variant { width: callee.width, flat: key.flat, blend: program.blend_at(id) };
            let (item, variant) = linker.resolve(&function.name, variant).expect("a node's function is in its module");
            let header = Header::parse(&item.text).expect("a node is a function");
            let form = if key.gradients.is_empty() {
                inline(function, &header, variant, linker).unwrap_or_else(|| {
                    let name = linker.require(&function.name, variant).expect("it was resolved");
                    Form::Call(call(function, &name, false))
                })
            } else {
                let slots = &key.gradients;
                let first = &program.slots[slots[0]];
                let stem = snake_case(&first.name);
                let name = free_name(top_level, linker, &format!("sample_{stem}"));
                let only_samples = function.module.is_none() && SAMPLING_NODES.contains(&function.name.as_str());
                if !only_samples || names.has_stops_in_buffer(program, slots[0]) {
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
                        range: GradientLookup::range_of(&first.value),
                    });
                } else {
                    linker.add(&Item::new(&constant_function(&name, &first.value)));
                }
                Form::Call(call(function, &name, true))
            };
            if function.has_open_loops {
                linker.require(RESTART_LOOPS, Variant::PLAIN);
            }
            if key.gradients.is_empty() && !function.derivatives {
                self.only_forms[key.callee] = Some(self.forms.len() as u32);
            }
            self.forms.insert(key, form);
        }
    }

    pub fn form(&self, program: &Program, schedule: &Schedule, id: Id) -> &Form {
        self.only_form(program, id)
            .unwrap_or_else(|| &self.forms[&key(program, schedule, id).expect("the instruction is a call")])
    }

    fn only_form(&self, program: &Program, id: Id) -> Option<&Form> {
        let Op::Call { callee, .. } = program[id].op else { return None };
        self.only_forms[callee as usize].map(|index| &self.forms[index as usize])
    }
}

fn key(program: &Program, schedule: &Schedule, id: Id) -> Option<Key> {
    let Op::Call { callee, .. } = program[id].op else { return None };
    let function = &program.callees[callee as usize].function;
    let mut gradients = SmallVec::new();
    for (ty, arg) in function.inputs.iter().zip(&program[id].args) {
        if matches!(ty, Type::Gradient | Type::Curve) {
            gradients.extend(program.slot_of(*arg));
        }
    }
    Some(Key { callee: callee as usize, flat: function.derivatives && schedule.is_flat(&program[id]), gradients })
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

fn piece(argument: Argument) -> Piece {
    match argument {
        Argument::Port(input) => Piece::Input(input),
        Argument::Sampler(input) => Piece::Sampler(input),
        Argument::Inputs => Piece::Text("in".into()),
    }
}

fn call(function: &Function, name: &Name, gradients_are_bound: bool) -> Expression {
    let is_bound = |argument: &Argument| {
        gradients_are_bound
            && matches!(argument, Argument::Port(input) if matches!(function.inputs[*input], Type::Gradient | Type::Curve))
    };
    let mut pieces = vec![Piece::Text(format!("{name}("))];
    for (index, argument) in function.arguments.iter().filter(|argument| !is_bound(argument)).enumerate() {
        if index > 0 {
            pieces.push(Piece::Text(", ".into()));
        }
        pieces.push(piece(*argument));
    }
    pieces.push(Piece::Text(")".into()));
    Expression { pieces, restarts_loops: function.has_open_loops, ..Expression::default() }
}

fn inline(function: &Function, header: &Header, variant: Variant, linker: &mut Linker) -> Option<Form> {
    let whole = header.expression().filter(|_| !function.has_open_loops)?;
    let parts = if function.fields.is_empty() { vec![whole] } else { constructor_arguments(whole, header.returns?)? };
    let operations: Vec<usize> = parts.iter().map(|part| operations(part)).collect();
    if parts.len() != function.outputs.len() || !function.is_typed && operations.iter().any(|&count| count > 1) {
        return None;
    }
    let params: Vec<Name> = header.fields.iter().map(|(name, _)| Name::new(name)).collect();
    // A part that reads no parameter could be a bare `1`, which takes its type from the struct around it.
    let reads_param = |part: &&str| tokens(part).any(|token| params.iter().any(|param| param == token.text));
    if function.module.is_some() && !function.is_typed && !parts.iter().all(reads_param) {
        return None;
    }
    let expressions = parts.iter().zip(operations).map(|(part, operations)| {
        let mut pieces = Vec::new();
        for token in tokens(&linker.rewrite(part, &params, variant)) {
            let param = params.iter().position(|param| token.kind == TokenKind::Word && param == token.text);
            let next = param.map_or_else(|| Piece::Text(token.text.into()), |param| piece(function.arguments[param]));
            match (next, pieces.last_mut()) {
                (Piece::Text(more), Some(Piece::Text(text))) => *text += &more,
                (piece, _) => pieces.push(piece),
            }
        }
        let is_operator = match &pieces[..] {
            [Piece::Input(_), Piece::Text(text), Piece::Input(_)] => matches!(text.trim(), "+" | "-" | "*"),
            _ => false,
        };
        let compound = (operations > 1).then(|| params.clone());
        // The library's constructors only gather their arguments.
        let computes = operations > 0 && (function.module.is_some() || !part.starts_with("vec"));
        Expression { pieces, computes, is_operator, compound, restarts_loops: false }
    });
    Some(Form::Inline(expressions.collect()))
}

/// The operators and calls in an expression, or more than one if it must not be written in place.
fn operations(expression: &str) -> usize {
    let code = code_tokens(expression);
    let weight = |(at, token): (usize, &Token)| match (token.kind, token.text) {
        (TokenKind::Word, word) if CHECKED_BUILTINS.contains(&word) => 2,
        // A vector of one literal is as good as a literal.
        (TokenKind::Word, _) if matches!(&code[at + 1..], [_, number, close, ..] if number.kind == TokenKind::Number && close.text == ")") => {
            2 * usize::from(token.text != "T" && !token.text.starts_with("vec") && code[at + 1].text == "(")
        }
        (TokenKind::Word, _) => usize::from(code.get(at + 1).is_some_and(|next| next.text == "(")),
        (TokenKind::Punctuation, text) => usize::from(!matches!(text, "(" | ")" | "[" | "]" | "," | ".")),
        _ => 0,
    };
    code.iter().enumerate().map(weight).sum()
}

/// The arguments of `Name(a, b)`.
fn constructor_arguments<'a>(expression: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let inner = expression.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0;
    let at_top_comma = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    };
    Some(inner.split(at_top_comma).map(str::trim).collect())
}
