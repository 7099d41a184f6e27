//! The nodes that a row of the table cannot describe, because their ports or settings vary.

use super::assets::read_start;
use super::converter::Converter;
use super::file::{Slot, color, components, label};
use super::sampling::sampler;
use super::subgraph::connected_flag;
use super::term::{Outcome, Term};
use crate::base::{Location, Value};
use crate::document::Param;
use crate::library::Type;

/// The most of an HLSL file that a placeholder keeps, in bytes.
const LONGEST_CODE: u64 = 16 << 10;

impl Converter<'_> {
    /// `None` if the table should convert this node.
    pub fn special(&mut self) -> Option<Outcome> {
        let object = &self.node.object;
        Some(match self.node.kind() {
            "Property" => self.declared("Property"),
            "Keyword" => self.switch("Keyword"),
            "Dropdown" => self.switch("Dropdown"),
            "BranchOnInputConnection" => self.branch_on_connection(),
            "RedirectNodeData" | "Preview" => self.reroute(),
            "Multiply" => return self.matrix_product(),
            "Swizzle" => self.swizzle(),
            "AppendVector" => self.append(),
            "SamplerState" => Ok(sampler(&object.json)),
            "Color" => {
                // Before version 1 an HDR colour was taken as sRGB too.
                let is_linear = object.json["m_Color"]["mode"] == 1 && object.setting("m_SGVersion") > 0;
                let value = Value::Color(color(&object.json["m_Color"]["color"], is_linear));
                self.builder.node("color", &[Term::Value(value)], None)
            }
            "Gradient" => self.builder.node("gradient", &[self.gradient(&object.json)], None),
            "Texture3DAsset" => Ok(Term::Value(self.texture(object, "a Texture 3D Asset node"))),
            "Texture2DAsset" | "CubemapAsset" => {
                let texture = Term::Value(self.texture(object, &format!("`{}`", self.node.title())));
                self.builder.node("texture", &[texture], None)
            }
            _ => return None,
        })
    }

    /// The parameter of the property, keyword or dropdown that the node names.
    fn declared(&self, what: &str) -> Outcome {
        let missing = || Err(format!("its {} is not in the file", what.to_lowercase()));
        self.properties.get(self.node.object.reference(what)).cloned().unwrap_or_else(missing)
    }

    fn named_input(&mut self, name: &str) -> Outcome {
        self.input(self.node.input(name).ok_or_else(|| format!("it has no `{name}` input"))?)
    }

    /// A branch for each entry but the first, so that only the chosen one is computed.
    fn switch(&mut self, what: &str) -> Outcome {
        let selector = self.declared(what)?;
        if !matches!(&selector, Term::Param(name, _) if self.interface.choices.contains_key(name)) {
            let args = [selector, self.named_input("On")?, self.named_input("Off")?];
            return self.builder.node("branch", &args, None);
        }
        let mut chosen = self.input(self.node.inputs.first().ok_or("it has no entries")?)?;
        for (index, slot) in self.node.inputs.iter().enumerate().skip(1) {
            let is_reached = self.builder.node("step", &[Term::float(index as f32 - 0.5), selector.clone()], None)?;
            let args = [is_reached, self.input(slot)?, chosen];
            chosen = self.builder.node("branch", &args, None)?;
        }
        Ok(chosen)
    }

    /// The subgraph gains an input, which the nodes that use it set.
    fn branch_on_connection(&mut self) -> Outcome {
        let tested = self.node.input("Input").and_then(|slot| self.wired(slot));
        let Some(Term::Param(name, _)) = tested else { return Err("it is not wired to a property".into()) };
        let name = connected_flag(name);
        let flag = match self.graph.params.get(&name) {
            Some(known) => Term::Param(name, Type::of(&known.value)),
            None => self.declare(&name, Param { range: Some((0.0, 1.0)), ..Param::new(Value::Float(0.0)) }),
        };
        let args = [flag, self.named_input("Connected")?, self.named_input("NotConnected")?];
        self.builder.node("branch", &args, None)
    }

    fn reroute(&mut self) -> Outcome {
        let given = self.named_input("In")?;
        if given.width() == 0 { Ok(given) } else { self.builder.node("reroute", &[given], None) }
    }

    fn matrix_product(&mut self) -> Option<Outcome> {
        let [a, b] = &self.node.inputs[..] else { return None };
        let side =
            |slot: &Slot| self.wired(slot).cloned().unwrap_or(Term::numbers(&components(&slot.object.json["m_Value"])));
        let [a, b] = [a, b].map(side);
        [&a, &b].iter().any(|side| matches!(side, Term::Matrix(_))).then(|| self.builder.product(&a, &b))
    }

    fn swizzle(&mut self) -> Outcome {
        let object = &self.node.object;
        let mask = ["_maskInput", "convertedMask"].iter().find_map(|field| object.json[field].as_str());
        let components: Vec<usize> = match mask.filter(|_| object.setting("m_SGVersion") > 0) {
            Some(mask) => {
                let component = |letter: char| "xyzwrgba".find(letter.to_ascii_lowercase()).map(|index| index % 4);
                let components = mask.chars().map(component).collect::<Option<Vec<_>>>();
                components.filter(|components| (1..=4).contains(&components.len())).ok_or("its mask is not valid")?
            }
            None => ["m_RedChannel", "m_GreenChannel", "m_BlueChannel", "m_AlphaChannel"][..self.width.into()]
                .iter()
                .map(|field| object.setting(field).clamp(0, 3) as usize)
                .collect(),
        };
        let given = self.named_input("In")?;
        if let [only] = components[..] {
            return self.builder.component(&given, only);
        }
        let args: Vec<Term> =
            [given].into_iter().chain(components.iter().map(|&component| Term::float(component as f32))).collect();
        self.builder.node("swizzle", &args, Some(&"xyzw"[..components.len()]))
    }

    /// Each side keeps its own width.
    fn append(&mut self) -> Outcome {
        let mut all = Vec::new();
        for slot in &self.node.inputs {
            let side = self.wired(slot).cloned().unwrap_or(Term::float(components(&slot.object.json["m_Value"])[0]));
            all.extend(self.builder.components(&side)?.into_iter().take(3));
        }
        all.truncate(4);
        if all.len() < 2 { Err("it has too few inputs".into()) } else { self.builder.vector(&all) }
    }

    /// The HLSL of a Custom Function node, or the text of an Expression node.
    pub fn custom_code(&mut self) -> String {
        let json = &self.node.object.json;
        let is_code = |field: &str| field == "m_FunctionBody" || field.to_lowercase().contains("expression");
        let mut fields = json.as_object().into_iter().flatten().filter(|(field, _)| is_code(field));
        let body = fields.find_map(|(_, code)| code.as_str()).unwrap_or_default();
        let guid = label(&json["m_FunctionSource"]);
        if self.node.object.setting("m_SourceType") == 1 || guid.is_empty() {
            return body.into();
        }
        let function = label(&json["m_FunctionName"]);
        match self.importer.assets.find(&guid) {
            Some(file) if !self.quoted.insert(guid.clone()) => format!("{function} in {}", Location::new(&file).stem()),
            Some(file) => {
                format!("{function} in {}:\n{}", Location::new(&file).stem(), read_start(&file, LONGEST_CODE))
            }
            None => format!("{function}, in a file that is missing (GUID {guid})\n{body}"),
        }
    }
}
