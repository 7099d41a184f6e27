//! The nodes that a row of the table cannot describe, because their ports or settings vary.

use super::converter::Converter;
use super::file::{Slot, color, components};
use super::sampling::sampler;
use super::subgraph::connected_flag;
use super::term::{Outcome, Term, common_width};
use crate::base::{Name, Value};
use crate::document::Param;
use crate::library::Type;
use crate::project::{SWITCH_CHOICE, switch_port};

impl Converter<'_> {
    /// `None` if the table should convert this node.
    pub fn special(&mut self) -> Option<Outcome> {
        let object = &self.node.object;
        Some(match self.node.kind() {
            "Property" => self.declared("Property").and_then(|term| self.property_value(term)),
            "CustomFunction" => Err("it is HLSL".into()),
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

    fn switch(&mut self, what: &str) -> Outcome {
        let selector = self.declared(what)?;
        match &selector {
            Term::Param(name, _) if !self.graph.params[name].choices.is_empty() => {
                let entries = self.node.inputs.iter().map(|slot| self.input(slot)).collect::<Outcome<_>>()?;
                self.pick(name, entries)
            }
            _ => {
                let args = [selector, self.named_input("On")?, self.named_input("Off")?];
                self.builder.node("branch", &args, None)
            }
        }
    }

    /// A Switch on a parameter, with an entry for each of its choices.
    pub fn pick(&mut self, param: &Name, entries: Vec<Term>) -> Outcome {
        let ports = self.graph.params[param].choices.iter().map(|choice| switch_port(choice));
        let mut inputs: Vec<(Name, Term)> = ports.zip(entries).collect();
        if inputs.iter().any(|(_, entry)| entry.width() == 0) {
            return Err("one of its entries is not a number".into());
        }
        let ty = Type::with_width(common_width(inputs.iter().map(|(_, entry)| entry.width())));
        inputs.insert(0, (SWITCH_CHOICE.into(), Term::Param(param.clone(), Type::Float)));
        Ok(Term::Output { node: self.builder.push("switch", inputs, String::new()), port: None, ty })
    }

    /// The subgraph gains an input, which the nodes that use it set.
    fn branch_on_connection(&mut self) -> Outcome {
        let tested = self.node.input("Input").and_then(|slot| self.wired(slot));
        let Some(Term::Param(name, _)) = tested else { return Err("it is not wired to a property".into()) };
        let name = connected_flag(name);
        let flag = match self.graph.params.get(&name) {
            Some(known) => Term::Param(name, Type::of(&known.value)),
            None => self.declare(&name, Param::new(Value::Bool(false))),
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
}
