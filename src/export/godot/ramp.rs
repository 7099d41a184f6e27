//! Gradient and curve parameters, as the textures that Godot's inspector edits.

use super::resource::{Properties, ResourceFile, constructed, float, srgb};
use crate::base::{Curve, Gradient, GradientBlend, Value};
use crate::codegen::{GRADIENT_ROW_WIDTH, GradientLookup, stops};
use crate::wgsl::float_literal;

/// How the shader reads one such texture. It must suit every value that the scene gives the parameter.
#[derive(Clone, Copy)]
pub struct Ramp {
    /// The `t` at the texture's two ends.
    range: [f32; 2],
    pub encoding: Encoding,
    /// Every gradient is in steps, so filtering would only blur it.
    pub has_steps: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    /// Bytes, which the sampler decodes.
    Srgb,
    /// Floats in sRGB, which the shader decodes.
    HdrSrgb,
    Curve,
}

impl Ramp {
    pub fn new(values: &[&Value]) -> Ramp {
        let stops: Vec<_> = values.iter().filter_map(|value| stops(value)).flatten().collect();
        let range = stops.iter().fold([0.0f32, 1.0], |[low, high], (t, _)| [low.min(*t), high.max(*t)]);
        let encoding = match values[0] {
            Value::Curve(_) => Encoding::Curve,
            _ if stops.iter().flat_map(|(_, color)| color).all(|x| (0.0..=1.0).contains(x)) => Encoding::Srgb,
            _ => Encoding::HdrSrgb,
        };
        let has_steps = |value: &&Value| matches!(value, Value::Gradient(it) if it.blend == GradientBlend::Steps);
        Ramp { range, encoding, has_steps: values.iter().all(has_steps) }
    }

    /// What a user who edits it must know.
    pub fn note(&self) -> Option<String> {
        let [low, high] = self.range;
        let span = (self.range != [0.0, 1.0]).then(|| format!("Its ends stand for {low} and {high}."));
        let hdr = (self.encoding == Encoding::HdrSrgb).then(|| "Keep Use HDR on.".to_owned());
        span.into_iter().chain(hdr).reduce(|a, b| format!("{a} {b}"))
    }

    /// The lookup's function, not yet linked.
    pub fn function(&self, GradientLookup { function, texture, sampler, .. }: &GradientLookup) -> String {
        // Godot puts a gradient's ends at the outer texels' centres, and a curve's a texel farther apart.
        let width = GRADIENT_ROW_WIDTH as f32;
        let texels = if self.encoding == Encoding::Curve { width } else { width - 1.0 };
        let scale = texels / width / self.length();
        let offset = 0.5 / width - self.range[0] * scale;
        let u = format!("t * {} + {}", float_literal(scale), float_literal(offset));
        let read = format!("textureSampleLevel({texture}, {sampler}, vec2f({u}, 0.5), 0.0)");
        let (returns, body) = match self.encoding {
            Encoding::Curve => ("f32", format!("return {read}.r;")),
            Encoding::Srgb => ("vec4f", format!("return {read};")),
            Encoding::HdrSrgb => {
                ("vec4f", format!("let texel = {read};\n    return vec4f(linear_from_srgb(texel.rgb), texel.a);"))
            }
        };
        format!("fn {function}(t: f32) -> {returns} {{\n    {body}\n}}\n\n")
    }

    /// Adds the texture to a file, and gives the value that refers to it.
    pub fn texture(&self, value: &Value, file: &mut ResourceFile) -> String {
        let texture = Properties::default().with("width", GRADIENT_ROW_WIDTH);
        match value {
            Value::Gradient(gradient) => {
                let gradient = file.sub_resource("Gradient", self.gradient(gradient));
                let texture = texture.with("gradient", gradient).with("use_hdr", self.encoding == Encoding::HdrSrgb);
                file.sub_resource("GradientTexture1D", texture)
            }
            Value::Curve(curve) => {
                const RED_ONLY: u32 = 1;
                let curve = file.sub_resource("Curve", self.curve(curve));
                file.sub_resource("CurveTexture", texture.with("texture_mode", RED_ONLY).with("curve", curve))
            }
            _ => unreachable!("a ramp is a gradient or a curve"),
        }
    }

    fn length(&self) -> f32 {
        (self.range[1] - self.range[0]).min(f32::MAX)
    }

    /// From 0 to 1. Equal positions are moved apart, since Godot's sort would not keep their order.
    fn offsets(&self, positions: impl Iterator<Item = f32>) -> Vec<f32> {
        let mut offsets: Vec<f32> = positions.map(|t| ((t - self.range[0]) / self.length()).min(1.0)).collect();
        for index in (1..offsets.len()).rev() {
            offsets[index - 1] = offsets[index - 1].min(offsets[index] - 2e-5);
        }
        offsets
    }

    fn gradient(&self, gradient: &Gradient) -> Properties {
        let (mode, space) = match gradient.blend {
            GradientBlend::Srgb => (0, 0),
            GradientBlend::Linear => (0, 1),
            GradientBlend::Oklab => (0, 2),
            GradientBlend::Steps => (1, 0),
        };
        let stops = gradient.sorted();
        let colors: Vec<f32> = stops.iter().flat_map(|(_, color)| srgb(*color)).collect();
        Properties::default()
            .with("interpolation_mode", mode)
            .with("interpolation_color_space", space)
            .with("offsets", constructed("PackedFloat32Array", &self.offsets(stops.iter().map(|(t, _)| *t))))
            .with("colors", constructed("PackedColorArray", &colors))
    }

    /// Godot's curve is the same Hermite spline, given each point's slope on both sides.
    fn curve(&self, curve: &Curve) -> Properties {
        let knots = curve.knots();
        let [low, high] = knots.iter().fold([0.0f32, 1.0], |[low, high], [_, y, _]| [low.min(*y), high.max(*y)]);
        let point = |(x, [_, y, slope]): (f32, &[f32; 3])| {
            let slope = float((slope * self.length()).clamp(f32::MIN, f32::MAX));
            format!("{}, {slope}, {slope}, 0, 0", constructed("Vector2", &[x, *y]))
        };
        let offsets = self.offsets(knots.iter().map(|[x, ..]| *x));
        let points: Vec<String> = offsets.into_iter().zip(&knots).map(point).collect();
        Properties::default()
            .with("_limits", format!("[{}, {}, 0.0, 1.0]", float(low), float(high)))
            .with("bake_resolution", 1000)
            .with("_data", format!("[{}]", points.join(", ")))
            .with("point_count", points.len())
    }
}
