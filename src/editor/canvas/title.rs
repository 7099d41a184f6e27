//! What a node is called on the screen.

use crate::document::{Node, display_name};
use crate::library::Signature;

/// What a node is called: its user's name for it, or else its kind's.
pub fn title<'a>(id: &'a str, node: &Node, signature: &'a Signature) -> &'a str {
    let is_plain = !node.is_named_by(id) || display_name(id) == "out" && node.op == "output";
    if is_plain { &signature.title } else { display_name(id) }
}

/// Its user's name for a node, if that says more than its kind's.
pub fn nickname<'a>(id: &'a str, node: &Node, signature: &'a Signature) -> Option<&'a str> {
    Some(title(id, node, signature)).filter(|name| !name.replace('_', " ").eq_ignore_ascii_case(&signature.title))
}
