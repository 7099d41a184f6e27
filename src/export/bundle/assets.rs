//! The images and meshes of an export, each decoded or built once, and the names of their files.

use crate::base::{Location, Name, OrderedMap, Problem, ron_text};
use crate::export::formats::picture_extension;
use crate::scene::{Geometry, Image, Mesh, Model, Object, PixelFormat, Reading};
use crate::wgsl::Namer;
use glam::Vec3;
use rustc_hash::FxHashMap;

/// The effect's own files lie beside its shader, and those of the rest of the scene in a folder.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Effect,
    Scenery,
}

impl Owner {
    fn path(self, stem: &str, name: &str) -> String {
        match self {
            Owner::Effect => format!("{stem}.{name}"),
            Owner::Scenery => format!("{stem}.scene/{name}"),
        }
    }

    /// The one file that holds all its meshes.
    pub fn mesh_path(self, stem: &str) -> String {
        self.path(stem, "mesh.glb")
    }
}

pub struct AssetName {
    pub owner: Owner,
    /// No other asset has it.
    pub identifier: Name,
    extension: &'static str,
}

impl AssetName {
    /// From the folder of an export whose files are named after `stem`.
    pub fn path(&self, stem: &str) -> String {
        self.path_as(stem, self.extension)
    }

    /// That of the same asset in another format.
    pub fn path_as(&self, stem: &str, extension: &str) -> String {
        self.owner.path(stem, &format!("{}.{extension}", self.identifier))
    }
}

/// What one of an export's files holds.
pub enum Asset<'a> {
    Shader(&'a str),
    Meshes(&'a [MeshAsset]),
    Image(&'a ImageAsset),
}

pub struct ImageAsset {
    pub name: AssetName,
    pub image: Image,
    pub is_volume: bool,
    /// Whether its red, green and blue are a colour rather than data.
    pub is_color: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageId(usize);

/// One slot of a mesh.
pub struct MeshAsset {
    pub geometry: Geometry,
    /// The corners of the box around the whole mesh.
    pub min: Vec3,
    pub max: Vec3,
    pub faces_camera: bool,
}

#[derive(Clone, Copy)]
pub struct MeshId {
    pub owner: Owner,
    /// Among its owner's meshes.
    pub index: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    owner: Owner,
    /// As the scene's file has it.
    text: String,
    slot: usize,
    is_mirrored: bool,
}

#[derive(Default)]
pub struct Assets {
    images: Vec<ImageAsset>,
    meshes: OrderedMap<Owner, Vec<MeshAsset>>,
    namer: Namer,
    known_images: FxHashMap<(Location, Reading), ImageId>,
    known_meshes: FxHashMap<MeshKey, MeshId>,
}

impl Assets {
    pub fn image(&self, id: ImageId) -> &ImageAsset {
        &self.images[id.0]
    }

    pub fn images(&self) -> &[ImageAsset] {
        &self.images
    }

    pub fn mesh(&self, id: MeshId) -> &MeshAsset {
        &self.meshes[&id.owner][id.index]
    }

    /// The meshes and then the images, each with its path.
    pub fn files(&self, stem: &str) -> impl Iterator<Item = (String, Asset<'_>)> {
        let meshes = self.meshes.iter().map(|(owner, meshes)| (owner.mesh_path(stem), Asset::Meshes(meshes)));
        meshes.chain(self.images.iter().map(|image| (image.name.path(stem), Asset::Image(image))))
    }

    /// Only the letters and digits of `title` reach the name.
    pub fn new_name(&mut self, owner: Owner, title: &str, extension: &'static str) -> AssetName {
        AssetName { owner, identifier: self.namer.name(title), extension }
    }

    pub fn load_image(&mut self, owner: Owner, file: &Location, reading: Reading) -> Result<ImageId, Problem> {
        let key = (file.clone(), reading);
        if let Some(known) = self.known_images.get(&key) {
            return Ok(*known);
        }
        let id = self.add_image(owner, &file.stem(), reading.load(file)?, reading.is_volume());
        self.images[id.0].is_color = !matches!(reading, Reading::Texture { is_color: false, .. });
        self.known_images.insert(key, id);
        Ok(id)
    }

    pub fn add_image(&mut self, owner: Owner, title: &str, image: Image, is_volume: bool) -> ImageId {
        let name = self.new_name(owner, title, picture_extension(&image));
        self.images.push(ImageAsset { name, image, is_volume, is_color: true });
        ImageId(self.images.len() - 1)
    }

    /// A copy of an image with the same values in another format.
    pub fn add_converted(&mut self, id: ImageId, format: PixelFormat) -> ImageId {
        let ImageAsset { name, image, is_volume, is_color } = self.image(id);
        let (owner, title, is_color) = (name.owner, name.identifier.clone(), *is_color);
        let copy = self.add_image(owner, &title, image.converted(format), *is_volume);
        self.images[copy.0].is_color = is_color;
        copy
    }

    /// A texture whose alpha does not multiply its colour.
    pub fn add_data_image(&mut self, owner: Owner, title: &str, image: Image) -> ImageId {
        let id = self.add_image(owner, title, image, false);
        self.images[id.0].is_color = false;
        id
    }

    /// Particles are as at time 0, sorted for a camera at `eye`.
    pub fn add_mesh(&mut self, owner: Owner, object: &Object, model: &Model, slot: usize, eye: Vec3) -> MeshId {
        let key = MeshKey {
            owner,
            text: ron_text::inline(&(&object.mesh, &object.animation)),
            slot,
            is_mirrored: object.is_mirrored(),
        };
        if let Some(known) = self.known_meshes.get(&key)
            && !matches!(object.mesh, Mesh::Particles(_))
        {
            return *known;
        }
        let local_eye = object.world_from_local(0.0).inverse().transform_point3(eye);
        let whole = model.geometry_at(object.animation.as_deref(), 0.0);
        let (min, max) = whole.bounds();
        let geometry = match object.mesh.animate(0.0, local_eye) {
            Some(particles) => particles,
            None if model.slots.len() == 1 => whole.into_owned(),
            None => whole.part(model.slots[slot].indices.clone()),
        };
        let geometry = geometry.wound_for(key.is_mirrored);
        let meshes = self.meshes.entry(owner).or_default();
        let id = MeshId { owner, index: meshes.len() };
        meshes.push(MeshAsset { min, max, faces_camera: geometry.faces_camera(), geometry });
        self.known_meshes.insert(key, id);
        id
    }
}
