//! Properties, keywords and dropdowns as parameters, and categories as their groups.

use super::binding::{Binding, Part, enum_values, reference_name, whole};
use super::converter::Converter;
use super::file::{Object, color, components, label, list, text};
use super::names::unique;
use super::sampling::sampler;
use super::term::{Outcome, Term};
use super::textures::own_texture;
use crate::base::discrete::MAX_CHOICES;
use crate::base::{Name, Value};
use crate::document::Param;
use crate::library::Type;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// The values of `m_FloatType` and `m_SliderType`.
const SLIDER: i32 = 1;
const INTEGER: i32 = 2;
const ENUM: i32 = 3;

impl<'a> Converter<'a> {
    /// In the order of Unity's blackboard. `tiled` has the GUIDs of the textures that a subgraph is given with tiling.
    pub fn declare_properties(&mut self, tiled: &[String]) {
        let file = self.file;
        let listed = file.categories.iter().flat_map(|category| {
            list(&category.json["m_ChildObjectList"]).iter().map(move |child| (text(&child["m_Id"]), category))
        });
        let places: FxHashMap<&str, (usize, &Object)> =
            listed.enumerate().map(|(place, (id, category))| (id, (place, category))).collect();
        let mut properties: Vec<&Object> = file.properties.iter().collect();
        properties.sort_by_key(|property| places.get(property.id.as_str()).map_or(usize::MAX, |(place, _)| *place));
        for property in properties {
            let first = self.graph.params.len();
            let term = self.property(property);
            if let Ok(Term::Param(name, ty)) = &term {
                let json = &property.json;
                let guid = text(&json["m_Guid"]["m_GuidSerialized"]);
                let keys = [guid, text(&json["m_DefaultReferenceName"]), text(&json["m_OverrideReferenceName"])];
                let keys = keys.into_iter().filter(|key| !key.is_empty());
                self.interface.inputs.extend(keys.map(|key| (key.into(), name.clone())));
                self.bind(name, property, Part::Value);
                let has_tiling = if file.is_subgraph {
                    tiled.iter().any(|given| given == guid)
                } else {
                    json["useTilingAndOffset"] == true
                };
                if has_tiling && *ty == Type::Texture {
                    self.declare_tiling(name, property);
                }
            }
            if let Some((_, category)) = places.get(property.id.as_str()) {
                for param in self.graph.params.values_mut().skip(first) {
                    param.group = label(&category.json["m_Name"]);
                }
            }
            self.properties.insert(&property.id, term);
        }
    }

    fn bind(&mut self, param: &Name, property: &'a Object, part: Part) {
        self.bindings.push(Binding { param: param.clone(), property, reference: reference_name(property), part });
    }

    fn declare_tiling(&mut self, texture: &Name, property: &'a Object) {
        let names = [("tiling", Part::Tiling, 1.0), ("offset", Part::Offset, 0.0)].map(|(word, part, unset)| {
            let name = self.add_param(&format!("{texture} {word}"), Param::new(Value::Vec2([unset; 2])));
            self.bind(&name, property, part);
            name
        });
        self.interface.tilings.insert(texture.clone(), names);
    }

