//! Reads the nodes of an FBX or OBJ file, their skins, and the meshes on them.

use super::{affine, mesh, quaternion, vec3};
use crate::scene::assets::model::source::{Budget, Lacks, Source, within_limit};
use crate::scene::model::{Joint, Node, Part, rotation};
use rustc_hash::FxHashMap;

/// By the element id of each blend channel, its weights among the rig's: one for each node that has its mesh.
pub type ChannelWeights = FxHashMap<u32, Vec<usize>>;

pub fn read(scene: &ufbx::Scene, source: &mut Source, budget: &Budget) -> Result<ChannelWeights, String> {
    read_hierarchy(scene, source);
    let mut weights = ChannelWeights::default();
    let mut corners = 0;
    for mesh in &scene.meshes {
        let nodes: Vec<&ufbx::Node> = mesh.element.instances.into_iter().filter(|node| is_shown(node)).collect();
        let Some(first) = nodes.first() else { continue };
        corners += 3 * mesh.num_triangles * nodes.len();
        within_limit(corners)?;
        let name = shown_name(first);
        if mesh.num_point_faces + mesh.num_line_faces > 0 {
            source.warnings.push(format!("the points and lines of `{name}` are not drawn"));
        }
        if !mesh.cache_deformers.is_empty() {
            source.warnings.push(format!("the point cache of `{name}` is not played"));
        }
        let first_weight = source.rig.weights.len();
        for channel in mesh::blend_channels(mesh) {
            weights.entry(channel.element.element_id).or_default().push(source.rig.weights.len());
            source.rig.weights.push(channel.weight as f32);
        }
        let skin = mesh.skin_deformers.first().map(|skin| add_skin(skin, first, source));
        for faces in mesh.material_parts.iter().filter(|faces| faces.num_triangles > 0) {
            let material_on = |node: &ufbx::Node| {
                let material = node.materials.get(faces.index as usize).or(mesh.materials.get(faces.index as usize));
                material.map(|material| material.element.typed_id as usize)
            };
            let normal_map = material_on(first).and_then(|index| source.materials[index].1.normal_texture.as_ref());
            let tangents = Some(normal_map.map_or(0, |texture| texture.uv_set));
            let shape = mesh::shape(mesh, faces, budget).map_err(|cause| format!("mesh `{name}`: {cause}"))?;
            let shape = source.add_shape(shape, Lacks { normals: false, tangents });
            let part = |node: &&ufbx::Node| Part {
                shape,
                node: index_of(node),
                skin,
                first_weight,
                material: material_on(node),
            };
            source.rig.parts.extend(nodes.iter().map(part));
        }
    }
    if !scene.nurbs_surfaces.is_empty() {
        source.warnings.push("the model's NURBS surfaces are not drawn".into());
    }
    Ok(weights)
}

fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// The node that the user made, where ufbx has put a child of its own under it.
fn original(node: &ufbx::Node) -> &ufbx::Node {
    match &node.parent {
        Some(parent) if node.is_geometry_transform_helper || node.is_scale_helper => original(parent),
        _ => node,
    }
}

fn is_shown(node: &ufbx::Node) -> bool {
    original(node).visible
}

fn shown_name(node: &ufbx::Node) -> &str {
    &original(node).element.name
}

fn read_hierarchy(scene: &ufbx::Scene, source: &mut Source) {
    let rig = &mut source.rig;
    rig.nodes.extend(scene.nodes.iter().map(|node| Node {
        parent: node.parent.as_deref().map(index_of),
        translation: vec3(node.local_transform.translation),
        rotation: rotation(quaternion(node.local_transform.rotation)),
        scale: vec3(node.local_transform.scale),
        ..Node::default()
    }));
    rig.order.extend(0..rig.nodes.len());
    rig.order.sort_by_key(|index| scene.nodes[*index].node_depth);
}

fn add_skin(skin: &ufbx::SkinDeformer, owner: &ufbx::Node, source: &mut Source) -> usize {
    if skin.skinning_method == ufbx::SkinningMethod::DualQuaternion {
        source.warnings.push(format!("`{}` is skinned linearly, and not by dual quaternions", shown_name(owner)));
    }
    let joints = skin.clusters.iter().map(|cluster| Joint {
        node: index_of(cluster.bone_node.as_deref().unwrap_or(owner)),
        node_from_bind: affine(&cluster.geometry_to_bone),
    });
    source.rig.skins.push(joints.collect());
    source.rig.skins.len() - 1
}
