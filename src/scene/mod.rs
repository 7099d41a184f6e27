//! The world a graph is shown in, on the CPU: scene files, cameras, meshes, images, picking and light baking.
//!
//! Without the feature `gpu` a scene can be read, but not the images and models that it names.

#[cfg(feature = "gpu")]
mod assets;
mod camera;
mod file;
mod geometry;
mod light;
mod light_volume;
mod materials;
mod mesh;
mod object;
#[cfg(feature = "gpu")]
mod pick;
mod ranges;
mod shadow;
#[cfg(feature = "gpu")]
pub mod validate;

#[cfg(feature = "gpu")]
pub use assets::bake::{BakedVolume, MAX_BAKED_TRIANGLES, bake};
#[cfg(feature = "gpu")]
pub use assets::{
    decode::IMAGE_EXTENSIONS,
    image::{Image, PixelFormat, premultiply},
    purpose::ImagePurpose,
    reading::Reading,
};
pub use camera::{Camera, Lens, NEAR, Ray};
pub use file::{Fog, MAX_OBJECTS, Scene, ToneMap, VERSION};
pub use geometry::{Geometry, MAX_TRIANGLES, Vertex, box_corners, transformed_box};
pub use light::{IncomingLight, Light, MAX_LIGHTS};
pub use light_volume::LightVolume;
pub use materials::{DEFAULT_SCENE, MaterialAssignment, scene_of};
pub use mesh::{Emitter, MAX_CELLS, MAX_PARTICLES, MAX_SLICES, Mesh, Meshes, ParticleRandom};
pub use object::{Material, Object};
#[cfg(feature = "gpu")]
pub use pick::pick;
pub use ranges::{MAX_IMAGE_SIDE, MAX_VOLUME_SIDE};
pub use shadow::{SHADOW_SIDE, SunView};
