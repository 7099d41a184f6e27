//! The code of one node with gaps for its inputs, and what is needed to nest it in another's.

use crate::base::Name;
use crate::library::{Argument, Cast, Function};
use crate::wgsl::{Token, TokenKind, call_arguments, closing_bracket, code_tokens, tokens};

/// How tightly an expression holds together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// `&&`, `||`, and whatever else WGSL does not let stand beside another operator.
    Logic,
    Comparison,
    Sum,
    Product,
    Unary,
    #[default]
    Atom,
}

impl Precedence {
    fn of_operator(token: &Token) -> Precedence {
        match token.text {
            "+" | "-" => Precedence::Sum,
            "*" | "/" => Precedence::Product,
            _ => Precedence::Logic,
        }
    }
}

pub enum Piece {
    Text(String),
    /// The value of the input with this index, in brackets if it holds together less tightly than `needs`.
    Input {
        index: usize,
        needs: Precedence,
    },
    /// The same as a `bool` or an integer, for an argument of a call.
    Cast {
        index: usize,
        cast: Cast,
    },
    /// The sampler of the image at the input with this index.
    Sampler(usize),
}

/// Where a float can stand for the vector that it fills.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Floats {
    #[default]
    Nowhere,
    /// At any input, if another is a real vector.
    BesideVector,
    At(usize),
}

#[derive(Default)]
pub struct Expression {
    pub pieces: Vec<Piece>,
    /// The index of each input that it reads, as often as it does.
    pub inputs: Vec<usize>,
    pub precedence: Precedence,
    /// The inputs of each operation that WGSL evaluates early if they are all constants.
    pub early: Vec<Vec<usize>>,
    /// Whether it is a constant expression if its inputs are.
    pub may_be_constant: bool,
    /// The name of each input.
    pub ports: Vec<Name>,
    pub floats: Floats,
    /// It only reads a variable, or some of its components.
    pub is_rename: bool,
    /// It gives the same and does nothing else wherever it stands.
    pub is_pure: bool,
    /// See [`Function::has_open_loops`].
    pub restarts_loops: bool,
}

impl Expression {
    /// `code` is linked, and `params` are the function's. `is_declared` tells a shader's functions from WGSL's own.
    pub fn new(code: &str, function: &Function, params: &[Name], is_declared: &dyn Fn(&str) -> bool) -> Expression {
        let argument = |token: &Token| {
            let param = params.iter().position(|param| token.kind == TokenKind::Word && param == token.text)?;
            Some(function.arguments[param])
        };
        let code_only = code_tokens(code);
        let mut pieces = Vec::new();
        let mut at = 0;
        for token in tokens(code) {
            match (argument(&token), pieces.last_mut()) {
                (Some(Argument::Port(index)), _) => pieces.push(Piece::Input { index, needs: needs(&code_only, at) }),
                (Some(Argument::Sampler(index)), _) => pieces.push(Piece::Sampler(index)),
                (_, Some(Piece::Text(text))) => *text += token.text,
                _ => pieces.push(Piece::Text(token.text.into())),
            }
            at += usize::from(token.is_code());
        }
        let mut ports = vec![Name::default(); function.inputs.len()];
        for (param, argument) in params.iter().zip(&function.arguments) {
            if let Argument::Port(index) = argument {
                ports[*index] = param.clone();
            }
        }

        let mut early = Vec::new();
        let may_be_constant = constant_inputs(&code_only, &argument, is_declared, &mut early).is_some();
        let is_arithmetic = |(at, token): (usize, &Token)| match token.kind {
            TokenKind::Word => matches!(argument(token), Some(Argument::Port(_))),
            TokenKind::Punctuation => {
                matches!(token.text, "(" | ")") || at > 0 && Precedence::of_operator(token) >= Precedence::Sum
            }
            kind => kind == TokenKind::Number,
        };
        let is_own = function.module.is_none();
        let is_member = |token: &Token| token.kind == TokenKind::Member || token.text == ".";
        Expression {
            inputs: inputs_in(&pieces),
            pieces,
            precedence: match weakest_operator(&code_only) {
                Some(at) => Precedence::of_operator(&code_only[at]),
                None if matches!(code_only[0].text, "-" | "!" | "~") => Precedence::Unary,
                None => Precedence::Atom,
            },
            early,
            may_be_constant,
            ports,
            floats: if is_own && code_only.iter().enumerate().all(is_arithmetic) && code_only.len() > 2 {
                Floats::BesideVector
            } else {
                Floats::Nowhere
            },
            is_rename: argument(&code_only[0]).is_some() && code_only[1..].iter().all(is_member),
            is_pure: is_own && !function.derivatives && !function.discards,
            restarts_loops: function.has_open_loops,
        }
    }

