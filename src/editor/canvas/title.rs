//! What a node is called on the screen.

use crate::document::{Node, display_name};
use crate::edit::id_stem;
use crate::library::Signature;

/// What a node is called: its user's name for it, or else its kind's.
pub fn title<'a>(id: &'a str, node: &Node, signature: &'a Signature) -> &'a str {
    let name = display_name(id);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let is_plain = [name, stem].contains(&id_stem(node).as_str()) || name == "out" && node.op == "output";
    if is_plain { &signature.title } else { name }
}
