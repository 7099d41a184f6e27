//! The values that inputs and parameters hold.

use super::discrete::MAX_INT;
use super::{Name, is_default, is_yes, yes};
use glam::Vec4;
use serde::{Deserialize, Serialize};

/// The most stops in a gradient, and points in a curve.
pub const MAX_STOPS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Float(f32),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Vec4([f32; 4]),
    /// Linear light, with alpha.
    Color([f32; 4]),
    Gradient(Gradient),
    Curve(Curve),
    Texture(Texture),
    Volume(Volume),
    Bool(bool),
    Int(i32),
    /// One of the `choices` of the parameter or port that holds it.
    Choice(Name),
}

impl Value {
    /// The variants' names, as files spell them.
    pub const KINDS: [&str; 12] =
        ["Float", "Vec2", "Vec3", "Vec4", "Color", "Gradient", "Curve", "Texture", "Volume", "Bool", "Int", "Choice"];

    /// A float or a vector of up to four components.
    pub fn from_components(components: &[f32]) -> Option<Value> {
        Some(match *components {
            [x] => Value::Float(x),
            [x, y] => Value::Vec2([x, y]),
            [x, y, z] => Value::Vec3([x, y, z]),
            [x, y, z, w] => Value::Vec4([x, y, z, w]),
            _ => return None,
        })
    }

    /// The numbers of a float, vector or colour; empty for the other kinds.
    pub fn components(&self) -> &[f32] {
        match self {
            Value::Float(x) => std::slice::from_ref(x),
            Value::Vec2(components) => components,
            Value::Vec3(components) => components,
            Value::Vec4(components) | Value::Color(components) => components,
            _ => &[],
        }
    }

    pub fn components_mut(&mut self) -> &mut [f32] {
        match self {
            Value::Float(x) => std::slice::from_mut(x),
            Value::Vec2(components) => components,
            Value::Vec3(components) => components,
            Value::Vec4(components) | Value::Color(components) => components,
            _ => &mut [],
        }
    }

    /// The image file of a texture or volume, as written.
    pub fn path(&self) -> Option<&str> {
        match self {
            Value::Texture(Texture { path, .. }) | Value::Volume(Volume { path, .. }) => Some(path),
            _ => None,
        }
    }

    pub fn path_mut(&mut self) -> Option<&mut String> {
        match self {
            Value::Texture(Texture { path, .. }) | Value::Volume(Volume { path, .. }) => Some(path),
            _ => None,
        }
    }

    /// How a texture or volume is sampled.
    pub fn sampling(&self) -> Sampling {
        let &Value::Texture(Texture { wrap, filter, .. }) = self else { return Sampling::CLAMPED };
        let max_anisotropy = if filter == Filter::Linear { Sampling::MAX_ANISOTROPY } else { 1 };
        Sampling { wrap, wrap_v: wrap, filter, max_anisotropy }
    }

    /// `other` as a value of this one's kind, to stand in for it. Numbers follow the rules of a fixed-width port.
    pub fn replaced_by(&self, other: &Value) -> Option<Value> {
        if self.components().is_empty() || other.components().is_empty() {
            return (std::mem::discriminant(self) == std::mem::discriminant(other)).then(|| other.clone());
        }
        let mut fitted = self.clone();
        fitted.components_mut().copy_from_slice(&widen(other.components())[..self.components().len()]);
        Some(fitted)
    }

