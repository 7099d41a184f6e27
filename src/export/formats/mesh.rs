//! What the formats of meshes share, and the plainest of them.

use crate::codegen::VertexAttribute;
use crate::scene::Geometry;

/// Those that a mesh has. One that faces the camera has corners in place of normals, since glTF allows no zero normal.
pub fn mesh_attributes(faces_camera: bool) -> impl Iterator<Item = VertexAttribute> {
    let absent: &[_] =
        if faces_camera { &[VertexAttribute::Normal] } else { &[VertexAttribute::Corner, VertexAttribute::Particle] };
    VertexAttribute::ALL.into_iter().filter(|attribute| !absent.contains(attribute))
}

/// The number of vertices as a `u32`, the vertices, and the indices.
pub fn raw_mesh(Geometry { vertices, indices }: &Geometry) -> Vec<u8> {
    let count = (vertices.len() as u32).to_le_bytes();
    [&count, bytemuck::cast_slice(vertices), bytemuck::cast_slice(indices)].concat()
}
