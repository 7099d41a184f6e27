//! Finds the ports that have no effect, and says why.

use super::graph::CanvasGeometry;
use super::parts::NodeGeometry;
use crate::base::{Location, Name};
use crate::document::{Blend, Node};
use crate::edit::{self, Ids};
use crate::library::{Body, Primitive, SURFACE_PORTS};
use crate::project::Source;
use crate::wgsl::tokens;
use rustc_hash::FxHashMap;

const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// For each subgraph, the parameters that its nodes read.
type ReadParams = FxHashMap<Location, Option<Ids>>;

impl CanvasGeometry {
    /// Needs the wires and the types.
    pub(super) fn find_unused_ports(&mut self, source: Source) {
        let mut read_params = ReadParams::default();
        for (node, shown) in source.graph.nodes.values().zip(self.nodes.values_mut()) {
            for row in 0..shown.inputs.len() {
                let port = &shown.metrics.port(row).name;
                shown.inputs[row].why_unused = why_unused(source, node, shown, port, &mut read_params);
            }
            if node.op == "split"
                && let Some(input) = shown.inputs.first().filter(|input| input.is_wired)
                && let Some(width) = input.ty.width()
            {
                for output in &mut shown.outputs[usize::from(width)..] {
                    output.why_unused = Some("It is always 0, since the input has no such component.");
                }
            }
        }
    }
}

fn why_unused(
    source: Source,
    node: &Node,
    shown: &NodeGeometry,
    port: &Name,
    read_params: &mut ReadParams,
) -> Option<&'static str> {
    let material = source.graph.settings.material;
    match &shown.metrics.signature.body {
        Body::Primitive(Primitive::Output) if port == "alpha" => {
            let is_unused = material.blend == Blend::Opaque && node.inputs.get("alpha_clip").is_none();
            is_unused.then_some("An opaque material ignores it, unless alpha clip is set.")
        }
        Body::Primitive(Primitive::Output) => {
            (!material.lit && SURFACE_PORTS.contains(&port.as_str())).then_some("Only a lit material uses it.")
        }
        Body::Primitive(Primitive::Expression) => {
            (!tokens(&node.text).any(|token| token.text == port)).then_some("The code does not use it.")
        }
        Body::Subgraph(file) => {
            if !read_params.contains_key(file) {
                let read = source.imports.graph(file).map(|(_, graph)| edit::param_uses(graph).into_keys().collect());
                read_params.insert(file.clone(), read);
            }
            (!read_params[file].as_ref()?.contains(port)).then_some("Nothing in the subgraph reads it.")
        }
        _ if node.op == "combine" || node.op == "swizzle" => {
            let widest =
                shown.outputs.iter().filter(|output| output.is_wired).filter_map(|output| output.ty.width()).max()?;
            COMPONENTS[usize::from(widest)..].contains(&port.as_str()).then_some("No wired output has this component.")
        }
        _ => None,
    }
}
