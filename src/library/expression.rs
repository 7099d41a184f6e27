//! The WGSL that a user types on an Expression node.

use super::signature::{Argument, Function, Type};
use crate::base::Problem;
use crate::wgsl::{
    self, Invalid, Item, Linker, Module, NumberType, Portable, Variant, number_type, snake_case, tokens,
};
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// When this many expressions are remembered, they are all forgotten.
const MOST_REMEMBERED: usize = 20_000;

/// Makes a function of an expression over named inputs of these widths. A problem's span is in `code`.
pub fn expression_function(code: &str, inputs: &[(&str, u8)]) -> Result<Arc<Function>, Problem> {
    // Checking one takes two compilers, and the editor asks again after every edit of its graph.
    static REMEMBERED: LazyLock<Mutex<FxHashMap<String, Arc<Function>>>> = LazyLock::new(Mutex::default);
    let remembered = || REMEMBERED.lock().unwrap_or_else(PoisonError::into_inner);
    let key = format!("{inputs:?}{code}");
    if let Some(function) = remembered().get(&key) {
        return Ok(function.clone());
    }
    let function = Arc::new(new_function(code, inputs)?);
    let mut remembered = remembered();
    if remembered.len() >= MOST_REMEMBERED {
        remembered.clear();
    }
    remembered.insert(key, function.clone());
    Ok(function)
}

fn new_function(code: &str, inputs: &[(&str, u8)]) -> Result<Function, Problem> {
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
    let in_code = |invalid: Invalid| {
        let within = |at: usize| code.floor_char_boundary(at.saturating_sub(opening.len()));
        let span = invalid.span.map_or(0..code.len(), |span| within(span.start)..within(span.end));
        Problem::error(invalid.message).at_span(span)
    };
    let probe = Portable::check(&format!("{opening}{clean}); }}")).map_err(in_code)?;
    let Some(NumberType { width, is_float }) = probe.type_of("probe", "fogwire_result") else {
        return Err(Problem::error("the expression must give a number or a vector").at_span(0..code.len()));
    };

    let ty = number_type(width);
    let whole = 0..code.len();
    let code = clean.split_whitespace().collect::<Vec<_>>().join(" ");
    let value = if is_float { code.clone() } else { format!("{ty}({code})") };
    // The name alone tells two functions apart, so it has all of a strong hash. No export shows it.
    let name = format!("expression_{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one((&params, code)));
    let item = Item::new(&format!("fn {name}({params}) -> {ty} {{\n    return {value};\n}}"));
    let function = Function {
        name: name.into(),
        arguments: (0..inputs.len()).map(Argument::Port).collect(),
        inputs: inputs.iter().map(|(_, width)| Type::with_width(*width)).collect(),
        outputs: vec![Type::with_width(width)],
        derivatives: item.derivatives,
        jumps: item.jumps,
        operations: item.operations,
        is_typed: true,
        uniform_inputs: (0..inputs.len()).filter(|input| probe.uniformity.requires("probe", *input)).collect(),
        module: Some(Arc::new(Module::new([item], None))),
        ..Function::default()
    };
    if function.derivatives {
        check_flat(&function).map_err(|invalid| Problem::error(invalid.message).at_span(whole))?;
    }
    Ok(function)
}

/// Checks the copy for loops and vertex shaders, where the derivative of a constant is itself a constant.
fn check_flat(function: &Function) -> Result<(), Invalid> {
    let mut linker = Linker::new(function.module.as_deref().expect("an expression has its own module"), []);
    linker.require(&function.name, Variant { flat: true, ..Variant::PLAIN });
    Portable::check(&linker.take_text()).map(drop)
}
