//! The ports of a Switch node: one for each of its choices.

use crate::base::discrete::{MAX_CHOICES, find_choice};
use crate::base::{Name, Value};
use crate::document::{Graph, Input, Node};
use crate::library::{Port, Signature, Type};

/// The input that chooses.
pub const SWITCH_CHOICE: &str = "choice";
/// Those of a new node.
const FIRST_CHOICES: [&str; 2] = ["a", "b"];

/// The port that holds the value for a choice.
pub fn switch_port(choice: &str) -> Name {
    if choice.eq_ignore_ascii_case(SWITCH_CHOICE) { format!("{choice}_").into() } else { choice.into() }
}

pub(super) fn switch_signature(plain: &Signature, graph: &Graph, node: &Node) -> Signature {
    let choices = choices_of(graph, node);
    let mut signature = plain.clone();
    signature
        .inputs
        .extend(choices.iter().map(|name| Port { unwired: None, ..Port::new(&switch_port(name), Type::Any) }));
    signature.inputs[0].default = Value::Choice(choices[0].clone());
    signature.inputs[0].choices = choices;
    signature
}

/// The parameter that an input reads, directly or through the nodes that only pass it on.
pub fn param_behind<'a>(graph: &'a Graph, mut input: &'a Input) -> Option<&'a Name> {
    // The wires may form a cycle.
    for _ in 0..=graph.nodes.len() {
        let node = match input {
            Input::Param(name) => return Some(name),
            Input::Wire(wire) => graph.nodes.get(&wire.node)?,
            Input::Value(_) => return None,
        };
        input = match node.op.as_str() {
            "reroute" => node.inputs.get("x")?,
            "float" => node.inputs.get("value")?,
            _ => return None,
        };
    }
    None
}

/// Those of its parameter. Without one it keeps the inputs that it has, in their order.
fn choices_of(graph: &Graph, node: &Node) -> Vec<Name> {
    if let Some(name) = node.inputs.get(SWITCH_CHOICE).and_then(|given| param_behind(graph, given))
        && let Some(param) = graph.params.get(name).filter(|param| !param.choices.is_empty())
    {
        return param.choices.iter().take(MAX_CHOICES).cloned().collect();
    }
    let written = node.inputs.iter().map(|(port, _)| port).filter(|port| !port.eq_ignore_ascii_case(SWITCH_CHOICE));
    let written: Vec<Name> = written.cloned().collect();
    let first = FIRST_CHOICES.map(Name::from).to_vec();
    if written.iter().all(|name| find_choice(name, &first).is_some()) { first } else { written }
}
