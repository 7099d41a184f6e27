//! The uniforms that hold a graph's parameters and images.

use super::ramp::{Encoding, Ramp};
use super::resource::srgb;
use crate::base::discrete::MAX_INT;
use crate::base::{Discrete, Filter, Name, Sampling, Value, Wrap};
use crate::codegen::{Core, Language};
use crate::compile::{Program, Slot};
use crate::export::exporter::choice_label;
use crate::wgsl::{Namer, comment_text, float_literal, number_type, snake_case};

/// The inspector's step, unless a range gives another.
const USUAL_STEP: f32 = 0.001;

pub struct Uniform {
    pub name: Name,
    pub slot: usize,
    pub kind: UniformKind,
    /// What the core functions call it.
    pub core_name: String,
}

#[derive(Clone, Copy)]
pub enum UniformKind {
    Number,
    Ramp(Ramp),
    /// With its index among the shader's images.
    Image(usize),
}

/// Hands out the names of uniforms and varyings.
pub struct GlobalNamer<IsTaken> {
    namer: Namer,
    is_taken: IsTaken,
}

impl<IsTaken: Fn(&str) -> bool> GlobalNamer<IsTaken> {
    pub fn new(is_taken: IsTaken) -> Self {
        GlobalNamer { namer: Namer::default(), is_taken }
    }

    pub fn name(&mut self, text: &str) -> Name {
        // A screen graph's code also runs as GLSL, which keeps double underscores for itself.
        let words = snake_case(text).split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        let stem = if words.starts_with("gl_") { format!("my_{words}") } else { words };
        let is_free = |name: &str| {
            !(self.is_taken)(name) && !Language::Godot.is_reserved(name) && !Language::Glsl.is_reserved(name)
        };
        let stem = if is_free(&stem) { stem } else { format!("{stem}_value") };
        self.namer.name_where(&stem, is_free)
    }
}

impl Uniform {
    /// In the order of the graph's parameters, and then the constant images. `ramps` has one for each gradient lookup.
    pub fn list(
        program: &Program,
        core: &Core,
        ramps: &[Ramp],
        namer: &mut GlobalNamer<impl Fn(&str) -> bool>,
    ) -> Vec<Uniform> {
        let mut found = Vec::new();
        for field in &core.params.fields {
            found.push((field.slot, UniformKind::Number, format!("params.{}", field.field)));
        }
        for (lookup, ramp) in core.gradient_lookups.iter().zip(ramps) {
            found.push((lookup.slot, UniformKind::Ramp(*ramp), lookup.texture.to_string()));
        }
        for (index, image) in core.images.iter().enumerate() {
            found.push((image.slot, UniformKind::Image(index), image.texture.to_string()));
        }
        found.sort_by_key(|(slot, ..)| *slot);
        let named = |(slot, kind, core_name): (usize, _, _)| {
            let Slot { name, is_param, .. } = &program.slots[slot];
            // A constant image has its node's name, and so does the variable that holds what is read from it.
            let name = if *is_param { namer.name(name) } else { namer.name(&format!("{name}_image")) };
            Uniform { name, slot, kind, core_name }
        };
        found.into_iter().map(named).collect()
    }

    /// As the printer takes it.
    pub fn as_extern(&self, program: &Program) -> String {
        let slot = &program.slots[self.slot];
        let ty = match (&slot.value, self.kind) {
            _ if slot.discrete == Some(Discrete::Bool) => "bool",
            _ if slot.discrete.is_some() => "i32",
            (value, UniformKind::Number) => number_type(value.components().len() as u8),
            (Value::Volume(_), _) => "texture_3d<f32>",
            _ => "texture_2d<f32>",
        };
        format!("var {}: {ty};\n", self.name)
    }

    pub fn alias(&self, program: &Program) -> (String, String) {
        let slot = &program.slots[self.slot];
        let value = match slot.value {
            Value::Color(_) => format!("to_linear({})", self.name),
            _ if slot.discrete.is_some() => format!("f32({})", self.name),
            _ => self.name.to_string(),
        };
        (self.core_name.clone(), value)
    }