    fn property(&mut self, property: &Object) -> Outcome {
        let json = &property.json;
        let name = label(&json["m_Name"]);
        let value = components(&json["m_Value"]);
        let kind = property.class.strip_suffix("ShaderProperty").unwrap_or(&property.class);
        let param = match kind {
            "Vector1" | "Float" => self.float_param(property, value[0]),
            "Vector2" => Param::new(Value::Vec2([value[0], value[1]])),
            "Vector3" => Param::new(Value::Vec3([value[0], value[1], value[2]])),
            "Vector4" => Param::new(Value::Vec4(value)),
            "Color" => Param::new(Value::Color(color(&json["m_Value"], property.setting("m_ColorMode") == 1))),
            // A material may replace it, so a warning of it waits until those are known.
            "Texture" | "Texture2D" | "Cubemap" | "Texture3D" => {
                Param::new(self.importer.texture(property, own_texture(property).as_deref()).0)
            }
            "Gradient" => Param::new(Value::Gradient(self.saved_gradient(&json["m_Value"]))),
            "Boolean" => Param::new(Value::Bool(value[0] != 0.0)),
            "ShaderKeyword" if property.setting("m_KeywordType") == 0 => Param::new(Value::Bool(value[0] != 0.0)),
            "ShaderKeyword" | "ShaderDropdown" => {
                let choices = choices(list(&json["m_Entries"]).iter().map(|entry| &entry["displayName"]));
                if choices.is_empty() {
                    return Err(format!("`{name}` has no entries"));
                }
                Param::choice(choices, value[0] as usize)
            }
            "SamplerState" => return Ok(sampler(&json["m_Value"])),
            "Matrix2" | "Matrix3" | "Matrix4" => {
                let rows = super::matrix::saved_rows(&json["m_Value"], kind).into_iter().enumerate();
                return Ok(Term::Matrix(
                    rows.map(|(row, value)| self.declare(&format!("{name} row {row}"), Param::new(value))).collect(),
                ));
            }
            _ => return Err(format!("Fogwire has no parameter like the {kind} property `{name}`")),
        };
        Ok(self.declare(&name, param))
    }

    fn float_param(&mut self, property: &Object, value: f32) -> Param {
        let [low, high, ..] = components(&property.json["m_RangeValues"]);
        match property.setting("m_FloatType") {
            SLIDER => {
                let value =
                    if property.setting("m_SliderType") == INTEGER { whole(value) } else { Value::Float(value) };
                Param { range: (low < high).then_some((low, high)), ..Param::new(value) }
            }
            INTEGER => Param::new(whole(value)),
            ENUM => {
                let choices = choices(list(&property.json["m_EnumNames"]).iter());
                let numbers = enum_values(property, choices.len());
                // A wire into a subgraph carries the entry's number, where a choice takes its index.
                let can_choose = choices.len() > 1 && (counts_from_zero(&numbers) || !self.file.is_subgraph);
                match numbers.iter().position(|number| *number == value).filter(|_| can_choose) {
                    Some(index) => Param::choice(choices, index),
                    None if value.fract() == 0.0 => Param::new(whole(value)),
                    None => Param::new(Value::Float(value)),
                }
            }
            _ => Param::new(Value::Float(value)),
        }
    }

    /// What a Property node gives: for an enum, the number of the entry that is chosen.
    pub fn property_value(&mut self, term: Term) -> Outcome {
        let Term::Param(name, _) = &term else { return Ok(term) };
        let count = self.graph.params[name].choices.len();
        if count == 0 {
            return Ok(term);
        }
        let binding = self.bindings.iter().find(|binding| binding.param == *name);
        match binding.map(|binding| enum_values(binding.property, count)) {
            Some(numbers) if !counts_from_zero(&numbers) => {
                self.pick(name, numbers.into_iter().map(Term::float).collect())
            }
            _ => Ok(term),
        }
    }

    pub fn declare(&mut self, name: &str, param: Param) -> Term {
        let ty = Type::of(&param.value);
        Term::Param(self.add_param(name, param), ty)
    }

    fn add_param(&mut self, name: &str, param: Param) -> Name {
        let name = unique(name, |name| self.graph.params.contains_key(name));
        self.graph.params.insert(name.clone(), param);
        name
    }
}

fn choices<'a>(entries: impl Iterator<Item = &'a Json>) -> Vec<Name> {
    let mut choices: Vec<Name> = Vec::new();
    for entry in entries.take(MAX_CHOICES) {
        let name = unique(&label(entry), |name| choices.iter().any(|taken| taken.eq_ignore_ascii_case(name)));
        choices.push(name);
    }
    choices
}

fn counts_from_zero(numbers: &[f32]) -> bool {
    numbers.iter().enumerate().all(|(index, number)| *number == index as f32)
}
