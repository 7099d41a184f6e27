//! The instruction for one output of one node.

use super::lowering::{Lowering, Site};
use super::scope::ScopeKind;
use crate::base::Problem;
use crate::compile::checked::Feed;
use crate::compile::instruction::{Id, Op};
use crate::library::{Body, Library, Primitive, Type, expression_function};
use smallvec::smallvec;

impl Lowering<'_> {
    pub(super) fn node(&mut self, site: Site, output: u32) -> Option<Id> {
        let graph = self.graph(site);
        let Some(signature) = graph.signature(site.node) else { return Some(self.builder.zero()) };
        let port = &signature.outputs[output as usize];
        if output > 0 && signature.has_channels() {
            return self.channel(site, output);
        }
        // The outputs of these are one value at several widths.
        let is_one_value = || signature.has_channels() || matches!(signature.op.as_str(), "combine" | "swizzle");
        let names_port = signature.outputs.len() > 1 && !is_one_value();
        let label = self.label(site, names_port.then_some(&port.name));
        let all = 0..signature.inputs.len();
        match &signature.body {
            Body::Primitive(Primitive::Repeat) => self.loop_start(site, output),
            Body::Primitive(Primitive::RepeatEnd) => self.loop_end(site, output),
            _ if graph.node(site.node).muted => self.muted(site, port.ty),
            Body::Function(function) => {
                if signature.inputs.is_empty()
                    && function.module.is_none()
                    && let Some(value) = self.scopes.context(site.context).value_of(&signature.op)
                {
                    return Some(value);
                }
                let mut args = self.inputs(site, all)?;
                if let [x, _, uv] = &mut args[..]
                    && let [.., Feed::Default] = graph.feeds(site.node)
                    && function.name == "node_tangent_to_world"
                {
                    *uv = self.uv_of_normal_map(*x).unwrap_or(*uv);
                }
                let width = self.unify(site, &mut args);
                if let Some(normal) = signature.two_sided_input {
                    args[normal] = self.two_sided(args[normal]);
                }
                let function = self.discards.callable(function);
                Some(self.call(function, width, output, args, label))
            }
            Body::Subgraph(_) => {
                let inner = graph.nodes[site.node as usize].subgraph;
                let context = self.scopes.enter(site.context, ScopeKind::Call { node: site.node }, inner);
                let inner = &self.graphs[inner as usize];
                let Some(result) = inner.result.filter(|result| inner.signature(*result).is_some()) else {
                    return Some(self.builder.zero());
                };
                self.input(Site { context, node: result }, output as usize)
            }
            Body::Primitive(Primitive::MeshMaterial) => Some(self.mesh_material(port, label())),
            Body::Primitive(Primitive::Pass) => self.input(site, 0),
            Body::Primitive(Primitive::At) => {
                let position = self.input(site, 1)?;
                let context = self.scopes.at(site.context, position);
                self.input(Site { context, ..site }, 0)
            }
            Body::Primitive(Primitive::AtStretch) => {
                let args = self.inputs(site, 1..3)?;
                let context = self.scopes.at_stretch(site.context, args[0], args[1]);
                self.input(Site { context, ..site }, 0)
            }
            Body::Primitive(Primitive::Unclamp) => {
                let value = self.input(site, 0)?;
                Some(self.unclamp(value))
            }
            Body::Primitive(Primitive::Branch) => {
                let mut args = self.inputs(site, all)?;
                let width = self.unify(site, &mut args);
                Some(self.builder.emit(Op::Branch, args, Type::with_width(width), label))
            }
            Body::Primitive(Primitive::Switch) => {
                let mut args = self.inputs(site, all)?;
                Some(self.switch(site, &mut args, label()))
            }
            Body::Primitive(Primitive::PerVertex) => {
                let value = self.input(site, 0)?;
                if !self.builder.instructions[value.index()].loops.is_empty() {
                    self.report(
                        site,
                        Some(0),
                        Problem::error("a value that changes in a loop cannot be computed per vertex"),
                    );
                    return Some(value);
                }
                Some(self.builder.emit(Op::PerVertex, smallvec![value], self.builder.ty(value), label))
            }
            Body::Primitive(Primitive::Expression) => {
                let args = self.inputs(site, all)?;
                let widths = signature
                    .inputs
                    .iter()
                    .zip(&args)
                    .map(|(port, arg)| (port.name.as_str(), self.builder.width(*arg)));
                Some(match expression_function(&graph.node(site.node).text, &widths.collect::<Vec<_>>()) {
                    Ok(function) => self.builder.call(&function, 1, 0, args, label),
                    Err(problem) => {
                        self.report(site, None, problem);
                        self.builder.zero()
                    }
                })
            }
            Body::Primitive(Primitive::Unsupported | Primitive::Output | Primitive::Result | Primitive::Note) => {
                // Most are only for their types and their problems.
                let inputs = self.inputs(site, all)?;
                let stand_in = signature.stand_ins().nth(output as usize);
                Some(stand_in.map_or_else(|| self.builder.zero(), |(index, _)| inputs[index]))
            }
        }
    }

    /// A component of the node's first output, as a Split after it would give.
    fn channel(&mut self, site: Site, output: u32) -> Option<Id> {
        let whole = self.demand(site, 0)?;
        let label = self.label(site, Some(&self.signature(site).outputs[output as usize].name));
        let known = self.builder.instructions.len();
        let channel = self.builder.call(Library::builtin().function("split"), 4, output - 1, smallvec![whole], label);
        if channel.index() >= known {
            self.builder.instructions[channel.index()].is_named = false;
        }
        Some(channel)
    }

    /// Passes on the first wired number, or failing that the first number.
    fn muted(&mut self, site: Site, ty: Type) -> Option<Id> {
        let ports = &self.signature(site).inputs;
        let feeds = self.graph(site).feeds(site.node);
        let fitting = || (0..ports.len()).filter(|&index| ty.accepts(ports[index].ty));
        let wired = fitting().find(|&index| matches!(feeds[index], Feed::Wire { .. }));
        let value = match wired.or_else(|| fitting().next()) {
            Some(index) => self.input(site, index)?,
            None => self.builder.zero(),
        };
        Some(self.builder.convert(value, ty))
    }
}
