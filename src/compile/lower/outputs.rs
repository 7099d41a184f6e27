//! The values that a program ends in.

use super::displacement::Displacement;
use super::lowering::{Lowering, Site};
use super::scope::ROOT;
use crate::base::{Name, Problem, Value};
use crate::compile::checked::Feed;
use crate::compile::instruction::Id;
use crate::compile::options::Goal;
use crate::compile::program::Outputs;
use crate::document::{Blend, Domain, Material, Wire};
use crate::library::{SURFACE_PORTS, Type};

impl Lowering<'_> {
    /// The outputs, the material to draw them with, and for a probe the components of its value.
    pub(super) fn outputs(&mut self, goal: &Goal) -> (Outputs, Material, Option<u8>) {
        let mut material = self.root.graph.settings.material;
        let is_surface = material.domain == Domain::Surface;
        material.lit &= is_surface && self.root.output.is_some();
        material.fog &= is_surface;
        let offset = self.output_input("offset", false).filter(|_| is_surface);
        self.displacement = offset.map_or(Displacement::None, Displacement::Offset);
        let plain = |color| Outputs { color, alpha: None, alpha_clip: None, surface: Vec::new(), offset };

        let (Goal::Show(wire) | Goal::Probe(wire)) = goal else {
            let Some(color) = self.output_input("color", true) else {
                material.blend = Blend::Opaque;
                return (plain(self.color_without_output()), material, None);
            };
            let alpha_clip = self.output_input("alpha_clip", false);
            let uses_alpha = material.blend != Blend::Opaque || alpha_clip.is_some();
            let alpha = self.output_input("alpha", true).filter(|_| uses_alpha);
            let ports = SURFACE_PORTS.into_iter().filter(|_| material.lit);
            let mut surface: Vec<(Name, Id)> =
                ports.filter_map(|port| Some((port.into(), self.output_input(port, true)?))).collect();
            if let Some((_, normal)) = surface.iter_mut().find(|(port, _)| port == "normal") {
                *normal = self.two_sided(*normal);
            }
            return (Outputs { alpha, alpha_clip, surface, ..plain(color) }, material, None);
        };
        let value = self.number_at(wire).unwrap_or_else(|problem| {
            self.problems.push(problem.in_file(self.root.file));
            self.builder.zero()
        });
        let probe_width = matches!(goal, Goal::Probe(_)).then(|| self.builder.width(value));
        let color = self.builder.convert(value, if probe_width.is_some() { Type::Vec4 } else { Type::Vec3 });
        (plain(color), Material { blend: Blend::Opaque, lit: false, fog: false, ..material }, probe_width)
    }

    /// An input of the output node. One that the graph leaves out is `None`, unless `or_default`.
    pub(super) fn output_input(&mut self, name: &str, or_default: bool) -> Option<Id> {
        let node = self.root.output?;
        let port = self.root.signature(node)?.input(name)?;
        let is_given = !matches!(self.root.feeds(node)[port], Feed::Default);
        self.builder.origin = node;
        (is_given || or_default).then(|| self.run(|lowering| lowering.input(Site { context: ROOT, node }, port)))
    }

    /// A subgraph shows its first output.
    fn color_without_output(&mut self) -> Id {
        if self.root.result.is_none() && self.root.output.is_none() {
            let problem = Problem::error("the graph has no `output` node, so it draws nothing");
            self.problems.push(
                problem
                    .with_help("add an `output` node, or a `result` node for a subgraph")
                    .in_file(self.root.file)
                    .at(["nodes"]),
            );
        }
        let result = self.root.result.filter(|result| !self.root.feeds(*result).is_empty());
        let first = result.map(|node| self.run(|lowering| lowering.input(Site { context: ROOT, node }, 0)));
        let value = first.filter(|first| self.builder.ty(*first).is_number());
        let value = value.unwrap_or_else(|| self.builder.number(&Value::Float(0.5)));
        self.builder.convert(value, Type::Vec3)
    }

    /// The number that a wire from here would carry.
    pub(super) fn number_at(&mut self, wire: &Wire) -> Result<Id, Problem> {
        // The output node has no outputs, and is asked about by the names of its inputs.
        if self.root.output.is_some_and(|output| *self.root.id(output) == wire.node) {
            let port = wire.port.as_deref().unwrap_or("color");
            return self
                .output_input(port, true)
                .ok_or_else(|| Problem::error(format!("`output` has no input `{port}`")));
        }
        let Some((node, output)) = self.root.resolve(wire, self.problems.is_empty())? else {
            return Ok(self.builder.zero());
        };
        let value = self.run(|lowering| lowering.demand(Site { context: ROOT, node }, output));
        match self.builder.ty(value) {
            ty if ty.is_number() => Ok(value),
            ty => Err(Problem::error(format!("`{wire}` is a {}, which has no number to show", ty.name()))),
        }
    }
}
