//! The fields of the material's struct: the graph's parameters and images, and what the shader needs besides.

use super::discrete::RustType;
use super::layout;
use crate::base::{Filter, Name, Sampling, Value, Wrap};
use crate::compile::Slot;
use crate::export::bundle::{Bundle, EffectMesh};
use crate::export::exporter::OutputFile;
use crate::export::formats::ktx2;
use crate::scene::{Image, PixelFormat};
use crate::wgsl::Namer;
use glam::Vec3;

/// Rust's keywords that WGSL lacks.
const KEYWORDS: [&str; 5] = ["in", "box", "dyn", "gen", "raw"];

pub(super) struct Field {
    /// In Rust.
    pub name: Name,
    /// It may hold users' text.
    pub doc: String,
    pub binding: u32,
    pub contents: Contents,
    /// If the shader's float stands for something else.
    pub discrete: Option<RustType>,
    pub group: String,
    /// The program's slot that it holds, if any.
    pub slot: Option<usize>,
}

pub(super) enum Contents {
    /// A number, a gradient or a curve.
    Numbers {
        offset: usize,
        default: Value,
    },
    Image(ImageField),
}

pub(super) struct ImageField {
    /// The shader's variables.
    pub texture: Name,
    pub sampler: Name,
    pub file: OutputFile,
    pub is_volume: bool,
    pub is_srgb: bool,
    pub is_smooth: bool,
    /// A variant of `ImageAddressMode`.
    pub wrap: &'static str,
    pub anisotropy: u16,
}

impl Field {
    pub fn image(&self) -> Option<&ImageField> {
        if let Contents::Image(image) = &self.contents { Some(image) } else { None }
    }
}

#[derive(Default)]
struct List {
    namer: Namer,
    fields: Vec<Field>,
}

pub(super) fn fields(bundle: &Bundle, mesh: Option<&EffectMesh>) -> Vec<Field> {
    let effect = bundle.effect();
    let (program, shader) = (&effect.compiled.program, &effect.compiled.shader);
    let mut list = List::default();
    for name in KEYWORDS {
        list.namer.reserve(name);
    }
    // These come first, so that they keep their names whatever the parameters are called.
    if effect.requirements.bounds {
        let bounds = mesh.map_or([Vec3::splat(-0.5), Vec3::splat(0.5)], |mesh| mesh.bounds);
        list.add_box("bounds", "the mesh's box, in its own space", layout::BOUNDS_OFFSETS, bounds);
    }
    if let Some((id, volume)) = bundle.light_volume.zip(bundle.scene.light_volume) {
        let what = "the baked light's box, in world space";
        list.add_box("light_volume", what, layout::LIGHT_VOLUME_OFFSETS, [volume.min, volume.max]);
        let variables = ["bevy_light_volume", "bevy_light_volume_sampler"].map(Name::from);
        let sampling = Sampling::CLAMPED;
        let doc = "The scene's light, as it was baked for the export: X across, Z down, and height through the slices.";
        list.add_image("light_volume", doc.into(), variables, &bundle.assets.image(id).image, true, sampling);
    }
    if effect.requirements.bloom {
        let default = Value::Float(bundle.scene.bloom_threshold);
        let contents = Contents::Numbers { offset: layout::BLOOM_THRESHOLD_OFFSET, default };
        list.add("bloom_threshold", "Light above this blooms.".into(), layout::SETTINGS, contents);
    }
    let own = list.fields.len();
    let mut enums = Vec::new();
    for field in &shader.params.fields {
        let slot = &program.slots[field.slot];
        let contents = Contents::Numbers { offset: field.offset, default: slot.value.clone() };
        list.add(&field.field, slot_doc(slot), layout::PARAMS, contents);
        list.describe_last(field.slot, slot, RustType::of(slot, &mut enums));
    }
    for (image, bound) in shader.images.iter().zip(&effect.images) {
        let variables = [image.texture.clone(), image.sampler.clone()];
        let pixels = &bundle.assets.image(bound.id).image;
        let doc = slot_doc(&program.slots[image.slot]);
        list.add_image(&image.texture, doc, variables, pixels, image.is_volume, bound.sampling);
        list.describe_last(image.slot, &program.slots[image.slot], None);
    }
    list.fields.rotate_left(own);
    list.fields
}

impl List {
    fn add(&mut self, name: &str, doc: String, binding: u32, contents: Contents) {
        self.fields.push(Field {
            name: self.namer.name(name),
            doc,
            binding,
            contents,
            discrete: None,
            group: String::new(),
            slot: None,
        });
    }

    fn describe_last(&mut self, index: usize, slot: &Slot, discrete: Option<RustType>) {
        let field = self.fields.last_mut().expect("one has just been added");
        field.slot = Some(index);
        field.discrete = discrete;
        field.group.clone_from(&slot.group);
    }

    fn add_box(&mut self, stem: &str, what: &str, offsets: [usize; 2], corners: [Vec3; 2]) {
        for (index, (ending, side)) in [("min", "low"), ("max", "high")].into_iter().enumerate() {
            let contents = Contents::Numbers { offset: offsets[index], default: Value::Vec3(corners[index].into()) };
            self.add(&format!("{stem}_{ending}"), format!("The {side} corner of {what}."), layout::SETTINGS, contents);
        }
    }

    fn add_image(
        &mut self,
        name: &str,
        doc: String,
        variables: [Name; 2],
        pixels: &Image,
        is_volume: bool,
        sampling: Sampling,
    ) {
        let alike = self.fields.iter().filter_map(Field::image).filter(|image| image.is_volume == is_volume);
        let binding = layout::image_binding(is_volume, alike.count());
        self.add(name, doc, binding, Contents::Image(ImageField::new(name, variables, pixels, is_volume, sampling)));
    }
}

impl ImageField {
    /// `name` is its file's.
    pub fn new(name: &str, [texture, sampler]: [Name; 2], pixels: &Image, is_volume: bool, sampling: Sampling) -> Self {
        ImageField {
            texture,
            sampler,
            file: OutputFile::new(format!("{name}.ktx2"), ktx2(pixels, is_volume)),
            is_volume,
            is_srgb: pixels.format == PixelFormat::Rgba8Srgb,
            is_smooth: sampling.filter == Filter::Linear,
            wrap: match sampling.wrap {
                Wrap::Repeat => "Repeat",
                Wrap::Clamp => "ClampToEdge",
                Wrap::Mirror => "MirrorRepeat",
            },
            anisotropy: sampling.max_anisotropy,
        }
    }
}

fn slot_doc(slot: &Slot) -> String {
    let range = slot.range.map(|(low, high)| format!(", from {low} to {high}")).unwrap_or_default();
    format!("\"{}\"{range}. {}", slot.name, slot.doc)
}