    /// With its tooltip. `image` tells of an image whether it is a colour, and how it is sampled.
    pub fn declaration(&self, program: &Program, image: impl Fn(usize) -> (bool, Sampling)) -> String {
        let slot = &program.slots[self.slot];
        let mut doc = vec![slot.doc.clone()];
        if slot.is_param && slot.name != self.name {
            doc.insert(0, format!("\"{}\".", slot.name));
        }
        let declared = match self.kind {
            UniformKind::Number => number_declaration(&self.name, slot),
            UniformKind::Ramp(ramp) => {
                doc.extend(ramp.note());
                let color = if ramp.encoding == Encoding::Srgb { "source_color, " } else { "" };
                let filter = if ramp.has_steps { "nearest" } else { "linear" };
                format!("sampler2D {} : {color}filter_{filter}, repeat_disable", self.name)
            }
            UniformKind::Image(index) => {
                let (is_color, sampling) = image(index);
                image_declaration(&self.name, matches!(slot.value, Value::Volume(_)), is_color, sampling)
            }
        };
        format!("{}uniform {declared};\n", tooltip(&doc.join(" ")))
    }
}

/// A toggle's, a whole number's or a choice's float, as a shader and a resource write its `bool` or `int`.
pub fn discrete_literal(kind: Discrete, held: &Value) -> String {
    let number = held.components()[0];
    if kind == Discrete::Bool { (number != 0.0).to_string() } else { (number as i32).to_string() }
}

fn discrete_declaration(name: &str, kind: Discrete, slot: &Slot) -> String {
    let declared = match (kind, slot.range) {
        (Discrete::Bool, _) => format!("bool {name}"),
        (Discrete::Int, Some((low, high))) if low.ceil() < high.floor() => {
            let [low, high] = [low.ceil(), high.floor()].map(|end| (end as i32).clamp(-MAX_INT, MAX_INT));
            format!("int {name} : hint_range({low}, {high})")
        }
        (Discrete::Int, _) => format!("int {name}"),
        (Discrete::Choice, _) => {
            let labels =
                slot.choices.iter().enumerate().map(|(index, choice)| format!("\"{}\"", choice_label(choice, index)));
            format!("int {name} : hint_enum({})", labels.collect::<Vec<_>>().join(", "))
        }
    };
    format!("{declared} = {}", discrete_literal(kind, &slot.value))
}

fn number_declaration(name: &str, slot: &Slot) -> String {
    if let Some(kind) = slot.discrete {
        return discrete_declaration(name, kind, slot);
    }
    let components = slot.value.components();
    let ty = Language::Godot.number_type(components.len() as u8);
    let literal = |components: &[f32]| Language::Godot.literal(components);
    match (&slot.value, slot.range) {
        (Value::Color(linear), _) => format!("{ty} {name} : source_color = {}", literal(&srgb(*linear))),
        (Value::Float(_), Some((low, high))) if low < high => {
            let mut bounds = vec![low, high];
            let step = 10f32.powi(((high - low) / 100.0).log10().floor() as i32);
            if step < USUAL_STEP {
                bounds.push(step);
            }
            let bounds: Vec<Name> = bounds.into_iter().map(float_literal).collect();
            format!("{ty} {name} : hint_range({}) = {}", bounds.join(", "), literal(components))
        }
        _ => format!("{ty} {name} = {}", literal(components)),
    }
}

fn image_declaration(name: &str, is_volume: bool, is_color: bool, sampling: Sampling) -> String {
    let filter = match sampling.filter {
        _ if is_volume => "linear",
        Filter::Nearest => "nearest_mipmap",
        Filter::Linear if sampling.max_anisotropy > 1 => "linear_mipmap_anisotropic",
        Filter::Linear => "linear_mipmap",
    };
    let ty = if is_volume { "sampler3D" } else { "sampler2D" };
    let color = if is_color { "source_color, " } else { "" };
    let repeat = if sampling.wrap == Wrap::Repeat { "enable" } else { "disable" };
    format!("{ty} {name} : {color}filter_{filter}, repeat_{repeat}")
}

/// The comment that the inspector shows, which it reads as BBCode.
fn tooltip(text: &str) -> String {
    let text = comment_text(text).replace("*/", "* /").replace("/*", "/ *").replace('[', "[lb]");
    if text.is_empty() { text } else { format!("/** {text} */\n") }
}
