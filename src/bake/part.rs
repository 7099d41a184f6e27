//! What one output of a node depends on, and so which kind of image can stand for it.

use super::stage::as_plain_surface;
use crate::base::{Name, Problem, Problems};
use crate::codegen::{ShaderRequirements, inputs_read};
use crate::compile::{Goal, Options, compile};
use crate::document::{Graph, Input, Wire, display_name};
use crate::edit::upstream;
use crate::library::Type;
use crate::project::Project;

/// The fields of `Inputs` that are the same all over an object, and in every view of it.
const STEADY_INPUTS: [&str; 5] = ["time", "world_from_local", "local_from_world", "bounds_min", "bounds_max"];

#[derive(Clone, Debug)]
pub struct Part {
    pub wire: Wire,
    /// Its components, from 1 to 4.
    pub width: u8,
    /// Whether it is more likely a colour than data.
    pub is_color: bool,
    pub changes_with_time: bool,
    /// The parameters that it reads.
    pub params: Vec<Name>,
    /// What it reads that differs from pixel to pixel, in words.
    varying: Vec<String>,
}

impl Part {
    pub fn of(project: &Project, wire: &Wire) -> Result<Part, Problems> {
        let options = Options { goal: Goal::Probe(wire.clone()), ..Options::default() };
        let program = compile(as_plain_surface(project).source(), &options);
        program.problems.clone().into_result()?;
        let graph = &project.graph;
        let members = upstream(graph, [wire.node.clone()]);
        let nodes = || graph.nodes.iter().filter(|(id, _)| members.contains(*id));
        let is_ended = |start: &Name| nodes().any(|(_, node)| node.zone_start() == Some(start));
        if let Some((start, _)) = nodes().find(|(id, node)| node.op == "repeat" && !is_ended(id)) {
            let message = format!("this changes inside the loop `{}`, so no image can hold it", display_name(start));
            let problem = Problem::error(message).with_help("bake the loop's Repeat End");
            return Err(problem.in_file(&project.file).at(["nodes", &wire.node]).into());
        }

        let requirements = ShaderRequirements::of(&program);
        let inputs = inputs_read(&program).into_iter().filter(|input| !STEADY_INPUTS.contains(&input.as_str()));
        let mut varying: Vec<String> = inputs.map(|input| input.replace('_', " ")).collect();
        if requirements.scene() || requirements.shadow || requirements.light_volume || program.reads_mesh_material() {
            varying.push("scene".into());
        }
        let params = params_read(graph, nodes().flat_map(|(_, node)| node.inputs.iter().map(|(_, input)| input)));
        let is_keyed = graph.animated_params().any(|(name, _)| params.contains(name));
        let width = program.probe_width.unwrap_or(4);
        let is_vector = matches!(declared_type(project, wire), Some(Type::Vec3 | Type::Vec4));
        let is_color = width >= 3 && !is_vector;
        Ok(Part {
            wire: wire.clone(),
            width,
            is_color,
            changes_with_time: requirements.time || is_keyed,
            params,
            varying,
        })
    }

    /// Each output of a node that carries a number, those that are in use first.
    #[cfg(feature = "editor")]
    pub fn all_of(project: &Project, id: &Name) -> Result<Vec<Part>, Problems> {
        let no_number = || Problem::error(format!("`{}` gives no number to bake", display_name(id)));
        let signature = project.source().signature(project.graph.nodes.get(id).ok_or_else(no_number)?)?;
        let wires = project.graph.nodes.values().flat_map(|node| node.inputs.wires());
        let used: Vec<_> = wires.map(|(_, wire)| wire).filter(|wire| wire.node == *id).collect();
        let mut outputs: Vec<_> = signature.outputs.iter().enumerate().filter(|(_, it)| it.ty.is_number()).collect();
        outputs.sort_by_key(|(index, _)| {
            !used.iter().any(|wire| wire.port.as_ref().map_or(Some(0), |port| signature.output(port)) == Some(*index))
        });
        let parts =
            outputs.iter().map(|(_, it)| Part::of(project, &Wire { node: id.clone(), port: Some(it.name.clone()) }));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        if parts.is_empty() { Err(no_number().into()) } else { Ok(parts) }
    }

    /// Whether a volume suits it better than a texture.
    #[cfg(feature = "editor")]
    pub fn is_solid(&self) -> bool {
        self.varying.iter().any(|input| input == "position")
    }

    /// Why a volume, or else a texture, cannot give the same picture.
    pub fn mismatch(&self, is_volume: bool) -> Option<String> {
        let (held, image) = if is_volume { ("position", "3D") } else { ("uv", "2D") };
        let lost: Vec<_> = self.varying.iter().map(String::as_str).filter(|input| *input != held).collect();
        let named = match lost[..] {
            [] => return None,
            [first, second, _, ..] => format!("{first}, the {second} and more"),
            _ => lost.join(" and the "),
        };
        Some(format!("it reads the {named}, which a {image} texture cannot follow"))
    }
}

fn params_read<'a>(graph: &Graph, inputs: impl Iterator<Item = &'a Input>) -> Vec<Name> {
    let read: Vec<_> =
        inputs.filter_map(|input| if let Input::Param(name) = input { Some(name) } else { None }).collect();
    graph.params.keys().filter(|name| read.contains(name)).cloned().collect()
}

fn declared_type(project: &Project, wire: &Wire) -> Option<Type> {
    let signature = project.source().signature(project.graph.nodes.get(&wire.node)?).ok()?;
    let index = wire.port.as_ref().map_or(Some(0), |port| signature.output(port))?;
    Some(signature.outputs.get(index)?.ty)
}
