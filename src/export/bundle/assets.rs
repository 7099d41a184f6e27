//! The files that a manifest names, decoded and each under one name.

use crate::base::{Filter, Location, OrderedMap, Problem, Value, Wrap, ron_text};
use crate::export::formats::picture_extension;
use crate::scene::{Geometry, Image, Mesh, Object, PixelFormat, Reading};
use crate::wgsl::Namer;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

pub enum Asset {
    Shader(String),
    Meshes(Vec<Geometry>),
    Texture(Image),
    Volume(Image),
}

/// The effect's own files lie beside its shader, and those of the rest of the scene in a folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Effect,
    Scenery,
}

/// A mesh in one of the export's files.
#[derive(Clone)]
pub struct PlacedMesh {
    /// Its file, its index there and its bounds.
    pub described: Json,
    pub bounds: (glam::Vec3, glam::Vec3),
    pub faces_camera: bool,
}

#[derive(Default)]
pub struct Assets {
    /// By the path from the manifest.
    pub files: OrderedMap<String, Asset>,
    stem: String,
    namer: Namer,
    images: FxHashMap<(Location, Reading), Json>,
    /// By the mesh's text, and whether it is mirrored.
    meshes: FxHashMap<(Owner, String, bool), PlacedMesh>,
}

impl Assets {
    pub fn new(stem: &str) -> Assets {
        Assets { stem: stem.to_owned(), ..Assets::default() }
    }

    /// Gives the file's path. Only the letters and digits of `title` reach it.
    pub fn add(&mut self, owner: Owner, title: &str, extension: &str, asset: Asset) -> String {
        let name = self.namer.name(title);
        let path = self.path(owner, &format!("{name}.{extension}"));
        self.files.insert(path.clone(), asset);
        path
    }

    fn path(&self, owner: Owner, name: &str) -> String {
        format!("{}.{}{name}", self.stem, if owner == Owner::Scenery { "scene/" } else { "" })
    }

    /// The manifest's value for the binding of a texture or volume.
    pub fn image(&mut self, owner: Owner, file: &Location, value: &Value) -> Result<Json, Problem> {
        let reading = Reading::of(value);
        let key = (file.clone(), reading);
        if let Some(known) = self.images.get(&key) {
            return Ok(known.clone());
        }
        let described = self.add_image(owner, &file.stem(), reading.load(file)?, reading.is_volume());
        self.images.insert(key, described.clone());
        Ok(described)
    }

    pub fn add_image(&mut self, owner: Owner, title: &str, image: Image, is_volume: bool) -> Json {
        let color_space = if image.format == PixelFormat::Rgba8Srgb { "srgb" } else { "linear" };
        let (size, mip_levels, extension) = (image.size, image.mips.len(), picture_extension(&image));
        let asset = if is_volume { Asset::Volume(image) } else { Asset::Texture(image) };
        let file = self.add(owner, title, extension, asset);
        json!({"file": file, "color_space": color_space, "size": size, "mip_levels": mip_levels})
    }

    /// Particles are as at time 0, sorted for a camera at `eye`.
    pub fn mesh(
        &mut self,
        owner: Owner,
        object: &Object,
        scene_file: &Location,
        eye: glam::Vec3,
    ) -> Result<PlacedMesh, Problem> {
        let key = (owner, ron_text::inline(&object.mesh), object.is_mirrored());
        if let Some(known) = self.meshes.get(&key).filter(|_| !matches!(object.mesh, Mesh::Particles(_))) {
            return Ok(known.clone());
        }
        let particles = object.mesh.animate(0.0, object.world_from_local(0.0).inverse().transform_point3(eye));
        let geometry = particles.map_or_else(|| object.mesh.build(scene_file), Ok)?.wound_for(object.is_mirrored());
        let (bounds, faces_camera) = (geometry.bounds(), geometry.faces_camera());
        let file = self.path(owner, "mesh.glb");
        let Asset::Meshes(meshes) = self.files.entry(file.clone()).or_insert(Asset::Meshes(Vec::new())) else {
            unreachable!("only meshes have this extension")
        };
        let described = json!({"file": file, "index": meshes.len(), "min": bounds.0, "max": bounds.1});
        meshes.push(geometry);
        let placed = PlacedMesh { described, bounds, faces_camera };
        self.meshes.insert(key, placed.clone());
        Ok(placed)
    }
}

/// The manifest's value for the sampler of a texture or volume, in WebGPU's words.
pub fn sampler((wrap, filter): (Wrap, Filter)) -> Json {
    let address_mode = match wrap {
        Wrap::Repeat => "repeat",
        Wrap::Clamp => "clamp-to-edge",
        Wrap::Mirror => "mirror-repeat",
    };
    json!({"address_mode": address_mode, "filter": if filter == Filter::Linear { "linear" } else { "nearest" }})
}
