//! Makes `mesh_material` from ordinary parameters and texture reads, so that no target needs to know of it.

use super::builder::Args;
use super::lowering::Lowering;
use crate::base::{Name, Problem, Value};
use crate::compile::checked::Feed;
use crate::compile::instruction::Id;
use crate::compile::options::{Goal, Options};
use crate::compile::slot::Slot;
use crate::library::{Library, MeshInput, MeshMap, Port, Primitive, Type};
use smallvec::smallvec;
use smol_str::format_smolstr;

impl Lowering<'_> {
    /// Call after the graph's own parameters. An export gets only those behind the outputs that are wired.
    pub(super) fn declare_mesh_inputs(&mut self, options: &Options) {
        let shows_any_output = options.live || options.goal != Goal::Output || !options.watch.is_empty();
        let mut ports: Vec<&Port> = Vec::new();
        for graph in self.graphs {
            let nodes = 0..graph.nodes.len() as u32;
            for node in nodes.filter(|node| graph.primitive(*node) == Some(Primitive::MeshMaterial)) {
                let is_wired = |port: u32| {
                    let reads_it = |feed: &Feed| matches!(*feed, Feed::Wire { node: from, output } if (from, output) == (node, port));
                    graph.feeds.iter().any(reads_it)
                };
                let outputs = (0..).zip(&graph.signature(node).expect("it is a primitive").outputs);
                ports.extend(outputs.filter(|(index, _)| shows_any_output || is_wired(*index)).map(|(_, port)| port));
            }
        }
        for input in ports.into_iter().flat_map(|port| MeshInput::behind(&port.name)) {
            if self.mesh_input(input).is_none() {
                self.declare_mesh_input(input);
            }
        }
    }

    fn declare_mesh_input(&mut self, input: MeshInput) {
        let name = input.name();
        if self.root.graph.params.contains_key(&name) {
            let problem = Problem::error(format!("`mesh_material` has a parameter named `{name}` too"));
            self.problems.push(problem.with_help("rename this one").in_file(self.root.file).at(["params", &name]));
        }
        let param = input.param();
        let id = self.builder.slot(Slot {
            name,
            is_param: true,
            is_variable: true,
            mesh_input: Some(input),
            image: param.value.path().map(|path| self.root.file.join(path)),
            range: param.range,
            doc: param.doc,
            ..Slot::constant(param.value)
        });
        self.mesh_inputs.push((input, id));
    }

    fn mesh_input(&self, input: MeshInput) -> Option<Id> {
        self.mesh_inputs.iter().find(|(declared, _)| *declared == input).map(|(_, id)| *id)
    }

    /// One of the node's outputs. That of a port which nothing reads is only asked for its type.
    pub(super) fn mesh_material(&mut self, port: &Port, label: Name) -> Id {
        let value = self.mesh_output(&port.name, &label).unwrap_or_else(|| self.builder.zero());
        self.builder.convert(value, port.ty)
    }

    fn mesh_output(&mut self, port: &str, label: &str) -> Option<Id> {
        Some(match port {
            "color" => self.mesh_color()?,
            "alpha" => {
                let mode = self.mesh_input(MeshInput::AlphaMode)?;
                let cutoff = self.mesh_input(MeshInput::AlphaCutoff)?;
                let color = self.mesh_color()?;
                self.builder.helper("mesh_opacity", &[color, mode, cutoff], label)
            }
            "normal" => {
                let strength = self.mesh_input(MeshInput::NormalStrength)?;
                let texel = self.mesh_texel(MeshMap::Normal)?;
                let color = self.builder.convert(texel, Type::Vec3);
                let normal = self.displaced_normal().unwrap_or_else(|| self.library_value("normal"));
                self.builder.helper("node_normal_from_tangents", &[color, strength, normal], label)
            }
            "metallic" | "roughness" => {
                let (factor, channel) =
                    if port == "metallic" { (MeshInput::Metallic, 2) } else { (MeshInput::Roughness, 1) };
                let factor = self.mesh_input(factor)?;
                let texel = self.mesh_texel(MeshMap::MetallicRoughness)?;
                let split = Library::builtin().function("split");
                let channel = self.builder.call(split, 4, channel, smallvec![texel], Name::default);
                self.builder.helper("node_multiply", &[channel, factor], label)
            }
            "emission" => {
                let factor = self.mesh_input(MeshInput::Emission)?;
                let texel = self.mesh_texel(MeshMap::Emission)?;
                self.builder.helper("node_multiply", &[texel, factor], label)
            }
            _ => {
                let strength = self.mesh_input(MeshInput::OcclusionStrength)?;
                let texel = self.mesh_texel(MeshMap::Occlusion)?;
                let red = self.builder.convert(texel, Type::Float);
                let one = self.builder.number(&Value::Float(1.0));
                self.builder.helper("node_mix", &[one, red, strength], label)
            }
        })
    }

    /// With its alpha as the file has it.
    fn mesh_color(&mut self) -> Option<Id> {
        let factor = self.mesh_input(MeshInput::Color)?;
        let vertex_share = self.mesh_input(MeshInput::VertexColor)?;
        let texel = self.mesh_texel(MeshMap::Color)?;
        let vertex_color = self.library_value("vertex_color");
        Some(self.builder.helper("mesh_base_color", &[texel, factor, vertex_color, vertex_share], "base_color"))
    }

    fn mesh_texel(&mut self, map: MeshMap) -> Option<Id> {
        let texture = self.mesh_input(MeshInput::Texture(map))?;
        let axes = self.mesh_input(MeshInput::UvAxes(map))?;
        let offset = self.mesh_input(MeshInput::UvOffset(map))?;
        let [uv, uv2] = ["uv", "uv2"].map(|op| self.library_value(op));
        let uv = self.builder.helper("mesh_texture_uv", &[uv, uv2, axes, offset], &format!("{}_uv", map.name()));
        let sample = Library::builtin().function("texture_sample");
        Some(self.call(sample, 1, 0, smallvec![texture, uv], || format_smolstr!("{}_texel", map.name())))
    }

    /// That of a node without inputs.
    fn library_value(&mut self, op: &str) -> Id {
        self.builder.call(Library::builtin().function(op), 1, 0, Args::new(), Name::default)
    }
}
