//! Checks WGSL with naga: the version that the renderer has, and the newest.

use super::tokens::{Token, tokens};
use crate::base::Problem;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use newest_naga::valid::{ExpressionError, FunctionError, ValidationError};
use std::error::Error;
use std::ops::Range;
use std::panic::UnwindSafe;

/// naga recurses on brackets and on runs of operators, and Chrome refuses deep nesting anyway.
const DEEPEST: usize = 100;

const NO_WIDENING: &str =
    "WGSL does not change a width or a number's kind by itself: write `vec3f(x)`, `x.xy` or `f32(x)`";

/// Why naga refuses a shader, and at which bytes of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    pub message: String,
    pub span: Option<Range<usize>>,
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Problem {
        Problem::error(invalid.message).at_span(invalid.span.unwrap_or_default())
    }
}

impl Invalid {
    pub fn new(message: impl Into<String>, span: Option<Range<usize>>) -> Invalid {
        Invalid { message: message.into(), span }
    }

    /// Refuses users' code that is nested deeply enough to overflow naga's stack.
    pub fn check_depth(code: &str) -> Result<(), Invalid> {
        // For each open bracket, the operators since it or the last comma; a chain of them nests just as deep.
        let mut levels = vec![0];
        for token in tokens(code).filter(Token::is_code) {
            let last = levels.len() - 1;
            match token.text {
                "(" | "[" | "{" => levels.push(1),
                ")" | "]" | "}" if last > 0 => drop(levels.pop()),
                "," | ";" => levels[last] = 1,
                "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | "." | "else" => levels[last] += 1,
                _ => {}
            }
            if levels.iter().sum::<usize>() > DEEPEST {
                let message = format!("this is nested more than {DEEPEST} deep: split it into steps");
                return Err(Invalid { message, span: Some(token.start..token.end()) });
            }
        }
        Ok(())
    }
}

/// Evaluating some constants makes naga panic.
fn without_panic<T>(parse: impl FnOnce() -> T + UnwindSafe) -> Result<T, Invalid> {
    let message = "naga, the WGSL compiler, fails on the constants here: give one of them through an input or a `let`";
    std::panic::catch_unwind(parse).map_err(|_| Invalid::new(message, None))
}

pub fn validate(source: &str) -> Result<(naga::Module, ModuleInfo), Invalid> {
    let module = without_panic(|| naga::front::wgsl::parse_str(source))?.map_err(|error| Invalid {
        message: if error.message().contains(" { ") {
            format!("the types here do not fit. {NO_WIDENING}")
        } else {
            error.message().to_owned()
        },
        span: error.labels().find_map(|(span, _)| span.to_range()),
    })?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(|error| Invalid {
            message: innermost(error.as_inner()),
            span: error.spans().filter_map(|(span, _)| span.to_range()).last(),
        })?;
    Ok((module, info))
}

/// A shader that the newest naga accepts.
#[derive(Debug)]
pub(super) struct Parsed {
    pub module: newest_naga::Module,
    pub info: newest_naga::valid::ModuleInfo,
}

impl Parsed {
    pub fn new(source: &str) -> Result<Parsed, Invalid> {
        use newest_naga::valid::{Capabilities, ValidationFlags, Validator};
        let module = without_panic(|| newest_naga::front::wgsl::parse_str(source))?.map_err(|error| {
            // Some messages only say where to look, and leave the cause to a label.
            let label = error
                .labels()
                .map(|(_, label)| label)
                .find(|label| *label != "see msg" && !error.message().contains(label));
            let message =
                label.map_or_else(|| error.message().to_owned(), |label| format!("{}: {label}", error.message()));
            Invalid::new(in_plain_words(message), error.labels().find_map(|(span, _)| span.to_range()))
        })?;
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(|error| {
                Invalid::new(cause(error.as_inner()), error.spans().filter_map(|(span, _)| span.to_range()).last())
            })?;
        Ok(Parsed { module, info })
    }

    pub fn function(&self, name: &str) -> Option<newest_naga::Handle<newest_naga::Function>> {
        self.module.functions.fetch_if(|function| function.name.as_deref() == Some(name))
    }
}

/// Says what to do about naga's messages on types.
fn in_plain_words(message: String) -> String {
    // It cannot give a type to `mix` or `smoothstep` of plain numbers.
    if message.contains("Abstract types") || message.contains("to a concrete type: this expression has type {Abstract")
    {
        return "these numbers need a type: write one of them with an `f`, as in `0.5f`, and keep it in range".into();
    }
    if message.contains("type passed as argument") || message.contains("automatic conversions") {
        return format!("{message}. {NO_WIDENING}");
    }
    if message.starts_with("expected `") && message.contains("has type") {
        return format!(
            "{message}. {NO_WIDENING}. A function of `T` takes its width from its name, as in `node_divide_f32`"
        );
    }
    message
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// The innermost error, since the outer ones only name handles. So do those about types, which get other words.
fn innermost(error: &(dyn Error + 'static)) -> String {
    let words = in_plain_words(causes(error).last().map(ToString::to_string).unwrap_or_default());
    if words.contains(['[', '{']) { format!("the types here do not fit. {NO_WIDENING}") } else { words }
}

fn cause(error: &ValidationError) -> String {
    let in_expression = causes(error).find_map(|error| error.downcast_ref());
    let in_function = causes(error).find_map(|error| error.downcast_ref());
    match (in_expression, in_function) {
        (Some(ExpressionError::InvalidBinaryOperandTypes { .. }), _) => {
            format!("the two sides of this operator do not fit. {NO_WIDENING}")
        }
        (Some(ExpressionError::InvalidArgumentType(_, index, _)), _) => {
            format!("argument {} of this function does not fit. {NO_WIDENING}", index + 1)
        }
        (_, Some(FunctionError::InvalidReturnType { expression: None, .. })) => {
            "this function can end without returning a value".into()
        }
        _ => innermost(error),
    }
}
