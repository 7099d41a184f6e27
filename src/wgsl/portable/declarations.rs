//! The rules on whole functions and types that naga does not apply.

use super::ir::any_statement;
use crate::wgsl::validate::{Invalid, Parsed};
use newest_naga::valid::ShaderStages;
use newest_naga::{ArraySize, Block, Expression, Function, Handle, Module, Statement, TypeInner};

const MAX_PARAMETERS: usize = 255;
const MAX_ARRAY_LENGTH: u32 = 32_767;

pub fn check(Parsed { module, info }: &Parsed) -> Result<(), Invalid> {
    for (handle, function) in module.functions.iter() {
        let message = if function.arguments.len() > MAX_PARAMETERS {
            format!("a function or an expression can have {MAX_PARAMETERS} inputs at most")
        } else if function.result.is_some() && !always_returns(&function.body) {
            "this function can end without a `return`, which it needs even after a `discard`".into()
        } else if !info[handle].available_stages.contains(ShaderStages::FRAGMENT) {
            "this function does something that only a compute shader can".into()
        } else if aliases(module, function, &function.body) {
            "this function gives one call two pointers to the same variable".into()
        } else {
            continue;
        };
        return Err(Invalid::new(message, module.functions.get_span(handle).to_range()));
    }
    for (handle, ty) in module.types.iter() {
        if matches!(ty.inner, TypeInner::Array { size: ArraySize::Constant(length), .. } if length.get() > MAX_ARRAY_LENGTH)
        {
            let message = format!("an array can have {MAX_ARRAY_LENGTH} elements at most");
            return Err(Invalid::new(message, module.types.get_span(handle).to_range()));
        }
    }
    Ok(())
}

fn always_returns(block: &Block) -> bool {
    block.iter().take_while(|statement| !matches!(statement, Statement::Break)).any(|statement| match statement {
        Statement::Return { .. } => true,
        Statement::Block(inner) => always_returns(inner),
        Statement::If { accept, reject, .. } => always_returns(accept) && always_returns(reject),
        Statement::Switch { cases, .. } => cases.iter().all(|case| case.fall_through || always_returns(&case.body)),
        _ => false,
    })
}

fn aliases(module: &Module, function: &Function, block: &Block) -> bool {
    any_statement(block, &|statement| {
        let Statement::Call { function: callee, arguments, .. } = statement else { return false };
        let pointers = module.functions[*callee].arguments.iter().zip(arguments);
        let pointers =
            pointers.filter(|(parameter, _)| matches!(module.types[parameter.ty].inner, TypeInner::Pointer { .. }));
        let roots: Vec<&Expression> = pointers.map(|(_, pointer)| root(function, *pointer)).collect();
        (1..roots.len()).any(|at| roots[..at].contains(&roots[at]))
    })
}

/// The variable or parameter that a pointer leads into.
fn root(function: &Function, pointer: Handle<Expression>) -> &Expression {
    match &function.expressions[pointer] {
        Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => root(function, *base),
        other => other,
    }
}
