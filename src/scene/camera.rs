//! The camera: its matrices, its rays, and the gestures that move it.

use super::ranges::{Checked, SMALLEST, between, positive, require, vector};
use glam::camera::rh::proj::directx;
use glam::{Mat4, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// How far the near plane is from the eye under a perspective lens. An orthographic one starts at the eye.
pub const NEAR: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    #[serde(default)]
    pub lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lens {
    /// The vertical angle, in degrees.
    Perspective(f32),
    /// The view's height, in world units.
    Orthographic(f32),
}

impl Default for Lens {
    fn default() -> Self {
        Lens::Perspective(50.0)
    }
}

impl Default for Camera {
    fn default() -> Self {
        Camera { eye: Vec3::new(0.0, 0.0, 3.0), target: Vec3::ZERO, lens: Lens::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Unit length.
    pub direction: Vec3,
}

impl Camera {
    /// Right, up, and toward the viewer. Looking straight up or down, right is +X.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        [right, back.cross(right), back]
    }

    pub fn world_from_view(&self) -> Mat4 {
        let [right, up, back] = self.axes().map(|axis| axis.extend(0.0));
        Mat4::from_cols(right, up, back, self.eye.extend(1.0))
    }

    /// Reversed depth: 1 at the near plane, and 0 at infinity or, under an orthographic lens, at `far`.
    pub fn clip_from_view(&self, aspect: f32, far: f32) -> Mat4 {
        match self.lens {
            Lens::Perspective(angle) => directx::perspective_infinite_reverse(angle.to_radians(), aspect, NEAR),
            Lens::Orthographic(height) => {
                let half = Vec2::new(aspect, 1.0) * height / 2.0;
                directx::orthographic(-half.x, half.x, -half.y, half.y, far, 0.0)
            }
        }
    }

    /// The view's height in world units, at the target's distance.
    pub fn view_height(&self) -> f32 {
        match self.lens {
            Lens::Perspective(angle) => 2.0 * self.eye.distance(self.target) * (angle.to_radians() / 2.0).tan(),
            Lens::Orthographic(height) => height,
        }
    }

    /// The ray through a point of the picture: 0 to 1, origin top left.
    pub fn ray(&self, screen_uv: Vec2, aspect: f32) -> Ray {
        let across = self.across((screen_uv - 0.5) * Vec2::new(aspect, 1.0));
        let forward = self.target - self.eye;
        match self.lens {
            Lens::Perspective(_) => Ray { origin: self.eye, direction: (forward + across).normalize() },
            Lens::Orthographic(_) => Ray { origin: self.eye + across, direction: forward.normalize() },
        }
    }

    /// Swings the eye round the target by radians, as a drag of `x` to the right and `y` down would.
    pub fn orbit(&mut self, drag: Vec2) {
        // Stopping short of the poles keeps the heading defined.
        const HIGHEST: f32 = std::f32::consts::FRAC_PI_2 - 0.01;
        let [right, _, back] = self.axes();
        let elevation = back.y.clamp(-1.0, 1.0).asin();
        let rise = (elevation + drag.y).clamp(-HIGHEST, HIGHEST) - elevation;
        let turn = Quat::from_rotation_y(-drag.x) * Quat::from_axis_angle(right, -rise);
        self.eye = self.target + turn * (self.eye - self.target);
    }

    /// Slides the view so that the target follows a drag, measured in view heights, `x` right and `y` down.
    pub fn pan(&mut self, drag: Vec2) {
        let shift = self.across(drag);
        self.eye -= shift;
        self.target -= shift;
    }

    /// Makes things at the target look `factor` times as large.
    pub fn zoom(&mut self, factor: f32) {
        // Nearer than this, rounding would put the eye on the target.
        let nearest = (2.0 * NEAR).max(self.target.length() * 1e-4);
        let shrink = |length: f32| (length / factor).clamp(nearest, nearest.max(1e5));
        match &mut self.lens {
            Lens::Perspective(_) => self.eye = self.target + self.axes()[2] * shrink(self.eye.distance(self.target)),
            Lens::Orthographic(height) => *height = shrink(*height),
        }
    }

    /// Looks from the same direction at a box, from where the sphere around that just fits the picture.
    pub fn frame(&mut self, [low, high]: [Vec3; 2], aspect: f32) {
        let radius = (low.distance(high) / 2.0).max(2.0 * NEAR);
        let back = self.axes()[2];
        let distance = match &mut self.lens {
            Lens::Perspective(angle) => radius / ((angle.to_radians() / 2.0).tan() * aspect.min(1.0)).atan().sin(),
            Lens::Orthographic(height) => {
                *height = 2.0 * radius / aspect.min(1.0);
                self.eye.distance(self.target).max(2.0 * radius)
            }
        };
        self.target = low.midpoint(high);
        self.eye = self.target + back * distance;
    }

    /// Changes to the other lens, keeping the size of things at the target.
    pub fn switch_lens(&mut self) {
        let height = self.view_height();
        self.lens = match self.lens {
            Lens::Perspective(_) => Lens::Orthographic(height),
            Lens::Orthographic(_) => Lens::default(),
        };
        self.zoom(self.view_height() / height);
    }

    /// A step over the picture, in view heights, as a step in the world at the target's distance.
    fn across(&self, step: Vec2) -> Vec3 {
        let [right, up, _] = self.axes();
        (right * step.x - up * step.y) * self.view_height()
    }

    pub(super) fn check(&self) -> Checked {
        vector("eye", self.eye)?;
        vector("target", self.target)?;
        require(self.eye.distance(self.target) >= SMALLEST, "target", "is at the eye, so the camera looks nowhere")?;
        match self.lens {
            Lens::Perspective(angle) => between("lens", angle, 0.01..=179.0),
            Lens::Orthographic(height) => positive("lens", height),
        }
    }
}
