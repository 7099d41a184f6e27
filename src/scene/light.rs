//! Suns, point lights and spots. Their fall-off is that of `light_at` in the lighting shader.

use super::ranges::{Checked, SMALLEST, between, finite, positive, require, vector};
use crate::base::is_default;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The most lights in one scene.
pub const MAX_LIGHTS: usize = 16;

/// A `direction` is the way the light travels. A point or spot light has its `color` one unit away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Light {
    Sun {
        direction: Vec3,
        color: Vec3,
    },
    Point {
        position: Vec3,
        color: Vec3,
        #[serde(default = "usual_range")]
        range: f32,
    },
    Spot {
        position: Vec3,
        direction: Vec3,
        color: Vec3,
        #[serde(default = "usual_range")]
        range: f32,
        /// From the axis to the cone's edge, in degrees.
        #[serde(default = "usual_angle")]
        angle: f32,
        /// The share of the angle over which the light fades, 0 to 1.
        #[serde(default = "usual_softness")]
        softness: f32,
        /// Whether objects cast shadows in its light.
        #[serde(default, skip_serializing_if = "is_default")]
        shadow: bool,
        /// Degrees a second about the vertical.
        #[serde(default, skip_serializing_if = "is_default")]
        spin: f32,
    },
}

fn usual_range() -> f32 {
    100.0
}

fn usual_angle() -> f32 {
    30.0
}

fn usual_softness() -> f32 {
    0.25
}

/// What one light gives a point, before shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IncomingLight {
    /// Unit vector toward the light.
    pub direction: Vec3,
    /// Infinite for a sun.
    pub distance: f32,
    pub color: Vec3,
}

impl Light {
    pub fn color(&self) -> Vec3 {
        let (Light::Sun { color, .. } | Light::Point { color, .. } | Light::Spot { color, .. }) = self;
        *color
    }

    /// Nothing for a sun.
    pub fn position(&self) -> Option<Vec3> {
        match *self {
            Light::Sun { .. } => None,
            Light::Point { position, .. } | Light::Spot { position, .. } => Some(position),
        }
    }

    /// Unit length; straight down for a point light.
    pub fn direction(&self) -> Vec3 {
        match *self {
            Light::Point { .. } => Vec3::NEG_Y,
            Light::Sun { direction, .. } | Light::Spot { direction, .. } => direction.normalize_or(Vec3::NEG_Y),
        }
    }

    /// Whether it points straight up or down.
    pub(super) fn is_vertical(&self) -> bool {
        self.direction().with_y(0.0).length_squared() < 1e-7
    }

    /// Degrees a second about the vertical; 0 if turning changes nothing.
    pub fn spin(&self) -> f32 {
        match *self {
            Light::Spot { spin, .. } if !self.is_vertical() => spin,
            _ => 0.0,
        }
    }

    /// As its spin has turned it by then.
    pub fn at_time(mut self, time: f32) -> Light {
        let degrees = f64::from(self.spin()) * f64::from(time) % 360.0;
        if let Light::Spot { direction, .. } = &mut self {
            *direction = Quat::from_rotation_y(degrees.to_radians() as f32) * *direction;
        }
        self
    }

    /// Where the light fades to nothing; 1 for a sun, which does not use it.
    pub fn range(&self) -> f32 {
        match *self {
            Light::Sun { .. } => 1.0,
            Light::Point { range, .. } | Light::Spot { range, .. } => range,
        }
    }

    /// Cosines of the outer and inner angles; (-2, -1) for a light without a cone.
    pub fn cone(&self) -> [f32; 2] {
        let Light::Spot { angle, softness, .. } = *self else { return [-2.0, -1.0] };
        let [outer, inner] = [angle, angle * (1.0 - softness)].map(|degrees| degrees.to_radians().cos());
        // The shader divides by their difference.
        [outer.min(inner - 1e-6), inner]
    }

    /// A function from a point to the light that arrives there.
    pub fn incoming(&self) -> impl Fn(Vec3) -> IncomingLight + Sync + use<> {
        let position = self.position();
        let travel = self.direction();
        let color = self.color();
        let range = self.range();
        let [outer, inner] = self.cone();
        move |point| {
            let Some(position) = position else {
                return IncomingLight { direction: -travel, distance: f32::INFINITY, color };
            };
            let offset = position - point;
            let squared = offset.length_squared().max(0.01);
            let reach = squared / (range * range);
            let window = (1.0 - reach * reach).max(0.0);
            let cone = ((-offset.dot(travel) / squared.sqrt() - outer) / (inner - outer)).clamp(0.0, 1.0);
            let color = color * (window * window * cone * cone / squared);
            IncomingLight { direction: offset.normalize_or(Vec3::Y), distance: offset.length(), color }
        }
    }

    pub(super) fn check(&self) -> Checked {
        vector("color", self.color())?;
        vector("position", self.position().unwrap_or_default())?;
        positive("range", self.range())?;
        if let Light::Sun { direction, .. } | Light::Spot { direction, .. } = *self {
            vector("direction", direction)?;
            require(direction.length() >= SMALLEST, "direction", "is zero, so the light points nowhere")?;
        }
        if let Light::Spot { angle, softness, spin, .. } = *self {
            finite("spin", &[spin])?;
            between("angle", angle, 0.1..=180.0)?;
            between("softness", softness, 0.0..=1.0)?;
        }
        Ok(())
    }
}
