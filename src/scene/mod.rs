//! The world a graph is shown in, on the CPU: scene files, cameras, meshes, images, picking and light baking.

mod bake;
mod camera;
mod cast;
mod check;
mod file;
mod geometry;
mod image;
mod light;
mod mesh;
mod object;
mod pick;
mod shadow;
pub mod validate;

pub use self::image::{Image, MAX_IMAGE_SIDE, MAX_VOLUME_SIDE, PixelFormat, Reading};
pub use bake::{BakedVolume, LightVolume, MAX_BAKED_TRIANGLES, bake};
pub use camera::{Camera, Lens, NEAR, Ray};
pub use cast::{Casting, DEFAULT_SCENE, scene_of};
pub use file::{Fog, MAX_OBJECTS, Scene, ToneMap, VERSION};
pub use geometry::{Geometry, MAX_TRIANGLES, Vertex, box_corners, transformed_box};
pub use light::{IncomingLight, Light, MAX_LIGHTS};
pub use mesh::{Emitter, MAX_CELLS, MAX_PARTICLES, MAX_SLICES, Mesh, Meshes};
pub use object::{Material, Object};
pub use pick::pick;
pub use shadow::{SHADOW_SIDE, SunView};
