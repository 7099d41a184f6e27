//! Assigns a whole vector where WGSL assigns one component by an index that varies, which FXC cannot compile.

use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::read::{Reader, converted};
use crate::codegen::print::tree::{Action, Expression, Form, Id, Statement, change_blocks};
use crate::codegen::print::types::{Scalar, Type};

pub fn assign_whole_vectors(reader: &mut Reader, id: Id) -> Result<(), Unsupported> {
    let mut body = std::mem::take(&mut reader.tree.declaration_mut(id).body);
    let mut result = Ok(());
    change_blocks(&mut body, &mut |block| {
        for statement in block.iter_mut().filter(|statement| assigns_varying_component(statement)) {
            result = result.clone().and_then(|()| assign_whole_vector(reader, statement));
        }
    });
    reader.tree.declaration_mut(id).body = body;
    result
}

fn assigns_varying_component(statement: &Statement) -> bool {
    let (Action::Assign, [Expression { form: Form::Index, args, .. }, _]) = (&statement.action, &statement.values[..])
    else {
        return false;
    };
    matches!(args[0].ty, Type::Number(..)) && !matches!(args[1].form, Form::Literal(_))
}

fn assign_whole_vector(reader: &mut Reader, statement: &mut Statement) -> Result<(), Unsupported> {
    let value = statement.values[1].take();
    let mut place = statement.values[0].take();
    let (vector, index) = (place.args[0].take(), place.args[1].take());
    let (whole, part) = (Language::Wgsl.plain_type(&vector.ty), Language::Wgsl.plain_type(&value.ty));
    let components = "xyzw".chars().take(vector.ty.width().into()).enumerate();
    let components = Vec::from_iter(components.map(|(at, name)| format!("select(v.{name}, value, index == {at}u)")));
    let function = format!(
        "fn with_component_{}(v: {whole}, index: u32, value: {part}) -> {whole} {{ return {whole}({}); }}",
        whole.replace("<bool>", "b"),
        components.join(", ")
    );
    let changed = reader.call_generated(&function, vec![vector.clone(), converted(index, Scalar::Uint), value])?;
    statement.values = vec![vector, changed];
    Ok(())
}
