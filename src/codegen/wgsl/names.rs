//! What a core function writes for the values that come from outside it: parameters, images, varyings and constants.

use super::gradients::GradientParams;
use crate::base::{Name, Value};
use crate::codegen::bindings::Image;
use crate::codegen::params::ParamLayout;
use crate::compile::{Id, Program};
use crate::wgsl::{Linker, Namer, Variant, float_literal, input_function, number_type, snake_case};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

/// The fields that the entry points of any target put beside a graph's varyings, other than those of `Inputs`.
const ENTRY_FIELDS: [&str; 5] = ["clip", "color", "offset", "to_eye", "instance"];

pub struct Names {
    pub params: ParamLayout,
    pub images: Vec<Image>,
    pub gradient_params: GradientParams,
    /// For each gradient's slot, its index in a live shader's `gradients`.
    gradients: FxHashMap<usize, usize>,
    pub varyings: FxHashMap<Id, Name>,
}

impl Names {
    pub fn new(program: &Program, gradient_params: GradientParams, top_level: &mut Namer, linker: &Linker) -> Names {
        let mut images = Vec::new();
        for slot in program.images() {
            let stem = snake_case(&program.slots[slot].name);
            let stem = stem.trim_end_matches("_texture");
            images.push(Image {
                slot,
                texture: free_name(top_level, linker, &format!("{stem}_texture")),
                sampler: free_name(top_level, linker, &format!("{stem}_sampler")),
                is_volume: matches!(program.slots[slot].value, Value::Volume(_)),
            });
        }
        let mut fields = Namer::default();
        for name in ENTRY_FIELDS {
            fields.reserve(name);
        }
        let mut varyings = FxHashMap::default();
        for &id in &program.fragment.varyings {
            let is_free = |name: &str| linker.item(&input_function(name)).is_none();
            varyings.insert(id, fields.name_where(&program[id].label, is_free));
        }
        let gradients = program.gradient_slots().zip(0..).collect();
        Names { params: ParamLayout::new(program, gradient_params), gradient_params, images, gradients, varyings }
    }

    /// What reads a slot that is not written in the code.
    pub fn variable(&self, program: &Program, slot: usize) -> Name {
        let value = &program.slots[slot].value;
        match value.components().len() {
            0 if value.path().is_some() => self.image(slot).texture.clone(),
            0 if !self.has_stops_in_buffer(program, slot) => Name::default(),
            0 if program.is_live => format_smolstr!("gradients[{}]", self.gradients[&slot]),
            4 if program.is_live => format_smolstr!("values[{slot}]"),
            width if program.is_live => format_smolstr!("values[{slot}].{}", &"xyz"[..width]),
            _ => format_smolstr!("params.{}", self.params.field(slot).field),
        }
    }

    /// Whether a gradient or a curve can be read as the struct `Gradient`.
    pub fn has_stops_in_buffer(&self, program: &Program, slot: usize) -> bool {
        program.slots[slot].is_variable && !self.gradient_params.is_lookup()
    }

    pub fn image(&self, slot: usize) -> &Image {
        self.images.iter().find(|image| image.slot == slot).expect("every image in use has a name")
    }
}

/// A top-level name that no declaration of the library has either.
pub fn free_name(namer: &mut Namer, linker: &Linker, stem: &str) -> Name {
    namer.name_where(stem, |name| linker.resolve(name, Variant::PLAIN).is_none())
}

/// `1.0`, `vec3f(1.0)` or `vec2f(1.0, 2.0)`.
pub fn vector_literal(components: &[f32]) -> Name {
    if let [only] = components {
        return float_literal(*only);
    }
    let are_equal = components.iter().all(|component| component.to_bits() == components[0].to_bits());
    let written = if are_equal { &components[..1] } else { components };
    let literals: Vec<Name> = written.iter().copied().map(float_literal).collect();
    format_smolstr!("{}({})", number_type(components.len() as u8), literals.join(", "))
}
