//! Writes meshes as binary glTF.

use super::mesh::mesh_attributes;
use crate::codegen::VertexAttribute;
use crate::scene::Geometry;
use glam::Vec3;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::mesh::{Mode, Primitive};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Mesh, Node, Root, Scene};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// One glTF mesh for each, with its vertices interleaved as [`VertexAttribute`] says.
pub fn glb<'a>(geometries: impl IntoIterator<Item = &'a Geometry>) -> Vec<u8> {
    let mut document = Document::default();
    let nodes = geometries.into_iter().map(|geometry| document.add_mesh(geometry)).collect();
    let Document { mut root, binary } = document;
    root.asset.generator = Some("Fogwire".into());
    root.scene = Some(root.push(Scene { nodes, name: None, extensions: None, extras: None }));
    root.push(Buffer { byte_length: binary.len().into(), uri: None, name: None, extensions: None, extras: None });
    // `to_vec` works out the length.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = root.to_vec().expect("every key is text");
    gltf::Glb { header, json: json.into(), bin: Some(binary.into()) }.to_vec().expect("writing to memory cannot fail")
}

#[derive(Default)]
struct Document {
    root: Root,
    /// The contents of its one buffer.
    binary: Vec<u8>,
}

impl Document {
    fn add_mesh(&mut self, geometry: &Geometry) -> Index<Node> {
        let vertices = self.add_view(bytemuck::cast_slice(&geometry.vertices), Target::ArrayBuffer);
        let indices = self.add_view(bytemuck::cast_slice(&geometry.indices), Target::ElementArrayBuffer);
        let mut attributes = BTreeMap::new();
        for attribute in mesh_attributes(geometry.faces_camera()) {
            let semantic = Deserialize::deserialize(Value::from(attribute.gltf_semantic())).expect("a name is text");
            attributes.insert(semantic, self.root.push(attribute_accessor(vertices, attribute, geometry)));
        }
        let primitive = Primitive {
            attributes,
            indices: Some(self.root.push(accessor(indices, geometry.indices.len(), ComponentType::U32, Type::Scalar))),
            mode: Valid(Mode::Triangles),
            material: None,
            targets: None,
            extensions: None,
            extras: None,
        };
        let mesh = Mesh { primitives: vec![primitive], weights: None, name: None, extensions: None, extras: None };
        let mesh = self.root.push(mesh);
        self.root.push(Node { mesh: Some(mesh), ..Node::default() })
    }

    fn add_view(&mut self, bytes: &[u8], target: Target) -> Index<View> {
        let view = View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: (target == Target::ArrayBuffer).then_some(Stride(VertexAttribute::STRIDE)),
            target: Some(Valid(target)),
            name: None,
            extensions: None,
            extras: None,
        };
        self.binary.extend_from_slice(bytes);
        self.root.push(view)
    }
}

fn attribute_accessor(view: Index<View>, attribute: VertexAttribute, geometry: &Geometry) -> Accessor {
    let ty = match attribute.components() {
        2 => Type::Vec2,
        3 => Type::Vec3,
        _ => Type::Vec4,
    };
    let mut accessor = accessor(view, geometry.vertices.len(), ComponentType::F32, ty);
    accessor.byte_offset = Some(attribute.offset().into());
    if attribute == VertexAttribute::Position {
        let positions = || geometry.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        accessor.min = Some(json!(positions().reduce(Vec3::min)));
        accessor.max = Some(json!(positions().reduce(Vec3::max)));
    }
    accessor
}

fn accessor(view: Index<View>, count: usize, component_type: ComponentType, ty: Type) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component_type)),
        type_: Valid(ty),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}
