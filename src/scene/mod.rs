//! The world a graph is shown in, on the CPU: scene files, cameras, meshes, images, picking and light baking.

mod bake;
mod camera;
mod check;
mod file;
mod geometry;
mod image;
mod light;
mod mesh;
mod object;
mod pick;

pub use self::image::{Image, MAX_IMAGE_SIDE, MAX_VOLUME_SIDE, PixelFormat, linear_from_srgb, srgb_from_linear};
pub use bake::{BakedVolume, LightVolume, MAX_VOXELS, bake};
pub use camera::{Camera, Lens, NEAR, Ray};
pub use file::{Fog, MAX_OBJECTS, Scene, ToneMap, VERSION};
pub use geometry::{Geometry, MAX_TRIANGLES, Vertex};
pub use light::{IncomingLight, Light, MAX_LIGHTS};
pub use mesh::{Emitter, MAX_PARTICLES, Mesh};
pub use object::{Material, Object};
pub use pick::pick;
