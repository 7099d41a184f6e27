//! The graph's parameters and images as Unity's properties.

use super::plan::Plan;
use super::textures::TextureAsset;
use crate::base::{Discrete, Name, Sampling, Value, srgb_from_linear, unique_name};
use crate::codegen::{Core, GradientLookup, gradient_row};
use crate::compile::{Program, Slot};
use crate::export::bundle::BoundImage;
use crate::export::exporter::choice_label;
use crate::scene::Image;
use crate::wgsl::snake_case;
use heck::{ToSnakeCase, ToTitleCase};

/// Unity's `[Enum]` drawer has no constructor for more.
const MOST_ENUM_ENTRIES: usize = 7;

pub(super) struct Property {
    /// What the inspector shows.
    pub label: String,
    /// What scripts and the HLSL call it.
    pub reference: String,
    pub value: PropertyValue,
    pub mode: FloatMode,
    /// Its heading on the blackboard and in the inspector, if any.
    pub category: String,
    /// For a choice, what each number means.
    pub legend: Option<String>,
    /// The program's slot that it holds, if any.
    pub slot: Option<usize>,
    /// What it is in the core functions: a field of `params`, or a texture and its sampler.
    pub aliases: Vec<(String, String)>,
}

/// How a float is shown. A material and the HLSL hold each of these as a float.
#[derive(PartialEq)]
pub(super) enum FloatMode {
    Plain,
    Boolean,
    Integer,
    Enum(Vec<String>),
}

pub(super) enum PropertyValue {
    Float {
        value: f32,
        range: Option<(f32, f32)>,
    },
    Vector(Vec<f32>),
    Color {
        linear: [f32; 4],
        /// Whether it, or a preset's value for it, is beyond 0 and 1.
        is_hdr: bool,
    },
    Texture(TextureAsset),
}

/// The parameters in their order, and then the other images.
pub(super) fn list(plan: &Plan, core: &Core) -> Vec<Property> {
    let mut properties = Vec::new();
    for (index, slot) in plan.program.slots.iter().enumerate() {
        let image = core.images.iter().find(|image| image.slot == index);
        let lookup = core.gradient_lookups.iter().find(|lookup| lookup.slot == index);
        let is_number = slot.is_param && !slot.value.components().is_empty();
        if !is_number && image.is_none() && lookup.is_none() {
            continue;
        }
        let reference = match slot.name.as_str() {
            // As in URP's Lit shader, so a model's material keeps these when it is given this shader.
            "mesh_color" if slot.mesh_input.is_some() => "_BaseColor".into(),
            "mesh_color_map" if slot.mesh_input.is_some() => "_BaseMap".into(),
            name => free_reference(name, &properties),
        };
        let file_stem = format!("{}{reference}", plan.stem);
        let image_aliases = |texture: &str, sampler: &str| {
            vec![(texture.into(), format!("{reference}.tex")), (sampler.into(), format!("{reference}.samplerstate"))]
        };
        let (value, aliases) = if let Some(image) = image {
            let effect = plan.bundle.effect();
            let bound = effect.images.iter().find(|bound| effect.compiled.shader.images[bound.index].slot == index);
            let bound = bound.expect("the bundle has each image");
            let texture = image_texture(plan, index, bound, &file_stem);
            (PropertyValue::Texture(texture), image_aliases(&image.texture, &image.sampler))
        } else if let Some(lookup) = lookup {
            let texture = ramp_texture(&slot.value, lookup, &file_stem);
            (PropertyValue::Texture(texture), image_aliases(&lookup.texture, &lookup.sampler))
        } else {
            (
                number(plan.program, index),
                vec![(format!("params.{}", core.params.field(index).field), reference.clone())],
            )
        };
        let label = label(&slot.name, &reference);
        let numbered = slot.choices.iter().enumerate().map(|(number, choice)| format!("{number} is {choice}"));
        let legend = (!slot.choices.is_empty()).then(|| format!("{label}: {}.", Vec::from_iter(numbered).join(", ")));
        let category = slot.group.clone();
        properties.push(Property {
            label,
            reference,
            value,
            mode: float_mode(slot),
            category,
            legend,
            slot: Some(index),
            aliases,
        });
    }
    properties.extend(baked_light(plan));
    properties
}

