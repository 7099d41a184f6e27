//! A material for each preset. They share the shader, and so the way that it reads each image.

use super::material::material;
use super::resource::{ResourceFile, string};
use super::shader::Shader;
use crate::base::{Problem, Value};
use crate::compile::Program;
use crate::export::bundle::{Assets, BoundImage, Bundle, BundledPreset, ImageId};
use crate::scene::PixelFormat;
use rustc_hash::FxHashMap;

/// After a preset's identifier, in the name of its file.
pub const EXTENSION: &str = "preset.tres";

pub fn path(preset: &BundledPreset) -> String {
    format!("{}.{EXTENSION}", preset.identifier)
}

/// The text of a preset's material, and what it refers to.
pub fn write(bundle: &Bundle, shader: &Shader, preset: &BundledPreset) -> (String, ResourceFile) {
    let mut file = ResourceFile::default();
    let properties = material(bundle, shader, Some(&preset.overrides), &mut file);
    (file.resource_text("ShaderMaterial", properties.with("resource_name", string(&preset.name))), file)
}

/// For the presets' textures that ask for another sampler than the parameter's own.
pub fn sampling_warnings(program: &Program) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for param in program.params().iter().filter(|param| matches!(param.value, Value::Texture(_))) {
        for (name, preset) in &program.presets {
            if preset.get(&param.name).is_some_and(|value| value.sampling() != param.value.sampling()) {
                let message = "Godot keeps a texture's wrap and filter in the shader, so this has the default's";
                let problem = Problem::warning(message).with_help("to keep them, export it by itself with `--preset`");
                warnings.push(problem.at(["presets", name, &param.name]));
            }
        }
    }
    warnings
}

/// Whether texels are sRGB is in the shader too. So an image that replaces a default is stored as that is.
pub fn match_encodings(bundle: &mut Bundle) {
    let Bundle { materials, objects, assets, .. } = bundle;
    let mut converted = FxHashMap::default();
    let mut match_default = |image: &mut BoundImage, defaults: &[BoundImage]| {
        if let Some(format) = needed_format(image.id, defaults[image.index].id, assets) {
            image.id = *converted.entry((image.id, format)).or_insert_with(|| assets.add_converted(image.id, format));
        }
    };
    for object in objects {
        object.overrides.images.iter_mut().for_each(|image| match_default(image, &materials[object.material].images));
    }
    let effect = &mut materials[0];
    for image in effect.presets.iter_mut().flat_map(|preset| &mut preset.overrides.images) {
        match_default(image, &effect.images);
    }
}

/// `None` if the shader reads the image rightly as it is.
fn needed_format(image: ImageId, default: ImageId, assets: &Assets) -> Option<PixelFormat> {
    let default = assets.image(default);
    match (assets.image(image).image.format, default.image.format) {
        (PixelFormat::Rgba8, PixelFormat::Rgba8Srgb) => Some(PixelFormat::Rgba8Srgb),
        (PixelFormat::Rgba8Srgb, PixelFormat::Rgba8Srgb) => None,
        (PixelFormat::Rgba8, _) if !default.is_color => None,
        (PixelFormat::Rgba8 | PixelFormat::Rgba8Srgb, _) => Some(PixelFormat::Rgba16Float),
        (PixelFormat::Rgba16Float | PixelFormat::Rgba32Float, _) => None,
    }
}
