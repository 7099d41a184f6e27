//! Writes a mesh as an `ArrayMesh`, which Godot loads without an import and which can hold the corners of sprites.

use super::resource::{Properties, ResourceFile, constructed};
use crate::scene::Geometry;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

/// Positions, normals, tangents, colours, both UVs and indices, in version 2 of the layout.
const FORMAT: u64 = 0b11_1111 | 1 << 12 | 1 << 35;
/// A sprite's corner as three floats in `CUSTOM0`; its age, random number and tangent as four in `CUSTOM1`.
const CORNER_FORMAT: u64 = 1 << 6 | 6 << 13 | 1 << 7 | 7 << 16;
const TRIANGLES: u32 = 3;

pub fn array_mesh(geometry: &Geometry, is_mirrored: bool) -> String {
    let faces_camera = geometry.faces_camera();
    let mut positions: Vec<u8> = Vec::new();
    let mut normals: Vec<u8> = Vec::new();
    let mut attributes = Vec::new();
    for vertex in &geometry.vertices {
        positions.extend(bytemuck::bytes_of(&vertex.position));
        normals
            .extend(bytemuck::bytes_of(&[quantized(octahedral(vertex.normal.into())), tangent(vertex.tangent.into())]));
        attributes.extend(vertex.color.map(|channel| (channel * 255.0).round() as u8));
        attributes.extend(bytemuck::bytes_of(&[vertex.uv, vertex.uv2]));
        if faces_camera {
            attributes.extend(bytemuck::bytes_of(&vertex.corner));
            attributes.extend(bytemuck::bytes_of(&[vertex.particle, [vertex.tangent[0], vertex.tangent[1]]]));
        }
    }

    // Godot's front faces are clockwise, and it turns those of a mirrored object round by itself.
    let mut indices = geometry.indices.clone();
    if !is_mirrored {
        indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
    }
    let index_size = if geometry.vertices.len() <= 1 << 16 { 2 } else { 4 };
    let index_bytes: Vec<u8> =
        indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(index_size)).collect();

    let bytes = |bytes: &[u8]| format!("PackedByteArray(\"{}\")", BASE64_STANDARD.encode(bytes));
    let (low, high) = geometry.bounds();
    let fields = [
        ("aabb", constructed("AABB", [low.to_array(), (high - low).to_array()].as_flattened())),
        ("attribute_data", bytes(&attributes)),
        ("format", (if faces_camera { FORMAT | CORNER_FORMAT } else { FORMAT }).to_string()),
        ("index_count", indices.len().to_string()),
        ("index_data", bytes(&index_bytes)),
        ("primitive", TRIANGLES.to_string()),
        ("vertex_count", geometry.vertices.len().to_string()),
        ("vertex_data", bytes(&[positions, normals].concat())),
    ];
    let fields = fields.map(|(name, value)| format!("\"{name}\": {value}")).join(",\n");
    let properties = Properties::default().with("_surfaces", format!("[{{\n{fields}\n}}]"));
    ResourceFile::default().resource_text("ArrayMesh", properties)
}

/// A direction as a point of an unfolded octahedron. A zero normal becomes +Z.
fn octahedral(normal: Vec3) -> Vec2 {
    let normal = normal.normalize_or(Vec3::Z);
    let point = normal / normal.abs().element_sum();
    let flat = if point.z >= 0.0 { point.xy() } else { (Vec2::ONE - point.yx().abs()) * point.xy().signum() };
    flat * 0.5 + 0.5
}

/// The bitangent's side chooses the upper or the lower half of `y`.
fn tangent(tangent: Vec4) -> [u16; 2] {
    let point = octahedral(tangent.truncate());
    let y = 0.5 + 0.5 * point.y.max(1.0 / 32767.0) * tangent.w.signum();
    match quantized(point.with_y(y)) {
        // That marks a compressed mesh, and this is the same direction.
        [0, u16::MAX] => [u16::MAX; 2],
        other => other,
    }
}

fn quantized(point: Vec2) -> [u16; 2] {
    point.to_array().map(|share| (share * 65535.0).round() as u16)
}
