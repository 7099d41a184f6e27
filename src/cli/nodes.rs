//! `fogwire nodes`.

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
    let signatures = Library::builtin().signatures();
    let mut text = String::new();
    if arguments.json {
        text = format!("{:#}\n", Value::from_iter(signatures.map(|signature| to_json(signature))));
    } else {
        let mut category = "";
        for signature in signatures {
            if std::mem::replace(&mut category, &signature.category) != signature.category {
                text += &format!("{}{category}\n", if text.is_empty() { "" } else { "\n" });
            }
            let names = |ports: &[Port]| ports.iter().map(|port| port.name.as_str()).collect::<Vec<_>>().join(", ");
            let outputs =
                if signature.outputs.len() > 1 { format!(" -> {}", names(&signature.outputs)) } else { String::new() };
            text += &format!("  {}({}){outputs}\n      {}\n", signature.op, names(&signature.inputs), signature.doc);
        }
    }
    super::print(text.as_bytes())
}

fn to_json(signature: &Signature) -> Value {
    let output = |port: &Port| json!({"name": port.name, "type": port.ty.name(), "doc": port.doc});
    let input = |port: &Port| {
        let mut input = output(port);
        match &port.unwired {
            Some(unwired) => input["unwired"] = unwired.to_string().into(),
            None => input["default"] = ron_text::inline(&port.default).into(),
        }
        port.range.inspect(|range| input["range"] = json!(range));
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
