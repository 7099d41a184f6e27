//! The ways to sample a gradient or a curve other than from its stops in a buffer: as code, or from a texture.

use super::names::vector_literal;
use crate::base::{Curve, Gradient, GradientBlend, Name, Value};
use crate::codegen::params::stops;
use crate::wgsl::float_literal;

/// The texels in a [`gradient_row`].
pub const GRADIENT_ROW_WIDTH: usize = 1024;

/// Where a shader finds the parameters that are gradients or curves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GradientParams {
    /// In `params`, as the struct `Gradient`.
    #[default]
    Uniform,
    /// The same, but unless this WGSL condition holds they are sampled by code that has their defaults, which is faster.
    UniformIf(&'static str),
    /// Behind a [`GradientLookup`] each.
    Lookup,
    /// The same, but only while this WGSL condition holds.
    LookupIf(&'static str),
}

impl GradientParams {
    pub fn is_lookup(self) -> bool {
        matches!(self, GradientParams::Lookup | GradientParams::LookupIf(_))
    }

    /// Unless it holds, code that has the defaults is used.
    pub(super) fn condition(self) -> Option<&'static str> {
        match self {
            GradientParams::UniformIf(condition) | GradientParams::LookupIf(condition) => Some(condition),
            GradientParams::Uniform | GradientParams::Lookup => None,
        }
    }
}

/// A function that samples a gradient or curve parameter. The core functions call it, and the target defines it.
#[derive(Clone, Debug, PartialEq)]
pub struct GradientLookup {
    pub slot: usize,
    /// It takes `t: f32`, and gives linear RGBA, or an `f32` for a curve.
    pub function: Name,
    /// Top-level names that nothing else has.
    pub texture: Name,
    pub sampler: Name,
    pub is_curve: bool,
    /// The `t` of the row's first and last texels: 0 and 1, unless the default or a preset has stops beyond those.
    pub range: [f32; 2],
}

impl GradientLookup {
    pub(super) fn range_of<'a>(values: impl Iterator<Item = &'a Value>) -> [f32; 2] {
        let positions = values.filter_map(stops).flatten().map(|(position, _)| position);
        positions.fold([0.0, 1.0], |[low, high], position| [low.min(position), high.max(position)])
    }

    /// The function, for a row of any width in `texture` and a linear `sampler`.
    pub fn definition(&self) -> String {
        let GradientLookup { function, texture, sampler, .. } = self;
        let [low, high] = self.range;
        let share = match self.range {
            [0.0, 1.0] => "t".into(),
            _ => format!("(t + {}) / {}", float_literal(low.abs()), float_literal((high - low).min(f32::MAX))),
        };
        let (returns, channel) = if self.is_curve { ("f32", ".r") } else { ("vec4f", "") };
        format!(
            "fn {function}(t: f32) -> {returns} {{\n    \
                let width = f32(textureDimensions({texture}).x);\n    \
                let u = (saturate({share}) * (width - 1.0) + 0.5) / width;\n    \
                return textureSampleLevel({texture}, {sampler}, vec2f(u, 0.5), 0.0){channel};\n\
            }}\n\n"
        )
    }
}

/// A gradient as linear RGBA, or a curve as opaque greys, at even steps over `range`. Empty for any other value.
pub fn gradient_row(value: &Value, [low, high]: [f32; 2]) -> Vec<[f32; 4]> {
    let shares = (0..GRADIENT_ROW_WIDTH).map(|texel| texel as f32 / (GRADIENT_ROW_WIDTH - 1) as f32);
    let positions = shares.map(|share| low * (1.0 - share) + high * share);
    match value {
        Value::Gradient(gradient) => positions.map(|t| gradient.color_at(t)).collect(),
        Value::Curve(curve) => positions.map(|t| curve.value_at(t)).map(|y| [y, y, y, 1.0]).collect(),
        _ => Vec::new(),
    }
}

/// A function of `t` that gives what the library's node would for this gradient or curve. It is not yet linked.
pub(super) fn constant_function(name: &str, value: &Value) -> String {
    let (returns, statements) = match value {
        Value::Gradient(gradient) => ("vec4f", gradient_statements(gradient)),
        Value::Curve(curve) => ("f32", curve_statements(curve)),
        _ => unreachable!("the node's port takes a gradient or a curve"),
    };
    format!("fn {name}(t: f32) -> {returns} {{\n    {}\n}}", statements.join("\n    "))
}

fn gradient_statements(gradient: &Gradient) -> Vec<String> {
    let space = match gradient.blend {
        GradientBlend::Linear | GradientBlend::Steps => None,
        GradientBlend::Oklab => Some("oklab"),
        GradientBlend::Srgb => Some("srgb"),
    };
    let encoded = |color: &[f32; 4]| match space {
        Some(space) => format!("stop_to_{space}({})", vector_literal(color)),
        None => vector_literal(color).into(),
    };
    let decoded = |color: String| space.map_or(color.clone(), |space| format!("stop_from_{space}({color})"));

    let stops = gradient.sorted();
    let mut statements = Vec::new();
    let mut color = encoded(&stops[0].1);
    for [(from, before), (to, after)] in stops.array_windows().filter(|[a, b]| a.1 != b.1) {
        if color != encoded(before) {
            statements.push(format!("{}color = {color};", if statements.is_empty() { "var " } else { "" }));
            color = "color".into();
        }
        color = if from == to || gradient.blend == GradientBlend::Steps {
            format!("select({color}, {}, t >= {})", encoded(after), float_literal(*to))
        } else {
            format!("mix({color}, {}, {})", encoded(after), ramp(*from, *to))
        };
    }
    statements.push(format!("return {};", decoded(color)));
    statements
}

fn curve_statements(curve: &Curve) -> Vec<String> {
    let knots = curve.knots();
    let mut statements = vec![format!("var value = {};", float_literal(knots[0][1]))];
    for [from, to] in knots.array_windows().filter(|[from, to]| from[1] != to[1]) {
        statements.push(format!("value += curve_rise({}, {}, t);", vector_literal(from), vector_literal(to)));
    }
    statements.push("return value;".into());
    statements
}

fn ramp(from: f32, to: f32) -> String {
    match [from, to] {
        [0.0, 1.0] => "saturate(t)".into(),
        _ => format!("linear_ramp_f32({}, {}, t)", float_literal(from), float_literal(to)),
    }
}
