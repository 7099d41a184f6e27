//! What an object, keys, a preset and the material of a mesh's slot put in place of a graph's defaults.

use super::assets::mipmaps::Cutout;
use super::assets::reading::Reading;
use super::model::{AlphaMode, SlotMaterial, SlotTexture};
use crate::base::{Location, Name, OrderedMap, Sampling, Texture, Value};
use crate::compile::{Program, Slot};
use crate::document::{Param, Preset};
use crate::library::{MeshInput, MeshMap};

#[derive(Clone, Copy)]
pub struct OwnValues<'a> {
    /// The object's values, which come before all the others, and the file that gives them.
    pub set: &'a OrderedMap<Name, Value>,
    pub set_file: &'a Location,
    /// The parameters that have keys, and the time. They come before a preset.
    pub keys: Option<(&'a OrderedMap<Name, Param>, f32)>,
    /// With the file of its graph.
    pub preset: Option<(&'a Preset, &'a Location)>,
    pub material: Option<&'a SlotMaterial>,
}

/// Where a slot's image comes from, and how it is read.
#[derive(PartialEq)]
pub struct ImageSource {
    pub file: Location,
    pub reading: Reading,
    pub sampling: Sampling,
}

impl<'a> OwnValues<'a> {
    pub fn new(set: &'a OrderedMap<Name, Value>, set_file: &'a Location) -> Self {
        OwnValues { set, set_file, keys: None, preset: None, material: None }
    }

    /// `None` where the default holds.
    pub fn value(&self, slot: &Slot) -> Option<Value> {
        let of_material = || self.material?.value(slot.mesh_input?).filter(|value| *value != slot.value);
        let of_keys = || {
            let (params, time) = self.keys?;
            slot.fit(&params.get(slot.param()?)?.value_at(time)?).ok()
        };
        let of_preset = || slot.overridden(self.preset?.0);
        slot.overridden(self.set).or_else(of_keys).or_else(of_preset).or_else(of_material)
    }

    /// For a texture or a volume. `number_in` gives the present value of one of the program's slots.
    pub fn image(&self, program: &Program, slot: usize, number_in: impl Fn(usize) -> f32) -> Option<ImageSource> {
        let slot = &program.slots[slot];
        let mut written = [(self.set, self.set_file)].into_iter().chain(self.preset);
        let own = written.find_map(|(values, file)| Some((slot.overridden(values)?, file)));
        if let (None, Some(material), Some(MeshInput::Texture(map))) = (&own, self.material, slot.mesh_input)
            && let Some(texture) = material.texture(map)
        {
            let sampling = Sampling { wrap_v: texture.wrap[1], ..Value::Texture(texture.settings(map)).sampling() };
            return Some(ImageSource { file: texture.image.clone(), reading: material.reading(map), sampling });
        }
        let file = own.as_ref().and_then(|(value, file)| Some(file.join(value.path()?)));
        let value = own.as_ref().map_or(&slot.value, |(value, _)| value);
        Some(ImageSource {
            file: file.or_else(|| slot.image.clone())?,
            reading: Reading::of(value, slot.image_use, number_in),
            sampling: value.sampling(),
        })
    }
}

impl SlotTexture {
    /// As a graph would hold it, with no path, and wrapping along V as it does along U.
    pub fn settings(&self, map: MeshMap) -> Texture {
        Texture { srgb: map.is_color(), wrap: self.wrap[0], filter: self.filter, ..Texture::new("") }
    }
}

impl SlotMaterial {
    pub fn texture(&self, map: MeshMap) -> Option<&SlotTexture> {
        match map {
            MeshMap::Color => self.color_texture.as_ref(),
            MeshMap::MetallicRoughness => self.metallic_roughness_texture.as_ref(),
            MeshMap::Normal => self.normal_texture.as_ref(),
            MeshMap::Emission => self.emission_texture.as_ref(),
            MeshMap::Occlusion => self.occlusion_texture.as_ref(),
        }
    }

    /// `None` for an image, and for the place of one that it lacks.
    fn value(&self, input: MeshInput) -> Option<Value> {
        Some(match input {
            MeshInput::Color => Value::Color(self.color.into()),
            MeshInput::VertexColor => Value::Float(self.uses_vertex_color.into()),
            MeshInput::AlphaMode => Value::Float(match self.alpha_mode {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask(_) => 1.0,
                AlphaMode::Blend => 2.0,
            }),
            MeshInput::AlphaCutoff => Value::Float(self.cutoff()?),
            MeshInput::Metallic => Value::Float(self.metallic),
            MeshInput::Roughness => Value::Float(self.roughness),
            MeshInput::NormalStrength => Value::Float(self.normal_scale),
            MeshInput::Emission => Value::Color(self.emission.extend(1.0).into()),
            MeshInput::OcclusionStrength => Value::Float(self.occlusion_strength),
            MeshInput::Texture(_) => return None,
            MeshInput::UvAxes(map) => Value::Vec4(self.texture(map)?.transform.matrix2.to_cols_array()),
            MeshInput::UvOffset(map) => {
                let texture = self.texture(map)?;
                Value::Vec3(texture.transform.translation.extend(texture.uv_set.into()).into())
            }
        })
    }

    pub fn cutoff(&self) -> Option<f32> {
        if let AlphaMode::Mask(cutoff) = self.alpha_mode { Some(cutoff) } else { None }
    }

    /// The material says what its images hold, whatever a graph goes on to do with them.
    pub(super) fn reading(&self, map: MeshMap) -> Reading {
        const ALPHA: usize = 3;
        let has_alpha = map == MeshMap::Color && self.alpha_mode != AlphaMode::Opaque;
        let cutout = self.cutoff().filter(|_| has_alpha).and_then(|cutoff| Cutout::new(ALPHA, cutoff / self.color.w));
        Reading::Texture { is_color: map.is_color(), alpha_is_coverage: has_alpha, cutout }
    }
}
