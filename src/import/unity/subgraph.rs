//! A node that uses a subgraph which has been converted.

use super::converter::Converter;
use super::file::{Slot, label, list, text};
use super::importer::Subgraph;
use super::term::{Outcome, Term};
use crate::base::{Name, Value};
use crate::library::Type;

impl Converter<'_> {
    /// The subgraph may have changed since the node was saved, so slots are matched by id or GUID before name.
    pub fn subgraph_output(&mut self, subgraph: &Subgraph, output: &Slot) -> Outcome {
        let outputs = &subgraph.interface.outputs;
        let known = outputs.get(&output.id).or_else(|| outputs.values().find(|(name, _)| *name == output.name()));
        let (port, ty) = known.ok_or_else(|| format!("the subgraph has no `{}` output", output.name()))?;
        let node = match self.builder.own(&subgraph.op) {
            Some(node) => node,
            None => {
                let inputs = self.subgraph_inputs(subgraph)?;
                self.builder.push(&subgraph.op, inputs, String::new())
            }
        };
        Ok(Term::Output { node, port: Some(port.clone()), ty: *ty })
    }

    /// The GUID of the subgraph's property that an input stands for.
    fn property_guid(&self, slot: &Slot) -> Option<&str> {
        let json = &self.node.object.json;
        let index = list(&json["m_PropertyIds"]).iter().position(|id| *id == slot.id)?;
        json["m_PropertyGuids"][index].as_str()
    }

    /// The GUIDs of the subgraph's properties that are given a texture with tiling.
    pub fn tiled_inputs(&self) -> Vec<String> {
        let is_tiled = |slot: &&Slot| self.wired(slot).is_some_and(|given| self.tiling_of(given).is_some());
        self.node.inputs.iter().filter(is_tiled).filter_map(|slot| self.property_guid(slot)).map(String::from).collect()
    }

    fn subgraph_inputs(&mut self, subgraph: &Subgraph) -> Outcome<Vec<(Name, Term)>> {
        let params = &subgraph.graph.params;
        let interface = &subgraph.interface;
        let mut inputs: Vec<(Name, Term)> = Vec::new();
        for slot in &self.node.inputs {
            let by_guid = self.property_guid(slot).and_then(|guid| interface.inputs.get(guid));
            let name = by_guid.cloned().unwrap_or_else(|| slot.name().into());
            let Some(param) = params.get(&name).filter(|_| inputs.iter().all(|(taken, _)| *taken != name)) else {
                if slot.source.is_some() {
                    self.warn_of_node(&format!(
                        "the wire into `{name}` is dropped, and the subgraph uses its own value"
                    ));
                }
                continue;
            };
            let mut given = self.input(slot)?;
            if let (Some(names), Some(terms)) = (interface.tilings.get(&name), self.tiling_of(&given)) {
                inputs.extend(names.iter().cloned().zip(terms));
            }
            if let Some(readers) = interface.textures.get(&name) {
                given = self.use_texture(&given, readers.usage);
            }
            if slot.source.is_some() && params.contains_key(&connected_flag(&name)) {
                inputs.push((connected_flag(&name), Term::Value(Value::Bool(true))));
            }
            let given = self.builder.fitted(&given, Type::of(&param.value))?;
            let typed = given.constant().and_then(|number| param.value.with_number(number[0], &param.choices));
            inputs.push((name, typed.map_or(given, Term::Value)));
        }
        inputs.extend(self.switch_inputs(subgraph));
        inputs.retain(|(name, term)| term.ty().is_some_and(|ty| Type::of(&params[name].value).accepts(ty)));
        Ok(inputs)
    }

    /// The values of the subgraph's dropdowns and keywords, which have no slots.
    fn switch_inputs(&self, Subgraph { graph, interface, .. }: &Subgraph) -> Vec<(Name, Term)> {
        let json = &self.node.object.json;
        let mut inputs = Vec::new();
        for (dropdown, entry) in list(&json["m_Dropdowns"]).iter().zip(list(&json["m_DropdownSelectedEntries"])) {
            if let Some(name) = interface.inputs.get(text(dropdown))
                && let Some(choice) = graph.params[name].choices.iter().find(|known| **known == label(entry))
            {
                inputs.push((name.clone(), Term::Value(Value::Choice(choice.clone()))));
            }
        }
        // A keyword is shared by every graph that declares it.
        for keyword in self.file.properties.iter().filter(|property| property.class == "ShaderKeyword") {
            let references =
                ["m_OverrideReferenceName", "m_DefaultReferenceName"].map(|field| text(&keyword.json[field]));
            let name = references.iter().find_map(|reference| interface.inputs.get(*reference));
            inputs.extend(name.cloned().zip(self.properties[keyword.id.as_str()].clone().ok()));
        }
        inputs
    }
}

/// The parameter that tells a subgraph whether one of its inputs is wired.
pub fn connected_flag(input: &str) -> Name {
    format!("{input} is wired").into()
}
