//! A manifest and what it names, as files on disk.

use super::root::Manifest;
use crate::base::Problem;
use crate::export::bundle::{Asset, Bundle, ImageAsset};
use crate::export::exporter::{OutputFile, Request, is_identifier_with};
use crate::export::formats::{glb, json_text, ktx2, picture};

/// The manifest, and every file that it names but the effect's own shader.
pub fn files(manifest: &Manifest, bundle: &Bundle, request: &Request) -> Result<Vec<OutputFile>, Problem> {
    let mut files = vec![OutputFile::new(format!("{}.json", request.stem), json_text(manifest))];
    for (name, asset) in bundle.files(request.stem) {
        match asset {
            Asset::Shader(text) => files.push(OutputFile::new(name, text)),
            Asset::Meshes(meshes) => files.push(OutputFile::new(name, glb(meshes.iter().map(|mesh| &mesh.geometry)))),
            Asset::Image(asset) => files.extend(image_files(asset, request)?),
        }
    }
    Ok(files)
}

/// An image as KTX2 with its mipmaps, and as a picture.
pub fn image_files(asset: &ImageAsset, request: &Request) -> Result<[OutputFile; 2], Problem> {
    let picture = picture(&asset.image, asset.is_color).map_err(|problem| problem.in_file(&request.project.file))?;
    Ok([
        OutputFile::new(asset.name.path_as(request.stem, "ktx2"), ktx2(&asset.image, asset.is_volume)),
        OutputFile::new(asset.name.path(request.stem), picture),
    ])
}

/// Whether [`files`] could give this name.
pub fn could_choose(stem: &str, name: &str) -> bool {
    let Some(ending) = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.')) else { return false };
    match ending.strip_prefix("scene/") {
        Some(inner) => inner == "mesh.glb" || is_identifier_with(inner, &["wgsl", "png", "exr", "ktx2"]),
        None => {
            matches!(ending, "json" | "mesh.glb")
                || is_enlarger(ending)
                || is_identifier_with(ending, &["png", "exr", "ktx2"])
        }
    }
}

/// A number follows the name if an image has taken it.
fn is_enlarger(ending: &str) -> bool {
    ending.starts_with("enlarge") && is_identifier_with(ending, &["wgsl"])
}
