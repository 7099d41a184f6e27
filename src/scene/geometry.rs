//! Triangles ready to upload.

use crate::codegen::VertexAttribute;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3};

/// The most triangles in one mesh.
pub const MAX_TRIANGLES: usize = 4_000_000;

/// Drawn at `world_from_local * position + camera_axes * (corner * scale)`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    /// Zero for a surface that faces the camera.
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    /// Linear RGBA.
    pub color: [f32; 4],
    /// An offset along the camera's right, up and toward-the-viewer.
    pub corner: [f32; 3],
    /// As in glTF: `xyz` is along `u`, and `cross(normal, xyz) * w` points up the image.
    pub tangent: [f32; 4],
    /// The same as `uv` where a mesh has no second UVs.
    pub uv2: [f32; 2],
    /// A particle's age from 0 to 1, and its random number.
    pub particle: [f32; 2],
}

// A slice of vertices is a vertex buffer as it stands.
const _: () = {
    use std::mem::offset_of;
    assert!(size_of::<Vertex>() == VertexAttribute::STRIDE);
    assert!(offset_of!(Vertex, position) == VertexAttribute::Position.offset());
    assert!(offset_of!(Vertex, normal) == VertexAttribute::Normal.offset());
    assert!(offset_of!(Vertex, uv) == VertexAttribute::Uv.offset());
    assert!(offset_of!(Vertex, color) == VertexAttribute::Color.offset());
    assert!(offset_of!(Vertex, corner) == VertexAttribute::Corner.offset());
    assert!(offset_of!(Vertex, tangent) == VertexAttribute::Tangent.offset());
    assert!(offset_of!(Vertex, uv2) == VertexAttribute::Uv2.offset());
    assert!(offset_of!(Vertex, particle) == VertexAttribute::Particle.offset());
};

impl Vertex {
    /// A white vertex that is fixed to its object.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Vertex {
        Vertex {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            color: [1.0; 4],
            corner: [0.0; 3],
            tangent: [1.0, 0.0, 0.0, 1.0],
            uv2: uv.into(),
            particle: [0.0; 2],
        }
    }
}

/// Front faces wind counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Geometry {
    /// The low and high corners of a local box that holds the mesh, wherever the camera is.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let boxes = self.vertices.iter().map(|vertex| {
            let centre = Vec3::from(vertex.position);
            let reach = Vec3::from(vertex.corner).length();
            (centre - reach, centre + reach)
        });
        boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    pub fn faces_camera(&self) -> bool {
        self.vertices.iter().any(|vertex| vertex.corner != [0.0; 3])
    }

    /// Undoes a mirroring transform's turning of front faces into back faces. Those that face the camera do not turn.
    pub fn wound_for(mut self, is_mirrored: bool) -> Geometry {
        if is_mirrored && !self.faces_camera() {
            self.indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        self
    }

    /// Each triangle in world space. `corner_axes` are the camera's axes times the object's scale.
    #[cfg(feature = "gpu")]
    pub(super) fn triangles(&self, world_from_local: Mat4, corner_axes: Mat3) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.as_chunks().0.iter().map(move |triangle| {
            triangle.map(|index| {
                let Vertex { position, corner, .. } = self.vertices[index as usize];
                world_from_local.transform_point3(position.into()) + corner_axes * Vec3::from(corner)
            })
        })
    }

    /// Adds a sheet of quads. Seen from the front, columns run to the right and rows run down.
    pub(super) fn add_sheet(&mut self, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(column, row)));
        }
        for row in 0..rows {
            for top in (0..columns).map(|column| first + row * (columns + 1) + column) {
                let bottom = top + columns + 1;
                self.indices.extend([top, bottom, top + 1, top + 1, bottom, bottom + 1]);
            }
        }
    }

    /// Adds a quad that faces the camera. `corner` places each corner of a unit square, `x` right and `y` up.
    pub(super) fn add_sprite(&mut self, centre: Vec3, color: [f32; 4], corner: impl Fn(Vec2) -> Vec3) {
        self.add_sheet(1, 1, |column, row| {
            let uv = Vec2::new(column as f32, row as f32);
            let corner = corner(Vec2::new(uv.x - 0.5, 0.5 - uv.y)).into();
            Vertex { color, corner, ..Vertex::new(centre, Vec3::ZERO, uv) }
        });
    }

    /// The same triangles, each with its own vertices and its own flat normal.
    pub(super) fn faceted(&self) -> Geometry {
        let mut vertices = Vec::with_capacity(self.indices.len());
        for triangle in self.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
            if let Some(normal) = (b - a).cross(c - a).try_normalize() {
                vertices.extend(corners.map(|corner| Vertex { normal: normal.into(), ..corner }));
            }
        }
        Geometry { indices: (0..vertices.len() as u32).collect(), vertices }
    }

    pub(super) fn transformed(mut self, transform: Mat4) -> Geometry {
        let for_normals = Mat3::from_mat4(transform).inverse().transpose();
        for vertex in &mut self.vertices {
            vertex.position = transform.transform_point3(vertex.position.into()).into();
            vertex.normal = (for_normals * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into();
        }
        self.wound_for(transform.determinant() < 0.0)
    }

    /// Some of its triangles, with only the vertices that they use.
    #[cfg(feature = "gpu")]
    pub fn part(&self, indices: std::ops::Range<u32>) -> Geometry {
        let mut part = Geometry::default();
        let mut new_indices = vec![None; self.vertices.len()];
        for &index in &self.indices[indices.start as usize..indices.end as usize] {
            let new_index = new_indices[index as usize].get_or_insert_with(|| {
                part.vertices.push(self.vertices[index as usize]);
                part.vertices.len() as u32 - 1
            });
            part.indices.push(*new_index);
        }
        part
    }

    pub fn append(&mut self, other: Geometry) {
        let first = self.vertices.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(other.vertices);
    }
}

pub fn box_corners(low: Vec3, high: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|corner| {
        Vec3::select(glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), high, low)
    })
}

/// The low and high corners of the smallest upright box that holds a box after a transform.
pub fn transformed_box(transform: Mat4, low: Vec3, high: Vec3) -> [Vec3; 2] {
    let corners = box_corners(low, high).map(|corner| transform.transform_point3(corner));
    [Vec3::min, Vec3::max].map(|pick| corners.into_iter().fold(corners[0], pick))
}
