//! The files inside a page. Pixels and vertices go in as the GPU takes them, so the viewer needs no decoder but the
//! browser's inflate.

use crate::export::bundle::Asset;
use crate::export::manifest::Texture;
use base64::Engine;
use rayon::prelude::*;
use serde::Serialize;

/// `EmbeddedFile` of `shaders/web/types.d.ts`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum EmbeddedFile<'a> {
    Code(&'a str),
    Meshes(Vec<EmbeddedMesh>),
    Image { descriptor: Texture, mips: Vec<String> },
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
                descriptor: asset.into(),
                mips: asset.image.mips.par_iter().map(|mip| deflated(mip)).collect(),
            },
        }
    }
}

fn deflated(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(crate::export::formats::deflated(bytes))
}
