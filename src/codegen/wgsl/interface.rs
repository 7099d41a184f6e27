//! What entry points and core functions must agree on.

use crate::base::Name;
use crate::wgsl::{Header, Linker, input_function, number_type};

/// A value that is computed per vertex. It is a field of both `VertexResult` and `Inputs`.
#[derive(Clone, Debug)]
pub struct Varying {
    pub name: Name,
    pub width: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// Gives linear RGBA, or a `Surface` if the material is lit. `in` is the name of the `Inputs`.
    pub fragment_call: String,
    /// The fields of `Inputs` that the fragment function reads, varyings aside.
    pub fragment_inputs: Vec<Name>,
    /// Gives a `VertexResult`, which has each varying, and `offset` if `has_offset`.
    pub vertex_call: Option<String>,
    pub vertex_inputs: Vec<Name>,
    pub has_offset: bool,
    pub varyings: Vec<Varying>,
}

impl Interface {
    /// The structs `Inputs` and `VertexResult`, with only the fields in use.
    pub fn structs(&self, linker: &Linker) -> String {
        let mut fields = self.fragment_inputs.clone();
        fields.extend(self.vertex_inputs.iter().filter(|field| !self.fragment_inputs.contains(field)).cloned());
        let declare = |Varying { name, width }: &Varying| format!("    {name}: {},\n", number_type(*width));
        let varyings: String = self.varyings.iter().map(declare).collect();
        let mut text = String::new();
        if !fields.is_empty() || !varyings.is_empty() {
            text += "// What the graph reads of the surface and the scene.\nstruct Inputs {\n";
            for field in &fields {
                let item = linker.item(&input_function(field)).expect("nodes are checked against the inputs");
                let ty = Header::parse(&item.text).and_then(|header| header.returns).unwrap_or_default();
                text += &format!("    // {}\n    {field}: {ty},\n", item.summary());
            }
            if !varyings.is_empty() {
                text += "    // Computed per vertex.\n";
            }
            text.extend([&varyings, "}\n\n"]);
        }
        if self.vertex_call.is_some() {
            text += "struct VertexResult {\n";
            if self.has_offset {
                text += "    // Moves the vertex, in world space.\n    offset: vec3f,\n";
            }
            text.extend([&varyings, "}\n\n"]);
        }
        text
    }
}
