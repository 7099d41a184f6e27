//! A whole shader: its text, and the layout of what it reads.

use super::core::Core;
use super::declare::{Group, declare_bindings};
use super::entry::{Entry, EntryOptions};
use super::header::header;
use super::output::NodeLine;
use crate::base::{Name, Problem};
use crate::codegen::bindings::{Binding, Image, MATERIAL_GROUP, MaterialBinding, Resource, Table};
use crate::codegen::environment::environment_items;
use crate::codegen::link::linker;
use crate::codegen::params::ParamLayout;
use crate::codegen::reduced::reduced_items;
use crate::codegen::vertex::VertexAttribute;
use crate::compile::Program;
use crate::library::HostBinding;
use crate::wgsl::{Invalid, Module, Variant};
use std::sync::Arc;

const MULTISAMPLED: &str = include_str!("../../../shaders/export/multisampled.wgsl");

/// A whole shader, with the entry points `vs_main` and `fs_main`.
#[derive(Clone, Debug, Default)]
pub struct Wgsl {
    pub text: String,
    pub node_lines: NodeLines,
    pub params: ParamLayout,
    pub images: Vec<Image>,
    /// The material's group.
    pub bindings: Vec<MaterialBinding>,
    /// What it reads of the host's groups.
    pub host_bindings: Vec<HostBinding>,
    pub attributes: Vec<VertexAttribute>,
}

/// Which nodes wrote which lines. The ids are looked up only when asked for, as few exports do.
#[derive(Clone, Debug, Default)]
pub struct NodeLines {
    first_line: usize,
    lines: Vec<NodeLine>,
    node_ids: Arc<Vec<Name>>,
}

impl NodeLines {
    /// The number from 0 of each line that has a node's code, and that node's id. A line's own node comes first.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Name)> {
        self.lines
            .iter()
            .map(|written| (self.first_line + written.line as usize, &self.node_ids[written.node as usize]))
    }
}

impl Wgsl {
    /// Places a fault in the text at the node that wrote its line, if one did.
    pub fn blame(&self, invalid: Invalid) -> Problem {
        let line = invalid.span.and_then(|span| self.text.get(..span.start)).map(|before| before.matches('\n').count());
        let problem = Problem::error(invalid.message);
        match self.node_lines.iter().find(|(written, _)| Some(*written) == line) {
            Some((_, node)) => problem.at_node(node),
            None => problem,
        }
    }

    /// Every binding, by group and index.
    pub fn layout(&self) -> Vec<Binding> {
        let material = (0..).zip(&self.bindings).map(|(index, &binding)| Binding {
            group: MATERIAL_GROUP,
            index,
            name: binding.name(&self.images).into(),
            ty: binding.ty(),
            resource: Resource::Material(binding),
        });
        self.host_bindings.iter().copied().map(Binding::from).chain(material).collect()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct WgslOptions {
    /// The vertices have the `corner` attribute of slices, billboards and particles.
    pub faces_camera: bool,
    /// The engine's depth buffer is multisampled.
    pub multisampled: bool,
}

/// The shader for an ordinary mesh.
pub fn wgsl(program: &Program) -> Wgsl {
    wgsl_with(program, WgslOptions::default())
}

/// The shader for a mesh that may face the camera.
pub fn wgsl_for(program: &Program, faces_camera: bool) -> Wgsl {
    wgsl_with(program, WgslOptions { faces_camera, ..WgslOptions::default() })
}

pub fn wgsl_with(program: &Program, options: WgslOptions) -> Wgsl {
    let mut replacements = environment_items(program.has_environment);
    replacements.extend(reduced_items(program.material.is_reduced()));
    if options.multisampled {
        replacements.extend(Module::split(MULTISAMPLED));
        replacements.push(HostBinding::MultisampledSceneDepth.item());
    }
    let host = Module::new(replacements, None);
    let mut linker = linker(program, Some(&host));
    let core = Core::write(program, &mut linker);
    let entry = Entry::write(&mut linker, &core.interface, &EntryOptions::of(program, options.faces_camera));

    let bindings = if program.is_live {
        linker.require("Gradient", Variant::PLAIN);
        let table = |table: Table, length| MaterialBinding::Table(table, table.space(length));
        let values = table(Table::Values, program.slots.len());
        let gradients = table(Table::Gradients, program.gradient_slots().count());
        MaterialBinding::list([values, gradients], &core.images)
    } else {
        core.bindings()
    };
    let host_bindings = entry.bindings.iter().map(|&binding| match binding {
        HostBinding::SceneDepth if options.multisampled => HostBinding::MultisampledSceneDepth,
        other => other,
    });
    let mut shader = Wgsl {
        params: core.params,
        images: core.images,
        bindings,
        host_bindings: host_bindings.collect(),
        attributes: entry.attributes.clone(),
        ..Wgsl::default()
    };

    let mut text = String::new();
    // A live shader is only for the driver, and must not change when a default in the comments would.
    if !program.is_live {
        text += &header(program, &shader.attributes, &shader.layout(), &shader.images);
        text += &shader.params.declaration(program);
    }
    let host = entry.with_host(&mut linker);
    text.extend([host.types, core.structs, host.constants, host.variables]);
    text += &declare_bindings(Group::default(), &shader.bindings, &shader.images);
    let first_line = text.bytes().filter(|byte| *byte == b'\n').count();
    shader.node_lines = NodeLines { first_line, lines: core.node_lines, node_ids: program.node_ids.clone() };
    // The graph's own functions are most of a large shader, so the rest is put around them where they are.
    let mut functions = core.functions;
    functions.insert_str(0, &text);
    functions.extend([core.helpers, host.functions]);
    functions.pop();
    Wgsl { text: functions, ..shader }
}
