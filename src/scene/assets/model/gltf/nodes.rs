//! Reads a glTF file's scene: its nodes, their skins, and the meshes on them.

use super::accessor::{Data, Values};
use super::document::{index, item, list, typed_item};
use super::primitive;
use crate::scene::assets::model::Progress;
use crate::scene::assets::model::source::Source;
use crate::scene::model::{Joint, Node, Part, rotation};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What a part and its node take, in numbers of the budget.
const PART_NUMBERS: usize = 64;

/// Gives where each node's morph weights are among the rig's.
pub fn read(data: &Data, source: &mut Source, progress: Progress) -> Result<Vec<Range<usize>>, String> {
    let root = &data.document.root;
    read_hierarchy(&root.nodes, source)?;
    let shown = shown_nodes(data, source)?;
    let shapes = read_meshes(data, &shown, source, progress)?;
    for (index, skin) in root.skins.iter().enumerate() {
        source.rig.skins.push(joints(data, skin).map_err(|cause| format!("skin {index}: {cause}"))?);
    }
    let mut weights = vec![0..0; root.nodes.len()];
    for index in shown {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let primitives = &shapes[&mesh.value()];
        let first_weight = source.rig.weights.len();
        let given = node.weights.as_ref().or(root.meshes[mesh.value()].weights.as_ref());
        let count = primitives.iter().map(|(shape, _)| source.rig.shapes[*shape].morphs.len()).max().unwrap_or(0);
        data.budget.spend(count)?;
        source.rig.weights.extend(given.into_iter().flatten().copied().chain(std::iter::repeat(0.0)).take(count));
        weights[index] = first_weight..first_weight + count;
        let skin = node.skin.map(|skin| skin.value());
        let joint_count = skin.map(|skin| item(&source.rig.skins, skin, "skin").map(Vec::len)).transpose()?;
        let instances = instances(data, index, source)?;
        for &(shape, material) in primitives {
            let influences = &source.rig.shapes[shape].influences;
            data.budget.spend(influences.len() + instances.len() * (PART_NUMBERS + joint_count.unwrap_or(0)))?;
            if joint_count.is_some_and(|count| influences.iter().any(|influence| influence.joint as usize >= count)) {
                return Err(format!("a vertex of node {index} names a joint that is not there"));
            }
            source.rig.parts.extend(instances.iter().map(|&node| Part { shape, node, skin, first_weight, material }));
        }
    }
    Ok(weights)
}

fn read_hierarchy(nodes: &[gltf_json::Node], source: &mut Source) -> Result<(), String> {
    let rig = &mut source.rig;
    rig.nodes.extend(nodes.iter().map(|node| Node {
        parent: None,
        translation: node.translation.unwrap_or_default().into(),
        rotation: rotation(node.rotation.unwrap_or_default().0.into()),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        fixed: node.matrix.map_or(Affine3A::IDENTITY, |matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
    }));
    let tangled = |node: usize| format!("node {node} has more than one parent, or is its own ancestor");
    for (index, node) in nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            typed_item(nodes, child, "node")?;
            if rig.nodes[child.value()].parent.replace(index).is_some() {
                return Err(tangled(child.value()));
            }
        }
    }
    let mut pending: Vec<usize> = (0..nodes.len()).rev().filter(|index| rig.nodes[*index].parent.is_none()).collect();
    let mut is_reached = vec![false; nodes.len()];
    while let Some(index) = pending.pop() {
        rig.order.push(index);
        is_reached[index] = true;
        pending.extend(nodes[index].children.iter().flatten().rev().map(gltf_json::Index::value));
    }
    is_reached.iter().position(|is_reached| !is_reached).map_or(Ok(()), |node| Err(tangled(node)))
}

