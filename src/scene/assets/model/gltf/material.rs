//! Reads a glTF file's materials.

use super::accessor::Data;
use super::document::{external_file, index, item, list, number, numbers, read_uri};
use super::specular::SpecularGlossiness;
use crate::base::{EmbeddedFile, Filter, Location, Wrap};
use crate::scene::assets::model::images;
use crate::scene::model::{AlphaMode, SlotMaterial, SlotTexture};
use glam::{Affine2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde_json::Value;

// Sampler settings, by their numbers in OpenGL.
const NEAREST: usize = 9728;
const CLAMP_TO_EDGE: usize = 33071;
const MIRRORED_REPEAT: usize = 33648;

/// Extensions that change how a material looks and are not drawn, each with the factor that switches it on.
const UNDRAWN: [(&str, &str); 5] = [
    ("KHR_materials_anisotropy", "anisotropyStrength"),
    ("KHR_materials_clearcoat", "clearcoatFactor"),
    ("KHR_materials_diffuse_transmission", "diffuseTransmissionFactor"),
    ("KHR_materials_iridescence", "iridescenceFactor"),
    ("KHR_materials_sheen", "sheenColorFactor"),
];
/// The alpha of clear glass, which keeps some of its reflections.
const GLASS_ALPHA: f32 = 0.25;

struct Reader<'a> {
    data: &'a Data<'a>,
    file: &'a Location,
    images: FxHashMap<usize, Result<Location, String>>,
    warnings: &'a mut Vec<String>,
}

pub fn read_all(data: &Data, file: &Location, warnings: &mut Vec<String>) -> Vec<(String, SlotMaterial)> {
    let mut reader = Reader { data, file, images: FxHashMap::default(), warnings };
    let read = |json: &Value| {
        let name = json["name"].as_str().unwrap_or_default();
        (name.to_owned(), reader.material(name, json))
    };
    list(&data.document.json["materials"]).iter().map(read).collect()
}

