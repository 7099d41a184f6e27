//! Structs and arrays: WGSL starts every variable at zero, and makes one anywhere in an expression.

use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{
    Action, Declaration, Expression, Form, Id, Kind, Statement, Tree, change_blocks, visit_expressions,
};
use crate::codegen::print::types::Type;
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};
use std::slice;

/// The most numbers, vectors and matrices in a zero that is written out.
const MAX_ZEROS: u64 = 1 << 16;

/// Gives a zero to each variable of a declaration that has no value, unless it gets one before it is read.
pub fn zero_variables(tree: &mut Tree, id: Id) {
    if tree[id].kind == Kind::Private {
        let zero = Expression::zero(tree[id].ty.clone());
        tree.declaration_mut(id).value.get_or_insert(zero);
    }
    tree.change_body(id, |tree, body| {
        change_blocks(body, &mut |block| {
            for at in 0..block.len() {
                if let (Action::Declare(id), []) = (&block[at].action, &block[at].values[..])
                    && !is_assigned_first(tree, *id, &block[at + 1..])
                {
                    let zero = Expression::zero(tree[*id].ty.clone());
                    block[at].values.push(zero);
                }
            }
        });
    });
}

fn is_assigned_first(tree: &Tree, id: Id, block: &[Statement]) -> bool {
    let is_read_in = |value: &Expression| value.any(&mut |part| part.symbol() == Some(id));
    let mut assigned_fields = FxHashSet::default();
    for statement in block {
        match (&statement.action, &statement.values[..]) {
            (Action::Assign, [place, value]) if place.variable() == Some(id) && !is_read_in(value) => {
                match place.form {
                    Form::Symbol(_) => return true,
                    Form::Field(at) if place.args[0].symbol().is_some() => {
                        assigned_fields.insert(at);
                        if assigned_fields.len() == tree.fields(&tree[id].ty).len() {
                            return true;
                        }
                    }
                    _ => return false,
                }
            }
            (Action::If, [condition])
                if !is_read_in(condition) && statement.blocks.iter().all(|side| is_assigned_first(tree, id, side)) =>
            {
                return true;
            }
            _ => {
                let mut is_used = false;
                visit_expressions(slice::from_ref(statement), &mut |part| is_used |= part.symbol() == Some(id));
                if is_used {
                    return false;
                }
            }
        }
    }
    false
}

/// Lists the zeros of a struct or an array, where the language has no shorter way.
pub fn write_out_zero(tree: &Tree, expression: &mut Expression, language: Language) -> Result<(), Unsupported> {
    if let Type::Array(element, _) = &expression.ty
        && matches!(**element, Type::Array(..))
        && matches!(language, Language::GlslEs | Language::Godot)
    {
        return Err(Unsupported::new(format!("{} has no arrays of arrays", language.label())));
    }
    // DXC cannot take a field from a cast.
    if let (Form::Field(_), [whole]) = (&expression.form, &expression.args[..])
        && *whole == Expression::zero(whole.ty.clone())
    {
        *expression = Expression::zero(expression.ty.clone());
    }
    let has_cast = language == Language::Hlsl && matches!(expression.ty, Type::Struct(_));
    if expression.form != Form::Construct || !expression.args.is_empty() || has_cast {
        return Ok(());
    }
    if count_values(tree, &expression.ty) > MAX_ZEROS {
        return Err(Unsupported::new(format!("an exported variable can hold {MAX_ZEROS} values at most")));
    }
    expression.args = match &expression.ty {
        Type::Array(element, length) => vec![Expression::zero(Type::clone(element)); *length as usize],
        ty => tree.fields(ty).iter().map(|field| Expression::zero(field.ty.clone())).collect(),
    };
    expression.args.iter_mut().try_for_each(|arg| write_out_zero(tree, arg, language))
}

fn count_values(tree: &Tree, ty: &Type) -> u64 {
    match ty {
        Type::Array(element, length) => count_values(tree, element).saturating_mul((*length).into()),
        Type::Struct(_) => {
            tree.fields(ty).iter().map(|field| count_values(tree, &field.ty)).fold(0, u64::saturating_add)
        }
        _ => 1,
    }
}

/// HLSL makes a struct or an array only as a variable's first value. Anywhere else, one of these functions does.
#[derive(Default)]
pub struct Constructors(FxHashMap<Type, Id>);

fn is_list(expression: &Expression) -> bool {
    expression.form == Form::Construct && expression.ty.is_aggregate() && !expression.args.is_empty()
}

/// `let result = value; return result;`
fn return_through_variable(tree: &mut Tree, value: Expression) -> [Statement; 2] {
    let result = tree.add("result", Kind::Let, value.ty.clone());
    [Statement::new(Action::Declare(result), vec![value]), Statement::new(Action::Return, vec![tree.use_of(result)])]
}

impl Constructors {
    pub fn replace_in(&mut self, tree: &mut Tree, id: Id) {
        if let Some(mut value) = tree.declaration_mut(id).value.take() {
            self.replace(tree, &mut value, true);
            tree.declaration_mut(id).value = Some(value);
        }
        tree.change_body(id, |tree, body| change_blocks(body, &mut |block| self.replace_in_block(tree, block)));
    }

    fn replace_in_block(&mut self, tree: &mut Tree, block: &mut Vec<Statement>) {
        for mut statement in std::mem::take(block) {
            let returns_list = statement.action == Action::Return && statement.values.iter().any(is_list);
            let is_first_value = returns_list || matches!(statement.action, Action::Declare(_));
            for value in &mut statement.values {
                self.replace(tree, value, is_first_value);
            }
            if returns_list {
                let [declared, returned] = return_through_variable(tree, statement.values.remove(0));
                block.push(Statement { action: declared.action, values: declared.values, ..statement });
                block.push(returned);
            } else {
                block.push(statement);
            }
        }
    }

    fn replace(&mut self, tree: &mut Tree, expression: &mut Expression, is_first_value: bool) {
        let stays_list = is_first_value && is_list(expression);
        for arg in &mut expression.args {
            self.replace(tree, arg, stays_list);
        }
        if is_list(expression) && !stays_list {
            let function = self.0.entry(expression.ty.clone()).or_insert_with(|| constructor(tree, expression));
            expression.form = Form::Call(*function);
        }
    }
}

fn constructor(tree: &mut Tree, example: &Expression) -> Id {
    let ty = &example.ty;
    let mut parameters = Vec::new();
    for (at, arg) in example.args.iter().enumerate() {
        let name = tree.fields(ty).get(at).map_or_else(|| format!("item_{at}").into(), |field| field.name.clone());
        parameters.push(tree.add(name, Kind::Parameter, arg.ty.clone()));
    }
    let value = Expression::new(Form::Construct, parameters.iter().map(|id| tree.use_of(*id)).collect(), ty.clone());
    let body = return_through_variable(tree, value).into();
    let made = if let Type::Struct(id) = ty { tree[*id].name.to_snake_case() } else { "array".into() };
    let function = tree.add(format!("make_{made}"), Kind::Function, ty.clone());
    tree.declarations.insert(function, Declaration { parameters, body, ..Declaration::default() });
    function
}
