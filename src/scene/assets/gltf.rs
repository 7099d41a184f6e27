//! Reads the triangles of a glTF file as one mesh.

use crate::base::{Kind, Location, Problem};
use crate::scene::geometry::{Geometry, MAX_TRIANGLES, Vertex};
use base64::Engine;
use glam::{Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic};
use std::borrow::Cow;

pub fn load(file: &Location) -> Result<Geometry, Problem> {
    let bytes = file.read(Kind::Mesh)?;
    read(&bytes, file).map_err(|cause| Problem::error(format!("cannot read the glTF file: {cause}")).in_file(file))
}

fn read(bytes: &[u8], file: &Location) -> Result<Geometry, String> {
    let gltf = parse(bytes)?;
    let buffers: Vec<_> = gltf.buffers().map(|buffer| buffer_bytes(&gltf, &buffer, file)).collect::<Result<_, _>>()?;
    if let Some((buffer, bytes)) = gltf.buffers().zip(&buffers).find(|(buffer, bytes)| bytes.len() < buffer.length()) {
        return Err(format!(
            "buffer {} is cut short: it has {} of its {} bytes",
            buffer.index(),
            bytes.len(),
            buffer.length()
        ));
    }
    let scene = gltf.default_scene().or_else(|| gltf.scenes().next()).ok_or("it has no scene")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut seen = vec![false; gltf.nodes().len()];
    let mut geometry = Geometry::default();
    while let Some((node, mesh_from_parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("node {} has more than one parent, or is its own ancestor", node.index()));
        }
        let mesh_from_node = mesh_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            geometry.append(triangles(&primitive, &buffers)?.transformed(mesh_from_node));
            within_limit(geometry.indices.len().max(geometry.vertices.len()))?;
        }
        pending.extend(node.children().map(|child| (child, mesh_from_node)));
    }
    if geometry.indices.is_empty() {
        return Err("it has no triangles".into());
    }
    let finite = bytemuck::cast_slice::<_, f32>(&geometry.vertices).iter().all(|number| number.is_finite());
    finite.then_some(geometry).ok_or_else(|| "a vertex is not a finite number".into())
}

/// The `gltf` crate panics on two kinds of damage that its own checks do not expect.
fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    let length = bytes.get(8..12).filter(|_| bytes.starts_with(b"glTF"));
    if length.is_some_and(|length| bytemuck::pod_read_unaligned::<u32>(length).to_le() < 12) {
        return Err("its header is damaged".into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } = Gltf::from_slice_without_validation(text).map_err(|error| error.to_string())?;
    let root = document.into_json();
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| &part.attributes);
    if attributes.any(|(_, accessor)| accessor.value() >= root.accessors.len()) {
        return Err("a mesh names an accessor that is not there".into());
    }
    if let Some(extension) = root.extensions_required.first() {
        return Err(format!("it needs the extension {extension}: export it again without compression"));
    }
    Ok(Gltf { document: gltf::Document::from_json(root).map_err(|error| error.to_string())?, blob })
}

fn buffer_bytes<'a>(gltf: &'a Gltf, buffer: &gltf::Buffer, file: &Location) -> Result<Cow<'a, [u8]>, String> {
    let gltf::buffer::Source::Uri(uri) = buffer.source() else {
        return Ok(gltf.blob.as_deref().ok_or("its binary chunk is missing")?.into());
    };
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        let decoded = base64::engine::general_purpose::STANDARD.decode(encoded);
        return decoded.map(Cow::Owned).map_err(|error| format!("buffer {} is damaged: {error}", buffer.index()));
    }
    let beside = buffer_file(file, uri);
    beside.read(Kind::Mesh).map_err(|problem| format!("{beside}: {}", problem.message))
}

