//! Reads one primitive of a glTF mesh as a shape, plain or compressed by Draco.

use super::accessor::{Data, Number, Values};
use super::document::{index, list};
use crate::scene::assets::model::source::{Lacks, within_limit};
use crate::scene::geometry::{Geometry, MAX_TRIANGLES, Vertex};
use crate::scene::model::{Influence, Morph, Offset, Shape};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::{Vec2, Vec3};
use gltf::mesh::Mode;
use gltf_json::validation::Checked;
use serde_json::Value;
use std::ops::RangeInclusive;

struct Reader<'a> {
    data: &'a Data<'a>,
    json: &'a Value,
    /// The decoded mesh, and the ids of its attributes by name.
    draco: Option<(draco_core::Mesh, &'a Value)>,
    vertex_count: usize,
}

/// `None` for points and lines. `normal_uv_set` is the one that its material's normal map is read with.
pub fn read(
    data: &Data,
    json: &Value,
    mode: Checked<Mode>,
    normal_uv_set: u8,
) -> Result<Option<(Shape, Lacks)>, String> {
    let Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = mode else {
        return Ok(None);
    };
    let compressed = json["extensions"].get("KHR_draco_mesh_compression");
    let draco = compressed.map(|extension| decode_draco(data, extension)).transpose()?;
    let mut reader = Reader { data, json, draco, vertex_count: 0 };
    let Some(positions) = reader.attribute::<f32>("POSITION", "positions", 3..=3)? else { return Ok(None) };
    let count = positions.count();
    reader.vertex_count = count;
    let geometry = Geometry { vertices: reader.vertices(&positions)?, indices: reader.indices(mode)? };
    let mut shape = Shape { geometry, points: (0..count as u32).collect(), point_count: count, ..Shape::default() };
    reader.add_influences(&mut shape)?;
    for (weight, target) in list(&json["targets"]).iter().enumerate() {
        shape.morphs.push(Morph { weight, start: 0.0, peak: 1.0, end: None, offsets: reader.offsets(target)? });
    }
    let lacks = |name: &str| json["attributes"].get(name).is_none();
    let tangents = (lacks("NORMAL") || lacks("TANGENT")).then_some(normal_uv_set);
    Ok(Some((shape, Lacks { normals: lacks("NORMAL"), tangents })))
}

fn decode_draco<'a>(data: &Data, extension: &'a Value) -> Result<(draco_core::Mesh, &'a Value), String> {
    let view = index(&extension["bufferView"]).ok_or("its Draco data has no buffer view")?;
    let most = MAX_TRIANGLES as u64;
    let limits = DecodeLimits::default().with_max_faces(most).with_max_points(3 * most);
    let mut buffer = DecoderBuffer::new(data.view(view)?).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut buffer, &mut mesh);
    decoded.map_err(|error| format!("its Draco data cannot be decoded: {error}"))?;
    data.budget.spend(3 * (mesh.num_points() + mesh.num_faces()))?;
    Ok((mesh, &extension["attributes"]))
}

