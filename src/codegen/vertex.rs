//! The vertex layout: which attributes a mesh has, where a shader reads them, and where they lie in a buffer.

/// An attribute of a mesh's vertices. Each is a vector of 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexAttribute {
    Position,
    Normal,
    Uv,
    Color,
    /// An offset along the camera's axes, for slices, billboards and particles.
    Corner,
    /// Along `u`, with the sign of the bitangent.
    Tangent,
    Uv2,
    /// Age and random number.
    Particle,
}

impl VertexAttribute {
    /// By location, which is also their order in an interleaved vertex.
    pub const ALL: [VertexAttribute; 8] =
        [Self::Position, Self::Normal, Self::Uv, Self::Color, Self::Corner, Self::Tangent, Self::Uv2, Self::Particle];

    /// The bytes of one interleaved vertex.
    pub const STRIDE: usize = Self::offset_at(Self::ALL.len());

    /// Its field in a shader.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Normal => "normal",
            Self::Uv => "uv",
            Self::Color => "color",
            Self::Corner => "corner",
            Self::Tangent => "tangent",
            Self::Uv2 => "uv2",
            Self::Particle => "particle",
        }
    }

    pub const fn location(self) -> u32 {
        self as u32
    }

    pub const fn components(self) -> u8 {
        match self {
            Self::Uv | Self::Uv2 | Self::Particle => 2,
            Self::Position | Self::Normal | Self::Corner => 3,
            Self::Color | Self::Tangent => 4,
        }
    }

    /// In bytes, within an interleaved vertex.
    pub const fn offset(self) -> usize {
        Self::offset_at(self as usize)
    }

    const fn offset_at(location: usize) -> usize {
        match location.checked_sub(1) {
            Some(before) => Self::offset_at(before) + size_of::<f32>() * Self::ALL[before].components() as usize,
            None => 0,
        }
    }

    /// Its name in a glTF file.
    pub const fn gltf_semantic(self) -> &'static str {
        match self {
            Self::Position => "POSITION",
            Self::Normal => "NORMAL",
            Self::Uv => "TEXCOORD_0",
            Self::Color => "COLOR_0",
            Self::Corner => "_CORNER",
            Self::Tangent => "TANGENT",
            Self::Uv2 => "TEXCOORD_1",
            Self::Particle => "_PARTICLE",
        }
    }

    /// Its field of a vertex shader's input struct, without the comma.
    pub fn wgsl_field(self) -> String {
        format!("@location({}) {}: {}", self.location(), self.name(), crate::wgsl::number_type(self.components()))
    }
}
