//! Opens graph files, forgiving what the library can make sense of.

use crate::base::{Discrete, Kind, Location, Name, Problem};
use crate::document::{Graph, Input, Node};
use crate::library::Library;

impl Graph {
    pub fn load(file: &Location) -> Result<Graph, Problem> {
        Graph::from_ron(&file.read_text(Kind::Graph)?, file)
    }

    /// Fails only if the text is not a graph at all. Unknown ops, broken wires and the like are kept as they are.
    pub fn from_ron(text: &str, file: &Location) -> Result<Graph, Problem> {
        let mut graph = Graph::parse_exact(text, file)?;
        graph.fold_case();
        graph.name_choices();
        Ok(graph)
    }

    /// Replaces each number that stands for a choice, of a parameter or of a library node, with that choice's name.
    pub(crate) fn name_choices(&mut self) {
        for param in self.params.values_mut().filter(|param| !param.choices.is_empty()) {
            let number = param.value.as_number(&[]);
            if let Some(named) = number.and_then(|number| Discrete::Choice.value(number, &param.choices)) {
                param.value = named;
            }
        }
        let library = Library::builtin();
        for node in self.nodes.values_mut() {
            let Some(signature) = library.signature(&node.op) else { continue };
            for port in signature.inputs.iter().filter(|port| !port.choices.is_empty()) {
                if let Some((_, Input::Value(value))) = node.inputs.iter_mut().find(|(name, _)| *name == port.name) {
                    *value = port.shown(value);
                }
            }
        }
    }

    /// Spells the library's ops and ports as it does, in lower case. Names that users chose stay as typed.
    fn fold_case(&mut self) {
        let library = Library::builtin();
        let lowered = |name: &Name| name.bytes().any(|c| c.is_ascii_uppercase()).then(|| name.to_ascii_lowercase());
        for node in self.nodes.values_mut() {
            if let Some(op) = lowered(&node.op).filter(|op| library.signature(op).is_some()) {
                node.op = op.into();
            }
        }
        for index in 0..self.nodes.len() {
            let mut inputs = std::mem::take(&mut self.nodes[index].inputs);
            let signature = |node: Option<&Node>| library.signature(&node?.op);
            for at in 0..inputs.len() {
                if let Some(port) = lowered(&inputs[at].0)
                    && signature(Some(&self.nodes[index])).is_some_and(|own| own.input(&port).is_some())
                    && inputs.get(&port).is_none()
                {
                    inputs[at].0 = port.into();
                }
                if let Input::Wire(wire) = &mut inputs[at].1
                    && let Some(port) = wire.port.as_ref().and_then(lowered)
                    && signature(self.nodes.get(&wire.node)).is_some_and(|source| source.output(&port).is_some())
                {
                    wire.port = Some(port.into());
                }
            }
            self.nodes[index].inputs = inputs;
        }
    }
}
