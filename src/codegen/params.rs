//! The uniform struct of a graph's parameters: its fields, its text and its bytes.

use super::wgsl::gradients::GradientParams;
use crate::base::value::MAX_STOPS;
use crate::base::{Discrete, Name, Value, ron_text};
use crate::compile::{GRADIENT_BYTES, Program, Slot};
use crate::wgsl::{Namer, comment_text, number_type};

const GRADIENT: &str = "Gradient";

#[derive(Clone, Debug, PartialEq)]
pub struct ParamField {
    /// The parameter's index in the program's slots.
    pub slot: usize,
    pub field: Name,
    pub wgsl_type: &'static str,
    pub offset: usize,
}

/// Every parameter but the images, used or not, so that rewiring a graph does not move a field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParamLayout {
    pub fields: Vec<ParamField>,
    /// In bytes, a multiple of 16.
    pub size: usize,
}

impl ParamLayout {
    pub fn new(program: &Program, gradients: GradientParams) -> ParamLayout {
        let mut fields = Vec::new();
        let mut end = 0usize;
        let mut namer = Namer::default();
        for (slot, param) in program.params().iter().enumerate() {
            let Some(bytes) = param.bytes_after(end) else { continue };
            let wgsl_type = match param.value.components().len() {
                0 if gradients.is_lookup() => continue,
                0 => GRADIENT,
                width => number_type(width as u8),
            };
            fields.push(ParamField { slot, field: namer.name(&param.name), wgsl_type, offset: bytes.start });
            end = bytes.end;
        }
        ParamLayout { fields, size: end.next_multiple_of(16) }
    }

    pub fn has_gradients(&self) -> bool {
        self.fields.iter().any(|field| field.wgsl_type == GRADIENT)
    }

    pub fn field(&self, slot: usize) -> &ParamField {
        &self.fields[self.fields.partition_point(|field| field.slot < slot)]
    }

    /// The buffer's contents, given each parameter's value by its slot.
    pub fn bytes<'a>(&self, value_of: impl Fn(usize) -> &'a Value) -> Vec<u8> {
        let mut bytes = vec![0; self.size];
        for field in &self.fields {
            let value = value_of(field.slot);
            let packed = gradient_bytes(value).unwrap_or_else(|| bytemuck::cast_slice(value.components()).to_vec());
            bytes[field.offset..field.offset + packed.len()].copy_from_slice(&packed);
        }
        bytes
    }

    /// The struct `Params`, or nothing if it would be empty.
    pub fn declaration(&self, program: &Program) -> String {
        if self.fields.is_empty() {
            return String::new();
        }
        let mut text = format!("// The graph's parameters: {} bytes.\nstruct Params {{\n", self.size);
        for ParamField { slot, field, wgsl_type, offset } in &self.fields {
            let param = &program.slots[*slot];
            if param.name != *field || !param.doc.is_empty() {
                let name = if param.name == *field { String::new() } else { format!("\"{}\".", param.name) };
                text += &format!("    // {}\n", comment_text(&format!("{name} {}", param.doc)));
            }
            let range = param.range.map(|(low, high)| format!(", from {low} to {high}")).unwrap_or_default();
            let default = comment_text(&ron_text::inline(&param.declared(&param.value)));
            text += &format!("    // Offset {offset}; {default}{range}.\n");
            if let Some(numbers) = numbers_of(param) {
                text += &format!("    // {}.\n", comment_text(&numbers));
            }
            text += &format!("    {field}: {wgsl_type},\n");
        }
        text + "}\n\n"
    }
}

/// What the float of a toggle or a choice stands for.
fn numbers_of(param: &Slot) -> Option<String> {
    match param.discrete? {
        Discrete::Bool => Some("0 is off and 1 is on".into()),
        Discrete::Int => None,
        Discrete::Choice => {
            let numbered = param.choices.iter().enumerate().map(|(number, name)| format!("{number} is \"{name}\""));
            Some(numbered.collect::<Vec<_>>().join(", "))
        }
    }
}

/// The position and `color` of each `Stop` of a gradient or curve, in order.
pub fn stops(value: &Value) -> Option<Vec<(f32, [f32; 4])>> {
    match value {
        Value::Gradient(gradient) => Some(gradient.sorted()),
        Value::Curve(curve) => Some(curve.knots().iter().map(|&[x, y, slope]| (x, [y, slope, 0.0, 0.0])).collect()),
        _ => None,
    }
}

/// A gradient or a curve as the WGSL struct `Gradient`: its count padded to 16 bytes, then for each stop 16 bytes of
/// colour and its position padded to 16.
pub fn gradient_bytes(value: &Value) -> Option<Vec<u8>> {
    let stops = stops(value)?;
    let mut words = vec![stops.len().min(MAX_STOPS) as u32, 0, 0, 0];
    words.extend(
        stops.iter().flat_map(|&(position, [r, g, b, a])| [r, g, b, a, position, 0.0, 0.0, 0.0]).map(f32::to_bits),
    );
    words.resize(GRADIENT_BYTES / 4, 0);
    Some(bytemuck::cast_slice(&words).to_vec())
}
