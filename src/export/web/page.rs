//! Fills in `shaders/web/page.html`.

use super::embed::EmbeddedFile;
use crate::base::{OrderedMap, Problem, Problems};
use crate::codegen::VertexAttribute;
use crate::compile::Program;
use crate::export::bundle::{Bundle, BundleOptions};
use crate::export::exporter::{Exporter, Output, OutputFile, Request, TargetInfo};
use crate::export::manifest::Manifest;
use crate::wgsl::expand;
use serde::Serialize;

/// A browser cannot hold a much longer string.
const MAX_PAGE_BYTES: usize = 256 << 20;
/// The files inside are not named after the page, so that it is the same wherever it is written.
const STEM: &str = "effect";
const SHADER: &str = "effect.wgsl";

const TEMPLATE: &str = include_str!("../../../shaders/web/page.html");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 10] = [
    include_str!("../../../shaders/web/matrix.js"),
    include_str!("../../../shaders/web/camera.js"),
    include_str!("../../../shaders/web/particles.js"),
    include_str!("../../../shaders/web/resources.js"),
    include_str!("../../../shaders/web/layer.js"),
    include_str!("../../../shaders/web/renderer.js"),
    include_str!("../../../shaders/web/settings.js"),
    include_str!("../../../shaders/web/backlog.js"),
    include_str!("../../../shaders/web/controls.js"),
    include_str!("../../../shaders/web/main.js"),
];

/// What `shaders/web/main.js` reads.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData<'a> {
    manifest: Manifest,
    files: OrderedMap<String, EmbeddedFile<'a>>,
    vertex_layout: VertexLayout,
}

/// In bytes.
#[derive(Serialize)]
struct VertexLayout {
    stride: usize,
    offsets: OrderedMap<&'static str, usize>,
}

pub(in crate::export) struct Page;

impl Exporter for Page {
    fn info(&self) -> TargetInfo {
        TargetInfo {
            name: "html",
            label: "Web page",
            summary: "One file that shows the effect in a browser, with controls",
            extension: Some("html"),
            is_self_contained: true,
            takes_effect_only: false,
        }
    }

    fn could_choose(&self, _stem: &str, _name: &str) -> bool {
        false
    }

    fn can_reduce(&self, _: &Program) -> bool {
        true
    }

    fn export(&self, request: &Request) -> Result<Output, Problems> {
        let bundle = Bundle::new(
            request,
            BundleOptions { with_scenery: true, multisampled: false, with_bake: true, with_environment: true },
        )?;
        let page = page(&bundle).map_err(|problem| problem.in_file(&request.project.file))?;
        Ok(bundle.into_output(vec![OutputFile::new(request.file_name, page)]))
    }
}

fn page(bundle: &Bundle) -> Result<String, Problem> {
    let effect = &bundle.effect().compiled;
    let mut files: OrderedMap<_, _> =
        bundle.files(STEM).into_iter().map(|(path, asset)| (path, asset.into())).collect();
    files.insert(SHADER.into(), EmbeddedFile::Code(&effect.shader.text));
    let offsets = VertexAttribute::ALL.iter().map(|attribute| (attribute.name(), attribute.offset()));
    let vertex_layout = VertexLayout { stride: VertexAttribute::STRIDE, offsets: offsets.collect() };
    let data = PageData { manifest: Manifest::new(bundle, STEM, SHADER), files, vertex_layout };
    // A `Value` holds 64-bit floats, so JavaScript is given each 32-bit one exactly, not its shortest decimal.
    let data = serde_json::to_value(data).expect("every key is text");
    // With no `<` in it, nothing that a user wrote can end the element that holds it.
    let data = data.to_string().replace('<', "\\u003c");
    if data.len() > MAX_PAGE_BYTES {
        let message = format!("the page would be larger than the limit of {} MB", MAX_PAGE_BYTES >> 20);
        return Err(Problem::error(message).with_help("use smaller textures and meshes"));
    }
    let title = effect.program.name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let lines = SCRIPTS.iter().flat_map(|script| script.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.flat_map(|line| [line, "\n"]).collect();
    Ok(expand(TEMPLATE, |_| false, &[("title", &title), ("data", &data), ("script", &script)]))
}
