//! Walks over naga's expressions and statements.

use newest_naga::{Block, Expression, Handle, ImageQuery, SampleLevel, Statement};

/// What an expression reads. Leaves out those of the expressions that need a capability, which no accepted shader has.
pub(super) fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    let listed = |operands: &[Option<Handle<Expression>>]| operands.iter().flatten().copied().collect();
    match *expression {
        Expression::Compose { ref components, .. } => components.clone(),
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Load { pointer: only }
        | Expression::Unary { expr: only, .. }
        | Expression::Derivative { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::Bitcast { expr: only, .. }
        | Expression::ImageQuery { query: ImageQuery::Size { level: Some(only) }, .. } => vec![only],
        Expression::Access { base, index } => vec![base, index],
        Expression::Binary { left, right, .. } => vec![left, right],
        Expression::Select { condition, accept, reject } => vec![condition, accept, reject],
        Expression::Math { arg, arg1, arg2, arg3, .. } => listed(&[Some(arg), arg1, arg2, arg3]),
        Expression::ImageLoad { coordinate, sample, level, .. } => listed(&[Some(coordinate), sample, level]),
        Expression::ImageSample { coordinate, depth_ref, level, .. } => match level {
            SampleLevel::Auto | SampleLevel::Zero => listed(&[Some(coordinate), depth_ref]),
            SampleLevel::Exact(level) | SampleLevel::Bias(level) => listed(&[Some(coordinate), depth_ref, Some(level)]),
            SampleLevel::Gradient { x, y } => vec![coordinate, x, y],
        },
        _ => Vec::new(),
    }
}

/// Whether any statement of a block, at any depth, passes a test.
pub(super) fn any_statement(block: &Block, test: &impl Fn(&Statement) -> bool) -> bool {
    let holds = |block: &Block| any_statement(block, test);
    block.iter().any(|statement| match statement {
        Statement::Block(inner) => holds(inner),
        Statement::If { accept, reject, .. } => holds(accept) || holds(reject),
        Statement::Loop { body, continuing, .. } => holds(body) || holds(continuing),
        Statement::Switch { cases, .. } => cases.iter().any(|case| holds(&case.body)),
        other => test(other),
    })
}
