//! The Custom Function nodes as data: their slots, and what each slot is wired to.

use super::properties::{FloatMode, Property, PropertyValue};
use crate::codegen::{Language, Varying};
use crate::wgsl::number_type;
use heck::ToUpperCamelCase;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Vertex,
    Fragment,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlotType {
    /// Of this width.
    Number(u8),
    Boolean,
    Texture2D,
    Texture3D,
}

impl SlotType {
    pub fn of(property: &Property) -> SlotType {
        match &property.value {
            _ if property.mode == FloatMode::Boolean => SlotType::Boolean,
            PropertyValue::Float { .. } => SlotType::Number(1),
            PropertyValue::Vector(components) => SlotType::Number(components.len() as u8),
            PropertyValue::Color { .. } => SlotType::Number(4),
            PropertyValue::Texture(texture) if texture.is_volume => SlotType::Texture3D,
            PropertyValue::Texture(_) => SlotType::Texture2D,
        }
    }

    pub fn wgsl(self) -> &'static str {
        match self {
            SlotType::Number(width) => number_type(width),
            SlotType::Boolean => "f32",
            SlotType::Texture2D => "UnityTexture2D",
            SlotType::Texture3D => "UnityTexture3D",
        }
    }

    pub fn hlsl(self) -> &'static str {
        match self {
            SlotType::Number(width) => Language::Hlsl.number_type(width),
            SlotType::Boolean => "float",
            SlotType::Texture2D | SlotType::Texture3D => self.wgsl(),
        }
    }
}

/// What is at the other end of a slot's wire.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Peer {
    WorldPosition,
    ObjectPosition,
    Normal,
    Tangent,
    Bitangent,
    /// Of this channel.
    Uv(u8),
    VertexColor,
    ScreenPosition,
    IsFrontFace,
    Time,
    /// With this index.
    Property(usize),
    /// The custom interpolator of the slot's name.
    Interpolator,
    /// The block of the master stack that has this descriptor's last word.
    Block(&'static str),
}

#[derive(Clone)]
pub(super) struct FunctionSlot {
    /// Its parameter in the HLSL.
    pub name: String,
    pub ty: SlotType,
    pub peer: Peer,
}

pub(super) struct CustomFunction {
    /// Without the `_float` that Shader Graph adds.
    pub name: String,
    pub stage: Stage,
    pub inputs: Vec<FunctionSlot>,
    pub outputs: Vec<FunctionSlot>,
}

/// The slots that `shaders/unity/entry.wgsl` names.
const ENTRY_SLOTS: [(&str, SlotType, Peer); 21] = [
    ("PositionWS", SlotType::Number(3), Peer::WorldPosition),
    ("PositionOS", SlotType::Number(3), Peer::ObjectPosition),
    ("NormalWS", SlotType::Number(3), Peer::Normal),
    ("TangentWS", SlotType::Number(3), Peer::Tangent),
    ("BitangentWS", SlotType::Number(3), Peer::Bitangent),
    ("UV", SlotType::Number(2), Peer::Uv(0)),
    ("SecondUV", SlotType::Number(2), Peer::Uv(1)),
    ("ParticleStreams", SlotType::Number(4), Peer::Uv(0)),
    ("VertexColor", SlotType::Number(4), Peer::VertexColor),
    ("ScreenPosition", SlotType::Number(2), Peer::ScreenPosition),
    ("IsFrontFace", SlotType::Boolean, Peer::IsFrontFace),
    ("Time", SlotType::Number(1), Peer::Time),
    ("Position", SlotType::Number(3), Peer::Block("Position")),
    ("BaseColor", SlotType::Number(3), Peer::Block("BaseColor")),
    ("Normal", SlotType::Number(3), Peer::Block("NormalWS")),
    ("Metallic", SlotType::Number(1), Peer::Block("Metallic")),
    ("Specular", SlotType::Number(3), Peer::Block("Specular")),
    ("Smoothness", SlotType::Number(1), Peer::Block("Smoothness")),
    ("Emission", SlotType::Number(3), Peer::Block("Emission")),
    ("Occlusion", SlotType::Number(1), Peer::Block("Occlusion")),
    ("Alpha", SlotType::Number(1), Peer::Block("Alpha")),
];

/// Every slot that either function could have. The interpolators are last, in the order of `varyings`.
pub(super) fn possible_slots(properties: &[Property], varyings: &[Varying]) -> Vec<FunctionSlot> {
    let mut slots = Vec::from(ENTRY_SLOTS.map(|(name, ty, peer)| FunctionSlot { name: name.into(), ty, peer }));
    for (index, property) in properties.iter().enumerate() {
        let name = property.reference.clone();
        slots.push(FunctionSlot { name, ty: SlotType::of(property), peer: Peer::Property(index) });
    }
    for varying in varyings {
        // It becomes a field of Unity's own structs.
        let mut name = format!("Vertex{}Value", varying.name.to_upper_camel_case());
        while slots.iter().any(|slot| slot.name == name) {
            name.push('2');
        }
        slots.push(FunctionSlot { name, ty: SlotType::Number(varying.width), peer: Peer::Interpolator });
    }
    slots
}

impl CustomFunction {
    /// With those of `slots` that its body names.
    pub fn new(name: String, stage: Stage, slots: &[FunctionSlot], body: &str) -> CustomFunction {
        let used = slots.iter().filter(|slot| words(body).any(|word| word == slot.name)).cloned();
        let (outputs, inputs) = used.partition(|slot| match slot.peer {
            Peer::Block(_) => true,
            Peer::Interpolator => stage == Stage::Vertex,
            _ => false,
        });
        CustomFunction { name, stage, inputs, outputs }
    }

    /// The function that the node calls.
    pub fn definition(&self, body: &str) -> String {
        let declare = |qualifier: &str, slot: &FunctionSlot| format!("    {qualifier}{} {}", slot.ty.hlsl(), slot.name);
        let inputs = self.inputs.iter().map(|slot| declare("", slot));
        let parameters = Vec::from_iter(inputs.chain(self.outputs.iter().map(|slot| declare("out ", slot))));
        format!("void {}_float(\n{}\n) {{\n{body}}}\n\n", self.name, parameters.join(",\n"))
    }
}

/// The names and numbers in printed code, its comments aside.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
}
