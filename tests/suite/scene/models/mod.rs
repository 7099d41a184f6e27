//! Models' materials, tangents and clips, in each format.

mod blender;
mod clips;
mod compressed;
mod fbx;
mod materials;
mod obj;
mod tangents;

use base64::Engine;
use fogwire::base::{Location, Problem};
use fogwire::scene::{Image, Mesh, Model, SlotTexture, Vertex};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

pub use {clips::limb, fbx::LIMB as FBX, obj::SQUARE as OBJ};

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

pub fn load(file: &Path) -> Result<Arc<Model>, Problem> {
    Mesh::Model(file.to_str().unwrap().into()).load(&Location::new("scene.ron"))
}

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// One row of texels.
fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap();
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// As stored, with no change from sRGB.
fn texels(texture: &Option<SlotTexture>) -> Vec<[u8; 4]> {
    Image::load_texture(&texture.as_ref().unwrap().image, false).unwrap().mips[0].as_chunks().0.to_vec()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

fn positions(vertices: &[Vertex]) -> Vec<f32> {
    vertices.iter().flat_map(|vertex| vertex.position).collect()
}

fn warnings(model: &Model) -> String {
    model.warnings.iter().map(|warning| format!("{}\n", warning.message)).collect()
}

/// A glTF file being put together.
pub struct Gltf(pub Value);

impl Gltf {
    /// One node with one primitive, which has these positions.
    fn new(positions: &[f32]) -> Gltf {
        let mut file = Gltf(json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}}]}], "accessors": [], "bufferViews": [], "buffers": [],
        }));
        file.attribute("POSITION", "VEC3", positions);
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
        self.push("bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()}))
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "count": count, "type": kind}))
    }

    fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        self.accessor(kind, 5126, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, numbers).into();
    }

    fn load(&self) -> Result<Arc<Model>, Problem> {
        load(&folder_with(&[("a.gltf", self.0.to_string().as_bytes())]).path().join("a.gltf"))
    }
}
