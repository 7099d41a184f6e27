//! The meshes that a scene file can name.

mod particles;
mod random;
mod shapes;

pub use particles::{Emitter, MAX_PARTICLES};
pub use random::ParticleRandom;

#[cfg(feature = "gpu")]
use super::assets::model;
use super::geometry::Geometry;
use super::model::Model;
use super::ranges::{Checked, between, finite, not_negative, one, positive, require};
use crate::base::{Location, Problem, ron_text};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Along one side of a grid.
pub const MAX_CELLS: u32 = 1024;
pub const MAX_SLICES: u32 = 4096;

/// Each is centred on its origin, but for the cone, the lathe and the crag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Mesh {
    /// 1 by 1, facing +Y, with `u` along +X and `v` along +Z.
    Plane,
    /// A plane cut into `cells` by `cells` quads, for displacement.
    Grid {
        #[serde(default = "count::<64>")]
        cells: u32,
    },
    /// Side 1.
    Cube,
    /// Diameter 1.
    Sphere,
    /// Diameter 1 and height 1, closed at both ends.
    Cylinder,
    /// Outer diameter 1, lying flat.
    Torus,
    /// An open cone from radius `start` at the origin to `end` at `length` along +Y. `v` runs from 0 to 1 that way.
    Cone {
        #[serde(default = "tenths::<1>")]
        start: f32,
        #[serde(default = "tenths::<5>")]
        end: f32,
        #[serde(default = "one")]
        length: f32,
    },
    /// An outline of (radius, height) points, listed from the bottom up, turned about Y.
    Lathe {
        outline: Vec<Vec2>,
        #[serde(default = "count::<48>")]
        sides: u32,
    },
    /// A faceted boulder about 1 across.
    Rock {
        #[serde(default)]
        seed: u32,
    },
    /// A heap of `count` boulders about 1 across and 1 high, on the ground.
    Crag {
        #[serde(default)]
        seed: u32,
        #[serde(default = "count::<12>")]
        count: u32,
    },
    /// A square of side 1 that faces the camera.
    Billboard,
    /// A stack of squares that faces the camera, drawn back to front.
    Slices {
        #[serde(default = "count::<10>")]
        count: u32,
        #[serde(default = "tenths::<1>")]
        gap: f32,
        #[serde(default = "one")]
        size: f32,
    },
    Particles(Emitter),
    /// The scene of a glTF, FBX or OBJ file, in its own units with Y up.
    #[serde(alias = "Gltf")]
    Model(String),
}

fn count<const N: u32>() -> u32 {
    N
}

fn tenths<const N: u32>() -> f32 {
    N as f32 / 10.0
}

impl Mesh {
    /// The geometry alone of what `load` gives.
    pub fn build(&self, scene_file: &Location) -> Result<Geometry, Problem> {
        Ok(Arc::try_unwrap(self.load(scene_file)?)
            .map_or_else(|shared| shared.geometry.clone(), |model| model.geometry))
    }

    /// Particles are as at time 0, with bounds that hold at every time.
    pub fn load(&self, scene_file: &Location) -> Result<Arc<Model>, Problem> {
        self.check().map_err(|problem| problem.seen_from(scene_file))?;
        let shape = match *self {
            Mesh::Plane => shapes::grid(1),
            Mesh::Grid { cells } => shapes::grid(cells),
            Mesh::Cube => shapes::cube(),
            Mesh::Sphere => shapes::sphere(64),
            Mesh::Cylinder => shapes::lathe(&[[0.0, -0.5], [0.5, -0.5], [0.5, 0.5], [0.0, 0.5]].map(Vec2::from), 64),
            Mesh::Torus => shapes::torus(),
            Mesh::Cone { start, end, length } => shapes::cone(start, end, length),
            Mesh::Lathe { ref outline, sides } => shapes::lathe(outline, sides),
            Mesh::Rock { seed } => shapes::rock(seed),
            Mesh::Crag { seed, count } => shapes::crag(seed, count),
            Mesh::Billboard => shapes::slices(1, 0.0, 1.0),
            Mesh::Slices { count, gap, size } => shapes::slices(count, gap, size),
            Mesh::Particles(ref emitter) => emitter.geometry(0.0, Vec3::Z * 1e3),
            #[cfg(feature = "gpu")]
            Mesh::Model(ref path) => return model::load(&scene_file.join(path)),
            #[cfg(not(feature = "gpu"))]
            Mesh::Model(_) => return Err(Problem::error("reading a model needs the feature `gpu`").in_file(scene_file)),
        };
        Ok(Arc::new(shape.with_mean_tangents().into()))
    }

