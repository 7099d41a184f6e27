//! Properties, keywords and dropdowns as parameters.

use super::converter::Converter;
use super::file::{MAX_SLOTS, Object, color, components, label, list, text};
use super::names::unique;
use super::sampling::sampler;
use super::term::{Outcome, Term};
use crate::base::Value;
use crate::document::Param;
use crate::library::Type;

impl Converter<'_> {
    pub fn declare_properties(&mut self) {
        for property in &self.file.properties {
            let term = self.property(property);
            if let Ok(Term::Param(name, _)) = &term {
                let json = &property.json;
                let keys = [
                    &json["m_Guid"]["m_GuidSerialized"],
                    &json["m_DefaultReferenceName"],
                    &json["m_OverrideReferenceName"],
                ];
                let keys = keys.into_iter().map(text).filter(|key| !key.is_empty());
                self.interface.inputs.extend(keys.map(|key| (key.into(), name.clone())));
            }
            self.properties.insert(&property.id, term);
        }
    }

    fn property(&mut self, property: &Object) -> Outcome {
        let json = &property.json;
        let name = label(&json["m_Name"]);
        let value = components(&json["m_Value"]);
        let ranged = |range| Param { range, ..Param::new(Value::Float(value[0])) };
        let kind = property.class.strip_suffix("ShaderProperty").unwrap_or(&property.class);
        let param = match kind {
            "Vector1" => {
                let [low, high, ..] = components(&json["m_RangeValues"]);
                ranged((property.setting("m_FloatType") == 1 && low < high).then_some((low, high)))
            }
            "Vector2" => Param::new(Value::Vec2([value[0], value[1]])),
            "Vector3" => Param::new(Value::Vec3([value[0], value[1], value[2]])),
            "Vector4" => Param::new(Value::Vec4(value)),
            "Color" => Param::new(Value::Color(color(&json["m_Value"], property.setting("m_ColorMode") == 1))),
            "Texture" | "Texture2D" | "Cubemap" | "Texture3D" => {
                Param::new(self.texture(property, &format!("the property `{name}`")))
            }
            "Gradient" => Param::new(Value::Gradient(self.saved_gradient(&json["m_Value"]))),
            "Boolean" => ranged(Some((0.0, 1.0))),
            "ShaderKeyword" if property.setting("m_KeywordType") == 0 => ranged(Some((0.0, 1.0))),
            "ShaderKeyword" | "ShaderDropdown" => {
                let entries: Vec<String> =
                    list(&json["m_Entries"]).iter().take(MAX_SLOTS).map(|entry| label(&entry["displayName"])).collect();
                let numbered: Vec<String> =
                    entries.iter().enumerate().map(|(index, entry)| format!("{index}: {entry}")).collect();
                let range = (entries.len() > 1).then_some((0.0, entries.len() as f32 - 1.0));
                let term = self.declare(&name, Param { doc: numbered.join(", "), ..ranged(range) });
                if let Term::Param(name, _) = &term {
                    self.interface.choices.insert(name.clone(), entries);
                }
                return Ok(term);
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

    pub fn declare(&mut self, name: &str, param: Param) -> Term {
        let name = unique(name, |name| self.graph.params.contains_key(name));
        let ty = Type::of(&param.value);
        self.graph.params.insert(name.clone(), param);
        Term::Param(name, ty)
    }
}