/// The visible nodes of the file's scene, or of its first that is not empty. Without any, all its nodes.
fn shown_nodes(data: &Data, source: &Source) -> Result<Vec<usize>, String> {
    let json = &data.document.json;
    let scenes = index(&json["scene"]).map(|scene| &json["scenes"][scene]).into_iter().chain(list(&json["scenes"]));
    let roots = scenes.map(|scene| list(&scene["nodes"])).find(|roots| !roots.is_empty());
    let mut is_shown = vec![false; source.rig.nodes.len()];
    for root in roots.into_iter().flatten().filter_map(index) {
        item(&is_shown, root, "node")?;
        is_shown[root] = true;
    }
    for &node in &source.rig.order {
        let is_inside = source.rig.nodes[node].parent.map_or(roots.is_none(), |parent| is_shown[parent]);
        let is_hidden = json["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == Value::Bool(false);
        is_shown[node] = (is_shown[node] || is_inside) && !is_hidden;
    }
    Ok(source.rig.order.iter().copied().filter(|node| is_shown[*node]).collect())
}

/// For each mesh, the shape and the material of each of its primitives.
type Shapes = BTreeMap<usize, Vec<(usize, Option<usize>)>>;

fn read_meshes(data: &Data, nodes: &[usize], source: &mut Source, progress: Progress) -> Result<Shapes, String> {
    let root = &data.document.root;
    let mut shapes: Shapes =
        nodes.iter().filter_map(|node| Some((root.nodes[*node].mesh?.value(), Vec::new()))).collect();
    let mut wanted = Vec::new();
    for &mesh in shapes.keys() {
        wanted.extend((0..item(&root.meshes, mesh, "mesh")?.primitives.len()).map(|primitive| (mesh, primitive)));
    }
    let done = AtomicUsize::new(0);
    let read = |&(mesh, at): &(usize, usize)| {
        let typed = &root.meshes[mesh].primitives[at];
        let material = typed.material.map(|material| material.value());
        let own = material.map(|material| item(&source.materials, material, "material")).transpose()?;
        let uv_set = own.and_then(|(_, own)| own.normal_texture.as_ref()).map_or(0, |texture| texture.uv_set);
        let shape = primitive::read(data, &data.document.json["meshes"][mesh]["primitives"][at], typed.mode, uv_set)?;
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / wanted.len() as f32);
        Ok((shape, material))
    };
    let results: Vec<Result<_, String>> = wanted.par_iter().map(read).collect();
    for (&(mesh, _), result) in wanted.iter().zip(results) {
        let name = root.meshes[mesh].name.as_ref().map_or_else(|| mesh.to_string(), |name| format!("`{name}`"));
        match result.map_err(|cause| format!("mesh {name}: {cause}"))? {
            (Some((shape, lacks)), material) => {
                shapes.entry(mesh).or_default().push((source.add_shape(shape, lacks), material))
            }
            (None, _) => source.warnings.push(format!("the points and lines of mesh {name} are not drawn")),
        }
    }
    Ok(shapes)
}

fn joints(data: &Data, skin: &gltf_json::Skin) -> Result<Vec<Joint>, String> {
    let read = |accessor: gltf_json::Index<_>| data.read::<f32>(accessor.value(), "inverse bind matrices", 16..=16);
    let matrices = skin.inverse_bind_matrices.map(read).transpose()?;
    let mut matrices = matrices.iter().flat_map(Values::iter).map(Mat4::from_cols_slice);
    let joint = |node: &gltf_json::Index<gltf_json::Node>| {
        typed_item(&data.document.root.nodes, *node, "node")?;
        Ok(Joint {
            node: node.value(),
            node_from_bind: matrices.next().map_or(Affine3A::IDENTITY, Affine3A::from_mat4),
        })
    };
    skin.joints.iter().map(joint).collect()
}

/// The node itself, or a new child of it for each copy that `EXT_mesh_gpu_instancing` asks for.
fn instances(data: &Data, node: usize, source: &mut Source) -> Result<Vec<usize>, String> {
    let attributes = &data.document.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let read = |name: &str, width: usize| {
        index(&attributes[name]).map(|accessor| data.read::<f32>(accessor, "instances", width..=width)).transpose()
    };
    let columns = [read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?];
    let Some(count) = columns.iter().flatten().map(Values::count).min() else { return Ok(vec![node]) };
    data.budget.spend(count * PART_NUMBERS)?;
    let rig = &mut source.rig;
    let first = rig.nodes.len();
    rig.nodes.extend((0..count).map(|instance| {
        let [translation, turn, scale] = columns.each_ref().map(|column| column.as_ref()?.iter().nth(instance));
        Node {
            parent: Some(node),
            translation: translation.map_or(Vec3::ZERO, Vec3::from_slice),
            rotation: rotation(turn.map_or(Vec4::W, Vec4::from_slice)),
            scale: scale.map_or(Vec3::ONE, Vec3::from_slice),
            ..Node::default()
        }
    }));
    rig.order.extend(first..first + count);
    Ok((first..first + count).collect())
}
