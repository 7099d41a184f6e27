//! What a shader's bind groups hold: the host's two, and the material's own.

use crate::base::Name;
use crate::compile::GRADIENT_BYTES;
use crate::library::{BindingType, HostBinding, TextureType};

/// The group of a graph's parameters and images, after the host's.
pub const MATERIAL_GROUP: u32 = 2;

/// The most that every adapter allows in a uniform buffer.
pub const UNIFORM_BYTES: usize = 1 << 16;

/// A variable that a shader reads, in any group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub group: u32,
    pub index: u32,
    /// Its variable.
    pub name: Name,
    pub ty: BindingType,
    pub resource: Resource,
}

/// What to bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    Host(HostBinding),
    Material(MaterialBinding),
}

impl From<HostBinding> for Binding {
    fn from(host: HostBinding) -> Binding {
        let resource = Resource::Host(host);
        Binding { group: host.group(), index: host.index(), name: host.name().into(), ty: host.ty(), resource }
    }
}

/// What a binding of the material's group holds. Their numbers follow their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MaterialBinding {
    /// The uniform `Params`.
    Params,
    Table(Table, Space),
    /// The texture with this index among the shader's images.
    Texture(usize),
    Volume(usize),
    Sampler(usize),
}

impl MaterialBinding {
    /// A material's whole group: its buffers, then a texture and a sampler for each image.
    pub fn list(buffers: impl IntoIterator<Item = MaterialBinding>, images: &[Image]) -> Vec<MaterialBinding> {
        let mut bindings = Vec::from_iter(buffers);
        for (index, image) in images.iter().enumerate() {
            bindings.push(if image.is_volume {
                MaterialBinding::Volume(index)
            } else {
                MaterialBinding::Texture(index)
            });
            bindings.push(MaterialBinding::Sampler(index));
        }
        bindings
    }

    pub fn ty(self) -> BindingType {
        match self {
            MaterialBinding::Params | MaterialBinding::Table(_, Space::Uniform) => BindingType::Uniform,
            MaterialBinding::Table(_, Space::Storage) => BindingType::Storage,
            MaterialBinding::Texture(_) => BindingType::Texture(TextureType::Float2d),
            MaterialBinding::Volume(_) => BindingType::Texture(TextureType::Float3d),
            MaterialBinding::Sampler(_) => BindingType::Sampler,
        }
    }

    /// Its variable, in a shader that has these images.
    pub fn name(self, images: &[Image]) -> &str {
        match self {
            MaterialBinding::Params => "params",
            MaterialBinding::Table(table, _) => table.name(),
            MaterialBinding::Texture(index) | MaterialBinding::Volume(index) => &images[index].texture,
            MaterialBinding::Sampler(index) => &images[index].sampler,
        }
    }
}

/// A texture or volume that a shader reads, and the names of its two variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// Its index in the program's slots.
    pub slot: usize,
    pub texture: Name,
    pub sampler: Name,
    pub is_volume: bool,
}

impl Image {
    pub fn ty(&self) -> TextureType {
        if self.is_volume { TextureType::Float3d } else { TextureType::Float2d }
    }
}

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
    pub fn name(self) -> &'static str {
        match self {
            Table::Values => "values",
            Table::Gradients => "gradients",
            Table::Tape => "tape",
        }
    }

    /// How many elements a uniform buffer holds.
    pub fn uniform_length(self) -> usize {
        let element_bytes = if self == Table::Gradients { GRADIENT_BYTES } else { size_of::<[u32; 4]>() };
        UNIFORM_BYTES / element_bytes
    }

    /// Where a table of this length fits.
    pub fn space(self, length: usize) -> Space {
        if length <= self.uniform_length() { Space::Uniform } else { Space::Storage }
    }
}
