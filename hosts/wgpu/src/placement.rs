//! Where the camera, the objects and the lights are at a time.

use crate::manifest::{Camera, Object, SpinningLight};
use crate::{Options, Result};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Mat4, Vec3, Vec4};
use serde_json::{Value, json};

/// `world_from_view` and `clip_from_view`.
pub fn camera_matrices(camera: &Camera, options: &Options) -> (Mat4, Mat4) {
    let back = (Vec3::from(camera.eye) - Vec3::from(camera.target)).normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let world_from_view =
        Mat4::from_translation(camera.eye.into()) * Mat4::from_mat3(Mat3::from_cols(right, back.cross(right), back));
    let aspect = options.size[0] as f32 / options.size[1] as f32;
    let angle = camera.vertical_angle.to_radians();
    let standard = match (camera.height.map(|height| height / 2.0), options.far) {
        (Some(y), far) => directx::orthographic(-y * aspect, y * aspect, -y, y, 0.0, far.unwrap_or(1e4)),
        (None, Some(far)) => directx::perspective(angle, aspect, camera.near, far),
        (None, None) => directx::perspective_infinite(angle, aspect, camera.near),
    };
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    (world_from_view, if options.is_reversed { reverse * standard } else { standard })
}

/// An object as it stands at a time.
pub struct Placement {
    world_from_local: Mat4,
    /// Of its box in world space.
    pub centre: Vec3,
    pub half_size: Vec3,
}

impl Placement {
    pub fn new(object: &Object, time: f32) -> Placement {
        let still = object.world_from_local.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        let mut world_from_local = Mat4::from_rotation_y((object.spin * time).to_radians()) * still;
        world_from_local.w_axis = still.w_axis;
        let bounds = object.mesh.as_ref().map_or([[-0.5; 3], [0.5; 3]], |mesh| [mesh.min, mesh.max]);
        let [low, high] = bounds.map(Vec3::from);
        let centre = world_from_local.transform_point3(low.midpoint(high));
        let half_size = Mat3::from_mat4(world_from_local).abs() * (high - low) / 2.0;
        Placement { world_from_local, centre, half_size }
    }

    /// The uniform `object`.
    pub fn uniform(&self) -> Value {
        json!({
            "world_from_local": self.world_from_local.to_cols_array(),
            "local_from_world": self.world_from_local.inverse().to_cols_array(),
            "bounds_min": (self.centre - self.half_size).to_array(),
            "bounds_max": (self.centre + self.half_size).to_array(),
        })
    }
}

/// The turn that a light of the manifest's list has made by a time, and its direction then.
pub fn turn_of(light: &Value, time: f32) -> Result<(Mat4, Vec3)> {
    let SpinningLight { position, direction, spin } = serde_json::from_value(light.clone())?;
    let place = Mat4::from_translation(position.into());
    let turn = place * Mat4::from_rotation_y((spin * time).to_radians()) * place.inverse();
    Ok((turn, turn.transform_vector3(direction.into())))
}
