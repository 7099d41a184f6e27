//! Properties, keywords and dropdowns as parameters, and the colours and textures that they hold.

use super::assets;
use super::builder::{Outcome, Term};
use super::convert::{Converter, unique};
use super::file::{MAX_SLOTS, Object, asset_guid, label, lanes, list, text};
use crate::base::{Filter, Location, Texture, Value, Volume, Wrap, linear_from_srgb};
use crate::document::Param;
use crate::library::Type;
use serde_json::Value as Json;

/// The plain textures, in the order of Unity's defaults, and whether each is sRGB.
const PLAIN_TEXTURES: [(&str, bool); 6] =
    [("white", true), ("black", true), ("grey", true), ("normal", false), ("grey", false), ("red", true)];

/// How a node reads a texture. Here these are settings of the texture itself.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TextureUse {
    pub sampler: Option<(Wrap, Filter)>,
    pub is_normal_map: bool,
}

/// How all of a graph's nodes read a texture parameter.
pub struct TextureReaders {
    pub usage: TextureUse,
    /// What a reader with no sampler gets in Unity, and what the first reader asked for.
    own: (Wrap, Filter),
    first: (Wrap, Filter),
}

impl TextureUse {
    fn apply(self, value: &mut Value) {
        let Value::Texture(texture) = value else { return };
        if let Some(sampler) = self.sampler {
            (texture.wrap, texture.filter) = sampler;
        }
        if self.is_normal_map {
            texture.srgb = false;
            // White would tilt every normal by 45 degrees.
            if texture.path == "builtin:white" {
                texture.path = "builtin:normal".into();
            }
        }
    }
}

/// Unity stores a colour in sRGB unless it is HDR.
pub fn color(json: &Json, is_hdr: bool) -> [f32; 4] {
    let [r, g, b, a] = lanes(json);
    let linear = |lane: f32| if is_hdr { lane } else { linear_from_srgb(lane).min(f32::MAX) };
    [linear(r), linear(g), linear(b), a]
}

pub fn sampler(json: &Json) -> Term {
    let wrap = match json["m_wrap"].as_i64() {
        Some(1) => Wrap::Clamp,
        Some(2 | 3) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Term::Sampler(wrap, if json["m_filter"] == 1 { Filter::Nearest } else { Filter::Linear })
}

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
        let (json, name) = (&property.json, label(&property.json["m_Name"]));
        let value = lanes(&json["m_Value"]);
        let ranged = |range| Param { range, ..Param::new(Value::Float(value[0])) };
        let kind = property.class.strip_suffix("ShaderProperty").unwrap_or(&property.class);
        let param = match kind {
            "Vector1" => {
                let [low, high, ..] = lanes(&json["m_RangeValues"]);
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
        let (name, ty) = (unique(name, |name| self.graph.params.contains_key(name)), Type::of(&param.value));
        self.graph.params.insert(name.clone(), param);
        Term::Param(name, ty)
    }

    /// The texture of a property, a slot or an asset node, or else its plain default.
    pub fn texture(&mut self, holder: &Object, owner: &str) -> Value {
        let fields = ["m_Value", "m_Texture", "m_Cubemap"].map(|field| &holder.json[field]);
        let guid = fields.iter().find_map(|held| {
            let named = asset_guid(&held["m_SerializedTexture"]).or_else(|| asset_guid(&held["m_SerializedCubemap"]));
            named.or_else(|| Some(label(&held["m_Guid"])).filter(|guid| !guid.is_empty()))
        });
        if holder.class.starts_with("Texture3D") {
            if guid.is_some() {
                self.warn(format!("{owner} is plain white, since a 3D texture must be saved as a strip of slices"));
            }
            return Value::Volume(Volume { path: "builtin:white".into(), slices: 1 });
        }
        let index = if holder.class.starts_with("Cubemap") { 2 } else { holder.setting("m_DefaultType") };
        let (plain, srgb) = *PLAIN_TEXTURES.get(index as usize).unwrap_or(&PLAIN_TEXTURES[0]);
        match guid.map(|guid| (self.importer.assets.find(&guid), guid)) {
            Some((Some(image), _)) if assets::is_readable_image(&image) && image.is_file() => {
                let written = Location::new(&self.importer.destination).refer_to(&Location::new(&image));
                return Value::Texture(assets::texture(&image, written));
            }
            Some((Some(image), _)) => self.warn(format!(
                "{owner} has its plain default, since the texture {} cannot be read: save it as PNG",
                Location::new(image)
            )),
            Some((None, guid)) => {
                self.warn(format!("{owner} has its plain default, since its texture is missing (GUID {guid})"))
            }
            None => {}
        }
        Value::Texture(Texture { srgb, ..Texture::new(format!("builtin:{plain}")) })
    }

    /// The texture, set up to be read in this way.
    pub fn use_texture(&mut self, texture: &Term, usage: TextureUse) -> Term {
        match texture {
            Term::Value(value) => {
                let mut value = value.clone();
                usage.apply(&mut value);
                Term::Value(value)
            }
            Term::Param(name, _) => {
                let value = &mut self.graph.params[name].value;
                let Value::Texture(Texture { wrap, filter, .. }) = *value else { return texture.clone() };
                let first =
                    TextureReaders { usage, own: (wrap, filter), first: usage.sampler.unwrap_or((wrap, filter)) };
                let readers = self.interface.textures.entry(name.clone()).or_insert(first);
                readers.usage.is_normal_map |= usage.is_normal_map;
                readers.usage.apply(value);
                if usage.sampler.unwrap_or(readers.own) != readers.first {
                    self.warn(format!(
                        "the texture `{name}` is read with different samplers, and now has only the first"
                    ));
                }
                texture.clone()
            }
            _ if usage == TextureUse::default() => texture.clone(),
            // An asset node keeps its own settings for its other readers.
            Term::Output { node, .. } if self.builder.nodes[*node].op == "texture" => {
                let held = self.builder.nodes[*node].inputs.first().map_or(Term::Default, |(_, held)| held.clone());
                self.use_texture(&held, usage)
            }
            _ => {
                self.warn_of_node("its texture comes from a subgraph, and keeps the settings that it has there");
                texture.clone()
            }
        }
    }
}
