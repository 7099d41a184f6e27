//! What the output node says of how images are used.

use super::lowering::{Lowering, Site};
use super::scope::ROOT;
use crate::base::{Problem, Value};
use crate::compile::images::OutputPorts;
use crate::compile::instruction::{Id, Op};
use crate::library::Type;

impl Lowering<'_> {
    /// `None` if the graph has no texture.
    pub(super) fn output_ports(&mut self) -> Option<OutputPorts> {
        self.builder.slots.iter().find(|slot| matches!(slot.value, Value::Texture(_)))?;
        let signature = self.root.output.and_then(|node| self.root.signature(node));
        let ports = signature.into_iter().flat_map(|signature| &signature.inputs);
        let given = ports.filter_map(|port| Some((port.name.clone(), self.output_input(&port.name, false)?)));
        Some(OutputPorts { given: given.collect(), blend: self.root.graph.settings.material.blend })
    }

    pub(super) fn warn_of_color_as_normal(&mut self) {
        if let Some(node) = self.root.output
            && self.output_input("normal", false).is_some_and(|normal| self.is_color(normal))
        {
            let site = Site { context: ROOT, node };
            let problem = Problem::warning("this is a colour, and `normal` takes a direction in world space")
                .with_help("read a normal map with `normal_map`, in place of `texture_sample`");
            self.report(site, self.signature(site).input("normal"), problem);
        }
    }

    fn is_color(&self, id: Id) -> bool {
        let instruction = &self.builder.instructions[id.index()];
        match instruction.op {
            Op::Convert | Op::PerVertex => self.is_color(instruction.args[0]),
            Op::Call { callee, output } => {
                let outputs = &self.builder.callees[callee as usize].function.outputs;
                matches!(outputs[output as usize], Type::Rgb | Type::Color)
            }
            Op::Slot(slot) => {
                let slot = &self.builder.slots[slot as usize];
                slot.is_param && matches!(slot.value, Value::Color(_))
            }
            _ => false,
        }
    }
}
