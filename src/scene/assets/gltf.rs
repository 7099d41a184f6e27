//! Reads the triangles of a glTF file as one mesh.

use crate::base::{Kind, Location, Problem};
use crate::scene::geometry::{Geometry, MAX_TRIANGLES, Vertex};
use base64::Engine;
use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Gltf, Primitive, Semantic, Skin};
use serde_json::Value;
use std::borrow::Cow;

const CUT_SHORT: &str = "its data is cut short";
/// The extensions whose names start so change nothing that is read here, even if the file requires them.
const UNUSED_EXTENSIONS: [&str; 9] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
    "KHR_techniques_",
    "KHR_xmp",
];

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
    let mut scenes = gltf.default_scene().into_iter().chain(gltf.scenes());
    let scene = scenes.find(|scene| scene.nodes().len() > 0).ok_or("it has no scene with anything in it")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut placements = vec![None; gltf.nodes().len()];
    let mut placed = Vec::new();
    while let Some((node, mesh_from_parent)) = pending.pop() {
        let mesh_from_node = mesh_from_parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        if placements[node.index()].replace(mesh_from_node).is_some() {
            return Err(format!("node {} has more than one parent, or is its own ancestor", node.index()));
        }
        pending.extend(node.children().map(|child| (child, mesh_from_node)));
        placed.push((node, mesh_from_node));
    }
    let mut geometry = Geometry::default();
    for (node, mesh_from_node) in placed {
        let joints = node.skin().map(|skin| joint_matrices(&skin, &placements, &buffers)).transpose()?;
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let stored = triangles(&primitive, &buffers)?;
            let has_normals = primitive.get(&Semantic::Normals).is_some();
            let with_normals = |geometry: Geometry| if has_normals { geometry } else { geometry.faceted() };
            // glTF places a skinned mesh by its joints alone, and not by its node.
            geometry.append(match joints.as_ref().filter(|_| primitive.get(&Semantic::Joints(0)).is_some()) {
                Some(joints) => with_normals(posed(stored, &primitive, joints, &buffers)?),
                None => with_normals(stored).transformed(mesh_from_node),
            });
            within_limit(geometry.indices.len().max(geometry.vertices.len()))?;
        }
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
    let (json, blob) = if text.starts_with(b"glTF") {
        let glb = gltf::Glb::from_slice(text).map_err(|error| error.to_string())?;
        (glb.json, glb.bin.map(Cow::into_owned))
    } else {
        (text.into(), None)
    };
    let mut json = serde_json::from_slice(&json).map_err(|error| error.to_string())?;
    keep_geometry(&mut json);
    let mut root: gltf_json::Root = serde_json::from_value(json).map_err(|error| error.to_string())?;
    root.extensions_required.retain(|name| !UNUSED_EXTENSIONS.iter().any(|start| name.starts_with(start)));
    let mut attributes = root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| &part.attributes);
    if attributes.any(|(_, accessor)| accessor.value() >= root.accessors.len()) {
        return Err("a mesh names an accessor that is not there".into());
    }
    if let Some(extension) = root.extensions_required.first() {
        return Err(format!("it needs the extension {extension}: export it again without compression"));
    }
    Ok(Gltf { document: gltf::Document::from_json(root).map_err(|error| error.to_string())?, blob })
}

