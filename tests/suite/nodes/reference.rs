//! Keeps `docs/nodes.md` current. With `FOGWIRE_BLESS=1` the test rewrites it.

use fogwire::base::Value;
use fogwire::library::{Library, Port, Signature, Type};
use std::fmt::Write;

const OPENING: &str = "# Nodes

This page is generated from the library: run `FOGWIRE_BLESS=1 cargo test --test suite nodes::reference` after changing
a node. [Writing nodes](writing-nodes.md) shows how to add one.

- An `any` port takes 1 to 4 components. A float fills them all, and otherwise the node works at the narrowest vector
  that it is given. Other ports drop extra components, and fill missing ones with 0, or 1 for `w`.
- A default in *italics* is the node that an input reads when nothing is wired to it.
- A `bool`, `int` or `choice` port also takes any wire, as a float: [toggles, whole numbers and choices](parameters.md).
- Angles are in radians, colours are linear, and UVs have their origin at the top left.
";

fn default(port: &Port) -> String {
    if let Some(unwired) = &port.unwired {
        return format!("*{}{}*", unwired.op, unwired.port.as_ref().map(|port| format!(".{port}")).unwrap_or_default());
    }
    match (&port.default, port.default.components()) {
        _ if port.ty == Type::Zone => String::new(),
        (Value::Gradient(_), _) => "black to white".into(),
        (Value::Curve(_), _) => "a straight line".into(),
        (Value::Bool(is_on), _) => is_on.to_string(),
        (Value::Int(number), _) => number.to_string(),
        (Value::Choice(name), _) => name.to_string(),
        (value, []) => format!("`{}`", value.path().unwrap_or_default()),
        (_, lanes) => {
            let lanes = &lanes[..port.ty.width().map_or(lanes.len(), usize::from)];
            let lanes = if lanes.iter().all(|lane| *lane == lanes[0]) { &lanes[..1] } else { lanes };
            lanes.iter().map(f32::to_string).collect::<Vec<_>>().join(", ")
        }
    }
}

fn describe(node: &Signature, page: &mut String) -> std::fmt::Result {
    writeln!(page, "\n### {}\n\n`{}`: {}", node.title, node.op, node.doc)?;
    if node.screen_only {
        writeln!(page, "It works only in a screen graph.")?;
    }
    if !node.aliases.is_empty() {
        writeln!(
            page,
            "\nAlso found as: {}.",
            node.aliases.iter().map(|alias| format!("`{alias}`")).collect::<Vec<_>>().join(", ")
        )?;
    }
    if !node.inputs.is_empty() || !node.outputs.is_empty() {
        writeln!(page, "\n| | Port | Type | Default | Notes |\n|---|---|---|---|---|")?;
    }
    for port in &node.inputs {
        let choices =
            if port.choices.is_empty() { String::new() } else { format!("One of {}. ", port.choices.join(", ")) };
        writeln!(
            page,
            "| In | `{}` | {} | {} | {} |",
            port.name,
            port.default.discrete().map_or(port.ty.name(), |kind| kind.name()),
            default(port),
            (choices + &port.doc).trim()
        )?;
    }
    node.outputs
        .iter()
        .try_for_each(|port| writeln!(page, "| Out | `{}` | {} | | {} |", port.name, port.ty.name(), port.doc))
}

fn page() -> Result<String, std::fmt::Error> {
    let mut nodes: Vec<_> = Library::builtin().signatures().collect();
    nodes.sort_by_key(|node| &node.category);
    let categories = || nodes.chunk_by(|a, b| a.category == b.category);
    let mut page = format!("{OPENING}\n| Category | Nodes |\n|---|---|\n");
    for nodes in categories() {
        let (category, titles) = (&nodes[0].category, nodes.iter().map(|node| node.title.as_str()).collect::<Vec<_>>());
        writeln!(
            page,
            "| [{category}](#{}-nodes) | {} |",
            category.to_lowercase().replace(' ', "-"),
            titles.join(", ")
        )?;
    }
    for nodes in categories() {
        writeln!(page, "\n## {} nodes", nodes[0].category)?;
        nodes.iter().try_for_each(|node| describe(node, &mut page))?;
    }
    Ok(page)
}

#[test]
fn the_reference_is_current() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/nodes.md"), page().unwrap());
    if std::env::var_os("FOGWIRE_BLESS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page;
    assert!(is_current, "run `FOGWIRE_BLESS=1 cargo test --test suite nodes::reference`");
}
