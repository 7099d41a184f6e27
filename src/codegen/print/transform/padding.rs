//! HLSL packs a constant buffer more tightly than WGSL does, so its structs get fields that fill the gaps.

use crate::codegen::print::tree::{Expression, Field, Form, Id, Kind, Tree, change_expressions};
use crate::codegen::print::types::Type;
use rustc_hash::FxHashMap;

/// In bytes. Nothing that fits in one register lies across two.
const REGISTER: u32 = 16;

pub fn pad_uniforms(tree: &mut Tree) {
    // For each struct, the places of the added fields, in order.
    let mut padding = FxHashMap::default();
    for id in tree.reached() {
        if let (Kind::Uniform, Type::Struct(ty)) = (tree[id].kind, &tree[id].ty) {
            pad(tree, *ty, false, &mut padding);
        }
    }
    for function in tree.reached_functions() {
        tree.change_body(function, |tree, body| {
            change_expressions(body, &mut |expression| {
                let places = |ty: &Type| if let Type::Struct(id) = ty { padding.get(id) } else { None };
                match &mut expression.form {
                    Form::Field(at) => {
                        for place in places(&expression.args[0].ty).into_iter().flatten() {
                            *at += usize::from(*place <= *at);
                        }
                    }
                    Form::Construct if !expression.args.is_empty() => {
                        for &place in places(&expression.ty).into_iter().flatten() {
                            expression
                                .args
                                .insert(place, Expression::zero(tree.fields(&expression.ty)[place].ty.clone()));
                        }
                    }
                    _ => {}
                }
            });
        });
    }
}

/// Compilers disagree on whether a field may share the last register of a struct before it, so a nested one is filled.
fn pad(tree: &mut Tree, id: Id, is_nested: bool, padding: &mut FxHashMap<Id, Vec<usize>>) {
    if padding.contains_key(&id) {
        return;
    }
    let mut fields = Vec::new();
    let mut places = Vec::new();
    let mut fill = |fields: &mut Vec<Field>, bytes: u32| {
        for _ in 0..bytes / 4 {
            places.push(fields.len());
            let ty = Type::FLOAT;
            fields.push(Field { name: "padding".into(), ty, comments: Vec::new(), attributes: Default::default() });
        }
    };
    // Only its place in the register matters.
    let mut end = 0;
    for field in std::mem::take(&mut tree.declaration_mut(id).fields) {
        if let Type::Number(_, width) = field.ty {
            let size = 4 * u32::from(width);
            let start = u32::next_multiple_of(end, size.next_power_of_two());
            let moves_by_itself = end + size > REGISTER;
            fill(&mut fields, if moves_by_itself { 0 } else { start - end });
            end = (start + size) % REGISTER;
        } else {
            if let Some(inner) = field.ty.innermost_struct() {
                pad(tree, inner, true, padding);
            }
            end = 0;
        }
        fields.push(field);
    }
    fill(&mut fields, if is_nested { (REGISTER - end) % REGISTER } else { 0 });
    tree.declaration_mut(id).fields = fields;
    padding.insert(id, places);
}
