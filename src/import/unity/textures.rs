//! The textures that properties, slots and asset nodes hold.

use super::assets;
use super::converter::Converter;
use super::file::{Object, asset_guid, label};
use super::sampling::{TextureReaders, TextureUse};
use super::term::Term;
use crate::base::{Location, Texture, Value, Volume};

/// The plain textures, in the order of Unity's defaults, and whether each is sRGB.
const PLAIN_TEXTURES: [(&str, bool); 6] =
    [("white", true), ("black", true), ("grey", true), ("normal", false), ("grey", false), ("red", true)];

impl Converter<'_> {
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
