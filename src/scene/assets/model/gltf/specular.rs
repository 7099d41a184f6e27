//! Turns a specular-glossiness material into the metallic-roughness one that reflects most like it.

use crate::base::{Location, srgb_from_linear};
use crate::scene::assets::image::LINEAR_FROM_SRGB;
use crate::scene::assets::model::images::{Pixels, combine, embed};
use crate::scene::model::{SlotMaterial, SlotTexture};
use glam::{Vec3, Vec4};

/// What a surface that is not metal reflects when seen straight on.
const DIELECTRIC: f32 = 0.04;

pub struct SpecularGlossiness {
    pub diffuse: Vec4,
    pub specular: Vec3,
    pub glossiness: f32,
    pub diffuse_texture: Option<SlotTexture>,
    /// With the glossiness in its alpha.
    pub specular_texture: Option<SlotTexture>,
}

impl SpecularGlossiness {
    /// On an error the material has the factors alone.
    pub fn convert(self, material: &mut SlotMaterial, name: &str, file: &Location) -> Result<(), String> {
        let (color, metallic) = color_and_metallic(self.diffuse.truncate(), self.specular);
        material.color = color.extend(self.diffuse.w);
        material.metallic = metallic;
        material.roughness = 1.0 - self.glossiness;
        material.color_texture.clone_from(&self.diffuse_texture);
        material.metallic_roughness_texture = None;
        let is_dielectric = self.specular_texture.is_none() && metallic == 0.0;
        let Some(placed) = self.diffuse_texture.as_ref().or(self.specular_texture.as_ref()).filter(|_| !is_dielectric)
        else {
            return Ok(());
        };

        let read =
            |texture: &Option<SlotTexture>| texture.as_ref().map(|texture| Pixels::read(&texture.image)).transpose();
        let (diffuse, specular) = rayon::join(|| read(&self.diffuse_texture), || read(&self.specular_texture));
        let (diffuse, specular) = (diffuse?, specular?);
        let sources = [diffuse.as_ref(), specular.as_ref()];
        let table = &*LINEAR_FROM_SRGB;
        let linear = |texel: [u8; 4]| Vec3::from_array([0, 1, 2].map(|channel| table[usize::from(texel[channel])]));
        let solve = |diffuse, specular| {
            color_and_metallic(linear(diffuse) * self.diffuse.truncate(), linear(specular) * self.specular)
        };
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let colors = combine(sources, |diffuse, specular| {
            let [r, g, b] = solve(diffuse, specular).0.to_array().map(|channel| byte(srgb_from_linear(channel)));
            [r, g, b, diffuse[3]]
        });
        let surfaces = combine(sources, |diffuse, specular| {
            let roughness = 1.0 - self.glossiness * f32::from(specular[3]) / 255.0;
            [255, byte(roughness), byte(solve(diffuse, specular).1), 255]
        });
        let texture = |suffix: &str, image| SlotTexture {
            image: embed(file, format!("{name}_{suffix}.png"), image),
            ..placed.clone()
        };
        material.color = Vec3::ONE.extend(self.diffuse.w);
        material.metallic = 1.0;
        material.roughness = 1.0;
        material.color_texture = Some(texture("color", &colors));
        material.metallic_roughness_texture = Some(texture("metallic_roughness", &surfaces));
        Ok(())
    }
}

/// Solves `scattered = color * (1 - DIELECTRIC) * (1 - metallic)` and `specular = mix(DIELECTRIC, color, metallic)`.
fn color_and_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| color.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    let scattered = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    // With `color` taken out, the two brightnesses leave a quadratic in `metallic`.
    let linear = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let constant = DIELECTRIC - brightness(specular);
    let root = ((linear * linear - 4.0 * DIELECTRIC * constant).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metallic = if constant < -1e-6 { root.clamp(0.0, 1.0) } else { 0.0 };
    // The two equations, added.
    let reflected = if metallic > 0.0 { specular - DIELECTRIC * (1.0 - metallic) } else { Vec3::ZERO };
    ((scattered + reflected).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}
