//! Writes meshes as binary glTF.

use crate::codegen::VertexAttribute;
use crate::scene::{Geometry, Vertex};
use glam::Vec3;
use serde_json::{Map, Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// One glTF mesh for each, with its vertices interleaved as they are in [`Vertex`].
pub fn glb(geometries: &[Geometry]) -> Vec<u8> {
    let (mut binary, mut views, mut accessors, mut meshes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for geometry in geometries {
        let mut add_view = |bytes: &[u8], mut view: Value| {
            (view["buffer"], view["byteOffset"], view["byteLength"]) =
                (0.into(), binary.len().into(), bytes.len().into());
            binary.extend_from_slice(bytes);
            views.push(view);
            views.len() - 1
        };
        let vertices = add_view(
            bytemuck::cast_slice(&geometry.vertices),
            json!({"target": ARRAY_BUFFER, "byteStride": size_of::<Vertex>()}),
        );
        let indices = add_view(bytemuck::cast_slice(&geometry.indices), json!({"target": ELEMENT_ARRAY_BUFFER}));

        // glTF allows no zero normal, so a mesh that faces the camera has corners in place of normals.
        let absent = if geometry.faces_camera() { VertexAttribute::Normal } else { VertexAttribute::Corner };
        let mut attributes = Map::new();
        for attribute in VertexAttribute::ALL {
            let mut accessor = json!({
                "bufferView": vertices, "byteOffset": attribute.offset(), "componentType": FLOAT,
                "type": format!("VEC{}", attribute.components()), "count": geometry.vertices.len(),
            });
            if attribute == VertexAttribute::Position {
                let positions = || geometry.vertices.iter().map(|vertex| Vec3::from(vertex.position));
                accessor["min"] = json!(positions().reduce(Vec3::min));
                accessor["max"] = json!(positions().reduce(Vec3::max));
            }
            if attribute != absent {
                attributes.insert(attribute.gltf_semantic().into(), accessors.len().into());
                accessors.push(accessor);
            }
        }
        meshes.push(json!({"primitives": [{"attributes": attributes, "indices": accessors.len()}]}));
        let count = geometry.indices.len();
        accessors.push(json!({"bufferView": indices, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": count}));
    }
    let document = json!({
        "asset": {"version": "2.0", "generator": "Fogwire"},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(0..meshes.len())}],
        "nodes": Vec::from_iter((0..meshes.len()).map(|mesh| json!({"mesh": mesh}))),
        "meshes": meshes,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": binary.len()}],
    });
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let file = gltf::Glb { header, json: document.to_string().into_bytes().into(), bin: Some(binary.into()) };
    file.to_vec().expect("writing to memory cannot fail")
}