impl Reader<'_> {
    fn material(&mut self, name: &str, json: &Value) -> SlotMaterial {
        let pbr = &json["pbrMetallicRoughness"];
        let extensions = &json["extensions"];
        let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"]).unwrap_or(1.0);
        let mut material = SlotMaterial {
            color: numbers(&pbr["baseColorFactor"]).map_or(Vec4::ONE, Vec4::from_array),
            metallic: number(&pbr["metallicFactor"]).unwrap_or(1.0),
            roughness: number(&pbr["roughnessFactor"]).unwrap_or(1.0),
            emission: (numbers(&json["emissiveFactor"]).map_or(Vec3::ZERO, Vec3::from_array) * strength).min(Vec3::MAX),
            normal_scale: number(&json["normalTexture"]["scale"]).unwrap_or(1.0),
            occlusion_strength: number(&json["occlusionTexture"]["strength"]).unwrap_or(1.0),
            color_texture: self.texture(&pbr["baseColorTexture"]),
            metallic_roughness_texture: self.texture(&pbr["metallicRoughnessTexture"]),
            normal_texture: self.texture(&json["normalTexture"]),
            emission_texture: self.texture(&json["emissiveTexture"]),
            occlusion_texture: self.texture(&json["occlusionTexture"]),
            alpha_mode: match json["alphaMode"].as_str() {
                Some("MASK") => AlphaMode::Mask(number(&json["alphaCutoff"]).unwrap_or(0.5)),
                Some("BLEND") => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            is_double_sided: json["doubleSided"].as_bool().unwrap_or(false),
            is_unlit: extensions.get("KHR_materials_unlit").is_some(),
            uses_vertex_color: true,
        };
        if let Some(json) = extensions.get("KHR_materials_pbrSpecularGlossiness") {
            let specular = SpecularGlossiness {
                diffuse: numbers(&json["diffuseFactor"]).map_or(Vec4::ONE, Vec4::from_array),
                specular: numbers(&json["specularFactor"]).map_or(Vec3::ONE, Vec3::from_array),
                glossiness: number(&json["glossinessFactor"]).unwrap_or(1.0),
                diffuse_texture: self.texture(&json["diffuseTexture"]),
                specular_texture: self.texture(&json["specularGlossinessTexture"]),
            };
            self.warnings.extend(specular.convert(&mut material, name, self.file).err());
        }
        self.note_what_is_not_drawn(&mut material, extensions);
        material
    }

    fn note_what_is_not_drawn(&mut self, material: &mut SlotMaterial, extensions: &Value) {
        let is_on = |factor: &Value| list(factor).iter().chain([factor]).filter_map(number).any(|factor| factor > 0.0);
        for (extension, _) in UNDRAWN.into_iter().filter(|(extension, factor)| is_on(&extensions[extension][factor])) {
            self.warnings.push(format!("the model's materials are drawn without {extension}"));
        }
        let transmission = &extensions["KHR_materials_transmission"];
        if let Some(factor) = number(&transmission["transmissionFactor"]).filter(|factor| *factor > 0.0) {
            // With a texture, only some of the surface is glass.
            if transmission.get("transmissionTexture").is_none() {
                material.color.w *= 1.0 - factor.min(1.0) * (1.0 - GLASS_ALPHA);
                material.alpha_mode = AlphaMode::Blend;
            }
            self.warnings.push("the model's glass (KHR_materials_transmission) is drawn without refraction".into());
        }
    }

    fn texture(&mut self, info: &Value) -> Option<SlotTexture> {
        let json = &self.data.document.json;
        let texture = &json["textures"][index(&info["index"])?];
        let alternatives = texture["extensions"].as_object().into_iter().flat_map(|extensions| extensions.values());
        let sources = [texture].into_iter().chain(alternatives).filter_map(|holder| index(&holder["source"]));
        let found = sources.map(|source| self.image(source)).reduce(|first, next| first.clone().or(next).or(first))?;
        let image = found.map_err(|warning| self.warnings.push(warning)).ok()?;

        let moved = &info["extensions"]["KHR_texture_transform"];
        let uv_set = index(&moved["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0);
        if uv_set > 1 {
            self.warnings.push(format!(
                "the image {image} is left out: it needs TEXCOORD_{uv_set}, and two sets of UVs are read"
            ));
            return None;
        }
        let sampler = index(&texture["sampler"]).map_or(&Value::Null, |sampler| &json["samplers"][sampler]);
        let wrap = ["wrapS", "wrapT"].map(|axis| match index(&sampler[axis]) {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        // The angle is counter-clockwise as seen, and `v` runs down.
        let transform = Affine2::from_scale_angle_translation(
            numbers(&moved["scale"]).map_or(Vec2::ONE, Vec2::from_array),
            -number(&moved["rotation"]).unwrap_or(0.0),
            numbers(&moved["offset"]).map_or(Vec2::ZERO, Vec2::from_array),
        );
        let filter = if index(&sampler["magFilter"]) == Some(NEAREST) { Filter::Nearest } else { Filter::Linear };
        Some(SlotTexture { image, uv_set: uv_set as u8, transform, wrap, filter })
    }

    fn image(&mut self, index: usize) -> Result<Location, String> {
        let find = || {
            let image =
                locate(self.data, self.file, index).map_err(|cause| format!("image {index} is left out: {cause}"))?;
            images::check(&image).map(|()| image)
        };
        self.images.entry(index).or_insert_with(find).clone()
    }
}

fn locate(data: &Data, file: &Location, image: usize) -> Result<Location, String> {
    let json = item(list(&data.document.json["images"]), image, "image")?;
    let bytes = match json["uri"].as_str() {
        Some(uri) => match external_file(file, uri)? {
            Some(beside) => return Ok(beside),
            None => read_uri(file, uri)?,
        },
        None => data.view(index(&json["bufferView"]).ok_or("it has no data")?)?.to_vec(),
    };
    data.budget.spend(bytes.len() / 4)?;
    let name = json["name"].as_str().filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("image_{image}"), str::to_owned);
    Ok(Location::Embedded(EmbeddedFile::new(file, name, bytes)))
}