    /// Whether a live shader that reads this value from a buffer can read `other` there instead.
    pub fn can_change_to(&self, other: &Value) -> bool {
        let is_same_kind = match (self, other) {
            (Value::Gradient(own), Value::Gradient(other)) => own.blend == other.blend,
            _ if self.is_scalar() => other.is_scalar(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.path().is_none(),
        };
        is_same_kind && self.fault().is_none() && other.fault().is_none()
    }

    pub fn is_finite(&self) -> bool {
        match self {
            Value::Gradient(gradient) => gradient.stops.iter().all(|(t, color)| t.is_finite() && all_finite(color)),
            Value::Curve(curve) => all_finite(curve.points.as_flattened()),
            _ => all_finite(self.components()),
        }
    }

    /// Why a shader cannot use this value.
    pub fn fault(&self) -> Option<String> {
        let (count, what) = match self {
            Value::Int(number) if !(-MAX_INT..=MAX_INT).contains(number) => {
                return Some(format!("a whole number can be from -{MAX_INT} to {MAX_INT}, and this one is {number}"));
            }
            Value::Gradient(gradient) => (gradient.stops.len(), ["gradient", "stop"]),
            Value::Curve(curve) => (curve.points.len(), ["curve", "point"]),
            Value::Volume(volume) => (usize::from(volume.slices > 0), ["volume", "slice"]),
            _ => (1, ["", ""]),
        };
        let [whole, part] = what;
        match count {
            _ if !self.is_finite() => {
                Some("the value is not a finite number: a 32-bit float reaches about 3.4e38".into())
            }
            0 => Some(format!("a {whole} needs at least one {part}")),
            1..=MAX_STOPS => None,
            _ => Some(format!("a {whole} can have {MAX_STOPS} {part}s, and this one has {count}")),
        }
    }
}

fn all_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

/// Four components: a float fills them all, and a vector is padded with 0, or 1 for `w`.
pub fn widen(components: &[f32]) -> [f32; 4] {
    match components {
        &[x] => [x; 4],
        _ => std::array::from_fn(|index| components.get(index).copied().unwrap_or(if index == 3 { 1.0 } else { 0.0 })),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gradient {
    /// Position and linear RGBA, in any order.
    pub stops: Vec<(f32, [f32; 4])>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blend: GradientBlend,
}

impl Gradient {
    /// The stops by position. Equal ones keep their order, which makes a hard edge.
    pub fn sorted(&self) -> Vec<(f32, [f32; 4])> {
        let mut stops = self.stops.clone();
        stops.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or_else(|| a.0.total_cmp(&b.0)));
        stops
    }

    /// The linear RGBA at `t`, as a shader samples it.
    pub fn color_at(&self, t: f32) -> [f32; 4] {
        let stops = self.sorted();
        let next = stops.partition_point(|stop| stop.0 <= t);
        let (Some(&(from, a)), Some(&(to, b))) = (stops.get(next.wrapping_sub(1)), stops.get(next)) else {
            return stops.get(next.saturating_sub(1)).map_or([0.0; 4], |stop| stop.1);
        };
        let a = Vec4::from(a);
        let b = Vec4::from(b);
        let share = (t - from) / (to - from);
        let alpha = if self.blend == GradientBlend::Steps { a.w } else { a.lerp(b, share).w };
        self.blend.mix(a.truncate(), b.truncate(), share).extend(alpha).into()
    }
}

impl Default for Gradient {
    fn default() -> Self {
        Gradient { stops: vec![(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, [1.0; 4])], blend: GradientBlend::Linear }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GradientBlend {
    #[default]
    Linear,
    /// Each stop's colour holds until the next stop.
    Steps,
    Oklab,
    /// Blends the sRGB encodings, as most paint programs do.
    Srgb,
}

impl GradientBlend {
    pub const ALL: [GradientBlend; 4] = [Self::Linear, Self::Steps, Self::Oklab, Self::Srgb];
}

/// A smooth function through its points, which never overshoots them and is held beyond the ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curve {
    /// Input and output, in any order.
    pub points: Vec<[f32; 2]>,
}

impl Curve {
    /// Input, output and slope of each point in order: the knots of a cubic Hermite spline.
    pub fn knots(&self) -> Vec<[f32; 3]> {
        let mut points = self.points.clone();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let secant = |from: usize| {
            let (a, b) = (points.get(from)?, points.get(from + 1)?);
            Some((b[1] - a[1]) / (b[0] - a[0])).filter(|slope| slope.is_finite())
        };
        let slope = |at: usize| match (at.checked_sub(1).and_then(secant), secant(at)) {
            // The harmonic mean is at most twice the smaller secant, which keeps the spline monotone.
            (Some(left), Some(right)) if left * right > 0.0 => 2.0 / (left.recip() + right.recip()),
            (Some(only), None) | (None, Some(only)) => only,
            _ => 0.0,
        };
        points.iter().enumerate().map(|(at, &[x, y])| [x, y, slope(at)]).collect()
    }

    /// The output for the input `x`, as a shader samples it.
    pub fn value_at(&self, x: f32) -> f32 {
        let knots = self.knots();
        let next = knots.partition_point(|knot| knot[0] <= x);
        let (Some(&[x0, y0, slope0]), Some(&[x1, y1, slope1])) = (knots.get(next.wrapping_sub(1)), knots.get(next))
        else {
            return knots.get(next.saturating_sub(1)).map_or(0.0, |knot| knot[1]);
        };
        let span = x1 - x0;
        let t = (x - x0) / span;
        y0 + (y1 - y0) * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * (slope0 * (1.0 - t) - slope1 * t)
    }
}

impl Default for Curve {
    fn default() -> Self {
        Curve { points: vec![[0.0, 0.0], [1.0, 1.0]] }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    pub path: String,
    /// Whether whole-number texels are sRGB wherever they are not used as data. Floating-point ones are always linear.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub srgb: bool,
    /// Whether `srgb` holds even where they are used as data, as in an engine that does not look at their use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub always_srgb: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrap: Wrap,
    #[serde(default, skip_serializing_if = "is_default")]
    pub filter: Filter,
}

impl Texture {
    pub fn new(path: impl Into<String>) -> Self {
        Texture { path: path.into(), srgb: true, always_srgb: false, wrap: Wrap::Repeat, filter: Filter::Linear }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

/// The settings of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: Wrap,
    /// Along V. Only for a model's texture can it differ from `wrap`.
    pub wrap_v: Wrap,
    pub filter: Filter,
    /// The most samples that a surface seen at a slant is read with. WebGPU allows more than 1 only when linear.
    pub max_anisotropy: u16,
}

impl Sampling {
    pub const MAX_ANISOTROPY: u16 = 16;
    /// For an image without mipmaps.
    pub const CLAMPED: Sampling =
        Sampling { wrap: Wrap::Clamp, wrap_v: Wrap::Clamp, filter: Filter::Linear, max_anisotropy: 1 };

    pub fn with_anisotropy_up_to(self, most: u16) -> Sampling {
        Sampling { max_anisotropy: self.max_anisotropy.min(most), ..self }
    }
}

/// A 3D texture stored as a strip: square height slices side by side, lowest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    pub path: String,
    #[serde(default = "Volume::usual_slices")]
    pub slices: u32,
}

impl Volume {
    fn usual_slices() -> u32 {
        16
    }
}
