//! The WGSL that a user types on an Expression node.

use super::signature::{Argument, Function, Type};
use crate::base::Problem;
use crate::wgsl::{self, Invalid, Item, Module, number_type, snake_case, tokens};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

/// Makes a function of an expression over named inputs of these widths. A problem's span is in `code`.
pub fn expression_function(code: &str, inputs: &[(&str, u8)]) -> Result<Function, Problem> {
    Invalid::check_depth(code)?;
    let mut depth = 0;
    let mut clean = String::new();
    for token in tokens(code) {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth < 0 || matches!(token.text, ";" | "{" | "}" | "@") {
            let message = format!("`{}` cannot stand here: write one expression", token.text);
            return Err(Problem::error(message).at_span(token.start..token.end()));
        }
        // Comments and line breaks become spaces, so that spans stay where they were.
        clean += &if token.is_code() { token.text.to_owned() } else { " ".repeat(token.text.len()) };
    }
    if clean.trim().is_empty() {
        return Err(Problem::error("type a WGSL expression, such as `a * sin(b)`"));
    }
    if let Some((name, _)) = inputs
        .iter()
        .find(|(name, _)| snake_case(&name.to_lowercase()) != name.to_lowercase() || wgsl::is_reserved(name))
    {
        return Err(Problem::error(format!("the input `{name}` needs a name that WGSL allows")));
    }

    let params: Vec<_> = inputs.iter().map(|(name, width)| format!("{name}: {}", number_type(*width))).collect();
    let params = params.join(", ");
    let opening = format!("fn probe({params}) {{ let fogwire_result = (");
    let (module, info) = wgsl::validate(&format!("{opening}{clean}); }}")).map_err(|invalid| {
        let within = |at: usize| code.floor_char_boundary(at.saturating_sub(opening.len()));
        let span = invalid.span.map_or(0..code.len(), |span| within(span.start)..within(span.end));
        Problem::error(invalid.message).at_span(span)
    })?;
    let (handle, probe) = module.functions.iter().next().expect("the probe was parsed");
    let result = probe.named_expressions.iter().find(|(_, name)| *name == "fogwire_result").map(|(result, _)| *result);
    let (width, scalar) = match result.map(|result| info[handle][result].ty.inner_with(&module.types)) {
        Some(naga::TypeInner::Scalar(scalar)) => (1, scalar),
        Some(naga::TypeInner::Vector { size, scalar }) => (*size as u8, scalar),
        _ => return Err(Problem::error("the expression must give a number or a vector").at_span(0..code.len())),
    };

    let (ty, code) = (number_type(width), clean.split_whitespace().collect::<Vec<_>>().join(" "));
    let value = if *scalar == naga::Scalar::F32 { code.clone() } else { format!("{ty}({code})") };
    // The name alone tells two functions apart, so it has all of a strong hash. No export shows it.
    let name = format!("expression_{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one((&params, code)));
    let item = Item::new(&format!("fn {name}({params}) -> {ty} {{\n    return {value};\n}}"));
    Ok(Function {
        name: name.into(),
        arguments: (0..inputs.len()).map(Argument::Port).collect(),
        inputs: inputs.iter().map(|(_, width)| Type::with_width(*width)).collect(),
        outputs: vec![Type::with_width(width)],
        fields: Vec::new(),
        derivatives: item.derivatives,
        discards: false,
        operations: item.operations,
        texture_reads: 0,
        is_typed: true,
        module: Some(Arc::new(Module::new([item], None))),
    })
}
