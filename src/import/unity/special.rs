//! The nodes that a row of the table cannot describe, because their ports or settings vary.

use super::Subgraph;
use super::assets::read_start;
use super::builder::{Outcome, Term};
use super::convert::Converter;
use super::file::{Slot, asset_guid, label, lanes, list, text};
use super::properties::{color, sampler};
use crate::base::{Location, Name, Value};
use crate::document::Param;
use crate::library::Type;

/// The most of an HLSL file that a placeholder keeps, in bytes.
const LONGEST_CODE: u64 = 16 << 10;

impl Converter<'_> {
    /// `None` if the table should convert this node.
    pub fn special(&mut self, output: &Slot) -> Option<Outcome> {
        let object = &self.node.object;
        Some(match self.node.kind() {
            "Property" => self.declared("Property"),
            "Keyword" => self.switch("Keyword"),
            "Dropdown" => self.switch("Dropdown"),
            "SubGraph" => self.subgraph(output),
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
            |slot: &Slot| self.wired(slot).cloned().unwrap_or(Term::numbers(&lanes(&slot.object.json["m_Value"])));
        let (a, b) = (side(a), side(b));
        [&a, &b].iter().any(|side| matches!(side, Term::Matrix(_))).then(|| self.builder.product(&a, &b))
    }

    fn swizzle(&mut self) -> Outcome {
        let object = &self.node.object;
        let mask = ["_maskInput", "convertedMask"].iter().find_map(|field| object.json[field].as_str());
        let lanes: Vec<usize> = match mask.filter(|_| object.setting("m_SGVersion") > 0) {
            Some(mask) => {
                let lane = |letter: char| "xyzwrgba".find(letter.to_ascii_lowercase()).map(|index| index % 4);
                let lanes = mask.chars().map(lane).collect::<Option<Vec<_>>>();
                lanes.filter(|lanes| (1..=4).contains(&lanes.len())).ok_or("its mask is not valid")?
            }
            None => ["m_RedChannel", "m_GreenChannel", "m_BlueChannel", "m_AlphaChannel"][..self.width.into()]
                .iter()
                .map(|field| object.setting(field).clamp(0, 3) as usize)
                .collect(),
        };
        let given = self.named_input("In")?;
        if let [only] = lanes[..] {
            return self.builder.lane(&given, only);
        }
        let args: Vec<Term> = [given].into_iter().chain(lanes.iter().map(|&lane| Term::float(lane as f32))).collect();
        self.builder.node("swizzle", &args, Some(&"xyzw"[..lanes.len()]))
    }

    /// Each side keeps its own width.
    fn append(&mut self) -> Outcome {
        let mut all = Vec::new();
        for slot in &self.node.inputs {
            let side = self.wired(slot).cloned().unwrap_or(Term::float(lanes(&slot.object.json["m_Value"])[0]));
            all.extend(self.builder.lanes(&side)?.into_iter().take(3));
        }
        all.truncate(4);
        if all.len() < 2 { Err("it has too few inputs".into()) } else { self.builder.vector(&all) }
    }

    /// The subgraph may have changed since the node was saved, so slots are matched by id or GUID before name.
    fn subgraph(&mut self, output: &Slot) -> Outcome {
        let guid = asset_guid(&self.node.object.json["m_SerializedSubGraph"]).ok_or("it names no subgraph")?;
        let subgraph = self.importer.subgraph(&guid)?;
        let outputs = &subgraph.interface.outputs;
        let known = outputs.get(&output.id).or_else(|| outputs.values().find(|(name, _)| *name == output.name()));
        let (port, ty) = known.ok_or_else(|| format!("the subgraph has no `{}` output", output.name()))?;
        let node = match self.builder.own(&subgraph.op) {
            Some(node) => node,
            None => {
                let inputs = self.subgraph_inputs(&subgraph)?;
                self.builder.push(&subgraph.op, inputs, String::new())
            }
        };
        Ok(Term::Output { node, port: Some(port.clone()), ty: *ty })
    }

    fn subgraph_inputs(&mut self, subgraph: &Subgraph) -> Outcome<Vec<(Name, Term)>> {
        let (json, params, interface) = (&self.node.object.json, &subgraph.graph.params, &subgraph.interface);
        let mut inputs: Vec<(Name, Term)> = Vec::new();
        for slot in &self.node.inputs {
            let index = list(&json["m_PropertyIds"]).iter().position(|id| *id == slot.id);
            let by_guid = index.and_then(|index| interface.inputs.get(text(&json["m_PropertyGuids"][index])));
            let name = by_guid.cloned().unwrap_or_else(|| slot.name().into());
            let Some(param) = params.get(&name).filter(|_| inputs.iter().all(|(taken, _)| *taken != name)) else {
                if slot.source.is_some() {
                    self.warn_of_node(&format!(
                        "the wire into `{name}` is dropped, and the subgraph uses its own value"
                    ));
                }
                continue;
            };
            let given = self.input(slot)?;
            let given =
                interface.textures.get(&name).map_or(given.clone(), |readers| self.use_texture(&given, readers.usage));
            if slot.source.is_some() && params.contains_key(&connected_flag(&name)) {
                inputs.push((connected_flag(&name), Term::float(1.0)));
            }
            inputs.push((name, self.builder.fitted(&given, Type::of(&param.value))?));
        }
        for (dropdown, entry) in list(&json["m_Dropdowns"]).iter().zip(list(&json["m_DropdownSelectedEntries"])) {
            if let Some(name) = interface.inputs.get(text(dropdown))
                && let Some(index) =
                    interface.choices.get(name).into_iter().flatten().position(|known| *known == label(entry))
            {
                inputs.push((name.clone(), Term::float(index as f32)));
            }
        }
        // A keyword is shared by every graph that declares it.
        for keyword in self.file.properties.iter().filter(|property| property.class == "ShaderKeyword") {
            let references =
                ["m_OverrideReferenceName", "m_DefaultReferenceName"].map(|field| text(&keyword.json[field]));
            let name = references.iter().find_map(|reference| interface.inputs.get(*reference));
            inputs.extend(name.cloned().zip(self.properties[keyword.id.as_str()].clone().ok()));
        }
        inputs.retain(|(name, term)| term.ty().is_some_and(|ty| Type::of(&params[name].value).accepts(ty)));
        Ok(inputs)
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

fn connected_flag(input: &str) -> Name {
    format!("{input} is wired").into()
}