    /// The files that `load` reads, and the images that its materials name.
    #[cfg(feature = "gpu")]
    pub fn files(&self, scene_file: &Location) -> Vec<Location> {
        let Mesh::Model(path) = self else { return Vec::new() };
        model::files(&scene_file.join(path))
    }

    /// Whether it is of a kind whose vertices have corners, and so turn to the camera.
    pub fn faces_camera(&self) -> bool {
        matches!(self, Mesh::Billboard | Mesh::Slices { .. } | Mesh::Particles(_))
    }

    /// The particles at `time`, farthest from `eye` first, in as many vertices as `build` gave. `eye` is in local space.
    pub fn animate(&self, time: f32, eye: Vec3) -> Option<Geometry> {
        let Mesh::Particles(emitter) = self else { return None };
        Some(emitter.geometry(time, eye))
    }

    /// About how many triangles its settings ask for. Meshes without such a setting are shared or on disk, and count as 0.
    pub(super) fn asked_triangles(&self) -> u64 {
        const IN_A_BOULDER: u64 = 200;
        match *self {
            Mesh::Grid { cells } => 2 * u64::from(cells).pow(2),
            Mesh::Lathe { ref outline, sides } => 2 * outline.len() as u64 * u64::from(sides),
            Mesh::Crag { count, .. } => IN_A_BOULDER * u64::from(count),
            Mesh::Slices { count, .. } | Mesh::Particles(Emitter { count, .. }) => 2 * u64::from(count),
            _ => 0,
        }
    }

    pub(super) fn check(&self) -> Checked {
        match *self {
            Mesh::Grid { cells } => between("cells", cells, 1..=MAX_CELLS),
            Mesh::Cone { start, end, length } => {
                not_negative("start", &[start])?;
                not_negative("end", &[end])?;
                positive("length", length)
            }
            Mesh::Lathe { ref outline, sides } => {
                require((2..=1024).contains(&outline.len()), "outline", "needs from 2 to 1024 points")?;
                finite("outline", bytemuck::cast_slice(outline))?;
                require(outline.iter().all(|point| point.x >= 0.0), "outline", "has a negative radius")?;
                require(outline.windows(2).all(|pair| pair[0] != pair[1]), "outline", "has a point twice in a row")?;
                between("sides", sides, 3..=1024)
            }
            Mesh::Slices { count, gap, size } => {
                between("count", count, 1..=MAX_SLICES)?;
                not_negative("gap", &[gap])?;
                positive("size", size)
            }
            Mesh::Crag { count, .. } => between("count", count, 1..=1024),
            Mesh::Particles(ref emitter) => emitter.check(),
            _ => Ok(()),
        }
    }
}

/// The meshes of one scene, each built once however many objects have it.
#[derive(Default)]
pub struct Meshes(FxHashMap<String, Result<Arc<Model>, Problem>>);

impl Meshes {
    pub fn get(&mut self, mesh: &Mesh, scene_file: &Location) -> Result<&Model, &Problem> {
        self.0.entry(ron_text::inline(mesh)).or_insert_with(|| mesh.load(scene_file)).as_deref()
    }

    /// What `get` has given for it, if it has been asked.
    pub fn known(&self, mesh: &Mesh) -> Option<Result<&Model, &Problem>> {
        self.0.get(&ron_text::inline(mesh)).map(Result::as_deref)
    }
}
