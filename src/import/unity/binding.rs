//! Which of a material's values a parameter takes.

use super::file::{Object, decoded_color, list, text};
use super::material_file::MaterialFile;
use super::materials::Material;
use crate::base::discrete::MAX_INT;
use crate::base::{Name, Value};
use crate::document::Param;
use base64::prelude::{BASE64_STANDARD, Engine};

/// A parameter and the property that it came from.
pub struct Binding<'a> {
    pub param: Name,
    pub property: &'a Object,
    /// What materials call the property.
    pub reference: String,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Value,
    /// Of a texture.
    Tiling,
    Offset,
}

/// The name that the user gave for scripts and materials, or else Unity's own.
pub fn reference_name(property: &Object) -> String {
    let saved = ["m_OverrideReferenceName", "m_DefaultReferenceName"].map(|field| text(&property.json[field]).trim());
    if let Some(name) = saved.into_iter().find(|name| !name.is_empty()) {
        return name.into();
    }
    let kind = match property.class.trim_end_matches("ShaderProperty") {
        "Texture" => "Texture2D",
        "Float" => "Vector1",
        kind => kind,
    };
    match u128::from_str_radix(&property.id.replace('-', ""), 16) {
        Ok(guid) if property.json["m_ObjectId"].is_null() => format!("{kind}_{:X}", guid_hash(guid)),
        _ => format!("{kind}_{}", property.id),
    }
}

/// What the oldest versions name a property by, without saving it: .NET's hash of the GUID's bytes in Base64.
fn guid_hash(guid: u128) -> u32 {
    let mut bytes = guid.to_be_bytes();
    for little_endian in [0..4, 4..6, 6..8] {
        bytes[little_endian].reverse();
    }
    let mut halves = [5381_u32; 2];
    for (index, letter) in BASE64_STANDARD.encode(bytes).bytes().enumerate() {
        halves[index % 2] = halves[index % 2].wrapping_mul(33) ^ u32::from(letter);
    }
    halves[0].wrapping_add(halves[1].wrapping_mul(1_566_083_941))
}

/// The number of each entry of a Float property in Enum mode.
pub fn enum_values(property: &Object, count: usize) -> Vec<f32> {
    // A keyword enum counts from 0, whatever is saved.
    let saved = if property.setting("m_EnumType") == 0 { list(&property.json["m_EnumValues"]) } else { &[] };
    (0..count).map(|index| saved.get(index).and_then(super::file::number).unwrap_or(index as f32)).collect()
}

/// Cut toward 0, as Unity does.
pub fn whole(number: f32) -> Value {
    Value::Int((number as i32).clamp(-MAX_INT, MAX_INT))
}

impl Binding<'_> {
    /// Scripts set the others for all materials at once, so what a material has saved for one is left over.
    pub fn is_exposed(&self) -> bool {
        self.property.json["m_GeneratePropertyBlock"] != false && self.property.json["m_Modifiable"] != false
    }

    /// What the material gives a parameter that is not a texture, if anything.
    pub fn value(&self, param: &Param, material: &Material) -> Option<Value> {
        let name = self.reference.as_str();
        if self.property.class == "ShaderKeyword" {
            let number = material.find(name, |layer| self.keyword(layer))?;
            return param.value.with_number(number, &param.choices);
        }
        // Graphs read a texture's tiling by declaring the vector that Unity keeps it in.
        if let (Value::Vec4(_), Some(slot)) =
            (&param.value, name.strip_suffix("_ST").and_then(|of| material.texture(of)))
        {
            return Some(Value::Vec4([slot.tiling[0], slot.tiling[1], slot.offset[0], slot.offset[1]]));
        }
        if !self.is_exposed() {
            return None;
        }
        Some(match (self.part, &param.value) {
            (Part::Tiling, _) => Value::Vec2(material.texture(name)?.tiling),
            (Part::Offset, _) => Value::Vec2(material.texture(name)?.offset),
            (_, Value::Float(_)) => Value::Float(material.number(name)?),
            (_, Value::Bool(_)) => Value::Bool(material.number(name)? != 0.0),
            (_, Value::Int(_)) => whole(material.number(name)?),
            (_, Value::Choice(_)) => {
                let number = material.number(name)?;
                let index = enum_values(self.property, param.choices.len()).iter().position(|own| *own == number)?;
                Value::Choice(param.choices[index].clone())
            }
            (_, Value::Color(_)) => {
                Value::Color(decoded_color(material.color(name)?, self.property.setting("m_ColorMode") == 1))
            }
            (_, vector) => vector.replaced_by(&Value::Vec4(material.color(name)?))?,
        })
    }

    /// 1 for a keyword that is on, or the index of an enum's entry. The list of keywords decides what Unity draws,
    /// and the number is what its inspector shows.
    fn keyword(&self, file: &MaterialFile) -> Option<f32> {
        let name = self.reference.as_str();
        let listed = if self.property.setting("m_KeywordType") == 0 {
            file.keywords.contains(name).then_some(1)
        } else {
            let is_listed = |entry| file.keywords.contains(&format!("{name}_{}", text(entry)));
            list(&self.property.json["m_Entries"]).iter().position(|entry| is_listed(&entry["referenceName"]))
        };
        let shown = || file.numbers.get(name).or_else(|| file.numbers.get(name.strip_suffix("_ON")?)).copied();
        listed.map(|index| index as f32).or_else(|| shown().filter(|_| self.is_exposed()))
    }
}
