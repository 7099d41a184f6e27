//! What stands for a node that does not convert.

use super::assets::read_start;
use super::converter::Converter;
use super::evaluate::Scope;
use super::file::{Slot, label};
use super::names::unique;
use super::term::Term;
use crate::base::{Gradient, Name, Problem, Texture, Value};
use crate::library::{STAND_IN, Type};

/// The most of an HLSL file that a placeholder keeps, in bytes.
const LONGEST_CODE: u64 = 16 << 10;

impl Converter<'_> {
    /// Keeps the node's name, code, inputs and outputs. Gives what is at each output, in order.
    pub fn placeholder(&mut self, why: &str) -> Vec<Term> {
        let node = self.node;
        let mut inputs: Vec<(Name, Term)> = Vec::new();
        let mut add = |name: &str, term: Term| {
            let name = unique(name, |name| inputs.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(name)));
            inputs.push((name.clone(), term));
            name
        };
        for slot in &node.inputs {
            if let Some(term) = self.input(slot).ok().filter(|term| term.ty().is_some()) {
                add(&slot.name(), term);
            }
        }
        let mut outputs = Vec::new();
        let mut gives = "0";
        for slot in &node.outputs {
            let light = self.main_light(slot);
            if light.is_some() {
                gives = "the scene's main light";
            }
            let term = light.unwrap_or_else(|| zero(slot));
            let ty = term.ty().unwrap_or(Type::Float);
            let shown = Some(slot.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| "Out".into());
            let input = add(&format!("{STAND_IN}{shown}"), term);
            outputs.push((Name::from(&input[STAND_IN.len()..]), ty));
        }
        let message = format!("the unsupported node `{}` became a placeholder that gives {gives}: {why}", node.title());
        let mut warning = Problem::warning(message).in_file(self.location);
        if node.kind() == "CustomFunction" {
            warning = warning.with_help("an Expression node or a WGSL file of nodes can take its place");
        }
        self.importer.warnings.insert(warning, ());
        let text = format!("{}: {why}\n{}", node.title(), self.custom_code());
        let node = self.builder.push("unsupported", inputs, text.trim_end().into());
        outputs.into_iter().map(|(port, ty)| Term::Output { node, port: Some(port), ty }).collect()
    }

    /// Shader Graph has no node for the main light's colour or shadow, so toon graphs all have a function for it.
    fn main_light(&mut self, output: &Slot) -> Option<Term> {
        let json = &self.node.object.json;
        let is_inline = self.node.object.setting("m_SourceType") == 1;
        let is_main_light = label(&json["m_FunctionName"]).to_lowercase().replace('_', "").contains("mainlight")
            || is_inline && json["m_FunctionBody"].as_str().is_some_and(|body| body.contains("GetMainLight"));
        let name = output.name().to_lowercase();
        let definition = match output.width().filter(|_| is_main_light)? {
            3.. if name.contains("dir") => "light_direction",
            3.. if name.contains("col") => "light_color",
            1 if name.contains("shadow") => "light_shadow",
            1 if name.contains("atten") => return Some(Term::float(1.0)),
            _ => return None,
        };
        self.apply(definition, &[], Scope::default()).ok()
    }

    /// The HLSL of a Custom Function node, or the text of an Expression node.
    fn custom_code(&mut self) -> String {
        let json = &self.node.object.json;
        let is_code = |field: &str| field == "m_FunctionBody" || field.to_lowercase().contains("expression");
        let mut fields = json.as_object().into_iter().flatten().filter(|(field, _)| is_code(field));
        let body = fields.find_map(|(_, code)| code.as_str()).unwrap_or_default().replace('\r', "");
        let guid = label(&json["m_FunctionSource"]);
        if self.node.object.setting("m_SourceType") == 1 || guid.is_empty() {
            return body;
        }
        let function = label(&json["m_FunctionName"]);
        let Some(file) = self.importer.assets.find(&guid) else {
            // The oldest versions saved a path.
            return format!("{function}, in a file that is missing ({guid})");
        };
        let place = format!("{function} in {}", file.file_name().unwrap_or_default().to_string_lossy());
        if !self.quoted.insert(guid) {
            return place;
        }
        format!("{place}:\n{}", read_start(&file, LONGEST_CODE).trim_start_matches('\u{feff}').replace('\r', ""))
    }
}

/// A plain value of the output's type.
fn zero(output: &Slot) -> Term {
    match output.kind() {
        "Texture2D" | "Cubemap" => Term::Value(Value::Texture(Texture::new("builtin:white"))),
        "Gradient" => Term::Value(Value::Gradient(Gradient::default())),
        _ => Term::numbers(&[0.0; 4][..output.width().unwrap_or(1).into()]),
    }
}
