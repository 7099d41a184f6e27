//! The files inside a page. Pixels and vertices go in as the GPU takes them, so the viewer needs no decoder but the
//! browser's inflate.

use crate::export::bundle::Asset;
use crate::scene::PixelFormat;
use base64::Engine;
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;

/// `EmbeddedFile` of `shaders/web/types.d.ts`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum EmbeddedFile<'a> {
    Code(&'a str),
    Meshes(Vec<EmbeddedMesh>),
    Image { format: &'static str, dimension: &'static str, size: [u32; 3], mips: Vec<String> },
}

#[derive(Serialize)]
pub(super) struct EmbeddedMesh {
    vertices: String,
    indices: String,
}

impl<'a> From<Asset<'a>> for EmbeddedFile<'a> {
    fn from(asset: Asset<'a>) -> EmbeddedFile<'a> {
        match asset {
            Asset::Shader(code) => EmbeddedFile::Code(code),
            Asset::Meshes(meshes) => {
                let packed = meshes.par_iter().map(|mesh| EmbeddedMesh {
                    vertices: deflated(bytemuck::cast_slice(&mesh.geometry.vertices)),
                    indices: deflated(bytemuck::cast_slice(&mesh.geometry.indices)),
                });
                EmbeddedFile::Meshes(packed.collect())
            }
            Asset::Image(asset) => EmbeddedFile::Image {
                format: match asset.image.format {
                    PixelFormat::Rgba8Srgb => "rgba8unorm-srgb",
                    PixelFormat::Rgba8 => "rgba8unorm",
                    PixelFormat::Rgba16Float => "rgba16float",
                    PixelFormat::Rgba32Float => "rgba32float",
                },
                dimension: if asset.is_volume { "3d" } else { "2d" },
                size: asset.image.size,
                mips: asset.image.mips.par_iter().map(|mip| deflated(mip)).collect(),
            },
        }
    }
}

fn deflated(bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(2));
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail");
    base64::engine::general_purpose::STANDARD.encode(packed)
}
