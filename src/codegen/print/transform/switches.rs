//! Rewrites the `switch` statements that Godot cannot parse: it ends a case at any `break` within it, and takes no
//! `continue` there.

use crate::codegen::print::tree::{Action, Expression, Form, Id, Kind, Statement, Tree, visit_statements};
use crate::codegen::print::types::{Scalar, Type};

const BOOL: Type = Type::Number(Scalar::Bool, 1);

/// Makes each such switch a chain of `if`s, in a loop that runs once for its `break`s to leave.
pub fn replace_switches(tree: &mut Tree, block: &mut Vec<Statement>) {
    for statement in std::mem::take(block) {
        let mut jumps = false;
        for case in &statement.blocks {
            visit_statements(case, &mut |inner| jumps |= matches!(inner.action, Action::Break | Action::Continue));
        }
        match statement.action.clone() {
            Action::Switch(labels) if jumps => block.extend(as_branches(tree, statement, labels)),
            _ => block.push(statement),
        }
    }
}

fn as_branches(tree: &mut Tree, mut switch: Statement, labels: Vec<Vec<Option<i64>>>) -> Vec<Statement> {
    let selector = tree.add("selector", Kind::Let, switch.values[0].ty.clone());
    let continues = tree.add("continues", Kind::Var, BOOL);
    let mut cases: Vec<_> = labels.into_iter().zip(std::mem::take(&mut switch.blocks)).collect();
    let mut has_continue = false;
    for (_, body) in &mut cases {
        has_continue |= defer_continue(tree, body, continues);
    }
    let default = cases.iter().position(|(labels, _)| labels.contains(&None));
    let mut chain = default.map(|at| cases.remove(at).1).unwrap_or_default();
    for (labels, body) in cases.into_iter().rev() {
        let matches = |label: i64| {
            let label = Expression::new(Form::Literal(label.to_string().into()), Vec::new(), tree[selector].ty.clone());
            binary("==", tree.use_of(selector), label, BOOL)
        };
        let test = labels.into_iter().flatten().map(matches).reduce(|a, b| binary("||", a, b, BOOL));
        chain = vec![Statement { blocks: vec![body, chain], ..Statement::new(Action::If, Vec::from_iter(test)) }];
    }

    let mut statements = vec![Statement { action: Action::Declare(selector), ..switch }, once(tree, chain)];
    if has_continue {
        let unset = Expression::literal("false", Scalar::Bool);
        statements.insert(1, Statement::new(Action::Declare(continues), vec![unset]));
        let blocks = vec![vec![Statement::new(Action::Continue, Vec::new())], Vec::new()];
        statements.push(Statement { blocks, ..Statement::new(Action::If, vec![tree.use_of(continues)]) });
    }
    statements
}

/// Sets a flag and breaks, in place of each `continue` of a loop outside the block. Gives whether there was one.
fn defer_continue(tree: &Tree, block: &mut Vec<Statement>, flag: Id) -> bool {
    let mut found = false;
    for mut statement in std::mem::take(block) {
        if statement.action == Action::Continue {
            let set = Expression::literal("true", Scalar::Bool);
            block.push(Statement::new(Action::Assign, vec![tree.use_of(flag), set]));
            statement.action = Action::Break;
            found = true;
        } else if statement.action != Action::For {
            for inner in &mut statement.blocks {
                found |= defer_continue(tree, inner, flag);
            }
        }
        block.push(statement);
    }
    found
}

fn once(tree: &mut Tree, body: Vec<Statement>) -> Statement {
    let int = Type::Number(Scalar::Int, 1);
    let counter = tree.add("once", Kind::Var, int.clone());
    let [zero, one] = ["0", "1"].map(|number| Expression::literal(number, Scalar::Int));
    let start = Statement::new(Action::Declare(counter), vec![zero]);
    let next = binary("+", tree.use_of(counter), one.clone(), int);
    let update = Statement::new(Action::Assign, vec![tree.use_of(counter), next]);
    let condition = binary("<", tree.use_of(counter), one, BOOL);
    Statement { blocks: vec![vec![start], vec![update], body], ..Statement::new(Action::For, vec![condition]) }
}

fn binary(operator: &'static str, a: Expression, b: Expression, ty: Type) -> Expression {
    Expression::new(Form::Binary(operator), vec![a, b], ty)
}
