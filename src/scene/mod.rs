//! The world a graph is shown in, on the CPU: scene files, cameras, meshes, images, picking and light baking.
//!
//! Without the feature `gpu` a scene can be read, but not the images and models that it names.

#[cfg(feature = "gpu")]
mod assets;
mod camera;
mod environment;
mod file;
mod geometry;
mod light;
mod light_volume;
mod materials;
mod mesh;
mod model;
mod object;
#[cfg(feature = "gpu")]
mod own_values;
#[cfg(feature = "gpu")]
mod pick;
mod ranges;
mod shadow;
#[cfg(feature = "editor")]
mod silhouette;
mod tangents;
#[cfg(all(feature = "gpu", feature = "internals"))]
pub mod validate;
#[cfg(all(feature = "gpu", not(feature = "internals")))]
pub(crate) mod validate;

#[cfg(feature = "gpu")]
internal_use!(assets::{bake::{BakedVolume, bake}, blockers::MAX_BAKED_TRIANGLES});
#[cfg(feature = "gpu")]
internal_use!(assets::{
    decode::{IMAGE_EXTENSIONS, check_photoshop_file},
    environment::atlas::{EnvironmentAtlas, EnvironmentUniform},
    image::{Image, PixelFormat, premultiply},
    model::{MODEL_EXTENSIONS, loading_models},
    purpose::{ImagePurpose, has_panorama_shape},
    reading::Reading,
});
#[cfg(feature = "editor")]
internal_use!(assets::thumbnail::Thumbnail);
internal_use!(camera::{Camera, Lens, NEAR, Ray});
internal_use!(environment::{Background, Environment});
pub use file::Scene;
internal_use!(file::{Fog, MAX_OBJECTS, ToneMap, VERSION});
internal_use!(geometry::{Geometry, MAX_TRIANGLES, Vertex, box_corners, transformed_box});
internal_use!(light::{IncomingLight, Light, MAX_LIGHTS});
internal_use!(light_volume::{LightVolume, MAX_BOUNCES});
internal_use!(materials::{DEFAULT_SCENE, MaterialAssignment, MaterialField, scene_of});
internal_use!(mesh::{Emitter, MAX_CELLS, MAX_PARTICLES, MAX_SLICES, Mesh, Meshes, ParticleRandom});
#[cfg(feature = "gpu")]
internal_use!(model::Clip);
internal_use!(model::{AlphaMode, Model, Slot, SlotMaterial, SlotTexture});
internal_use!(object::{Material, Object});
#[cfg(feature = "gpu")]
internal_use!(own_values::{ImageSource, OwnValues});
#[cfg(feature = "gpu")]
internal_use!(pick::pick);
internal_use!(ranges::{MAX_IMAGE_SIDE, MAX_VOLUME_SIDE});
internal_use!(shadow::{SHADOW_SIDE, ShadowMap});
#[cfg(feature = "editor")]
internal_use!(silhouette::silhouette);
