//! Turns FBX and OBJ materials into metallic-roughness ones, by the rules that Blender writes and reads them with.
//!
//! In these formats a texture takes the place of its colour or number, where in glTF it multiplies it.

use super::files::Surroundings;
use super::{affine, vec3, vec4};
use crate::base::{Location, Wrap};
use crate::scene::assets::model::images::{Pixels, combine, embed};
use crate::scene::model::{AlphaMode, SlotMaterial, SlotTexture};
use glam::{Affine2, Vec2, Vec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use ufbx::{Material, MaterialMap, ShaderType};

/// An alpha texture is a cut-out if less than this share of what it shows is half seen through.
const SOFT_SHARE: f32 = 0.15;

struct Reader<'a> {
    scene: &'a ufbx::Scene,
    surroundings: &'a Surroundings<'a>,
    /// By the paths that textures give, since many materials may share an image.
    images: FxHashMap<[&'a str; 2], Option<Result<Location, String>>>,
    /// What has been made from two images: colour with alpha, and roughness with metallic.
    blended: FxHashMap<[Option<Location>; 2], (Location, AlphaMode)>,
    packed: FxHashMap<([Option<Location>; 2], bool), Location>,
    warnings: &'a mut Vec<String>,
}

pub fn read_all(
    scene: &ufbx::Scene,
    surroundings: &Surroundings,
    warnings: &mut Vec<String>,
) -> Vec<(String, SlotMaterial)> {
    let (images, blended, packed) = Default::default();
    let mut reader = Reader { scene, surroundings, images, blended, packed, warnings };
    scene.materials.into_iter().map(|material| (material.element.name.to_string(), reader.material(material))).collect()
}

fn number(map: &MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32).filter(|number| number.is_finite())
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    map.has_value.then_some(vec4(map.value_vec4).truncate()).filter(|color| color.is_finite())
}

fn property(properties: &ufbx::Props, name: &str) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = properties.find_prop(name)?.value_vec4;
    Some(vec3(ufbx::Vec3 { x, y, z })).filter(|value| value.is_finite())
}

fn is_phong(material: &Material) -> bool {
    use ShaderType::{BlenderPhong, FbxLambert, FbxPhong, Unknown};
    matches!(material.shader_type, Unknown | FbxLambert | FbxPhong | BlenderPhong)
}

fn roughness(material: &Material) -> Option<f32> {
    let properties = &material.element.props;
    match material.shader_type {
        // An OBJ file's exponent runs to 1000, and an FBX file's to 100.
        ShaderType::WavefrontMtl if property(properties, "Pr").is_none() => {
            property(properties, "Ns").map(|exponent| 1.0 - (exponent.x / 1000.0).clamp(0.0, 1.0).sqrt())
        }
        ShaderType::FbxLambert => Some(1.0),
        _ => number(&material.pbr.roughness),
    }
}

fn metallic(material: &Material) -> Option<f32> {
    // Illumination models 3 and 6 have reflections, and Blender then writes the metallic value as the ambient colour.
    let reflects = property(&material.element.props, "illum").is_some_and(|model| matches!(model.x as u8, 3 | 6));
    number(&material.pbr.metalness).or(number(&material.fbx.ambient_color).filter(|_| reflects))
}