impl Reader<'_> {
    fn attribute<T: Number>(
        &self,
        name: &str,
        what: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Values<T>>, String> {
        let Some(accessor) = index(&self.json["attributes"][name]) else { return Ok(None) };
        let Some((mesh, id)) = self.draco.as_ref().and_then(|(mesh, ids)| Some((mesh, index(&ids[name])?))) else {
            return self.for_each_vertex(accessor, what, widths).map(Some);
        };
        let layout = self.data.layout::<T>(accessor, what, widths)?;
        let attribute =
            mesh.attribute_by_unique_id(id as u32).ok_or_else(|| format!("its Draco data has no {what}"))?;
        let stored = attribute.read_f32s(mesh.num_points(), layout.width);
        let unit = layout.unit.filter(|_| attribute.data_type() != draco_core::DataType::Float32);
        let numbers = stored.into_iter().map(|number| T::from_stored(number.into(), unit)).collect();
        self.check_count(Values { numbers, width: layout.width }, accessor).map(Some)
    }

    fn for_each_vertex<T: Number>(
        &self,
        accessor: usize,
        what: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Values<T>, String> {
        self.check_count(self.data.read(accessor, what, widths)?, accessor)
    }

    fn check_count<T>(&self, values: Values<T>, accessor: usize) -> Result<Values<T>, String> {
        if values.count() < self.vertex_count {
            return Err(format!("accessor {accessor} has fewer values than its mesh has vertices"));
        }
        Ok(values)
    }

    fn vertices(&self, positions: &Values<f32>) -> Result<Vec<Vertex>, String> {
        let at = |position| Vertex::new(Vec3::from_slice(position), Vec3::ZERO, Vec2::ZERO);
        let mut vertices: Vec<Vertex> = positions.iter().map(at).collect();
        let mut fill = |name: &str, what: &str, widths, set: fn(&mut Vertex, &[f32])| {
            let values = self.attribute::<f32>(name, what, widths)?;
            for (vertex, value) in vertices.iter_mut().zip(values.iter().flat_map(Values::iter)) {
                set(vertex, value);
            }
            Ok::<(), String>(())
        };
        fill("NORMAL", "normals", 3..=3, |vertex, normal| {
            vertex.normal = Vec3::from_slice(normal).normalize_or(Vec3::Y).into()
        })?;
        fill("TANGENT", "tangents", 4..=4, |vertex, tangent| vertex.tangent.copy_from_slice(tangent))?;
        fill("TEXCOORD_0", "UVs", 2..=2, |vertex, uv| {
            vertex.uv.copy_from_slice(uv);
            vertex.uv2 = vertex.uv;
        })?;
        fill("TEXCOORD_1", "second UVs", 2..=2, |vertex, uv| vertex.uv2.copy_from_slice(uv))?;
        fill("COLOR_0", "colours", 3..=4, |vertex, color| vertex.color[..color.len()].copy_from_slice(color))?;
        Ok(vertices)
    }

    fn indices(&self, mode: Mode) -> Result<Vec<u32>, String> {
        let order: Vec<u32> = match (&self.draco, index(&self.json["indices"])) {
            (Some((mesh, _)), _) => mesh.faces().iter().flatten().map(|point| point.0).collect(),
            (None, Some(accessor)) => self.data.read(accessor, "indices", 1..=1)?.numbers,
            (None, None) => (0..self.vertex_count as u32).collect(),
        };
        if order.iter().any(|&index| index as usize >= self.vertex_count) {
            return Err("a triangle names a vertex that is not there".into());
        }
        if mode == Mode::Triangles || self.draco.is_some() {
            return if order.len().is_multiple_of(3) {
                Ok(order)
            } else {
                Err("its last triangle is cut short".into())
            };
        }
        within_limit(3 * order.len())?;
        self.data.budget.spend(3 * order.len())?;
        let triangle = |(at, run): (usize, &[u32])| match mode {
            Mode::TriangleStrip => [run[0], run[1 + at % 2], run[2 - at % 2]],
            _ => [order[0], run[1], run[2]],
        };
        Ok(order.windows(3).enumerate().flat_map(triangle).collect())
    }

    fn add_influences(&self, shape: &mut Shape) -> Result<(), String> {
        let mut sets = Vec::new();
        while let Some(joints) = self.attribute::<u32>(&format!("JOINTS_{}", sets.len()), "joints", 4..=4)? {
            let weights = self.attribute::<f32>(&format!("WEIGHTS_{}", sets.len()), "weights", 4..=4)?;
            sets.push((joints.numbers, weights.ok_or("a skinned mesh has no weights")?.numbers));
        }
        for point in (0..self.vertex_count).take_while(|_| !sets.is_empty()) {
            shape.add_influences(sets.iter().flat_map(|(joints, weights)| {
                (4 * point..4 * point + 4).map(|at| Influence { joint: joints[at], weight: weights[at] })
            }));
        }
        Ok(())
    }

    fn offsets(&self, target: &Value) -> Result<Vec<Offset>, String> {
        let read = |name: &str| {
            index(&target[name]).map(|accessor| self.for_each_vertex::<f32>(accessor, "morph targets", 3..=3))
        };
        let positions = read("POSITION").transpose()?;
        let normals = read("NORMAL").transpose()?;
        let at = |values: &Option<Values<f32>>, point: usize| {
            values.as_ref().map_or(Vec3::ZERO, |values| Vec3::from_slice(&values.numbers[3 * point..]))
        };
        let count = if positions.is_some() || normals.is_some() { self.vertex_count } else { 0 };
        let all = (0..count).map(|point| Offset {
            point: point as u32,
            position: at(&positions, point),
            normal: at(&normals, point),
        });
        let offsets: Vec<_> =
            all.filter(|offset| offset.position != Vec3::ZERO || offset.normal != Vec3::ZERO).collect();
        if !offsets.iter().all(|offset| offset.position.is_finite() && offset.normal.is_finite()) {
            return Err("a morph target holds a number that is not finite".into());
        }
        Ok(offsets)
    }
}
