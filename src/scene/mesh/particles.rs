//! A seeded particle emitter. It keeps no state, so time can be scrubbed and any frame drawn alone.

use super::random::ParticleRandom;
use crate::scene::geometry::{Geometry, Vertex};
use crate::scene::ranges::{Checked, between, finite, not_negative, positive, vector};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_1_SQRT_2, TAU};

/// The most particles in one emitter.
pub const MAX_PARTICLES: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emitter {
    /// How many are alive at once.
    pub count: u32,
    pub seed: u32,
    /// Seconds from birth to death.
    pub life: f32,
    /// The size of the box, centred on the origin, in which they are born.
    pub area: Vec3,
    /// Units a second.
    pub velocity: Vec3,
    /// The most that a particle's own velocity differs on each axis.
    pub spread: Vec3,
    /// Width at birth and at death.
    pub size: Vec2,
    /// The fastest that a sprite turns, in degrees a second.
    pub turn: f32,
    /// The vertex colour. Its alpha fades in after birth and out before death.
    pub color: [f32; 4],
}

impl Default for Emitter {
    fn default() -> Self {
        Emitter {
            count: 64,
            seed: 0,
            life: 4.0,
            area: Vec3::splat(0.2),
            velocity: Vec3::Y * 0.4,
            spread: Vec3::splat(0.1),
            size: Vec2::new(0.3, 1.0),
            turn: 20.0,
            color: [1.0; 4],
        }
    }
}

struct Particle {
    centre: Vec3,
    /// Its right edge's direction on the screen.
    right: Vec2,
    width: f32,
    opacity: f32,
    /// The share of its life that has passed.
    progress: f32,
    /// From 0 to 1.
    random: f32,
}

impl Emitter {
    fn particle(&self, index: u32, time: f32) -> Particle {
        let lives = f64::from(time) / f64::from(self.life) + f64::from(index) / f64::from(self.count);
        let birth = lives.floor() as i64 as u64;
        let progress = (lives - lives.floor()) as f32;
        let mut random = ParticleRandom::new(self.seed, index, birth);
        let mut signed = || Vec3::from_array(std::array::from_fn(|_| random.signed()));
        let age = progress * self.life;
        let centre = self.area / 2.0 * signed() + (self.velocity + self.spread * signed()) * age;
        let twist = signed();
        let angle = twist.x * TAU + twist.y * self.turn.to_radians() * age;
        let width = self.size.x + (self.size.y - self.size.x) * progress;
        let opacity = (progress / 0.2).min((1.0 - progress) / 0.5).min(1.0);
        let opacity = opacity * opacity * (3.0 - 2.0 * opacity);
        Particle { centre, right: Vec2::from_angle(angle), width, opacity, progress, random: twist.z / 2.0 + 0.5 }
    }

    pub(super) fn geometry(&self, time: f32, eye: Vec3) -> Geometry {
        let mut particles: Vec<_> = (0..self.count).map(|index| self.particle(index, time)).collect();
        particles.sort_by(|a, b| b.centre.distance_squared(eye).total_cmp(&a.centre.distance_squared(eye)));
        let mut geometry = Geometry::default();
        let [r, g, b, alpha] = self.color;
        for Particle { centre, right, width, opacity, progress, random } in particles {
            let first = geometry.vertices.len();
            let place = |corner| (right * width).rotate(corner).extend(0.0);
            geometry.add_sprite(centre, [r, g, b, alpha * opacity], place);
            for vertex in &mut geometry.vertices[first..] {
                vertex.tangent = [right.x, right.y, 0.0, 1.0];
                vertex.particle = [progress, random];
            }
        }
        // Two vertices that no triangle uses hold the bounds still.
        let margin = self.area / 2.0 + self.size.max_element() * FRAC_1_SQRT_2;
        let low = ((self.velocity - self.spread) * self.life).min(Vec3::ZERO) - margin;
        let high = ((self.velocity + self.spread) * self.life).max(Vec3::ZERO) + margin;
        geometry.vertices.extend([low, high].map(|corner| Vertex::new(corner, Vec3::ZERO, Vec2::ZERO)));
        geometry
    }

    pub(super) fn check(&self) -> Checked {
        between("count", self.count, 1..=MAX_PARTICLES)?;
        positive("life", self.life)?;
        not_negative("area", self.area.as_ref())?;
        vector("velocity", self.velocity)?;
        not_negative("spread", self.spread.as_ref())?;
        not_negative("size", self.size.as_ref())?;
        finite("turn", &[self.turn])?;
        finite("color", &self.color)
    }
}
