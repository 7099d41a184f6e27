//! Tells a value that cuts a surface out from one that fades it.

use super::editing::Editing;
use super::query::output_index;
use crate::document::{Input, Node, Wire};
use crate::library::Body;
use crate::project::Source;

/// How many nodes upstream are looked at. It also ends a cycle.
const MOST_VISITED: usize = 64;
/// These give 0 or 1, or do so but for one pixel at the edge.
const HARD_OPS: [&str; 10] =
    ["step", "antialiased_step", "compare", "and", "or", "not", "boolean", "checkerboard", "round", "square_wave"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cutout {
    /// Above 0 where the surface stays, and below 0 where it goes, as a dither is.
    Signed,
    /// The same with what is below 0 held at 0.
    Positive,
    /// 1 where the surface stays, and 0 where it goes.
    Mask,
}

impl Cutout {
    /// What the wire gives, if that is made for clipping.
    pub fn of(source: Source, wire: &Wire) -> Option<Cutout> {
        follow(source, wire, &mut 0)
    }

    /// The `alpha_clip` that suits it.
    pub fn threshold(self) -> f32 {
        match self {
            Cutout::Signed => 0.0,
            Cutout::Positive => 0.001,
            Cutout::Mask => 0.5,
        }
    }
}

impl Editing<'_> {
    /// For a material that starts to blend: removes the output's plain threshold, unless its alpha is made for clipping.
    /// Tells whether it did.
    pub fn stop_clipping_a_fade(&mut self) -> bool {
        let Some((id, output)) = self.graph().nodes.iter().find(|(_, node)| node.op == "output") else { return false };
        let is_cutout =
            matches!(output.inputs.get("alpha"), Some(Input::Wire(wire)) if Cutout::of(self.source(), wire).is_some());
        let stops = !is_cutout && matches!(output.inputs.get("alpha_clip"), Some(Input::Value(_)));
        if stops {
            self.disconnect(&id.clone(), "alpha_clip");
        }
        stops
    }
}

fn follow(source: Source, wire: &Wire, visited: &mut usize) -> Option<Cutout> {
    *visited += 1;
    let node = source.graph.nodes.get(&wire.node).filter(|_| *visited <= MOST_VISITED)?;
    let mut upstream = node.inputs.wires().map(|(_, wire)| follow(source, wire, visited));
    match node.op.as_str() {
        _ if node.muted => upstream.next()?,
        op if HARD_OPS.contains(&op) => Some(Cutout::Mask),
        "dither" => Some(Cutout::Signed),
        "reroute" | "split" | "float" => upstream.next()?,
        "saturate" => Some(upstream.next()??.max(Cutout::Positive)),
        "one_minus" => upstream.next()?.filter(|cutout| *cutout == Cutout::Mask),
        // With a plain number as the other input, what stays is meant to be seen through.
        "multiply" | "min" | "max" if node.inputs.wires().count() == 2 => upstream.flatten().min(),
        _ => follow_into_subgraph(source, node, wire, visited),
    }
}

fn follow_into_subgraph(source: Source, node: &Node, wire: &Wire, visited: &mut usize) -> Option<Cutout> {
    let signature = source.signature(node).ok()?;
    let Body::Subgraph(file) = &signature.body else { return None };
    let (file, graph) = source.imports.graph(file)?;
    let output = &signature.outputs[output_index(&signature, wire)?].name;
    let result = graph.nodes.values().find(|node| node.op == "result")?;
    let Input::Wire(inner) = result.inputs.get(output)? else { return None };
    follow(Source { graph, file, imports: source.imports }, inner, visited)
}