    /// A call with these arguments.
    pub fn call(name: &str, arguments: impl IntoIterator<Item = Piece>) -> Expression {
        let mut pieces = vec![Piece::Text(format!("{name}("))];
        for (index, argument) in arguments.into_iter().enumerate() {
            if index > 0 {
                pieces.push(Piece::Text(", ".into()));
            }
            pieces.push(argument);
        }
        pieces.push(Piece::Text(")".into()));
        Expression { inputs: inputs_in(&pieces), pieces, ..Expression::default() }
    }
}

fn inputs_in(pieces: &[Piece]) -> Vec<usize> {
    let input = |piece: &Piece| {
        if let Piece::Input { index, .. } | Piece::Cast { index, .. } = piece { Some(*index) } else { None }
    };
    pieces.iter().filter_map(input).collect()
}

impl Piece {
    /// As an argument of a call.
    pub fn argument(argument: Argument) -> Piece {
        match argument {
            Argument::Port(index) => Piece::Input { index, needs: Precedence::Logic },
            Argument::Sampler(index) => Piece::Sampler(index),
            Argument::Inputs => Piece::Text("in".into()),
        }
    }
}

/// What the operand at `at` must be to need no brackets. Those of `a + (b + c)` stay, since floats round.
fn needs(code: &[Token], at: usize) -> Precedence {
    let from_left = match at.checked_sub(1).map(|before| code[before].text) {
        None | Some("(" | ",") => Precedence::Logic,
        Some("+" | "-") if at > 1 && code[at - 2].ends_operand() => Precedence::Product,
        Some("*" | "/") => Precedence::Unary,
        Some("<" | ">" | "=") => Precedence::Sum,
        Some(_) => Precedence::Atom,
    };
    let from_right = match code.get(at + 1).map(|after| after.text) {
        None | Some(")" | ",") => Precedence::Logic,
        Some("+" | "-") => Precedence::Sum,
        Some("*" | "/") => Precedence::Product,
        Some("<" | ">" | "=" | "!") => Precedence::Sum,
        Some(_) => Precedence::Atom,
    };
    from_left.max(from_right)
}

/// The indices of the tokens that are outside all brackets.
fn outermost(code: &[Token]) -> impl Iterator<Item = usize> {
    let after = |at: &usize| Some(closing_bracket(code, *at) + 1).filter(|next| *next < code.len());
    std::iter::successors((!code.is_empty()).then_some(0), after)
}

/// The index of the binary operator that is applied last.
fn weakest_operator(code: &[Token]) -> Option<usize> {
    let is_binary = |at: &usize| {
        let token = &code[*at];
        *at > 0
            && code[at - 1].ends_operand()
            && token.kind == TokenKind::Punctuation
            && !matches!(token.text, "(" | "[" | ".")
    };
    outermost(code).filter(is_binary).min_by_key(|at| (Precedence::of_operator(&code[*at]), std::cmp::Reverse(*at)))
}

/// The inputs that must be constants for `code` to be one, or `None` if it never is. Adds those of each operation.
fn constant_inputs(
    code: &[Token],
    argument: &dyn Fn(&Token) -> Option<Argument>,
    is_declared: &dyn Fn(&str) -> bool,
    early: &mut Vec<Vec<usize>>,
) -> Option<Vec<usize>> {
    let (operands, is_operation, is_call): (Vec<&[Token]>, bool, bool) = match code {
        [] => return Some(Vec::new()),
        _ if let Some(at) = weakest_operator(code) => (vec![&code[..at], &code[at + 1..]], true, false),
        [open, ..] if open.text == "(" => (vec![&code[1..closing_bracket(code, 0)]], false, false),
        [operator, rest @ ..] if operator.kind == TokenKind::Punctuation => (vec![rest], false, false),
        [name, open, ..] if open.text == "(" => {
            // The library's constructors only gather their arguments.
            (call_arguments(code, 1), !matches!(name.text, "vec2f" | "vec3f" | "vec4f"), is_declared(name.text))
        }
        [word, ..] => {
            return match argument(word) {
                Some(Argument::Port(index)) => Some(vec![index]),
                Some(_) => None,
                None => Some(Vec::new()),
            };
        }
    };
    let of_operands: Vec<_> =
        operands.iter().map(|operand| constant_inputs(operand, argument, is_declared, early)).collect();
    let inputs = of_operands.into_iter().collect::<Option<Vec<_>>>().filter(|_| !is_call)?.concat();
    if is_operation && !inputs.is_empty() {
        early.push(inputs.clone());
    }
    Some(inputs)
}
