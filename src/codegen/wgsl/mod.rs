//! A program as WGSL: core functions that have no bindings, inside entry points that supply them.

mod body;
mod calls;
mod core;
mod entry;
mod function;
mod header;
mod params;

pub use calls::gradient_binding;
pub use core::{Core, Image, Interface};
pub use entry::{Attribute, Entry, EntryOptions, HostBinding};
pub use function::function;
use params::GRADIENT_BYTES;
pub use params::{ParamField, ParamLayout, gradient_bytes, stops};

use crate::base::Name;
use crate::compile::Program;
use crate::library::{Function, Library};
use crate::wgsl::{Linker, Module, Variant};
use rustc_hash::FxHashSet;

/// The most that every adapter allows in a uniform buffer.
pub const UNIFORM_BYTES: usize = 1 << 16;

/// An array that the editor's shaders read in place of `Params`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// A `vec4f` for each slot of the program.
    Values,
    /// Each gradient and curve of the program.
    Gradients,
    /// The interpreter's instructions.
    Tape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Faster to read, and always [`UNIFORM_BYTES`] long.
    Uniform,
    Storage,
}

impl Table {
    /// Its variable, its element, and the element's bytes.
    fn shape(self) -> (&'static str, &'static str, usize) {
        match self {
            Table::Values => ("values", "vec4f", 16),
            Table::Gradients => ("gradients", "Gradient", GRADIENT_BYTES),
            Table::Tape => ("tape", "vec4u", 16),
        }
    }

    /// Where a table of this length fits.
    pub fn space(self, length: usize) -> Space {
        if length * self.shape().2 <= UNIFORM_BYTES { Space::Uniform } else { Space::Storage }
    }
}

/// What a binding of group 2 holds. Their numbers follow their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialBinding {
    /// The uniform `Params`.
    Params,
    Table(Table, Space),
    /// The texture with this index among the program's images.
    Texture(usize),
    Volume(usize),
    Sampler(usize),
}

/// A whole shader, with the entry points `vs_main` and `fs_main`.
#[derive(Clone, Debug, Default)]
pub struct Wgsl {
    pub text: String,
    /// For each line that a node wrote, its number from 0 and that node's id.
    pub node_lines: Vec<(usize, Name)>,
    pub params: ParamLayout,
    pub images: Vec<Image>,
    /// Group 2.
    pub bindings: Vec<MaterialBinding>,
    /// What it reads of groups 0 and 1.
    pub host_bindings: Vec<HostBinding>,
    pub attributes: Vec<Attribute>,
}

/// The shader for an ordinary mesh.
pub fn wgsl(program: &Program) -> Wgsl {
    wgsl_for(program, false)
}

/// With `faces_camera`, the vertices have the `corner` attribute of slices, billboards and particles.
pub fn wgsl_for(program: &Program, faces_camera: bool) -> Wgsl {
    wgsl_with(program, faces_camera, None)
}

/// Like [`wgsl_for`], with the declarations in `host` in place of the library's.
pub fn wgsl_with(program: &Program, faces_camera: bool, host: Option<&Module>) -> Wgsl {
    let mut linker = linker(program, host);
    let core = Core::write(program, &mut linker);
    let entry = Entry::write(&mut linker, &core.interface, &EntryOptions::of(program, faces_camera));

    let mut bindings = match program.is_live {
        true => [(Table::Values, program.slots.len()), (Table::Gradients, program.gradient_slots().count())]
            .map(|(table, length)| MaterialBinding::Table(table, table.space(length)))
            .to_vec(),
        false => Vec::from_iter((!core.params.fields.is_empty()).then_some(MaterialBinding::Params)),
    };
    bindings.extend(core.images.iter().enumerate().flat_map(|(index, image)| image.bindings(index)));
    if program.is_live {
        linker.require("Gradient", Variant::PLAIN);
    }
    let mut shader = Wgsl {
        bindings,
        host_bindings: entry.bindings.clone(),
        attributes: entry.attributes.clone(),
        ..Wgsl::default()
    };
    (shader.params, shader.images) = (core.params.clone(), core.images.clone());

    // A live shader is only for the driver, and must not change when a default in the comments would.
    let mut text = if program.is_live {
        String::new()
    } else {
        header::header(program, &shader) + &core.params.declaration(program)
    };
    text += &declare_bindings(&shader.bindings, &shader.images);
    text += &core.structs;
    let first_line = text.lines().count();
    shader.node_lines = core
        .node_lines
        .iter()
        .map(|(line, node)| (first_line + line, program.node_ids[*node as usize].clone()))
        .collect();
    text.reserve(core.functions.len() + 8192);
    text.extend([core.functions, core.helpers, entry.text]);
    text += &linker.take_text();
    text.pop();
    Wgsl { text, ..shader }
}

/// A linker for the program's nodes. Declarations in `host` replace the library's, such as its `host_` functions.
pub fn linker<'a>(program: &'a Program, host: Option<&'a Module>) -> Linker<'a> {
    linker_for(program.callees.iter().map(|callee| &*callee.function), host)
}

pub fn linker_for<'a>(functions: impl Iterator<Item = &'a Function>, host: Option<&'a Module>) -> Linker<'a> {
    let mut seen = FxHashSet::default();
    let own = functions.filter_map(|function| function.module.as_deref());
    let own = own.filter(|module| seen.insert(std::ptr::from_ref(*module)));
    Linker::new(&Library::builtin().module, own.chain(host))
}

/// A linker that has just these of the program's callees, to tell what they read.
pub fn link_callees(program: &Program, callees: impl IntoIterator<Item = usize>) -> Linker<'_> {
    let callees: Vec<_> = callees.into_iter().map(|callee| &program.callees[callee]).collect();
    let mut linker = linker_for(callees.iter().map(|callee| &*callee.function), None);
    for callee in callees {
        linker.require(&callee.function.name, Variant { width: callee.width, ..Variant::PLAIN });
    }
    linker
}

/// The declarations of group 2.
pub fn declare_bindings(bindings: &[MaterialBinding], images: &[Image]) -> String {
    let declare = |(number, binding): (usize, &MaterialBinding)| {
        let variable = match *binding {
            MaterialBinding::Params => "var<uniform> params: Params".into(),
            MaterialBinding::Table(table, space) => match (table.shape(), space) {
                ((name, element, bytes), Space::Uniform) => {
                    format!("var<uniform> {name}: array<{element}, {}>", UNIFORM_BYTES / bytes)
                }
                ((name, element, _), Space::Storage) => format!("var<storage, read> {name}: array<{element}>"),
            },
            MaterialBinding::Texture(image) | MaterialBinding::Volume(image) => {
                format!("var {}: {}", images[image].texture, images[image].wgsl_type())
            }
            MaterialBinding::Sampler(image) => format!("var {}: sampler", images[image].sampler),
        };
        format!("@group(2) @binding({number}) {variable};\n")
    };
    bindings.iter().enumerate().map(declare).chain((!bindings.is_empty()).then(|| "\n".into())).collect()
}