fn alpha(material: &Material) -> f32 {
    let own = |name: &str| property(&material.element.props, name).map(|value| value.x);
    if !is_phong(material) {
        return number(&material.pbr.opacity).or(own("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
    }
    // Programs differ in which of the factor and the colour they leave at 1.
    let factor = number(&material.fbx.transparency_factor).unwrap_or(0.0);
    let by_factor = (0.0 < factor && factor < 1.0).then_some(1.0 - factor);
    let by_color = color(&material.fbx.transparency_color).map(|clear| 1.0 - factor * clear.element_sum() / 3.0);
    own("Opacity").or(by_factor).or(by_color).unwrap_or(1.0)
}

impl<'a> Reader<'a> {
    fn material(&mut self, material: &'a Material) -> SlotMaterial {
        let Material { pbr, fbx, .. } = material;
        let plain = SlotMaterial::default();
        let color_texture = self.texture(&[&pbr.base_color, &fbx.diffuse_color]);
        let emission_texture = self.texture(&[&pbr.emission_color, &pbr.emission_factor]);
        let or_texture = |map, texture: &Option<SlotTexture>| texture.as_ref().map(|_| Vec3::ONE).or(color(map));
        let factor = number(&pbr.base_factor).filter(|_| !is_phong(material)).unwrap_or(1.0);
        let base = or_texture(&pbr.base_color, &color_texture).unwrap_or(plain.color.truncate()) * factor;
        let emission = or_texture(&pbr.emission_color, &emission_texture).unwrap_or_default();
        let alpha = alpha(material).clamp(0.0, 1.0);
        let mut converted = SlotMaterial {
            color: base.extend(alpha),
            metallic: metallic(material).unwrap_or(plain.metallic).clamp(0.0, 1.0),
            roughness: roughness(material).unwrap_or(plain.roughness).clamp(0.0, 1.0),
            emission: emission * number(&pbr.emission_factor).unwrap_or(1.0),
            color_texture,
            emission_texture,
            occlusion_texture: self.texture(&[&pbr.ambient_occlusion]),
            alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            is_double_sided: true,
            is_unlit: material.features.unlit.enabled,
            uses_vertex_color: false,
            ..plain
        };
        for add in [Self::add_alpha_texture, Self::add_surface_texture, Self::add_normal_texture] {
            let added = add(self, material, &mut converted);
            self.warnings.extend(added.err());
        }
        converted
    }

    /// The alpha is the texture's own, or its red if it has none.
    fn add_alpha_texture(&mut self, material: &'a Material, converted: &mut SlotMaterial) -> Result<(), String> {
        let maps = [&material.pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
        let Some(opacity) = self.texture(&maps) else { return Ok(()) };
        let colors = converted.color_texture.as_ref().map(|texture| texture.image.clone());
        let key = [colors.clone(), Some(opacity.image.clone())];
        if !self.blended.contains_key(&key) {
            let mask = Pixels::read(&opacity.image)?;
            let made = if key[0] == key[1] {
                (opacity.image.clone(), alpha_mode(&mask.image))
            } else {
                let colors = colors.as_ref().map(Pixels::read).transpose()?;
                let has_alpha = mask.has_alpha && alpha_mode(&mask.image) != AlphaMode::Opaque;
                let channel = if has_alpha { 3 } else { 0 };
                let image = combine([colors.as_ref(), Some(&mask)], |[r, g, b, _], mask| [r, g, b, mask[channel]]);
                let name = format!("{}_color.png", material.element.name);
                (embed(self.surroundings.file, name, &image), alpha_mode(&image))
            };
            self.blended.insert(key.clone(), made);
        }
        let (image, mode) = self.blended[&key].clone();
        converted.color_texture = Some(SlotTexture { image, ..converted.color_texture.take().unwrap_or(opacity) });
        converted.color.w = 1.0;
        converted.alpha_mode = mode;
        Ok(())
    }

    fn add_surface_texture(&mut self, material: &'a Material, converted: &mut SlotMaterial) -> Result<(), String> {
        let direct = self.texture(&[&material.pbr.roughness]);
        let is_glossiness = direct.is_none() || material.shader_type == ShaderType::FbxPhong;
        let roughness = direct.or_else(|| self.texture(&[&material.pbr.glossiness]));
        let reflection = material.find_prop_texture("refl").and_then(|texture| self.placed(texture));
        let metallic = self.texture(&[&material.pbr.metalness]).or(reflection);
        let Some(placed) = roughness.clone().or(metallic.clone()) else { return Ok(()) };
        let inverts = is_glossiness && roughness.is_some();
        let images = [&roughness, &metallic].map(|texture| texture.as_ref().map(|texture| texture.image.clone()));
        let key = (images, inverts);
        if !self.packed.contains_key(&key) {
            let read = |at: usize| key.0[at].as_ref().map(Pixels::read).transpose();
            let (rough, metal) = rayon::join(|| read(0), || read(1));
            // Green and blue are right for a grey image, and for one that is packed as glTF's are.
            let image = combine([rough?.as_ref(), metal?.as_ref()], |[_, rough, ..], [_, _, metal, _]| {
                [255, if inverts { 255 - rough } else { rough }, metal, 255]
            });
            let name = format!("{}_metallic_roughness.png", material.element.name);
            self.packed.insert(key.clone(), embed(self.surroundings.file, name, &image));
        }
        converted.metallic_roughness_texture = Some(SlotTexture { image: self.packed[&key].clone(), ..placed });
        converted.roughness = if roughness.is_some() { 1.0 } else { converted.roughness };
        converted.metallic = if metallic.is_some() { 1.0 } else { converted.metallic };
        Ok(())
    }

    /// Normal maps and height maps are both written as bump maps, and only their pixels tell them apart.
    fn add_normal_texture(&mut self, material: &'a Material, converted: &mut SlotMaterial) -> Result<(), String> {
        let maps = [&material.fbx.normal_map, &material.pbr.normal_map, &material.fbx.bump];
        let Some(texture) = self.texture(&maps) else { return Ok(()) };
        if material.fbx.normal_map.texture.is_none() && material.fbx.bump.texture.is_some() {
            let pixels = Pixels::read(&texture.image)?.image;
            if pixels.pixels().all(|pixel| pixel[2].abs_diff(pixel[0]).max(pixel[2].abs_diff(pixel[1])) < 16) {
                return Err(format!(
                    "the image {} is left out: it is a height map, and not a normal map",
                    texture.image
                ));
            }
        }
        let written =
            maps.iter().find_map(|map| property(&map.texture.as_ref()?.element.props, "bm")).map(|value| value.x);
        let blenders = number(&material.fbx.bump_factor).filter(|_| material.shader_type == ShaderType::BlenderPhong);
        converted.normal_scale = written.or(blenders).unwrap_or(1.0);
        converted.normal_texture = Some(texture);
        Ok(())
    }

    /// That of the first map that has one.
    fn texture(&mut self, maps: &[&'a MaterialMap]) -> Option<SlotTexture> {
        let texture = maps.iter().find_map(|map| map.texture.as_deref().filter(|_| map.texture_enabled))?;
        self.placed(texture)
    }

    /// A layered or procedural texture stands for the first image in it.
    fn placed(&mut self, texture: &'a ufbx::Texture) -> Option<SlotTexture> {
        let texture = texture.file_textures.into_iter().next().unwrap_or(texture);
        let paths: [&str; 2] = [&texture.relative_filename, &texture.absolute_filename];
        let found = self.images.entry(paths).or_insert_with(|| self.surroundings.image(texture)).clone()?;
        let image = found.map_err(|warning| self.warnings.push(warning)).ok()?;
        let is_second = |mesh: &ufbx::Mesh| mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set) == Some(1);
        let uv_set = u8::from(!texture.uv_set.is_empty() && self.scene.meshes.into_iter().any(is_second));
        let is_clamped = texture.element.props.find_prop("clamp").is_some_and(|clamp| clamp.value_str == "on");
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if is_clamped || mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Some(SlotTexture { uv_set, transform: uv_transform(texture), wrap, ..SlotTexture::new(image) })
    }
}

fn uv_transform(texture: &ufbx::Texture) -> Affine2 {
    let option = |name: &str| property(&texture.element.props, name).map(Vec3::truncate);
    let in_file = if texture.has_uv_transform {
        let matrix = affine(&texture.texture_to_uv);
        Affine2::from_cols(matrix.x_axis.truncate(), matrix.y_axis.truncate(), matrix.w_axis.truncate())
    } else {
        // An OBJ file may give the scale of `u` alone.
        let scale = option("s").map_or(Vec2::ONE, |scale| scale.map(|side| if side == 0.0 { 1.0 } else { side }));
        Affine2::from_scale_angle_translation(scale, 0.0, option("o").unwrap_or_default())
    };
    // The file has `v` upward.
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    Some(flip * in_file * flip).filter(Affine2::is_finite).unwrap_or_default()
}

/// These formats do not say, and blending a whole character for the sake of its eyelashes would show its insides.
fn alpha_mode(image: &RgbaImage) -> AlphaMode {
    let count =
        |alphas: std::ops::RangeInclusive<u8>| image.pixels().filter(|pixel| alphas.contains(&pixel[3])).count();
    if count(0..=250) == 0 {
        AlphaMode::Opaque
    } else if (count(16..=239) as f32) <= SOFT_SHARE * count(16..=255) as f32 {
        AlphaMode::Mask(0.5)
    } else {
        AlphaMode::Blend
    }
}
