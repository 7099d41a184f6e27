//! One HTML file that shows an effect: the viewer of `shaders/web`, a manifest, and every file that it names.

use super::bundle::{Asset, Bundle};
use crate::base::Problem;
use crate::codegen::VertexAttribute;
use crate::scene::PixelFormat;
use crate::wgsl::expand;
use base64::Engine;
use rayon::prelude::*;
use serde_json::{Map, Value as Json, json};
use std::io::Write;

/// A browser cannot hold a much longer string.
const MAX_PAGE_BYTES: usize = 256 << 20;

const PAGE: &str = include_str!("../../shaders/web/page.html");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 7] = [
    include_str!("../../shaders/web/matrix.js"),
    include_str!("../../shaders/web/camera.js"),
    include_str!("../../shaders/web/particles.js"),
    include_str!("../../shaders/web/resources.js"),
    include_str!("../../shaders/web/renderer.js"),
    include_str!("../../shaders/web/controls.js"),
    include_str!("../../shaders/web/main.js"),
];

pub(super) fn page(bundle: &Bundle) -> Result<String, Problem> {
    let mut files: Map<String, Json> =
        bundle.assets.iter().map(|(path, asset)| (path.clone(), embedded(asset))).collect();
    files.insert(format!("{}.wgsl", bundle.stem), json!({"code": bundle.effect.shader.text}));
    let offsets: Map<String, Json> =
        VertexAttribute::ALL.iter().map(|attribute| (attribute.name().into(), attribute.offset().into())).collect();
    let vertex_layout = json!({"stride": VertexAttribute::STRIDE, "offsets": offsets});
    // With no `<` in it, nothing that a user wrote can end the element that holds it.
    let data = json!({"manifest": bundle.manifest, "files": files, "vertexLayout": vertex_layout})
        .to_string()
        .replace('<', "\\u003c");
    if data.len() > MAX_PAGE_BYTES {
        let message = format!("the page would be larger than the limit of {} MB", MAX_PAGE_BYTES >> 20);
        return Err(Problem::error(message).with_help("use smaller textures and meshes"));
    }
    let title = bundle.effect.program.name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.flat_map(|line| [line, "\n"]).collect();
    Ok(expand(PAGE, |_| false, &[("title", &title), ("data", &data), ("script", &script)]))
}

/// Pixels and vertices go in as the GPU takes them, so the viewer needs no decoder but the browser's inflate.
fn embedded(asset: &Asset) -> Json {
    match asset {
        Asset::Shader(code) => json!({"code": code}),
        Asset::Meshes(meshes) => {
            let packed = meshes.par_iter().map(|mesh| {
                let (vertices, indices) = (bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices));
                json!({"vertices": deflated(vertices), "indices": deflated(indices)})
            });
            json!({"meshes": packed.collect::<Vec<_>>()})
        }
        Asset::Texture(image) | Asset::Volume(image) => {
            let format = match image.format {
                PixelFormat::Rgba8Srgb => "rgba8unorm-srgb",
                PixelFormat::Rgba8 => "rgba8unorm",
                PixelFormat::Rgba16Float => "rgba16float",
            };
            let dimension = if matches!(asset, Asset::Volume(_)) { "3d" } else { "2d" };
            let mips: Vec<String> = image.mips.par_iter().map(|mip| deflated(mip)).collect();
            json!({"image": {"format": format, "dimension": dimension, "size": image.size, "mips": mips}})
        }
    }
}

fn deflated(bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(2));
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail");
    base64::engine::general_purpose::STANDARD.encode(packed)
}
