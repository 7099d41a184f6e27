//! Checks WGSL with naga.

use super::tokens::{Token, tokens};
use crate::base::Problem;
use naga::valid::{CallError, Capabilities, ExpressionError, ModuleInfo, ValidationError, ValidationFlags, Validator};
use std::error::Error;
use std::ops::Range;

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

pub fn validate(source: &str) -> Result<(naga::Module, ModuleInfo), Invalid> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| Invalid {
        message: if error.message().contains(" { ") {
            format!("the types here do not fit. {NO_WIDENING}")
        } else {
            error.message().to_owned()
        },
        span: error.labels().find_map(|(span, _)| span.to_range()),
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(|error| {
        Invalid { message: cause(error.as_inner()), span: error.spans().filter_map(|(span, _)| span.to_range()).last() }
    })?;
    Ok((module, info))
}

/// The innermost error, since the outer ones only name handles. So do those about types, which get other words.
fn cause(error: &ValidationError) -> String {
    let causes = || std::iter::successors(Some(error as &dyn Error), |&error| error.source());
    let fault = match (causes().find_map(|error| error.downcast_ref()), causes().find_map(|error| error.downcast_ref()))
    {
        (Some(ExpressionError::InvalidBinaryOperandTypes(..)), _) => "the two sides of this operator do not fit".into(),
        (Some(ExpressionError::InvalidArgumentType(_, index, _)), _) => {
            format!("argument {} of this function does not fit", index + 1)
        }
        (_, Some(CallError::ArgumentType { index, .. })) => {
            return format!(
                "argument {} of a call has the wrong type; a function of `T` takes its width from its name, as in `node_divide_f32`",
                index + 1
            );
        }
        _ => match causes().last().map(ToString::to_string).unwrap_or_default() {
            words if words.contains(['[', '{']) => "the types here do not fit".into(),
            words => return words,
        },
    };
    format!("{fault}. {NO_WIDENING}")
}