/// Drops what is not read, which extensions bend into forms that the `gltf` crate refuses, as it does an empty scene.
fn keep_geometry(root: &mut Value) {
    fn objects(list: Option<&mut Value>) -> impl Iterator<Item = &mut serde_json::Map<String, Value>> {
        list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
    }
    let Some(root) = root.as_object_mut() else { return };
    root.retain(|key, _| !matches!(key.as_str(), "animations" | "materials" | "textures" | "images" | "samplers"));
    for primitive in objects(root.get_mut("meshes")).flat_map(|mesh| objects(mesh.get_mut("primitives"))) {
        primitive.remove("material");
    }
    for scene in objects(root.get_mut("scenes")) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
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
    beside
        .read(Kind::Mesh)
        .map(|bytes| bytes.into_owned().into())
        .map_err(|problem| format!("{beside}: {}", problem.message))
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

    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let positions = reader.read_positions().ok_or(CUT_SHORT)?;
    let mut vertices: Vec<_> = positions.map(|point| Vertex::new(point.into(), Vec3::ZERO, Vec2::ZERO)).collect();
    for (semantic, accessor) in primitive.attributes() {
        if accessor.count() < vertices.len() {
            return Err(format!("accessor {} has fewer values than its mesh has vertices", accessor.index()));
        }
        let each = vertices.iter_mut();
        match semantic {
            Semantic::Normals => each.zip(reader.read_normals().ok_or(CUT_SHORT)?).for_each(|(v, n)| v.normal = n),
            Semantic::TexCoords(0) => {
                each.zip(reader.read_tex_coords(0).ok_or(CUT_SHORT)?.into_f32()).for_each(|(v, uv)| v.uv = uv);
            }
            Semantic::Colors(0) => {
                each.zip(reader.read_colors(0).ok_or(CUT_SHORT)?.into_rgba_f32()).for_each(|(v, c)| v.color = c);
            }
            _ => {}
        }
    }
    let order: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or(CUT_SHORT)?.into_u32().collect(),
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
    Ok(Geometry { vertices, indices })
}

/// What takes a vertex from its bind pose to where each joint now has it. `placements` are by node.
fn joint_matrices(skin: &Skin, placements: &[Option<Mat4>], buffers: &[Cow<[u8]>]) -> Result<Vec<Mat4>, String> {
    check(skin.inverse_bind_matrices(), "inverse bind matrices", &[DataType::F32], &[Dimensions::Mat4])?;
    let reader = skin.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let inverses: Vec<Mat4> = match skin.inverse_bind_matrices() {
        Some(_) => {
            reader.read_inverse_bind_matrices().ok_or(CUT_SHORT)?.map(|m| Mat4::from_cols_array_2d(&m)).collect()
        }
        None => vec![Mat4::IDENTITY; skin.joints().count()],
    };
    let matrix = |(joint, inverse): (gltf::Node, Mat4)| {
        Ok(placements[joint.index()].ok_or_else(|| format!("joint {} is not in the scene", joint.index()))? * inverse)
    };
    skin.joints().zip(inverses).map(matrix).collect()
}

fn posed(
    mut geometry: Geometry,
    primitive: &Primitive,
    joints: &[Mat4],
    buffers: &[Cow<[u8]>],
) -> Result<Geometry, String> {
    use DataType::{F32, U8, U16};
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let mut blends = vec![Mat4::ZERO; geometry.vertices.len()];
    for set in (0..).take_while(|set| primitive.get(&Semantic::Joints(*set)).is_some()) {
        check(primitive.get(&Semantic::Joints(set)), "joints", &[U8, U16], &[Dimensions::Vec4])?;
        check(primitive.get(&Semantic::Weights(set)), "weights", &[U8, U16, F32], &[Dimensions::Vec4])?;
        let indices = reader.read_joints(set).ok_or(CUT_SHORT)?.into_u16();
        let weights = reader.read_weights(set).ok_or("a skinned mesh has no weights")?.into_f32();
        for (blend, (indices, weights)) in blends.iter_mut().zip(indices.zip(weights)) {
            for (index, weight) in indices.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                *blend += *joints.get(usize::from(index)).ok_or("a vertex names a joint that is not there")? * weight;
            }
        }
    }
    for (vertex, blend) in geometry.vertices.iter_mut().zip(&blends).filter(|(_, blend)| blend.w_axis.w > 0.0) {
        // The last element is the sum of the weights, which rounding may have taken from 1.
        vertex.position = blend.project_point3(vertex.position.into()).into();
        let for_normals = Mat3::from_mat4(*blend).inverse().transpose();
        vertex.normal = (for_normals * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into();
    }
    Ok(geometry.wound_for(blends.first().is_some_and(|blend| blend.determinant() < 0.0)))
}
