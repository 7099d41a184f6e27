//! The graph's mesh as OBJ, which Unity imports with no package.

use crate::scene::Geometry;
use glam::Vec3;

/// Slices are listed back to front, so Unity must not reorder triangles.
pub(super) const IMPORTER: &str = "ModelImporter:
  serializedVersion: 22200
  internalIDToNameTable: []
  externalObjects: {}
  materials:
    materialImportMode: 0
  meshes:
    globalScale: 1
    weldVertices: 0
    meshOptimizationFlags: 0
    useFileScale: 1
  tangentSpace:
    normalImportMode: 0
    tangentImportMode: 3
";

/// A mesh that faces the camera is written as a camera on its +Z axis sees it.
pub(super) fn obj(name: &str, geometry: &Geometry) -> String {
    // Unity negates an OBJ file's X, and its Z is the opposite of ours. Adding 0 turns -0 into 0.
    let turned = |v: Vec3| format!("{} {} {}", 0.0 - v.x, v.y + 0.0, 0.0 - v.z);
    let mut text = format!("# Exported by Fogwire.\no {name}\n");
    for vertex in &geometry.vertices {
        let position = turned(Vec3::from(vertex.position) + Vec3::from(vertex.corner));
        let normal = turned(Vec3::from(vertex.normal).normalize_or(Vec3::Z));
        text += &format!("v {position}\nvt {} {}\nvn {normal}\n", vertex.uv[0], 1.0 - vertex.uv[1]);
    }
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| index + 1);
        text += &format!("f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}\n");
    }
    text
}
