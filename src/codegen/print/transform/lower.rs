//! Leaves in the tree only what a language of the C family has.

use super::aggregates::{Constructors, write_out_zero, zero_variables};
use super::components::assign_whole_vectors;
use super::effects::Effects;
use super::switches::replace_switches;
use super::{functions, matrices, operators};
use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::read::Reader;
use crate::codegen::print::tree::{
    Action, Expression, Form, Id, Kind, Statement, Tree, change_blocks, change_expressions,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn lower(reader: &mut Reader, language: Language) -> Result<(), Unsupported> {
    let effects = Effects::of(&reader.tree);
    let mut constructors = Constructors::default();
    // The constants that the language cannot compute outside a function.
    let mut late_constants: FxHashMap<Id, Expression> = FxHashMap::default();
    let mut done = FxHashSet::default();
    // Lowering adds functions, which need it too.
    while let waiting @ [_, ..] = &Vec::from_iter(reader.tree.reached().into_iter().filter(|id| done.insert(*id)))[..] {
        for &id in waiting {
            zero_variables(&mut reader.tree, id);
            if language == Language::Godot {
                reader.tree.change_body(id, |_, body| change_blocks(body, &mut simplify_loop_headings));
                reader.tree.change_body(id, |tree, body| change_blocks(body, &mut |it| replace_switches(tree, it)));
            }
            if language == Language::Hlsl {
                assign_whole_vectors(reader, id)?;
            }
            try_change(reader, id, |reader, expression| {
                write_out_zero(&reader.tree, expression, language)?;
                if language == Language::Godot {
                    matrices::make_square(expression);
                }
                operators::lower(reader, expression, &effects, language)
            })?;
            try_change(reader, id, |reader, expression| {
                if let Some(value) = expression.symbol().and_then(|id| late_constants.get(&id)) {
                    *expression = value.clone();
                    return Ok(());
                }
                functions::lower(reader, expression, language)
            })?;
            let tree = &mut reader.tree;
            if language == Language::Hlsl {
                constructors.replace_in(tree, id);
            } else {
                remove_samplers(tree, id);
            }
            if let (Kind::Constant, Some(value)) = (tree[id].kind, &tree.declaration(id).value)
                && value.any(&mut |part| is_late(part, language))
            {
                late_constants.insert(id, value.clone());
            }
        }
    }
    Ok(())
}

/// Changes each expression of a declaration, the arguments first, and stops at the first error.
pub fn try_change(
    reader: &mut Reader,
    id: Id,
    mut change: impl FnMut(&mut Reader, &mut Expression) -> Result<(), Unsupported>,
) -> Result<(), Unsupported> {
    let declaration = reader.tree.declaration_mut(id);
    let mut body = std::mem::take(&mut declaration.body);
    let mut value = declaration.value.take();
    let mut result = Ok(());
    let mut until_error = |expression: &mut Expression| {
        if result.is_ok() {
            result = change(reader, expression);
        }
    };
    change_expressions(&mut body, &mut until_error);
    if let Some(value) = &mut value {
        value.change(&mut until_error);
    }
    let declaration = reader.tree.declaration_mut(id);
    declaration.body = body;
    declaration.value = value;
    result.map_err(|error| error.within(&reader.tree[id].name))
}

fn is_late(expression: &Expression, language: Language) -> bool {
    match expression.form {
        Form::Call(_) => true,
        Form::Builtin(_) | Form::Index | Form::Field(_) | Form::Swizzle(_) => language == Language::Godot,
        _ => false,
    }
}

/// In Godot a `for` starts with a declaration or nothing, and its condition is an operation.
fn simplify_loop_headings(block: &mut Vec<Statement>) {
    for mut statement in std::mem::take(block) {
        if statement.action == Action::For {
            block.extend(statement.blocks[0].pop_if(|start| !matches!(start.action, Action::Declare(_))));
            let condition = &mut statement.values[0];
            if !matches!(condition.form, Form::Binary(_) | Form::Unary(_) | Form::Call(_)) {
                let ty = condition.ty.clone();
                let truth = Expression::new(Form::Literal("true".into()), Vec::new(), ty.clone());
                *condition = Expression::new(Form::Binary("=="), vec![condition.take(), truth], ty);
            }
        }
        block.push(statement);
    }
}

/// In GLSL a texture has its sampler with it.
fn remove_samplers(tree: &mut Tree, id: Id) {
    let mut parameters = std::mem::take(&mut tree.declaration_mut(id).parameters);
    parameters.retain(|parameter| !tree[*parameter].ty.is_sampler());
    let declaration = tree.declaration_mut(id);
    declaration.parameters = parameters;
    change_expressions(&mut declaration.body, &mut |call| call.args.retain(|arg| !arg.ty.is_sampler()));
}
