//! Copies of users' functions that note a `discard` instead of doing it, so that the graph can decide whether it counts.

use super::signature::{Function, Type};
use crate::wgsl::{Header, Item, Module, TokenKind, split_width, tokens};
use smol_str::format_smolstr;
use std::sync::Arc;

/// The variable of `shaders/nodes/bounds.wgsl` that the copies set.
const FLAG: &str = "wants_to_discard";
const VALUE_PREFIX: &str = "deferred_";
const TEST_PREFIX: &str = "discarded_by_";

/// A node that may discard, as two functions with its inputs that never do.
#[derive(Debug)]
pub struct DeferredDiscard {
    /// Gives the node's outputs.
    pub value: Arc<Function>,
    /// Gives 1 where the node would discard, and else 0.
    pub test: Arc<Function>,
}

impl DeferredDiscard {
    /// The function's module must have its [`deferred_items`].
    pub(super) fn of(function: &Function) -> DeferredDiscard {
        let copy = |prefix: &str| Function {
            name: format_smolstr!("{prefix}{}", function.name),
            evaluators: Default::default(),
            explicit: Default::default(),
            reads: Default::default(),
            deferred: None,
            module: function.module.clone(),
            arguments: function.arguments.clone(),
            inputs: function.inputs.clone(),
            outputs: function.outputs.clone(),
            fields: function.fields.clone(),
            loops: function.loops.clone(),
            uniform_inputs: function.uniform_inputs.clone(),
            ..*function
        };
        let test = Function { outputs: vec![Type::Float], fields: Vec::new(), ..copy(TEST_PREFIX) };
        DeferredDiscard { value: Arc::new(copy(VALUE_PREFIX)), test: Arc::new(test) }
    }
}

/// The declarations that [`DeferredDiscard`] calls, for each of the module's functions that may discard.
pub(super) fn deferred_items(module: &Module) -> Vec<Item> {
    let discards = |name: &str| {
        [name, split_width(name).0].iter().any(|name| module.items.get(*name).is_some_and(|item| item.discards))
    };
    let mut items = Vec::new();
    for item in module.items.values().filter(|item| discards(&item.name)) {
        let mut text = String::new();
        for token in tokens(&item.text) {
            match (token.kind, token.text) {
                (TokenKind::Word, "discard") => text.extend([FLAG, " = true"]),
                (TokenKind::Word, name) if discards(name) => text.extend([VALUE_PREFIX, name]),
                (_, other) => text += other,
            }
        }
        items.push(Item { doc: item.doc.clone(), ..Item::new(&text) });

        let Some(header) = Header::parse(&item.text).filter(|header| header.returns.is_some()) else { continue };
        let name = &item.name;
        let params = header.fields.iter().map(|(param, ty)| format!("{param}: {ty}")).collect::<Vec<_>>().join(", ");
        let arguments = header.fields.iter().map(|(param, _)| *param).collect::<Vec<_>>().join(", ");
        items.push(Item::new(&format!(
            "fn {TEST_PREFIX}{name}({params}) -> f32 {{\n    {FLAG} = false;\n    \
             _ = {VALUE_PREFIX}{name}({arguments});\n    return select(0.0, 1.0, {FLAG});\n}}"
        )));
    }
    items
}
