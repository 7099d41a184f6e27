//! The two syntaxes that Bevy has had for imports and conditions in shaders.

use crate::codegen::Group;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Dialect {
    /// Bevy 0.19.
    NagaOil,
    /// Bevy 0.20.
    Wesl,
}

impl Dialect {
    pub fn bevy_version(self) -> &'static str {
        if self == Dialect::Wesl { "0.20" } else { "0.19" }
    }

    /// Of its shaders' files.
    pub fn extension(self) -> &'static str {
        if self == Dialect::Wesl { "wesl" } else { "wgsl" }
    }

    pub fn material_group(self) -> Group {
        Group::Expression(if self == Dialect::Wesl {
            "constants::MATERIAL_BIND_GROUP"
        } else {
            "#{MATERIAL_BIND_GROUP}"
        })
    }

    /// Rewrites text from `shaders/bevy`, which has WESL's imports and naga_oil's conditions.
    pub fn spell(self, text: &str) -> String {
        let lines: Vec<&str> = text.lines().collect();
        let spelt: Vec<String> = match self {
            Dialect::NagaOil => lines.into_iter().map(oil_import).collect(),
            Dialect::Wesl => wesl_conditions(&lines),
        };
        spelt.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

fn oil_import(line: &str) -> String {
    let Some(path) = line.strip_prefix("import ").and_then(|rest| rest.strip_suffix(';')) else { return line.into() };
    format!("#import {}", path.replace("::render::", "::").replace("::prepass::", "::prepass_"))
}

/// A condition applies to one import or struct member as it stands, and to anything else in a block.
fn wesl_conditions(lines: &[&str]) -> Vec<String> {
    let mut spelt = Vec::new();
    // For each open condition, the line that closes its block, if it has one.
    let mut closers = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let negated = || line.strip_prefix("#ifndef ").map(|flag| format!("!{flag}"));
        if let Some(condition) = line.strip_prefix("#ifdef ").map(str::to_owned).or_else(negated) {
            let is_code = |line: &&&str| !line.trim_start().starts_with("//") && !line.starts_with("#if");
            let first = lines[at + 1..].iter().find(is_code).unwrap_or(&"");
            let indent = &first[..first.len() - first.trim_start().len()];
            let is_single = first.starts_with("import ") || first.ends_with(',');
            spelt.push(format!("{indent}@if({condition}){}", if is_single { "" } else { " {" }));
            closers.push((!is_single).then(|| format!("{indent}}}")));
        } else if line.starts_with("#endif") {
            spelt.extend(closers.pop().flatten());
        } else {
            spelt.push(line.to_string());
        }
    }
    spelt
}