fn buffer_file(file: &Location, uri: &str) -> Location {
    file.join(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}

/// The other files that hold this one's buffers.
pub fn buffer_files(file: &Location) -> Option<Vec<Location>> {
    let buffers = parse(&file.read(Kind::Mesh).ok()?).ok()?.document.into_json().buffers;
    let uris = buffers.into_iter().filter_map(|buffer| buffer.uri).filter(|uri| !uri.starts_with("data:"));
    Some(uris.map(|uri| buffer_file(file, &uri)).collect())
}

fn within_limit(corners: usize) -> Result<(), String> {
    if corners > 3 * MAX_TRIANGLES { Err(format!("it is over the limit of {MAX_TRIANGLES} triangles")) } else { Ok(()) }
}

/// Says whether the reader can be trusted with an accessor: it panics on a wrong type or an empty list.
fn check(accessor: Option<Accessor>, what: &str, types: &[DataType], shapes: &[Dimensions]) -> Result<(), String> {
    let Some(accessor) = accessor else { return Ok(()) };
    within_limit(accessor.count())?;
    let fits = |view: gltf::buffer::View, offset: usize, count: usize| {
        let spaced = view.stride().is_none_or(|stride| stride >= accessor.size());
        spaced && (1..=accessor.count()).contains(&count) && view.offset().max(view.length()).max(offset) < 1 << 31
    };
    let sound = types.contains(&accessor.data_type())
        && shapes.contains(&accessor.dimensions())
        && accessor.view().is_none_or(|view| fits(view, accessor.offset(), accessor.count()))
        && accessor.sparse().is_none_or(|sparse| {
            fits(sparse.values().view(), sparse.values().offset(), sparse.count())
                && fits(sparse.indices().view(), sparse.indices().offset(), sparse.count())
        });
    if sound { Ok(()) } else { Err(format!("its {what} (accessor {}) have the wrong type or size", accessor.index())) }
}

fn triangles(primitive: &Primitive, buffers: &[Cow<[u8]>]) -> Result<Geometry, String> {
    use DataType::{F32, U8, U16, U32};
    check(primitive.get(&Semantic::Positions), "positions", &[F32], &[Dimensions::Vec3])?;
    check(primitive.get(&Semantic::Normals), "normals", &[F32], &[Dimensions::Vec3])?;
    check(primitive.get(&Semantic::TexCoords(0)), "UVs", &[U8, U16, F32], &[Dimensions::Vec2])?;
    check(primitive.get(&Semantic::Colors(0)), "colours", &[U8, U16, F32], &[Dimensions::Vec3, Dimensions::Vec4])?;
    check(primitive.indices(), "indices", &[U8, U16, U32], &[Dimensions::Scalar])?;

    let cut_short = "its data is cut short";
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let positions = reader.read_positions().ok_or(cut_short)?;
    let mut vertices: Vec<_> = positions.map(|point| Vertex::new(point.into(), Vec3::ZERO, Vec2::ZERO)).collect();
    for (semantic, accessor) in primitive.attributes() {
        if accessor.count() < vertices.len() {
            return Err(format!("accessor {} has fewer values than its mesh has vertices", accessor.index()));
        }
        let each = vertices.iter_mut();
        match semantic {
            Semantic::Normals => each.zip(reader.read_normals().ok_or(cut_short)?).for_each(|(v, n)| v.normal = n),
            Semantic::TexCoords(0) => {
                each.zip(reader.read_tex_coords(0).ok_or(cut_short)?.into_f32()).for_each(|(v, uv)| v.uv = uv);
            }
            Semantic::Colors(0) => {
                each.zip(reader.read_colors(0).ok_or(cut_short)?.into_rgba_f32()).for_each(|(v, c)| v.color = c);
            }
            _ => {}
        }
    }
    let order: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or(cut_short)?.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    if order.iter().any(|&index| index as usize >= vertices.len()) {
        return Err("a triangle names a vertex that is not there".into());
    }
    let runs = order.windows(3);
    let indices = match primitive.mode() {
        Mode::Triangles if !order.len().is_multiple_of(3) => return Err("its last triangle is cut short".into()),
        Mode::Triangles => order.clone(),
        Mode::TriangleStrip => {
            runs.enumerate().flat_map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]]).collect()
        }
        Mode::TriangleFan => runs.flat_map(|run| [order[0], run[1], run[2]]).collect(),
        _ => return Ok(Geometry::default()),
    };
    let geometry = Geometry { vertices, indices };
    Ok(if primitive.get(&Semantic::Normals).is_some() { geometry } else { geometry.faceted() })
}
