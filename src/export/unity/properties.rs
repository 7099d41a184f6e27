//! The graph's parameters and images as Unity's properties.

use super::plan::Plan;
use super::textures::TextureAsset;
use crate::base::{Discrete, Name, Sampling, Value};
use crate::codegen::{Core, gradient_row};
use crate::compile::Slot;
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
    /// Linear.
    Color([f32; 4]),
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
            let pixels = plan.bundle.assets.image(bound.id).image.clone();
            let mut texture = TextureAsset::new(&file_stem, pixels, image.is_volume, bound.sampling);
            texture.alpha_is_coverage = slot.image_use.alpha_is_coverage;
            let alpha_clip = slot.image_use.clip.filter(|clip| clip.channel == 3);
            texture.clip_threshold = alpha_clip.map(|clip| plan.program.slots[clip.threshold].value.components()[0]);
            (PropertyValue::Texture(texture), image_aliases(&image.texture, &image.sampler))
        } else if let Some(lookup) = lookup {
            // A material cannot have a gradient, so it has a ramp.
            let row = Image::from_row(&gradient_row(&slot.value, lookup.range));
            let texture = TextureAsset::new(&file_stem, row, false, Sampling::CLAMPED);
            (PropertyValue::Texture(texture), image_aliases(&lookup.texture, &lookup.sampler))
        } else {
            (number(slot), vec![(format!("params.{}", core.params.field(index).field), reference.clone())])
        };
        let label = label(&slot.name, &reference);
        let numbered = slot.choices.iter().enumerate().map(|(number, choice)| format!("{number} is {choice}"));
        let legend = (!slot.choices.is_empty()).then(|| format!("{label}: {}.", Vec::from_iter(numbered).join(", ")));
        let category = slot.group.clone();
        properties.push(Property { label, reference, value, mode: float_mode(slot), category, legend, aliases });
    }
    properties.extend(baked_light(plan));
    properties
}

/// Unity's own variables, such as `_LightDirection`, have capitals, so this cannot be taken for one.
fn free_reference(name: &str, taken: &[Property]) -> String {
    let stem = format!("_{}", snake_case(name).to_snake_case());
    let mut references = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    references.find(|reference| taken.iter().all(|other| other.reference != *reference)).expect("they never end")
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

fn number(slot: &Slot) -> PropertyValue {
    match slot.value {
        Value::Float(value) => PropertyValue::Float { value, range: slot.range },
        Value::Color(color) => PropertyValue::Color(color),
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
        aliases: Vec::new(),
    };
    vec![
        property("_BakedLight", PropertyValue::Texture(texture)),
        property("_BakedLightMin", PropertyValue::Vector(volume.min.to_array().into())),
        property("_BakedLightMax", PropertyValue::Vector(volume.max.to_array().into())),
    ]
}
