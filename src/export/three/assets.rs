//! The files beside a module: its images, and the mesh that the graph has in its scene.

use crate::base::{Name, Problem, Sampling};
use crate::export::bundle::{Bundle, EffectMesh, ImageId};
use crate::export::exporter::OutputFile;
use crate::export::formats::{deflated, picture, raw_mesh};
use crate::scene::{Emitter, Image, Mesh, PixelFormat};
use glam::Vec3;

/// How the module reads an image's file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// A PNG, whose mipmaps the GPU makes.
    Picture,
    /// Raw texels of every level.
    Mipmaps,
    Volume,
}

pub(super) struct ImageFile {
    pub uniform: Name,
    pub file: OutputFile,
    pub encoding: Encoding,
    pub sampling: Sampling,
    pub is_color: bool,
    pub is_float: bool,
    pub size: [u32; 3],
    pub levels: usize,
}

impl ImageFile {
    pub fn new(
        bundle: &Bundle,
        id: ImageId,
        sampling: Sampling,
        uniform: &Name,
        stem: &str,
    ) -> Result<ImageFile, Problem> {
        let asset = bundle.assets.image(id);
        let image = &asset.image;
        let is_float = image.format.bytes_per_pixel() > 4;
        let encoding = match asset.is_volume {
            true => Encoding::Volume,
            false if is_float || has_own_mipmaps(image) => Encoding::Mipmaps,
            false => Encoding::Picture,
        };
        // Two uniforms may read one image, and each has a file of its own.
        let name = uniform.strip_prefix("u_").unwrap_or(uniform);
        let file = if encoding == Encoding::Picture {
            OutputFile::new(format!("{stem}.{name}.png"), picture(image, asset.is_color)?)
        } else {
            // Many phones cannot filter 32-bit floats.
            let texels = if is_float { &image.converted(PixelFormat::Rgba16Float) } else { image };
            OutputFile::new(format!("{stem}.{name}_texels.bin"), deflated(&texels.mips.concat()))
        };
        Ok(ImageFile {
            uniform: uniform.clone(),
            file,
            encoding,
            sampling,
            is_color: asset.is_color,
            is_float,
            size: image.size,
            levels: image.mips.len(),
        })
    }
}

/// Whether the mipmaps of an 8-bit image may be more than averages: weighed by alpha, or made to keep a cut-out's coverage.
fn has_own_mipmaps(image: &Image) -> bool {
    image.max_anisotropy() == 1 || image.mips[0].chunks(4).any(|texel| texel[3] < u8::MAX)
}

pub(super) struct MeshFile {
    pub file: OutputFile,
    pub bounds: [Vec3; 2],
    pub faces_camera: bool,
    /// With the scene's eye, in the object's space.
    pub particles: Option<(Emitter, Vec3)>,
}

impl MeshFile {
    /// That of the first object with the graph, unless three has a geometry of the same shape.
    pub fn new(bundle: &Bundle, stem: &str) -> Option<MeshFile> {
        let bundled = bundle.objects.iter().min_by_key(|object| !bundle.assets.mesh(object.mesh).faces_camera)?;
        let mesh = bundle.effect_mesh(bundled.index);
        let EffectMesh { object, bounds, .. } = mesh;
        if matches!(object.mesh, Mesh::Plane | Mesh::Cube | Mesh::Sphere | Mesh::Cylinder | Mesh::Torus) {
            return None;
        }
        let geometry = mesh.unmirrored();
        let eye = object.world_from_local(0.0).inverse().transform_point3(bundle.scene.camera.eye);
        Some(MeshFile {
            file: OutputFile::new(format!("{stem}.mesh.bin"), deflated(&raw_mesh(&geometry))),
            bounds,
            faces_camera: geometry.faces_camera(),
            particles: if let Mesh::Particles(emitter) = object.mesh { Some((emitter, eye)) } else { None },
        })
    }
}
