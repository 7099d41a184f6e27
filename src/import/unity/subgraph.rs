//! A node that uses a subgraph which has been converted.

use super::converter::Converter;
use super::file::{Slot, label, list, text};
use super::importer::{Interface, Subgraph};
use super::term::{Outcome, Term};
use crate::base::Name;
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

    fn subgraph_inputs(&mut self, subgraph: &Subgraph) -> Outcome<Vec<(Name, Term)>> {
        let json = &self.node.object.json;
        let params = &subgraph.graph.params;
        let interface = &subgraph.interface;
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
            let mut given = self.input(slot)?;
            if let Some(readers) = interface.textures.get(&name) {
                given = self.use_texture(&given, readers.usage);
            }
            if slot.source.is_some() && params.contains_key(&connected_flag(&name)) {
                inputs.push((connected_flag(&name), Term::float(1.0)));
            }
            inputs.push((name, self.builder.fitted(&given, Type::of(&param.value))?));
        }
        inputs.extend(self.switch_inputs(interface));
        inputs.retain(|(name, term)| term.ty().is_some_and(|ty| Type::of(&params[name].value).accepts(ty)));
        Ok(inputs)
    }

    /// The values of the subgraph's dropdowns and keywords, which have no slots.
    fn switch_inputs(&self, interface: &Interface) -> Vec<(Name, Term)> {
        let json = &self.node.object.json;
        let mut inputs = Vec::new();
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
        inputs
    }
}

/// The parameter that tells a subgraph whether one of its inputs is wired.
pub fn connected_flag(input: &str) -> Name {
    format!("{input} is wired").into()
}
