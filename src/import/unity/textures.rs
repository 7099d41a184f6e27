//! The textures that properties, slots and asset nodes hold.

use super::assets;
use super::converter::Converter;
use super::file::{Object, asset_guid, label};
use super::importer::Importer;
use super::sampling::{TextureReaders, TextureUse};
use super::term::Term;
use crate::base::{Location, Problem, Texture, Value, Volume};
use crate::library::Type;
use crate::scene::check_photoshop_file;

/// The plain textures, in the order of Unity's defaults, and whether each is sRGB.
const PLAIN_TEXTURES: [(&str, bool); 6] =
    [("white", true), ("black", true), ("grey", true), ("normal", false), ("grey", false), ("red", true)];

/// The GUID of the texture that a property, a slot or an asset node holds.
pub fn own_texture(holder: &Object) -> Option<String> {
    let fields = ["m_Value", "m_Texture", "m_Cubemap"].map(|field| &holder.json[field]);
    fields.iter().find_map(|held| {
        let named = asset_guid(&held["m_SerializedTexture"]).or_else(|| asset_guid(&held["m_SerializedCubemap"]));
        named.or_else(|| Some(label(&held["m_Guid"])).filter(|guid| !guid.is_empty()))
    })
}

impl Importer {
    /// The texture with this GUID, or else the holder's plain default and the end of a sentence that says why.
    pub fn texture(&mut self, holder: &Object, guid: Option<&str>) -> (Value, Option<String>) {
        if holder.class.starts_with("Texture3D") {
            let fault = guid.map(|_| "is plain white, since a 3D texture must be saved as a strip of slices".into());
            return (Value::Volume(Volume { path: "builtin:white".into(), slices: 1 }), fault);
        }
        let fault = match guid.map(|guid| self.image(guid)) {
            Some(Ok(texture)) => return (Value::Texture(texture), None),
            Some(Err(cause)) => Some(format!("has its plain default, since {cause}")),
            None => None,
        };
        let index = if holder.class.starts_with("Cubemap") { 2 } else { holder.setting("m_DefaultType") };
        let (plain, srgb) = *PLAIN_TEXTURES.get(index as usize).unwrap_or(&PLAIN_TEXTURES[0]);
        (Value::Texture(Texture { srgb, ..Texture::new(format!("builtin:{plain}")) }), fault)
    }

    fn image(&mut self, guid: &str) -> Result<Texture, String> {
        let find = || {
            if assets::is_built_in(guid) {
                return Err("its texture is built into Unity".into());
            }
            let path = self.assets.find(guid).ok_or_else(|| format!("its texture is missing (GUID {guid})"))?;
            let file = Location::new(&path);
            if !assets::is_readable_image(&path) || !path.is_file() {
                return Err(format!("the texture {file} cannot be read: save it as PNG"));
            }
            // Unity takes Photoshop files that Fogwire does not, and one of those must not stop the graph from drawing.
            if let Err(Problem { message, help, .. }) = check_photoshop_file(&file) {
                let help = help.map(|help| format!("; {help}")).unwrap_or_default();
                return Err(format!("the texture {file} cannot be read: {message}{help}"));
            }
            Ok(assets::texture(&path, Location::new(&self.destination).refer_to(&file)))
        };
        self.images.entry(guid.into()).or_insert_with(find).clone()
    }
}

impl Converter<'_> {
    /// The texture of a slot or an asset node, or else its plain default.
    pub fn texture(&mut self, holder: &Object, owner: &str) -> Value {
        let (texture, fault) = self.importer.texture(holder, own_texture(holder).as_deref());
        if let Some(fault) = fault {
            self.warn(format!("{owner} {fault}"));
        }
        texture
    }

    /// The tiling and offset that come with a texture, if it has them.
    pub fn tiling_of(&self, texture: &Term) -> Option<[Term; 2]> {
        let Term::Param(name, _) = texture else { return None };
        Some(self.interface.tilings.get(name)?.clone().map(|name| Term::Param(name, Type::Vec2)))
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
                self.warn_of_node(
                    "its texture comes from a subgraph or a placeholder, and keeps the settings that it has there",
                );
                texture.clone()
            }
        }
    }
}
