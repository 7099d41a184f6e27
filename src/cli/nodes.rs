//! `fogwire nodes`.

use super::console::print;
use crate::base::{Problems, ron_text};
use crate::library::{Library, Port, Signature};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print every node's ports and defaults as a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let signatures = Library::builtin().signatures().map(|signature| &**signature);
    let text =
        if arguments.json { format!("{:#}\n", Value::from_iter(signatures.map(to_json))) } else { listing(signatures) };
    print(text.as_bytes())
}

fn listing<'a>(signatures: impl Iterator<Item = &'a Signature>) -> String {
    let names = |ports: &[Port]| ports.iter().map(|port| port.name.as_str()).collect::<Vec<_>>().join(", ");
    let mut text = String::new();
    let mut category = "";
    for signature in signatures {
        if signature.category != category {
            category = &signature.category;
            if !text.is_empty() {
                text += "\n";
            }
            text += &format!("{category}\n");
        }
        text += &format!("  {}({})", signature.op, names(&signature.inputs));
        if signature.outputs.len() > 1 {
            text += &format!(" -> {}", names(&signature.outputs));
        }
        text += &format!("\n      {}\n", signature.doc);
    }
    text
}

fn to_json(signature: &Signature) -> Value {
    let output = |port: &Port| json!({"name": port.name, "type": port.ty.name(), "doc": port.doc});
    let input = |port: &Port| {
        let mut input = output(port);
        match &port.unwired {
            Some(unwired) => input["unwired"] = unwired.to_string().into(),
            None => input["default"] = ron_text::inline(&port.default).into(),
        }
        if let Some(kind) = port.default.discrete() {
            input["kind"] = kind.name().into();
        }
        if let Some(range) = port.range {
            input["range"] = json!(range);
        }
        if !port.choices.is_empty() {
            input["choices"] = json!(port.choices);
        }
        input
    };
    json!({
        "op": signature.op,
        "title": signature.title,
        "category": signature.category,
        "doc": signature.doc,
        "aliases": signature.aliases,
        "inputs": Value::from_iter(signature.inputs.iter().map(input)),
        "outputs": Value::from_iter(signature.outputs.iter().map(output)),
    })
}