/// Unity's own variables, such as `_LightDirection`, have capitals, so this cannot be taken for one.
fn free_reference(name: &str, taken: &[Property]) -> String {
    let stem = format!("_{}", snake_case(name).to_snake_case());
    unique_name(&stem, "_", |reference| taken.iter().any(|other| other.reference == reference))
}

fn float_mode(slot: &Slot) -> FloatMode {
    match slot.discrete {
        None => FloatMode::Plain,
        Some(Discrete::Bool) => FloatMode::Boolean,
        Some(Discrete::Choice) if slot.choices.len() <= MOST_ENUM_ENTRIES => {
            let entry = |(index, choice): (usize, &Name)| {
                // ShaderLab takes only ASCII here, and reads an entry that starts with a digit as a number.
                let label = choice_label(&deunicode::deunicode(choice), index);
                if label.starts_with(|first: char| first.is_ascii_digit()) { format!("Choice {label}") } else { label }
            };
            FloatMode::Enum(slot.choices.iter().enumerate().map(entry).collect())
        }
        Some(Discrete::Int | Discrete::Choice) => FloatMode::Integer,
    }
}

pub(super) fn image_texture(plan: &Plan, slot: usize, bound: &BoundImage, file_stem: &str) -> TextureAsset {
    let asset = plan.bundle.assets.image(bound.id);
    let image_use = plan.program.slots[slot].image_use;
    let mut texture = TextureAsset::new(file_stem, asset.image.clone(), asset.is_volume, bound.sampling);
    texture.alpha_is_coverage = image_use.alpha_is_coverage;
    let alpha_clip = image_use.clip.filter(|clip| clip.channel == 3);
    texture.clip_threshold = alpha_clip.map(|clip| plan.program.slots[clip.threshold].value.components()[0]);
    texture
}

/// A material cannot have a gradient, so it has a ramp.
pub(super) fn ramp_texture(value: &Value, lookup: &GradientLookup, file_stem: &str) -> TextureAsset {
    TextureAsset::new(file_stem, Image::from_row(&gradient_row(value, lookup.range)), false, Sampling::CLAMPED)
}

/// Unity takes an HDR colour as linear, and any other as sRGB.
pub(super) fn stored_color([r, g, b, a]: [f32; 4], is_hdr: bool) -> [f32; 4] {
    let [r, g, b] = [r, g, b].map(|channel| if is_hdr { channel } else { srgb_from_linear(channel) });
    [r, g, b, a]
}

fn number(program: &Program, index: usize) -> PropertyValue {
    let slot = &program.slots[index];
    match slot.value {
        Value::Float(value) => PropertyValue::Float { value, range: slot.range },
        Value::Color(linear) => {
            let mut channels = program.preset_values(index).chain([&slot.value]).flat_map(|it| &it.components()[..3]);
            PropertyValue::Color { linear, is_hdr: channels.any(|channel| !(0.0..=1.0).contains(channel)) }
        }
        _ => PropertyValue::Vector(slot.value.components().to_vec()),
    }
}

/// Shader Graph writes a label between quotes in ShaderLab as it is, so it may hold only plain words.
fn label(name: &str, reference: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, ' ' | '_'));
    let title = name.to_title_case();
    if is_plain && !title.is_empty() { title } else { reference.to_title_case() }
}

/// The scene's light volume and its box, under the names that `shaders/unity/host.wgsl` reads.
fn baked_light(plan: &Plan) -> Vec<Property> {
    let (Some(id), Some(volume)) = (plan.bundle.light_volume, plan.bundle.scene.light_volume) else {
        return Vec::new();
    };
    let pixels = plan.bundle.assets.image(id).image.clone();
    let texture = TextureAsset::new(&format!("{}BakedLight", plan.stem), pixels, true, Sampling::CLAMPED);
    let property = |reference: &str, value| Property {
        label: reference.to_title_case(),
        reference: reference.into(),
        value,
        mode: FloatMode::Plain,
        category: String::new(),
        legend: None,
        slot: None,
        aliases: Vec::new(),
    };
    vec![
        property("_BakedLight", PropertyValue::Texture(texture)),
        property("_BakedLightMin", PropertyValue::Vector(volume.min.to_array().into())),
        property("_BakedLightMax", PropertyValue::Vector(volume.max.to_array().into())),
    ]
}
